//! Makes a sealed move take as many entries when it is refused as when it is accepted.

use super::decide::Decision;
use super::game_state::GameState;
use super::{Act, Ruleset};
use crate::record::{self, Mover, Statement};

impl<R: Ruleset> GameState<R> {
    /// Gives a seat's move, or a judge's word on one, the ruleset's filler if it has no event.
    pub(super) fn fill(&self, decision: &mut Decision<R>) {
        decision.submitted.padded = self.history.is_sealed;
        if !self.history.is_sealed || !decision.events.is_empty() {
            return;
        }
        let (history, own) = (&self.history, &decision.submitted);
        let about = match own.act {
            Act::Allow { line } | Act::Deny { line } => {
                (history.line_of(line)).map_or(own, |index| &history.lines[index].submitted)
            }
            _ => own,
        };
        if let Ok(line) = record::parse_line(&about.text)
            && let Statement::Move {
                by: Mover::Seat(seat),
                ..
            } = line.statement
            && let Some(filler) = history.setup.seats.find(&seat.text).and_then(R::filler)
        {
            (decision.events, decision.submitted.steps) = (vec![filler], vec![1]);
        }
    }

    pub(super) fn is_filler(&self, event: &R::Event) -> bool {
        let mut seats = self.history.setup.seats.all();
        self.history.is_sealed && seats.any(|seat| R::filler(seat).as_ref() == Some(event))
    }
}
