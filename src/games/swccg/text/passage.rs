//! A card's sentences in their order, where one bears on the reading of the next.

use std::sync::LazyLock;

use regex::Regex;

use super::code::{all, not};
use super::draft::{Draft, Effect, Parsed};
use super::parser::Parser;
use crate::ability::Trigger;
use crate::games::swccg::printed::Kind;

/// Whether a sentence goes on describing an action that the one before it began.
fn carries_on(sentence: &str) -> bool {
    static SEQUEL: LazyLock<Regex> = LazyLock::new(|| {
        let pattern = r"^(Draw |Otherwise|Target|That |Those |Card |Then|Subtract|Add \d|Opponent draws|Both players draw|Player with|Shuffle|Reshuffle|If (destiny|total|successful|unsuccessful|so|not|it is|they|guessed|target|card)\b)";
        Regex::new(pattern).expect("the pattern is well formed")
    });
    SEQUEL.is_match(sentence)
}

pub fn read_all<'t>(start: &Parser<'t>, sentences: &[&'t str]) -> Vec<Parsed<'t>> {
    if start.is(Kind::Interrupt) {
        let begins = |it: &str| {
            ["OR ", "USED:", "LOST:", "STARTING:"]
                .iter()
                .any(|word| it.starts_with(word))
        };
        // After "choose:", what is said of the first function holds for those that follow it.
        let shared = sentences
            .iter()
            .any(|it| it.contains("choose:") || it.contains("following:"));
        let functions = sentences.chunk_by(|_, next| shared || !begins(next));
        let mut read = functions
            .flat_map(|it| function(start, it))
            .collect::<Vec<_>>();
        confine_immunities(sentences, &mut read);
        return read;
    }
    let (mut parser, mut read) = (start.clone(), Vec::<Parsed>::new());
    while let Some(&sentence) = sentences.get(read.len()) {
        if let Some(shot) = parser.shot(&sentences[read.len()..]) {
            read.extend(shot);
            continue;
        }
        if let Some(both) = targeted(&parser, &sentences[read.len()..]) {
            read.extend(both);
            continue;
        }
        let mut p = parser.over(sentence);
        // What carries on from an unread sentence may share its conditions.
        let follows = p.skip("also ,?")
            && read
                .last()
                .is_some_and(|it| !it.left.is_empty() && !it.left.starts_with("Once "));
        let alternative = sentences[..=read.len()]
            .iter()
            .any(|it| it.starts_with("OR "));
        // An Effect that is relocated later may do nothing until then.
        let moved = |it: &Parsed| it.left.contains("relocate") && !it.left.contains("may ");
        let staged = start.is(Kind::Effect) && read.iter().any(moved);
        let found = if follows || alternative || staged {
            None
        } else {
            p.sentence()
        };
        parser.variable = p.variable.filter(|_| found.is_some()).or(parser.variable);
        if let Some((earlier, later)) = read
            .last_mut()
            .zip(found.as_ref())
            .filter(|_| sentence.starts_with("If "))
        {
            supersede(earlier, later);
        }
        read.push(found.unwrap_or(Parsed {
            left: sentence,
            ..Parsed::default()
        }));
    }
    read
}

/// An Interrupt's immunity covers the text before it, back to the last heading such as "LOST:".
/// Unless that is all that the card does in a game, it belongs to those actions alone.
fn confine_immunities<'t>(sentences: &[&'t str], read: &mut [Parsed<'t>]) {
    let heading = |at: usize| {
        ["USED:", "LOST:", "STARTING:"]
            .iter()
            .any(|it| sentences[at].starts_with(it))
    };
    let end = sentences
        .iter()
        .position(|it| it.starts_with("STARTING:"))
        .filter(|&at| at > 0);
    let end = end.unwrap_or(sentences.len());
    for at in 0..sentences.len() {
        let title = |draft: &Draft| match &draft.effects[..] {
            [Effect::ImmuneTo(title)] => Some(title.clone()),
            _ => None,
        };
        let titles: Vec<_> = read[at].drafts.iter().filter_map(title).collect();
        let start = (0..at).rfind(|&it| heading(it)).unwrap_or(0);
        let is_whole =
            start == 0 && !(at..end).any(|it| heading(it) || sentences[it].starts_with("OR "));
        if titles.is_empty() || is_whole {
            continue;
        }
        let is_plain = read[at].drafts.iter().all(|it| all(&it.when) == "true");
        let is_read = is_plain && read[start..at].iter().all(|it| it.left.is_empty());
        let actions = read[start..at].iter_mut().flat_map(|it| &mut it.drafts);
        for action in actions.filter(|it| is_plain && it.on == Trigger::Play) {
            action.safe_from.extend(titles.clone());
        }
        read[at] = match is_read {
            true => Parsed {
                gloss: "Part of the action above.",
                ..Parsed::default()
            },
            false => Parsed {
                left: sentences[at],
                ..Parsed::default()
            },
        };
    }
}

