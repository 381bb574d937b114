//! A card's text, sentence by sentence: each is read by the grammar, scripted, or unread.

use std::collections::{BTreeSet, HashMap};

use itertools::Itertools;
use serde_json::Value;

use super::check::compile;
use super::id::AbilityId;
use super::program::Script;
use super::trigger::Trigger;
use super::unread::Unread;
use super::vocabulary::Vocabulary;
use crate::cards::{Sentence, digest};
use crate::engine::CardReading;

/// In place of a digest: the ability is part of a new wording of the whole card.
const ALL: &str = "all";
/// In place of a digest: the ability is added to those that are printed.
const NONE: &str = "none";

/// One face of a card, as its table has it.
#[derive(Clone, Copy)]
pub struct Printed<'a> {
    /// Its sentences, each with its place among the whole card's, from 1.
    pub sentences: &'a [(usize, &'a Sentence)],
    /// How many sentences the whole card has. Those that a script adds are numbered after them.
    pub total: usize,
    /// What the grammar made of them. Each ability names its sentences, and an unread sentence
    /// whose reach is known is an ability with `on = "judge"`.
    pub reading: &'a [Value],
    /// False for a built-in card, whose table holds no printed words to tie a script to.
    pub has_wording: bool,
}

/// What one face of a card does, and what is not known of it.
#[derive(Clone, Debug)]
pub struct CardText<V: Vocabulary> {
    pub scripts: Vec<Script<V>>,
    pub unread: Vec<Unread<V>>,
    /// Each sentence with its number, and how it is now read.
    sentences: Vec<(usize, Sentence)>,
    /// For each ability of the ruling's script: what it says, and whether this face has its sentences.
    scripted: Vec<(String, bool)>,
    /// How many sentences a script that names none has taken the place of, beyond its own number.
    dropped: usize,
}

impl<V: Vocabulary> Default for CardText<V> {
    fn default() -> Self {
        Self {
            scripts: Vec::new(),
            unread: Vec::new(),
            sentences: Vec::new(),
            scripted: Vec::new(),
            dropped: 0,
        }
    }
}

fn compile_all<V: Vocabulary>(written: &[Value]) -> Result<Vec<Script<V>>, String> {
    let mut taken: HashMap<String, usize> = HashMap::new();
    let mut scripts: Vec<Script<V>> = Vec::new();
    for (index, ability) in written.iter().enumerate() {
        let numbered = |error: String| format!("ability {}: {error}", index + 1);
        let mut script = compile::<V>(ability).map_err(numbered)?;
        let is_digest = |it: &str| it.len() == digest("").len() && hex::decode(it).is_ok();
        if let Some(bad) = digests(&script).find(|it| !is_digest(it)) {
            return Err(numbered(format!(
                "\"{bad}\" is no sentence's digest; `gavel cards show` gives them"
            )));
        }
        let first = digests(&script).next().map(str::to_owned);
        script.id = match (script.given_id, first) {
            (Some(id), _) => id,
            (None, Some(first)) => {
                let nth = *taken
                    .entry(first.clone())
                    .and_modify(|n| *n += 1)
                    .or_insert(1);
                AbilityId::named(&if nth == 1 {
                    first
                } else {
                    format!("{first}.{nth}")
                })?
            }
            (None, None) if is_addition(&script) => AbilityId::named(&format!("added.{index}"))?,
            (None, None) => AbilityId::Position(index),
        };
        if scripts.iter().any(|other| other.id == script.id) {
            return Err(numbered(format!(
                "another ability has the id {}",
                script.id
            )));
        }
        scripts.push(script);
    }
    Ok(scripts)
}

/// Every digest that an ability names.
fn digests<V: Vocabulary>(script: &Script<V>) -> impl Iterator<Item = &str> {
    let named = script.sentences().iter().flat_map(|it| it.split('|'));
    named.filter(|it| ![ALL, NONE].contains(it))
}

fn is_addition<V: Vocabulary>(script: &Script<V>) -> bool {
    script.sentences() == [NONE]
}

