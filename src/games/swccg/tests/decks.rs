//! Tournament decks: their construction, and formats.

use super::reference::current;
use crate::cards::SourceFile;
use crate::record::Verdict;
use crate::testing::{self, Table};

/// The verdict on a list, and its reason.
fn checked(table: &Table, text: &str, format: Option<&str>) -> Result<(Verdict, String), String> {
    let list = SourceFile::new("deck.txt", text);
    let checked = (table.rules).check_deck(&table.catalogue.latest(), &list, format);
    checked
        .map(|(it, _)| (it.verdict, it.reason))
        .map_err(|it| it.to_string())
}

fn tournament_lists() -> Vec<SourceFile> {
    let folder = testing::shared("data/swccg-2026/decks");
    let paths = folder.iter().flat_map(|it| testing::files_in(it, &["txt"]));
    let read = |path: std::path::PathBuf| {
        let name = path.file_name().unwrap().to_string_lossy();
        SourceFile::new(name, std::fs::read_to_string(&path).unwrap())
    };
    paths.map(read).collect()
}

#[test]
fn tournament_decks_are_legal_in_open_play_if_they_have_sixty_cards() {
    let Some(table) = current() else { return };
    for list in tournament_lists() {
        let counts = list
            .text
            .lines()
            .filter_map(|it| it.split('\t').next()?.parse::<u32>().ok());
        let (verdict, why) = match checked(table, &list.text, Some("Open")) {
            // The tables lack this card.
            Err(error) if error.contains("No Bargain (V)") => continue,
            checked => checked.unwrap(),
        };
        assert_eq!(
            verdict == Verdict::Legal,
            counts.sum::<u32>() == 60,
            "{}: {why}",
            list.name
        );
    }
}

#[test]
fn a_format_has_its_sets_bans_and_size() {
    let Some(table) = current() else { return };
    for (format, last, fault) in [
        ("Premiere", "Darth Vader", None),
        ("premiere_anh", "Darth Maul", Some("Darth Maul is of a set")),
        ("Decipher Cards Only", "Darth Maul", None),
        ("classic", "Darth Maul", Some("icon [episode i]")),
        ("Limited Resources", "Sense", Some("Sense is banned")),
        ("Scavenger", "Darth Vader", Some("rarity R1")),
        ("Open (40 cards)", "Darth Vader", Some("must have 40")),
        (
            "Open (no shields)",
            "Ghhhk\nShields\nBattle Order",
            Some("[defensive shield]"),
        ),
        ("Open (no shields)", "Battle Order", None),
        ("Classic (no v-cards) (Modified)", "Fear Is My Ally", None),
        (
            "open",
            "Ghhhk\nDefensive Shields:\nDarth Vader",
            Some("are none: Darth Vader"),
        ),
    ] {
        let list = format!("59 Stormtrooper\n{last}");
        let (verdict, why) = checked(table, &list, Some(format)).unwrap();
        let expected = fault.map_or(Verdict::Legal, |_| Verdict::Illegal);
        assert!(
            verdict == expected && why.contains(fault.unwrap_or_default()),
            "{format}: {why}"
        );
    }
    let unknown = checked(table, "60 Stormtrooper", Some("Clasic")).unwrap_err();
    assert!(unknown.contains("did you mean \"Classic\""), "{unknown}");
}

#[test]
fn a_game_in_a_format_refuses_a_card_from_outside_it() {
    let Some(table) = current() else { return };
    for (format, verdict) in [("premiere_anh", "illegal swccg.format"), ("Open", "legal")] {
        table.play(&format!(
            "[Game \"swccg\"]\n[Format \"{format}\"]\nclock turn=3 seat=dark segment=deploy\n\
             put dark table \"Tatooine: Dune Sea\"@sea\nset dark force=6\n\
             ? dark deploy Stormtrooper at=@sea => legal\n\
             ? dark deploy Sandtrooper at=@sea => {verdict}"
        ));
    }
}
