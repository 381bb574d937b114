//! The main job: a judge settles a First Edition dispute, and anyone can check it afterwards.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

use serde_json::Value;

use crate::harness::{Gavel, files_in, own, shared};

/// Sisko has escaped the dilemma that stopped Calloway, under the rules of 1999.
const ESCAPE: &str = r#"[Game "trek1e"]
[Edition "1999-02-01"]
[Passes "implied"]
clock turn=5 seat=A segment=orders
put A spaceline "Avert Disaster"
put B under "Impassable Door" at="Avert Disaster"
put A planet "Benjamin Sisko 2E (Bold Captain)" Calloway at="Avert Disaster"
A attempt "Avert Disaster"
resolve all
A encounter
resolve all
"#;

/// All that can be asked about a game.
fn answers(gavel: &Gavel, game: &str) -> Vec<String> {
    let commands = [
        "games",
        "log GAME",
        "show GAME",
        "show GAME --at 13",
        "options GAME",
        "export GAME",
    ];
    let run = |command: &str| {
        gavel
            .ok(&format!("{} --json", command.replace("GAME", game)))
            .out
    };
    commands.map(run).into()
}

#[test]
fn a_dispute_is_settled_over_a_socket_and_survives_a_kill() {
    let mut gavel = Gavel::new();
    gavel.serve("");
    let game = gavel.import(ESCAPE);
    let run = |gavel: &Gavel, command: &str| gavel.run(&command.replace("GAME", &game));

    run(&gavel, "ask GAME 'A encounter'")
        .exits(0)
        .says("legal: A encounter");
    let today = "ask GAME 'A encounter' --edition latest";
    run(&gavel, today)
        .exits(1)
        .says("trek1e.replaced-dilemma, version 2");
    run(&gavel, "history GAME 'A encounter'").says("2008-12-04 to latest: illegal");
    run(&gavel, "submit GAME 'A encounter'").exits(0);

    let preview = run(&gavel, "rewind GAME 5.orders --preview --json").object();
    let undo = preview["undo"].as_array().unwrap().iter();
    assert!(undo.map(|step| step["seq"].as_u64()).rev().is_sorted());
    assert!(preview["learned"].to_string().contains("Impassable Door"));
    run(&gavel, "rewind GAME 5.orders --reason 'the wrong rules'").exits(0);
    run(&gavel, "ask GAME 'expect stopped Calloway = no'").exits(0);

    run(
        &gavel,
        "rulings apply GAME 2008-12-04 --reason 'the update is in force'",
    )
    .exits(0);
    for line in [
        "A attempt \"Avert Disaster\"",
        "resolve all",
        "A encounter",
        "resolve all",
    ] {
        run(&gavel, &format!("submit GAME '{line}'")).exits(0);
    }
    let refused = run(&gavel, "submit GAME 'A encounter' --json")
        .exits(1)
        .object();
    assert_eq!(refused["rules"][0]["id"], "trek1e.replaced-dilemma");
    assert_eq!(refused["rules"][0]["version"], 2);

    let before = answers(&gavel, &game);
    gavel.serve("");
    assert_eq!(answers(&gavel, &game), before);
    assert_eq!(
        run(&gavel, "verify GAME --json").exits(0).object()["outcome"],
        "verified"
    );
    let log = run(&gavel, "log GAME --json").objects();
    let abandoned = log
        .iter()
        .rfind(|event| event["abandoned"] == true)
        .unwrap();
    let there = format!(
        "ask GAME 'expect stopped Calloway = yes' --at {}",
        abandoned["seq"]
    );
    run(&gavel, &there).exits(0);
}

#[test]
fn the_shared_records_hold_with_and_without_the_real_tables() {
    let (Some(records), Some(data)) = (shared("records"), shared("data")) else {
        return;
    };
    let all = files_in(&records, "").into_iter();
    let all = all.flat_map(|folder| files_in(folder, ".gavel"));
    let check = format!("check {}", itertools::join(all, " "));
    let [_, gavel] = Gavel::both_ways();
    gavel.ok(&check);
    gavel.write("other.gavel", "[Game trek1e]\nput A hand \"Kai Winn\"");
    gavel
        .run("check other.gavel")
        .exits(2)
        .says("gavel cards import");

    let tables = [
        "trek2e/Virtual.txt",
        "trek1e/Physical.txt",
        "trek2e/Physical.txt",
        "trek1e/Virtual.txt",
    ];
    let tables = tables.map(|table| format!("{data}/{table}")).join(" ");
    let imported = gavel
        .ok(&format!("cards import trek1e {tables} --json"))
        .object();
    assert_eq!(imported["cards"], 5823);
    // With no server named, the same folder is read while the server holds it.
    for place in ["", "--server ''"] {
        gavel.ok(&format!("{check} other.gavel {place}"));
    }
    gavel.write("other.gavel", "[Game trek1e]\nput A hand \"Kai Wynn\"");
    gavel
        .run("check other.gavel")
        .exits(2)
        .says("other.gavel:2:12")
        .says("\"Kai Winn\"");
}

#[test]
fn the_update_of_2008_changes_two_rulings_in_the_shared_records() {
    let Some(records) = shared("records/trek1e") else {
        return;
    };
    let records = files_in(records, ".gavel").join(" ");
    let regress = |from| {
        Gavel::new().run(&format!(
            "regress --from {from} --to 2008-12-04 {records} --json"
        ))
    };
    let differences = regress("2008-12-03").exits(1).objects();
    let rules = differences
        .iter()
        .flat_map(|one| one["rules"].as_array().unwrap());
    let blamed: BTreeSet<_> = rules.map(|rule| rule["id"].as_str().unwrap()).collect();
    assert_eq!(
        blamed,
        ["trek1e.cvrd.cost", "trek1e.replaced-dilemma"].into()
    );
    assert_eq!(regress("2008-12-04").exits(0).out, "");
}

