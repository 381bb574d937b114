//! Formats: which cards each allows, from the imported `swccgFormats.json`.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use itertools::Itertools;
use serde::{Deserialize, Serialize};

use crate::cards::{self, InputError, SourceFile};
use crate::engine;
use crate::games::swccg::Cx;
use crate::record::Term;

/// The attachment that lists every format's name and code. Each format is another, under its code.
const INDEX: &str = "formats";
/// The format that needs no list, in which every card is allowed.
const OPEN: &str = "open";

/// A format as it is published. Cards are named by their numbers, such as `1_168`.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Published {
    name: String,
    code: String,
    set: BTreeSet<u32>,
    deck_size: Option<usize>,
    banned: Vec<String>,
    banned_icons: Vec<String>,
    banned_rarities: Vec<String>,
    restricted: BTreeSet<String>,
    valid: BTreeSet<String>,
    download_battleground_rule: bool,
    jp_sealed_rule: bool,
}

/// A format as it is kept with the cards.
#[derive(Serialize, Deserialize)]
pub struct Format {
    pub name: String,
    pub deck_size: Option<usize>,
    /// Whether it changes rules of play, which gavel does not follow.
    pub has_own_rules: bool,
    sets: BTreeSet<u32>,
    /// The cards that it bars, each with the words that say why.
    barred: BTreeMap<String, String>,
    /// The cards that it allows whatever their set, icons and rarity.
    valid: BTreeSet<String>,
    /// The cards of which a deck may have one.
    restricted: BTreeSet<String>,
}

/// Whether a file is a list of formats, and not a card table.
pub fn lists_formats(file: &SourceFile) -> bool {
    json(file).starts_with('[') && file.text.contains("\"code\"") && file.text.contains("\"set\"")
}

fn json(file: &SourceFile) -> &str {
    file.text.trim_start_matches('\u{feff}').trim_start()
}

