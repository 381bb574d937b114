//! A game of any ruleset, as the layers above the engine see it.

use std::any::Any;
use std::collections::BTreeSet;
use std::ops::Range;
use std::sync::Arc;

use super::{Answer, Audience, Dice, Editions, Failure, History, Offer, Pin, Preview, Reader};
use super::{Seat, Sheet, Spot, Standpoint, Told, Valued, View};
use crate::record::{InputError, Statement, Verdict};
use crate::rulings::Edition;

/// The body of an entry, ready for the log.
pub struct Encoded {
    pub body: Vec<u8>,
    pub audience: Audience,
    pub edition: Arc<Edition>,
}

/// A stored line that today's engine decides differently.
#[derive(Clone, Debug, PartialEq)]
pub struct Disagreement {
    pub seq: u64,
    pub text: String,
    pub how: String,
}

/// What came of deciding a game's stored lines again.
#[derive(Default)]
pub struct Rechecked {
    /// The line at which it stopped: one that today's revision decided and now decides otherwise,
    /// or whose stored entries cannot be read.
    pub failure: Option<Disagreement>,
    /// The revisions other than today's that decided any of its lines.
    pub other_revisions: BTreeSet<u32>,
    /// The lines of those revisions that today's decides otherwise. They stand as they are stored.
    pub differences: Vec<Disagreement>,
}

/// What comes of playing the lines that lead to a position again.
#[derive(Default)]
pub struct Replayed {
    /// A game that begins with the table that they leave, unless that is the table as played.
    pub(super) game: Option<Box<dyn Game>>,
    /// The indexes of the lines since the two tables parted.
    pub(super) lines: Vec<usize>,
    pub(super) assumptions: Vec<String>,
}

/// All that a line comes to under one edition, for telling which ruling makes a difference.
pub struct Probe {
    /// Equal for two probes exactly when their verdicts and events are.
    pub outcome: String,
    pub consulted: Vec<String>,
}

/// One play of a ruleset.
pub trait Game: Any + Send + Sync {
    fn history(&self) -> &History;

    /// Adjudicates a line and changes nothing.
    fn ask(
        &self,
        statement: &Statement,
        from: &Standpoint,
        editions: &dyn Editions,
    ) -> Result<Answer, Failure>;

    /// Adjudicates a line and appends it, with what follows from it.
    fn play(
        &mut self,
        statement: &Statement,
        key: Option<String>,
        pin: Option<Pin>,
        editions: &dyn Editions,
    ) -> Result<Answer, Failure>;

    /// Plays a random legal move or, where only a judge can move the game on, has one allowed.
    /// Gives its verdict, if there was any move.
    fn play_at_random(
        &mut self,
        dice: &mut Dice,
        editions: &dyn Editions,
    ) -> Result<Option<Verdict>, Failure>;

    /// The value of the fact in a `show` or `expect` line.
    fn fact(&self, statement: &Statement, from: &Standpoint) -> Result<Valued, InputError>;

    fn view(&self, from: &Standpoint) -> Result<View, InputError>;

    /// The moves that the reader could make, and any guidance that goes with them.
    fn options(&self, from: &Standpoint) -> Result<(Vec<Offer>, Vec<Sheet>), Failure>;

    fn report(&self, seat: Seat, turn: Option<u32>) -> Result<Vec<Sheet>, InputError>;

    /// Plays the lines that lead to a standpoint again, under its edition.
    fn replayed(&self, from: &Standpoint, editions: &dyn Editions) -> Result<Replayed, Failure>;

    /// These entries in words. The withheld ones of an [unpadded](History::is_unpadded) line are
    /// left out.
    fn told(&self, entries: Range<u64>, reader: Reader) -> Vec<Told>;

    /// The events whose stored bodies this reader may not have, whoever they were stored for.
    fn secret_bodies(&self, reader: Reader) -> Result<BTreeSet<u64>, Failure>;

    /// What a rewind to a POINT would take back.
    fn preview(&self, point: &str) -> Result<Preview, InputError>;

    /// The bodies of the entries from number `first` on, which must begin a line or the game.
    fn encode(&self, first: u64) -> Vec<Encoded>;

    /// Takes in stored entries that follow those the game has, consulting no rule.
    fn absorb(&mut self, bodies: &[&[u8]], editions: &dyn Editions) -> Result<(), Failure>;

    /// As [`Game::absorb`], deciding each line again.
    fn recheck(&mut self, bodies: &[&[u8]], editions: &dyn Editions) -> Result<Rechecked, Failure>;

    /// Decides a line again under `edition`.
    fn probe(
        &self,
        statement: &Statement,
        spot: Spot,
        edition: &Arc<Edition>,
        editions: &dyn Editions,
    ) -> Probe;

    fn same_table(&self, other: &dyn Game) -> bool;

    /// Whether the last lines of the two games had the same events.
    fn same_last_events(&self, other: &dyn Game) -> bool;
}