#[test]
fn a_changed_byte_fails_verification_and_names_its_event() {
    let gavel = Gavel::new();
    let game = gavel.import(ESCAPE);
    gavel.import(&fs::read_to_string(own("tests/records/trek1e/alternation.gavel")).unwrap());
    let log = gavel.ok(&format!("log {game} --json")).objects();
    let segment = files_in(gavel.path("data/journal"), "").remove(0);
    let sound = fs::read(&segment).unwrap();
    for line in ["clock turn=5", "A encounter", "resolve all"] {
        let holds = |event: &&Value| event["text"].as_str().unwrap().starts_with(line);
        let seq = &log.iter().find(holds).unwrap()["seq"];
        let at = (sound.windows(line.len())).position(|bytes| bytes == line.as_bytes());
        let mut changed = sound.clone();
        changed[at.unwrap()] ^= 1;
        fs::write(&segment, changed).unwrap();
        for which in ["", &game] {
            let found = gavel
                .run(&format!("verify {which} --json"))
                .exits(1)
                .objects()
                .remove(0);
            assert_eq!(
                (&found["game"], &found["seq"]),
                (&game.as_str().into(), seq)
            );
            assert_eq!(found["outcome"], "tampered");
        }
    }
    fs::write(&segment, sound).unwrap();
    gavel.ok("verify");
}

#[test]
fn a_lost_or_changed_edition_fails_verification() {
    let gavel = Gavel::new();
    let game = gavel.import(ESCAPE);
    for blob in files_in(gavel.path("data/blobs"), "") {
        let sound = fs::read(&blob).unwrap();
        fs::write(&blob, [&sound[..], b" "].concat()).unwrap();
        gavel
            .run(&format!("verify {game}"))
            .exits(1)
            .says("tampered");
        fs::remove_file(&blob).unwrap();
        for command in ["verify", "verify --hashes-only", "audit"] {
            gavel.run(command).exits(1).says("tampered");
        }
        fs::write(&blob, sound).unwrap();
    }
    gavel.ok("verify");
}

/// Spoils every file under a folder.
fn scramble(folder: &Path) {
    for path in folder
        .read_dir()
        .unwrap()
        .map(|entry| entry.unwrap().path())
    {
        if path.is_dir() {
            scramble(&path);
        } else {
            let mut bytes = fs::read(&path).unwrap();
            bytes.iter_mut().step_by(61).for_each(|byte| *byte ^= 0x55);
            fs::write(path, bytes).unwrap();
        }
    }
}

#[test]
fn what_is_derived_is_rebuilt_when_it_is_lost_or_damaged() {
    let gavel = Gavel::new();
    let game = gavel.import(ESCAPE);
    gavel.ok(&format!("rewind {game} 13 --reason 'a test'"));
    let before = answers(&gavel, &game);
    let remove: fn(&Path) = |folder| fs::remove_dir_all(folder).unwrap();
    for harm in [remove, scramble] {
        harm(&gavel.path("data/index"));
        harm(&gavel.path("data/shelves"));
        assert_eq!(answers(&gavel, &game), before);
        assert_eq!(gavel.ok("verify").err, "");
    }
}

const UNREAD_MINE: &str = r#"id = "swccg.card.house-mine"
card = "Timer Mine"
[[version]]
number = 1
effective = 2026-05-22
source = "House rules"
overrides = ["swccg.card.timer-mine"]
[[version.ability]]
sentence = "all"
says = "It goes off when the judge says."
on = "judge"
"#;

/// Nothing but a mine that is left to a judge stands between Light and the end of the turn.
const MINE: &str = r#"[Game "swccg"]
[Passes "implied"]
clock turn=4 seat=light segment=draw
put dark table "Death Star: Docking Bay 327"@here
put dark table "Timer Mine" at=@here
set dark force=6 reserve=20 used=0
set light force=6 reserve=20 used=0
"#;

#[test]
fn a_judge_reads_the_sentence_in_doubt_and_rules_that_it_has_no_bearing() {
    for gavel in Gavel::both_ways() {
        gavel.write("mine.toml", UNREAD_MINE);
        gavel.ok("rulings publish mine.toml");
        let game = gavel.import(MINE);
        let ask = |more: &str| gavel.run(&format!("ask {game} 'light next' {more}"));
        ask("")
            .exits(3)
            .says("legal, unless one of these changes it")
            .says("Unread:  Timer Mine");
        let doubted = ask("--json").object();
        assert_eq!(doubted["provisional"], "legal");
        for doubt in doubted["doubts"].as_array().unwrap() {
            let ignore = doubt["ignore"].as_str().unwrap();
            gavel.ok(&format!("submit {game} '{ignore} for=game why=defused'"));
        }
        for eyes in ["", "--seat light"] {
            ask(eyes)
                .exits(0)
                .says("of Timer Mine has no bearing on this game");
        }
        gavel.ok(&format!("submit {game} 'light next'"));
        gavel.import(&gavel.ok(&format!("export {game}")).out);
        gavel.ok("regress --to latest --full");
        gavel.ok("verify");
    }
}
