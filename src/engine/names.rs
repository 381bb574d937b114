//! What the pieces of a game are numbered and called.

use std::cell::RefCell;
use std::fmt;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use serde::{Deserialize, Serialize, Serializer};

use super::Seat;
use super::chunks::Chunks;
use super::renumbering::Renumbering;
use crate::cards;
use crate::record::{InputError, Term, quote};

/// A piece's number in its game, from 1. `@7` names piece 7.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Deserialize)]
pub struct PieceId(pub u32);

thread_local! {
    /// The numbers that have been written, while [`PieceId::all_in`] is at work.
    static WRITTEN: RefCell<Option<Vec<PieceId>>> = const { RefCell::new(None) };
}

impl Serialize for PieceId {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        WRITTEN.with_borrow_mut(|all| all.iter_mut().for_each(|all| all.push(*self)));
        serializer.serialize_u32(self.0)
    }
}

impl PieceId {
    /// Every number in a value's stored form, so that no ruleset has to list them and none can
    /// leave one out.
    pub(super) fn all_in(value: &impl Serialize) -> Vec<Self> {
        WRITTEN.set(Some(Vec::new()));
        serde_json::to_writer(std::io::sink(), value).expect("events are plain data");
        WRITTEN.take().unwrap_or_default()
    }

    pub(super) fn index(self) -> usize {
        (self.0 as usize).wrapping_sub(1)
    }
}

/// What a piece is called and, for a card, which one it is.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Name {
    /// Empty when it is hidden from the reader.
    pub(super) title: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(super) printing: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(super) label: Option<String>,
    #[serde(skip)]
    pub(super) found: Memo,
}

impl Name {
    /// The name of a piece that is no card.
    pub fn plain(term: &Term) -> Result<Self, InputError> {
        if cards::key(&term.text).is_empty() {
            return Err(term.error("a new piece needs a title"));
        }
        Ok(Self {
            title: term.text.clone(),
            label: term.label.clone(),
            ..Self::default()
        })
    }

    /// The name of a card that nobody has stated, or that the reader may not see.
    pub fn hidden() -> Self {
        Self::default()
    }

    pub fn is_hidden(&self) -> bool {
        self.title.is_empty()
    }

    pub fn title(&self) -> &str {
        if self.is_hidden() {
            "a hidden card"
        } else {
            &self.title
        }
    }

    pub fn label(&self) -> Option<&str> {
        self.label.as_deref()
    }
}

/// Remembers where a card was last found. It is no part of the name, so all compare equal.
#[derive(Debug, Default)]
pub(super) struct Memo(AtomicU64);

impl Memo {
    pub fn get(&self, compiled: u32) -> Option<usize> {
        let packed = self.0.load(Ordering::Relaxed);
        (packed >> 32 == u64::from(compiled)).then_some(packed as u32 as usize)
    }

    pub fn set(&self, compiled: u32, slot: usize) {
        let packed = u64::from(compiled) << 32 | slot as u64;
        self.0.store(packed, Ordering::Relaxed);
    }
}

impl Clone for Memo {
    fn clone(&self) -> Self {
        Self(AtomicU64::new(self.0.load(Ordering::Relaxed)))
    }
}

impl PartialEq for Memo {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

#[derive(Debug, PartialEq)]
struct Keyed {
    name: Name,
    key: String,
}

impl Keyed {
    fn new(name: Name) -> Arc<Self> {
        let key = cards::key(&name.title);
        Arc::new(Self { name, key })
    }
}

/// How many parts the index of names has. Naming a piece copies one, and a look-up reads one.
const SHARDS: usize = 64;

type Shard = Arc<Vec<(PieceId, u64)>>;

/// For the hash of a title's key or of a label, the pieces that have ever had it, in order.
#[derive(Clone)]
struct NameIndex(Arc<[Shard; SHARDS]>);

impl NameIndex {
    fn hash(word: &str) -> u64 {
        BuildHasherDefault::<DefaultHasher>::new().hash_one(word)
    }

    fn add(&mut self, word: &str, id: PieceId) {
        let hash = Self::hash(word);
        let shard = hash as usize % SHARDS;
        if let Err(place) = self.0[shard].binary_search(&(id, hash)) {
            Arc::make_mut(&mut Arc::make_mut(&mut self.0)[shard]).insert(place, (id, hash));
        }
    }

    fn candidates(&self, word: &str) -> impl Iterator<Item = PieceId> + use<'_> {
        let hash = Self::hash(word);
        let shard = self.0[hash as usize % SHARDS].iter();
        shard.filter_map(move |&(id, own)| (own == hash).then_some(id))
    }
}

/// The names of a game's pieces, by their numbers. Copies share them.
#[derive(Clone)]
pub struct Names {
    all: Chunks<Arc<Keyed>>,
    /// It only says where to look, so it is no part of what a table is, or of what it shows.
    index: NameIndex,
    /// It only says what readers call the pieces, so it is no part of what a table is either.
    renumbering: Arc<Renumbering<PieceId>>,
}

