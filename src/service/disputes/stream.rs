//! A call's events in the log: reading them, and adding one exactly once.

use prost::{Message, Name};
use prost_reflect::{DynamicMessage, MessageDescriptor};
use serde::{Deserialize, Serialize};

use super::call::Call;
use crate::api::{self, POOL, dispute_event::Step};
use crate::log::{Append, Appended, Audience, Draft, Entry};
use crate::service::{Caller, Error, Kind, Result, Service, games, present};

pub const PREFIX: &str = "dispute/";
/// How often a write is decided afresh when another gets in before it.
const TRIES: usize = 50;
const MOST_EVENTS: usize = 500;
const SHORTEST_ID: usize = 10;
const LONGEST_ID: usize = 100;
/// The longest that an event is taken to have waited to be sent, in seconds.
const LONGEST_DELAY: u32 = 7 * 24 * 60 * 60;

/// An entry's body.
#[derive(Serialize, Deserialize)]
struct Body {
    /// A `DisputeEvent` in the proto's JSON form, less what the entry's header says.
    event: serde_json::Value,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    once: Option<Once>,
}

/// What tells a retry from a new request.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Once {
    key: String,
    /// The hash of the request.
    pub request: String,
}

impl Once {
    /// None without a key.
    pub fn of<C: api::Call>(request: &C, key: &str) -> Result<Option<Self>> {
        games::check_key(key)?;
        let bytes = [C::PATH.as_bytes(), &request.encode_to_vec()].concat();
        Ok((!key.is_empty()).then(|| Self {
            key: key.to_owned(),
            request: blake3::hash(&bytes).to_string(),
        }))
    }
}

fn damaged(error: impl std::fmt::Display) -> Error {
    Error::new(Kind::Damaged, format!("a call cannot be read: {error}"))
}

fn descriptor() -> Result<MessageDescriptor> {
    let name = api::DisputeEvent::full_name();
    POOL.get_message_by_name(&name).ok_or_else(|| damaged(name))
}

fn read(entry: &Entry) -> Result<(api::DisputeEvent, Option<Once>)> {
    let body: Body = serde_json::from_slice(&entry.body)?;
    let event = DynamicMessage::deserialize(descriptor()?, body.event)?;
    let event = api::DisputeEvent {
        seq: entry.header.seq,
        time: Some(present::timestamp(entry.header.time)),
        actor: entry.header.actor.clone(),
        hash: entry.hash.to_string(),
        ..event.transcode_to().map_err(damaged)?
    };
    Ok((event, body.once))
}

pub fn event(entry: &Entry) -> Result<api::DisputeEvent> {
    Ok(read(entry)?.0)
}

/// A call's id as someone typed it, made exact.
pub fn id_of(typed: &str) -> Result<String> {
    let id = typed.trim().to_ascii_lowercase();
    match id.len() {
        0 => Err(Error::invalid("no call is named")),
        1..=LONGEST_ID if !id.contains(char::is_control) => Ok(id),
        _ => Err(no_call(&id)),
    }
}

/// Fails unless a caller may give a new call this id.
pub fn check_new_id(id: &str) -> Result<()> {
    let fits = |c: char| c.is_ascii_lowercase() || c.is_ascii_digit();
    if (SHORTEST_ID..=LONGEST_ID).contains(&id.len()) && id.chars().all(fits) {
        return Ok(());
    }
    Err(Error::invalid(format!(
        "a call's id has from {SHORTEST_ID} to {LONGEST_ID} lower-case letters and digits"
    )))
}

fn no_call(id: &str) -> Error {
    Error::new(Kind::NotFound, format!("there is no call \"{id}\""))
        .hint("`gavel dispute list` lists the calls")
}

/// Writes a call's next event.
pub struct Pen<'a> {
    pub service: &'a Service,
    pub caller: &'a Caller,
    pub id: &'a str,
    pub known: u64,
    pub once: Option<Once>,
    /// How long ago, in seconds, the event happened.
    pub delay: u32,
}

/// None if another write got in first.
pub type Written = Result<Option<Appended>>;

