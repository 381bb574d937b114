//! The standing effects that only Star Wars has, and its destiny tests.

use serde::{Deserialize, Serialize};
use strum::{IntoStaticStr, VariantNames};

use super::words::Figure;
use crate::ability::{AbilityId, Formula, OwnWords, Quotes, Wanted, Whose};

/// Something that holds for a time.
#[derive(Clone, Debug, Deserialize, VariantNames, IntoStaticStr)]
#[serde(bound = "", deny_unknown_fields, rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
pub enum OwnStanding<Q: Quotes> {
    /// To attrition.
    Immune(Box<Immune<Q>>),
    /// Characteristics and icons are gained or lost.
    Traits {
        #[serde(rename = "where")]
        condition: Formula<Q>,
        #[serde(default)]
        gain: Vec<String>,
        #[serde(default)]
        lose: Vec<String>,
    },
    CancelModifiers(CancelModifiers<Q>),
    /// One player's text on these locations is not in force.
    CancelHalf {
        cards: Formula<Q>,
        whose: Whose,
    },
    /// The location that this card is on is turned round.
    Rotate,
    /// The owner's standing effects on the site that this card is on hold at the adjacent sites too.
    Expand,
    /// In the text of these cards, one name stands for another.
    Reword {
        #[serde(rename = "where")]
        condition: Formula<Q>,
        name: String,
        instead: String,
    },
    /// In a lasting effect: the card's ability with this id works, wherever the card is.
    Wake(AbilityId),
    /// Further room aboard this craft, for cards that meet a condition.
    Room {
        count: u8,
        #[serde(rename = "where")]
        condition: Formula<Q>,
        /// `pilot` or `passenger`, for a character.
        #[serde(rename = "as")]
        role: Option<Berth>,
    },
    /// It holds whatever happens to the craft's text.
    Capacity(Capacity),
    /// The ability of a permanent pilot, or of a creature vehicle.
    BuiltInAbility(Formula<Q>),
}

/// What a character is aboard as.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Berth {
    Pilot,
    Driver,
    Passenger,
}

/// With neither number, the immunity is to any attrition.
#[derive(Clone, Debug, Deserialize)]
#[serde(bound = "", deny_unknown_fields)]
pub struct Immune<Q: Quotes> {
    pub cards: Option<Formula<Q>>,
    #[serde(rename = "where")]
    pub condition: Option<Formula<Q>>,
    pub below: Option<Formula<Q>>,
    pub exactly: Option<Formula<Q>>,
    /// Only for a card that has none, and in place of what this card would add to it.
    #[serde(default)]
    pub otherwise: bool,
}

/// Other cards' changes to some figures do not count.
#[derive(Clone, Debug, Deserialize)]
#[serde(bound = "", deny_unknown_fields)]
pub struct CancelModifiers<Q: Quotes> {
    pub stats: Vec<Figure>,
    /// `it` is as in `modify`, and `other` is the card that would make the change.
    #[serde(rename = "where")]
    pub condition: Option<Formula<Q>>,
    /// Whose figure, or whose card's; by default anyone's.
    pub whose: Option<Whose>,
    /// Whose text would make the change; by default anyone's.
    pub by: Option<Whose>,
    /// By default, every kind of change.
    pub only: Option<Bonus>,
}

/// A kind of change to a figure.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Bonus {
    Additions,
    Subtractions,
    Resets,
    Limits,
}

/// The room aboard a starship or vehicle, beside its permanent pilots.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct Capacity {
    pub pilots: u8,
    pub drivers: u8,
    pub passengers: u8,
    /// Seats for a pilot or a passenger.
    pub either: u8,
    pub astromechs: u8,
    pub vehicles: u8,
    pub starfighters: u8,
    pub ties: u8,
}

/// A draw that an action must pass. In its formulas `it` is the target.
#[derive(Clone, Debug, Deserialize)]
#[serde(bound = "", deny_unknown_fields)]
pub struct DestinyTest<Q: Quotes> {
    pub draws: u8,
    /// Goes on the total.
    pub add: Option<Formula<Q>>,
    /// The number to beat: by default the target's defense value.
    pub against: Option<Formula<Q>>,
    /// The total must equal that number instead.
    #[serde(default)]
    pub exactly: bool,
    /// The total must be less than that number instead.
    #[serde(default)]
    pub below: bool,
}

pub(super) fn each<'a, Q: Quotes>(
    formulas: impl IntoIterator<Item = &'a Formula<Q>>,
    wanted: Wanted,
) -> Vec<(&'a Formula<Q>, Wanted)> {
    formulas.into_iter().map(|it| (it, wanted)).collect()
}

impl<Q: Quotes> OwnWords<Q> for OwnStanding<Q> {
    const WORDS: &'static [&'static str] = Self::VARIANTS;

    fn word(&self) -> &'static str {
        self.into()
    }

    fn formulas(&self) -> Vec<(&Formula<Q>, Wanted)> {
        match self {
            Self::Immune(it) => [
                each(&it.cards, Wanted::Cards),
                each(&it.condition, Wanted::Truth),
                each(it.below.iter().chain(&it.exactly), Wanted::Number),
            ]
            .concat(),
            Self::Traits { condition, .. }
            | Self::Reword { condition, .. }
            | Self::Room { condition, .. } => each([condition], Wanted::Truth),
            Self::CancelHalf { cards, .. } => each([cards], Wanted::Cards),
            Self::CancelModifiers(it) => each(&it.condition, Wanted::Truth),
            Self::Capacity(_) | Self::Wake(_) | Self::Rotate | Self::Expand => Vec::new(),
            Self::BuiltInAbility(ability) => each([ability], Wanted::Number),
        }
    }
}

impl<Q: Quotes> OwnWords<Q> for DestinyTest<Q> {
    const WORDS: &'static [&'static str] = &[];

    fn word(&self) -> &'static str {
        "try"
    }

    fn formulas(&self) -> Vec<(&Formula<Q>, Wanted)> {
        each(self.add.iter().chain(&self.against), Wanted::Number)
    }
}
