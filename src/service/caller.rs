//! Who is calling, and what they may see.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use serde::{Deserialize, Serialize};

use super::{Error, Kind, Result};
use crate::api;
use crate::engine::{self, Reader, Seat, Seats};
use crate::record::Term;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, strum::Display)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
pub enum Role {
    Organiser,
    Committee,
    HeadJudge,
    Judge,
    Player,
    Spectator,
}

/// The roles that may call a method.
pub type Roles = &'static [Role];

use Role::{Committee, HeadJudge, Judge, Organiser, Player, Spectator};

pub const EVERYONE: Roles = &[Organiser, Committee, HeadJudge, Judge, Player, Spectator];
/// Those who may see hidden information.
pub const OFFICIALS: Roles = &[Organiser, Committee, HeadJudge, Judge];
/// Those who run games.
pub const JUDGES: Roles = &[Organiser, HeadJudge, Judge];
pub const JUDGES_AND_PLAYERS: Roles = &[Organiser, HeadJudge, Judge, Player];
/// Those who look after rulings and card tables.
pub const CURATORS: Roles = &[Organiser, Committee];

/// One seat of one game.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Chair {
    pub game: String,
    pub seat: String,
}

/// Why a caller was let in.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Pass {
    /// They opened the store themselves, or read the owner's token in the server's data folder.
    Files,
    /// The server is a demonstration, and has never had a token.
    Open,
    /// They showed nothing, and have come to sign in.
    Stranger,
    /// They showed the token with this id.
    Token(u64),
}

#[derive(Clone, Debug)]
pub struct Caller {
    /// What the log calls them.
    pub name: String,
    pub role: Role,
    /// A player's place.
    pub chair: Option<Chair>,
    pub pass: Pass,
    /// Set once nobody awaits the answer to this call.
    pub gone: Arc<AtomicBool>,
}

impl Caller {
    /// Whoever holds the store's files, and so could do anything.
    pub fn local() -> Self {
        Self {
            name: "local".to_owned(),
            role: Organiser,
            chair: None,
            pass: Pass::Files,
            gone: Arc::default(),
        }
    }

    /// Someone who has yet to sign in.
    pub fn stranger() -> Self {
        Self {
            name: "stranger".to_owned(),
            role: Spectator,
            pass: Pass::Stranger,
            ..Self::local()
        }
    }

    /// Fails once they have hung up or cancelled, so that long work can stop.
    pub(super) fn check_present(&self) -> Result<()> {
        match self.gone.load(Ordering::Relaxed) {
            true => Err(Error::new(Kind::Cancelled, "the caller has gone")),
            false => Ok(()),
        }
    }

    /// Does work on this thread that the engine gives up once they have gone. A call's own thread
    /// is always under this; work that it shares out must ask.
    pub(super) fn while_present<T>(&self, work: impl FnOnce() -> T) -> T {
        engine::cancellable(&self.gone, work)
    }

    /// The most bytes in a request. An official's is room for all of a game's card tables at once.
    pub fn longest_request(&self) -> usize {
        match self.pass {
            Pass::Stranger => 1 << 10,
            _ if self.is_official() => 64 << 20,
            _ => 1 << 20,
        }
    }

    pub fn is_official(&self) -> bool {
        OFFICIALS.contains(&self.role)
    }

    /// The refusal of something that this caller may not do.
    pub(super) fn denied(&self, what: &str) -> Error {
        let message = format!("the role {} may not {what}", self.role);
        Error::new(Kind::Denied, message)
    }

    /// The drafts in their request. Only officials may send any: whether a draft clashes with the
    /// rulings in force would tell whether it had guessed a secret value.
    pub(super) fn drafts<'a>(&self, drafts: &'a [api::Draft]) -> Result<&'a [api::Draft]> {
        match self.is_official() || drafts.is_empty() {
            true => Ok(drafts),
            false => Err(self.denied("send a draft")),
        }
    }

    /// Their own seat in this game, if they have one.
    pub(super) fn seat(&self, game: &str, seats: &Seats) -> Option<Seat> {
        let chair = self.chair.as_ref().filter(|chair| chair.game == game)?;
        seats.find(&chair.seat)
    }

    /// As whom they read a game when they ask to see it as `seat` does, or as the `public` does.
    pub(super) fn reader(
        &self,
        game: &str,
        seats: &Seats,
        (seat, public): (&str, bool),
    ) -> Result<Reader> {
        let wanted = (!seat.is_empty()).then(|| seats.read(&Term::word(seat)));
        let own = self.seat(game, seats);
        match wanted.transpose()? {
            _ if public => Ok(Reader::Spectator),
            None if self.is_official() => Ok(Reader::Official),
            None => Ok(own.map_or(Reader::Spectator, Reader::Seat)),
            Some(seat) if self.is_official() || own == Some(seat) => Ok(Reader::Seat(seat)),
            Some(_) => Err(self.denied("look through another seat's eyes")),
        }
    }
}
