//! An open store, of either kind.

use std::io::Write;
use std::ops::RangeInclusive;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use super::audit::rewritten;
use super::backend::{Backend, Keys, Stream, Warnings};
use super::backup::{self, Archived};
use super::blobs::MAX_BLOB;
use super::bytes::{Hash, PublicKey, Signature};
use super::checkpoint::{Checkpoint, public_key, seal};
use super::entry::{Draft, Entry, Tip};
use super::error::{Error, Finding, Result};
use super::merkle::{Consistency, Fetch, Frontier, Inclusion, Node};
use super::projection::Row;
use super::watch::Watchers;
use super::writer::{Append, Appended, Pending, Writer, check_size};

/// How many entries verification reads at first.
const PAGE: usize = 4096;
/// A longer wait is cut to this.
const LONGEST_WAIT: Duration = Duration::from_secs(24 * 60 * 60);

/// The log of record. Share it between threads; dropping it closes it.
pub struct Store {
    backend: Arc<dyn Backend>,
    writer: Writer,
    watchers: Arc<Watchers>,
    closed: AtomicBool,
}

impl Store {
    pub(super) fn new(backend: Arc<dyn Backend>, watchers: Arc<Watchers>) -> Result<Self> {
        let writer = Writer::start(Arc::clone(&backend), Arc::clone(&watchers))?;
        Ok(Self {
            backend,
            writer,
            watchers,
            closed: AtomicBool::new(false),
        })
    }

    fn backend(&self) -> Result<&dyn Backend> {
        if self.closed.load(Ordering::SeqCst) {
            return Err(Error::closed());
        }
        Ok(&*self.backend)
    }

    /// What recovery has taken out of the log, now or earlier. Whoever opens a store must show it.
    pub fn warnings(&self) -> &Warnings {
        self.backend.warnings()
    }

    /// Adds entries to a stream of `expected_len` entries, all or none, and syncs them.
    pub fn append(&self, stream: &str, expected_len: u64, drafts: Vec<Draft>) -> Result<Appended> {
        let stream = stream.to_owned();
        self.enqueue(vec![Append {
            stream,
            expected_len,
            drafts,
        }])?
        .wait()
    }

    /// Queues appends, to one stream or several, as one write that is stored whole or not at all.
    ///
    /// Each append is projected by itself. Writes are carried out in the order of queueing, and
    /// those that wait together share a sync. Put appends that depend on each other into one write:
    /// a later write goes ahead even when an earlier one has failed.
    pub fn enqueue(&self, appends: Vec<Append>) -> Result<Pending> {
        self.writer.enqueue(appends)
    }

    /// How many entries a stream has; 0 if there is no such stream.
    pub fn len(&self, stream: &str) -> Result<u64> {
        Ok(self.backend()?.tip(stream)?.len)
    }

    /// Up to `limit` entries from `from_seq` on, with their hashes and links checked.
    pub fn read(&self, stream: &str, from_seq: u64, limit: usize) -> Result<Vec<Entry>> {
        let backend = self.backend()?;
        let end = backend.tip(stream)?;
        let Some(seqs) = page(from_seq.max(1), limit, end.len + 1) else {
            return Ok(Vec::new());
        };
        let entries = backend.read(stream, seqs.clone())?;
        let hash = entries
            .first()
            .map_or(Hash::ZERO, |first| first.header.prev);
        let mut tip = Tip {
            len: seqs.start() - 1,
            hash,
        };
        for entry in &entries {
            tip.advance(stream, entry.header.seq, entry.header.prev, entry.hash)?;
        }
        if tip.len != *seqs.end() {
            return Err(Finding::of(stream, tip.len + 1, "it is missing").into());
        }
        if tip.len == end.len && tip != end {
            return Err(rewritten(stream, tip.len).into());
        }
        Ok(entries)
    }

    /// Up to `limit` streams whose names begin with `prefix` and sort after `after`, bytewise.
    pub fn streams(&self, prefix: &str, after: Option<&str>, limit: usize) -> Result<Vec<Stream>> {
        let keys = Keys::new(prefix.as_bytes(), after.map(str::as_bytes));
        if keys.is_empty() {
            return Ok(Vec::new());
        }
        self.backend()?.streams(&keys, limit)
    }

