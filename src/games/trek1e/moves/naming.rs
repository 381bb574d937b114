//! Finds the pieces that a line names, and adds those that it takes on trust.

use std::borrow::Cow;
use std::collections::HashSet;

use super::details::Declared;
use crate::engine::{PieceId, Seat, Words};
use crate::games::trek1e::board::Board;
use crate::games::trek1e::context::{Cx, Known};
use crate::games::trek1e::facts::Kind;
use crate::games::trek1e::table;
use crate::games::trek1e::table::{Event, Mark, Table, Whereabouts, Zone};
use crate::record::{InputError, Term};

/// A test of which piece a title is likelier to mean.
pub type Tier<'t> = &'t dyn Fn(&Board, PieceId) -> bool;

type Named = Result<PieceId, InputError>;

/// The table as a line's words leave it.
pub struct Naming<'a, 'e> {
    pub cx: &'a Cx<'e>,
    table: Cow<'a, Table>,
    events: Vec<Event>,
    absent: Vec<PieceId>,
    /// The pieces named so far, so that a title written twice means two copies.
    taken: Taken,
}

#[derive(Default)]
struct Taken {
    /// Since they were last released.
    lately: HashSet<PieceId>,
    /// All, in their order.
    all: Vec<PieceId>,
}

impl Taken {
    fn push(&mut self, id: PieceId) {
        self.lately.insert(id);
        self.all.push(id);
    }

    fn contains(&self, id: &PieceId) -> bool {
        self.lately.contains(id)
    }
}

impl<'a, 'e> Naming<'a, 'e> {
    pub fn new(cx: &'a Cx<'e>, table: &'a Table) -> Self {
        Self {
            cx,
            table: Cow::Borrowed(table),
            events: Vec::new(),
            absent: Vec::new(),
            taken: Taken::default(),
        }
    }

    pub fn table(&self) -> &Table {
        &self.table
    }

    pub fn board(&self) -> Board<'_, 'e> {
        Board::new(self.cx, &self.table)
    }

    /// Adds an event that takes place before the move itself, if the move does.
    pub fn emit(&mut self, event: Event) {
        table::evolve(self.table.to_mut(), &event);
        self.events.push(event);
    }

    /// Every piece that has been named.
    pub fn mentioned(&self) -> Vec<PieceId> {
        self.taken.all.clone()
    }

    pub fn finish(self) -> (Vec<Event>, Vec<PieceId>) {
        (self.events, self.absent)
    }

    /// Lets the pieces named so far be named again, as under another key.
    pub fn release(&mut self) {
        self.taken.lately.clear();
    }

    /// The pieces not yet named that a term could mean, in the first tier that has any. They are
    /// all alike, and those that have been shown come first.
    pub fn copies(&self, term: &Term, tiers: &[Tier]) -> Result<Vec<PieceId>, InputError> {
        self.copies_among(self.table.pieces.matching(self.cx, term)?, term, tiers)
    }

    fn copies_among(
        &self,
        mut ids: Vec<PieceId>,
        term: &Term,
        tiers: &[Tier],
    ) -> Result<Vec<PieceId>, InputError> {
        let (board, pieces) = (self.board(), &self.table.pieces);
        let alike = |a, b| {
            let stacked = board[a].zone() == Zone::Spaceline
                && board.table.location(a) == board.table.location(b);
            stacked || board[a].is_like(&board[b])
        };
        if !board.table.shown().is_empty() {
            ids.sort_by_key(|&id| !(board[id].is_held() && board[id].is_visible_to(None)));
        }
        for tier in tiers {
            let fits = |&id: &PieceId| {
                term.label.is_some() || !self.taken.contains(&id) && tier(&board, id)
            };
            let fitting = Vec::from_iter(ids.iter().copied().filter(fits));
            if (pieces.pick_among(fitting.clone(), self.cx, term, |_| true, alike)?).is_some() {
                return Ok(fitting);
            }
        }
        Ok(Vec::new())
    }

    /// Names one of a term's [`copies`](Self::copies), unless it has been named since.
    pub fn take(&mut self, term: &Term, id: PieceId) -> Result<Option<PieceId>, InputError> {
        let is_free = |id| !self.taken.contains(&id);
        let found =
            (self.table.pieces).pick_among(vec![id], self.cx, term, is_free, |_, _| true)?;
        found.into_iter().for_each(|id| self.taken.push(id));
        Ok(found)
    }

    /// The piece that a term means, in the first tier that has one. A new label is given to it.
    pub fn preferred(
        &mut self,
        term: &Term,
        tiers: &[Tier],
    ) -> Result<Option<PieceId>, InputError> {
        let (board, pieces) = (self.board(), &self.table.pieces);
        let is_new_label = term.label.is_some() && pieces.matching(self.cx, term)?.is_empty();
        let copies = if is_new_label {
            let bare = Term {
                label: None,
                ..term.clone()
            };
            let mut unlabelled = pieces.matching(self.cx, &bare)?;
            unlabelled.retain(|&id| pieces.name(id).label().is_none());
            self.copies_among(unlabelled, &bare, tiers)?
        } else {
            self.copies(term, tiers)?
        };
        let found = copies.first().copied();
        match found {
            Some(id) if self.taken.contains(&id) && self.taken.all.last() == Some(&id) => {
                Err(term.error(format!("{term} is named twice")))
            }
            Some(id) if is_new_label => {
                let printing = board
                    .card(id)
                    .ok()
                    .map(|card| Term::word(&card.row.id))
                    .filter(|it| !it.text.is_empty());
                self.identify(term, printing.as_ref(), id).map(Some)
            }
            _ => {
                found.into_iter().for_each(|id| self.taken.push(id));
                Ok(found)
            }
        }
    }

