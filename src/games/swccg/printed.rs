//! What is printed on a card, game text aside.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use super::number::Num;
use super::vocabulary::Side;

pub fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

#[derive(
    Clone,
    Copy,
    Debug,
    Default,
    PartialEq,
    Eq,
    strum::EnumString,
    strum::Display,
    strum::VariantNames,
)]
#[strum(ascii_case_insensitive, serialize_all = "kebab-case")]
pub enum Kind {
    Character,
    Starship,
    Vehicle,
    Weapon,
    Device,
    Location,
    Interrupt,
    Effect,
    Objective,
    Creature,
    #[default]
    Other,
}

impl Kind {
    /// The type that is among a card's traits.
    pub fn of(facts: &Facts) -> Self {
        let mut kinds = facts.traits.iter().filter_map(|it| it.parse().ok());
        kinds.next().unwrap_or_default()
    }
}

/// What is printed on a card, game text aside. A figure printed as `*` or `X` is left out.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct Facts {
    pub side: Side,
    /// Its type, subtypes, icons and characteristics, in lower case.
    pub traits: BTreeSet<String>,
    #[serde(skip_serializing_if = "is_default")]
    pub species: Option<String>,
    /// Who it is. Only one card of a persona can be on its owner's table.
    #[serde(skip_serializing_if = "is_default")]
    pub personas: Vec<String>,
    /// The unique permanent pilots and weapons that are part of it, in lower case.
    #[serde(skip_serializing_if = "is_default")]
    pub contains: Vec<String>,
    /// The name of its permanent weapon, then that weapon's kinds.
    #[serde(skip_serializing_if = "is_default")]
    pub weapon: Vec<String>,
    /// How many copies can be on the table: its number of dots.
    #[serde(skip_serializing_if = "is_default")]
    pub copies: Option<u8>,
    /// How many copies can be at each system: its number of diamonds.
    #[serde(skip_serializing_if = "is_default")]
    pub diamonds: u8,
    /// Its destiny number, or the numbers that its owner chooses from.
    #[serde(skip_serializing_if = "is_default")]
    pub destiny: Vec<Num>,
    #[serde(skip_serializing_if = "is_default")]
    pub power: Option<Num>,
    #[serde(skip_serializing_if = "is_default")]
    pub ability: Num,
    #[serde(skip_serializing_if = "is_default")]
    pub armor: Option<Num>,
    #[serde(skip_serializing_if = "is_default")]
    pub maneuver: Option<Num>,
    /// A special defense value, such as a creature's.
    #[serde(skip_serializing_if = "is_default")]
    pub defense: Option<Num>,
    #[serde(skip_serializing_if = "is_default")]
    pub hyperspeed: Option<Num>,
    #[serde(skip_serializing_if = "is_default")]
    pub landspeed: Option<Num>,
    #[serde(skip_serializing_if = "is_default")]
    pub deploy: Option<Num>,
    #[serde(skip_serializing_if = "is_default")]
    pub forfeit: Option<Num>,
    #[serde(skip_serializing_if = "is_default")]
    pub politics: Num,
    /// The fixed part of a creature's ferocity, and the destinies that are drawn for the rest.
    #[serde(skip_serializing_if = "is_default")]
    pub ferocity: Option<Num>,
    #[serde(skip_serializing_if = "is_default")]
    pub ferocity_draws: u8,
    /// A location's Force icons: the Dark Side's, then the Light Side's.
    #[serde(skip_serializing_if = "is_default")]
    pub icons: [u8; 2],
    #[serde(skip_serializing_if = "is_default")]
    pub parsec: Option<Num>,
    /// The number of a Hoth marker site.
    #[serde(skip_serializing_if = "is_default")]
    pub marker: u8,
    /// The system, or the starship or vehicle, that a location belongs to.
    #[serde(skip_serializing_if = "is_default")]
    pub system: Option<String>,
    /// The titles of a craft's matching pilots, or of the characters that a weapon matches.
    #[serde(skip_serializing_if = "is_default")]
    pub matching: Vec<String>,
    /// `None` where it is not known: on a built-in card, and in a table of release 0.1.0.
    #[serde(skip_serializing_if = "is_default")]
    pub lore: Option<String>,
}

/// An icon's name, of which the tables and the game text have several spellings.
pub fn icon_name(written: &str) -> String {
    let name = crate::cards::key(written);
    match name.as_str() {
        "presence droid" => "presence",
        "reflections 2" => "reflections ii",
        "reflections 3" => "reflections iii",
        "death star 2" => "death star ii",
        "selective" => "selective creature",
        "independent starship" => "independent",
        "jp" => "jabba's palace",
        "starship" => "starship site",
        other if other.ends_with(" pilot") => "pilot",
        other => other,
    }
    .to_owned()
}
