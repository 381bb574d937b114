//! Reads ruling files: TOML, one ruling a file, with all its versions.

use std::collections::BTreeMap;

use jiff::civil::Date;
use serde::Deserialize;
use serde_json::{Map, Value};
use toml::Spanned;

use super::version::{Clause, Document, Origin, Problem, Setting, Version};
use crate::cards::SourceFile;

/// The cards that a ruleset knows before any table is imported.
const STARTER: &str = "starter.toml";

/// The largest ruling file that is read, in bytes.
const LARGEST_FILE: usize = 1 << 20;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct RulingFile {
    id: Spanned<String>,
    /// The ruleset, where the id does not begin with it.
    game: Option<String>,
    #[serde(default)]
    document: Document,
    card: Option<Spanned<String>>,
    printing: Option<String>,
    version: Vec<Spanned<VersionTable>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
struct VersionTable {
    number: Spanned<u32>,
    effective: Spanned<toml::Value>,
    source: String,
    text: Option<String>,
    document: Option<Document>,
    #[serde(default)]
    withdrawn: bool,
    #[serde(default)]
    as_imported: bool,
    overrides: Option<Spanned<Vec<String>>>,
    #[serde(default)]
    set: BTreeMap<String, Spanned<Setting>>,
    facts: Option<Spanned<Map<String, Value>>>,
    ability: Option<Vec<Spanned<Value>>>,
    #[serde(default)]
    forbid: Vec<Spanned<Clause>>,
    #[serde(default)]
    permit: Vec<Spanned<Clause>>,
    #[serde(default)]
    examples: Vec<Spanned<String>>,
}

/// The versions in these files, or the first fault of each faulty file.
pub fn read_files<'a>(
    files: impl IntoIterator<Item = &'a SourceFile>,
) -> Result<Vec<Version>, Vec<Problem>> {
    let (mut versions, mut problems) = (Vec::new(), Vec::new());
    for file in files.into_iter().filter(|f| !is_starter(f)) {
        match Reader::new(file).ruling() {
            Ok(read) => versions.extend(read),
            Err(problem) => problems.push(problem),
        }
    }
    problems.extend(contradictions(&versions));
    if problems.is_empty() {
        Ok(versions)
    } else {
        Err(problems)
    }
}

/// Whether a file among rulings holds starter cards instead.
pub fn is_starter(file: &SourceFile) -> bool {
    file.name.ends_with(STARTER) && file.text.contains("[[card]]")
}

/// Versions that have the id and number of an earlier one, and say something else.
fn contradictions(versions: &[Version]) -> Vec<Problem> {
    let mut seen = BTreeMap::new();
    let contradictions = versions.iter().filter_map(|version| {
        let Version { id, number, .. } = version;
        let first = *seen.entry((id, number)).or_insert(version);
        let Origin { file, line, .. } = &first.origin;
        let message = || format!("{file}:{line} gives another version {number} of {id}");
        (!std::ptr::eq(first, version) && first != version)
            .then(|| version.problem("number", message()))
    });
    contradictions.collect()
}

struct Reader<'a> {
    file: &'a SourceFile,
    line_starts: Vec<usize>,
    parts: BTreeMap<String, u32>,
}

impl<'a> Reader<'a> {
    fn new(file: &'a SourceFile) -> Self {
        Self {
            file,
            line_starts: file.text.match_indices('\n').map(|(at, _)| at).collect(),
            parts: BTreeMap::new(),
        }
    }

    fn line(&self, offset: usize) -> u32 {
        self.line_starts.partition_point(|&start| start < offset) as u32 + 1
    }

    fn problem(&self, offset: usize, message: impl Into<String>) -> Problem {
        Problem {
            file: self.file.name.clone(),
            line: self.line(offset),
            message: message.into(),
        }
    }

    /// Unwraps a part of the version being read, and remembers its line.
    fn part<T>(&mut self, name: impl Into<String>, value: Spanned<T>) -> T {
        let line = self.line(value.span().start);
        self.parts.insert(name.into(), line);
        value.into_inner()
    }

    fn parts<T>(&mut self, name: &str, values: Vec<Spanned<T>>) -> Vec<T> {
        (values.into_iter().enumerate())
            .map(|(n, value)| self.part(format!("{name}.{n}"), value))
            .collect()
    }

