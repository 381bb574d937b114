//! A card's actions as they stand on the table: whose they are, and what they can be aimed at.

use super::{Board, Scope};
use crate::ability::{Among, Op, Trigger};
use crate::engine::{EarlierEdition, Gap, PieceId, Seat};
use crate::games::swccg::pile::Zone;
use crate::games::swccg::table::{
    Action, Invocation, Mark, Occurrence, Place, Sequel, Stage, Step,
};
use crate::games::swccg::vocabulary::{Act, Happening, Script, Selection, Source};

impl From<Source> for Place {
    fn from(source: Source) -> Self {
        match source {
            Source::Hand => Self::In(Zone::Hand),
            Source::Reserve => Self::In(Zone::Reserve),
            Source::Force => Self::In(Zone::Force),
            Source::Used => Self::In(Zone::Used),
            Source::Lost => Self::In(Zone::Lost),
            Source::Out => Self::Out,
            Source::Outside => Self::Outside,
        }
    }
}

impl<'a, 'e: 'a> Board<'a, 'e> {
    /// Whose text an ability is: on a location, the player whose half it is printed on.
    pub fn player(&self, card: PieceId, script: &Script) -> Seat {
        script.half.map_or(self.owner(card), |side| side.seat())
    }

    pub fn script(&self, action: Action) -> Option<&'e Script> {
        let mut under_way = self
            .table
            .stack
            .iter()
            .filter_map(|it| it.script.as_deref());
        let own = under_way.rfind(|it| it.action() == action);
        self.script_under(own.and_then(|it| it.edition), action)
    }

    /// An action's script in an edition that the game has left or, with none, in the one in force.
    pub fn script_under(
        &self,
        edition: Option<EarlierEdition>,
        action: Action,
    ) -> Option<&'e Script> {
        if edition.is_none() {
            return self.face(action.card).text.script(action.ability);
        }
        let name = self.table.pieces.name(action.card);
        let card = self.cx.card_under(edition, name).ok()?;
        let face = card.face(self.cx.as_of(), self.is(action.card, Mark::Flipped));
        face.text.script(action.ability)
    }

    pub fn is_shot(&self, action: Action) -> bool {
        self.script(action).is_some_and(|it| it.on == Trigger::Fire)
    }

    /// The weapon was the last thing used, and nobody has passed since.
    pub fn has_just_fired(&self, weapon: PieceId) -> bool {
        self.table.sequel == Sequel::Repeat(weapon) && self.table.say.passes == 0
    }

    /// What can be answered now, if anything has just happened.
    pub fn just(&self) -> Option<(Happening, Occurrence)> {
        match (self.table.stack.last(), self.table.fight()) {
            (Some(top), _) => match (top.step, &top.about) {
                (Step::Just(happening, _), Some(about)) => Some((happening, (**about).clone())),
                (Step::Just(happening, card), None) => {
                    Some((happening, self.occurrence(top.seat, card)))
                }
                _ => None,
            },
            (None, Some(battle)) if battle.stage == Stage::Initiation => {
                let about = self.occurrence(battle.initiator, Some(battle.location));
                Some((Happening::BattleInitiated, about))
            }
            (None, _) => None,
        }
    }

    /// Something that a seat has done with a card, or at a location, as things now stand.
    pub fn occurrence(&self, seat: Seat, card: Option<PieceId>) -> Occurrence {
        let battle = || self.table.fight().map(|it| it.location);
        Occurrence {
            seat,
            card,
            cards: Vec::new(),
            location: card.and_then(|id| self.location(id)).or_else(battle),
            in_battle: card.is_some_and(|id| self.is_battling(id)),
        }
    }

    /// Where the seat's opponent has just initiated a battle or a Force drain.
    pub fn react_location(&self, seat: Seat) -> Option<PieceId> {
        match (self.table.step(), self.table.fight()) {
            (Some((by, Step::Just(Happening::Draining, at))), _) if by != seat => at,
            (None, Some(battle))
                if battle.stage == Stage::Initiation && battle.initiator != seat =>
            {
                Some(battle.location)
            }
            _ => None,
        }
    }

    /// The known cards that a selection is made from, whether or not they fit.
    pub fn pool(
        &self,
        scope: Scope<'_, 'a, 'e>,
        selection: &Selection,
    ) -> Result<Vec<PieceId>, Gap> {
        let you = scope.bound.you;
        if let Some((seat, pile)) = selection.pile(you) {
            let pieces = self.table.pieces.iter();
            let there = pieces.filter(|(_, it)| it.owner == seat && it.place == pile.into());
            return Ok(there
                .map(|(id, _)| id)
                .filter(|&id| id != scope.card)
                .collect());
        }
        let mut cards = match (&selection.from, selection.among) {
            (Some(from), _) => scope.cards(from)?,
            (None, Among::Pending) => {
                Vec::from_iter(scope.bound.action.as_ref().and_then(|it| it.card))
            }
            (None, _) => self.cards().collect(),
        };
        cards.retain(|&id| {
            selection
                .whose
                .is_none_or(|it| it.includes(you, self.owner(id)))
        });
        Ok(cards)
    }

    /// The script that waits for cards to be selected, and its selection.
    pub fn selection_in_question(&self) -> Option<(&'a Invocation, &'e Selection)> {
        let invocation = self.table.running()?;
        match self.script(invocation.action())?.ops.get(invocation.step)? {
            Op::Act(Act::Select(selection)) => Some((invocation, selection)),
            _ => None,
        }
    }

    /// The pile that this script looks through, if it looks through one.
    pub fn pile_in_question(&self) -> Option<(Seat, Zone)> {
        let (invocation, selection) = self.selection_in_question()?;
        let (seat, pile) = selection.pile(invocation.bound.you)?;
        Some((seat, Place::from(pile).pile()?))
    }

    /// Whether a card is among those of a selection, fits it, and is not immune to its card.
    pub fn can_be_aimed_at(
        &self,
        scope: Scope<'_, 'a, 'e>,
        selection: &Selection,
        id: PieceId,
    ) -> Result<bool, Gap> {
        Ok(self.pool(scope, selection)?.contains(&id)
            && !self.is_immune_to(id, scope.card)
            && selection.fits(scope, id)?)
    }
}
