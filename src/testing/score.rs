//! Scores gavel on records whose right answers are known.

use std::path::{Path, PathBuf};

use rayon::prelude::*;

use super::Table;
use crate::engine::{self, Checker, Failure, Outcome};
use crate::record::{self, Verdict};

/// Each line that is not right is given as `FOLDER/FILE:LINE: what gavel said`.
#[derive(Default)]
pub struct Score {
    pub right: usize,
    /// The answers that were left to a judge, or that need a fact.
    pub undecided: Vec<String>,
    /// The definite answers that differ from the record's.
    pub wrong: Vec<String>,
    /// The lines that could not be read, each of which ended its record.
    pub unreadable: Vec<String>,
}

impl Score {
    pub fn of(table: &Table, paths: &[PathBuf]) -> Self {
        let each = paths.par_iter().map(|path| Self::of_one(table, path));
        each.reduce(Self::default, |mut all, one| {
            all.right += one.right;
            all.undecided.extend(one.undecided);
            all.wrong.extend(one.wrong);
            all.unreadable.extend(one.unreadable);
            all
        })
    }

    fn of_one(table: &Table, path: &Path) -> Self {
        let mut score = Self::default();
        let record = record::parse(&std::fs::read_to_string(path).unwrap()).unwrap();
        let game = engine::start(table.rules, &record, None, &table.catalogue).unwrap();
        let mut checker = Checker::new(game);
        let name = path.strip_prefix(path.ancestors().nth(2).unwrap()).unwrap();
        for line in &record.lines {
            let place = format!("{}:{}", name.display(), line.number.0);
            let outcome = match checker.run(line, &table.catalogue) {
                Ok(outcome) => outcome,
                // A ruling on a move that no longer needs one is refused, and changes nothing.
                Err(Failure::Input(_)) if line.statement.to_string().starts_with("judge") => {
                    continue;
                }
                Err(error) => {
                    score.unreadable.push(format!("{place}: {error}"));
                    break;
                }
            };
            let list = match (outcome.meets(line), is_definite(&outcome)) {
                (Some(false), true) => &mut score.wrong,
                (Some(false), false) => &mut score.undecided,
                (met, _) => {
                    score.right += usize::from(met.is_some());
                    continue;
                }
            };
            list.push(format!("{place}: {}", engine::failure(line, &outcome)));
        }
        score
    }
}

fn is_definite(outcome: &Outcome) -> bool {
    match outcome {
        Outcome::Ruled(answer) => matches!(answer.ruled.verdict, Verdict::Legal | Verdict::Illegal),
        Outcome::Valued(valued) => !valued.value.starts_with("needs-"),
        Outcome::Done => true,
    }
}
