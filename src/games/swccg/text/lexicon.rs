//! The words that the imported cards give meaning to: traits, people, titles and places.

use std::collections::{HashMap, HashSet};

use super::subject::Subject;
use crate::games::swccg::printed::Kind;

/// Words that are no name by themselves, and begin or end none.
const SMALL_WORDS: [&str; 10] = [
    "a", "an", "the", "of", "in", "and", "&", "with", "on", "your",
];

/// Icons that share a word with something else, and so count only in brackets.
const ONLY_IN_BRACKETS: [&str; 5] = ["vader", "sidious", "skywalker", "presence", "maintenance"];

/// Words of a title that stand, in game text, for others than those who bear it.
const NOT_NAMES: [&str; 2] = ["skywalker", "rep"];

#[derive(Default)]
pub struct Lexicon {
    /// Each trait, with the cards that have it, in rising order.
    traits: HashMap<String, Vec<usize>>,
    people: HashSet<String>,
    craft: HashSet<String>,
    titles: HashSet<String>,
    places: HashSet<String>,
    sites: HashSet<String>,
    weapons: HashSet<String>,
    asides: HashSet<String>,
    /// Every run of words with which some entry begins and goes on.
    openings: HashSet<String>,
}

/// What a run of words can name.
#[derive(Clone, Copy, PartialEq)]
pub enum Named {
    Person,
    Thing,
}

/// Whether a title has this name among its words. A possessive is not the name, and neither is
/// what follows "with".
pub fn holds_name(title: &str, name: &str) -> bool {
    let title = title
        .split(" with ")
        .next()
        .filter(|_| !name.contains(" with "))
        .unwrap_or(title);
    let inside = |c: char| c.is_alphanumeric() || c == '-';
    title.match_indices(name).any(|(at, _)| {
        let (before, after) = (&title[..at], &title[at + name.len()..]);
        let phrase = after.split([',', '(']).next().unwrap_or(after);
        let owns = phrase
            .split(" in ")
            .next()
            .is_some_and(|it| it.contains("'s "));
        !owns
            && !before.trim_end_matches('\'').ends_with(inside)
            && !after.trim_start_matches('\'').starts_with(inside)
    })
}

fn runs(title: &str) -> Vec<String> {
    let head = title.split(" with ").next().unwrap_or(title);
    let head = head.split(',').next().unwrap_or(head);
    let words: Vec<_> = head
        .split_whitespace()
        .map(|it| it.trim_matches(['(', ')', '\'', '"']))
        .collect();
    let all = (1..=words.len()).flat_map(|length| words.windows(length));
    let is_small = |word: &str| SMALL_WORDS.contains(&word) || word.ends_with("'s");
    let fits = |run: &&[&str]| !SMALL_WORDS.contains(&run[0]) && !is_small(run[run.len() - 1]);
    let names = all.filter(fits).map(|run| run.join(" "));
    names
        .filter(|it| it.contains(char::is_alphabetic) && it.len() > 1)
        .collect()
}

impl Lexicon {
    pub fn of<'f>(cards: impl Iterator<Item = Subject<'f>>) -> Self {
        let mut words = Self::default();
        for (index, card) in cards.filter(|it| !it.key.contains(['$', '#'])).enumerate() {
            for name in card
                .facts
                .traits
                .iter()
                .filter(|it| !it.contains(['$', '#']))
            {
                words.traits.entry(name.clone()).or_default().push(index);
            }
            match card.kind {
                Kind::Character => {
                    words.people.extend(runs(&card.key));
                    words.people.extend(card.facts.personas.iter().cloned());
                    continue;
                }
                Kind::Starship | Kind::Vehicle => {
                    let (pilot, craft) = card.key.split_once(" in ").unwrap_or(("", &card.key));
                    words.people.extend(runs(pilot));
                    words.craft.extend(runs(craft));
                }
                Kind::Location => {
                    let (place, site) = card.key.split_once(": ").unwrap_or((&card.key, &card.key));
                    // A generic location, such as a forest, is a kind of site and no place.
                    words
                        .places
                        .extend(card.facts.system.as_ref().map(|_| place.to_owned()));
                    let site = site.split(" (").next().map(str::to_owned);
                    words.titles.extend(site.clone());
                    words.sites.extend(site);
                }
                Kind::Weapon => drop(words.weapons.insert(card.key.clone())),
                // It is never on the table, so a name that it shares means the other card.
                Kind::Interrupt => {
                    words.asides.insert(card.key.clone());
                    continue;
                }
                _ => drop(words.asides.insert(card.key.clone())),
            }
            words
                .titles
                .extend(card.key.split(" / ").map(str::to_owned));
        }
        for word in NOT_NAMES {
            words.people.remove(word);
        }
        let all = [
            &words.asides,
            &words.people,
            &words.craft,
            &words.titles,
            &words.places,
        ];
        let starts = all
            .into_iter()
            .flatten()
            .chain(words.traits.keys())
            .flat_map(|it| it.match_indices(' ').map(|(at, _)| it[..at].to_owned()));
        words.openings = starts.collect();
        words
    }

    /// Whether some entry begins with these words and has more.
    pub fn goes_on(&self, key: &str) -> bool {
        self.openings.contains(key)
    }

    pub fn is_icon(&self, key: &str) -> bool {
        self.traits.contains_key(key)
    }

    /// Whether any one card has all these traits.
    pub fn is_kind(&self, traits: &[&str]) -> bool {
        let having = |name: &str| self.traits.get(name).map_or(&[][..], Vec::as_slice);
        let fewest = traits.iter().map(|it| having(it)).min_by_key(|it| it.len());
        fewest.is_none_or(|cards| {
            cards.iter().any(|card| {
                traits
                    .iter()
                    .all(|it| having(it).binary_search(card).is_ok())
            })
        })
    }

    pub fn is_person(&self, key: &str) -> bool {
        self.people.contains(key)
    }

    /// The trait that these words are, in the singular or the plural.
    pub fn trait_of(&self, key: &str) -> Option<String> {
        let singulars = [
            key.strip_suffix('s').map(str::to_owned),
            Some(key.to_owned()),
            key.strip_suffix("ies").map(|stem| format!("{stem}y")),
            key.strip_suffix("ves").map(|stem| format!("{stem}f")),
        ];
        let mut known = singulars
            .into_iter()
            .flatten()
            .filter(|it| self.traits.contains_key(it));
        known.find(|it| !ONLY_IN_BRACKETS.contains(&it.as_str()))
    }

    pub fn name_of(&self, key: &str) -> Option<Named> {
        if self.people.contains(key) && !self.titles.contains(key) {
            return Some(Named::Person);
        }
        let things = [&self.titles, &self.craft, &self.asides];
        things
            .iter()
            .any(|it| it.contains(key))
            .then_some(Named::Thing)
    }

    pub fn is_aside(&self, key: &str) -> bool {
        self.asides.contains(key)
    }

    pub fn is_craft(&self, key: &str) -> bool {
        self.craft.contains(key)
    }

    /// Whether it names a starship or vehicle, and no location.
    pub fn is_only_craft(&self, key: &str) -> bool {
        self.craft.contains(key) && !self.sites.contains(key)
    }

    pub fn is_location(&self, key: &str) -> bool {
        self.sites.contains(key)
    }

    pub fn is_weapon(&self, key: &str) -> bool {
        self.weapons.contains(key)
    }

    pub fn is_place(&self, key: &str) -> bool {
        self.places.contains(key)
    }
}
