//! The bodies of a game's log entries. This JSON is read by every later release.

use serde::{Deserialize, Serialize};

use super::doubt::Ignored;
use super::setup::HouseValues;
use super::{Adjudication, PieceId};
use crate::record::Tag;

/// A game's stream is one `Created`, then for each submitted line a `Line` and its `Event`s.
#[derive(Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Body<C, L, E> {
    Created(C),
    Line(L),
    Event(Happened<E>),
}

/// A body whose event, if it is one, is left unread.
pub type Outline = Body<Created, Submitted, serde::de::IgnoredAny>;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Created {
    pub ruleset: String,
    /// The hash of the edition that the game starts under.
    pub edition: String,
    pub tags: Vec<Tag>,
}

#[derive(Serialize, Deserialize)]
pub struct Happened<E> {
    pub turn: u32,
    pub segment: std::borrow::Cow<'static, str>,
    /// The number of the entry that caused it.
    pub cause: u64,
    pub what: E,
}

/// A line as it was submitted, and what was made of it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Submitted {
    pub text: String,
    pub act: Act,
    pub ruled: Adjudication,
    /// The revision of the ruleset that decided it.
    #[serde(default = "first_revision")]
    pub engine: u32,
    /// How its events fall into steps: the number of events in each.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub steps: Vec<usize>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub label: Option<String>,
    /// The pieces that its names resolved to.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub pieces: Vec<PieceId>,
    /// What it looked up in the edition that no earlier line of the game had.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub consulted: Vec<String>,
    /// Whether it is a line of a sealed game that was given a filler if it needed one. Where this
    /// is not set, the number of its entries tells its verdict.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub padded: bool,
    /// The submitter's idempotency key.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub key: Option<String>,
}

fn first_revision() -> u32 {
    1
}

/// The kind of a line, with whatever it changes besides the table.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, strum::IntoStaticStr)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
pub enum Act {
    /// A seat's move.
    Move,
    Chance,
    /// One of the ruleset's own verbs for the judge.
    Judge,
    Resolve,
    /// `clock`, `put` or `set`.
    Statement,
    /// A `set game` that gives options their values.
    HouseValues(HouseValues),
    /// Play goes on from the table after entry `to`.
    Rewind {
        to: u64,
    },
    /// Play goes on under the edition with this hash.
    Apply {
        edition: String,
    },
    /// The line at entry `line` is played in spite of its verdict.
    Allow {
        line: u64,
    },
    Deny {
        line: u64,
    },
    /// A card's unread text is ruled to have no bearing.
    Ignore(Ignored),
}

impl Submitted {
    pub(super) fn new(act: Act, ruled: Adjudication, engine: u32) -> Self {
        Self {
            text: String::new(),
            act,
            ruled,
            engine,
            steps: Vec::new(),
            label: None,
            pieces: Vec::new(),
            consulted: Vec::new(),
            padded: false,
            key: None,
        }
    }

    /// The kind of its entry, as the log shows it.
    pub fn kind(&self) -> &'static str {
        if self.ruled.is_legal() {
            (&self.act).into()
        } else {
            "refused"
        }
    }

    /// Whether the table has a new revision after it.
    pub fn revises(&self) -> bool {
        match self.act {
            Act::Deny { .. } => self.steps.iter().any(|&count| count > 0),
            Act::Rewind { .. } => true,
            _ => !self.steps.is_empty(),
        }
    }

    /// Whether it is a move that was not made, whatever filler follows it.
    pub(super) fn is_unplayed(&self) -> bool {
        match self.act {
            Act::Move => !self.ruled.is_legal(),
            _ => matches!(self.act, Act::Deny { .. }),
        }
    }

    /// Whether it plays a move to its end, which is as long as a ruling for one move lasts.
    pub(super) fn plays_a_move(&self) -> bool {
        let is_move = matches!(
            self.act,
            Act::Move | Act::Chance | Act::Judge | Act::Resolve | Act::Allow { .. }
        );
        is_move && self.ruled.is_legal()
    }

    /// Whether everyone may read it. Verdicts are reached on the whole table, so their grounds
    /// are for officials; what everyone may know of a move is in its events.
    pub(super) fn is_public(&self) -> bool {
        matches!(self.act, Act::Rewind { .. } | Act::Apply { .. })
    }
}
