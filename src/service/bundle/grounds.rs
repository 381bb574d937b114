//! What a game's verdicts rest on: its editions, and the rows that it read of their card tables.

use std::collections::{BTreeSet, HashMap};
use std::ops::Range;
use std::sync::Arc;

use base64::prelude::{BASE64_STANDARD, Engine};
use itertools::Itertools;
use parking_lot::Mutex;

use super::excerpt::{BLANK, Excerpt};
use super::format::{Blob, Line};
use crate::cards::CardTable;
use crate::engine::{Editions, Failure, Game, Spot, check_wanted};
use crate::log::Hash;
use crate::record::Tag;
use crate::rulings::{Edition, Key, Pool};
use crate::service::{Result, Service};

fn editions_of(game: &dyn Game) -> impl Iterator<Item = &Arc<Edition>> {
    let history = game.history();
    let used = history.lines.iter().map(|line| &line.edition);
    (used.chain([history.first_edition(), &history.edition])).unique_by(|own| own.hash())
}

fn pools_of(game: &dyn Game) -> impl Iterator<Item = &Arc<Pool>> {
    (editions_of(game).flat_map(|own| own.pools())).unique_by(|pool| &pool.hash)
}

/// The name keys of the cards that a game's lines looked up when they were played, or do today.
fn cards_read(game: &dyn Game, editions: &dyn Editions) -> Result<BTreeSet<String>, Failure> {
    let (mut keys, prefix) = (BTreeSet::new(), Key::Card("").to_string());
    if pools_of(game).next().is_none() {
        return Ok(keys);
    }
    for (index, line) in game.history().lines.iter().enumerate() {
        check_wanted()?;
        let probe = |statement| game.probe(&statement, Spot::Line(index), &line.edition, editions);
        let today = line.statement().map(|statement| probe(statement).consulted);
        let all = today.iter().flatten().chain(&line.submitted.consulted);
        keys.extend(all.filter_map(|key| Some(key.strip_prefix(&prefix)?.to_owned())));
    }
    Ok(keys)
}

fn spans(table: &CardTable, keys: &BTreeSet<String>) -> impl Iterator<Item = Range<usize>> {
    table.spans((0..table.len()).filter(|&row| keys.contains(table.name_key(row))))
}

/// The lines that carry a stored game's grounds.
pub fn lines(service: &Service, game: &dyn Game) -> Result<Vec<Line>> {
    let mut lines = Vec::new();
    let blobs = editions_of(game).flat_map(|edition| edition.own_blobs());
    for (hash, bytes) in blobs.map(|own| (Hash::of(own), own)).unique_by(|own| own.0) {
        let base64 = BASE64_STANDARD.encode(bytes);
        lines.push(Line::Blob(Blob { hash, base64 }));
    }
    let keys = cards_read(game, &service.lookup(&[]))?;
    for pool in pools_of(game) {
        let bytes = service.needed_blob(&pool.hash)?;
        lines.push(Line::Excerpt(Excerpt::of(
            &bytes,
            spans(&pool.table, &keys),
        )));
    }
    Ok(lines)
}

/// The editions in a bundle, and no others.
#[derive(Default)]
pub struct Grounds {
    /// By hash, as are the others.
    blobs: HashMap<String, Vec<u8>>,
    tables: HashMap<String, (Excerpt, Arc<Pool>)>,
    opened: Mutex<HashMap<String, Arc<Edition>>>,
    /// The ruleset that every edition must be of.
    pub ruleset: String,
}

impl Grounds {
    pub fn add_blob(&mut self, Blob { hash, base64 }: Blob) -> Result<(), String> {
        let bytes = BASE64_STANDARD.decode(base64).ok();
        let bytes = bytes.filter(|bytes| Hash::of(bytes) == hash);
        let bytes = bytes.ok_or_else(|| format!("blob {hash} does not match its hash"))?;
        self.blobs.insert(hash.to_string(), bytes);
        Ok(())
    }

    pub fn add_excerpt(&mut self, excerpt: Excerpt) -> Result<(), String> {
        let hash = excerpt.hash.to_string();
        let bytes = excerpt.bytes();
        let bytes = bytes.ok_or_else(|| format!("card table {hash} does not match its hash"))?;
        let pool = Pool::stored(hash.clone(), bytes).map_err(|error| error.to_string())?;
        self.tables.insert(hash, (excerpt, Arc::new(pool)));
        Ok(())
    }

    /// Whether no verdict of a game that was decided on these grounds read a part that is left out.
    pub fn suffice_for(&self, game: &dyn Game) -> Result<bool, Failure> {
        let keys = cards_read(game, self)?;
        let whole = |(excerpt, pool): &(Excerpt, Arc<Pool>)| {
            spans(&pool.table, &keys).all(|span| excerpt.covers(&span))
        };
        Ok(!keys.iter().any(|key| key.contains(BLANK)) && self.tables.values().all(whole))
    }
}

impl Editions for Grounds {
    fn named(
        &self,
        _: &str,
        name: &str,
        hash: Option<&str>,
        _: &[Tag],
    ) -> Result<Arc<Edition>, Failure> {
        self.stored(hash.unwrap_or(name))
    }

    fn stored(&self, hash: &str) -> Result<Arc<Edition>, Failure> {
        let mut opened = self.opened.lock();
        if let Some(edition) = opened.get(hash) {
            return Ok(edition.clone());
        }
        let missing = |hash: &str| Failure::Stored(format!("blob {hash} is missing"));
        let blob = |hash: &str| self.blobs.get(hash).cloned().ok_or_else(|| missing(hash));
        let edition = Arc::new(Edition::open(blob(hash)?, blob, |hash| {
            let table = self.tables.get(hash).ok_or_else(|| missing(hash))?;
            Ok(table.1.clone())
        })?);
        if edition.ruleset() != self.ruleset {
            return Err(Failure::Stored(format!("edition {hash} is another game's")));
        }
        opened.insert(hash.to_owned(), edition.clone());
        Ok(edition)
    }
}
