//! What the grammar made of a card, as its table stores it.

use jiff::civil::Date;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::printed::{Facts, is_default};
use crate::cards::Sentence;

/// Tells these readings from those of release 0.1.0, which have no number.
pub const FORMAT: u8 = 2;

/// The text of one face.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Text {
    /// As a ruling would script them, those that stand for unread sentences included.
    #[serde(skip_serializing_if = "is_default")]
    pub abilities: Vec<Value>,
    /// Which of the card's sentences it has, from 0, if not all.
    #[serde(skip_serializing_if = "is_default")]
    pub only: Option<Vec<usize>>,
}

/// A wording that a dated erratum replaced.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Earlier {
    /// The day it came into force, where that is known.
    pub from: Option<Date>,
    /// The day it was replaced.
    pub until: Date,
    pub facts: Facts,
    pub text: Text,
    #[serde(default)]
    pub sentences: Vec<Sentence>,
}

/// A card's stored `reading`.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Reading {
    pub format: u8,
    pub front: Text,
    #[serde(skip_serializing_if = "is_default")]
    pub back: Option<Text>,
    /// Those of the back of a character or craft.
    #[serde(skip_serializing_if = "is_default")]
    pub back_facts: Option<Facts>,
    /// The day on which the present wording came into force, where that is known.
    #[serde(skip_serializing_if = "is_default")]
    pub since: Option<Date>,
    /// Oldest first.
    #[serde(skip_serializing_if = "is_default")]
    pub earlier: Vec<Earlier>,
}
