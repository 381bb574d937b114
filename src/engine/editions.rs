//! Where editions come from, and why an answer can fail.

use std::sync::Arc;

use crate::record::{InputError, Position, Tag};
use crate::rulings::Edition;

/// Why the engine could not answer.
#[derive(Debug, thiserror::Error)]
pub enum Failure {
    #[error(transparent)]
    Input(#[from] InputError),
    /// Something stored cannot be fetched or read.
    #[error("{0}")]
    Stored(String),
    /// Nobody waits for the answer any more.
    #[error("the caller has gone")]
    Cancelled,
}

impl Failure {
    pub fn on_line(self, line: Position) -> Self {
        match self {
            Self::Input(error) => Self::Input(error.on_line(line)),
            other => other,
        }
    }

    pub(super) fn at_column(self, column: u32) -> Self {
        match self {
            Self::Input(error) => Self::Input(InputError { column, ..error }),
            other => other,
        }
    }
}

impl From<serde_json::Error> for Failure {
    fn from(error: serde_json::Error) -> Self {
        Self::Stored(format!("stored data cannot be read: {error}"))
    }
}

/// Where editions come from.
pub trait Editions: Sync {
    /// The edition that a game with these tags means by `name`; a `hash` must match it, and wins.
    fn named(
        &self,
        ruleset: &str,
        name: &str,
        hash: Option<&str>,
        tags: &[Tag],
    ) -> Result<Arc<Edition>, Failure>;

    /// The tags that a new game with these tags is given as well.
    fn implied_tags(&self, _ruleset: &str, _tags: &[Tag]) -> Result<Vec<Tag>, Failure> {
        Ok(Vec::new())
    }

    /// An edition that a stored game rests on.
    fn stored(&self, hash: &str) -> Result<Arc<Edition>, Failure>;
}
