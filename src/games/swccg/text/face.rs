//! Reads the text of one face of a card: its sentences, their abilities, and what is left unread.

use std::sync::LazyLock;

use itertools::Itertools;
use regex::Regex;
use serde_json::{Value, json};

use super::draft::Parsed;
use super::lexicon::Lexicon;
use super::parser::Parser;
use super::subject::Subject;
use super::{passage, reach};
use crate::ability::Trigger;
use crate::cards::{self, Sentence, digest};
use crate::games::swccg::printed::Kind;
use crate::games::swccg::reading::Text;
use crate::games::swccg::vocabulary::Side;

/// Longer text is no card's, and is left unread.
const LONGEST: usize = 2_000;

fn pattern(source: &str) -> Regex {
    Regex::new(source).expect("the pattern is well formed")
}

/// The text without the marks that only style it.
fn tidy(text: &str) -> String {
    static QUOTED: LazyLock<Regex> = LazyLock::new(|| pattern(r"(^|[ (])'([^']+)'($|[ ),;:.])"));
    let plain = cards::plain(text)
        .replace(['{', '}'], "")
        .replace(" (•)", "")
        .replace('•', "");
    static SHIELDED: LazyLock<Regex> = LazyLock::new(|| pattern(r"\[(Immune to [^\]]*)\]"));
    let plain = SHIELDED.replace_all(&plain, "($1)");
    QUOTED.replace_all(&plain, "$1$2$3").into_owned()
}

/// A location's text, cut into each player's half.
fn halves(text: &str, kind: Kind) -> Vec<(Option<Side>, &str)> {
    static HEADING: LazyLock<Regex> = LazyLock::new(|| pattern(r"(?i)\b(Dark|Light):"));
    let headings: Vec<_> = HEADING
        .find_iter(text)
        .filter(|_| kind == Kind::Location)
        .collect();
    let mut parts = vec![(
        None,
        &text[..headings.first().map_or(text.len(), |it| it.start())],
    )];
    for (n, heading) in headings.iter().enumerate() {
        let side = if heading.as_str().starts_with(['D', 'd']) {
            Side::Dark
        } else {
            Side::Light
        };
        let end = headings.get(n + 1).map_or(text.len(), |next| next.start());
        parts.push((Some(side), &text[heading.end()..end]));
    }
    let is_blank = |text: &str| {
        ["", "-", "(none)", "blank"].contains(&&*text.trim_matches([' ', '.']).to_lowercase())
    };
    parts.retain(|(_, text)| !is_blank(text));
    parts
}

/// Whether a card that cannot fight deploys on another, and not just on the table.
fn is_hosted(card: &Subject, text: &str) -> bool {
    static HOSTED: LazyLock<Regex> = LazyLock::new(|| pattern(r"(?i)^[^.]*\bdeploy(s)? on "));
    let first = text.split(". ").next().unwrap_or(text);
    let attaches = HOSTED.is_match(first) && !first.contains("table");
    matches!(card.kind, Kind::Weapon | Kind::Device) || card.kind == Kind::Effect && attaches
}

/// Whether a sentence with this reading goes on with the action that an earlier one began.
pub fn is_sequel(reading: &str) -> bool {
    reading.starts_with("Part of the ")
}

/// What coverage figures count a sentence under.
fn topic(sentence: &str) -> &'static str {
    static IMMUNITY: LazyLock<Regex> =
        LazyLock::new(|| pattern(r"(?i)immun(e|ity) to ([^;]*(,| and) )?attrition"));
    if IMMUNITY.is_match(sentence) {
        "immunity"
    } else {
        "other"
    }
}

