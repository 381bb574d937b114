//! The rows that the store derives from entries, and rebuilds when they are lost.

use serde::de::DeserializeOwned;

use super::{Result, Service, games, regress};
use crate::log::{Entry, Projector, RowChange};

/// Raise it whenever rows are made differently.
const VERSION: u32 = 4;
/// How many rows are read at a time.
const BATCH: usize = 256;

pub struct Rows;

impl Projector for Rows {
    fn version(&self) -> u32 {
        VERSION
    }

    fn project(&self, entries: &[Entry]) -> Vec<RowChange> {
        let mut rows = Vec::new();
        rows.extend(super::disputes::rows(entries));
        rows.extend(games::listing_row(entries));
        rows.extend(regress::index_row(entries));
        rows
    }
}

/// The key of a row in a list that is in the order of the log.
pub fn ordered_key(prefix: &[u8], index: u64) -> Vec<u8> {
    [prefix, &index.to_be_bytes()].concat()
}

impl Service {
    /// The JSON rows with an [`ordered_key`] under `prefix`, from `start` on, with their indexes.
    pub(super) fn ordered_rows<T: DeserializeOwned>(
        &self,
        prefix: impl AsRef<[u8]>,
        start: u64,
    ) -> impl Iterator<Item = Result<(u64, T)>> {
        let mut after = start
            .checked_sub(1)
            .map(|last| ordered_key(prefix.as_ref(), last));
        let mut ended = false;
        let batches = std::iter::from_fn(move || {
            if ended {
                return None;
            }
            let read = |store: &crate::log::Store| {
                Ok(store.rows(prefix.as_ref(), after.as_deref(), BATCH)?)
            };
            let rows = self.store().and_then(read);
            let last = rows.as_ref().ok().and_then(|rows| rows.get(BATCH - 1));
            after = last.map(|(key, _)| key.clone());
            ended = after.is_none();
            Some(rows)
        });
        itertools::Itertools::flatten_ok(batches).map(|row| {
            let (key, value) = row?;
            let index = key.last_chunk().map_or(0, |end| u64::from_be_bytes(*end));
            Ok((index, serde_json::from_slice(&value)?))
        })
    }
}
