//! Reading and following a game's log.

use std::time::Duration;

use crate::api;
use crate::engine::{Game, Reader, Told};
use crate::log::Entry;
use crate::service::live::{id_of, stream_of};
use crate::service::method::Replies;
use crate::service::page::Page;
use crate::service::{Caller, Result, Service, present};

/// How often a watcher with nothing to send sees whether it should stop.
const PATIENCE: Duration = Duration::from_millis(250);
/// How many events a watcher reads at a time.
const BATCH: usize = 500;

/// Consecutive entries of a game, as this reader may know them.
fn events(game: &dyn Game, entries: &[Entry], reader: Reader) -> Vec<api::Event> {
    let first = entries.first().map_or(0, |entry| entry.header.seq);
    placed(
        game.told(first..first + entries.len() as u64, reader),
        entries,
    )
}

/// What was told of some entries, with their places in the log.
pub fn placed(told: Vec<Told>, entries: &[Entry]) -> Vec<api::Event> {
    let first = entries.first().map_or(0, |entry| entry.header.seq);
    let place = |told: Told| {
        let entry = entries.get(told.seq.checked_sub(first)? as usize)?;
        Some(present::event(told, entry))
    };
    told.into_iter().filter_map(place).collect()
}

/// A part of a game's log, as one reader may know it.
struct Part {
    events: Vec<api::Event>,
    /// The number of the last entry that it covers, which may have been left out.
    last: u64,
    /// Whether the game has later entries.
    has_more: bool,
}

impl Service {
    /// Up to `most` events from `first` on.
    fn events_from(
        &self,
        (caller, id): (&Caller, &str),
        eyes: (&str, bool),
        (first, most): (u64, usize),
    ) -> Result<Part> {
        self.reading(id, |game| {
            let history = game.history();
            let reader = caller.reader(id, &history.setup.seats, eyes)?;
            let (mut all, mut last) = (Vec::new(), first.saturating_sub(1));
            while all.len() < most && last < history.len() {
                // Another server may have stored entries that this game has yet to take in.
                let count = (most - all.len()).min((history.len() - last) as usize);
                let entries = self.store()?.read(&stream_of(id), last + 1, count)?;
                let Some(end) = entries.last() else { break };
                last = end.header.seq;
                all.extend(events(game, &entries, reader));
            }
            Ok(Part {
                events: all,
                last,
                has_more: last < history.len(),
            })
        })
    }
}

pub fn read(
    service: &Service,
    caller: &Caller,
    request: api::ReadLogRequest,
) -> Result<api::ReadLogResponse> {
    let page = Page::new(request.page_size, &request.page_token)?;
    let (id, eyes) = (id_of(&request.game)?, (&*request.seat, request.public));
    let part = service.events_from((caller, &id), eyes, (page.start, page.size))?;
    let next = part.has_more.then(|| part.last + 1);
    Ok(api::ReadLogResponse {
        events: part.events,
        next_page_token: next.map(|next| next.to_string()).unwrap_or_default(),
    })
}

pub fn watch(
    service: &Service,
    caller: &Caller,
    request: api::WatchLogRequest,
    replies: &Replies<api::Event>,
) -> Result<()> {
    let (id, eyes) = (id_of(&request.game)?, (&*request.seat, request.public));
    let (stream, mut sent) = (stream_of(&id), request.after);
    loop {
        let next = (sent.saturating_add(1), BATCH);
        // The game is let go of before anything is sent, so a slow watcher holds up nobody.
        let part = service.events_from((caller, &id), eyes, next)?;
        part.events
            .iter()
            .try_for_each(|event| replies.send(event))?;
        sent = part.last;
        while service.store()?.wait(&stream, sent, PATIENCE)? <= sent {
            replies.check_open()?;
            service.check_running()?;
        }
    }
}
