//! What records cannot check: editions compared, the options, what each reader is shown, and errors.

use std::collections::BTreeSet;

use itertools::Itertools;

use crate::engine::{self, Comparer, Difference, Game, Reader, Seat, Standpoint, Trial};
use crate::record::{self, Verdict};
use crate::testing::Table;

const STACK: &str = include_str!("../../../../rulings/trek1e/demo/pending-stack.gavel");

macro_rules! record {
    ($name:literal) => {
        include_str!(concat!(
            "../../../../tests/records/trek1e/",
            $name,
            ".gavel"
        ))
    };
}

fn differences(table: &Table, text: &str, from: &str, to: &str) -> Vec<Difference> {
    let [from, to] = [from, to].map(|name| table.catalogue.by_name(name).unwrap());
    let trial = Trial {
        rules: table.rules,
        record: &record::parse(text).unwrap(),
        questions: &[],
        from: Some(&from),
        to: &to,
    };
    let comparison = Comparer::new(&table.catalogue).compare(trial);
    comparison.unwrap().differences
}

#[test]
fn the_update_of_2008_changes_two_rulings_in_the_basic_records() {
    let table = Table::new("trek1e");
    let records = [
        record!("alternation"),
        record!("play-on"),
        record!("replaced-dilemma"),
        record!("solve-mission"),
        record!("undefined-cost"),
    ];
    let found = records.map(|text| differences(&table, text, "2008-12-03", "2008-12-04"));
    let rules = found.iter().flatten().flat_map(|it| &it.rules);
    assert_eq!(
        rules.map(|it| it.id.as_str()).collect::<BTreeSet<_>>(),
        ["trek1e.cvrd.cost", "trek1e.replaced-dilemma"].into()
    );
}

#[test]
fn later_errata_make_moves_of_the_worked_examples_illegal() {
    let table = Table::new("trek1e");
    for (text, line, rule) in [
        (
            record!("worked-attempt"),
            "B play \"Brain Drain\"",
            "trek1e.between-dilemmas",
        ),
        (
            record!("worked-battle"),
            "B play \"Temporal Rift\"",
            "trek1e.card.temporal-rift",
        ),
        (
            record!("worked-turn"),
            "B play Wormhole@near",
            "trek1e.card.wormhole",
        ),
    ] {
        let found = differences(&table, text, "1999-02-01", "latest");
        let lost = found
            .iter()
            .find(|it| it.text.starts_with(line))
            .expect(line);
        assert_eq!(
            (&*lost.before.outcome, &*lost.after.outcome),
            ("legal", "illegal")
        );
        assert!(lost.rules.iter().any(|it| it.id == rule), "{line}");
    }
}

#[test]
fn no_conversion_rule_is_cited_without_compatible_cards() {
    let table = Table::new("trek1e");
    let game = table.play(record!("solve-mission"));
    let lines = game.history().lines.iter();
    let cited = lines
        .flat_map(|line| &line.submitted.ruled.rules)
        .collect_vec();
    assert!(!cited.is_empty() && cited.iter().all(|id| !id.contains("cvrd")));
}

#[test]
fn the_view_draws_who_answered_what_and_whose_say_it_is() {
    let view = Table::new("trek1e")
        .play(STACK)
        .view(&Standpoint::official())
        .unwrap();
    let stack = view
        .pending
        .iter()
        .map(|it| (it.seat.unwrap().0, it.answers));
    assert_eq!(
        stack.collect_vec(),
        [(0, None), (0, Some(0)), (0, Some(1)), (1, Some(2))]
    );
    assert_eq!(
        view.pending[3].text,
        "plays Amanda Rogers on Howard Heirloom Candle"
    );
    assert_eq!(view.awaited.unwrap().seat, Some(Seat(0)));
}

/// All that a reader can get out of a game, as text.
fn seen_by(game: &dyn Game, reader: Reader) -> String {
    let from = Standpoint {
        reader,
        ..Standpoint::official()
    };
    let mut told = game.told(1..u64::MAX, reader).into_iter().map(|it| it.text);
    let mut offers = game.options(&from).unwrap().0.into_iter().map(|it| it.line);
    format!(
        "{:?} {} {}",
        game.view(&from).unwrap(),
        told.join(" "),
        offers.join(" ")
    )
}

#[test]
fn a_player_is_shown_none_of_the_opponents_hidden_cards() {
    let text = format!(
        "{STACK}put B table \"Computer Crash\" face=down\nput B table \"Red Alert!\"\nput A deck Selok\n"
    );
    let game = Table::new("trek1e").play(&text);
    let [a, b] = Seat::BOTH.map(|seat| seen_by(game.as_ref(), Reader::Seat(seat)));
    for title in ["Kevin Uxbridge", "Chalnoth", "Computer Crash"] {
        assert!(!a.contains(title) && b.contains(title), "{title}");
    }
    assert!(a.contains("Particle Fountain") && !b.contains("Particle Fountain"));
    assert!(!a.contains("Selok") && !b.contains("Selok"));
    assert!(a.contains("Red Alert! is on the table"));
}

