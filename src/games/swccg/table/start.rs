//! How far a player has come in setting the game up.

use serde::{Deserialize, Serialize};

use crate::engine::PieceId;

/// What a card starts the game as.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, strum::Display)]
#[serde(rename_all = "kebab-case")]
pub enum StartsAs {
    #[strum(to_string = "Starting Effect")]
    Effect,
    Objective,
    #[strum(to_string = "starting location")]
    Location,
    #[strum(to_string = "Starting Interrupt")]
    Interrupt,
    /// Its own text deploys it at the start of the game.
    #[strum(to_string = "starting card")]
    Other,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Readiness {
    #[default]
    Starting,
    /// The starting hand is drawn once the Reserve Deck has been shuffled.
    Shuffling,
    Ready,
}

/// All is empty in a game that was stated at a later turn.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Start {
    pub played: Vec<StartsAs>,
    pub location: Option<PieceId>,
    pub readiness: Readiness,
}

impl Start {
    pub fn has_location_or_objective(&self) -> bool {
        self.location.is_some() || self.played.contains(&StartsAs::Objective)
    }
}
