//! The language in which the cards of every card game are scripted, by a ruling or by a grammar.
//!
//! A game adds its figures, deeds, events and primitive effects through [`Vocabulary`]. Scripts are
//! stored in editions, so a word never changes its meaning. `docs/card-scripts.md` is the manual.

mod check;
mod continuous;
mod effect;
mod formula;
mod id;
mod model;
pub mod names;
mod program;
mod run;
pub mod select;
mod standing;
#[cfg(test)]
mod tests;
mod text;
mod trigger;
mod unread;
mod vocabulary;

pub use check::compile;
pub use continuous::{Changes, Continuous, Source};
pub use effect::{Act, Test, Until};
pub use formula::{Formula, Formulas, Never, Quotes, Wanted, both};
pub use id::AbilityId;
pub use model::{Key, Limit};
pub use program::{Op, Script};
pub use run::{Halt, Machine, run};
pub use select::{Among, Chooser, Selection, Whose};
pub use standing::{Clause, Operation, Standing};
pub use text::{CardText, Printed, reading_of};
pub use trigger::Trigger;
pub use unread::{Extent, Inquiry, Surroundings, Unread, While};
pub use vocabulary::{Deeds, OwnWords, Vocabulary};
