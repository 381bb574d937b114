//! The traits and titles in scripts that no card has. A script would misread its card without a sign.

use std::collections::{BTreeSet, HashMap};
use std::sync::{Arc, LazyLock};

use itertools::Itertools;
use regex::Regex;
use serde_json::Value;

use super::card::Face;
use super::phrase::{holds_phrase, title_key};
use super::printed::{Facts, Kind};
use super::vocabulary::Trait;
use crate::cards;
use crate::rulings::{Edition, Problem, Version};

/// The traits that only the rules or a card's text give.
const GIVEN: [&str; 4] = ["nighttime", "shielded", "plays as used", "plays as lost"];

/// A word, with the name of the formula or the key that it is given to.
type Use = (String, String);

/// Collects the words of one ability. `key` is the one that this part of it stands under.
fn collect(key: &str, written: &Value, found: &mut Vec<Use>) {
    static CALL: LazyLock<Regex> = LazyLock::new(|| {
        let pattern = r#"\.(\w+)\(\s*(?:'((?:[^'\\]|\\.)*)'|"((?:[^"\\]|\\.)*)")\s*\)"#;
        Regex::new(pattern).expect("the pattern is well formed")
    });
    match (key, written) {
        ("says" | "judge", _) => {}
        (_, Value::Object(fields)) => fields.iter().for_each(|(key, it)| collect(key, it, found)),
        (_, Value::Array(items)) => items.iter().for_each(|it| collect(key, it, found)),
        ("is" | "gain" | "lose" | "immune-to" | "safe-from" | "despite", Value::String(word)) => {
            found.push((key.to_owned(), word.clone()));
        }
        (_, Value::String(formula)) => found.extend(CALL.captures_iter(formula).map(|call| {
            let quoted = call.get(2).or(call.get(3)).map_or("", |it| it.as_str());
            (call[1].to_owned(), quoted.replace('\\', ""))
        })),
        _ => {}
    }
}

fn uses(ability: &Value) -> impl Iterator<Item = Use> {
    let mut found = Vec::new();
    collect("", ability, &mut found);
    let each = found
        .into_iter()
        .flat_map(|(way, word)| match word.parse::<Trait>() {
            Ok(tests) if way == "is" => tests
                .names()
                .map(|it| (way.clone(), it.to_owned()))
                .collect(),
            _ => vec![(way, cards::key(&word))],
        });
    each.unique()
}

struct Index {
    faces: Vec<Face>,
    traits: BTreeSet<String>,
}

impl Index {
    /// `None` unless tables have been imported that have all the traits.
    fn of(edition: &Edition) -> Option<Self> {
        let tables = edition.pools().iter().map(|it| &it.table);
        let rows = tables.flat_map(|table| (0..table.len()).filter_map(|at| table.get(at).ok()));
        let faces = rows.filter_map(|card| {
            let facts: Facts = serde_json::from_value(Value::Object(card.facts)).ok()?;
            Some(Face {
                kind: Kind::of(&facts),
                key: title_key(&card.title),
                facts,
                ..Face::default()
            })
        });
        let faces = faces.collect_vec();
        let abilities = edition
            .versions()
            .iter()
            .flat_map(|it| it.abilities.as_deref().into_iter().flatten());
        let gained = abilities
            .flat_map(uses)
            .filter(|it| it.0 == "gain")
            .map(|it| it.1);
        let printed = faces.iter().flat_map(|it| it.facts.traits.iter().cloned());
        let traits = printed
            .chain(gained)
            .chain(GIVEN.map(str::to_owned))
            .collect();
        (faces.iter().any(|it| it.facts.lore.is_some())).then_some(Self { faces, traits })
    }

    /// What no card is, if the word fits none.
    fn fault(&self, (way, word): &Use) -> Option<String> {
        let some = |fits: &dyn Fn(&Face) -> bool| self.faces.iter().any(fits);
        let is_named = |face: &Face| face.is_named(word, false) || face.is_named(word, true);
        let (is_known, what) = match way.as_str() {
            "is" | "lose" => (self.traits.contains(word), "card has the trait"),
            "named" => (some(&is_named), "card but a character is named"),
            "person" => (
                some(&|it| it.kind == Kind::Character && it.bears_name(word)),
                "character is named",
            ),
            "embodies" => (some(&|it| it.embodies(word)), "card embodies"),
            "mentions" => (some(&|it| it.mentions(word)), "title has the words"),
            "on" | "system" => {
                let is_place = |it: &Face| match it.kind {
                    Kind::Location => holds_phrase(&it.key, word),
                    _ => way == "system" && it.is_craft() && is_named(it),
                };
                (some(&is_place), "place is named")
            }
            "immune-to" | "immune_to" | "always_immune" | "safe-from" | "safe_from" | "despite" => {
                let title = title_key(word);
                (some(&|it| it.has_title(&title)), "card has the title")
            }
            _ => return None,
        };
        (!is_known).then(|| format!("no {what} \"{word}\""))
    }
}

pub fn unknown_words(edition: &Edition, versions: &[Arc<Version>]) -> Vec<(Arc<Version>, Problem)> {
    let index = LazyLock::new(|| Index::of(edition));
    let (mut faults, mut problems) = (HashMap::new(), Vec::new());
    for version in versions {
        for (at, ability) in version
            .abilities
            .as_deref()
            .into_iter()
            .flatten()
            .enumerate()
        {
            for word in uses(ability) {
                let fault = (faults.entry(word)).or_insert_with_key(|it| index.as_ref()?.fault(it));
                let problem = |fault| {
                    (
                        version.clone(),
                        version.problem(&format!("ability.{at}"), fault),
                    )
                };
                problems.extend(fault.clone().map(problem));
            }
        }
    }
    problems
}
