//! The terms on which a card's text offers a deployment or a move.

use crate::engine::PieceId;
use crate::games::swccg::board::{Board, Query};
use crate::games::swccg::number::Num;
use crate::games::swccg::tally::Tally;

/// The default is the terms of the rules alone.
#[derive(Clone, Copy, Debug, Default)]
pub struct Terms {
    pub free: bool,
    /// Added to the cost.
    pub added: Num,
    /// The card that offers.
    pub source: Option<PieceId>,
    /// It is a react, and needs no other permission to be one.
    pub react: bool,
    /// It does not count as the card's regular move.
    pub additional: bool,
}

/// A further check of a card, on the board on which it has arrived.
pub type Also<'c> = &'c dyn Fn(&Board, PieceId, Query);

impl Terms {
    /// A cost as these terms change it. What has been reset can only be made free.
    pub fn price(&self, b: &Board, mut cost: Tally) -> Tally {
        let label = self.source.map_or("by text", |it| b.title(it));
        if self.free {
            return Tally::of(label, Num::ZERO);
        }
        if self.added != Num::ZERO && !cost.lines.iter().any(|line| line.resets) {
            let is_canceled = self
                .source
                .map_or(Ok(false), |it| b.is_offers_cost_canceled(it, self.added));
            match is_canceled {
                Ok(true) => {}
                Ok(false) => cost.add(label, self.added),
                Err(gap) => cost.doubt(Some(gap)),
            }
        }
        cost.at_least_zero()
    }
}
