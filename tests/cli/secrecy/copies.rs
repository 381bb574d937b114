//! A card that was seen and hidden again cannot be told from another copy of it.

use serde_json::{Value, json};

use crate::harness::Gavel;

/// What a reader gets of a game, less the hashes and times, in which any two games differ.
fn seen(gavel: &Gavel, game: &str, eyes: &str) -> Value {
    let run = |command: &str| gavel.ok(&format!("{command} {game} {eyes} --json"));
    let told = |event: &Value| json!([event["seq"], event["kind"], event["text"]]);
    let log = Vec::from_iter(run("log").objects().iter().map(told));
    let bundle = gavel
        .ok(&format!("export {game} --bundle {eyes}"))
        .objects();
    let body = |line: &Value| json!([line["entry"]["body"], line["anonymous"].is_null()]);
    let probe = |name| {
        let ran = gavel.run(&format!("ask {game} 'show zone {name}' {eyes}"));
        ran.out + &ran.err
    };
    json!({
        "table": run("show").object(),
        "options": run("options").object(),
        "log": log,
        "bundle": Vec::from_iter(bundle.iter().map(body)),
        "probes": (["@first", "@twin", "@2", "@3", "@4", "@5", "@20001"].map(probe)),
    })
}

/// Holds that the opponent and a spectator see the same, whether `COPY` is `@first` or `@twin`.
/// Gives the store, and the game in which it is the twin.
#[track_caller]
fn look_alike(record: &str, opponent: &str) -> (Gavel, String) {
    let gavel = Gavel::new();
    let games = ["@first", "@twin"].map(|copy| gavel.import(&record.replace("COPY", copy)));
    for game in &games {
        let log = gavel.ok(&format!("log {game}")).out;
        assert!(
            !log.contains("[illegal]") && !log.contains("[needs-"),
            "{log}"
        );
    }
    for eyes in [&format!("--seat {opponent}"), "--public"] {
        let [first, twin] = games.each_ref().map(|game| seen(&gavel, game, eyes));
        for part in ["table", "options", "log", "bundle", "probes"] {
            assert_eq!(first[part], twin[part], "{part}, {eyes}");
        }
    }
    let [_, twin] = games;
    (gavel, twin)
}

/// Piece 3 is the copy that everyone sees, and piece 4 its twin.
const FIRST_EDITION: &str = r#"[Game trek1e]
[Passes implied]
clock turn=1 seat=A segment=play
put A spaceline Excavation
put A orbit "Federation Outpost" at=Excavation
put A aboard Calloway@first at="Federation Outpost"
put A hand Calloway@twin Data
"#;
const REPORT: &str = "A report COPY to=\"Federation Outpost\"";

#[test]
fn a_first_edition_card_that_returned_to_the_hand_is_any_copy_that_leaves_it() {
    let returned = format!("{FIRST_EDITION}put A hand @first\n");
    for rest in [
        REPORT,
        "put A discard COPY",
        "put A planet COPY at=Excavation",
    ] {
        look_alike(&format!("{returned}{rest}"), "B");
    }
    let (gavel, game) = look_alike(&format!("{returned}{REPORT}\nresolve all"), "B");
    let copies = |eyes: &str| {
        let table = gavel.ok(&format!("show {game} {eyes} --json")).object();
        let pieces = table["pieces"].as_array().unwrap().iter();
        let copies = pieces.filter(|it| it["title"] == "Calloway");
        Vec::from_iter(copies.map(|it| (it["zone"].clone(), it["id"].clone())))
    };
    let own = [(json!("aboard"), json!(4)), (json!("hand"), json!(3))];
    assert_eq!([copies(""), copies("--seat A")], [own.clone(), own]);
    // The number that the opponent is shown names the card in any line.
    let [(_, number)] = &copies("--seat B")[..] else {
        panic!("the opponent sees another copy")
    };
    for eyes in ["", "--seat B"] {
        gavel.ok(&format!(
            "ask {game} 'expect zone @{number} = aboard' {eyes}"
        ));
    }
}

#[test]
fn a_first_edition_card_that_went_into_the_deck_is_not_told_from_one_in_the_hand() {
    // Either it has been drawn again, or another card has.
    let drawn = "put A deck Data@other\nput A deck @first\n";
    let gavel = Gavel::new();
    let games = [("@first", "@first"), ("@other", "@twin")].map(|(card, copy)| {
        let report = REPORT.replace("COPY", copy);
        gavel.import(&format!(
            "{FIRST_EDITION}{drawn}put A hand {card}\n{report}\nresolve all"
        ))
    });
    let [first, twin] = games.map(|game| seen(&gavel, &game, "--seat B"));
    assert!(first["log"].to_string().contains("Calloway is put aboard"));
    assert_eq!(first, twin);
}

#[test]
fn a_star_wars_card_that_returned_to_the_hand_is_any_copy_that_leaves_it() {
    let returned = r#"[Game swccg]
clock turn=1 seat=dark segment=deploy
put dark table "Tatooine: Mos Eisley"@mos
put dark table Stormtrooper@first at=@mos
put dark table "Darth Vader" at=@mos
put dark hand Stormtrooper@twin
set dark reserve=20 force=5 used=0
put dark hand @first
"#;
    for rest in ["dark deploy COPY at=@mos", "put dark lost COPY"] {
        look_alike(&format!("{returned}{rest}"), "light");
    }
}
