//! How the locations are laid out, where their cards do not say.

use serde::{Deserialize, Serialize};

use super::{Mark, Place, Step, Table};
use crate::engine::PieceId;
use crate::games::swccg::number::Num;

/// Where a mobile system is.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Position {
    /// With none, it is that of the system that it orbits, or else where it started.
    pub parsec: Option<Num>,
    /// With none, it is in deep space.
    pub orbits: Option<PieceId>,
}

/// One change to the layout.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Arrangement {
    /// All the locations, from left to right.
    Order(Vec<PieceId>),
    /// A generic location is in the system of that location, or a site is part of that craft.
    Belongs {
        location: PieceId,
        to: PieceId,
    },
    Position {
        system: PieceId,
        position: Position,
    },
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Layout {
    order: Vec<PieceId>,
    belongings: Vec<(PieceId, PieceId)>,
    positions: Vec<(PieceId, Position)>,
}

impl Layout {
    pub fn arrange(&mut self, change: &Arrangement) {
        match *change {
            Arrangement::Order(ref order) => self.order.clone_from(order),
            Arrangement::Belongs { location, to } => {
                self.belongings.retain(|it| it.0 != location);
                self.belongings.push((location, to));
            }
            Arrangement::Position { system, position } => {
                self.positions.retain(|it| it.0 != system);
                self.positions.push((system, position));
            }
        }
    }

    /// Locations that have not been given a place follow the others, as they were put.
    pub fn sort(&self, locations: &mut [PieceId]) {
        let place = |id: &PieceId| self.order.iter().position(|it| it == id);
        locations.sort_by_key(|id| place(id).unwrap_or(usize::MAX));
    }

    pub fn belongings(&self) -> &[(PieceId, PieceId)] {
        &self.belongings
    }

    pub fn belonging(&self, location: PieceId) -> Option<PieceId> {
        let found = self.belongings.iter().find(|it| it.0 == location);
        found.map(|it| it.1)
    }

    pub fn position(&self, system: PieceId) -> Option<Position> {
        let found = self.positions.iter().find(|it| it.0 == system);
        found.map(|it| it.1)
    }

    /// A location that leaves the table has no place to come back to.
    pub fn forget(&mut self, location: PieceId) {
        self.order.retain(|&it| it != location);
        self.belongings.retain(|it| it.0 != location);
        self.positions.retain(|it| it.0 != location);
    }

    fn mentions(&mut self) -> impl Iterator<Item = &mut PieceId> {
        let belongings = self.belongings.iter_mut().flat_map(|(a, b)| [a, b]);
        let positions = (self.positions.iter_mut())
            .flat_map(|(system, it)| [system].into_iter().chain(&mut it.orbits));
        self.order.iter_mut().chain(belongings).chain(positions)
    }
}

impl Table {
    /// What was at, on or so of one card is now at, on or so of another.
    pub fn replace(&mut self, old: PieceId, new: PieceId) {
        let swap = |id: &mut PieceId| {
            if *id == old {
                *id = new;
            }
        };
        for piece in self.pieces.states_mut() {
            if let Place::At(id) | Place::On(id, _) | Place::Stacked(id, _) = &mut piece.place {
                swap(id);
            }
        }
        let is_the_cards_own = |mark| matches!(mark, Mark::Flipped | Mark::Ignored);
        for &mark in Mark::ALL.iter().filter(|&&it| !is_the_cards_own(it)) {
            let on = self.pieces[old].is(mark);
            self.pieces[new].mark(mark, on);
        }
        self.layout.mentions().for_each(swap);
        let affected = self.lasting.iter_mut().flat_map(|it| &mut it.among);
        affected.flatten().for_each(swap);
        self.links
            .iter_mut()
            .flat_map(|(from, to)| [from, to])
            .for_each(swap);
        self.notes
            .iter_mut()
            .flat_map(|it| &mut it.on)
            .for_each(swap);
        self.battle.iter_mut().for_each(|it| swap(&mut it.location));
        for pending in &mut self.stack {
            if let Step::Just(_, Some(id)) = &mut pending.step {
                swap(id);
            }
        }
    }
}