    fn ruling(mut self) -> Result<Vec<Version>, Problem> {
        if self.file.text.len() > LARGEST_FILE {
            return Err(self.problem(0, "a ruling file may hold at most 1 MiB"));
        }
        let mut ruling: RulingFile = self.file.toml().map_err(|error| Problem {
            file: error.file,
            line: error.line.unwrap_or_default() as u32,
            message: error.message,
        })?;
        let id = ruling.id.get_ref();
        let fits = |c: char| c.is_ascii_lowercase() || c.is_ascii_digit() || c == '-';
        if !id.contains('.') || !(id.split('.')).all(|p| !p.is_empty() && p.chars().all(fits)) {
            return Err(self.problem(
                ruling.id.span().start,
                "an id is lower-case words joined by dots and hyphens, such as \"trek1e.first-action\"",
            ));
        }
        if ruling.version.is_empty() {
            return Err(self.problem(ruling.id.span().start, "a ruling needs a [[version]]"));
        }
        std::mem::take(&mut ruling.version)
            .into_iter()
            .map(|table| self.version(&ruling, table))
            .collect()
    }

    fn version(
        &mut self,
        ruling: &RulingFile,
        table: Spanned<VersionTable>,
    ) -> Result<Version, Problem> {
        let start = table.span().start;
        let table = table.into_inner();
        let effective = date(table.effective.get_ref()).ok_or_else(|| {
            let at = table.effective.span().start;
            self.problem(at, "`effective` is a date, such as 2008-12-04")
        })?;
        let id = self.part("id", ruling.id.clone());
        let abilities = table.ability.map(|list| self.parts("ability", list));
        let version = Version {
            ruleset: (ruling.game.clone())
                .unwrap_or_else(|| id.split('.').next().unwrap_or_default().to_owned()),
            id,
            number: self.part("number", table.number),
            effective,
            source: table.source,
            text: table.text.unwrap_or_else(|| said(abilities.as_deref())),
            document: table.document.unwrap_or(ruling.document),
            authority: super::Authority::Committee,
            card: ruling.card.clone().map(|card| self.part("card", card)),
            printing: ruling.printing.clone(),
            withdrawn: table.withdrawn,
            as_imported: table.as_imported,
            overrides: (table.overrides).map_or_else(Vec::new, |ids| self.part("overrides", ids)),
            set: (table.set.into_iter())
                .map(|(name, value)| (name.clone(), self.part(format!("set.{name}"), value)))
                .collect(),
            facts: (table.facts).map_or_else(Map::new, |facts| self.part("facts", facts)),
            abilities: abilities.map(Into::into),
            forbid: self.parts("forbid", table.forbid),
            permit: self.parts("permit", table.permit),
            examples: self.parts("example", table.examples),
            salt: String::new(),
            origin: Origin {
                built_in: false,
                file: self.file.name.clone(),
                line: self.line(start),
                parts: std::mem::take(&mut self.parts),
            },
        };
        complete(&version).map(|()| version)
    }
}

fn date(value: &toml::Value) -> Option<Date> {
    match value {
        toml::Value::Datetime(date) if date.time.is_none() => date.to_string().parse().ok(),
        toml::Value::String(text) => text.parse().ok(),
        _ => None,
    }
}

/// A script's text: what its abilities say, in order.
fn said(abilities: Option<&[Value]>) -> String {
    let sentences = abilities.into_iter().flatten();
    let mut sentences: Vec<_> = sentences.filter_map(|a| a["says"].as_str()).collect();
    sentences.dedup();
    sentences.join(" ")
}

fn complete(version: &Version) -> Result<(), Problem> {
    let about_a_card = version.abilities.is_some() || !version.facts.is_empty();
    if version.number == 0 {
        Err(version.problem("number", "versions are numbered from 1"))
    } else if version.source.trim().is_empty() {
        Err(version.problem("", "`source` must say where the ruling comes from"))
    } else if version.text.trim().is_empty() {
        Err(version.problem("", "`text` must say what the ruling is, for reading aloud"))
    } else if about_a_card && version.card.is_none() {
        Err(version.problem("", "abilities and facts need a `card` beside the `id`"))
    } else {
        Ok(())
    }
}
