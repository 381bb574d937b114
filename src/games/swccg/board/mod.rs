//! The table read through the cards and the rules: where things are, and what they come to.

mod aims;
mod card_names;
mod creatures;
mod deploying;
mod doubt;
mod effects;
mod figures;
mod geography;
mod immunity;
mod modifiers;
mod moments;
mod names;
mod player_names;
mod presence;
mod printed;
mod relations;
mod rewording;
mod scope;
mod script_names;
mod start;
mod states;
mod titles;

use std::cell::{Cell, OnceCell, RefCell};
use std::sync::LazyLock;

pub use scope::{Query, Scope};

use super::Swccg;
use super::card::Face;
use super::info::rule;
use super::pile::Zone;
use super::printed::Kind;
use super::table::{Mark, Place, Role, Table};
use super::vocabulary::{Deed, Topic, Unread};
use crate::engine::{Cx, Gap, PieceId, Ruling, Seat};

/// Stands in for a card that the edition does not know.
static BLANK: LazyLock<Face> = LazyLock::new(Face::default);

/// Room for the faces of two whole decks and their shields.
const MOST_FACES: usize = 256;

/// One position. It is cheap to make, and keeps nothing between moves.
pub struct Board<'a, 'e> {
    pub cx: &'a Cx<'e, Swccg>,
    pub table: &'a Table,
    /// The pieces in play, but for one that is only being tried in a place.
    pub in_play: Vec<PieceId>,
    /// A card whose deployment is being judged. Its text counts for itself alone.
    arriving: Option<PieceId>,
    /// The faces last looked up, each at its piece's number modulo their count.
    faces: Vec<Cell<Option<(PieceId, &'e Face)>>>,
    /// Why some card cannot be read at all, or what it is cannot be told, which puts everything in doubt.
    broken: RefCell<Option<Gap>>,
    effects: OnceCell<effects::Effects<'a>>,
    doubtful: OnceCell<Vec<(PieceId, &'e Unread)>>,
    /// The characteristics that those sentences could give or take.
    doubtful_traits: OnceCell<Vec<&'e str>>,
    /// Why no figure can be shown, if some sentence puts them all in doubt.
    doubt_at_large: OnceCell<Option<Gap>>,
    /// Whether the reach of an unread sentence is being worked out.
    is_narrowing: Cell<bool>,
    /// Whether a card's own immunity to another is being worked out.
    is_testing_immunity: Cell<bool>,
    /// The title that `immune_to` last asked about.
    supposed: RefCell<String>,
}

impl<'a, 'e: 'a> Board<'a, 'e> {
    pub fn new(cx: &'a Cx<'e, Swccg>, table: &'a Table) -> Self {
        let pieces = table.laid_out();
        let in_play = pieces.clone().filter(|(_, piece)| piece.place.is_in_play());
        Self {
            cx,
            table,
            in_play: in_play.map(|(id, _)| id).collect(),
            arriving: None,
            faces: vec![
                Cell::new(None);
                (table.pieces.next_id().0 as usize)
                    .min(MOST_FACES.max(2 * table.loose.len()))
            ],
            broken: RefCell::new(None),
            effects: OnceCell::new(),
            doubtful: OnceCell::new(),
            doubtful_traits: OnceCell::new(),
            doubt_at_large: OnceCell::new(),
            is_narrowing: Cell::new(false),
            is_testing_immunity: Cell::new(false),
            supposed: RefCell::default(),
        }
    }

    /// A table on which `card` has been set down to see what deploying it there would mean.
    pub fn trying(cx: &'a Cx<'e, Swccg>, table: &'a Table, card: PieceId) -> Self {
        let mut board = Self::new(cx, table);
        board.in_play.retain(|&id| id != card);
        board.arriving = Some(card);
        board
    }

    pub fn face(&self, id: PieceId) -> &'e Face {
        let cell = &self.faces[id.0 as usize % self.faces.len()];
        cell.get()
            .filter(|it| it.0 == id)
            .map(|it| it.1)
            .unwrap_or_else(|| {
                let face = match self.cx.card(self.table.pieces.name(id)) {
                    Ok(card) => card.face(self.cx.as_of(), self.is(id, Mark::Flipped)),
                    Err(gap) => {
                        self.broken.borrow_mut().get_or_insert(gap);
                        &*BLANK
                    }
                };
                cell.set(Some((id, face)));
                face
            })
    }

    /// Notes that the answer rests on this card's wording, unless that is known for the day.
    pub fn rely_on(&self, id: PieceId) {
        let Some(day) = self.cx.as_of() else { return };
        if self.face(id).since.is_none_or(|since| day < since)
            && let Ok(card) = self.cx.card(self.table.pieces.name(id))
        {
            self.cx.relies_on(card);
        }
    }

    /// The ruling behind a card's text: its script, or the rule that text is followed.
    pub fn text_ruling(&self, id: PieceId) -> Result<Ruling, Gap> {
        let general = self.cx.ruling(rule::CARD_TEXT)?;
        let script = self.cx.card(self.table.pieces.name(id))?.script.clone();
        Ok(script.unwrap_or(general))
    }

