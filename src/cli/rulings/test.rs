//! `gavel rulings test`.

use std::path::Path;

use clap::Args;

use crate::api::{self, ruling_test::Outcome};
use crate::cli::output::{BAD, GOOD, OPEN, Output, Status, counted};
use crate::cli::{Context, files};
use crate::service::{Error, Result};

/// Check rulings' names, types and precedence, and run their examples.
///
/// A draft is tested as publication would test it, with the examples of every ruling in force.
/// Exit status: 0 all hold, 1 an example fails, 2 a ruling is faulty.
#[derive(Args)]
#[command(after_help = "Examples:
  gavel rulings test
  gavel rulings test trek1e dilemma
  gavel rulings test drafts/
  gavel rulings test sdza --coverage")]
pub struct Test {
    /// A ruleset's name, a draft's folder or file, and parts of ids; each may be left out.
    #[arg(value_name = "RULESET | DRAFT | ID")]
    words: Vec<String>,
    /// Also list the rulings that no example exercises, and examples that pass without theirs.
    #[arg(long)]
    coverage: bool,
}

/// How many skipped examples are named in text; the rest are only counted.
const SKIPPED_SHOWN: usize = 5;

/// The results so far.
#[derive(Default)]
pub struct Results(Vec<Outcome>);

impl Results {
    fn count(&self, outcome: Outcome) -> usize {
        self.0.iter().filter(|&&own| own == outcome).count()
    }

    pub fn add(&mut self, out: Output, result: &api::RulingTest) -> Result<()> {
        self.0.push(result.outcome());
        out.emit(result, |text| {
            let (style, word) = match result.outcome() {
                Outcome::Passed | Outcome::Unspecified => return,
                Outcome::Skipped if self.count(Outcome::Skipped) > SKIPPED_SHOWN => return,
                Outcome::Skipped => (OPEN, "skipped"),
                Outcome::Failed => (BAD, "fails"),
                Outcome::Faulty => (BAD, "error"),
                Outcome::Vacuous => (OPEN, "proves nothing"),
                Outcome::Unexercised => (OPEN, "not exercised"),
                Outcome::UnknownWord => (OPEN, "unknown word"),
                Outcome::Overtaken => (OPEN, "overtaken"),
            };
            let place = match result.line {
                0 => result.file.clone(),
                line => format!("{}:{line}", result.file),
            };
            let detail = result.detail.replace('\n', " ");
            text.add(style, word)
                .line(format_args!(": {place}: {detail}"));
        })
    }

    pub fn sum_up(&self, out: Output) -> Result<Status> {
        let [passed, failed, faulty, skipped] = [
            Outcome::Passed,
            Outcome::Failed,
            Outcome::Faulty,
            Outcome::Skipped,
        ]
        .map(|it| self.count(it));
        let warnings = self.0.len() - passed - failed - faulty - skipped;
        let status = match (faulty, failed) {
            (0, 0) => Status::Yes,
            (0, _) => Status::No,
            _ => Status::BadInput,
        };
        out.say(|text| {
            if skipped > 0 {
                text.add(
                    OPEN,
                    format_args!("{} skipped", counted(skipped, "example")),
                )
                .line(", for want of cards that no table has; `gavel cards import` adds them.");
            }
            let style = if status == Status::Yes { GOOD } else { BAD };
            text.add(style, format_args!("{} passed", counted(passed, "example")));
            let (faults, warnings) = (counted(faulty, "error"), counted(warnings, "warning"));
            text.line(format_args!(", {failed} failed; {faults}, {warnings}."));
        })?;
        Ok(status)
    }
}

impl Test {
    pub fn run(mut self, cx: &Context) -> Result<Status> {
        let ruleset = cx.take_ruleset(&mut self.words)?;
        let is_path = |word: &String| {
            word.contains(['/', '\\']) || word.ends_with(".toml") || Path::new(word).exists()
        };
        let (paths, ids): (Vec<_>, _) = self.words.into_iter().partition(is_path);
        if paths.len() > 1 {
            return Err(Error::invalid("one draft is tested at a time")
                .hint("put the files in one folder, and name that"));
        }
        let request = api::TestRulingsRequest {
            ruleset,
            draft: paths.first().map(|path| files::draft(path)).transpose()?,
            ids,
            coverage: self.coverage,
        };
        let mut results = Results::default();
        (cx.client).stream(&request, |result| results.add(cx.out, &result))?;
        results.sum_up(cx.out)
    }
}
