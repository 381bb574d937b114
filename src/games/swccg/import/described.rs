//! What a card's title, lore and game text say that it is, which the tables' lists often leave out.

use std::collections::BTreeSet;
use std::sync::LazyLock;

use regex::Regex;

use super::entry::{Entry, Printed};
use super::names::NAMES;
use crate::cards::key;
use crate::games::swccg::phrase::{holds_phrase, title_key};
use crate::games::swccg::printed::Kind;
use crate::games::swccg::text::holds_name;

/// The most words of a sentence that only lists what a character is.
const LONGEST_LIST: usize = 6;

/// Words that bring someone else into a sentence.
const PREPOSITIONS: [&str; 11] = [
    "of", "by", "the", "to", "from", "with", "at", "in", "on", "for", "as",
];

/// A card's words, as keys.
struct Wording {
    title: String,
    lore: String,
    text: String,
}

fn pattern(source: &str) -> Regex {
    Regex::new(source).expect("the pattern is well formed")
}

pub fn describe(traits: &mut BTreeSet<String>, entry: &Entry, face: &Printed) {
    let words = Wording {
        title: key(&entry.title()),
        lore: key(&face.lore),
        text: key(&face.gametext),
    };
    let found = match face.kind() {
        Kind::Character => [
            words.callings(),
            words.species(traits),
            words.squadrons(traits),
        ]
        .concat(),
        kind @ (Kind::Starship | Kind::Vehicle) => words.craft(kind),
        Kind::Weapon => words.equipment(),
        // A blaster scope is no blaster.
        Kind::Device => (words.equipment().into_iter())
            .filter(|it| title_key(&words.title).ends_with(it))
            .collect(),
        Kind::Effect if words.title.trim_end_matches(" (v)").ends_with("bounty") => {
            vec!["bounty".to_owned()]
        }
        _ => Vec::new(),
    };
    traits.extend(found);
}

/// Whether lore has this word whole, and neither as a possessive nor in a call sign.
fn says_of_someone(lore: &str, word: &str) -> bool {
    lore.match_indices(word).any(|(at, _)| {
        let (before, after) = (&lore[..at], &lore[at + word.len()..]);
        let is_call_sign = |colour: &String| before.trim_end().rsplit(' ').next() == Some(colour);
        !before.ends_with(char::is_alphabetic)
            && !after.starts_with(|c: char| c.is_alphabetic() || c == '\'')
            && !NAMES.squadrons.iter().any(is_call_sign)
    })
}

/// Whether a list says this of its character: the word opens it, follows a gender, or ends one of
/// its items. A rank must open an item, since others stand for what the character was or will be.
fn declares(list: &str, word: &str) -> bool {
    let is_rank = ["admiral", "captain", "commander", "general"].contains(&word);
    let items = list
        .trim_end_matches('.')
        .split(", ")
        .flat_map(|it| it.split(" and "));
    items.map(|it| it.trim_start_matches("and ")).any(|item| {
        let opens = item.trim_start_matches("female ").starts_with(word) || item.starts_with(word);
        says_of_someone(item, word)
            && if is_rank {
                item == word
            } else {
                opens || item.ends_with(word)
            }
    })
}

fn squadron(colour: &str) -> Option<String> {
    (NAMES.squadrons.iter().any(|it| it == colour)).then(|| format!("{colour} squadron"))
}

impl Wording {
    /// The short sentences that do nothing but say what a character is.
    fn lists(&self) -> Vec<&str> {
        let is_list = |sentence: &&str, most| {
            let mut words = sentence.split(' ');
            words.clone().count() <= most && !words.any(|it| PREPOSITIONS.contains(&it))
        };
        let lore = self.lore.split(". ").filter(|it| is_list(it, LONGEST_LIST));
        let text = self.text.split(". ").filter(|it| is_list(it, 2));
        lore.chain(text).collect()
    }

