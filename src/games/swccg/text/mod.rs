//! The grammar of game text. A sentence is read in full or left unread; nothing is guessed.

mod action;
mod capacity;
mod clause;
mod code;
mod condition;
mod craft;
mod draft;
mod face;
mod immunity;
mod instead;
mod lexicon;
mod name;
mod noun;
mod parser;
mod passage;
mod place;
mod reach;
mod restriction;
mod script;
mod search;
mod sentence;
mod side;
mod subject;
#[cfg(test)]
mod tests;
mod weapon;
mod wording;

pub use draft::{Amount, Draft, Effect, Test, Window};
pub use face::{is_sequel, join_faces, left_to_a_judge, other_figures, read};
pub use lexicon::{Lexicon, holds_name};
pub use script::standing;
pub use subject::Subject;
