//! Text that changes other text: a location turned round, its text spread to its neighbours, and
//! one name read for another.

use super::Board;
use super::effects::Source;
use crate::ability::{Changes, Trigger};
use crate::engine::{PieceId, Seat};
use crate::games::swccg::vocabulary::{Figure, OwnStanding, Script, Side, Standing};

/// Where a location's standing effect is printed, if it may be in force elsewhere or for the other player.
#[derive(Clone, Copy)]
pub struct Imprint {
    pub location: PieceId,
    pub half: Side,
    /// The card that spreads it to the adjacent sites.
    pub expander: Option<PieceId>,
}

impl<'a, 'e: 'a> Board<'a, 'e> {
    /// The cards that bear a standing effect of this kind, each with the location that it is on.
    fn bearers(&self, is_it: fn(&Standing) -> bool) -> impl Iterator<Item = (PieceId, PieceId)> {
        let cards = self
            .cards()
            .filter(move |&id| self.face(id).always().any(is_it));
        cards.filter_map(|id| Some((id, self.place(id).parent()?)))
    }

    /// The locations on which a card lies that may turn them round.
    pub(super) fn turnable(&self) -> Vec<PieceId> {
        let rotators = self.bearers(|it| matches!(it, Standing::Own(OwnStanding::Rotate)));
        rotators.map(|(_, at)| at).collect()
    }

    /// The standing abilities that may be spread, each with a site that it could reach.
    pub(super) fn expansions(&self) -> Vec<(PieceId, &'e Script, Imprint)> {
        let mut found = Vec::new();
        for (card, location) in self.bearers(|it| matches!(it, Standing::Own(OwnStanding::Expand)))
        {
            let (half, expander) = (Side::of(self.owner(card)), Some(card));
            let is_transit = |it: &Standing| matches!(it, Standing::Modify(it) if it.stats.contains(&Figure::TransitCost));
            let own = self.face(location).on(Trigger::Always);
            let own = own.filter(|it| it.half == Some(half) && !it.standing(0).any(is_transit));
            let imprint = Imprint {
                location,
                half,
                expander,
            };
            for site in self
                .cards()
                .filter(|&id| id != location && self.face(id).has("site"))
            {
                found.extend(own.clone().map(|script| (site, script, imprint)));
            }
        }
        found
    }

    /// The player whom one half of a location faces.
    pub fn facing(&self, location: PieceId, half: Side) -> Seat {
        let turns = self.effects().gather(Changes::Own("rotate"), |source| {
            let is_on_it = self.place(source.piece).parent() == Some(location);
            let applies = || self.applies(source, self.of(location), (None, None));
            (is_on_it && self.or_broken(applies())).then_some(())
        });
        match turns.len() % 2 {
            0 => half.seat(),
            _ => half.seat().other(),
        }
    }

    /// Whether an effect with this imprint is in force at a site, for a player.
    pub(super) fn is_in_force_at(&self, imprint: Imprint, site: PieceId, you: Seat) -> bool {
        let Imprint {
            location,
            half,
            expander,
        } = imprint;
        let reaches = |card| {
            self.distance(location, site) == Some(1)
                && !self.is_canceled(card)
                && !self.is_canceled_for(location, you)
        };
        self.facing(location, half) == you && expander.is_none_or(reaches)
    }

    /// Whether a player's half of a location holds nothing but standing effects that gavel reads.
    pub(super) fn only_modifies(&self, location: PieceId, seat: Seat) -> bool {
        let (text, half) = (&self.face(location).text, Some(Side::of(seat)));
        let mut own = text
            .scripts
            .iter()
            .filter(|it| it.half.is_none() || it.half == half);
        own.all(|it| it.on == Trigger::Always)
            && text
                .unread
                .iter()
                .all(|it| it.half.is_some() && it.half != half)
    }

    /// The name that a card's text means by this one.
    pub(super) fn reworded<'n>(&self, card: PieceId, name: &'n str) -> &'n str
    where
        'a: 'n,
    {
        let reworded = |source: &Source<'a>| {
            let Standing::Own(OwnStanding::Reword {
                condition,
                name: old,
                instead,
            }) = source.standing
            else {
                return None;
            };
            let applies = || self.applies(source, self.of(card), (None, Some(condition)));
            (old.eq_ignore_ascii_case(name) && source.piece != card && self.or_broken(applies()))
                .then_some(instead.as_str())
        };
        let found = self.effects().gather(Changes::Own("reword"), reworded);
        found.first().map_or(name, |it| it.1)
    }
}
