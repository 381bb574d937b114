//! What a kind of storage must do. Everything that both kinds share lives above this trait.

use std::collections::HashMap;
use std::ops::RangeInclusive;

use ed25519_dalek::SigningKey;

use super::audit::{Audit, Sink};
use super::batch::Batch;
use super::bytes::Hash;
use super::checkpoint::Checkpoint;
use super::entry::{Entry, Tip};
use super::error::{Error, Result};
use super::merkle::{Frontier, Node};
use super::projection::{Projection, Row};

/// A stream and how far it goes.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Stream {
    pub name: String,
    pub len: u64,
    /// The hash of its last entry.
    pub head: Hash,
}

impl Stream {
    pub(super) fn new(name: String, tip: Tip) -> Self {
        Self {
            name,
            len: tip.len,
            head: tip.hash,
        }
    }
}

/// The end of the log as a commit finds it. Nobody else writes until that commit is over.
pub struct Base {
    pub tree: Frontier,
    pub time: u64,
    /// Of those of the commit's streams that exist.
    pub tips: HashMap<String, Tip>,
}

/// A batch, and the checkpoint that covers it.
pub struct Signed {
    pub batch: Batch,
    pub checkpoint: Checkpoint,
}

/// Makes a commit's batch. A batch without runs is not written.
pub type Build<'a> = Box<dyn FnOnce(Base) -> Result<Signed> + 'a>;

/// Why a store is being opened.
pub enum Purpose {
    Serve,
    /// The store must be empty. It takes this key, and opens for nothing else until
    /// [`Backend::end_restore`].
    Restore(Box<SigningKey>),
}

pub trait Backend: Send + Sync {
    fn key(&self) -> &SigningKey;
    fn projection(&self) -> &Projection;
    fn checkpoint(&self) -> Result<Checkpoint>;
    /// Stores what `build` makes, all or nothing, durably and visibly.
    fn commit(&self, streams: &[&str], build: Build<'_>) -> Result<Signed>;

    fn tip(&self, stream: &str) -> Result<Tip>;
    /// Entries that exist, each checked against its own hash.
    fn read(&self, stream: &str, seqs: RangeInclusive<u64>) -> Result<Vec<Entry>>;
    fn streams(&self, keys: &Keys, limit: usize) -> Result<Vec<Stream>>;
    /// Stored nodes, unchecked.
    fn nodes(&self, nodes: &[Node]) -> Result<Vec<Hash>>;
    /// Rows as the projector made them.
    fn rows(&self, keys: &Keys, limit: usize) -> Result<Vec<Row>>;

    fn put_blob(&self, bytes: &[u8]) -> Result<Hash>;
    fn blob(&self, hash: Hash) -> Result<Vec<u8>>;
    fn blob_hashes(&self) -> Result<Vec<Hash>>;

    /// What recovery has taken out of the log, for whoever opens the store to read.
    fn warnings(&self) -> &Warnings {
        static NONE: Warnings = Warnings {
            set_aside: Vec::new(),
            dropped: None,
        };
        &NONE
    }
    /// Sees to it that watchers are also woken by the commits of other processes.
    fn listen(&self) -> Result<()> {
        Ok(())
    }
    /// Fails if no write will be taken until the store is opened again.
    fn check_running(&self) -> Result<()> {
        Ok(())
    }
    /// Forgets any handles through which reads could miss a change to the stored bytes.
    fn refresh(&self) -> Result<()> {
        Ok(())
    }
    /// Checks all stored frames afresh, passing the sound ones to `sink`.
    fn audit(&self, sink: Sink<'_>) -> Result<Audit>;
    /// Derives the tree, indexes and rows from the frames again, unless those are damaged.
    fn rebuild(&self) -> Result<()>;
    /// Keeps what a restore wrote, or empties the store again.
    fn end_restore(&self, keep: bool) -> Result<()>;
    fn close(&self) -> Result<()>;
}

pub fn not_empty() -> Error {
    Error::BadInput("the store already holds events; restore into an empty one".into())
}

pub fn half_restored() -> Error {
    Error::Unavailable("a restore into it has not finished; wait for it, or run it again".into())
}

/// The keys from `start` up to, but without, `end`.
pub struct Keys {
    pub start: Vec<u8>,
    pub end: Option<Vec<u8>>,
}

impl Keys {
    /// The keys that begin with `prefix` and sort after `after`.
    pub fn new(prefix: &[u8], after: Option<&[u8]>) -> Self {
        let next = after
            .map(|after| [after, &[0]].concat())
            .unwrap_or_default();
        let end = prefix.iter().rposition(|&byte| byte < u8::MAX);
        Self {
            start: next.max(prefix.to_vec()),
            end: end.map(|last| [&prefix[..last], &[prefix[last] + 1]].concat()),
        }
    }

    pub fn only(key: &[u8]) -> Self {
        Self {
            start: key.to_vec(),
            end: Some([key, &[0]].concat()),
        }
    }

    pub fn is_empty(&self) -> bool {
        self.end.as_ref().is_some_and(|end| *end <= self.start)
    }
}

/// What recovery had taken out of the log when a store was opened, in words.
pub struct Warnings {
    /// The unfinished writes that are kept in files, from this opening or an earlier one.
    pub set_aside: Vec<String>,
    /// One that could not be kept.
    pub dropped: Option<String>,
}

impl Warnings {
    pub fn iter(&self) -> impl Iterator<Item = &String> {
        self.set_aside.iter().chain(&self.dropped)
    }
}
