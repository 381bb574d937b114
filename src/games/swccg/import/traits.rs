//! A card's traits: its types, icons, set and models, and the characteristics that its table lists.

use std::collections::BTreeSet;
use std::sync::LazyLock;

use regex::Regex;

use super::described;
use super::entry::{Entry, Printed};
use super::names::NAMES;
use crate::cards::key;
use crate::games::swccg::printed::{Kind, icon_name};
use crate::games::swccg::vocabulary::Side;

pub fn traits(entry: &Entry, face: &Printed) -> BTreeSet<String> {
    let (kind, mut traits) = (face.kind(), BTreeSet::from_iter(types(face)));
    for icon in face.icons.iter().map(|it| icon_name(it)) {
        traits.extend(icon.rsplit_once(" x").map(|(one, _)| one.to_owned()));
        traits.insert(icon);
    }
    traits.extend(sets(entry, &traits));
    let listed = face.characteristics.iter();
    traits.extend(listed.map(|it| key(it).replace("squadron pilot", "squadron")));
    for extra in face.extra_text.iter().map(|it| key(it)) {
        traits.extend(of_extra_text(extra, kind));
    }
    described::describe(&mut traits, entry, face);
    let ruled: Vec<_> = entry.rulings.iter().filter_map(|it| ruled(it)).collect();
    traits.extend(ruled.iter().filter(|it| it.1).map(|it| it.0.clone()));
    if kind == Kind::Starship && !NAMES.allegiances.iter().any(|it| traits.contains(it)) {
        traits.insert(match entry.side {
            Side::Dark => "imperial (starship)".to_owned(),
            Side::Light => "rebel (starship)".to_owned(),
        });
    }
    let wider = traits.iter().filter_map(|it| NAMES.implied.get(it));
    let wider: Vec<_> = wider.flatten().cloned().collect();
    traits.extend(wider);
    if entry.title().contains(" & ") {
        traits.insert("combo".to_owned());
    }
    traits.retain(|it| !it.is_empty() && !ruled.contains(&(it.clone(), false)));
    traits
}

/// Its type, its subtypes by themselves and with the type, and its models.
fn types(face: &Printed) -> Vec<String> {
    let (kind, name) = (face.kind(), key(&face.kind));
    let subtype = key(face.sub_type.as_deref().unwrap_or_default());
    let (class, model) = subtype.split_once(": ").unwrap_or((&subtype, ""));
    let class = class.trim_end_matches(" vehicle");
    let mut found = vec![name.split(" #").next().unwrap_or_default().to_owned(), name];
    let classes = match kind {
        Kind::Effect if class.is_empty() => {
            found.push("normal effect".to_owned());
            Vec::new()
        }
        // Once the game has begun, it has only its other function.
        Kind::Interrupt if class.ends_with(" or starting") => {
            class.split(" or ").chain([class]).collect()
        }
        _ => class.split('/').filter(|it| !it.is_empty()).collect(),
    };
    for class in classes {
        if matches!(
            kind,
            Kind::Weapon | Kind::Effect | Kind::Vehicle | Kind::Interrupt
        ) {
            found.push(format!("{class} {kind}"));
        }
        // A character weapon is no character, and a creature vehicle no creature.
        if class.parse::<Kind>().is_err() && !class.starts_with("death star") {
            found.push(class.to_owned());
        }
    }
    found.extend(models(model));
    found
}

fn sets(entry: &Entry, icons: &BTreeSet<String>) -> Vec<String> {
    let number = entry.set.trim_end_matches('d').parse::<u32>();
    match (NAMES.sets.get(&entry.set), number) {
        (Some(name), _) => vec![name.clone()],
        (None, Ok(number @ 200..)) => {
            let is_shown = icons.iter().any(|it| it.starts_with("set "));
            let own = (!is_shown && number < 300).then(|| format!("set {}", number - 200));
            own.into_iter().chain(["virtual".to_owned()]).collect()
        }
        _ => Vec::new(),
    }
}

/// What stands in the box of a character's ability or a starship's hyperspeed.
fn of_extra_text(text: String, kind: Kind) -> Vec<String> {
    if text.starts_with("no hyper") {
        return vec!["no hyperdrive".to_owned()];
    }
    let models = text.strip_suffix(" droid");
    match models.or(text.contains('&').then_some(&text)) {
        _ if kind != Kind::Character => Vec::new(),
        Some(models) => (models.split(" & ").map(|it| format!("{it} droid"))).collect(),
        None if text.contains("jedi") || text.starts_with("force-") => vec![text],
        None => Vec::new(),
    }
}

/// The characteristic that an official ruling gives a card, or denies it.
fn ruled(ruling: &str) -> Option<(String, bool)> {
    static RULED: LazyLock<Regex> = LazyLock::new(|| {
        let pattern = r"^this (?:card|character|weapon) is (?:always )?(not )?an? (?:member of )?(\w+(?: \w+)??)(?: pilot)?(?:[.,]| \(| even )";
        Regex::new(pattern).expect("the pattern is well formed")
    });
    let ruling = key(ruling);
    let found = RULED.captures(&ruling)?;
    Some((found[2].to_owned(), found.get(1).is_none()))
}

/// A model such as `tie/ln` or `imperial-class star destroyer`, and the families that it is in.
fn models(model: &str) -> Vec<String> {
    let model = model.replace("dradnaught", "dreadnaught");
    let model = match model.split_once(' ') {
        Some((count, several)) if count.parse::<u8>().is_ok() => several.trim_end_matches('s'),
        _ => &model,
    };
    let words: Vec<_> = model.split(' ').collect();
    let mut found: Vec<_> = (0..words.len()).map(|at| words[at..].join(" ")).collect();
    let short = words.iter().filter(|it| it.contains('-') && it.len() <= 6);
    found.extend(short.map(|&it| it.to_owned()));
    let is_tie = words.iter().any(|it| it.split('/').next() == Some("tie"));
    found.extend(is_tie.then(|| "tie".to_owned()));
    let families = ["dreadnaught", "tie advanced x1", "tie defender"];
    found.extend((families.into_iter().filter(|it| model.contains(it))).map(str::to_owned));
    let means_more = "starfighter starship ship destroyer fighter i craft car bike platform";
    let is_count = |it: &str| it.split(' ').any(|word| word.parse::<u8>().is_ok());
    found.retain(|it| !means_more.split(' ').any(|word| word == it) && !is_count(it));
    found
}
