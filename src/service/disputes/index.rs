//! The rows by which calls are found. A row only says where to look: the call itself is then read.

use std::collections::HashMap;

use itertools::Itertools;
use serde::de::DeserializeOwned;

use super::call::{self, Call};
use super::precedents::topics_of;
use super::{stream, text};
use crate::api::{self, dispute_event::Step};
use crate::log::{Entry, RowChange};
use crate::service::projection::ordered_key;
use crate::service::{Result, Service};

const ALL: &[u8] = b"disputes/all/";
/// By id, while a call's time is running.
const OPEN: &[u8] = b"disputes/open/";
/// Each ending of a call with its time, newest first.
const ENDED: &[u8] = b"disputes/ended/";
/// Likewise, where a ruling gave the table extra time.
const EXTENDED: &[u8] = b"disputes/extended/";
/// By id, the place in the log at which a call was opened.
const OPENED_AT: &[u8] = b"disputes/opened-at/";
/// By id, the tournament that a call now names.
const TOURNAMENT_OF: &[u8] = b"disputes/tournament-of/";
/// Before a heading's prefix, the calls that were filed there after their opening.
const LATER: &[u8] = b"later/";

/// What a call can be filed under.
pub enum Heading<'a> {
    Tournament(&'a str),
    Game(&'a str),
    /// A player whom a call concerns.
    Player(&'a str),
    /// A card's title or a rule's id.
    Topic(&'a str),
    /// A player to whom a ruling, or the correction of a name, may give a penalty.
    Penalised(&'a str),
}

impl Heading<'_> {
    fn prefix(&self) -> Vec<u8> {
        let (kind, name) = match self {
            Self::Tournament(name) => ("tournament", name),
            Self::Game(name) => ("game", name),
            Self::Player(name) => ("player", name),
            Self::Topic(name) => ("topic", name),
            Self::Penalised(name) => ("penalised", name),
        };
        let hash = blake3::hash(text::key(name).as_bytes()).to_hex();
        format!("disputes/{kind}/{}/", &hash[..16]).into_bytes()
    }
}

pub fn rows(entries: &[Entry]) -> Vec<RowChange> {
    entries.iter().filter_map(rows_of).flatten().collect()
}

/// The key of a call's own row under a prefix. It begins no other call's key.
fn key_of(prefix: &[u8], id: &str) -> Vec<u8> {
    [prefix, id.as_bytes(), b"/"].concat()
}

fn details_of(step: &Step) -> Option<&api::DisputeDetails> {
    match step {
        Step::Opened(details) | Step::Described(details) => Some(details),
        _ => None,
    }
}

/// The headings by which a step lets its call be listed.
fn listings(step: &Step) -> Vec<Heading<'_>> {
    let mut headings = Vec::from_iter(call::players_of(step).map(Heading::Player));
    if let Some(details) = details_of(step) {
        headings.extend(details.tournament.as_deref().map(Heading::Tournament));
        headings.extend(details.game.as_deref().map(Heading::Game));
    }
    headings
}

fn rows_of(entry: &Entry) -> Option<Vec<RowChange>> {
    let id = entry.header.stream.strip_prefix(stream::PREFIX)?;
    let (step, value) = (
        stream::event(entry).ok()?.step?,
        serde_json::to_vec(id).ok(),
    );
    let (topics, decision) = (topics_of(&step), call::decision_of(&step));
    let mut prefixes = Vec::from_iter(topics.iter().map(|topic| Heading::Topic(topic).prefix()));
    let sanctions = decision.iter().flat_map(|own| &own.sanctions);
    prefixes.extend(sanctions.map(|one| Heading::Penalised(&one.player).prefix()));
    let corrections = details_of(&step)
        .into_iter()
        .flat_map(|own| &own.corrections);
    prefixes.extend(corrections.map(|one| Heading::Penalised(&one.to).prefix()));
    let (listed, mut rows) = (listings(&step), Vec::new());
    prefixes.extend(listed.iter().map(Heading::prefix));
    if entry.header.seq == 1 {
        prefixes.push(ALL.to_vec());
        rows.push((key_of(OPENED_AT, id), serde_json::to_vec(&entry.index).ok()));
    } else {
        prefixes.extend(listed.iter().map(|own| [LATER, &own.prefix()].concat()));
    }
    if let Some(name) = details_of(&step).and_then(|own| own.tournament.as_ref()) {
        rows.push((key_of(TOURNAMENT_OF, id), serde_json::to_vec(name).ok()));
    }
    let keys = prefixes.iter().map(|own| ordered_key(own, entry.index));
    rows.extend(keys.map(|key| (key, value.clone())));
    if let Some(running) = call::state_after(&step).map(call::holds_up_table) {
        rows.push((key_of(OPEN, id), value.clone().filter(|_| running)));
        let extends = decision.is_some_and(|own| own.extension_minutes > 0);
        let value = serde_json::to_vec(&(entry.header.time, id)).ok();
        let lists = [(ENDED, !running), (EXTENDED, extends)];
        for (list, _) in lists.into_iter().filter(|own| own.1) {
            rows.push((ordered_key(list, u64::MAX - entry.index), value.clone()));
        }
    }
    Some(rows)
}

impl Service {
    /// The ids of the calls from this position in the log on, oldest first.
    pub(super) fn call_ids(&self, start: u64) -> impl Iterator<Item = Result<(u64, String)>> {
        self.ordered_rows(ALL, start)
    }

    /// As [`Service::call_ids`], of the calls that have ever been listed under a heading.
    pub(super) fn call_ids_under<'a>(
        &'a self,
        heading: &Heading,
        start: u64,
    ) -> Result<impl Iterator<Item = Result<(u64, String)>> + use<'a>> {
        let mut later = HashMap::new();
        for row in self.ordered_rows::<String>([LATER, &heading.prefix()].concat(), start) {
            let id = row?.1;
            let opened_at = self.row_of::<u64>(OPENED_AT, &id)?.unwrap_or_default();
            later.insert(id, opened_at);
        }
        let moved = later.iter().map(|(id, &index)| (index, id.clone()));
        let moved = moved.filter(|row| row.0 >= start).sorted().map(Ok);
        let others = (self.ordered_rows(heading.prefix(), start))
            .filter_ok(move |row: &(u64, String)| !later.contains_key(&row.1));
        let place = |row: &Result<(u64, String)>| row.as_ref().map_or(0, |row| row.0);
        Ok(others.merge_by(moved, move |a, b| place(a) <= place(b)))
    }

    fn row_of<T: DeserializeOwned>(&self, prefix: &[u8], id: &str) -> Result<Option<T>> {
        let rows = self.store()?.rows(&key_of(prefix, id), None, 1)?;
        Ok((rows.first().map(|row| serde_json::from_slice(&row.1))).transpose()?)
    }

    fn ids_under(&self, prefix: &[u8]) -> Result<Vec<String>> {
        let rows = self.store()?.rows(prefix, None, usize::MAX)?;
        let ids = rows.iter().map(|(_, id)| serde_json::from_slice(id));
        let ids: Vec<String> = ids.try_collect()?;
        Ok(ids.into_iter().unique().collect())
    }

    /// The ids of the calls that have ever been filed here, oldest first.
    pub(super) fn filed_under(&self, heading: &Heading) -> Result<Vec<String>> {
        self.ids_under(&heading.prefix())
    }

    /// Reads calls, and puts them in the order in which they were opened.
    pub(super) fn calls(&self, ids: &[String]) -> Result<Vec<Call>> {
        let mut calls: Vec<_> = ids.iter().map(|id| self.call(id)).try_collect()?;
        calls.sort_by_key(|call| call.index);
        Ok(calls)
    }

    /// The ids of the calls whose time is running.
    pub(super) fn open_calls(&self) -> Result<Vec<String>> {
        self.ids_under(OPEN)
    }

    /// The ids of the calls that have ended since `time`, newest first, once for each ending.
    pub(super) fn ended_since(&self, time: u64) -> impl Iterator<Item = Result<String>> {
        self.listed_since(ENDED, time)
    }

    /// Likewise, of the endings that gave extra time.
    pub(super) fn extended_since(&self, time: u64) -> impl Iterator<Item = Result<String>> {
        self.listed_since(EXTENDED, time)
    }

    fn listed_since(&self, list: &'static [u8], time: u64) -> impl Iterator<Item = Result<String>> {
        let rows = self.ordered_rows::<(u64, String)>(list, 0);
        let recent = rows.take_while(move |row| !matches!(row, Ok((_, (own, _))) if *own < time));
        recent.map_ok(|(_, (_, id))| id)
    }

    /// The tournament that a call names; empty if it names none.
    pub(super) fn tournament_named_by(&self, id: &str) -> Result<String> {
        Ok(self.row_of(TOURNAMENT_OF, id)?.unwrap_or_default())
    }

    /// The earlier calls of a call's tournament in which one of these players has had a penalty.
    pub(super) fn earlier_calls<'a>(
        &self,
        call: &Call,
        players: impl IntoIterator<Item = &'a String>,
    ) -> Result<Vec<Call>> {
        let (tournament, mut ids) = (call.details.tournament(), Vec::new());
        let known = self.tournament(tournament)?;
        for player in players.into_iter().filter(|_| !tournament.is_empty()) {
            let spellings = known.as_ref().map(|own| own.roster.spellings(player));
            for name in spellings.unwrap_or_else(|| vec![player.clone()]) {
                ids.extend(self.filed_under(&Heading::Penalised(&name))?);
            }
        }
        let others = ids.into_iter().unique().filter(|id| *id != call.id);
        let mut calls = self.calls(&others.collect_vec())?;
        calls.retain(|other| text::same(other.details.tournament(), tournament));
        calls.retain(|other| other.precedes(call));
        Ok(calls)
    }
}