pub fn read(lexicon: &Lexicon, card: &Subject, printed: &str) -> (Text, Vec<Sentence>) {
    let (mut abilities, mut listed, tidied) = (Vec::<Value>::new(), Vec::new(), tidy(printed));
    for (half, part) in halves(&tidied, card.kind) {
        let sentences = cards::sentences(part);
        let parser = Parser::new(lexicon, card, is_hosted(card, part));
        let mut parsed = match card.is_readable() {
            _ if part.len() > LONGEST => Vec::new(),
            true => passage::read_all(&parser, &sentences),
            false => passage::read_immunities(&parser, &sentences),
        }
        .into_iter();
        // The abilities of the last sentence that began an action.
        let mut action = 0..0;
        for &sentence in &sentences {
            let found = parsed.next().unwrap_or(Parsed {
                left: sentence,
                ..Parsed::default()
            });
            let text = half.map_or(sentence.to_owned(), |side| format!("{side}: {sentence}"));
            let own = found
                .drafts
                .iter()
                .map(|it| it.finish(half))
                .collect::<Option<Vec<_>>>();
            let mut is_read = own.is_some() && found.left.is_empty();
            let (first, own) = (abilities.len(), own.unwrap_or_default().concat());
            let said = own
                .iter()
                .filter_map(|it| it["says"].as_str())
                .unique()
                .join(" ");
            abilities.extend(own);
            let mut named = first..abilities.len();
            if found.drafts.is_empty() && is_sequel(found.gloss) {
                (is_read, named) = (!action.is_empty(), action.clone());
            } else if found.drafts.iter().any(|it| it.on != Trigger::Always) {
                action = named.clone();
            }
            for ability in &mut abilities[named] {
                let earlier = ability["sentence"].as_array().cloned().unwrap_or_default();
                ability["sentence"] = earlier.into_iter().chain([digest(&text).into()]).collect();
            }
            let reading = is_read.then(|| {
                if said.is_empty() {
                    found.gloss.to_owned()
                } else {
                    said
                }
            });
            listed.push(Sentence {
                text,
                reading,
                topic: topic(sentence).to_owned(),
            });
        }
    }
    abilities.extend(left_to_a_judge(card, &listed));
    (
        Text {
            abilities,
            only: None,
        },
        listed,
    )
}

/// The half of a location that a listed sentence is on, and its own words.
fn unheaded<'s>(card: &Subject, text: &'s str) -> (Option<Side>, &'s str) {
    let on = |side: Side| Some((Some(side), text.strip_prefix(&format!("{side}: "))?));
    let headed = on(Side::Dark).or_else(|| on(Side::Light));
    headed
        .filter(|_| card.kind == Kind::Location)
        .unwrap_or((None, text))
}

/// The abilities that stand for a face's unread sentences, each with its reach.
pub fn left_to_a_judge(card: &Subject, sentences: &[Sentence]) -> Vec<Value> {
    let mut abilities = Vec::new();
    let half_of = |it: &Sentence| unheaded(card, &it.text).0;
    for part in sentences.chunk_by(|a, b| half_of(a) == half_of(b)) {
        if part.iter().all(|it| it.reading.is_some()) {
            continue;
        }
        let texts = part
            .iter()
            .map(|it| unheaded(card, &it.text).1)
            .collect_vec();
        let found = part.iter().zip(reach::recognise(card, &texts));
        for (sentence, reaches) in found.filter(|(it, _)| it.reading.is_none()) {
            abilities.extend(reaches.into_iter().map(|mut reach| {
                let when = reach.as_object_mut().and_then(|it| it.remove("when"));
                let mut ability = json!({
                    "sentence": digest(&sentence.text), "says": "It is not read.", "on": "judge",
                    "half": half_of(sentence), "when": when, "reach": reach,
                });
                ability
                    .as_object_mut()
                    .into_iter()
                    .for_each(|it| it.retain(|_, it| !it.is_null()));
                ability
            }));
        }
    }
    abilities
}

/// The back of a character or craft has figures and types of its own, which the tables of release
/// 0.1.0 did not keep.
pub fn other_figures(card: &Subject) -> Option<Value> {
    let says = "This side of the card has figures of its own.";
    (card.fights()).then(
        || json!({ "sentence": "none", "says": says, "on": "judge", "reach": { "cards": "here" } }),
    )
}

/// Shares out the sentences of a double-sided card, the first `on_front` of which are its front's.
/// What the front says for the remainder of the game stays in force on the back.
pub fn join_faces((front, back): (&mut Text, &mut Text), sentences: &[Sentence], on_front: usize) {
    let ends = |at: &usize| {
        ["While this side", "Flip this"]
            .iter()
            .any(|it| sentences[*at].text.starts_with(it))
    };
    let from = (0..on_front).skip_while(|&at| !sentences[at].text.contains("remainder of game"));
    let lasting = from.take_while(|at| !ends(at)).collect_vec();
    let digests = lasting
        .iter()
        .map(|&at| digest(&sentences[at].text))
        .collect_vec();
    let lasts = |ability: &&Value| {
        let first = ability["sentence"].get(0).unwrap_or(&ability["sentence"]);
        digests.iter().any(|it| first == it)
    };
    back.abilities
        .extend(front.abilities.iter().filter(lasts).cloned());

    back.only = Some(
        lasting
            .into_iter()
            .chain(on_front..sentences.len())
            .collect(),
    );
    front.only = Some((0..on_front).collect());
}
