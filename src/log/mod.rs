//! The log of record: streams of hash-chained entries, one signed Merkle tree over them all,
//! blobs named by their hash, and projections that can be rebuilt.
//!
//! An entry's body is bytes: nothing here knows a game. Every call blocks, so call from a plain
//! thread or a blocking pool. `docs/log-format.md` specifies what is hashed, and `docs/storage.md`
//! what survives which fault.

mod audit;
mod backend;
mod backup;
mod batch;
mod blobs;
mod bytes;
mod checkpoint;
mod disk;
mod embedded;
mod entry;
mod error;
mod frame;
mod location;
mod merkle;
mod postgres;
mod projection;
mod store;
#[cfg(test)]
mod tests;
mod watch;
mod writer;

pub use backup::Archived;
pub use blobs::Blobs;
pub use bytes::{Hash, PublicKey, Salt, Signature};
pub use checkpoint::{Checkpoint, Receipt};
pub use embedded::set_aside_writes;
pub use entry::{Audience, Draft, Entry, Tip, check_entry};
pub use error::{Error, Finding};
pub use location::{Location, open, restore, verify_offline};
pub use merkle::{Consistency, Inclusion};
pub use projection::{Projector, RowChange};
pub use store::Store;
pub use writer::{Append, Appended};
