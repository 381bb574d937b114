//! What is known of how the game began.

use super::Board;
use crate::engine::{Gap, PieceId};
use crate::games::swccg::printed::Kind;

impl<'a, 'e: 'a> Board<'a, 'e> {
    /// A player who has an Objective has no starting location.
    pub fn was_starting_location(&self, id: PieceId) -> Result<bool, Gap> {
        let seat = self.owner(id);
        let has_objective = self
            .cards()
            .any(|it| self.owner(it) == seat && self.face(it).kind == Kind::Objective);
        if has_objective || self.face(id).kind != Kind::Location {
            return Ok(false);
        }
        self.table.was_starting_location(id).ok_or_else(|| {
            Gap::fact(
                format_args!(
                    "Nobody has said which was {}'s starting location.",
                    self.name(seat)
                ),
                "set LOCATION starting=yes",
            )
        })
    }
}