    /// As [`Self::preferred`], but failing that any piece of the title, which the rules can refuse.
    pub fn piece(&mut self, term: &Term, tiers: &[Tier]) -> Named {
        let last: [Tier; 1] = [&|board, id| board[id].zone().is_in_play()];
        if let Some(id) = self.preferred(term, &[tiers, &last].concat())? {
            return Ok(id);
        }
        let id =
            self.table
                .pieces
                .find(self.cx, term, |id| !self.taken.contains(&id), |_, _| true)?;
        if self.taken.contains(&id) {
            return Err(term.error(format!("{term} is named more often than it is in the game")));
        }
        self.taken.push(id);
        Ok(id)
    }

    pub fn in_play(&mut self, term: &Term) -> Named {
        self.piece(term, &[])
    }

    /// A seat's own card in play, for preference.
    pub fn own(&mut self, term: &Term, seat: Seat) -> Named {
        self.piece(
            term,
            &[&|board, id| board[id].controller == seat && board[id].is_in_play()],
        )
    }

    /// A seat's own card at the location of another, unstopped for preference.
    pub fn own_at(&mut self, term: &Term, seat: Seat, near: PieceId) -> Named {
        let own =
            |board: &Board, id: PieceId| board[id].controller == seat && board[id].is_in_play();
        let here = |board: &Board, id| {
            own(board, id) && board.table.location(id) == board.table.location(near)
        };
        self.piece(
            term,
            &[
                &|board, id| here(board, id) && !board[id].is(Mark::Stopped),
                &here,
                &own,
            ],
        )
    }

    pub fn location(&mut self, term: &Term) -> Named {
        self.piece(term, &[&|board, id| board[id].zone() == Zone::Spaceline])
    }

    /// A card from one of a seat's piles: one known to be there, or else one taken on trust.
    pub fn held(
        &mut self,
        term: &Term,
        printing: Option<&Term>,
        seat: Seat,
        zones: &[Zone],
    ) -> Named {
        for &zone in zones {
            if let Some(id) = self.preferred(
                term,
                &[&|board, id| board[id].controller == seat && board[id].zone() == zone],
            )? {
                return Ok(id);
            }
        }
        let table = self.table();
        let mut cards = zones
            .iter()
            .flat_map(|&zone| table.pile(seat, zone))
            .copied();
        let unnamed = cards.find(|&id| table.pieces.name(id).is_hidden());
        let unstated = zones
            .iter()
            .copied()
            .find(|&zone| zone != Zone::Tent || zones.len() == 1)
            .into_iter();
        let unstated = unstated
            .chain(zones.iter().copied().filter(|&it| it != Zone::Tent))
            .find(|&zone| !table.is_stated(seat, zone));
        let id = match (unstated, unnamed) {
            (None, Some(id)) => self.identify(term, printing, id)?,
            _ => self.add(
                term,
                printing,
                seat,
                unstated.unwrap_or(zones[0]).into(),
                unstated.is_none(),
            )?,
        };
        if !self.absent.contains(&id) {
            let (title, name, zone) = (
                self.table.pieces.title(id),
                self.cx.seat_name(seat),
                self.table[id].zone(),
            );
            self.cx
                .assume(format_args!("{title} is taken to be in {name}'s {zone}."));
        }
        Ok(id)
    }

    /// A hidden agenda that is turned up, and that the reader has not seen.
    pub fn agenda(&mut self, term: &Term, seat: Seat) -> Named {
        let face_down = self
            .table
            .ids(|it| it.controller == seat && it.is(Mark::FaceDown));
        match face_down
            .into_iter()
            .find(|&id| self.table.pieces.name(id).is_hidden())
        {
            Some(id) => self.identify(term, None, id),
            None => self.in_play(term),
        }
    }

    /// Says which card a piece is.
    pub fn identify(&mut self, term: &Term, printing: Option<&Term>, piece: PieceId) -> Named {
        self.table.pieces.admit(term)?;
        let name = self.cx.name_card(term, printing, |_| true)?;
        self.emit(Event::Named { piece, name });
        self.taken.push(piece);
        Ok(piece)
    }

    /// A new piece. If `absent`, its place is known not to hold it, so the move is illegal.
    pub fn add(
        &mut self,
        term: &Term,
        printing: Option<&Term>,
        owner: Seat,
        place: Whereabouts,
        absent: bool,
    ) -> Named {
        self.table.pieces.admit(term)?;
        let suits = |card: &Known| match place.zone {
            Zone::Spaceline => card.kind == Kind::Mission,
            Zone::Under => matches!(card.kind, Kind::Dilemma | Kind::Artifact),
            Zone::Planet | Zone::Aboard => card.reports(),
            Zone::Orbit => matches!(card.kind, Kind::Ship | Kind::Facility),
            _ => true,
        };
        let (name, id) = (
            self.cx.name_card(term, printing, suits)?,
            self.table.pieces.next_id(),
        );
        self.emit(Event::Added { name, owner, place });
        self.taken.push(id);
        self.absent.extend(absent.then_some(id));
        Ok(id)
    }

    /// Reads what a line declares about cards that enter play. Each takes what can apply to it.
    pub fn declare(&mut self, cards: &[PieceId], words: &mut Words) -> Result<(), InputError> {
        let declared = Declared::read(words)?;
        for &piece in cards {
            let details = declared.on(&self.board(), piece, cards.len() == 1)?;
            if details != *self.table[piece].details() {
                self.emit(Event::Detailed { piece, details });
            }
        }
        declared.fit(&self.board(), cards)
    }
}
