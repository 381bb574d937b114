//! Effects that outlast the action that made them.

use std::fmt;
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::invocation::Bindings;
use crate::ability::AbilityId;
use crate::engine::{PieceId, Seat};
use crate::games::swccg::vocabulary::Standing;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Until {
    Battle,
    /// The end of this turn.
    Turn(u32),
    LeavesPlay,
}

/// It holds its effect as that was written when it began, so no later edition changes it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Lasting {
    pub source: PieceId,
    pub ability: AbilityId,
    pub bound: Bindings,
    /// What its `cards` were when it began. They stand in for that formula.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub among: Option<Vec<PieceId>>,
    pub effect: Kept,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub cumulative: bool,
    pub until: Until,
}

impl Lasting {
    pub fn is_on(&self, id: PieceId) -> bool {
        self.among.as_ref().is_some_and(|cards| cards.contains(&id))
    }

    /// Lets go of a card, and says whether anything is left for it to affect.
    pub fn goes_on_without(&mut self, id: PieceId) -> bool {
        self.among.as_mut().is_none_or(|cards| {
            cards.retain(|&it| it != id);
            !cards.is_empty()
        })
    }
}

/// A word that a card's text has put on a card or, with none, on a player.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Note {
    pub seat: Seat,
    pub on: Option<PieceId>,
    pub word: String,
    pub until: Until,
}

impl Note {
    pub fn says(&self, seat: Seat, on: Option<PieceId>, word: &str) -> bool {
        self.on == on && (on.is_some() || self.seat == seat) && self.word.eq_ignore_ascii_case(word)
    }
}

/// A standing effect, which is stored and compared as it is written.
#[derive(Clone, Serialize, Deserialize)]
#[serde(try_from = "Value", into = "Value")]
pub struct Kept(Arc<(Value, Standing)>);

impl Kept {
    pub fn standing(&self) -> &Standing {
        &self.0.1
    }
}

impl TryFrom<Value> for Kept {
    type Error = String;

    fn try_from(written: Value) -> Result<Self, String> {
        Standing::read(&written).map(|standing| Self(Arc::new((written, standing))))
    }
}

impl From<Kept> for Value {
    fn from(kept: Kept) -> Self {
        kept.0.0.clone()
    }
}

impl PartialEq for Kept {
    fn eq(&self, other: &Self) -> bool {
        self.0.0 == other.0.0
    }
}

impl fmt::Debug for Kept {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(&self.0.0, f)
    }
}
