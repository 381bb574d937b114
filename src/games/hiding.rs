//! Hides the reading of one card at a time, and checks that no answer flips.
//!
//! A hidden card's sentences are all unread, each with the reach that an import would give it. So
//! every answer of a record that uses the card must stay as it was, or become `needs-judge`. A
//! seeded share of the pairs of card and record is run, spread over as many cards as it can be.
//! `GAVEL_HIDE` runs more: `all`, a number of pairs, or the pairs of the card with that title.

use std::collections::{BTreeSet, HashMap};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use itertools::{Itertools, izip};
use parking_lot::Mutex;
use serde_json::Value;

use crate::cards::{self, Card, CardTable};
use crate::engine::{self, Catalogue, Doubt, Editions, Failure, Outcome};
use crate::record::{self, Line, Mover, Record, Statement, Tag};
use crate::rulings::{Authority, Edition, Version};
use crate::testing::{self, Table};

/// How many pairs are run by default.
const SHARE: usize = 300;

/// All the sentences of one of a table's cards, as abilities that are left to a judge.
pub type Unread = fn(&Card, &CardTable) -> Vec<Value>;

struct Case {
    name: String,
    record: Record,
    /// An example runs under an edition of its own.
    edition: Option<Arc<Edition>>,
    /// The keys of the cards that it names.
    cards: BTreeSet<String>,
}

/// What came of one line.
struct Answer {
    /// Its verdict or value.
    said: String,
    /// For a `judge allow`, the doubts of the move that it lets stand.
    waived: Vec<Doubt>,
}

/// The editions of a catalogue, each with one card's script replaced.
struct Hidden<'c> {
    catalogue: &'c Catalogue,
    key: &'c str,
    scripts: Vec<Version>,
    /// By the hash of the edition from which each is made.
    made: Mutex<HashMap<String, Arc<Edition>>>,
}

impl<'c> Hidden<'c> {
    fn new(table: &'c Table, cards: &CardTable, key: &'c str, unread: Unread) -> Self {
        let ruleset = table.rules.info().name;
        let script = |card: Card| Version {
            ruleset: ruleset.to_owned(),
            id: format!("{ruleset}.hidden.{}", card.id),
            abilities: Some(unread(&card, cards).into()),
            card: Some(key.to_owned()),
            printing: Some(card.id).filter(|it| !it.is_empty()),
            ..Version::default()
        };
        let scripts = printings(cards, key).map(script).collect();
        Self {
            catalogue: &table.catalogue,
            key,
            scripts,
            made: Mutex::default(),
        }
    }

    fn of(&self, edition: &Edition) -> Arc<Edition> {
        let make = || {
            let unscripted = |it: &Arc<Version>| Version {
                abilities: None,
                ..Version::clone(it)
            };
            let own = edition.on_card(self.key).iter().map(unscripted);
            let laid = own.chain(self.scripts.clone()).collect_vec();
            Arc::new(edition.overlay(edition.name().to_owned(), Authority::Committee, &laid))
        };
        self.made
            .lock()
            .entry(edition.hash().to_owned())
            .or_insert_with(make)
            .clone()
    }
}

impl Editions for Hidden<'_> {
    fn named(
        &self,
        ruleset: &str,
        name: &str,
        _: Option<&str>,
        tags: &[Tag],
    ) -> Result<Arc<Edition>, Failure> {
        Ok(self.of(&*self.catalogue.named(ruleset, name, None, tags)?))
    }

    fn stored(&self, hash: &str) -> Result<Arc<Edition>, Failure> {
        self.catalogue.stored(hash)
    }
}

/// Runs the rulings' examples and the records of these folders, with a table's imported cards.
///
/// # Panics
///
/// If an answer flips, or if hiding puts none in doubt.
pub fn check(table: &Table, folders: &[PathBuf], unread: Unread) {
    let latest = table.catalogue.latest();
    let cards = &latest.pools()[0].table;
    let cases = cases(table, cards, folders);
    let pairs = pairs(&latest, cards, &cases);
    let (mut plain, mut flips, mut doubted) = (HashMap::new(), 0, 0);
    for own in pairs.chunk_by(|a, b| a.0 == b.0) {
        let hidden = Hidden::new(table, cards, own[0].0, unread);
        for &(key, at) in own {
            let case = &cases[at];
            let as_read = || answers(table, case, case.edition.clone(), &table.catalogue);
            let before = &*plain.entry(at).or_insert_with(as_read);
            let after = answers(
                table,
                case,
                case.edition.as_deref().map(|it| hidden.of(it)),
                &hidden,
            );
            for (line, before, after) in changes(&case.record, before, &after) {
                if after == "needs-judge" {
                    doubted += 1;
                } else if !before.starts_with("needs-") {
                    flips += 1;
                    println!(
                        "{key}: {}:{}: `{line}` was {before}, and is {after}",
                        case.name, line.number.0
                    );
                }
            }
        }
    }
    let hidden = pairs.iter().map(|it| it.0).dedup().count();
    println!(
        "{hidden} cards hidden in {} runs put {doubted} answers in doubt",
        pairs.len()
    );
    assert_eq!(flips, 0, "answers flipped");
    assert!(doubted > 0, "no card was hidden");
}

