//! New numbers for cards that come back into view.
//!
//! At a real table nobody can tell a card that went into a hand or a deck from another copy that
//! comes out. Their numbers would tell, and so whether the first is still there. So once a card has
//! left view, each copy that comes into view has a new number for everyone but its owner and the
//! officials. That depends only on what was seen, and changes neither events nor decisions.

use std::collections::{BTreeMap, BTreeSet};

use super::Seat;

/// The most pieces that one game holds. New numbers begin after it.
pub(super) const MOST_PIECES: usize = 20_000;

/// For pieces that are known by an `Id`.
#[derive(Clone)]
pub(super) struct Renumbering<Id> {
    /// By seat, the keys of the titles of which a copy has left view.
    gone: BTreeSet<(usize, String)>,
    /// Each renumbered piece's owner and latest number.
    numbers: BTreeMap<Id, (Seat, u32)>,
    last: u32,
}

impl<Id: Copy + Ord> Renumbering<Id> {
    pub fn new() -> Self {
        Self {
            gone: BTreeSet::new(),
            numbers: BTreeMap::new(),
            last: MOST_PIECES as u32,
        }
    }

    pub fn has_left_view(&self, owner: Seat, key: &str) -> bool {
        self.gone.contains(&(owner.index(), key.to_owned()))
    }

    pub fn note_left_view(&mut self, owner: Seat, key: &str) {
        self.gone.insert((owner.index(), key.to_owned()));
    }

    pub fn renumber(&mut self, id: Id, owner: Seat) {
        self.last += 1;
        self.numbers.insert(id, (owner, self.last));
    }

    /// The piece whose latest new number this is.
    pub fn piece(&self, number: u32) -> Option<Id> {
        let mut numbers = self.numbers.iter();
        numbers.find_map(|(&id, own)| (own.1 == number).then_some(id))
    }

    /// Whether this seat, or a spectator, may know a piece only by a new number.
    pub fn applies(&self, id: Id, viewer: Option<Seat>) -> bool {
        (self.numbers.get(&id)).is_some_and(|own| Some(own.0) != viewer)
    }

    /// Those pieces, with their numbers.
    pub fn all_for(&self, viewer: Option<Seat>) -> impl Iterator<Item = (Id, u32)> {
        let others = (self.numbers.iter()).filter(move |(_, own)| Some(own.0) != viewer);
        others.map(|(&id, own)| (id, own.1))
    }
}
