//! Checking a store's files, and recovering them after a crash.

use std::ops::Range;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use ed25519_dalek::SigningKey;

use super::head::Head;
use super::index::{Index, TreeFile, unusable};
use super::journal::{AfterFrame, Journal};
use super::tail::{self, Tail};
use crate::log::audit::{self, Audit, Evidence, Sink, Visit};
use crate::log::backend::Keys;
use crate::log::backend::Warnings;
use crate::log::batch::{BATCH_BYTES, Batch, Run};
use crate::log::bytes::Hash;
use crate::log::checkpoint::{Checkpoint, public_key};
use crate::log::disk::{self, Disk, RealDisk};
use crate::log::error::{Error, Finding, Result};
use crate::log::merkle::{Frontier, Node};
use crate::log::projection::Projection;

/// After a crash, the index of a journal up to this long is rebuilt rather than trusted.
const SHORT_JOURNAL: u64 = 4 << 20;

#[derive(Clone)]
pub struct Settings {
    pub disk: Arc<dyn Disk>,
    /// A segment takes no further batch once it has this many bytes.
    pub segment_size: u64,
    /// How long to wait for the folder's lock.
    pub patience: Duration,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            disk: Arc::new(RealDisk),
            segment_size: 256 << 20,
            patience: Duration::from_secs(1),
        }
    }
}

/// A store as recovery leaves it.
pub struct Recovered {
    pub head: Head,
    pub tree: Frontier,
    pub index: Index,
    pub warnings: Warnings,
}

pub struct Files {
    pub folder: PathBuf,
    pub journal: Journal,
    pub key: SigningKey,
    pub settings: Settings,
}

impl Files {
    /// Checks the journal up to `head`. `index` is the open index, if there is one.
    pub fn audit(&self, head: &Head, index: Option<&Index>, sink: Sink<'_>) -> Result<Audit> {
        let tree = TreeFile::read_only(&self.folder);
        let evidence = OnDisk {
            files: self,
            head,
            index,
            tree,
        };
        audit::audit(&evidence, head.checkpoint, &public_key(&self.key), sink)
    }

    /// Checks a store that is not open, including what lies beyond `head`.
    pub fn audit_closed(&self, head: &Head) -> Result<Audit> {
        let mut audit = self.audit(head, None, &mut |_| Ok(()))?;
        if let Some(end) = self.journal.end()?.filter(|_| self.ends_at(head)) {
            match Tail::read(&self.journal, head, end) {
                Err(Error::Damaged(finding)) => audit.findings.push(finding),
                other => drop(other?),
            }
        }
        Ok(audit)
    }

    /// Brings the index up to the journal, keeps what is whole after `head`, and sets aside a torn
    /// last write.
    pub fn recover(&self, head: Head, projection: &Projection) -> Result<Recovered> {
        let Some(end) = self
            .journal
            .end()?
            .filter(|&end| end >= head.length && self.ends_at(&head))
        else {
            self.audit(&head, None, &mut |_| Ok(()))?.sound()?;
            let finding = Finding::new("the journal's files do not have the acknowledged lengths");
            return Err(finding.in_file(&self.folder).into());
        };
        let Tail {
            head: mut whole,
            leaves,
        } = Tail::read(&self.journal, &head, end)?;
        let (index, tree) = match self.reuse_index(&head, &leaves, whole.length, projection) {
            Ok(reused) => reused,
            Err(cause) => {
                tracing::debug!(%cause, "rebuilding the index");
                self.rebuild_index(&head, whole.length, projection)?
            }
        };
        let (disk, mut dropped) = (&*self.settings.disk, None);
        if end > whole.length {
            dropped = tail::set_aside(&self.folder, &self.journal, whole.length..end, disk)?;
        }
        if whole.length > head.length {
            self.journal.sync(disk, whole.last_frame)?;
            whole.checkpoint = Checkpoint::sign(&tree, whole.checkpoint.time, &self.key);
            disk::replace(disk, &Head::path(&self.folder), &whole.encode())?;
        }
        let warnings = Warnings {
            set_aside: tail::warnings(&self.folder)?,
            dropped,
        };
        Ok(Recovered {
            head: whole,
            tree,
            index,
            warnings,
        })
    }

    /// Whether the last acknowledged frame is where it was left, so that what follows it is new.
    fn ends_at(&self, head: &Head) -> bool {
        let fits = |bytes: &[u8]| {
            let last = Run::decode(bytes)?.last().index;
            Ok(head.last_frame + bytes.len() as u64 == head.length
                && last + 1 == head.checkpoint.size)
        };
        head.checkpoint.size == 0 || self.journal.frame(head.last_frame, fits).unwrap_or(false)
    }