/// The answers that differ, as far as the two tables are the same.
///
/// They part at a move whose verdict differs. They also part where a move is in doubt at both, and
/// the judge allows it in spite of a sentence that only one has unread: that rules the sentence to
/// do nothing, while the other table plays it.
fn changes<'r>(
    record: &'r Record,
    before: &'r [Answer],
    after: &'r [Answer],
) -> Vec<(&'r Line, &'r String, &'r String)> {
    let waives_no_more = |before: &Answer, after: &Answer| {
        let was_waived = |doubt: &Doubt| {
            (before.waived.iter()).any(|it| it.card == doubt.card && it.sentence == doubt.sentence)
        };
        after.waived.iter().all(was_waived)
    };
    let changed = izip!(&record.lines, before, after)
        .take_while(|(_, before, after)| waives_no_more(before, after))
        .map(|(line, before, after)| (line, &before.said, &after.said))
        .filter(|(_, before, after)| before != after);
    let is_question = |line: &Line| line.asked || matches!(line.statement, Statement::Fact { .. });
    changed
        .take_while_inclusive(|it| is_question(it.0))
        .collect()
}

fn printings<'t>(cards: &'t CardTable, key: &'t str) -> impl Iterator<Item = Card> + 't {
    let rows = (0..cards.len()).filter(move |&row| cards.name_key(row) == key);
    rows.map(|row| cards.get(row).unwrap())
}

fn cases(table: &Table, cards: &CardTable, folders: &[PathBuf]) -> Vec<Case> {
    let term = regex::Regex::new(r#""([^"\n]+)"|[^\s"=@]+"#).unwrap();
    let case = |name: String, text: &str, edition| {
        let terms = term
            .captures_iter(text)
            .filter_map(|it| it.get(1).or(it.get(0)));
        let rows = terms.flat_map(|it| cards.find(it.as_str()));
        let cards = rows.map(|&row| cards.name_key(row).to_owned()).collect();
        Case {
            name,
            record: record::parse(text).unwrap(),
            edition,
            cards,
        }
    };
    let file = |path: &Path| {
        case(
            path.display().to_string(),
            &std::fs::read_to_string(path).unwrap(),
            None,
        )
    };
    let files = folders
        .iter()
        .flat_map(|it| testing::files_in(it, &["gavel"]));
    let examples = table
        .catalogue
        .library
        .rulings()
        .flatten()
        .flat_map(engine::examples);
    let examples = examples.map(|it| {
        let edition = it.edition(&table.catalogue).ok();
        case(
            format!("example {} of {}", it.index + 1, it.version.id),
            &it.version.examples[it.index],
            edition,
        )
    });
    examples.chain(files.map(|it| file(&it))).collect()
}

/// Each card of which something is read, with each case that names it, as far as they are wanted.
fn pairs<'c>(edition: &Edition, cards: &CardTable, cases: &'c [Case]) -> Vec<(&'c str, usize)> {
    let is_read = |key: &&String| {
        edition.on_card(key).iter().any(|it| it.abilities.is_some())
            || printings(cards, key).any(|it| it.unread().count() < it.sentences.len())
    };
    let read: BTreeSet<_> = cases
        .iter()
        .flat_map(|it| &it.cards)
        .unique()
        .filter(is_read)
        .collect();
    let pairs = cases.iter().enumerate().flat_map(|(at, case)| {
        case.cards
            .iter()
            .filter(|it| read.contains(it))
            .map(move |key| (key.as_str(), at))
    });
    let wanted = std::env::var("GAVEL_HIDE").unwrap_or(SHARE.to_string());
    let (most, title) = match wanted.parse() {
        Ok(most) => (most, None),
        Err(_) => (usize::MAX, (wanted != "all").then(|| cards::key(&wanted))),
    };
    let pairs = pairs.filter(|it| title.as_ref().is_none_or(|title| title == it.0));
    let shuffled = pairs.sorted_by_cached_key(|(key, at)| cards::digest(&format!("{key} {at}")));
    // Every card has its first run before any has its second.
    let mut runs: HashMap<&str, usize> = HashMap::new();
    let ranked = shuffled.map(|pair| {
        (
            *runs.entry(pair.0).and_modify(|n| *n += 1).or_default(),
            pair,
        )
    });
    ranked
        .sorted_by_key(|it| it.0)
        .take(most)
        .map(|it| it.1)
        .sorted()
        .collect()
}

fn is_allowance(line: &Line) -> bool {
    matches!(&line.statement, Statement::Move { by: Mover::Judge, verb, .. }
        if !line.asked && verb.text.eq_ignore_ascii_case("allow"))
}

fn answers(
    table: &Table,
    case: &Case,
    edition: Option<Arc<Edition>>,
    editions: &dyn Editions,
) -> Vec<Answer> {
    let mut game = engine::start(table.rules, &case.record, edition, editions).unwrap();
    // Those of the latest move that was not legal.
    let mut doubts = Vec::new();
    let answer = |line: &Line| {
        let waived = match is_allowance(line) {
            true => std::mem::take(&mut doubts),
            false => Vec::new(),
        };
        let said = match engine::run(game.as_mut(), line, None, editions) {
            Ok(Outcome::Done) => "done".to_owned(),
            Ok(Outcome::Ruled(answer)) => {
                if !line.asked && !answer.ruled.is_legal() {
                    doubts.clone_from(&answer.ruled.doubts);
                }
                answer.ruled.verdict.to_string()
            }
            Ok(Outcome::Valued(valued)) => valued.value,
            Err(failure) => format!("refused: {failure}"),
        };
        Answer { said, waived }
    };
    case.record.lines.iter().map(answer).collect()
}
