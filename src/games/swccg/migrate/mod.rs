//! Converts what release 0.1.0 stored, as it is loaded: the abilities of its scripts and card
//! tables, and the lasting effects of its events.
//!
//! An ability keeps its place in its list as its id, which is what that release's events hold.

mod abilities;
mod readings;
#[cfg(test)]
mod tests;

pub use abilities::{lasting, script};
pub use readings::{facts, reading};