/// What a format can ban a card for, by the card's number: its rarity and its icons.
fn marks(tables: &[SourceFile]) -> HashMap<String, (String, Vec<String>)> {
    #[derive(Deserialize)]
    struct Table {
        cards: Vec<Entry>,
    }
    #[derive(Default, Deserialize)]
    #[serde(default, rename_all = "camelCase")]
    struct Entry {
        gemp_id: String,
        next_id: Option<u64>,
        rarity: String,
        front: Front,
    }
    #[derive(Default, Deserialize)]
    #[serde(default, rename_all = "camelCase")]
    struct Front {
        r#type: String,
        sub_type: Option<String>,
        icons: Vec<String>,
    }
    let tables = (tables.iter()).filter_map(|file| serde_json::from_str::<Table>(json(file)).ok());
    let current = tables
        .flat_map(|it| it.cards)
        .filter(|it| it.next_id.is_none());
    let marks = current.map(
        |Entry {
             gemp_id,
             rarity,
             front,
             ..
         }| {
            // The icon of a card's type is not listed with the others.
            let types = front.sub_type.iter().flat_map(|it| it.split('/'));
            let icons = front
                .icons
                .iter()
                .chain([&front.r#type])
                .map(String::as_str);
            (
                gemp_id,
                (rarity, icons.chain(types).map(cards::key).collect()),
            )
        },
    );
    marks.collect()
}

/// The attachments that hold a list's formats, with their bans worked out for these tables.
pub fn import(list: &SourceFile, tables: &[SourceFile]) -> Result<Vec<SourceFile>, InputError> {
    let published: Vec<Published> = serde_json::from_str(list.text.trim_start_matches('\u{feff}'))
        .map_err(|error| {
            let why = format!("this is not a list of formats such as swccgFormats.json: {error}");
            list.error_at(error.line().max(1), why)
        })?;
    if let Some(at) = (published.iter()).position(|it| it.name.is_empty() || it.code.is_empty()) {
        return Err(list.error(format!("format {} needs a name and a code", at + 1)));
    }
    let names = published
        .iter()
        .map(|it| [&it.name, &it.code])
        .collect_vec();
    let (mut files, marks) = (vec![attachment(INDEX, &names)], marks(tables));
    for format in published {
        let mut barred = BTreeMap::new();
        for (id, (rarity, icons)) in &marks {
            let banned = format
                .banned_icons
                .iter()
                .map(|it| cards::key(&it.replace('_', " ")));
            if let Some(icon) = banned.into_iter().find(|it| icons.contains(it)) {
                barred.insert(id.clone(), format!("has the banned icon [{icon}]"));
            } else if format.banned_rarities.contains(rarity) {
                barred.insert(id.clone(), format!("is of the banned rarity {rarity}"));
            }
        }
        barred.extend((format.banned.into_iter()).map(|id| (id, "is banned".to_owned())));
        let kept = Format {
            name: format.name,
            deck_size: format.deck_size,
            has_own_rules: format.download_battleground_rule || format.jp_sealed_rule,
            sets: format.set,
            barred,
            valid: format.valid,
            restricted: format.restricted,
        };
        files.push(attachment(&format!("{INDEX}/{}", format.code), &kept));
    }
    Ok(files)
}

fn attachment(name: &str, value: &impl Serialize) -> SourceFile {
    SourceFile::new(
        name,
        serde_json::to_string(value).expect("its keys are text"),
    )
}

fn read<T: for<'t> Deserialize<'t>>(cx: &Cx, name: &str) -> Result<Option<T>, InputError> {
    let parse = |file: &SourceFile| {
        serde_json::from_str(&file.text).map_err(|error| file.error(error.to_string()))
    };
    cx.attachment(name).map(parse).transpose()
}

fn letters(name: &str) -> String {
    cards::key(name).replace(|c: char| !c.is_alphanumeric(), "")
}

/// Every format's name, and then its code where that is spelt otherwise.
pub fn names(cx: &Cx) -> Result<Vec<String>, InputError> {
    let index: Vec<[String; 2]> = read(cx, INDEX)?.unwrap_or_default();
    Ok(index
        .into_iter()
        .flatten()
        .unique_by(|it| letters(it))
        .collect())
}

impl Format {
    /// The format of this name or code; `None` for open play where no list has been imported.
    pub fn named(cx: &Cx, name: &str) -> Result<Option<Self>, String> {
        let index: Option<Vec<[String; 2]>> = read(cx, INDEX).map_err(|it| it.to_string())?;
        let (wanted, mut all) = (letters(name), index.iter().flatten());
        match all
            .clone()
            .find(|own| own.iter().any(|it| letters(it) == wanted))
        {
            Some([_, code]) => read(cx, &format!("{INDEX}/{code}")).map_err(|it| it.to_string()),
            None if wanted == OPEN => Ok(None),
            None if index.is_none() => Err(format!(
                "unknown format {name:?}; only open play is known until swccgFormats.json is \
                 imported with `gavel cards import swccg swccgFormats.json`"
            )),
            None => {
                let names = all.by_ref().map(|[name, _]| name.as_str()).collect_vec();
                let error = engine::unknown(&Term::word(name), "format", names.iter().copied());
                let all = || format!("there are: {}", names.join(", "));
                Err(format!(
                    "{}; {}",
                    error.message,
                    error.hint.unwrap_or_else(all)
                ))
            }
        }
    }

    /// Why the card of this number is not allowed, in words that follow its title.
    pub fn bars(&self, id: &str) -> Option<&str> {
        let set = id.split('_').next().and_then(|it| it.parse().ok());
        match self.barred.get(id) {
            _ if self.valid.contains(id) => None,
            _ if set.is_some_and(|it| !self.sets.contains(&it)) => {
                Some("is of a set that is left out")
            }
            why => why.map(String::as_str),
        }
    }

    pub fn allows_only_one(&self, id: &str) -> bool {
        self.restricted.contains(id)
    }
}