    /// Waits until the stream has more than `after_seq` entries, or for `timeout`. Gives its length.
    pub fn wait(&self, stream: &str, after_seq: u64, timeout: Duration) -> Result<u64> {
        let deadline = Instant::now() + timeout.min(LONGEST_WAIT);
        self.backend()?.listen()?;
        let mut watch = self.watchers.watch(stream);
        loop {
            let len = self.len(stream)?;
            if len > after_seq || !watch.woken(deadline) {
                return Ok(len);
            }
        }
    }

    /// Up to `limit` projected rows whose keys begin with `prefix` and sort after `after`. They
    /// reflect every append that has returned.
    pub fn rows(&self, prefix: &[u8], after: Option<&[u8]>, limit: usize) -> Result<Vec<Row>> {
        let keys = Keys::new(prefix, after);
        if keys.is_empty() {
            return Ok(Vec::new());
        }
        self.backend()?.rows(&keys, limit)
    }

    /// Stores bytes durably under their hash. Put a blob before the entries that name it.
    pub fn put_blob(&self, bytes: &[u8]) -> Result<Hash> {
        check_size("a blob", bytes.len(), MAX_BLOB)?;
        let hash = self.backend()?.put_blob(bytes);
        hash.inspect_err(|error| self.writer.note_setback(error))
    }

    /// A blob's bytes, checked against its hash.
    pub fn blob(&self, hash: Hash) -> Result<Vec<u8>> {
        self.backend()?.blob(hash)
    }

    /// The latest signed checkpoint. It covers every append that has returned.
    pub fn checkpoint(&self) -> Result<Checkpoint> {
        self.backend()?.checkpoint()
    }

    /// How many entries the log has, unless a write would be likely to fail.
    pub fn health(&self) -> Result<u64> {
        self.backend()?.check_running()?;
        self.writer.check_recent()?;
        Ok(self.checkpoint()?.size)
    }

    pub fn public_key(&self) -> PublicKey {
        public_key(self.backend.key())
    }

    /// Vouches for the bundle with this hash.
    pub fn seal(&self, digest: &Hash) -> Signature {
        seal(digest, self.backend.key())
    }

    /// Proves the entry at `index` to be in the tree of `size` leaves.
    pub fn inclusion(&self, index: u64, size: u64) -> Result<Inclusion> {
        if index >= size {
            return Err(Error::BadInput(format!(
                "a tree of size {size} has no index {index}"
            )));
        }
        self.prove(size, |fetch, root| {
            let proof = Inclusion::build(index, size, fetch)?;
            let leaf = fetch(&[Node::leaf(index)])?;
            Ok(leaf
                .iter()
                .all(|leaf| proof.verify(leaf, root))
                .then_some(proof))
        })
    }

    /// Proves that the tree of `to` leaves begins with the tree of `from` leaves.
    pub fn consistency(&self, from: u64, to: u64) -> Result<Consistency> {
        if from > to {
            return Err(Error::BadInput(format!(
                "a tree of size {from} cannot grow to {to}"
            )));
        }
        self.prove(to, |fetch, root| {
            let proof = Consistency::build(from, to, fetch)?;
            Ok(proof
                .verify(&Frontier::load(from, fetch)?.root(), root)
                .then_some(proof))
        })
    }

