//! A pile or a hand, as far as anyone has stated it.

use serde::{Deserialize, Serialize};

use crate::engine::PieceId;

/// The most cards that a pile can be stated to hold.
pub const LARGEST_PILE: usize = 1_000;

#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    Serialize,
    Deserialize,
    strum::EnumString,
    strum::VariantNames,
    strum::IntoStaticStr,
)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
pub enum Zone {
    Hand,
    Reserve,
    Force,
    Used,
    Lost,
}

impl Zone {
    pub const ALL: [Self; 5] = [
        Self::Hand,
        Self::Reserve,
        Self::Force,
        Self::Used,
        Self::Lost,
    ];
    pub const LIFE_FORCE: [Self; 3] = [Self::Reserve, Self::Force, Self::Used];

    /// Its word in the notation.
    pub fn word(self) -> &'static str {
        self.into()
    }
}

impl std::fmt::Display for Zone {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(match self {
            Self::Hand => "hand",
            Self::Reserve => "Reserve Deck",
            Self::Force => "Force Pile",
            Self::Used => "Used Pile",
            Self::Lost => "Lost Pile",
        })
    }
}

/// A card in a pile: `None` if nobody has said which.
pub type Slot = Option<PieceId>;

#[derive(Clone, Debug, PartialEq)]
pub struct Pile {
    /// From the top.
    pub slots: Vec<Slot>,
    /// Nobody has counted it, so there may be more cards under these.
    pub open: bool,
}

impl Pile {
    pub fn count(&self) -> Option<usize> {
        (!self.open).then_some(self.slots.len())
    }

    pub fn is_empty(&self) -> bool {
        self.count() == Some(0)
    }

    /// Whether it holds this many cards, if that is known.
    pub fn holds(&self, count: usize) -> Option<bool> {
        let enough = self.slots.len() >= count;
        (enough || !self.open).then_some(enough)
    }

    /// Whether it could hold a card that has not been named.
    pub fn has_unnamed(&self) -> bool {
        self.open || self.slots.contains(&None)
    }

    pub fn top(&self) -> Slot {
        self.slots.first().copied().flatten()
    }

    /// Takes the top card, unless the pile is known to be empty.
    pub fn take(&mut self) -> Option<Slot> {
        match self.slots.is_empty() {
            true => self.open.then_some(None),
            false => Some(self.slots.remove(0)),
        }
    }

    /// Puts a card on top or underneath. Under an uncounted pile it has no known position.
    pub fn put(&mut self, slot: Slot, is_under: bool) {
        match (is_under, self.open) {
            (false, _) => self.slots.insert(0, slot),
            (true, false) => self.slots.push(slot),
            (true, true) => {}
        }
    }

    /// Takes out a card that is here, or one that could be it.
    pub fn remove(&mut self, id: PieceId) {
        let at = |slot| self.slots.iter().position(|&held| held == slot);
        if let Some(index) = at(Some(id)).or_else(|| at(None).filter(|_| !self.open)) {
            self.slots.remove(index);
        }
    }

    /// Names the uppermost card that has no name, or adds one at the bottom.
    pub fn name(&mut self, id: PieceId) {
        match self.slots.iter_mut().find(|slot| slot.is_none()) {
            Some(slot) => *slot = Some(id),
            None => self.slots.push(Some(id)),
        }
    }
}