impl Default for Names {
    fn default() -> Self {
        let empty = Arc::new(Vec::new());
        Self {
            all: Chunks::default(),
            index: NameIndex(Arc::new(std::array::from_fn(|_| empty.clone()))),
            renumbering: Arc::new(Renumbering::new()),
        }
    }
}

impl PartialEq for Names {
    fn eq(&self, other: &Self) -> bool {
        self.all == other.all
    }
}

impl fmt::Debug for Names {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.all.fmt(f)
    }
}

impl Names {
    pub(super) fn len(&self) -> usize {
        self.all.len()
    }

    fn indexed(&mut self, id: PieceId, name: Name) -> Arc<Keyed> {
        let keyed = Keyed::new(name);
        if !keyed.name.is_hidden() {
            self.index.add(&keyed.key, id);
        }
        if let Some(label) = keyed.name.label() {
            self.index.add(&label.to_ascii_lowercase(), id);
        }
        keyed
    }

    pub(super) fn push(&mut self, name: Name) {
        let keyed = self.indexed(PieceId(self.len() as u32 + 1), name);
        self.all.push(keyed);
    }

    pub(super) fn replace(&mut self, id: PieceId, name: Name) {
        self.all[id.index()] = self.indexed(id, name);
    }

    pub(super) fn get(&self, id: PieceId) -> &Name {
        &self.all[id.index()].name
    }

    pub(super) fn iter(&self) -> impl Iterator<Item = (PieceId, &Name)> {
        (self.all.iter()).map(|(index, own)| (PieceId(index as u32 + 1), &own.name))
    }

    /// The pieces that have a name here, and were hidden or not yet there `before`.
    pub(super) fn newly_named<'a>(
        &'a self,
        before: &'a Self,
    ) -> impl Iterator<Item = (PieceId, &'a Name)> {
        (self.iter()).filter(|&(id, name)| !name.is_hidden() && !before.shows(id))
    }

    /// Whether there is such a piece, and its name is not hidden.
    pub(super) fn shows(&self, id: PieceId) -> bool {
        self.all
            .get(id.index())
            .is_some_and(|own| !own.name.is_hidden())
    }

    /// The pieces whose title has this key. A hidden one has no title.
    pub(super) fn titled<'a>(&'a self, key: &'a str) -> impl Iterator<Item = PieceId> + 'a {
        let candidates = self.index.candidates(key);
        candidates.filter(move |id| !key.is_empty() && self.all[id.index()].key == key)
    }

    /// The piece with this label or number, unless it is hidden.
    pub(super) fn labelled(&self, label: &str) -> Option<PieceId> {
        let is_own = |name: &Name| {
            name.label()
                .is_some_and(|it| it.eq_ignore_ascii_case(label))
        };
        let id = match label.parse() {
            Ok(number) => Some(self.renumbering.piece(number).unwrap_or(PieceId(number)))
                .filter(|&id| self.new_number(id).is_none_or(|own| own == number)),
            Err(_) => (self.index.candidates(&label.to_ascii_lowercase()))
                .find(|&id| is_own(self.get(id))),
        };
        id.filter(|&id| self.shows(id))
    }

    pub(super) fn left_view(&mut self, id: PieceId, owner: Seat) {
        let key = &self.all[id.index()].key;
        if !key.is_empty() && !self.renumbering.has_left_view(owner, key) {
            Arc::make_mut(&mut self.renumbering).note_left_view(owner, key);
        }
    }

    pub(super) fn came_into_view(&mut self, id: PieceId, owner: Seat) {
        if (self.renumbering).has_left_view(owner, &self.all[id.index()].key) {
            Arc::make_mut(&mut self.renumbering).renumber(id, owner);
        }
    }

    /// Whether this seat, or a spectator, may know a piece only by a new number.
    pub(super) fn is_renumbered_for(&self, id: PieceId, viewer: Option<Seat>) -> bool {
        self.renumbering.applies(id, viewer)
    }

    /// A new number takes the place of a label, which would tell copies apart too.
    pub(super) fn renumber_for(&mut self, viewer: Option<Seat>) {
        for (id, number) in self.renumbering.clone().all_for(viewer) {
            if self.shows(id) {
                let (label, name) = (Some(number.to_string()), self.get(id).clone());
                self.replace(id, Name { label, ..name });
            }
        }
    }

    pub(super) fn has_new_numbers(&self) -> bool {
        (self.renumbering.all_for(None)).any(|(id, _)| self.new_number(id).is_some())
    }

    /// On a concealed table, the number that stands for a piece's own.
    pub(super) fn new_number(&self, id: PieceId) -> Option<u32> {
        self.all.get(id.index())?.name.label()?.parse().ok()
    }

    /// The shortest readable way to name this piece, and no other, in a line. No line can name a
    /// hidden piece, whose number would give it away.
    pub(super) fn notation(&self, id: PieceId) -> String {
        let own = &self.all[id.index()];
        match (self.titled(&own.key).take(2).count(), &own.name.label) {
            _ if own.name.is_hidden() => "PIECE".to_owned(),
            (1, _) => quote(&own.name.title).to_string(),
            (_, Some(label)) => format!("@{label}"),
            _ => format!("@{}", id.0),
        }
    }
}
