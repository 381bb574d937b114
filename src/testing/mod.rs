//! What the unit tests share.

mod score;

use std::path::{Path, PathBuf};
use std::sync::Arc;

pub use self::score::Score;
use crate::cards::{self, CardTable, SourceFile};
use crate::engine::{self, AnyRuleset, Catalogue, Game, Standing};
use crate::rulings::{self, Authority, Edition, Pool};
use crate::{games, record};

const NOT_CARD_TABLES: [&str; 3] = [
    "card_blueprint_database.json",
    "staples.txt",
    "stccgFormats.json",
];

/// A path under `../shared`, or `None`, with a notice, where that folder is missing.
///
/// # Panics
///
/// In CI, where no test may be skipped.
pub fn shared(path: &str) -> Option<PathBuf> {
    let path = Path::new(env!("CARGO_MANIFEST_DIR"))
        .join("../shared")
        .join(path);
    if path.exists() {
        return Some(path);
    }
    assert!(
        std::env::var_os("CI").is_none(),
        "{} is missing",
        path.display()
    );
    // Written past the test harness, which would swallow `eprintln!` in a passing test.
    let notice = format!("skipped: {} is missing\n", path.display());
    let _ = std::io::Write::write_all(&mut std::io::stderr(), notice.as_bytes());
    None
}

/// A ruleset with its built-in rulings, ready to play records.
pub struct Table {
    pub rules: &'static dyn AnyRuleset,
    pub catalogue: Catalogue,
}

impl Table {
    /// With the starter cards only.
    pub fn new(ruleset: &str) -> Self {
        Self {
            rules: games::named(ruleset).unwrap(),
            catalogue: Catalogue::new(rulings::built_in(ruleset).unwrap()),
        }
    }

    /// With the real card tables, where the game has any and `../shared` is there.
    pub fn with_real_cards(ruleset: &str) -> Option<Self> {
        let folders: &[_] = match ruleset {
            "trek1e" => &["data/trek1e", "data/trek2e"],
            "swccg" => &["data/swccg"],
            _ => return None,
        };
        Self::with_cards_of(ruleset, folders)
    }

    /// With the card tables in these folders of `../shared`, if it is there.
    pub fn with_cards_of(ruleset: &str, folders: &[&str]) -> Option<Self> {
        let mut files = Vec::new();
        for folder in folders {
            for path in files_in(&shared(folder)?, &["txt", "csv", "json"]) {
                let text = cards::decode(&std::fs::read(&path).unwrap()).into_owned();
                if !NOT_CARD_TABLES.iter().any(|it| path.ends_with(it)) {
                    files.push(SourceFile::new(path.display().to_string(), text));
                }
            }
        }
        let Self { rules, catalogue } = Self::new(ruleset);
        let (cards, attachments) = rules.read_cards(&files).unwrap();
        let pool = Pool::new(CardTable::build(cards, attachments)).unwrap();
        let catalogue = Catalogue::new(catalogue.library.with_cards(pool.into()));
        Some(Self { rules, catalogue })
    }

    /// The latest edition under an organiser's ruling, `RULESET.house`, that sets these options.
    pub fn with_house_rules(&self, set: &str) -> Arc<Edition> {
        let ruleset = self.rules.info().name;
        let text = format!(
            "id = \"{ruleset}.house\"\n[[version]]\nnumber = 1\neffective = 2015-08-01\n\
             source = \"House rules\"\ntext = \"Our values.\"\nset = {{ {set} }}\n"
        );
        let laid = rulings::read_files([&SourceFile::new("house.toml", text)]).unwrap();
        let latest = self.catalogue.latest();
        Arc::new(latest.overlay("house".to_owned(), Authority::Tournament, &laid))
    }

    /// Runs a record, and gives the game that it leaves.
    ///
    /// # Panics
    ///
    /// At the first line that does not hold.
    #[track_caller]
    pub fn play(&self, text: &str) -> Box<dyn Game> {
        let record = record::parse(text).unwrap();
        let mut game = engine::start(self.rules, &record, None, &self.catalogue).unwrap();
        for line in &record.lines {
            let outcome = engine::run(game.as_mut(), line, None, &self.catalogue).unwrap();
            let (number, failure) = (line.number.0, engine::failure(line, &outcome));
            assert!(
                outcome.standing(line) == Standing::Holds,
                "line {number}: {failure}"
            );
        }
        game
    }

    /// A simulated game from the ruleset's own opening.
    pub fn simulate(&self, seed: u64, moves: u32) -> Box<dyn Game> {
        engine::simulate(self.rules, None, None, (seed, 0), moves, &self.catalogue).unwrap()
    }
}

/// The files of a folder that have one of these endings, in order.
pub fn files_in(folder: &Path, endings: &[&str]) -> Vec<PathBuf> {
    let entries = folder.read_dir().into_iter().flatten();
    let mut paths: Vec<_> = entries.map(|entry| entry.unwrap().path()).collect();
    paths.retain(|path| {
        path.extension()
            .is_some_and(|own| endings.iter().any(|e| own == *e))
    });
    paths.sort();
    paths
}
