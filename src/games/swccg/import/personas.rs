//! Who and what a card is, and which permanent pilots and weapons are part of it.

use std::sync::LazyLock;

use itertools::Itertools;
use regex::Regex;

use super::entry::Entry;
use super::names::NAMES;
use crate::cards::{self, key};
use crate::games::swccg::phrase::holds_phrase;
use crate::games::swccg::printed::{Facts, Kind};
use crate::games::swccg::text::holds_name;

fn pattern(source: &str) -> Regex {
    Regex::new(source).expect("the pattern is well formed")
}

/// Gives a card its personas and its permanent parts.
pub fn name(facts: &mut Facts, entry: &Entry, kind: Kind) {
    let (title, text) = (key(&entry.title()), entry.texts().0);
    let fights = matches!(kind, Kind::Character | Kind::Starship | Kind::Vehicle);
    // The tables also give a starship's persona to its sites.
    if !fights && !matches!(kind, Kind::Weapon | Kind::Device) {
        return;
    }
    let weapon = permanent_weapon(text).filter(|_| fights);
    let is_weapon = |name: &String| {
        let is_owned = name.contains("'s ") || name.contains("s' ");
        kind == Kind::Character && is_owned || Some(name) == weapon.as_ref()
    };
    let listed = entry.personas.iter().map(|it| key(it));
    let (weapons, mut personas): (Vec<_>, Vec<_>) = listed.partition(is_weapon);
    if NAMES
        .namesakes
        .iter()
        .any(|it| holds_name(&title, &key(it)))
    {
        facts.traits.insert("namesake".to_owned());
    } else if fights {
        let fits = |names: &&Vec<String>| names.iter().any(|it| holds_name(&title, &key(it)));
        personas.extend(NAMES.personas.iter().filter(fits).map(|it| key(&it[0])));
    }
    facts.personas = personas.into_iter().unique().collect();
    facts.contains = unique_parts(text).chain(weapons).unique().collect();
    if let Some(weapon) = weapon {
        arm(facts, weapon);
    }
}

/// The unique pilots and weapons that the text names as permanent parts of a card.
fn unique_parts(text: &str) -> impl Iterator<Item = String> {
    static NAMED: LazyLock<Regex> =
        LazyLock::new(|| pattern(r"•([^•,(:;]+?)(?:,| \(|:|;| and | who |\. |\.$|$)"));
    let sentences = cards::sentences(text).into_iter();
    let permanent = sentences.filter(|it| it.starts_with("Permanent "));
    let names = permanent.flat_map(|it| NAMED.captures_iter(it));
    names.map(|it| key(&it[1]))
}

fn permanent_weapon(text: &str) -> Option<String> {
    static NAMED: LazyLock<Regex> =
        LazyLock::new(|| pattern(r"Permanent weapons? (?:is|are) ([^(.,]+)"));
    NAMED.captures(text).map(|it| key(&it[1]))
}

/// The tables list a permanent weapon's kinds among its bearer's characteristics.
fn arm(facts: &mut Facts, name: String) {
    let is_its = |kind: &&String| {
        let is_listed = facts.traits.contains(*kind);
        holds_phrase(&name, kind) || is_listed && facts.traits.contains("character")
    };
    let mut kinds = NAMES.equipment.iter().filter(is_its).cloned().collect_vec();
    let wider = kinds.iter().filter_map(|it| NAMES.implied.get(it));
    kinds.extend(wider.flatten().cloned().collect_vec());
    if facts.traits.contains("character") {
        facts.traits.retain(|it| !kinds.contains(it));
    }
    facts.traits.insert("permanent weapon".to_owned());
    facts.weapon = [name].into_iter().chain(kinds).unique().collect();
}