    /// Catches the old index up to `end`, if that gives the signed tree with `leaves` added.
    fn reuse_index(
        &self,
        head: &Head,
        leaves: &[Hash],
        end: u64,
        projection: &Projection,
    ) -> Result<(Index, Frontier)> {
        if !Index::unseal(&self.folder).unwrap_or(end > SHORT_JOURNAL) {
            return Err(unusable());
        }
        let index = Index::open(&self.folder, projection.version())?;
        // An empty index has been lost, and its tree may be evidence: audit first.
        let (position, tree) = index.progress()?;
        if position == 0 && end > 0 {
            return Err(unusable());
        }
        let tree = self.catch_up(&index, position..end, tree, projection)?;
        let mut expected = index.tree.frontier(head.checkpoint.size)?;
        let signed = head.checkpoint.covers(&expected);
        leaves.iter().for_each(|&leaf| expected.push(leaf, |_| ()));
        if !signed || tree != expected {
            return Err(unusable());
        }
        Ok((index, tree))
    }

    /// Builds the index afresh, up to `end`. The old one goes only once the journal has proved
    /// sound, because it may be all that can name a rewritten or missing entry.
    pub fn rebuild_index(
        &self,
        head: &Head,
        end: u64,
        projection: &Projection,
    ) -> Result<(Index, Frontier)> {
        self.audit(head, None, &mut |_| Ok(()))?.sound()?;
        Index::remove(&self.folder)?;
        let index = Index::open(&self.folder, projection.version())?;
        let tree = self.catch_up(&index, 0..end, Frontier::default(), projection)?;
        Ok((index, tree))
    }

    fn catch_up(
        &self,
        index: &Index,
        span: Range<u64>,
        tree: Frontier,
        projection: &Projection,
    ) -> Result<Frontier> {
        let (mut batch, mut positions) = (Batch::after(tree), Vec::new());
        let mut applied = span.start;
        self.journal.walk(span.clone(), |found| {
            let run = Run::decode(found.bytes).map_err(|finding| finding.at(found.place))?;
            batch.replay(run, projection)?;
            positions.push(found.position);
            let reached = found.position + found.bytes.len() as u64;
            if reached >= span.end || reached.saturating_sub(applied) >= BATCH_BYTES as u64 {
                index.tree.grow(&*self.settings.disk, &batch.tree)?;
                index.apply(&batch, &positions, reached)?;
                (batch, applied) = (Batch::after(batch.tree.after.clone()), reached);
                positions.clear();
            }
            Ok(AfterFrame::Next)
        })?;
        (applied == span.end)
            .then_some(batch.tree.after)
            .ok_or_else(unusable)
    }
}

struct OnDisk<'a> {
    files: &'a Files,
    head: &'a Head,
    index: Option<&'a Index>,
    tree: Result<TreeFile>,
}

impl Evidence for OnDisk<'_> {
    fn frames(&self, visit: Visit<'_>) -> Result<()> {
        self.files.journal.walk(0..self.head.length, |found| {
            Ok(if visit(found.place, found.bytes)? {
                AfterFrame::Next
            } else {
                AfterFrame::Search
            })
        })
    }

    fn nodes(&self, nodes: &[Node]) -> Result<Vec<Hash>> {
        self.tree.as_ref().map_err(Error::clone)?.nodes(nodes)
    }

    fn lengths(&self) -> Vec<(String, u64)> {
        let all = |index: &Index| index.ends(&Keys::new(&[], None), usize::MAX);
        let folder = &self.files.folder;
        // Opening sled writes to it, and a store without its journal is to be left as it is.
        let has_journal = !matches!(self.files.journal.end(), Ok(Some(0)));
        let ends = match self.index {
            Some(index) => all(index),
            None if has_journal && Index::exists(folder) => {
                Index::open(folder, 0).and_then(|index| all(&index))
            }
            None => Ok(Vec::new()),
        };
        let mut ends = ends.unwrap_or_default();
        ends.retain(|(_, end)| end.position < self.head.length);
        ends.sort_by_key(|(_, end)| end.position);
        let last = (self.head.last_stream.clone(), self.head.last_seq);
        ends.into_iter()
            .map(|(name, end)| (name, end.tip.len))
            .chain([last])
            .collect()
    }
}
