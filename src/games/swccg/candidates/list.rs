//! One seat's candidates, and how their cards are named.

use std::fmt::Arguments;

use itertools::Itertools;

use crate::engine::{Candidate, PieceId, Seat};
use crate::games::swccg::board::Board;
use crate::games::swccg::pile::Zone;
use crate::games::swccg::table::Place;
use crate::record::quote;

pub struct List<'b, 'a, 'e> {
    pub b: &'b Board<'a, 'e>,
    pub seat: Seat,
    pub found: Vec<Candidate>,
}

impl<'b, 'a, 'e: 'a> List<'b, 'a, 'e> {
    pub fn new(b: &'b Board<'a, 'e>, seat: Seat) -> Self {
        Self {
            b,
            seat,
            found: Vec::new(),
        }
    }

    pub fn add(&mut self, words: Arguments, weight: u32) {
        let seat = quote(self.b.name(self.seat));
        (self.found).push(Candidate::new(format!("{seat} {words}"), weight));
    }

    /// A card on the table, by its title if no other there has it.
    pub fn named(&self, id: PieceId) -> String {
        let (b, title) = (self.b, self.b.title(id));
        match b.place(id).is_in_play() && b.cards().all(|it| it == id || b.title(it) != title) {
            true => quote(title).to_string(),
            false => b.table.pieces.notation(id),
        }
    }

    /// A card that is brought from a hand or a pile, where any copy is as good as another.
    pub fn held(&self, id: PieceId) -> String {
        match self.b.place(id) {
            Place::In(_) | Place::Outside => quote(self.b.title(id)).to_string(),
            _ => self.b.table.pieces.notation(id),
        }
    }

    pub fn size(&self, zone: Zone) -> usize {
        (self.b.table.pile(self.seat, zone).count()).unwrap_or(usize::MAX)
    }

    /// One card of each title in the pile.
    pub fn titles_in(&self, zone: Zone) -> Vec<PieceId> {
        let cards = self.b.table.pile(self.seat, zone).slots.iter().flatten();
        cards.copied().unique_by(|&id| self.b.title(id)).collect()
    }

    /// The seat's characters, starships and vehicles.
    pub fn forces(&self) -> Vec<PieceId> {
        let b = self.b;
        (b.cards()
            .filter(|&id| b.owner(id) == self.seat && b.face(id).fights()))
        .collect()
    }
}
