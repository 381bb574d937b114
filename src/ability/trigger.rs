//! What sets an ability going.

use serde::Deserialize;
use strum::Display;

/// Each game plays some of these.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Display, strum::IntoStaticStr)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
pub enum Trigger {
    Seed,
    /// The card is played from hand.
    Play,
    /// The card is deployed from hand, on its `target` if it has one.
    Deploy,
    /// Its player chooses to use the card, which is in play.
    Use,
    /// The weapon is fired.
    Fire,
    /// The hidden agenda has been turned face up.
    Activate,
    /// For as long as the card is in play.
    Always,
    /// The dilemma is met. Its abilities run in order.
    Encounter,
    /// The dilemma in play is overcome as soon as `unless` or `when` holds.
    Cure,
    /// The artifact is earned.
    Earn,
    /// The card's countdown has run out; it is discarded afterwards.
    Expire,
    /// Mandatory, at the start of a turn.
    StartOfTurn,
    /// Mandatory, at the end of a turn.
    EndOfTurn,
    /// Mandatory, after what `just` names.
    After,
    /// Mandatory, as soon as its condition holds and it has a target.
    Whenever,
    /// Mandatory, once in the phase that `timing` names, and at the latest as that ends.
    During,
    /// Mandatory, as the phase that `timing` names ends.
    EndOfPhase,
    /// The card is chosen as the game is set up.
    Start,
    /// Not scripted: the answers within its `reach` go to a judge.
    Judge,
}