    /// Why a figure cannot be worked out, if this ruling is not in force.
    pub fn lacks(&self, ruling: &'static str) -> Option<Gap> {
        self.cx.ruling(ruling).err()
    }

    pub fn title(&self, id: PieceId) -> &'a str {
        self.table.pieces.title(id)
    }

    pub fn name(&self, seat: Seat) -> &'e str {
        self.cx.seat_name(seat)
    }

    pub fn owner(&self, id: PieceId) -> Seat {
        self.table.pieces[id].owner
    }

    pub fn place(&self, id: PieceId) -> Place {
        self.table.pieces[id].place
    }

    pub fn is(&self, id: PieceId, mark: Mark) -> bool {
        self.table.pieces[id].is(mark)
    }

    /// The answer or, where there is none, no; and then nothing on this table can be relied on.
    fn or_broken(&self, answer: Result<bool, Gap>) -> bool {
        answer.unwrap_or_else(|gap| {
            self.broken.borrow_mut().get_or_insert(gap);
            false
        })
    }

    /// Why nothing on this table can be relied on, if something has shown that.
    pub fn breakage(&self) -> Option<Gap> {
        self.broken.borrow().clone()
    }

    pub fn cards(&self) -> impl Iterator<Item = PieceId> + Clone {
        self.in_play.iter().copied()
    }

    pub fn pile_size(&self, seat: Seat, zone: Zone) -> Result<usize, Gap> {
        let name = self.name(seat);
        self.table.pile(seat, zone).count().ok_or_else(|| {
            Gap::fact(
                format_args!("Nobody has counted {name}'s {zone}."),
                format_args!("set {name} {}=N", zone.word()),
            )
        })
    }

    pub fn is_at_night(&self, id: PieceId) -> bool {
        self.location(id).is_some_and(|at| {
            let is_night = self.is(at, Mark::Nighttime) || self.has(at, "nighttime");
            if !is_night {
                self.inquire(Topic::Nighttime, &[at], None);
            }
            is_night
        })
    }

    /// What is directly on or aboard a card.
    pub fn load(&self, host: PieceId) -> impl Iterator<Item = PieceId> + Clone {
        (self.cards()).filter(move |&id| matches!(self.place(id), Place::On(on, _) if on == host))
    }

    /// What a weapon, device, Effect or site is deployed on, or what a character or craft is aboard.
    pub fn host(&self, id: PieceId) -> Option<PieceId> {
        match self.place(id) {
            Place::On(host, _) => Some(host),
            Place::At(location) if !self.face(id).fights() => Some(location),
            Place::Table if self.needs_a_craft(id) => self.craft_of(id),
            _ => None,
        }
    }

    pub fn is_aboard(&self, id: PieceId, craft: PieceId) -> bool {
        self.face(id).fights()
            && self.face(craft).is_craft()
            && self.table.carriers(id).any(|carrier| carrier == craft)
    }

    /// Physically at its location: not inside a starship or an enclosed vehicle.
    pub fn is_present(&self, id: PieceId) -> bool {
        match self.place(id) {
            Place::At(_) => true,
            Place::On(host, _) => {
                let inside = self.face(id).fights() && self.face(host).is_enclosed();
                !inside && self.is_present(host)
            }
            Place::Table => self.face(id).kind == Kind::Location,
            _ => false,
        }
    }

    /// A starship at a site, or any craft in a cargo bay.
    pub fn is_landed(&self, id: PieceId) -> bool {
        match self.place(id) {
            Place::At(location) => {
                self.face(id).kind == Kind::Starship && self.face(location).has("site")
            }
            _ => self.face(id).is_craft(),
        }
    }

    /// Whether a craft has someone at its controls, landed or not.
    pub fn is_crewed(&self, id: PieceId) -> bool {
        let face = self.face(id);
        let steers = |crew| matches!(self.place(crew).role(), Some(Role::Pilot | Role::Driver));
        let is_crewed = face.has("pilot")
            || face.has("creature vehicle")
            || self.load(id).any(steers)
            || self.may(id, Deed::MoveUnpiloted);
        if !is_crewed {
            self.inquire(Topic::Capacity, &[id], Some(self.owner(id)));
        }
        is_crewed
    }

    /// A craft that is landed or has nobody at its controls.
    pub fn is_unpiloted(&self, id: PieceId) -> bool {
        self.face(id).is_craft() && (self.is_landed(id) || !self.is_crewed(id))
    }

    /// A seat's characters, vehicles and starships at a location, those aboard others included.
    pub fn forces(&self, seat: Seat, location: PieceId) -> impl Iterator<Item = PieceId> + Clone {
        self.cards().filter(move |&id| {
            self.owner(id) == seat
                && self.face(id).fights()
                && self.location(id) == Some(location)
                && !self.is_inactive(id)
        })
    }
}