/// The immunities of a card whose other text is never read.
pub fn read_immunities<'t>(start: &Parser<'t>, sentences: &[&'t str]) -> Vec<Parsed<'t>> {
    let read = |&sentence| {
        let immunity = start
            .over(sentence)
            .idle()
            .filter(|it| !it.drafts.is_empty());
        immunity.unwrap_or(Parsed {
            left: sentence,
            ..Parsed::default()
        })
    };
    sentences.iter().map(read).collect()
}

/// An action that chooses its target in one sentence, and says what befalls it in the next.
fn targeted<'t>(start: &Parser<'t>, sentences: &[&str]) -> Option<[Parsed<'t>; 2]> {
    let [first, second, rest @ ..] = sentences else {
        return None;
    };
    let goes_on = rest.first().is_some_and(|it| carries_on(it));
    if !start.card.fights()
        || goes_on
        || !first.contains(" target ")
        || !second.starts_with("Target")
    {
        return None;
    }
    let joined = format!("{}; {second}", first.trim_end_matches('.'));
    let found = Parser::new(start.lexicon, start.card, start.hosted)
        .over(&joined)
        .sentence()?;
    let (drafts, gloss) = (found.drafts, "Part of the action above.");
    found.left.is_empty().then(|| {
        [
            Parsed {
                drafts,
                ..Parsed::default()
            },
            Parsed {
                gloss,
                ..Parsed::default()
            },
        ]
    })
}

/// In "Power is +1. If on a planet, power is +2", the second number takes the place of the first.
fn supersede(earlier: &mut Parsed, later: &Parsed) {
    let added = |it: &Draft| match it.effects[..] {
        [Effect::Add(figure, _)] => Some((figure, it.to.clone(), it.side)),
        _ => None,
    };
    for draft in earlier.drafts.iter_mut().filter(|it| it.when.is_empty()) {
        let own = added(draft);
        let other = later
            .drafts
            .iter()
            .find(|it| own.is_some() && added(it) == own);
        draft.when.extend(other.map(|it| not(&all(&it.when))));
    }
}

/// One function of an Interrupt is read whole, or not at all.
fn function<'t>(start: &Parser<'t>, sentences: &[&'t str]) -> Vec<Parsed<'t>> {
    let idle = |sentence| start.over(sentence).idle();
    let working: Vec<_> = sentences
        .iter()
        .copied()
        .filter(|&it| idle(it).is_none())
        .collect();
    let mut action = start.clone().interrupt(&working);
    let understood = action.is_some();
    let parsed = sentences.iter().map(|&sentence| match idle(sentence) {
        Some(idle) => idle,
        None if understood => Parsed {
            drafts: Vec::from_iter(action.take()),
            gloss: "Part of the action above.",
            left: "",
        },
        None => Parsed {
            left: sentence,
            ..Parsed::default()
        },
    });
    parsed.collect()
}
