//! What has happened in a game so far.

mod battle;
mod invocation;
mod lasting;
mod piece;
mod step;

pub use battle::{Battle, DestinyKind, Immunity, Judged, Outcome, Stage, Totals};
pub use invocation::{Action, Ask, Bindings, Invocation, Occurrence};
pub use lasting::{Kept, Lasting, Until};
pub use piece::{Mark, Piece, Place, Role};
pub use step::{Draw, Given, Pending, Purpose, Say, Sequel, Step, Use};

use super::pile::{Pile, Zone};
use super::vocabulary::Phase;
use crate::engine::{Doubt, EarlierEdition, Names, PieceId, Pieces, Seat};

#[derive(Clone, Debug, PartialEq)]
pub struct Player {
    piles: [Pile; 5],
    /// The Force activated in this turn's activate phase, and the most that may be.
    pub activated: usize,
    pub generation: Option<usize>,
}

impl Default for Player {
    fn default() -> Self {
        Self {
            piles: Zone::ALL.map(|zone| Pile {
                slots: Vec::new(),
                open: zone != Zone::Lost,
            }),
            activated: 0,
            generation: None,
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Table {
    pub pieces: Pieces<Piece>,
    pub players: [Player; 2],
    pub turn: u32,
    pub active: Seat,
    pub phase: Phase,
    /// In the phase, or in the segment of a battle.
    pub say: Say,
    pub stack: Vec<Pending>,
    /// How many steps, and how many battles, have begun.
    pub steps: u32,
    pub battles: u32,
    /// The battle under way, or else the last.
    pub battle: Option<Battle>,
    /// The destinies drawn since that battle began.
    pub draws: Vec<Draw>,
    pub lasting: Vec<Lasting>,
    pub given: Vec<(PieceId, Given)>,
    pub uses: Vec<Use>,
    /// The cards deployed or played this turn.
    pub played: Vec<PieceId>,
    /// Every card that has been deployed in this game.
    pub deployed: Vec<PieceId>,
    pub sequel: Sequel,
    /// The unread sentences that the last move may have set going. They put every answer in doubt
    /// until play goes on or the position is stated.
    pub unsettled: Vec<Doubt>,
    /// Whether anyone has moved yet.
    pub begun: bool,
}

impl Default for Table {
    fn default() -> Self {
        Self {
            pieces: Pieces::default(),
            players: Default::default(),
            turn: 1,
            active: Seat(0),
            phase: Phase::Activate,
            say: Say::to(Seat(0)),
            stack: Vec::new(),
            steps: 0,
            battles: 0,
            battle: None,
            draws: Vec::new(),
            lasting: Vec::new(),
            given: Vec::new(),
            uses: Vec::new(),
            played: Vec::new(),
            deployed: Vec::new(),
            sequel: Sequel::Nothing,
            unsettled: Vec::new(),
            begun: false,
        }
    }
}

impl AsRef<Names> for Table {
    fn as_ref(&self) -> &Names {
        self.pieces.names()
    }
}

impl Table {
    pub fn pile(&self, seat: Seat, zone: Zone) -> &Pile {
        &self.players[seat.index()].piles[zone as usize]
    }

    pub fn pile_mut(&mut self, seat: Seat, zone: Zone) -> &mut Pile {
        &mut self.players[seat.index()].piles[zone as usize]
    }

    /// Whose action it is, in the innermost thing under way.
    pub fn priority(&self) -> Say {
        self.stack.last().map_or(self.say, |top| top.say)
    }

    /// The seat that acts next, unless chance does or the game is over.
    pub fn to_act(&self) -> Option<Seat> {
        let chance = matches!(self.step(), Some((_, Step::Draws { .. } | Step::Retrieve)))
            || self.asked() == Some(&Ask::Cards { by: None });
        (!chance && self.drained_of_life().is_none()).then(|| self.priority().seat)
    }

    /// The script that is next to run, if nothing else must end first.
    pub fn running(&self) -> Option<&Invocation> {
        self.stack.last()?.script.as_deref()
    }

    /// What that script is waiting to be told.
    pub fn asked(&self) -> Option<&Ask> {
        self.running()?.asks.as_ref()
    }

    /// The battle under way.
    pub fn fight(&self) -> Option<&Battle> {
        self.battle.as_ref().filter(|battle| !battle.is_over())
    }

    /// Ties the scripts under way to the edition that the game is leaving.
    pub fn keep_edition(&mut self, edition: EarlierEdition) {
        for script in self.stack.iter_mut().filter_map(|it| it.script.as_mut()) {
            script.edition.get_or_insert(edition);
        }
    }

    pub fn step(&self) -> Option<(Seat, Step)> {
        self.stack.last().map(|top| (top.seat, top.step))
    }

    /// The seat that is known to have no Life Force.
    pub fn drained_of_life(&self) -> Option<Seat> {
        let empty = |seat, zone| self.pile(seat, zone).is_empty();
        (Seat::BOTH.into_iter()).find(|&seat| Zone::LIFE_FORCE.iter().all(|&z| empty(seat, z)))
    }

    /// What a piece is on or at, then what that is on or at, and so on.
    pub fn carriers(&self, id: PieceId) -> impl Iterator<Item = PieceId> {
        let parent = |id: &PieceId| self.pieces[*id].place.parent();
        std::iter::successors(parent(&id), parent)
    }

    /// Whether two pieces differ in nothing but their labels.
    pub fn alike(&self, a: PieceId, b: PieceId) -> bool {
        let plain = |id| {
            let carries = |(_, piece): (_, &Piece)| piece.place.parent() == Some(id);
            !self.pieces.iter().any(carries)
                && !(self.lasting.iter()).any(|it| it.is_on(id))
                && !self.given.iter().any(|(piece, _)| *piece == id)
                && !self.uses.iter().any(|it| it.card == id)
        };
        self.pieces[a] == self.pieces[b] && plain(a) && plain(b)
    }
}
