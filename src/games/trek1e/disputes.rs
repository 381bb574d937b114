//! Tests on disputes and tournament tables whose right answers are known.

use crate::cards::SourceFile;
use crate::testing::{self, Score, Table};

/// The built-in rulings with the card tables of 2025.
fn modern() -> Option<Table> {
    Table::with_cards_of("trek1e", &["data/trek1e-2025", "data/trek2e"])
}

#[test]
fn no_dispute_gets_a_wrong_definite_answer() {
    let (Some(table), Some(folder)) = (modern(), testing::shared("failing/trek1e")) else {
        return;
    };
    let Score {
        right,
        wrong,
        unreadable,
        ..
    } = Score::of(&table, &testing::files_in(&folder, &["gavel"]));
    assert_eq!([wrong, unreadable].concat(), [""; 0]);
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
