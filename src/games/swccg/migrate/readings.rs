//! The readings of a card table that release 0.1.0 imported.
//!
//! They tie no ability to its sentence, so that is found again from what the abilities say. Their
//! unread sentences were sorted by keywords, so each is given its reach afresh.

use itertools::Itertools;
use serde_json::{Value, json};

use super::abilities::{ability, reach};
use crate::cards::{Card, Sentence, digest};
use crate::games::swccg::import;
use crate::games::swccg::printed::Facts;
use crate::games::swccg::reading::{Reading, Text};
use crate::games::swccg::text::{self, Subject};

/// Adds what that release worked out from a title while it decided.
pub fn facts(title: &str, facts: &mut Facts) {
    if facts.traits.contains("location") && import::is_never_a_battleground(title) {
        facts.traits.insert("never a battleground".to_owned());
    }
    if facts.traits.contains("marker") && facts.marker == 0 {
        let digit = title.chars().find_map(|it| it.to_digit(10));
        facts.marker = digit.and_then(|it| it.try_into().ok()).unwrap_or_default();
    }
}

/// The sentences of an old face that it did not read.
fn unread(old: &Value) -> impl Iterator<Item = &Value> + Clone {
    old["unread"].as_array().into_iter().flatten()
}

/// Converts a face's abilities, and gives the places of the sentences that they stand for.
fn convert(text: &mut Text, sentences: &[Sentence]) -> Result<Vec<usize>, String> {
    let (mut abilities, mut places, mut next) = (Vec::new(), Vec::new(), 0);
    for (place, old) in text.abilities.iter().enumerate() {
        let mut own =
            ability(old, place).ok_or("its reading is in no vocabulary that gavel knows")?;
        let (says, half) = (
            old["says"].as_str().unwrap_or_default(),
            old["half"].as_str(),
        );
        let in_half = |at: &usize| half.is_none_or(|it| sentences[*at].text.starts_with(it));
        let order = (next..sentences.len()).chain(0..next).filter(in_half);
        let says_it = |at: &usize| {
            sentences[*at]
                .reading
                .as_ref()
                .is_some_and(|it| it.contains(says))
        };
        // Immunity that opens a sentence was applied although the rest was unread.
        let opens =
            |at: &usize| sentences[*at].reading.is_none() && sentences[*at].text.contains("mmun");
        if let Some(first) = order
            .clone()
            .find(says_it)
            .or_else(|| order.clone().find(opens))
        {
            let goes_on = |at: &usize| {
                sentences[*at]
                    .reading
                    .as_deref()
                    .is_some_and(text::is_sequel)
            };
            let all = [first]
                .into_iter()
                .chain((first + 1..sentences.len()).take_while(goes_on));
            let digests = all
                .clone()
                .map(|at| digest(&sentences[at].text))
                .collect_vec();
            own.iter_mut()
                .for_each(|it| it["sentence"] = json!(digests));
            places.extend(all);
            next = first;
        }
        abilities.append(&mut own);
    }
    text.abilities = abilities;
    Ok(places)
}

fn face(
    card: &Subject,
    old: &Value,
    text: &mut Text,
    sentences: &[Sentence],
) -> Result<Vec<usize>, String> {
    let mut places = convert(text, sentences)?;
    let is_own = |it: &Sentence| {
        unread(old).any(|own| {
            own["text"]
                .as_str()
                .is_some_and(|own| it.text.ends_with(own))
        })
    };
    places.extend(sentences.iter().positions(is_own));
    let places = places.into_iter().sorted().dedup().collect_vec();
    let own = places.iter().map(|&at| sentences[at].clone()).collect_vec();
    text.abilities.extend(text::left_to_a_judge(card, &own));
    Ok(places)
}

pub fn reading(
    card: &Card,
    facts: &Facts,
    reading: &mut Reading,
    sentences: &mut Vec<Sentence>,
) -> Result<(), String> {
    let (old, kind) = (&card.reading, card.kind.parse().unwrap_or_default());
    if card.text.is_empty() {
        // A built-in card has only our own words for what it lacks.
        sentences.clear();
        let judged = unread(&old["front"])
            .map(|it| json!({ "says": it["text"], "on": "judge", "reach": reach(it) }));
        convert(&mut reading.front, &[])?;
        reading
            .front
            .abilities
            .extend(judged.zip(0..).map(|(mut it, n)| {
                it["id"] = json!(format!("unread.{n}"));
                it
            }));
        return Ok(());
    }
    let subject = Subject::new(&card.title, kind, facts);
    let on_front = face(&subject, &old["front"], &mut reading.front, sentences)?;
    if let Some(back) = &mut reading.back {
        let on_back = face(&subject, &old["back"], back, sentences)?;
        let is_front = |at: &usize| on_front.contains(at) || !on_back.contains(at);
        reading.front.only = Some((0..sentences.len()).filter(is_front).collect());
        back.only = Some(on_back);
        back.abilities.extend(text::other_figures(&subject));
    }
    for (index, earlier) in reading.earlier.iter_mut().enumerate() {
        let old = &old["earlier"][index]["text"];
        let texts = unread(old).filter_map(|it| it["text"].as_str());
        earlier.sentences = texts
            .map(|it| Sentence {
                text: it.to_owned(),
                ..Sentence::default()
            })
            .collect();
        face(
            &Subject::new(&card.title, kind, &earlier.facts),
            old,
            &mut earlier.text,
            &earlier.sentences,
        )?;
    }
    Ok(())
}