#[test]
fn every_legal_use_of_a_known_card_is_among_the_options() {
    let (table, here) = (Table::new("trek1e"), Standpoint::official());
    let mut text = r#"[Game "trek1e"]
        [Edition "1999-02-01"]
        clock turn=3 seat=A segment=play
        put A spaceline Excavation
        put A orbit D'deridex
        put A planet Tomalak
        put A table "Red Alert!"
        put B table "Computer Crash" face=down
        put A hand Q2 "Brain Drain"
        put B hand "Kevin Uxbridge" "Temporal Rift" "Amanda Rogers""#
        .to_owned();
    let mut legal = 0;
    for next in [
        "A pass",
        "B play \"Kevin Uxbridge\"",
        "A play Q2",
        "resolve all",
    ] {
        text = format!("{text}\n{next}");
        let game = table.play(&text);
        let view = game.view(&here).unwrap();
        let offers = game.options(&here).unwrap().0;
        let seat = ["A", "B"][view.clock.priority.unwrap().index()];
        let names = view.pieces.iter().map(|piece| &piece.notation);
        let own = view
            .pieces
            .iter()
            .filter(|piece| piece.owner == view.clock.priority);
        for (card, target) in own.cartesian_product(names.map(Some).chain([None])) {
            let verb = if card.zone == "hand" {
                "play"
            } else {
                "activate"
            };
            let aim = target.map(|it| format!(" target={it}")).unwrap_or_default();
            let line = format!("{seat} {verb} {}{aim}", card.notation);
            let statement = record::parse_line(&line).unwrap().statement;
            let answer = game.ask(&statement, &here, &table.catalogue).unwrap();
            if answer.ruled.verdict == Verdict::Legal {
                legal += 1;
                assert!(offers.iter().any(|it| it.line.starts_with(&line)), "{line}");
            }
        }
    }
    assert!(legal >= 8, "only {legal} legal moves were tried");
}

#[test]
fn a_key_that_would_do_nothing_is_an_error() {
    let table = Table::new("trek1e");
    let position = r#"[Game "trek1e"]
        [Passes "implied"]
        clock turn=3 seat=A segment=orders
        put A spaceline Excavation
        put B under Archer
        put A orbit Runabout
        put A planet Data "Medical Kit""#;
    for (lines, cause) in [
        ("put A planet Worf face=down", "no card is face down"),
        ("set Runabout face=down", "no card is face down"),
        ("put A hand Worf stopped=yes", "stopped= is for"),
        ("set Data solved=yes", "solved= is for"),
        ("set Data seeds=none", "seeds= is for"),
        ("set Data docked=no", "docked= is for"),
        ("set Data damage=50", "damage= is for"),
        ("set Data icon=OS", "can be OS"),
        (
            "put A planet Worf Spock affiliation=Romulan",
            "can be Romulan",
        ),
        ("put A planet Worf at=Excavation on=Excavation", "only one"),
        ("set A shuffled=no", "can only be yes"),
        ("set A draws=yes", "can only be no"),
        ("A attempt Excavation with=Data", "with= names the ship"),
        (
            r#"A attempt Excavation team=Data,"Medical Kit" equipment=none"#,
            "leaves behind",
        ),
        (
            "A attempt Excavation\nresolve\nA encounter Archer owner=A",
            "seeded by B",
        ),
    ] {
        let record = record::parse(&format!("{position}\n{lines}")).unwrap();
        let mut game = engine::start(table.rules, &record, None, &table.catalogue).unwrap();
        let mut run = |line| engine::run(game.as_mut(), line, None, &table.catalogue).err();
        let error = record.lines.iter().find_map(&mut run).expect(lines);
        assert!(format!("{error:?}").contains(cause), "{lines}: {error:?}");
    }
}

#[test]
fn a_put_of_many_copies_moves_those_in_play_then_the_others_and_then_adds() {
    Table::new("trek1e").play(
        "[Game trek1e]\nclock turn=1 seat=A segment=play\nput A spaceline Excavation\n\
         put A hand\nput A deck Calloway Calloway\nput A planet Calloway Calloway at=Excavation\nA pass\n\
         put A hand Calloway Calloway Calloway\n\
         expect count A planet = 0\nexpect count A deck = 1\nexpect count A hand = 3\n\
         put A hand Calloway Calloway Calloway\n\
         expect count A deck = 0\nexpect count A hand = 6",
    );
}