fn rewords_the_card<V: Vocabulary>(script: &Script<V>) -> bool {
    script.sentences().is_empty() || script.sentences() == [ALL]
}

impl<V: Vocabulary> CardText<V> {
    /// The grammar's reading, with a ruling's script in place of the sentences that it names.
    ///
    /// An error in the script begins with `ability N: `.
    pub fn new(printed: Printed, script: Option<&[Value]>) -> Result<Self, String> {
        let read = compile_all::<V>(printed.reading).map_err(|it| format!("its reading: {it}"))?;
        let own = compile_all::<V>(script.unwrap_or_default())?;
        let whole = own.iter().position(rewords_the_card);
        if let Some(index) = whole.filter(|_| !own.iter().all(rewords_the_card)) {
            return Err(format!(
                "ability {}: it needs `sentence`, as the script's other abilities have",
                index + 1
            ));
        }
        Ok(if script.is_some() && own.iter().all(rewords_the_card) {
            let is_deliberate = own.iter().all(|it| it.sentence.is_some());
            let dropped = Self::working(printed, &read).saturating_sub(own.len());
            Self {
                dropped: if is_deliberate { 0 } else { dropped },
                ..Self::of_abilities(own)
            }
        } else if printed.has_wording {
            Self::merged(printed, read, own)
        } else {
            Self::built_in(printed, read, own)
        })
    }

    /// How many of the printed sentences do something, or may.
    fn working(printed: Printed, read: &[Script<V>]) -> usize {
        let named: BTreeSet<_> = read.iter().flat_map(digests).collect();
        let works = |it: &Sentence| it.reading.is_none() || named.contains(&*digest(&it.text));
        let sentences = printed.sentences.iter().map(|(_, it)| it);
        match printed.has_wording {
            true => sentences
                .filter(|it| works(it) && !it.text.starts_with('('))
                .count(),
            false => named.len(),
        }
    }

    /// A text that has no wording but what its abilities say.
    fn of_abilities(mut scripts: Vec<Script<V>>) -> Self {
        let mut text = Self::default();
        for (script, number) in scripts.iter_mut().zip(1..) {
            script.number = number;
            let (says, mut sentence) = (script.says.clone(), Sentence::default());
            if script.on == Trigger::Judge {
                text.unread.push(unread(Some(script), number, &says));
            }
            match script.on == Trigger::Judge || script.leaves_something_open() {
                true => sentence.text = says,
                false => sentence.reading = Some(says),
            }
            text.sentences.push((number, sentence));
        }
        Self { scripts, ..text }
    }

    /// Nothing can lapse here. Sentences in gavel's own words stand for what only a script can play.
    fn built_in(printed: Printed, mut read: Vec<Script<V>>, own: Vec<Script<V>>) -> Self {
        let is_scripted = !own.is_empty();
        let named: BTreeSet<_> = own.iter().flat_map(digests).map(str::to_owned).collect();
        read.retain(|it| !digests(it).any(|digest| named.contains(digest)));
        let mut text = Self::of_abilities(read.into_iter().chain(own).collect());
        let unscripted = printed.sentences.iter().map(|(_, it)| *it);
        for sentence in unscripted.filter(|it| it.reading.is_none() && !is_scripted) {
            let number = text.sentences.len() + 1;
            text.unread.push(unread(None, number, &sentence.text));
            text.sentences.push((number, sentence.clone()));
        }
        text
    }

