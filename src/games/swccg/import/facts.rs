//! A card's facts, from its entry.

use itertools::Itertools;

use super::entry::{Entry, Printed, Value};
use super::names::NAMES;
use super::{personas, traits};
use crate::cards::{self, key};
use crate::games::swccg::number::Num;
use crate::games::swccg::phrase::holds_phrase;
use crate::games::swccg::printed::{Facts, Kind};
use crate::games::swccg::text::holds_name;
use crate::games::swccg::vocabulary::Side;

/// The ability from which a character is a Jedi, or a Dark Jedi.
const JEDI: i64 = 6;

fn number(value: &Option<Value>) -> Option<Num> {
    value.as_ref()?.to_string().parse().ok()
}

/// The facts of one side of a card.
pub fn facts(entry: &Entry, face: &Printed) -> Facts {
    let written = |value: &Option<Value>| value.iter().join("");
    let marks = |mark| {
        let count = face.uniqueness.iter().flat_map(|it| it.matches(mark));
        u8::try_from(count.count()).unwrap_or(u8::MAX)
    };
    let (ferocity, ferocity_draws) = ferocity(&written(&face.ferocity));
    let mut facts = Facts {
        side: entry.side,
        traits: traits::traits(entry, face),
        copies: Some(marks("*")).filter(|&dots| dots > 0),
        diamonds: marks("<>"),
        destiny: (written(&face.destiny).split(" or "))
            .filter_map(|it| it.parse().ok())
            .collect(),
        power: number(&face.power),
        ability: number(&face.ability).unwrap_or_default(),
        armor: number(&face.armor),
        maneuver: number(&face.maneuver),
        defense: special_defense(face),
        hyperspeed: number(&face.hyperspeed),
        landspeed: number(&face.landspeed),
        deploy: number(&face.deploy),
        forfeit: number(&face.forfeit),
        parsec: number(&face.parsec),
        politics: number(&face.politics).unwrap_or_default(),
        ferocity,
        ferocity_draws,
        lore: Some(cards::plain(&face.lore)),
        ..Facts::default()
    };
    let mut species = NAMES.species.iter().chain(&NAMES.well_known_species);
    facts.species = species.find(|it| facts.traits.contains(*it)).cloned();
    personas::name(&mut facts, entry, face.kind());
    match face.kind() {
        Kind::Location => locate(&mut facts, face, &entry.title()),
        Kind::Starship | Kind::Vehicle => facts.matching = entry.matching.clone(),
        Kind::Weapon => facts.matching = entry.matching_weapon.clone(),
        Kind::Character if facts.ability >= Num::whole(JEDI) => {
            facts.traits.insert(match entry.side {
                Side::Dark => "dark jedi".to_owned(),
                Side::Light => "jedi".to_owned(),
            });
        }
        _ => {}
    }
    facts
}

/// The fixed part of a ferocity such as `6 + two destiny`, and the destinies that go on it.
fn ferocity(written: &str) -> (Option<Num>, u8) {
    let drawn = [("two destiny", 2), ("destiny", 1)];
    let found = drawn.into_iter().find(|it| written.contains(it.0));
    let Some((words, draws)) = found else {
        return (written.parse().ok(), 0);
    };
    let rest = written.replace(words, "").replace(['+', ' '], "");
    let fixed = match rest.is_empty() {
        true => Some(Num::ZERO),
        false => rest.parse().ok(),
    };
    (fixed, draws)
}

/// A defense value that has a name of its own, which the tables give with its number.
fn special_defense(face: &Printed) -> Option<Num> {
    let values = (face.extra_text.iter()).filter_map(|it| it.rsplit_once([' ', ':']));
    values.filter_map(|(_, value)| value.parse().ok()).max()
}

fn locate(facts: &mut Facts, face: &Printed, title: &str) {
    let name = key(title);
    facts.icons = [face.dark_side_icons, face.light_side_icons];
    let place = title.split([':', '(']).next().unwrap_or(title).trim();
    let generic = face.title.starts_with("<>");
    let system = NAMES.systems.get(place).map_or(place, String::as_str);
    facts.system = (!generic).then(|| system.to_owned());
    let ordinal = (name.split_once(" marker")).and_then(|(it, _)| it.rsplit([' ', '(']).next());
    facts.marker = ordinal
        .and_then(|it| it.trim_end_matches(char::is_alphabetic).parse().ok())
        .unwrap_or_default();
    let kinds = NAMES.site_kinds.iter().filter(|it| holds_name(&name, it));
    let groups = (NAMES.site_groups.iter())
        .filter(|(_, words)| words.iter().any(|it| holds_phrase(&name, it)))
        .filter(|(group, _)| !group.ends_with("site") || facts.traits.contains("site"))
        .filter(|(group, _)| !group.ends_with("sector") || facts.traits.contains("sector"));
    let mut found = kinds.chain(groups.map(|it| it.0)).cloned().collect_vec();
    let is_barred = is_never_a_battleground(title);
    let plain = [
        (NAMES.secluded.iter().any(|it| it == place), "secluded"),
        (generic, "generic"),
        (is_barred, "never a battleground"),
        (!is_barred && !facts.icons.contains(&0), "battleground"),
    ];
    found.extend(plain.iter().filter(|it| it.0).map(|it| it.1.to_owned()));
    facts.traits.extend(found);
}

/// Whether the rules keep this location from being a battleground, whatever its icons.
pub fn is_never_a_battleground(title: &str) -> bool {
    let name = key(title);
    (NAMES.never_battlegrounds.iter()).any(|it| holds_name(&name, &key(it)))
}
