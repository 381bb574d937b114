//! The traits that the tables give to one printing of a card and forget on another.

use std::collections::{BTreeSet, HashMap};

use super::entry::Entry;
use super::names::NAMES;
use crate::games::swccg::phrase::{picture_key, title_key};
use crate::games::swccg::printed::Facts;

pub fn share(cards: &mut [(&Entry, Facts)]) {
    let is_expansion = |it: &&String| NAMES.expansion_icons.contains(it);
    let printing = |it: &Entry| (picture_key(&it.title()), it.set.clone(), it.side.seat());
    let original = |it: &Entry| {
        let kind = it.front.kind.clone();
        (title_key(&it.title()), kind, it.side.seat())
    };
    let mut pictured: HashMap<_, BTreeSet<String>> = HashMap::new();
    let mut expansions: HashMap<_, Vec<String>> = HashMap::new();
    let mut women = BTreeSet::new();
    for (entry, facts) in cards.iter() {
        let traits = facts.traits.iter();
        (pictured.entry(printing(entry)).or_default()).extend(traits.clone().cloned());
        if !facts.traits.contains("virtual") {
            let own = || traits.filter(is_expansion).cloned().collect();
            expansions.entry(original(entry)).or_insert_with(own);
        }
        if facts.traits.contains("female") && !facts.traits.contains("combo") {
            women.extend(names(entry, facts));
        }
    }
    for (entry, facts) in cards {
        if picture_key(&entry.title()) != crate::cards::key(&entry.title()) {
            facts.traits.extend(pictured[&printing(entry)].clone());
        }
        if entry.title().contains(" (V)") && !facts.traits.iter().any(|it| is_expansion(&it)) {
            let own = expansions.get(&original(entry)).into_iter().flatten();
            facts.traits.extend(own.cloned());
        }
        if facts.traits.contains("character") {
            let is_female = facts.traits.contains("female")
                || names(entry, facts).any(|it| women.contains(&it));
            let is_male = !facts.traits.contains("droid");
            let gender = [(is_female, "female"), (is_male, "male")];
            let gender = gender.into_iter().find(|it| it.0);
            facts.traits.extend(gender.map(|it| it.1.to_owned()));
        }
    }
}

/// What a unique character shares with its other versions.
fn names(entry: &Entry, facts: &Facts) -> impl Iterator<Item = String> + use<> {
    let title = (facts.copies == Some(1)).then(|| title_key(&entry.title()));
    facts.personas.clone().into_iter().chain(title)
}
