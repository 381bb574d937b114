//! Keeps the numbers of hidden pieces from those who may not know the pieces.
//!
//! A piece has one number for the whole game. Whoever has seen it once, or knows the order in which
//! the pieces were placed, could follow it by that number into a hand or under a mission.

use std::collections::BTreeSet;

use super::game_state::GameState;
use super::{Failure, Names, PieceId, Reader, Ruleset, View, check_wanted};

/// Takes the numbers of hidden pieces out of a view of a concealed table, and puts new numbers in.
pub(super) fn withhold(view: &mut View, names: &Names) {
    for piece in &mut view.pieces {
        piece.at.take_if(|host| !names.shows(*host));
        for id in piece.id.iter_mut().chain(&mut piece.at) {
            id.0 = names.new_number(*id).unwrap_or(id.0);
        }
    }
}

impl<R: Ruleset> GameState<R> {
    /// The events that are not for this reader, and those that number a piece which the reader
    /// sees neither just before, nor just after, nor once their step is over, or by then
    /// knows only by a new number.
    pub(super) fn secret_events(&self, reader: Reader) -> Result<BTreeSet<u64>, Failure> {
        let (history, mut found) = (&self.history, BTreeSet::new());
        let viewer = match reader {
            Reader::Official => return Ok(found),
            Reader::Seat(seat) => Some(seat),
            Reader::Spectator => None,
        };
        let unseen = |table: &R::Table, ids: &mut Vec<PieceId>| {
            if !ids.is_empty() {
                R::retain_hidden(table, viewer, ids);
            }
        };
        let mut table = self.table_at(0).into_owned();
        for (step, moment) in history.steps.iter().enumerate().skip(1) {
            check_wanted()?;
            if moment.parent + 1 != step {
                table = self.table_at(moment.parent).into_owned();
            }
            let first = moment.seq + 1 - moment.events.len() as u64;
            let mut suspects = Vec::new();
            for (seq, event) in (first..).zip(&self.events[moment.events.clone()]) {
                let mut ids = Vec::new();
                if event.audience.admits(reader) {
                    ids = PieceId::all_in(&event.what);
                } else {
                    found.insert(seq);
                }
                let mut hidden = ids.clone();
                unseen(&table, &mut hidden);
                R::evolve(&mut table, &event.what);
                unseen(&table, &mut hidden);
                suspects.push((seq, ids, hidden));
            }
            for (seq, ids, mut hidden) in suspects {
                unseen(&table, &mut hidden);
                let is_renumbered = |&id: &PieceId| table.as_ref().is_renumbered_for(id, viewer);
                if !hidden.is_empty() || ids.iter().any(is_renumbered) {
                    found.insert(seq);
                }
            }
        }
        Ok(found)
    }
}