    /// Makes a proof that leads to the signed root. Stored nodes are derived data: if they give a
    /// proof that does not hold, they are rebuilt, for a bad proof would accuse an honest store.
    fn prove<P>(
        &self,
        size: u64,
        make: impl Fn(Fetch<'_>, &Hash) -> Result<Option<P>>,
    ) -> Result<P> {
        let signed = self.checkpoint()?;
        if size > signed.size {
            return Err(Error::BadInput(format!(
                "the log's size is {}, not {size}",
                signed.size
            )));
        }
        let fetch: Fetch<'_> = &|nodes| self.backend.nodes(nodes);
        let attempt = || {
            let root = Frontier::load(size, fetch)?.root();
            let sound = Consistency::build(size, signed.size, fetch)?.verify(&root, &signed.root);
            let unsound = || Finding::new("the stored tree does not match the signed root").into();
            make(fetch, &root)?.filter(|_| sound).ok_or_else(unsound)
        };
        match attempt() {
            Err(Error::Damaged(_)) => self.backend.rebuild().and_then(|()| attempt()),
            outcome => outcome,
        }
    }

    /// Checks one stream, or all entries and blobs, from the stored bytes up to the signature.
    ///
    /// No findings means that all is well. Each damaged stream has one, for its first bad entry.
    pub fn verify(&self, stream: Option<&str>) -> Result<Vec<Finding>> {
        let Some(stream) = stream else {
            let mut findings = self.audit()?;
            for hash in self.backend.blob_hashes()? {
                findings.extend(damage(self.backend.blob(hash))?);
            }
            return Ok(findings);
        };
        let Some(symptom) = damage(self.check_stream(stream))? else {
            return Ok(Vec::new());
        };
        // Reading met some bad entry, but only a pass over the whole log knows the first.
        let first = self
            .audit()?
            .into_iter()
            .find(|finding| finding.stream.as_deref() == Some(stream));
        Ok(vec![first.unwrap_or(symptom)])
    }

    fn audit(&self) -> Result<Vec<Finding>> {
        match self.backend()?.audit(&mut |_| Ok(())) {
            Err(Error::Damaged(finding)) => Ok(vec![finding]),
            audit => Ok(audit?.findings),
        }
    }

    /// Follows a stream's chain, and proves its last entry to be under the signed root.
    fn check_stream(&self, stream: &str) -> Result<()> {
        self.backend()?.refresh()?;
        let (mut tip, mut index, len) = (Tip::EMPTY, 0, self.len(stream)?);
        if len == 0 {
            return Err(Error::NotFound(format!("stream {stream:?}")));
        }
        while tip.len < len {
            // Pages grow, since 0.1.0 wrote a whole game as one frame, which each page reads again.
            let entries = self.read(stream, tip.len + 1, PAGE.max(tip.len as usize))?;
            if entries.is_empty() {
                return Err(Finding::of(stream, tip.len + 1, "it is missing").into());
            }
            for entry in entries {
                tip.advance(stream, entry.header.seq, entry.header.prev, entry.hash)?;
                index = entry.index;
            }
        }
        let checkpoint = self.checkpoint()?;
        let signed = index < checkpoint.size
            && checkpoint.verify(&self.public_key())
            && self
                .inclusion(index, checkpoint.size)?
                .verify(&tip.hash, &checkpoint.root);
        if signed {
            Ok(())
        } else {
            Err(rewritten(stream, tip.len).into())
        }
    }

    /// Writes the entries, blobs, checkpoint and signing key, checking them, while writes go on.
    ///
    /// Whoever holds a backup can read every hidden body and sign as this store.
    pub fn backup(&self, out: &mut dyn Write) -> Result<Archived> {
        backup::backup(self.backend()?, out)
    }

    /// Finishes the queued writes, wakes the watchers and lets go of the store.
    pub fn close(&self) -> Result<()> {
        self.writer.drain();
        if self.closed.swap(true, Ordering::SeqCst) {
            return Ok(());
        }
        self.watchers.wake_all();
        self.backend.close()
    }
}

impl Drop for Store {
    fn drop(&mut self) {
        if let Err(error) = self.close() {
            tracing::warn!(%error, "the store did not close cleanly");
        }
    }
}

/// Up to `limit` numbers from `from` that are below `end`, if there are any.
fn page(from: u64, limit: usize, end: u64) -> Option<RangeInclusive<u64>> {
    let end = end.min(from.saturating_add(limit as u64));
    (from < end).then(|| from..=end - 1)
}

/// Separates damage, which verification reports, from failures to look.
fn damage<T>(outcome: Result<T>) -> Result<Option<Finding>> {
    match outcome {
        Ok(_) => Ok(None),
        Err(Error::Damaged(finding)) => Ok(Some(finding)),
        Err(error) => Err(error),
    }
}
