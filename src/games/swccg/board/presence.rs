//! Who is at a location: presence, control, and taking part in a battle.

use super::{Board, Query};
use crate::ability::Changes;
use crate::engine::{Gap, PieceId, Seat};
use crate::games::swccg::info::rule;
use crate::games::swccg::number::Num;
use crate::games::swccg::printed::Kind;
use crate::games::swccg::table::{Mark, Place};
use crate::games::swccg::tally::Tally;
use crate::games::swccg::vocabulary::{Deed, Figure, Topic};

impl<'a, 'e: 'a> Board<'a, 'e> {
    /// Notes that the characters and craft that were put at no location are not at this one.
    pub fn assume_placeless_elsewhere(&self, location: PieceId) {
        let placeless = |&id: &PieceId| self.place(id) == Place::Table && self.face(id).fights();
        for id in self.cards().filter(placeless) {
            let (title, there) = (self.title(id), self.title(location));
            (self.cx).assume(format_args!(
                "{title}, put at no location, is not at {there}."
            ));
        }
    }

    /// The total ability of some of a seat's cards at a location.
    pub fn total_ability(&self, seat: Seat, at: PieceId, cards: &[PieceId]) -> Tally {
        let mut total = Tally::default();
        for &id in cards {
            total.include(self.title(id), &self.figure(id, Figure::Ability));
        }
        (self.modify(total, Query::side(seat, at), Figure::TotalAbility)).at_least_zero()
    }

    /// Whether these of a seat's cards at a location make presence.
    pub fn presence(&self, seat: Seat, at: PieceId, cards: &[PieceId]) -> Result<bool, Gap> {
        self.cx.ruling(rule::PRESENCE)?;
        self.inquire(Topic::Presence, &[cards, &[at]].concat(), Some(seat));
        Ok(!cards.is_empty()
            && (self.total_ability(seat, at, cards).value()? >= Num::ONE
                || cards.iter().any(|&id| self.has(id, "presence"))))
    }

    pub fn occupies(&self, seat: Seat, at: PieceId) -> Result<bool, Gap> {
        self.presence(seat, at, &self.forces(seat, at).collect::<Vec<_>>())
    }

    pub fn controls(&self, seat: Seat, at: PieceId) -> Result<bool, Gap> {
        let has_enough = || {
            let needed = self
                .modify(
                    Tally::default(),
                    Query::side(seat, at),
                    Figure::ControlAbility,
                )
                .value()?;
            let forces = || Vec::from_iter(self.forces(seat, at));
            Ok(needed == Num::ZERO || self.total_ability(seat, at, &forces()).value()? >= needed)
        };
        Ok(self.occupies(seat, at)? && !self.occupies(seat.other(), at)? && has_enough()?)
    }

    /// A character with no other character or ability of its owner's there; a craft with nothing
    /// of its owner's there but what is aboard.
    pub fn is_alone(&self, id: PieceId) -> bool {
        let Some(location) = self.location(id) else {
            return false;
        };
        let company = |other: PieceId| match self.face(id).kind {
            Kind::Character => {
                self.face(other).kind == Kind::Character || self.face(other).ability() > Num::ZERO
            }
            _ => !self.is_aboard(other, id),
        };
        let forces: Vec<_> = self.forces(self.owner(id), location).collect();
        self.inquire(Topic::Presence, &forces, Some(self.owner(id)));
        !self.has(id, "combo")
            && !forces
                .into_iter()
                .any(|other| other != id && company(other) && !self.is_excluded(other))
    }

    /// Whether a card could take part in a battle now: neither it nor what carries it has had its
    /// battle, or is kept out by text.
    pub fn can_battle(&self, id: PieceId) -> bool {
        let is_kept_out = |id| {
            self.face(id).fights()
                && self.or_broken(
                    self.forbidder(Deed::Participate, self.of(id))
                        .map(|it| it.is_some()),
                )
        };
        let carriers = self
            .table
            .carriers(id)
            .filter(|&it| self.place(it) != Place::Table);
        !(carriers.chain([id])).any(|it| self.is(it, Mark::Battled) || is_kept_out(it))
    }

    /// Whether a card is at the battle under way and out of it, so that it is inactive until that ends.
    pub fn is_excluded(&self, id: PieceId) -> bool {
        let Some(at) = self.table.fight().map(|it| it.location) else {
            return false;
        };
        let mut party = self.table.carriers(id).chain([id]).filter(|&it| it != at);
        id != at
            && self.location(id) == Some(at)
            && (party.any(|it| self.is(it, Mark::Battled))
                || self.effects().has(Changes::Forbidden(Deed::Participate))
                    && !self.can_battle(id))
    }

    /// Whether a card takes part in the battle under way, or is its location, or is on either.
    pub fn is_battling(&self, id: PieceId) -> bool {
        self.table.fight().is_some_and(|battle| {
            self.location(id) == Some(battle.location)
                && (id == battle.location || !self.is_inactive(id) && self.can_battle(id))
        })
    }

    /// A seat's characters, vehicles and starships in the battle under way.
    pub fn participants(&self, seat: Seat) -> Vec<PieceId> {
        let location = self.table.fight().map(|battle| battle.location);
        let there = location.into_iter().flat_map(|at| self.forces(seat, at));
        let mut cards: Vec<_> = there.collect();
        if !cards.is_empty() {
            self.inquire(Topic::Presence, &cards, Some(seat));
        }
        cards.retain(|&id| self.is_battling(id));
        cards
    }
}
