//! The record of a battle.

use std::fmt;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::engine::{Doubt, PieceId, Seat, Wording};
use crate::games::swccg::number::Num;
use crate::games::swccg::tally::Tally;

/// The three kinds of destiny of the power segment, in the order in which they are drawn.
#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Serialize,
    Deserialize,
    strum::EnumString,
    strum::VariantNames,
)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
pub enum DestinyKind {
    Power,
    Battle,
    Attrition,
}

impl std::fmt::Display for DestinyKind {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(match self {
            Self::Power => "destiny to power",
            Self::Battle => "battle destiny",
            Self::Attrition => "destiny to attrition",
        })
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Stage {
    Initiation,
    Weapons,
    /// A seat's turn to draw, in the power segment.
    Destiny(DestinyKind, Seat),
    Damage,
    Over,
}

impl Stage {
    pub fn segment(self) -> &'static str {
        match self {
            Self::Initiation => "initiation",
            Self::Weapons => "weapons segment",
            Self::Destiny(..) => "power segment",
            Self::Damage => "damage segment",
            Self::Over => "end",
        }
    }
}

/// What a side has paid, and the totals that a judge has given for it.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Account {
    pub forfeited: Num,
    pub lost: Num,
    /// The battle damage and the attrition that cards' text has satisfied.
    pub damage_satisfied: Num,
    pub attrition_satisfied: Num,
    pub power: Option<Num>,
    pub attrition: Option<Num>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Battle {
    pub initiator: Seat,
    pub location: PieceId,
    pub predicted: Option<Seat>,
    pub stage: Stage,
    /// Fixed as the damage segment begins; never, in a battle that ends before then.
    pub outcome: Option<Arc<Outcome>>,
    pub accounts: [Account; 2],
    /// Whether anything has been forfeited or lost in its damage segment.
    pub paying: bool,
}

impl Battle {
    pub fn new(initiator: Seat, location: PieceId, predicted: Option<Seat>) -> Self {
        Self {
            initiator,
            location,
            predicted,
            stage: Stage::Initiation,
            outcome: None,
            accounts: Default::default(),
            paying: false,
        }
    }

    pub fn is_over(&self) -> bool {
        self.stage == Stage::Over
    }

    /// The initiator, then the defender.
    pub fn seats(&self) -> [Seat; 2] {
        [self.initiator, self.initiator.other()]
    }

    /// Every stage, in order.
    fn stages(&self) -> impl Iterator<Item = Stage> + use<> {
        use DestinyKind::{Attrition, Battle, Power};
        let seats = self.seats();
        let draws = [Power, Battle, Attrition].into_iter();
        [Stage::Initiation, Stage::Weapons]
            .into_iter()
            .chain(draws.flat_map(move |kind| seats.map(|seat| Stage::Destiny(kind, seat))))
            .chain([Stage::Damage, Stage::Over])
    }

    pub fn stages_to_come(&self) -> impl Iterator<Item = Stage> + use<> {
        let now = self.stage;
        self.stages().skip_while(move |&it| it != now).skip(1)
    }

    pub fn is_past(&self, stage: Stage) -> bool {
        self.stage != stage && !self.stages_to_come().any(|it| it == stage)
    }
}

/// Ordered from the weakest to the strongest, for those that can be compared.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Immunity {
    None,
    Exactly(Num),
    Below(Num),
    All,
}

impl Immunity {
    /// Whether it protects against this total attrition.
    pub fn protects(self, attrition: Num) -> bool {
        match self {
            Self::None => false,
            Self::Exactly(total) => attrition == total,
            Self::Below(limit) => attrition < limit,
            Self::All => true,
        }
    }

    pub fn below(limit: Num) -> Self {
        match limit > Num::ZERO {
            true => Self::Below(limit),
            false => Self::None,
        }
    }
}

impl fmt::Display for Immunity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::None => f.write_str("none"),
            Self::Exactly(total) => write!(f, "exactly {total}"),
            Self::Below(limit) => limit.fmt(f),
            Self::All => f.write_str("all"),
        }
    }
}

/// One side's figures.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Totals {
    pub power: Tally,
    /// `None` without a completed battle destiny draw.
    pub destiny: Option<Tally>,
    /// Against this side. `None` where the other side has no battle destiny.
    pub attrition: Option<Tally>,
}

/// A card's immunity as the damage segment began.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Judged {
    pub piece: PieceId,
    /// `None` if it could not be worked out, for the reason in `doubt`.
    pub immunity: Option<Immunity>,
    #[serde(default, skip_serializing_if = "Wording::is_empty")]
    pub doubt: Wording,
    /// The unread sentences that could change it.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub unread: Vec<Doubt>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Outcome {
    /// In seat order.
    pub totals: [Totals; 2],
    pub immunities: Vec<Judged>,
}
