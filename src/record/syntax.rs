//! What a record is made of. Nothing here knows any game.

use serde::{Deserialize, Serialize};

/// A whole `*.gavel` file, less its comments.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Record {
    pub tags: Vec<Tag>,
    pub lines: Vec<Line>,
}

impl Record {
    /// The tag of this name, whatever its letter case.
    pub fn tag(&self, name: &str) -> Option<&Tag> {
        self.tags
            .iter()
            .find(|tag| tag.name.eq_ignore_ascii_case(name))
    }
}

/// Where something stands in its source, counted from 1; 0 when it had no source.
///
/// All positions compare equal, so that two records are equal when they say the same.
#[derive(Clone, Copy, Debug, Default, Eq)]
pub struct Position(pub u32);

impl PartialEq for Position {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

/// `[Name "value"]`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Tag {
    pub name: String,
    pub value: String,
    #[serde(skip)]
    pub line: Position,
}

impl Tag {
    /// A tag that stands in no source.
    pub fn new(name: impl Into<String>, value: impl Into<String>) -> Self {
        Self {
            name: name.into(),
            value: value.into(),
            line: Position::default(),
        }
    }
}

/// One line that is neither a tag nor blank.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Line {
    pub number: Position,
    /// Whether it begins with `?`: adjudicated, not played.
    pub asked: bool,
    pub statement: Statement,
    /// What follows `=>`.
    pub expected: Option<Expected>,
}

/// `=> VERDICT [RULE-ID]`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Expected {
    pub verdict: Verdict,
    pub rule: Option<String>,
}

/// The four answers to "may this be done?".
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, strum::Display, strum::EnumString,
)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case", ascii_case_insensitive)]
pub enum Verdict {
    Legal,
    Illegal,
    NeedsFact,
    NeedsJudge,
}

/// What a line says.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Statement {
    /// `clock key=value...`
    Clock(Args),
    /// `put SEAT ZONE PIECE... key=value...`
    Put { seat: Term, zone: Term, args: Args },
    /// `set SUBJECT key=value...`
    Set { subject: Term, args: Args },
    /// `SEAT VERB ...`, `judge VERB ...` or `chance VERB ...`
    Move { by: Mover, verb: Term, args: Args },
    /// `resolve` or `resolve all`
    Resolve { all: bool },
    /// `show FACT ARG...`, or with a value `expect FACT ARG... = VALUE`
    Fact {
        name: Term,
        args: Args,
        expected: Option<Vec<Term>>,
    },
}

/// Who a move is written for.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Mover {
    Seat(Term),
    Judge,
    Chance,
}

/// The words after a verb.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Args {
    pub terms: Vec<Term>,
    pub options: Vec<Keyed>,
}

/// `key=value` or `key=value,value`. The key is in lower case, and there is at least one value.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Keyed {
    pub key: String,
    pub values: Vec<Term>,
    pub column: Position,
}

/// `word`, `"some words"`, `word@label` or, with an empty text, `@label`.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Term {
    pub text: String,
    pub label: Option<String>,
    pub column: Position,
}

impl Term {
    /// A term that stands in no source.
    pub fn word(text: impl Into<String>) -> Self {
        Self {
            text: text.into(),
            ..Self::default()
        }
    }

    /// The label, if the term is nothing but `@label`.
    pub fn reference(&self) -> Option<&str> {
        self.label.as_deref().filter(|_| self.text.is_empty())
    }

    /// An error that points at this term.
    pub fn error(&self, message: impl Into<String>) -> InputError {
        InputError {
            column: self.column.0,
            ..InputError::new(message)
        }
    }
}

/// Input that cannot be understood: the place, the cause and what to try.
#[derive(Clone, Debug, Default, PartialEq, Eq, thiserror::Error)]
#[error("{message}")]
pub struct InputError {
    /// From 1; 0 when not known.
    pub line: u32,
    /// From 1, in characters; 0 when not known.
    pub column: u32,
    pub message: String,
    pub hint: Option<String>,
    /// Whether the fault is a title or printing that no card table has.
    pub lacks_card: bool,
}

impl InputError {
    pub fn new(message: impl Into<String>) -> Self {
        Self {
            message: message.into(),
            ..Self::default()
        }
    }

    pub fn hint(mut self, hint: impl Into<String>) -> Self {
        self.hint = Some(hint.into());
        self
    }

    pub fn on_line(mut self, line: Position) -> Self {
        self.line = line.0;
        self
    }
}
