//! An embedded store that is open, and the index that it replaces whenever that fails.

use std::fs::File;
use std::path::Path;
use std::sync::Arc;

use parking_lot::{Mutex, RwLock};

use super::files::{Files, Settings};
use super::folder;
use super::head::{self, Head};
use super::index::{Index, unusable};
use super::journal::Journal;
use super::writing::Writing;
use crate::log::backend::Purpose;
use crate::log::backend::Warnings;
use crate::log::blobs::Blobs;
use crate::log::disk::{self, Disk};
use crate::log::error::{Error, Result};
use crate::log::projection::{Projection, Projector};

pub struct Embedded {
    pub(super) files: Files,
    pub(super) projection: Projection,
    pub(super) blobs: Blobs,
    pub(super) writing: Mutex<Writing>,
    pub(super) head: RwLock<Head>,
    pub(super) index: RwLock<Slot>,
    pub(super) warnings: Warnings,
    pub(super) lock: File,
}

pub(super) struct Slot {
    /// `None` after a rebuild has failed.
    pub index: Option<Arc<Index>>,
    /// Counts rebuilds, so that readers who met the same damage mend it once.
    pub generation: u64,
    pub closed: bool,
}

impl Embedded {
    pub fn open(
        folder: &Path,
        purpose: Purpose,
        projector: Arc<dyn Projector>,
        settings: Settings,
    ) -> Result<Self> {
        if !folder::holds_store(folder)? {
            disk::create_folder(&*settings.disk, folder)?;
        }
        let lock = folder::lock(folder, settings.patience)?;
        let journal = Journal::open(folder)?;
        folder::prepare(folder, &journal, purpose, &*settings.disk)?;
        let (key, head) = head::load(folder)?;
        let projection = Projection::new(projector, &key);
        let files = Files {
            folder: folder.to_owned(),
            journal,
            key,
            settings,
        };
        let recovered = files.recover(head, &projection)?;
        Ok(Self {
            files,
            projection,
            blobs: Blobs::open(folder),
            writing: Mutex::new(Writing::new(folder, recovered.tree)?),
            head: RwLock::new(recovered.head),
            index: RwLock::new(Slot {
                index: Some(Arc::new(recovered.index)),
                generation: 0,
                closed: false,
            }),
            warnings: recovered.warnings,
            lock,
        })
    }

    pub(super) fn disk(&self) -> &dyn Disk {
        &*self.files.settings.disk
    }

    /// Uses the index. If it fails in any way, rebuilds it and tries once more.
    pub(super) fn with_index<T>(&self, work: impl Fn(&Index) -> Result<T>) -> Result<T> {
        let attempt = || {
            let slot = self.index.read();
            (
                slot.index.as_deref().ok_or_else(unusable).and_then(&work),
                slot.generation,
            )
        };
        match attempt() {
            (Ok(value), _) => Ok(value),
            (Err(cause), generation) => {
                tracing::debug!(%cause, "rebuilding the index");
                self.replace_index(generation)?;
                attempt().0
            }
        }
    }

    pub(super) fn replace_index(&self, generation: u64) -> Result<()> {
        let mut slot = self.index.write();
        if slot.closed {
            return Err(Error::closed());
        }
        if slot.generation == generation {
            slot.index = None;
            let head = self.head.read().clone();
            let (index, _) = self
                .files
                .rebuild_index(&head, head.length, &self.projection)?;
            slot.index = Some(Arc::new(index));
            slot.generation += 1;
        }
        Ok(())
    }
}
