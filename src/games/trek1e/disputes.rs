//! Tests on disputes and tournament tables whose right answers are known.

use crate::cards::SourceFile;
use crate::engine::{Checker, Failure, Outcome};
use crate::record::Verdict;
use crate::testing::Table;
use crate::{engine, record, testing};

/// The built-in rulings with the card tables of 2025.
fn modern() -> Option<Table> {
    Table::with_cards_of("trek1e", &["data/trek1e-2025", "data/trek2e"])
}

fn is_definite(outcome: &Outcome) -> bool {
    match outcome {
        Outcome::Ruled(answer) => matches!(answer.ruled.verdict, Verdict::Legal | Verdict::Illegal),
        Outcome::Valued(valued) => !valued.value.starts_with("needs-"),
        Outcome::Done => false,
    }
}

#[test]
fn no_dispute_gets_a_wrong_definite_answer() {
    let (Some(table), Some(folder)) = (modern(), testing::shared("failing/trek1e")) else {
        return;
    };
    let (mut right, mut wrong) = (0, Vec::new());
    for path in testing::files_in(&folder, &["gavel"]) {
        let record = record::parse(&std::fs::read_to_string(&path).unwrap()).unwrap();
        let mut checker =
            Checker::new(engine::start(table.rules, &record, None, &table.catalogue).unwrap());
        for line in &record.lines {
            let outcome = match checker.run(line, &table.catalogue) {
                // A ruling on a move that no longer needs one is refused, and changes nothing.
                Err(Failure::Input(_)) if line.statement.to_string().starts_with("judge") => {
                    continue;
                }
                outcome => outcome.unwrap_or_else(|error| panic!("{}: {error}", path.display())),
            };
            match outcome.meets(line) {
                Some(true) => right += 1,
                Some(false) if is_definite(&outcome) => {
                    wrong.push(format!("{}:{}", path.display(), line.number.0))
                }
                _ => {}
            }
        }
    }
    assert_eq!(wrong, [""; 0]);
    assert!(right >= 50, "only {right} questions were decided");
}

#[test]
fn a_deck_that_mixes_borg_with_other_cards_is_not_called_legal() {
    let (Some(table), Some(folder)) = (
        Table::with_real_cards("trek1e"),
        testing::shared("failing/trek1e"),
    ) else {
        return;
    };
    for path in testing::files_in(&folder, &["txt"]) {
        let list = SourceFile::new("deck", std::fs::read_to_string(&path).unwrap());
        let checked = table
            .rules
            .check_deck(&table.catalogue.latest(), &list, None);
        assert!(!checked.unwrap().0.is_legal(), "{}", path.display());
    }
}