    fn callings(&self) -> Vec<String> {
        static AGENDAS: LazyLock<Regex> = LazyLock::new(|| pattern(r"agendas?: ([^.]*)"));
        let lists = self.lists();
        let titled = (NAMES.title_traits.iter()).filter(|it| holds_name(&self.title, it));
        let in_lore = (NAMES.lore_traits.iter()).filter(|it| says_of_someone(&self.lore, it));
        let declared = [
            &NAMES.title_traits,
            &NAMES.lore_traits,
            &NAMES.declared_traits,
        ];
        let declared = (declared.into_iter().flatten())
            .filter(|it| lists.iter().any(|list| declares(list, it)));
        let mut found: Vec<_> = titled.chain(in_lore).chain(declared).cloned().collect();
        if let Some(agendas) = AGENDAS.captures(&self.text) {
            found.extend(agendas[1].split(", ").map(|it| format!("{it} agenda")));
        }
        if holds_phrase(&self.text, "she pilots") {
            found.push("female".to_owned());
        }
        found
    }

    /// The species that it names first, unless its table gives it one.
    fn species(&self, known: &BTreeSet<String>) -> Vec<String> {
        let all = || NAMES.species.iter().chain(&NAMES.well_known_species);
        if known.contains("droid") || all().any(|it| known.contains(it)) {
            return Vec::new();
        }
        let lists = self.lists();
        let is_declared = |it: &&String| {
            holds_name(&self.title, it) || lists.iter().any(|list| declares(list, it))
        };
        let mentioned = (NAMES.species.iter()).filter(|it| holds_phrase(&self.lore, it));
        let first = || mentioned.min_by_key(|it| self.lore.find(it.as_str()));
        Vec::from_iter(all().find(is_declared).or_else(first).cloned())
    }

    /// A pilot or gunner is of a squadron that its title or lore names, or whose craft it flies.
    fn squadrons(&self, known: &BTreeSet<String>) -> Vec<String> {
        static NAMED: LazyLock<Regex> = LazyLock::new(|| pattern(r"\b(\w+) (?:squadron|\d)"));
        static FLOWN: LazyLock<Regex> =
            LazyLock::new(|| pattern(r"(?:piloting|aboard) (\w+) (?:squadron )?\d"));
        let flies = known.contains("pilot") || known.contains("gunner");
        let named = [&self.title, &self.lore].map(|it| NAMED.captures_iter(it));
        let all = named.into_iter().flatten();
        let colours = all.chain(FLOWN.captures_iter(&self.text));
        let found = colours.filter(|_| flies).filter_map(|it| squadron(&it[1]));
        found.chain(self.fleets()).collect()
    }

    /// The squadrons that have no call signs, and take in whatever names them.
    fn fleets(&self) -> impl Iterator<Item = String> {
        let is_named = |it: &&str| self.lore.contains(it) || self.title.contains(it);
        let fleets = ["death squadron", "phoenix squadron"].into_iter();
        fleets.filter(is_named).map(str::to_owned)
    }

    fn craft(&self, kind: Kind) -> Vec<String> {
        static CALL_SIGN: LazyLock<Regex> =
            LazyLock::new(|| pattern(r"^(\w+)[ -](?:\d|squadron|leader|fighter)"));
        let name = self.title.rsplit(" in ").next().unwrap_or_default();
        let mut found = self.equipment();
        found.extend(CALL_SIGN.captures(name).and_then(|it| squadron(&it[1])));
        found.extend(self.fleets());
        if kind == Kind::Vehicle && holds_phrase(&self.lore, "enclosed") {
            found.push("enclosed".to_owned());
        }
        let models = ["landspeeder", "medium transport"].into_iter();
        found.extend(
            models
                .filter(|it| holds_phrase(&self.lore, it))
                .map(str::to_owned),
        );
        if self.text.contains("has ship-docking capability") {
            found.push("ship-docking capability".to_owned());
        }
        found
    }

    fn equipment(&self) -> Vec<String> {
        let kinds = (NAMES.equipment.iter()).filter(|it| holds_phrase(&self.title, it));
        let makers = ["ewok", "jawa"].into_iter().filter(|it| {
            let is_weapon = self.text.contains("target");
            is_weapon && self.title.starts_with(it) || self.lore.contains(&format!("{it} weapon"))
        });
        (kinds.cloned())
            .chain(makers.map(|it| format!("{it} weapon")))
            .collect()
    }
}
