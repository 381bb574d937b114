//! A rule's only way to the edition. Reading leaves a trace, misses included.

use std::cell::RefCell;
use std::fmt::Display;

use super::compiled_edition::{self, CompiledEdition, Known};
use crate::cards::{self, SourceFile};
use crate::engine::doubt::Ignored;
use crate::engine::notes::{Found, Notes};
use crate::engine::setup::HouseValues;
use crate::engine::trace::Trace;
use crate::engine::words::unknown;
use crate::engine::{Adjudication, Finding, Gap, Name, PieceId, Reader, Ruled, Ruleset, Ruling};
use crate::engine::{Seat, Seats, Setup};
use crate::record::{Args, InputError, Term};
use crate::rulings::{Edition, Key, Prevailing, Setting};

/// The value of an option, and the ruling that gave it, unless a judge did.
pub struct Chosen<T> {
    pub value: T,
    pub ruling: Option<Ruling>,
}

impl<T> Chosen<T> {
    /// The ruling to cite for what follows from the value: the one that set it, or else `rule`.
    pub fn by<'r>(&'r self, rule: &'r Ruling) -> &'r Ruling {
        self.ruling.as_ref().unwrap_or(rule)
    }
}

/// The edition, and the findings of the move being decided.
pub struct Cx<'e, R: Ruleset> {
    pub(in crate::engine) edition: &'e Edition,
    pub(in crate::engine) compiled: &'e CompiledEdition<R>,
    setup: &'e Setup,
    house: &'e HouseValues,
    pub(in crate::engine) ignored: Vec<&'e Ignored>,
    /// Every edition that the game has been under.
    pub(in crate::engine) editions: &'e [std::sync::Arc<Edition>],
    reader: Reader,
    pub(in crate::engine) notes: RefCell<Notes>,
    /// Kept only where someone will read it.
    trace: Option<RefCell<Trace>>,
}

impl<'e, R: Ruleset> Cx<'e, R> {
    pub(in crate::engine) fn new(
        edition: &'e Edition,
        setup: &'e Setup,
        house: &'e HouseValues,
        reader: Reader,
    ) -> Self {
        Self {
            edition,
            compiled: CompiledEdition::of(edition),
            setup,
            house,
            ignored: Vec::new(),
            editions: &[],
            reader,
            notes: RefCell::default(),
            trace: None,
        }
    }

    /// Does work that has no game, such as checking a deck.
    pub(in crate::engine) fn without_a_game<T>(
        edition: &Edition,
        work: impl FnOnce(&Cx<R>) -> T,
    ) -> T {
        let (setup, house) = (Setup::bare(R::INFO), HouseValues::new());
        work(&Cx::new(edition, &setup, &house, Reader::Official))
    }

    /// The same, noting every look-up.
    pub(in crate::engine) fn tracing(mut self, trace: Trace) -> Self {
        self.trace = Some(RefCell::new(trace));
        self
    }

