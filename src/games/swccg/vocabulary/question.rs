//! What an unread sentence can bear on: the `questions` of its reach.
//!
//! Asking for a figure, a permission or a trigger collects the sentences that name it. A figure's
//! sentences put every answer in doubt that rests on that figure, so a sentence that changes
//! ability need not also name presence, defense value or battle destiny.

use serde::{Deserialize, Serialize};

use super::words::{Deed, Figure, Happening, Phase};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(
    untagged,
    expecting = "a figure, a deed, something that `just` can name, or another topic of `reach`"
)]
pub enum Question {
    /// It could change this figure, or what other text does to it.
    Figure(Figure),
    /// It could forbid, permit or put a price on this deed.
    Deed(Deed),
    /// It could set something going, unasked, once this has happened.
    After(Happening),
    Topic(Topic),
}

/// The questions that are no figure, deed or trigger.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Topic {
    /// Whether a card's text is in force, or works as it is printed.
    Text,
    /// Whether a card has this characteristic, icon or type, such as `smuggler` or `battleground`.
    Trait(String),
    /// Who has presence or control, and which cards count as being at a location.
    Presence,
    Nighttime,
    /// Which sites are adjacent or related, and a system's parsec.
    Geography,
    /// Who or what fits aboard a craft, and who can pilot or drive it.
    Capacity,
    /// How many copies or personas may be on the table.
    Uniqueness,
    /// It lets this deed be done at another moment, or more often, than the rules do.
    Timing(Deed),
    /// It lets a card be deployed or played from somewhere other than the hand.
    Fetch,
    /// Any destiny draw: its cost, its value, or whether it stands.
    Destinies,
    /// How much Force may be activated, other than through generation.
    Activation,
    /// Drawing cards in the draw phase, and recirculating.
    Drawing,
    /// Which cards may or must be forfeited, and what else pays attrition or damage.
    Forfeiting,
    /// It acts unasked as soon as something is so: a card is lost, canceled or flipped.
    State,
    /// Something that must happen before this phase ends. The end of the draw phase takes in the end
    /// of the turn, the start of the next, and re-circulation.
    Ending(Phase),
    /// Asked of every move and fact. Only a sentence of unknown reach bears on it.
    #[serde(skip)]
    Anything,
}

macro_rules! question_from {
    ($($variant:ident($part:ty)),*) => {$(
        impl From<$part> for Question {
            fn from(part: $part) -> Self {
                Self::$variant(part)
            }
        }
    )*};
}

question_from!(Figure(Figure), Deed(Deed), After(Happening), Topic(Topic));
