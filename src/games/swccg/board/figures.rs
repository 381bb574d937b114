//! A card's figures, as modified.

use super::{Board, Query};
use crate::ability::Operation;
use crate::engine::{Gap, PieceId, Seat};
use crate::games::swccg::info::rule;
use crate::games::swccg::number::Num;
use crate::games::swccg::printed::Kind;
use crate::games::swccg::table::{Bindings, Given, Mark};
use crate::games::swccg::tally::Tally;
use crate::games::swccg::vocabulary::{Act, Figure, OwnAct, Script, Side};

const UNPILOTED_ARMOR: i64 = 2;

impl<'a, 'e: 'a> Board<'a, 'e> {
    /// One of a card's figures. One that it lacks, and that no text defines, is 0.
    pub fn figure(&self, id: PieceId, figure: Figure) -> Tally {
        self.figure_for(id, self.of(id), figure)
    }

    /// The same, for a figure that may depend on a move or a weapon.
    pub fn figure_for(&self, id: PieceId, query: Query, figure: Figure) -> Tally {
        if let Some(value) = self.given(id, figure) {
            return Tally::stated(value);
        }
        self.rely_on(id);
        let printed = self.printed(id, figure);
        let mut tally = Tally::of("printed", printed.unwrap_or_default());
        if self.is_without(id, figure) {
            return tally;
        }
        if let Some(value) = unpiloted(figure).filter(|_| self.is_unpiloted(id)) {
            tally.reset(
                if self.is_landed(id) {
                    "landed"
                } else {
                    "unpiloted"
                },
                value,
            );
            tally.doubt(self.lacks(rule::UNPILOTED));
            self.inquire(figure, &[id], Some(query.seat));
            return tally;
        }
        let mut found = self.changes(query, figure);
        if figure == Figure::Armor && printed.is_some() {
            found.redefine();
        }
        if figure == Figure::Politics
            && self.face(id).facts.lore.is_none()
            && self.face(id).has("republic")
        {
            let why = format!(
                "The politics of {} is not known until the card tables are imported again.",
                self.title(id)
            );
            tally.doubt(Some(Gap::judge(why)));
        }
        let is_expected = matches!(figure, Figure::Power | Figure::Forfeit | Figure::DeployCost);
        let is_given = |operation| found.lowest(operation).is_some();
        if is_expected
            && self.face(id).fights()
            && printed.is_none()
            && !is_given(Operation::Set)
            && !is_given(Operation::Reset)
        {
            // A figure that canceled text no longer defines is 0, and nothing modifies it.
            if self.is_canceled(id) {
                return tally;
            }

            let title = self.title(id);
            let why = format!("No text that gavel reads gives {title} its {figure}.");
            tally.doubt(Some(Gap::judge(why)));
        }
        self.apply(tally, &found, ..).at_least_zero()
    }

    /// Whether a card lacks a figure, so that no modifier can reach it. A droid's ability counts as 0.
    fn is_without(&self, id: PieceId, figure: Figure) -> bool {
        match figure {
            Figure::Armor | Figure::Maneuver | Figure::Hyperspeed => !self.has_figure(id, figure),
            Figure::Ability => {
                self.face(id).has("droid")
                    && self.face(id).ability() == Num::ZERO
                    && !self.is_defined(id, figure)
            }
            _ => false,
        }
    }

    /// Whether text gives a card this figure.
    fn is_defined(&self, id: PieceId, figure: Figure) -> bool {
        let found = self.changes(self.of(id), figure);
        let is_reset = || figure == Figure::Armor && found.lowest(Operation::Reset).is_some();
        found.gap.is_some() || found.lowest(Operation::Set).is_some() || is_reset()
    }

    /// A card's destiny number, wherever it is.
    pub fn destiny_number(&self, id: PieceId) -> Tally {
        let printed = self.printed_destiny(id);
        let mut tally = Tally::of("printed", printed.clone().unwrap_or_default());
        tally.doubt(printed.err());
        match self.place(id).is_in_play() {
            true => self.modify(tally, self.of(id), Figure::Destiny),
            false => {
                Board::trying(self.cx, self.table, id).modify(tally, self.of(id), Figure::Destiny)
            }
        }
        .at_least_zero()
    }

    /// Whether a seat's characters at the Galactic Senate have more politics than the other's.
    pub fn has_senate_majority(&self, seat: Seat) -> Result<bool, Gap> {
        let Some(senate) = self
            .locations()
            .find(|&at| self.face(at).key.ends_with("galactic senate"))
        else {
            return Ok(false);
        };
        let total = |seat| -> Result<Num, Gap> {
            let characters = self
                .forces(seat, senate)
                .filter(|&id| self.face(id).kind == Kind::Character);
            characters
                .map(|id| self.figure(id, Figure::Politics).value())
                .sum()
        };
        Ok(total(seat)? > total(seat.other())?)
    }

    fn given(&self, id: PieceId, figure: Figure) -> Option<Num> {
        self.table
            .given
            .iter()
            .rev()
            .find_map(|given| match *given {
                (piece, Given::Figure(of, value)) if (piece, of) == (id, figure) => Some(value),
                _ => None,
            })
    }

    fn printed(&self, id: PieceId, figure: Figure) -> Option<Num> {
        let face = self.face(id);
        let walks = matches!(face.kind, Kind::Character | Kind::Creature).then_some(Num::ONE);
        match figure {
            Figure::Power => face.facts.power,
            Figure::Ability => Some(face.ability()),
            Figure::Forfeit => face.facts.forfeit,
            Figure::Armor => face.facts.armor,
            Figure::Maneuver => face.facts.maneuver,
            Figure::DeployCost => face.facts.deploy,
            Figure::Hyperspeed => face.facts.hyperspeed,
            Figure::Landspeed => face.facts.landspeed.or(walks),
            Figure::Politics => Some(face.facts.politics),
            Figure::Ferocity => face.facts.ferocity,
            Figure::Parsec => face.facts.parsec,
            _ => None,
        }
    }

    /// Whether a card has a figure at all. A modifier cannot give it one.
    pub fn has_figure(&self, id: PieceId, figure: Figure) -> bool {
        self.printed(id, figure).is_some() || self.is_defined(id, figure)
    }

    /// What a weapon must beat.
    pub fn defense(&self, id: PieceId) -> Tally {
        if let Some(value) = self.given(id, Figure::Defense) {
            return Tally::stated(value);
        }
        let mut best = Tally::default();
        if self.face(id).kind == Kind::Character {
            best.include("ability", &self.figure(id, Figure::Ability));
        }
        let special = self.face(id).facts.defense;
        let special =
            special.map(|it| ("special defense value".to_owned(), Tally::of("printed", it)));
        let figures = [Figure::Armor, Figure::Maneuver].into_iter();
        let figures = figures.filter(|&it| self.has_figure(id, it));
        for (name, value) in figures
            .map(|it| (it.to_string(), self.figure(id, it)))
            .chain(special)
        {
            let doubt = best.doubt.take().or_else(|| value.doubt.clone());
            if value.total() >= best.total() {
                best = Tally::default();
                best.include(name, &value);
            }
            best.doubt = doubt;
        }
        if best.lines.is_empty() && self.face(id).is_craft() && !self.is_canceled(id) {
            let why = format!(
                "The card table gives {} neither armor nor maneuver.",
                self.title(id)
            );
            best.doubt(Some(Gap::judge(why)));
        }
        let mut tally = self.modify(best, self.of(id), Figure::Defense);
        tally.doubt(self.lacks(rule::DEFENSE));
        tally.at_least_zero()
    }

    /// A seat's Force icons at a location.
    pub fn icons(&self, seat: Seat, location: PieceId) -> Tally {
        if self.is(location, Mark::BlownAway) {
            return Tally::of("blown away", Num::ZERO);
        }
        let half = self.facing(location, Side::of(seat));
        let printed = Num::whole(self.face(location).facts.icons[half.index()].into());
        let figure = match Side::of(seat) {
            Side::Dark => Figure::DarkIcons,
            Side::Light => Figure::LightIcons,
        };
        let query = Query::side(seat, location);
        (self.modify(Tally::of("printed", printed), query, figure)).at_least_zero()
    }

    /// The Force that an ability's costs use.
    pub fn force_cost(&self, card: PieceId, script: &Script, bound: &Bindings) -> Result<Num, Gap> {
        let amounts = script.costs.iter().filter_map(|cost| match cost {
            Act::Own(OwnAct::UseForce(amount)) => Some(self.scope(card, bound).amount(amount)),
            _ => None,
        });
        amounts.sum()
    }

    /// What a card costs to deploy where it has been set down.
    pub fn deploy_cost(&self, card: PieceId) -> Tally {
        match self.way_to_deploy(card) {
            Ok(Some((_, _, price))) if !self.face(card).fights() => {
                let printed = Tally::of("printed", price);
                (self.modify(printed, self.of(card), Figure::DeployCost)).at_least_zero()
            }
            way => {
                let mut cost = self.figure(card, Figure::DeployCost);
                cost.doubt(way.err());
                cost
            }
        }
    }
}

fn unpiloted(figure: Figure) -> Option<Num> {
    match figure {
        Figure::Power | Figure::Maneuver => Some(Num::ZERO),
        Figure::Armor => Some(Num::whole(UNPILOTED_ARMOR)),
        _ => None,
    }
}
