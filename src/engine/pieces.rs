//! The pieces on a table, and how a line names them.

use std::ops::{Index, IndexMut};

use itertools::Itertools;

use super::chunks::Chunks;
use super::renumbering::MOST_PIECES;
use super::words::unknown;
use super::{Cx, Name, Names, PieceId, PieceView, Ruleset, Seat};
use crate::cards;
use crate::record::{InputError, Term};

/// Every piece of a game, each with a name and the ruleset's own state `P`. Pieces are never
/// removed, and copies share what they have in common, so a table is cheap to clone.
#[derive(Clone, Debug, PartialEq)]
pub struct Pieces<P> {
    names: Names,
    states: Chunks<P>,
}

impl<P> Default for Pieces<P> {
    fn default() -> Self {
        Self {
            names: Names::default(),
            states: Chunks::default(),
        }
    }
}

impl<P> Index<PieceId> for Pieces<P> {
    type Output = P;

    fn index(&self, id: PieceId) -> &P {
        &self.states[id.index()]
    }
}

impl<P: Clone> IndexMut<PieceId> for Pieces<P> {
    fn index_mut(&mut self, id: PieceId) -> &mut P {
        &mut self.states[id.index()]
    }
}

impl<P> Pieces<P> {
    /// The id that the next piece added will get.
    pub fn next_id(&self) -> PieceId {
        PieceId(self.states.len() as u32 + 1)
    }

    pub fn add(&mut self, name: Name, state: P) -> PieceId
    where
        P: Clone,
    {
        let id = self.next_id();
        self.names.push(name);
        self.states.push(state);
        id
    }

    /// Gives a piece another name, as when it is labelled, revealed or hidden.
    pub fn rename(&mut self, id: PieceId, name: Name) {
        self.names.replace(id, name);
    }

    /// Notes that a card which its owner's opponent could see has gone where cards are hidden.
    pub fn left_view(&mut self, id: PieceId, owner: Seat) {
        self.names.left_view(id, owner);
    }

    /// Notes that a card has come out of hiding. If a copy of it has ever left view, it gets a new
    /// number, so that other readers cannot tell whether it is that copy.
    pub fn came_into_view(&mut self, id: PieceId, owner: Seat) {
        self.names.came_into_view(id, owner);
    }

    /// Puts the new numbers in force, on a table that is being concealed from this viewer.
    pub fn renumber_for(&mut self, viewer: Option<Seat>) {
        self.names.renumber_for(viewer);
    }

    /// On a concealed table, the number that stands for a piece's own. A view that lists pieces in
    /// the order of their numbers must go by it.
    pub fn new_number(&self, id: PieceId) -> Option<u32> {
        self.names.new_number(id)
    }

    pub fn iter(&self) -> impl DoubleEndedIterator<Item = (PieceId, &P)> + Clone {
        let states = self.states.iter();
        states.map(|(index, state)| (PieceId(index as u32 + 1), state))
    }

    pub fn states_mut(&mut self) -> Vec<&mut P>
    where
        P: Clone,
    {
        self.states.iter_mut().collect()
    }

    pub fn name(&self, id: PieceId) -> &Name {
        self.names.get(id)
    }

    pub fn names(&self) -> &Names {
        &self.names
    }

    pub fn title(&self, id: PieceId) -> &str {
        self.name(id).title()
    }

    /// The shortest readable way to name this piece, and no other, in a line.
    pub fn notation(&self, id: PieceId) -> String {
        self.names.notation(id)
    }

    /// Checks that a piece of this name can be added: its label is free, and there is room.
    pub fn admit(&self, term: &Term) -> Result<(), InputError> {
        if self.states.len() >= MOST_PIECES {
            return Err(term.error(format!("a game holds at most {MOST_PIECES} pieces")));
        }
        match term.label.as_deref() {
            Some(label) if label.parse::<u32>().is_ok() => {
                Err(term.error("a label cannot be a number: numbers name pieces in their order"))
            }
            Some(label) => self.names.labelled(label).map_or(Ok(()), |id| {
                Err(term.error(format!("@{label} already names {}", self.title(id))))
            }),
            None => Ok(()),
        }
    }

