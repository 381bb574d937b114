//! What could be learned from the numbers of pieces, and from counting entries.

use regex::Regex;
use serde_json::Value;

use crate::harness::{Gavel, own};

/// The bodies in a bundle, which must verify.
fn bodies(gavel: &Gavel, game: &str, eyes: &str) -> Vec<String> {
    let bundle = gavel.ok(&format!("export {game} --bundle {eyes}"));
    let lines = bundle.objects();
    gavel.write("game.bundle", &bundle.out);
    let key = &lines[0]["bundle"]["key"];
    gavel.ok(&format!("verify --bundle game.bundle --key {key}"));
    let body = |line: &Value| Some(line["entry"]["body"].as_str()?.to_owned());
    lines.iter().filter_map(body).collect()
}

/// How many of these events hold this number, apart from their turn and their cause.
fn numbering(bodies: &[String], number: u32) -> usize {
    let number = Regex::new(&format!(r"[:\[,]{number}[,\]}}]")).unwrap();
    let events = bodies.iter().filter_map(|body| body.split_once("\"what\""));
    events.filter(|(_, what)| number.is_match(what)).count()
}

/// Chalnoth is piece 51. Everyone sees it, then these lines hide it among A's seeds, and A seeds it.
fn seeding_is_secret(hiding: &str) {
    let seen = format!(
        "[Game trek1e]\n[Passes implied]\nclock turn=0 seat=A segment=seed\n\
         put A deck{}\nput B spaceline Excavation\nput A discard Chalnoth@c\n{hiding}\n",
        " Data".repeat(49)
    );
    let gavel = Gavel::new();
    let before = gavel.import(&seen);
    let after = gavel.import(&format!(
        "{seen}A seed Chalnoth at=Excavation\nresolve all\n"
    ));
    gavel.ok(&format!("ask {after} 'expect zone @51 = under'"));
    let gained = |eyes| {
        let [before, after] =
            [&before, &after].map(|game| numbering(&bodies(&gavel, game, eyes), 51));
        after - before
    };
    assert!(gained("") > 0);
    assert_eq!([gained("--public"), gained("--seat B")], [0, 0]);
}

#[test]
fn no_bundle_numbers_a_card_while_it_is_hidden() {
    seeding_is_secret("put A deck @c\nput A seeds @c");
}

#[test]
fn a_card_that_was_seen_going_into_a_pile_is_not_seen_leaving_it_face_down() {
    seeding_is_secret("put A seeds @c");
}

#[test]
fn a_deal_numbers_its_pieces_in_no_known_order() {
    let gavel = Gavel::new();
    gavel.write("list.txt", "20 Calloway\n20 Data\n");
    let deal = || gavel.run("deck deal trek1e list.txt list.txt").out;
    let (one, other) = (deal(), deal());
    assert_ne!(one, other);
    assert_eq!([one.matches("Data").count(), one.len()], [40, other.len()]);
}

#[test]
fn a_refused_order_looks_like_an_accepted_one_to_the_opponent() {
    let gavel = Gavel::new();
    let seen = |lines: &str, verdicts: &[&str]| {
        let game = gavel.import(&format!(
            "[Game empire]\n[Seats \"Aster Boreal\"]\nclock turn=1 segment=orders\n\
             set Aster military=1 intelligence=1 production=2\n{lines}\n"
        ));
        let log = |eyes| gavel.ok(&format!("log {game} {eyes}")).out;
        assert!(verdicts.iter().all(|verdict| log("").contains(verdict)));
        let table = gavel.ok(&format!("show {game} --seat Boreal --json")).out;
        let counted = gavel.run(&format!("show {game} --seat Boreal --at 1.orders.1"));
        (log("--seat Boreal"), table, counted)
    };
    let order = |points| format!("Aster build level=production points={points}");
    assert_eq!(seen(&order(1), &[]), seen(&order(99), &["[illegal]"]));
    let settled = |word| format!("{}\njudge {word} why=checked", order(99));
    assert_eq!(seen(&settled("allow"), &[]), seen(&settled("deny"), &[]));
}

/// The backup's game has two refused orders, to which 0.1.0 gave no filler.
#[test]
fn the_sealed_lines_of_an_earlier_release_are_left_out_and_have_no_header() {
    let gavel = Gavel::new();
    let backup = own("tests/cli/releases/rewound-0.1.0.backup");
    gavel.ok(&format!("restore {backup}"));
    let game = gavel.ok("games --json").object()["game"].clone();
    let log = |eyes| gavel.ok(&format!("log {game} {eyes} --json")).objects();
    let count = |eyes, kind| log(eyes).iter().filter(|it| it["kind"] == kind).count();
    assert_eq!(
        [count("", "refused"), count("--seat Boreal", "withheld")],
        [2, 0]
    );
    let (all, shown) = (log(""), log("--seat Boreal"));
    assert_eq!(shown.last().unwrap()["kind"], "rewind");
    for event in &shown {
        assert_eq!(
            event["hash"],
            all[event["seq"].as_u64().unwrap() as usize - 1]["hash"]
        );
    }
    let bundle = gavel
        .ok(&format!("export {game} --bundle --seat Boreal"))
        .objects();
    let headers = bundle
        .iter()
        .filter(|line| !line["entry"].is_null())
        .count();
    assert_eq!(
        headers,
        bodies(&gavel, &game.to_string(), "--seat Boreal").len()
    );

    // A line of today is padded, and is shown as withheld.
    gavel
        .run(&format!(
            "submit {game} 'Aster build level=production points=99'"
        ))
        .exits(1);
    assert_eq!(count("--seat Boreal", "withheld"), 2);
}