impl Pen<'_> {
    pub fn delayed(&self, delay: u32) -> Self {
        Self {
            once: self.once.clone(),
            delay,
            ..*self
        }
    }

    pub fn write(&self, step: Step) -> Written {
        self.write_with(step, "", None)
    }

    /// The event and what it does to a game are one write, so neither is ever stored alone.
    pub fn write_with(&self, step: Step, note: &str, game: Option<Append>) -> Written {
        let event = api::DisputeEvent {
            step: Some(step),
            note: note.to_owned(),
            delay_seconds: self.delay.min(LONGEST_DELAY),
            ..Default::default()
        };
        let event = DynamicMessage::decode(descriptor()?, &*event.encode_to_vec());
        let body = Body {
            event: serde_json::to_value(event.map_err(damaged)?)?,
            once: self.once.clone(),
        };
        let own = Append {
            stream: format!("{PREFIX}{}", self.id),
            expected_len: self.known,
            drafts: vec![Draft {
                actor: self.caller.name.clone(),
                engine: 0,
                edition: None,
                audience: Audience::Officials,
                body: serde_json::to_vec(&body)?,
            }],
        };
        match self.service.write(game.into_iter().chain([own]).collect()) {
            Err(error) if error.kind == Kind::Stale => Ok(None),
            other => other.map(Some),
        }
    }
}

impl Service {
    fn call_entries(&self, id: &str) -> Result<Vec<Entry>> {
        let entries = (self.store()?).read(&format!("{PREFIX}{id}"), 1, usize::MAX)?;
        Some(entries)
            .filter(|entries| !entries.is_empty())
            .ok_or_else(|| no_call(id))
    }

    pub(super) fn call(&self, id: &str) -> Result<Call> {
        self.call_of(id, &self.call_entries(id)?)
    }

    fn call_of(&self, id: &str, entries: &[Entry]) -> Result<Call> {
        self.with_roster(Call::of(id, entries)?)
    }

    /// Fails unless it was this very request that opened a call.
    pub(super) fn check_opened_by(&self, pen: &Pen) -> Result<()> {
        let first = self.call_entries(pen.id)?.swap_remove(0);
        if pen.once.is_some() && read(&first)?.1 == pen.once {
            return Ok(());
        }
        let message = format!("there is a call \"{}\" already", pen.id);
        Err(Error::invalid(message))
    }

    /// A call as it stood when the store's tree had `size` entries, if it had been opened.
    pub(super) fn call_at(&self, id: &str, size: u64) -> Result<Option<Call>> {
        let mut entries = self.call_entries(id)?;
        entries.retain(|entry| entry.index < size);
        ((!entries.is_empty()).then(|| self.call_of(id, &entries))).transpose()
    }

    /// The reply to a write that `written` made, or else that an earlier request made.
    pub(super) fn acknowledge(
        &self,
        id: &str,
        written: Option<Appended>,
        seq: u64,
    ) -> Result<api::DisputeResponse> {
        let receipt = match &written {
            Some(new) => present::receipt(&new.entries, &new.receipt),
            None => self.receipt_again(&self.store()?.read(&format!("{PREFIX}{id}"), seq, 1)?)?,
        };
        Ok(api::DisputeResponse {
            receipt,
            repeated: written.is_none(),
            ..self.briefing(self.call(id)?)?
        })
    }

    /// Lets `decide` add an event to a call, unless this request has done so already. It may run
    /// more than once.
    pub(super) fn add_to_call<C: api::Call>(
        &self,
        (caller, request): (&Caller, &C),
        (id, key): (&str, &str),
        decide: impl Fn(&Call, &Pen) -> Written,
    ) -> Result<api::DisputeResponse> {
        let (id, once) = (&id_of(id)?, Once::of(request, key)?);
        for _ in 0..TRIES {
            let entries = self.call_entries(id)?;
            for entry in entries.iter().filter(|_| once.is_some()) {
                let (seq, earlier) = (entry.header.seq, read(entry)?.1);
                if earlier == once {
                    return self.acknowledge(id, None, seq);
                } else if earlier.is_some_and(|earlier| earlier.key == key) {
                    return Err(Error::invalid(format!(
                        "that idempotency key was used for another request, event {seq}"
                    )));
                }
            }
            let pen = Pen {
                service: self,
                caller,
                id,
                known: entries.len() as u64,
                once: once.clone(),
                delay: 0,
            };
            if let Some(written) = decide(&self.call_of(id, &entries)?, &pen)? {
                return self.acknowledge(id, Some(written), pen.known + 1);
            }
        }
        let message = format!("others keep writing to call {id}; try again");
        Err(Error::new(Kind::Unavailable, message))
    }
}

impl Call {
    /// Fails when a call has grown too long for more notes. It can always be ended.
    pub fn check_room(&self) -> Result<()> {
        if self.events.len() >= MOST_EVENTS {
            let message = format!("a call holds at most {MOST_EVENTS} events");
            return Err(Error::new(Kind::Refused, message).hint("open another call"));
        }
        Ok(())
    }
}
