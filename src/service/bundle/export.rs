//! Writing a bundle.

use super::format::{Digest, FORMAT, Held, Line, Opening, shows};
use super::grounds;
use crate::api;
use crate::engine::Reader;
use crate::log::{Audience, Entry, Inclusion};
use crate::service::audit::CHUNK;
use crate::service::live::{id_of, no_game, stream_of};
use crate::service::method::Replies;
use crate::service::{Caller, Error, Kind, Result, Service};

#[derive(Default)]
struct Writer {
    text: String,
    digest: Digest,
}

impl Writer {
    fn add(&mut self, line: &Line) -> Result<()> {
        let line = serde_json::to_string(line)?;
        self.digest.add(&line);
        self.text.extend([&line, "\n"]);
        Ok(())
    }
}

fn held(entry: Entry, reader: &Audience, inclusion: Option<Inclusion>) -> Result<Held> {
    let shown = shows(reader, &entry.header.audience);
    let body = shown.then(|| String::from_utf8(entry.body)).transpose();
    Ok(Held {
        header: hex::encode(entry.header_bytes),
        salt: shown.then_some(entry.salt),
        body: body.map_err(|_| Error::new(Kind::Damaged, "an event is not text"))?,
        inclusion,
    })
}

pub fn export(
    service: &Service,
    caller: &Caller,
    request: api::ExportBundleRequest,
    replies: &Replies<api::Chunk>,
) -> Result<()> {
    let (id, store) = (id_of(&request.game)?, service.store()?);
    // The seal says that the game has no later event under this checkpoint. It is taken first, so
    // that the game which is looked at has every event under it.
    let checkpoint = store.checkpoint()?;
    let (reader, hide_headers, secret) = service.reading(&id, |game| {
        let history = game.history();
        let seats = &history.setup.seats;
        let reader = caller.reader(&id, seats, (&request.seat, request.public))?;
        let audience = match reader {
            Reader::Official => Audience::Officials,
            Reader::Seat(seat) => Audience::Seat(seats.name(seat).to_owned()),
            Reader::Spectator => Audience::Public,
        };
        // A header names the seat that may read its event, and so an order that was accepted.
        let is_unpadded = history.lines.iter().any(|line| history.is_unpadded(line));
        Ok((
            audience,
            seats.hide_actors() || is_unpadded,
            game.secret_bodies(reader)?,
        ))
    })?;
    let (size, mut entries) = (checkpoint.size, store.read(&stream_of(&id), 1, usize::MAX)?);
    entries.retain(|entry| entry.index < size);
    // No verdict can be decided again without the whole table, so the others get no edition, and
    // with it none of its secret values.
    let grounds = match reader {
        Audience::Officials => grounds::lines(service, service.rebuild(&id)?.as_ref())?,
        _ => Vec::new(),
    };
    let last = entries.last().ok_or_else(|| no_game(&id))?;
    let mut writer = Writer::default();
    writer.add(&Line::Bundle(Opening {
        format: FORMAT,
        reader: reader.clone(),
        key: store.public_key(),
        events: last.header.seq,
        inclusion: store.inclusion(last.index, size)?,
        checkpoint,
        game: id,
    }))?;
    let is_anonymous = |entry: &Entry| match shows(&reader, &entry.header.audience) {
        true => secret.contains(&entry.header.seq),
        false => hide_headers,
    };
    let mut entries = entries.into_iter().peekable();
    while let Some(entry) = entries.next() {
        caller.check_present()?;
        if is_anonymous(&entry) {
            writer.add(&Line::Anonymous(entry.hash))?;
        } else {
            let inclusion = (entries.peek().is_some_and(is_anonymous))
                .then(|| store.inclusion(entry.index, size));
            writer.add(&Line::Entry(held(entry, &reader, inclusion.transpose()?)?))?;
        }
    }
    grounds.iter().try_for_each(|line| writer.add(line))?;
    writer.add(&Line::Seal(store.seal(&writer.digest.hash())))?;
    let mut chunks = writer.text.as_bytes().chunks(CHUNK);
    chunks.try_for_each(|data| replies.send(&api::Chunk { data: data.into() }))
}
