//! Tournament tables with another engine's answers, and disputes from bug reports and the rulebook.

use std::path::Path;
use std::sync::LazyLock;

use crate::testing::{self, Score, Table};

/// The answers of the reference that the rules or the printed cards contradict: each one's file and
/// line, and the rule that shows it wrong.
const OVERRULED: &[(&str, &str)] = &[
    ("open/0526.gavel:57", PARTAGAZ),
    ("open/0526.gavel:64", PARTAGAZ),
];

/// The percentage of the reference's questions that must be decided.
const LEAST_DECIDED: usize = 97;

const PARTAGAZ: &str = "Major Partagaz's bonus is for sites, and he is at a system.";

/// With the card tables that the reference was made with.
pub fn current() -> Option<&'static Table> {
    static TABLE: LazyLock<Option<Table>> =
        LazyLock::new(|| Table::with_cards_of("swccg", &["data/swccg-2026"]));
    TABLE.as_ref()
}

fn score(folder: &str) -> Option<Score> {
    let paths = testing::files_in(&testing::shared(folder)?, &["gavel"]);
    Some(Score::of(current()?, &paths))
}

#[test]
fn the_reference_is_decided_and_no_definite_answer_is_wrong() {
    for folder in ["reference/open", "reference/premiere"] {
        let Some(mut score) = score(folder) else {
            return;
        };
        let (right, differing, undecided) = (score.right, score.wrong.len(), score.undecided.len());
        println!("{folder}: {right} agree, {differing} differ, {undecided} undecided");
        let is_overruled = |line: &str| {
            OVERRULED
                .iter()
                .any(|(at, _)| line.starts_with(&format!("{at}:")))
        };
        score.wrong.retain(|line| !is_overruled(line));
        let faults = [score.wrong, score.unreadable].concat();
        assert!(faults.is_empty(), "{}", faults.join("\n"));
        let decided = right + differing;
        assert!(
            100 * decided > LEAST_DECIDED * (decided + undecided),
            "{}",
            score.undecided.join("\n")
        );
    }
}

#[test]
fn every_dispute_holds() {
    let Some(score) = score("failing/swccg") else {
        return;
    };
    let faults = [score.wrong, score.undecided, score.unreadable].concat();
    assert!(
        score.right > 0 && faults.is_empty(),
        "{}",
        faults.join("\n")
    );
}

/// The records under `tests/records/swccg/FOLDER`, whose answers were worked out from the rules.
fn own_records(folder: &str) -> Option<Score> {
    let records = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/records/swccg");
    let paths = testing::files_in(&records.join(folder), &["gavel"]);
    Some(Score::of(current()?, &paths))
}

#[test]
fn the_rulebook_examples_and_tournament_disputes_are_decided_rightly() {
    for score in ["rulebook", "tournament"]
        .into_iter()
        .filter_map(own_records)
    {
        assert!(score.right > 0);
        assert_eq!([score.wrong, score.undecided].concat(), [""; 0]);
    }
}
