//! One version of one ruling, as editions and publications store it.

use std::collections::BTreeMap;
use std::fmt;

use jiff::civil::Date;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use super::abilities::Abilities;

/// The publications that hold rulings, from the weakest to the strongest.
#[derive(
    Clone,
    Copy,
    Debug,
    Default,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Serialize,
    Deserialize,
    strum::Display,
)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
pub enum Document {
    #[default]
    Rulebook,
    Glossary,
    /// Current rulings.
    Crd,
    /// Conversion rules.
    Cvrd,
}

/// Who laid a ruling down, from the weakest to the strongest.
#[derive(
    Clone,
    Copy,
    Debug,
    Default,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Serialize,
    Deserialize,
    strum::Display,
)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
pub enum Authority {
    #[default]
    Committee,
    Tournament,
    Judge,
}

/// The value of a rule's option or of a house value.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(untagged, expecting = "a number, a word, true or false")]
pub enum Setting {
    Truth(bool),
    Whole(i64),
    Fraction(f64),
    Word(String),
}

impl fmt::Display for Setting {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Truth(truth) => f.write_str(if *truth { "yes" } else { "no" }),
            Self::Whole(number) => number.fmt(f),
            Self::Fraction(number) => number.fmt(f),
            Self::Word(word) => f.write_str(word),
        }
    }
}

/// A kind of move that a ruling forbids or permits.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Clause {
    pub verb: String,
    /// A condition on the move and the table; without one the clause always applies.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub when: Option<String>,
    /// What the judge reads out; the ruling's text stands in for it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub why: Option<String>,
}

/// Where a version was written. It is no part of what the version says, so all compare equal.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Origin {
    /// Whether it came with gavel, and not from a user.
    pub built_in: bool,
    pub file: String,
    pub line: u32,
    /// The lines of its parts, by names such as `set.aim-cost`, `ability.0` or `example.2`.
    pub parts: BTreeMap<String, u32>,
}

impl PartialEq for Origin {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

/// What a ruling says and does from a date on.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "kebab-case")]
pub struct Version {
    pub ruleset: String,
    pub id: String,
    pub number: u32,
    pub effective: Date,
    pub source: String,
    pub text: String,
    #[serde(skip_serializing_if = "is_default")]
    pub document: Document,
    #[serde(skip_serializing_if = "is_default")]
    pub authority: Authority,
    /// The title of the card that it scripts or corrects.
    #[serde(skip_serializing_if = "is_default")]
    pub card: Option<String>,
    /// Narrows `card` to one printing, where different cards share a title.
    #[serde(skip_serializing_if = "is_default")]
    pub printing: Option<String>,
    /// From this version on, the ruling is not in force.
    #[serde(skip_serializing_if = "is_default")]
    pub withdrawn: bool,
    /// It follows the card table's wording, whose start is not known, so it also stands in before
    /// its date.
    #[serde(skip_serializing_if = "is_default")]
    pub as_imported: bool,
    #[serde(skip_serializing_if = "is_default")]
    pub overrides: Vec<String>,
    #[serde(skip_serializing_if = "is_default")]
    pub set: BTreeMap<String, Setting>,
    /// Corrections to the card's facts, in the ruleset's own terms.
    #[serde(skip_serializing_if = "is_default")]
    pub facts: Map<String, Value>,
    /// The card's script, in the ruleset's own vocabulary; an empty one blanks the card's text.
    #[serde(skip_serializing_if = "is_default")]
    pub abilities: Option<Abilities>,
    #[serde(skip_serializing_if = "is_default")]
    pub forbid: Vec<Clause>,
    #[serde(skip_serializing_if = "is_default")]
    pub permit: Vec<Clause>,
    #[serde(skip_serializing_if = "is_default")]
    pub examples: Vec<String>,
    /// Random text that keeps a secret value from being guessed from the edition's hash.
    #[serde(skip_serializing_if = "is_default")]
    pub salt: String,
    #[serde(skip)]
    pub origin: Origin,
}

/// For serde, to leave a field that has its default value out of what an edition stores.
pub fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

impl Version {
    /// Its place in the order of precedence.
    pub fn rank(&self) -> (Authority, Document) {
        (self.authority, self.document)
    }

    /// The version as an edition holds it: examples decide nothing.
    pub fn without_examples(&self) -> Self {
        Self {
            ruleset: self.ruleset.clone(),
            id: self.id.clone(),
            source: self.source.clone(),
            text: self.text.clone(),
            card: self.card.clone(),
            printing: self.printing.clone(),
            overrides: self.overrides.clone(),
            set: self.set.clone(),
            facts: self.facts.clone(),
            abilities: self.abilities.clone(),
            forbid: self.forbid.clone(),
            permit: self.permit.clone(),
            salt: self.salt.clone(),
            examples: Vec::new(),
            origin: Origin::default(),
            ..*self
        }
    }

    /// Whether a file that holds the other repeats this one.
    pub fn says_the_same(&self, other: &Self) -> bool {
        let said = |version: &Self| Self {
            salt: String::new(),
            ..version.without_examples()
        };
        self.number == other.number && said(self) == said(other)
    }

    /// A fault in this version, at the line of `part` where that is known.
    pub fn problem(&self, part: &str, message: impl Into<String>) -> Problem {
        let origin = &self.origin;
        Problem {
            file: if origin.file.is_empty() {
                self.id.clone()
            } else {
                origin.file.clone()
            },
            line: origin.parts.get(part).copied().unwrap_or(origin.line),
            message: message.into(),
        }
    }
}

/// Why a ruling file cannot be used.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub struct Problem {
    pub file: String,
    /// From 1; 0 when the fault has no one line.
    pub line: u32,
    pub message: String,
}

impl fmt::Display for Problem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.line {
            0 => write!(f, "{}: {}", self.file, self.message),
            line => write!(f, "{}:{line}: {}", self.file, self.message),
        }
    }
}
