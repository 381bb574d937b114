//! Where the pieces lie, so that no move has to look through the piles.

use std::sync::Arc;

use super::{Piece, Zone};
use crate::engine::{PieceId, Pieces, Seat};

/// A table is copied for every move, and a move changes few of these lists.
type Ids = Arc<Vec<PieceId>>;

#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct Index {
    /// The pieces outside the piles, by number.
    unpiled: Ids,
    /// For each seat, the piles of [`Zone::PILES`], top first.
    piles: [[Ids; Zone::PILES.len()]; 2],
    /// The held cards that someone has been shown, by number.
    shown: Ids,
}

/// What the index holds of one piece.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Entry {
    /// The seat, which of its piles, and the piece's order there.
    pile: Option<(Seat, usize, i32)>,
    is_shown: bool,
}

fn pile_number(zone: Zone) -> Option<usize> {
    Zone::PILES.iter().position(|&it| it == zone)
}

impl Entry {
    pub fn of(piece: &Piece) -> Self {
        Self {
            pile: pile_number(piece.zone()).map(|pile| (piece.controller, pile, piece.order)),
            is_shown: piece.is_held() && piece.seen != [false; 2],
        }
    }
}

/// Puts a piece in a list that is sorted by `key`, or takes it out.
fn set<K: Ord>(ids: &mut Ids, id: PieceId, is_in: bool, key: impl Fn(PieceId) -> K) {
    match (ids.binary_search_by_key(&key(id), |&it| key(it)), is_in) {
        (Err(place), true) => Arc::make_mut(ids).insert(place, id),
        (Ok(place), false) => _ = Arc::make_mut(ids).remove(place),
        _ => {}
    }
}

impl Index {
    pub fn unpiled(&self) -> &[PieceId] {
        &self.unpiled
    }

    pub fn pile(&self, seat: Seat, zone: Zone) -> &[PieceId] {
        pile_number(zone).map_or(&[], |pile| &self.piles[seat.index()][pile])
    }

    pub fn shown(&self) -> &[PieceId] {
        &self.shown
    }

    /// Follows a change to one piece, whose entry was `old` unless it is new.
    pub fn update(&mut self, pieces: &Pieces<Piece>, id: PieceId, old: Option<Entry>) {
        let new = Entry::of(&pieces[id]);
        if old == Some(new) {
            return;
        }
        for (pile, is_in) in [(old.and_then(|it| it.pile), false), (new.pile, true)] {
            if let Some((seat, pile, order)) = pile {
                let key = |it| (if it == id { order } else { pieces[it].order }, it);
                set(&mut self.piles[seat.index()][pile], id, is_in, key);
            }
        }
        set(&mut self.unpiled, id, new.pile.is_none(), |it| it);
        set(&mut self.shown, id, new.is_shown, |it| it);
    }
}

#[cfg(test)]
mod tests {
    use itertools::Itertools;
    use serde_json::Value;

    use super::super::{Table, evolve};
    use super::*;
    use crate::testing;

    #[test]
    fn it_agrees_with_a_search_of_every_piece_after_each_event() {
        let mut held = 0;
        for seed in 0..3 {
            let (game, mut table) = (
                testing::Table::new("trek1e").simulate(seed, 150),
                Table::new(),
            );
            for entry in game.encode(2) {
                let mut body: Value = serde_json::from_slice(&entry.body).unwrap();
                let Some(event) = body.pointer_mut("/event/what") else {
                    continue;
                };
                evolve(&mut table, &serde_json::from_value(event.take()).unwrap());
                let search = |keep: &dyn Fn(&Piece) -> bool| {
                    let kept = table.pieces.iter().filter(|it| keep(it.1));
                    kept.map(|it| it.0).collect_vec()
                };
                assert_eq!(table.index.unpiled(), search(&|it| !it.zone().is_pile()));
                assert_eq!(
                    table.shown(),
                    search(&|it| it.is_held() && it.seen.contains(&true))
                );
                for (seat, zone) in Seat::BOTH.into_iter().cartesian_product(Zone::PILES) {
                    let mut pile = search(&|it| it.controller == seat && it.zone() == zone);
                    pile.sort_by_key(|&id| table[id].order);
                    assert_eq!(table.pile(seat, zone), pile);
                }
                held += table.shown().len();
            }
        }
        assert!(held > 0, "no held card was shown");
    }
}
