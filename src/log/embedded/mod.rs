//! The embedded store: a journal of record, and an index that can be rebuilt from it.

mod commit;
mod files;
mod folder;
mod head;
mod index;
mod journal;
mod kv;
mod opened;
mod tail;
mod writing;

use std::ops::RangeInclusive;
use std::path::Path;
use std::sync::Arc;

use ed25519_dalek::SigningKey;

use self::files::Files;
pub use self::files::Settings;
use self::head::Head;
use self::index::Index;
use self::journal::Journal;
pub use self::opened::Embedded;
pub use self::tail::warnings as set_aside_writes;
use super::audit::{Audit, Sink};
use super::backend::{Backend, Build, Keys, Signed, Stream, Warnings};
use super::bytes::Hash;
use super::checkpoint::{Checkpoint, new_key};
use super::entry::{Entry, Tip};
use super::error::{Context, Error, Finding, Result};
use super::frame::{self, Span};
use super::merkle::Node;
use super::projection::{Projection, Row};

pub fn audit_offline(folder: &Path) -> Result<Audit> {
    if !folder::holds_store(folder)? {
        return Err(Error::NotFound(format!("log in {}", folder.display())));
    }
    let settings = Settings::default();
    let _lock = folder::lock(folder, settings.patience)?;
    let journal = Journal::open(folder)?;
    // This fails if a journal has been lost that the head does not know of.
    folder::is_unwritten(folder, &journal)?;
    let (key, head) = head::load(folder)?;
    let files = Files {
        folder: folder.to_owned(),
        journal,
        key,
        settings,
    };
    files.audit_closed(&head)
}

impl Backend for Embedded {
    fn key(&self) -> &SigningKey {
        &self.files.key
    }

    fn projection(&self) -> &Projection {
        &self.projection
    }

    fn warnings(&self) -> &Warnings {
        &self.warnings
    }

    fn checkpoint(&self) -> Result<Checkpoint> {
        Ok(self.head.read().checkpoint)
    }

    fn commit(&self, streams: &[&str], build: Build<'_>) -> Result<Signed> {
        self.write(streams, build)
    }

    fn tip(&self, stream: &str) -> Result<Tip> {
        Ok(self
            .with_index(|index| index.end(stream))?
            .map_or(Tip::EMPTY, |end| end.tip))
    }

    fn read(&self, stream: &str, seqs: RangeInclusive<u64>) -> Result<Vec<Entry>> {
        let (from, to) = (*seqs.start(), *seqs.end());
        let span = Span::Seqs(seqs);
        let mut next = self.with_index(|index| index.frame_after(stream, to))?;
        let mut runs = Vec::new();
        while let Some(position) = next {
            next = self.files.journal.frame(position, |bytes| {
                let label = frame::label(bytes)?;
                if label.stream != stream || (label.seq > 1 && label.back >= position) {
                    return Err(Finding::new(format!(
                        "the events of {stream} are not where they were written"
                    )));
                }
                if label.seq <= to {
                    let mut entries = Vec::new();
                    frame::decode(bytes, &span, &mut entries)?;
                    runs.push(entries);
                }
                Ok((label.seq > from).then_some(label.back))
            })?;
        }
        Ok(runs.into_iter().rev().flatten().collect())
    }

    fn streams(&self, keys: &Keys, limit: usize) -> Result<Vec<Stream>> {
        let ends = self
            .with_index(|index| index.ends(keys, limit))?
            .into_iter();
        Ok(ends.map(|(name, end)| Stream::new(name, end.tip)).collect())
    }

    fn nodes(&self, nodes: &[Node]) -> Result<Vec<Hash>> {
        self.with_index(|index| index.tree.nodes(nodes))
    }

    fn rows(&self, keys: &Keys, limit: usize) -> Result<Vec<Row>> {
        self.with_index(|index| {
            let rows = index.rows(keys, limit)?.into_iter();
            rows.map(|row| self.projection.decrypt(row)).collect()
        })
    }

    fn put_blob(&self, bytes: &[u8]) -> Result<Hash> {
        self.blobs.put(self.disk(), bytes)
    }

    fn blob(&self, hash: Hash) -> Result<Vec<u8>> {
        self.blobs.get(hash)
    }

    fn blob_hashes(&self) -> Result<Vec<Hash>> {
        self.blobs.hashes()
    }

    fn check_running(&self) -> Result<()> {
        self.writing.lock().check_running()
    }

    fn refresh(&self) -> Result<()> {
        let _writing = self.writing.lock();
        self.files.journal.refresh()
    }

    fn audit(&self, sink: Sink<'_>) -> Result<Audit> {
        let (head, stored) = {
            let writing = self.writing.lock();
            let stored = writing
                .check_running()
                .is_ok()
                .then(|| head::load(&self.files.folder));
            (self.head.read().clone(), stored)
        };
        let index = self.index.read().index.clone();
        let mut audit = self.files.audit(&head, index.as_deref(), sink)?;
        match stored {
            Some(Err(Error::Damaged(finding))) => audit.findings.push(finding),
            Some(Err(error)) => return Err(error),
            Some(Ok((_, stored))) if stored != head => {
                let finding = Finding::new("the record of what was acknowledged has been replaced");
                audit
                    .findings
                    .push(finding.in_file(&Head::path(&self.files.folder)));
            }
            _ => {}
        }
        Ok(audit)
    }

    fn rebuild(&self) -> Result<()> {
        let generation = self.index.read().generation;
        self.replace_index(generation)
    }

    fn end_restore(&self, keep: bool) -> Result<()> {
        self.writing
            .lock()
            .sync_head(self.disk(), &self.files.folder)?;
        if !keep {
            self.index.write().index = None;
            let Files {
                folder, journal, ..
            } = &self.files;
            folder::reset(folder, journal, &new_key()?, self.disk())?;
        }
        folder::unmark(&self.files.folder, self.disk())
    }

    fn close(&self) -> Result<()> {
        let writing = self.writing.lock();
        let mut slot = self.index.write();
        slot.closed = true;
        if let Some(Err(error)) = slot.index.take().and_then(Arc::into_inner).map(Index::seal) {
            tracing::debug!(%error, "the index was not sealed");
        }
        let synced = writing.sync_head(self.disk(), &self.files.folder);
        synced.and(self.lock.unlock().during("unlock", &self.files.folder))
    }
}
