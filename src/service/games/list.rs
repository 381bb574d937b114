//! Finding, listing and exporting stored games.

use itertools::Itertools;
use serde::{Deserialize, Serialize};

use crate::log::{Entry, Hash, RowChange};
use crate::service::live::{self, PREFIX, id_of, no_game, stream_of};
use crate::service::page::Page;
use crate::service::projection::ordered_key;
use crate::service::{Caller, Result, Service, present};
use crate::{api, cards, engine, games};

const ROWS: &[u8] = b"games/";

/// What a list is filtered by.
#[derive(Serialize, Deserialize)]
pub struct Listed {
    pub game: String,
    ruleset: String,
    /// The [`cards::key`] of its `Tournament` tag.
    tournament: String,
}

/// The row for the game that these entries begin, if they begin one.
pub fn listing_row(entries: &[Entry]) -> Option<RowChange> {
    let first = entries.first().filter(|first| first.header.seq == 1)?;
    let game = first.header.stream.strip_prefix(PREFIX)?.to_owned();
    let created = live::created(first).ok()?;
    let tournament = (created.tags.iter()).find(|tag| tag.name.eq_ignore_ascii_case("Tournament"));
    let listed = Listed {
        game,
        tournament: tournament.map_or_else(String::new, |tag| cards::key(&tag.value)),
        ruleset: created.ruleset,
    };
    Some((
        ordered_key(ROWS, first.index),
        serde_json::to_vec(&listed).ok(),
    ))
}

pub fn game(first: &Entry, events: u64, head: Hash) -> Result<api::Game> {
    let (created, stream) = (live::created(first)?, &first.header.stream);
    let tags = created.tags.into_iter();
    Ok(api::Game {
        game: stream.strip_prefix(PREFIX).unwrap_or(stream).to_owned(),
        ruleset: created.ruleset,
        events,
        head: head.to_string(),
        tags: tags.map(|t| api::Fact::new(t.name, t.value)).collect(),
        created: Some(present::timestamp(first.header.time)),
    })
}

impl Service {
    pub(in crate::service) fn summary(&self, id: &str) -> Result<api::Game> {
        let (store, stream) = (self.store()?, stream_of(id));
        let own = store.streams(&stream, None, 1)?.pop();
        match (own, store.read(&stream, 1, 1)?.first()) {
            (Some(own), Some(first)) => game(first, own.len, own.head),
            _ => Err(no_game(id)),
        }
    }

    /// The stored games from this position in the log on, oldest first. An empty `ruleset` or
    /// `tournament` means any.
    pub(in crate::service) fn listed(
        &self,
        start: u64,
        ruleset: &str,
        tournament: &str,
    ) -> Result<impl Iterator<Item = Result<(u64, Listed)>>> {
        let rules = (!ruleset.is_empty()).then(|| games::named(ruleset));
        let ruleset = rules.transpose()?.map(|rules| rules.info().name);
        let tournament = cards::key(tournament);
        Ok(self
            .ordered_rows(ROWS, start)
            .filter_ok(move |(_, row): &(_, Listed)| {
                ruleset.is_none_or(|ruleset| row.ruleset == ruleset)
                    && (tournament.is_empty() || row.tournament == tournament)
            }))
    }
}

pub fn get(service: &Service, _: &Caller, request: api::GetGameRequest) -> Result<api::Game> {
    service.summary(&id_of(&request.game)?)
}

pub fn list(
    service: &Service,
    _: &Caller,
    request: api::ListGamesRequest,
) -> Result<api::ListGamesResponse> {
    let page = Page::new(request.page_size, &request.page_token)?;
    let (rows, next_page_token) =
        page.fill(service.listed(page.start, &request.ruleset, &request.tournament)?)?;
    let games = rows.iter().map(|row| service.summary(&row.game));
    Ok(api::ListGamesResponse {
        games: games.collect::<Result<_>>()?,
        next_page_token,
    })
}

pub fn export(
    service: &Service,
    _: &Caller,
    request: api::ExportGameRequest,
) -> Result<api::ExportGameResponse> {
    service.reading(&id_of(&request.game)?, |game| {
        let (history, lookup) = (game.history(), service.lookup(&[]));
        let record = engine::exported(games::named(history.about.name)?, history, &lookup);
        let mut record = record.map_err(|failure| lookup.explain(failure))?;
        if !request.at.is_empty() {
            let last = history.event_at(Some(&request.at))?;
            record.lines.retain(|line| u64::from(line.number.0) <= last);
        }
        let record = record.to_string();
        Ok(api::ExportGameResponse { record })
    })
}
