//! Reads a deck list, in GEMP's XML or as text.

use std::sync::LazyLock;

use regex::Regex;

use crate::cards::{InputError, SourceFile};

/// The most lines or elements in a list, and the most copies on one.
const MOST_ENTRIES: usize = 2_000;

/// Where a list puts a card.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Part {
    Deck,
    /// Outside the deck, under a heading that calls it a Defensive Shield.
    Shields,
    Outside,
}

#[derive(Clone)]
pub struct Entry {
    pub line: usize,
    pub copies: usize,
    pub title: String,
    pub id: Option<String>,
    pub part: Part,
}

pub fn read(file: &SourceFile) -> Result<Vec<Entry>, InputError> {
    let is_xml = file
        .text
        .trim_start_matches(['\u{feff}', ' ', '\t', '\r', '\n'])
        .starts_with('<');
    let is_xml = is_xml && !file.text.trim_start().starts_with("<>");
    let entries = if is_xml { xml(file)? } else { text(file)? };
    if entries.len() > MOST_ENTRIES {
        return Err(file.error(format!("a deck list has at most {MOST_ENTRIES} entries")));
    }
    Ok(entries)
}

fn xml(file: &SourceFile) -> Result<Vec<Entry>, InputError> {
    let document = roxmltree::Document::parse(
        file.text.trim_start_matches(['\u{feff}', ' ', '\n']),
    )
    .map_err(|error| {
        file.error_at(
            error.pos().row as usize,
            format!("this is not well-formed XML: {error}"),
        )
    })?;
    let root = document.root_element();
    if !root.has_tag_name("deck") {
        return Err(file.error("this is not a GEMP deck: its root element is not <deck>"));
    }
    let cards = root
        .children()
        .filter(|it| it.has_tag_name("card") || it.has_tag_name("cardOutsideDeck"));
    let entry = |node: roxmltree::Node| {
        let line = document.text_pos_at(node.range().start).row as usize;
        let id = node
            .attribute("blueprintId")
            .ok_or_else(|| file.error_at(line, "this card has no blueprintId"))?;
        Ok(Entry {
            line,
            copies: 1,
            title: node.attribute("title").unwrap_or_default().to_owned(),
            id: Some(id.trim().trim_end_matches(['*', '^']).to_owned()),
            part: if node.has_tag_name("card") {
                Part::Deck
            } else {
                Part::Outside
            },
        })
    };
    cards.take(MOST_ENTRIES + 1).map(entry).collect()
}

fn text(file: &SourceFile) -> Result<Vec<Entry>, InputError> {
    static COUNTED: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"^(?:([0-9]+)\s*[xX×]?\s+(.+)|(.+?)\s+\(?[xX×]\s*([0-9]+)\)?)$")
            .expect("the pattern is well formed")
    });
    let (mut entries, mut listed) = (Vec::new(), Part::Deck);
    for (index, line) in file.text.lines().enumerate() {
        let line = line.trim_matches(|c: char| c.is_whitespace() || c == '\u{feff}');
        if line.is_empty() || line.starts_with('#') || line.starts_with("//") {
            continue;
        }
        if let Some(heading) = heading(line) {
            listed = match (heading.contains("outside"), heading.contains("shield")) {
                (true, _) => Part::Outside,
                (_, true) => Part::Shields,
                _ => Part::Deck,
            };
            continue;
        }
        let found = COUNTED
            .captures(line)
            .filter(|_| !line.to_lowercase().ends_with("advanced x1"));
        let part = |a, b| {
            found
                .as_ref()
                .and_then(|it| it.get(a).or(it.get(b)))
                .map(|it| it.as_str())
        };
        let copies = part(1, 4)
            .map_or(Ok(1), str::parse)
            .ok()
            .filter(|&it| it <= MOST_ENTRIES);
        entries.push(Entry {
            line: index + 1,
            copies: copies.ok_or_else(|| {
                file.error_at(
                    index + 1,
                    format!("a line has at most {MOST_ENTRIES} copies"),
                )
            })?,
            title: part(2, 3).unwrap_or(line).to_owned(),
            id: None,
            part: listed,
        });
    }
    Ok(entries)
}

/// A line such as `CHARACTERS` or `Starships (6):`, in lower case.
fn heading(line: &str) -> Option<String> {
    const WORDS: &str = "starting start objective character creature device effect epic event interrupt location \
        site system sector starship vehicle weapon podracer jedi test admiral's order defensive shield outside of \
        the deck card and & / side dark light";
    let lower = crate::cards::key(line);
    let bare = lower.trim_end_matches(|c: char| c.is_ascii_digit() || "():- ".contains(c));
    let is_known = |word: &str| {
        WORDS
            .split(' ')
            .any(|it| it == word || word.strip_suffix('s') == Some(it))
    };
    (!bare.is_empty()
        && bare
            .split([' ', '/', ','])
            .all(|it| it.is_empty() || is_known(it)))
    .then(|| bare.to_owned())
}