    /// The pieces that a term could mean: the one with its label, or else all with its title.
    /// `Title@new` with a label that is still free means none of them.
    pub fn matching<R: Ruleset>(
        &self,
        cx: &Cx<R>,
        term: &Term,
    ) -> Result<Vec<PieceId>, InputError> {
        let titled = |key: &str| self.names.titled(key).collect_vec();
        let by_title = || {
            let exact = titled(&cards::key(&term.text));
            if !exact.is_empty() {
                return exact;
            }
            let others = cx.title_keys(&term.text).into_iter();
            others.flat_map(|key| titled(&key)).collect()
        };
        match (&term.label, term.text.is_empty()) {
            (Some(label), true) => self
                .names
                .labelled(label)
                .map(|id| vec![id])
                .ok_or_else(|| {
                    let labels = self.names.iter().filter_map(|(_, name)| name.label());
                    let word = Term {
                        column: term.column,
                        ..Term::word(label)
                    };
                    unknown(&word, "label", labels)
                }),
            (Some(label), false) => match self.names.labelled(label) {
                Some(id) if self.title(id) == term.text || by_title().contains(&id) => Ok(vec![id]),
                _ => self.admit(term).map(|()| Vec::new()),
            },
            (None, _) => Ok(by_title()),
        }
    }

    /// The piece that a term means, among those that `fit`; `None` if it means none of them.
    ///
    /// Where it could mean several, the first is taken if they are all `alike`, and otherwise the
    /// error lists them. A label always means its piece, fitting or not.
    pub fn pick<R: Ruleset>(
        &self,
        cx: &Cx<R>,
        term: &Term,
        fits: impl Fn(PieceId) -> bool,
        alike: impl Fn(PieceId, PieceId) -> bool,
    ) -> Result<Option<PieceId>, InputError> {
        self.pick_among(self.matching(cx, term)?, cx, term, fits, alike)
    }

    /// As [`Pieces::pick`], given the pieces that are [`matching`](Pieces::matching) the term.
    pub fn pick_among<R: Ruleset>(
        &self,
        mut ids: Vec<PieceId>,
        cx: &Cx<R>,
        term: &Term,
        fits: impl Fn(PieceId) -> bool,
        alike: impl Fn(PieceId, PieceId) -> bool,
    ) -> Result<Option<PieceId>, InputError> {
        ids.retain(|&id| term.label.is_some() || fits(id));
        let Some(&first) = ids.first() else {
            return Ok(None);
        };
        if !ids[1..].iter().all(|&other| alike(first, other)) {
            let listed = ids.iter().take(12).map(|&id| self.notation(id)).join(", ");
            return Err(term
                .error(format!("{term} could be any of {listed}"))
                .hint("name the one you mean in that way"));
        }
        cx.note_piece(term, first, self.title(first));
        Ok(Some(first))
    }

    /// As [`Pieces::pick`], but a term that means no fitting piece is taken for one that does
    /// not fit, which the rules can then refuse; and a term that means no piece is an error.
    pub fn find<R: Ruleset>(
        &self,
        cx: &Cx<R>,
        term: &Term,
        fits: impl Fn(PieceId) -> bool,
        alike: impl Fn(PieceId, PieceId) -> bool,
    ) -> Result<PieceId, InputError> {
        if let Some(id) = self.pick(cx, term, fits, alike)? {
            return Ok(id);
        }
        self.pick(cx, term, |_| true, |_, _| true)?.ok_or_else(|| {
            let names = self.names.iter().map(|(_, name)| name.title.as_str());
            let error = unknown(term, "piece", names.filter(|t| !t.is_empty()).unique());
            InputError {
                message: format!("there is no {term} in this game"),
                hint: (error.hint).or(Some("state where it is with a `put` line".to_owned())),
                ..error
            }
        })
    }
}

impl PieceView {
    /// A piece's name and id, to be completed with `..`.
    pub fn of<P>(pieces: &Pieces<P>, id: PieceId) -> Self {
        let known = Some(id).filter(|&id| !pieces.name(id).is_hidden());
        Self {
            id: known,
            title: pieces.title(id).to_owned(),
            notation: known.map(|id| pieces.notation(id)).unwrap_or_default(),
            ..Self::default()
        }
    }
}
