//! GEMP's card database, which may be given with the tables to fill in their personas and
//! characteristics.

use std::collections::HashMap;

use serde::Deserialize;

use super::entry::Entry;
use crate::games::swccg::printed::Facts;

/// Parts of the keywords that only that program has a use for.
const INTERNAL: [&str; 5] = ["DEPLOYS_ON", "_THAT_", "CAN_", "FORCE_DRAIN", "MARKER_"];

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Blueprint {
    pub card_id: String,
    #[serde(default)]
    personas: Vec<String>,
    #[serde(default)]
    keywords: Vec<String>,
    species: Option<String>,
}

/// What two spellings of a word share: `OBIWAN` and `obi-wan`.
fn letters(word: &str) -> String {
    let letters = word.chars().filter(char::is_ascii_alphanumeric);
    letters.map(|it| it.to_ascii_lowercase()).collect()
}

pub fn add(cards: &mut [(&Entry, Facts)], blueprints: &HashMap<String, Blueprint>) {
    if blueprints.is_empty() {
        return;
    }
    let known = (cards.iter()).flat_map(|(_, it)| it.traits.iter().chain(&it.personas));
    let spellings: HashMap<_, _> = known.map(|it| (letters(it), it.clone())).collect();
    let spelt = |word: &String| {
        let plain = || word.replace('_', " ").trim().to_lowercase();
        spellings.get(&letters(word)).cloned().unwrap_or_else(plain)
    };
    for (entry, facts) in cards {
        let Some(blueprint) = blueprints.get(&entry.gemp_id) else {
            continue;
        };
        let keywords = blueprint.keywords.iter().chain(&blueprint.species);
        let keywords = keywords.filter(|it| !INTERNAL.iter().any(|part| it.contains(part)));
        facts.traits.extend(keywords.map(spelt));
        for persona in blueprint.personas.iter().map(spelt) {
            if !facts.personas.contains(&persona) {
                facts.personas.push(persona);
            }
        }
    }
}
