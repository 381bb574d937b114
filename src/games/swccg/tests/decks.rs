//! Tournament decks: their construction, formats, and random play between them.

use itertools::Itertools;
use rayon::prelude::*;

use super::reference::current;
use crate::cards::SourceFile;
use crate::engine::{self, Game, Standpoint};
use crate::record::{self, Statement, Verdict};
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
        (
            "open_no_virtual_m",
            "An Entire Legion Of My Best Troops",
            Some("An Entire Legion Of My Best Troops is banned"),
        ),
        // Only its first printing is banned.
        ("Limited Resources", "Sense", None),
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

/// The titles of the cards of both decks, wherever they are. Shields come from outside them.
fn deck_cards(table: &Table, game: &dyn Game) -> Vec<String> {
    let edition = table.catalogue.latest();
    let is_shield = |title: &str| {
        let printings = table.rules.cards(&edition, title).unwrap();
        printings.iter().any(|it| it.kind == "Defensive Shield")
    };
    let pieces = game.view(&Standpoint::official()).unwrap().pieces;
    assert!(pieces.iter().map(|it| it.id).all_unique());
    let titles = pieces.into_iter().map(|it| it.title);
    titles.filter(|it| !is_shield(it)).sorted().collect()
}

/// `GAVEL_TEST_GAMES` asks for more games.
#[test]
fn random_games_between_tournament_decks_end_with_every_card_and_a_sound_log() {
    let Some(table) = current() else { return };
    let edition = table.catalogue.latest();
    let mut lists = tournament_lists();
    lists.retain(|it| checked(table, &it.text, None).is_ok());
    let (dark, light): (Vec<_>, Vec<_>) = lists
        .into_iter()
        .partition(|it| it.name.starts_with("dark"));
    let games = std::env::var("GAVEL_TEST_GAMES").map_or(2, |it| it.parse().unwrap());
    let tallies = (0..games).into_par_iter().map(|n: usize| {
        let pair = [
            &dark[n % dark.len()],
            &light[(n + n / dark.len()) % light.len()],
        ]
        .map(Clone::clone);
        let names = format!("game {n}, {} against {}", pair[0].name, pair[1].name);
        let lines = table.rules.start_from_decks(&edition, &pair, None).unwrap();
        let mut record = record::parse(&format!("[Game \"swccg\"]\n{lines}")).unwrap();
        (record.lines).retain(|it| !matches!(it.statement, Statement::Move { .. }));
        let play = |moves| {
            let simulation = engine::Simulation {
                moves,
                options_every: None,
            };
            let played = simulation.run(
                table.rules,
                Some(&record),
                None,
                (1, n as u64),
                &table.catalogue,
            );
            played.unwrap_or_else(|error| panic!("{names}: {error}"))
        };
        let (game, tally) = play(5_000);
        let view = game.view(&Standpoint::official()).unwrap();
        assert!(
            view.outcome.is_some(),
            "{names} stops at {:?}",
            view.awaited
        );
        assert_eq!(
            deck_cards(table, &*game),
            deck_cards(table, &*play(0).0),
            "{names}"
        );
        let entries = game.encode(2);
        let bodies = entries.iter().map(|entry| &entry.body[..]).collect_vec();
        let mut again = table
            .rules
            .new_game(game.history().setup.tags.clone(), edition.clone())
            .unwrap();
        assert_eq!(
            again.recheck(&bodies, &table.catalogue).unwrap().failure,
            None,
            "{names}"
        );
        assert!(again.same_table(&*game), "{names}");
        (tally.moves, tally.judged)
    });
    let (moves, judged) = tallies.reduce(|| (0, 0), |a, b| (a.0 + b.0, a.1 + b.1));
    println!("Of {moves} moves in {games} games, {judged} needed a judge.");
}