    pub fn setup(&self) -> &'e Setup {
        self.setup
    }

    pub fn seats(&self) -> &'e Seats {
        &self.setup.seats
    }

    pub fn seat_name(&self, seat: Seat) -> &'e str {
        self.setup.seats.name(seat)
    }

    /// The day that the edition describes, unless it is the latest.
    pub fn as_of(&self) -> Option<jiff::civil::Date> {
        self.consult(Key::Day);
        self.edition.as_of()
    }

    /// Who the answer is for. Unless it is an official, the table has been concealed.
    pub fn reader(&self) -> Reader {
        self.reader
    }

    /// Records a rule's finding, and says whether it lets the move through.
    pub fn find(&self, finding: Finding) -> bool {
        let passes = matches!(finding, Ok(Ruled::Silent | Ruled::Allows(..)));
        if !matches!(finding, Ok(Ruled::Silent)) {
            self.notes.borrow_mut().find(finding);
        }
        passes
    }

    /// The value, or else `None` and a finding that the move is undecided.
    pub fn known<T>(&self, result: Result<T, Gap>) -> Option<T> {
        result.map_err(|gap| self.find(Err(gap))).ok()
    }

    /// Cites a ruling as applied, and says whether it is in force; if not, the move is undecided.
    pub fn apply(&self, id: &'static str) -> bool {
        self.find(self.ruling(id).and_then(|ruling| ruling.allows()))
    }

    /// Lists something taken on trust under the verdict's `assumptions`.
    pub fn assume(&self, what: impl Display) {
        let (what, mut notes) = (what.to_string(), self.notes.borrow_mut());
        if !notes.assumptions.contains(&what) {
            notes.assumptions.push(what);
        }
    }

    /// Gives the arithmetic of the fact in hand.
    pub fn explain(&self, working: impl Display) {
        self.notes.borrow_mut().working = working.to_string();
    }

    /// Says that a seat's move is another way to write this one, whose clauses so bind it too.
    pub fn stands_for(&self, verb: &Term, args: &Args) {
        self.notes.borrow_mut().stands_for = Some((verb.clone(), args.clone()));
    }

    /// A ruling that the rule cannot do without.
    pub fn ruling(&self, id: &'static str) -> Result<Ruling, Gap> {
        self.in_force(id).ok_or_else(|| {
            let edition = self.edition.name();
            Gap::judge(format!(
                "The rules are silent: edition {edition} has no ruling {id}."
            ))
        })
    }

    /// A ruling that applies only in the editions that have it.
    pub fn in_force(&self, id: &'static str) -> Option<Ruling> {
        self.consult(Key::Ruling(id));
        self.edition.ruling(id).cloned().map(Ruling)
    }

    /// The value of an option, if a judge or any ruling has set one.
    pub fn setting(&self, name: &'static str) -> Result<Option<Chosen<Setting>>, Gap> {
        self.consult(Key::Option(name));
        let secret = R::INFO.option(name).is_some_and(|option| option.secret);
        if secret && self.reader != Reader::Official {
            return Err(Gap::judge(format!("Only the staff know {name}.")));
        }
        if let Some(value) = self.house.get(name).cloned() {
            let ruling = None;
            return Ok(Some(Chosen { value, ruling }));
        }
        let setters = self.edition.setters(name).iter();
        let ruling = compiled_edition::prevailing(Prevailing::among(setters, |v| v.set.get(name)))?;
        Ok(ruling.map(|ruling| Chosen {
            value: ruling.set[name].clone(),
            ruling: Some(ruling),
        }))
    }

    /// The value of an option as a number, `bool` or enum. One that nobody has set is a missing
    /// fact, and the gap names it.
    pub fn option<T: std::str::FromStr>(&self, name: &'static str) -> Result<Chosen<T>, Gap> {
        let spec = R::INFO.option(name);
        let Some(Chosen { value, ruling }) = self.setting(name)? else {
            let about = spec.map_or("an option", |spec| spec.about);
            let blank = spec.map(|spec| spec.placeholder()).unwrap_or_default();
            return Err(Gap::fact(
                format_args!("Nobody has set {name}, {about}."),
                format_args!("set game {name}={blank}"),
            ));
        };
        let text = match &value {
            Setting::Truth(truth) => truth.to_string(),
            other => other.to_string(),
        };
        let unfit = |_| Gap::judge(format!("{name} is set to {value}, which it cannot be."));
        let value = text.parse().map_err(unfit)?;
        Ok(Chosen { value, ruling })
    }

    /// The card that a piece is.
    pub fn card(&self, name: &Name) -> Result<&'e Known<R::Card>, Gap> {
        if name.is_hidden() {
            return Err(Gap::judge("The answer turns on a hidden card."));
        }
        let slot = self.compiled.locate(self.edition, name).ok_or_else(|| {
            let (title, edition) = (name.title(), self.edition.name());
            Gap::judge(format!("Edition {edition} does not know the card {title}."))
        })?;
        self.card_in(slot)
    }

    fn card_in(&self, slot: usize) -> Result<&'e Known<R::Card>, Gap> {
        self.consult_card(slot);
        self.compiled.card(self.edition, slot)
    }

    fn consult_card(&self, slot: usize) {
        if let Some(trace) = &self.trace {
            trace.borrow_mut().note_card((self.compiled.id, slot), || {
                let (table, index) = compiled_edition::row(self.edition, slot);
                table.name_key(index)
            });
        }
    }

    /// The name for a new piece that is the card a term names: the printing `id` if one is given,
    /// else the first that is `preferred`, else the first.
    pub fn name_card(
        &self,
        term: &Term,
        id: Option<&Term>,
        preferred: impl Fn(&Known<R::Card>) -> bool,
    ) -> Result<Name, InputError> {
        let slots = compiled_edition::titled(self.edition, &term.text);
        slots.iter().for_each(|&slot| self.consult_card(slot));
        let lacking = |error| InputError {
            lacks_card: true,
            ..error
        };
        let first = slots
            .first()
            .ok_or_else(|| lacking(self.unknown_card(term)))?;
        let printing = |&slot: &usize| {
            let (table, index) = compiled_edition::row(self.edition, slot);
            table.id(index)
        };
        let slot = match id {
            Some(id) => (slots.iter())
                .find(|slot| printing(slot).eq_ignore_ascii_case(&id.text))
                .ok_or_else(|| lacking(unknown(id, "printing", slots.iter().map(printing))))?,
            None => (slots.iter())
                .find(|&&slot| self.card_in(slot).is_ok_and(&preferred))
                .unwrap_or(first),
        };
        let (table, index) = compiled_edition::row(self.edition, *slot);
        let title = table.title(index).to_owned();
        self.notes
            .borrow_mut()
            .titles
            .push((term.clone(), title.clone()));
        Ok(Name {
            title,
            printing: Some(printing(slot).to_owned()).filter(|id| !id.is_empty()),
            label: term.label.clone(),
            ..Name::default()
        })
    }

    fn unknown_card(&self, term: &Term) -> InputError {
        let pools = self.edition.pools();
        let titles = (pools.iter().map(|pool| &pool.table))
            .flat_map(|table| (0..table.len()).map(|index| table.title(index)));
        let error = unknown(term, "card", itertools::Itertools::unique(titles));
        if pools.len() > 1 {
            return error;
        }
        let near = error.hint.clone().map(|hint| hint + " ");
        error.hint(format!(
            "{}Only the cards of gavel's own examples are built in; add the rest with \
             `gavel cards import {} FILE...`",
            near.unwrap_or_default(),
            R::INFO.name
        ))
    }

    /// The keys of the whole titles that a title or alias stands for.
    pub(in crate::engine) fn title_keys(&self, title: &str) -> Vec<String> {
        let slots = compiled_edition::titled(self.edition, title).into_iter();
        let rows = slots.map(|slot| compiled_edition::row(self.edition, slot));
        let keys = rows.map(|(table, index)| cards::key(table.title(index)));
        itertools::Itertools::unique(keys).collect()
    }

    /// The most sentences that any printing of a title has.
    pub(in crate::engine) fn sentence_count(&self, title: &str) -> usize {
        let slots = compiled_edition::titled(self.edition, title).into_iter();
        let cards = slots.filter_map(|slot| self.card_in(slot).ok());
        let count = |card: &Known<R::Card>| {
            R::reading(card).map_or(card.row.sentences.len(), |it| it.sentences.len())
        };
        cards.map(count).max().unwrap_or_default()
    }

    /// Every card of the edition that can be read, for building a simulated game's decks.
    pub fn all_cards(&self) -> impl Iterator<Item = &'e Known<R::Card>> + use<'e, R> {
        let (compiled, edition) = (self.compiled, self.edition);
        let rows = edition.pools().first().map_or(0, |pool| pool.table.len());
        (0..rows).filter_map(move |slot| compiled.card(edition, slot).ok())
    }

    /// The cards that a title may mean, of those that can be read.
    pub fn namesakes(&self, title: &str) -> impl Iterator<Item = &'e Known<R::Card>> {
        let slots = compiled_edition::titled(self.edition, title).into_iter();
        slots.filter_map(|slot| self.card_in(slot).ok())
    }

    /// The name of the card that has this printing.
    pub fn printing(&self, id: &str) -> Option<Name> {
        let table = &self.edition.pools().first()?.table;
        let row = (0..table.len()).find(|&row| table.id(row) == id)?;
        Some(Name::of_row(&table.get(row).ok()?))
    }

    /// One of the [attachments](Self::attachments), by its name.
    pub fn attachment(&self, name: &str) -> Option<&'e SourceFile> {
        let pools = self.edition.pools().iter();
        (pools.flat_map(|pool| pool.table.attachments())).find(|file| file.name == name)
    }

    /// The files that were imported beside the cards, such as a list of formats.
    pub fn attachments(&self) -> Vec<SourceFile> {
        let pools = self.edition.pools().iter();
        (pools.flat_map(|pool| pool.table.attachments().to_vec())).collect()
    }

    /// Notes that the verdict rests on this card's wording, which under an old edition may not be
    /// the wording of that day.
    pub fn relies_on(&self, card: &Known<R::Card>) {
        let (Some(day), Some(imported)) = (self.edition.as_of(), R::INFO.cards_as_of) else {
            return;
        };
        let dated = |script: &Ruling| !script.as_imported;
        if day < imported && !card.script.as_ref().is_some_and(dated) {
            let title = &card.row.title;
            self.assume(format_args!(
                "{title} is read as imported: its wording on {day} is not known."
            ));
        }
    }

    pub(in crate::engine) fn note_piece(&self, term: &Term, id: PieceId, title: &str) {
        let mut notes = self.notes.borrow_mut();
        notes.pieces.push(id);
        notes.titles.push((term.clone(), title.to_owned()));
    }

    pub(in crate::engine) fn consult(&self, key: Key<'static>) {
        if let Some(trace) = &self.trace {
            trace.borrow_mut().note(key);
        }
    }

    pub(in crate::engine) fn into_trace(self) -> Trace {
        self.trace.unwrap_or_default().into_inner()
    }

    /// Whether every finding so far lets the move through.
    pub fn is_clear(&self) -> bool {
        self.notes.borrow().findings.iter().all(Found::lets_through)
    }

    /// Whether these rules, applied by themselves, surely let a move through. What they find is dropped.
    pub fn would_allow(&self, rules: impl FnOnce()) -> bool {
        self.aside(|| {
            rules();
            self.adjudication().is_legal()
        })
        .0
    }

    /// The verdict on the findings so far.
    pub(in crate::engine) fn adjudication(&self) -> Adjudication {
        let (ruled, doubts) = self.notes.borrow().weigh();
        ruled.unless(doubts)
    }

    /// Does some work on fresh notes, and hands those back. The notes in hand stay as they are.
    pub(in crate::engine) fn aside<T>(&self, work: impl FnOnce() -> T) -> (T, Notes) {
        let own = self.notes.take();
        (work(), self.notes.replace(own))
    }
}