    fn merged(printed: Printed, read: Vec<Script<V>>, own: Vec<Script<V>>) -> Self {
        let digests_here = printed.sentences.iter().map(|(_, it)| digest(&it.text));
        let digests_here = digests_here.collect_vec();
        let places = |script: &Script<V>| -> BTreeSet<usize> {
            let is_named = |own: &String| digests(script).any(|it| it == own);
            digests_here.iter().positions(is_named).collect()
        };
        let is_here = |wordings: &String| {
            (wordings.split('|')).any(|it| it == NONE || digests_here.iter().any(|own| own == it))
        };
        let mut text = Self::default();
        // Sentences that have lost an ability, and with it a part of their meaning.
        let mut broken = BTreeSet::new();
        let (mut scripted, mut kept) = (BTreeSet::new(), Vec::new());
        for script in own {
            let applies = script.sentences().iter().all(is_here);
            text.scripted.push((script.says.clone(), applies));
            scripted.extend(places(&script));
            match applies {
                true => kept.push(script),
                false => broken.extend(places(&script)),
            }
        }
        for script in read {
            // One that names no sentence could stand for any.
            let mut own = places(&script);
            if script.sentences().is_empty() {
                own.extend(0..digests_here.len());
            }
            match own.is_disjoint(&scripted) {
                true => text.scripts.push(script),
                false => broken.extend(own.difference(&scripted)),
            }
        }
        text.scripts.append(&mut kept);
        let covered = text.scripts.iter().map(places).collect_vec();
        for (at, &(number, sentence)) in printed.sentences.iter().enumerate() {
            let own = (text.scripts.iter().zip(&covered)).filter(|(_, own)| own.contains(&at));
            let own = own.map(|(script, _)| script).collect_vec();
            let judged = own.iter().filter(|it| it.on == Trigger::Judge);
            let mut open = judged.map(|&it| Some(it)).collect_vec();
            let is_unknown = sentence.reading.is_none() && !scripted.contains(&at);
            if broken.contains(&at) || is_unknown && open.is_empty() {
                open.push(None);
            }
            let reading = if !open.is_empty() || own.iter().any(|it| it.leaves_something_open()) {
                None
            } else if scripted.contains(&at) {
                Some(own.iter().map(|it| &it.says).unique().join(" "))
            } else {
                sentence.reading.clone()
            };
            let open = open
                .into_iter()
                .map(|it| unread(it, number, &sentence.text));
            text.unread.extend(open);
            let sentence = sentence.clone();
            text.sentences.push((
                number,
                Sentence {
                    reading,
                    ..sentence
                },
            ));
        }
        let mut next = printed.total;
        for (script, own) in text.scripts.iter_mut().zip(&covered) {
            if let Some(&at) = own.first() {
                script.number = printed.sentences[at].0;
            } else if is_addition(script) {
                next += 1;
                let mut added = Self::of_abilities(vec![script.clone()]);
                added.unread.iter_mut().for_each(|it| it.sentence = next);
                text.unread.append(&mut added.unread);
                text.sentences
                    .extend(added.sentences.pop().map(|it| (next, it.1)));
                script.number = next;
            }
        }
        text
    }

    pub fn script(&self, id: AbilityId) -> Option<&Script<V>> {
        self.scripts.iter().find(|it| it.id == id)
    }
}

fn unread<V: Vocabulary>(script: Option<&Script<V>>, sentence: usize, text: &str) -> Unread<V> {
    Unread {
        sentence,
        text: text.to_owned(),
        reach: script.and_then(|it| it.reach.clone()).unwrap_or_default(),
        when: script.and_then(|it| it.when.clone()),
        half: script.and_then(|it| it.half),
    }
}

/// How a card with these faces is read, for showing it. An ability has lapsed if no face has its
/// sentences.
pub fn reading_of<V: Vocabulary>(faces: &[&CardText<V>]) -> CardReading {
    let sentences = faces.iter().flat_map(|it| &it.sentences);
    let sentences = sentences.unique_by(|it| it.0).sorted_by_key(|it| it.0);
    let applies = |index: usize| {
        faces
            .iter()
            .any(|it| it.scripted.get(index).is_some_and(|it| it.1))
    };
    let scripted = faces.iter().take(1).flat_map(|it| &it.scripted).enumerate();
    let lapsed = scripted.filter(|(index, _)| !applies(*index));
    CardReading {
        sentences: sentences.map(|(_, it)| it.clone()).collect(),
        lapsed: lapsed.map(|(_, (says, _))| says.clone()).unique().collect(),
        dropped: faces.iter().map(|it| it.dropped).max().unwrap_or(0),
    }
}
