//! Calls, from the raised hand to the report.

use std::collections::HashMap;
use std::os::unix::fs::FileExt;

use serde_json::json;

use crate::harness::{Gavel, files_in};
use crate::rpc::Rpc;

/// The Ranger has spent 3 of 6 Vigour on a shot, which missed.
const SKIRMISH: &str = r#"[Game "sdza"]
[Tournament "Open"]
[Round "2"]
[Table "7"]
clock turn=1 segment=activations priority=red
put red field Ranger vg=6
put blue field Pack vg=4 unit=yes
put blue field Sentry vg=5
put red carried Rifle on=Ranger grade=3 kind=rifle
set Ranger sees=Sentry
red activate Ranger
red fire Rifle target=Sentry
chance roll 3 4
chance outcome miss
red done
"#;

impl Gavel {
    fn open_call(&self, arguments: &str) -> String {
        let ran = self.ok(&format!("dispute open {arguments}"));
        ran.out.trim().to_owned()
    }

    /// A tournament with a stored game. Gives its id, and the arguments that speak as a judge.
    fn skirmish(&self) -> (String, String) {
        self.ok("tournament create sdza Open");
        let game = self.import(SKIRMISH);
        let token = self.ok("token create judge --name Floor --json").object();
        (game, format!("--token {}", token["secret"]))
    }

    fn vigour(&self, game: &str) -> serde_json::Value {
        self.ok(&format!("ask {game} 'show vg Ranger' --json"))
            .object()["value"]
            .clone()
    }
}

#[test]
fn a_rewind_waits_for_leave_and_an_appeal_can_take_it_back() {
    let gavel = Gavel::new();
    let (game, judge) = gavel.skirmish();
    let call = gavel.open_call(&format!("--game {game} {judge}"));
    for direct in [
        format!("rewind {game} 1.activations.1 --reason x"),
        format!("submit {game} 'judge REWIND 1.activations.1 why=x'"),
        format!("dispute rule {call} x --line 'judge rewind 1.activations.1 why=x'"),
    ] {
        gavel
            .run(&format!("{direct} {judge}"))
            .exits(2)
            .says("rewind");
    }
    let rule = format!("dispute rule {call} 'Shoot again.' --to 1.activations.1 {judge}");
    gavel
        .run(&rule)
        .exits(3)
        .says("Learned:")
        .says("awaiting leave, ");
    gavel.run(&format!("dispute grant {call} {judge}")).exits(2);
    gavel
        .ok(&format!("dispute refuse {call} 'Dice were rolled.'"))
        .says("open, ");
    gavel.run(&rule).exits(3);
    assert_eq!(gavel.vigour(&game), "3");

    let granted = gavel.ok(&format!("dispute grant {call} --json")).object();
    assert_eq!(gavel.vigour(&game), "6");
    assert_eq!(
        (&granted["judge"], &granted["details"]["table"]),
        (&json!("Floor"), &json!("7"))
    );
    gavel
        .run(&format!("dispute rule {call} again"))
        .exits(1)
        .says("only on appeal");
    gavel.ok(&format!("dispute appeal {call} Ben {judge}"));
    gavel
        .run(&format!("dispute uphold {call} {judge}"))
        .exits(2);
    let before = &granted["events"][4]["granted"]["effect"]["before"];
    gavel.ok(&format!(
        "dispute overturn {call} 'The shot stands.' --to {before}"
    ));
    assert_eq!(gavel.vigour(&game), "3");
    gavel
        .run(&format!("dispute appeal {call} Ann"))
        .exits(1)
        .says("final");
    gavel.ok("verify");
}

#[test]
fn a_remedy_is_carried_out_whole_or_not_at_all() {
    let gavel = Gavel::new();
    let (game, _) = gavel.skirmish();
    let call = gavel.open_call(&format!("--game {game}"));
    let rule = format!("dispute rule {call} Mended. --line 'set Ranger vg=1'");
    let events = || gavel.ok(&format!("log {game} --json")).objects().len();
    let before = events();
    gavel
        .run(&format!("{rule} --line 'red activate Ranger'"))
        .exits(1)
        .says("nothing was ruled");
    gavel
        .run(&format!("{rule} --revision 1"))
        .exits(1)
        .says("moved on");
    gavel.run(&format!("{rule} --ask-leave")).exits(3);
    assert_eq!((events(), gavel.vigour(&game)), (before, json!("3")));

    gavel.ok(&format!("submit {game} 'blue activate Sentry'"));
    gavel
        .run(&format!("dispute grant {call}"))
        .exits(1)
        .says("moved on");
    gavel.ok(&format!("dispute refuse {call} Stale."));
    gavel.ok(&rule);
    assert_eq!(gavel.vigour(&game), "1");
}

#[test]
fn a_retry_adds_nothing() {
    for gavel in Gavel::both_ways() {
        gavel.ok("tournament create sdza Open");
        let game = gavel.import(SKIRMISH);
        let opening = format!("--game {game} --key a");
        let call = gavel.open_call(&opening);
        assert_eq!(gavel.open_call(&opening), call);
        for (key, write) in [
            ("b", format!("account {call} Ann Hello")),
            ("c", format!("rule {call} Back. --to 1.activations.1")),
        ] {
            let run = || {
                gavel
                    .ok(&format!("dispute {write} --key {key} --json"))
                    .object()
            };
            let (first, second) = (run(), run());
            assert_eq!(
                (&first["repeated"], &second["repeated"]),
                (&json!(false), &json!(true))
            );
            assert_eq!(first["events"], second["events"]);
            assert_eq!(first["receipt"]["entry"], second["receipt"]["entry"]);
        }
        let log = gavel.ok(&format!("log {game} --json")).objects();
        assert_eq!(
            log.iter().filter(|event| event["kind"] == "rewind").count(),
            1
        );
        gavel
            .run(&format!("dispute account {call} Ann Other --key b"))
            .exits(2)
            .says("another request");
    }
}

#[test]
fn penalties_count_by_person_within_a_stage() {
    let gavel = Gavel::new();
    let (_, judge) = gavel.skirmish();
    let penalise = |player: &str, table: u8| {
        let call = gavel.open_call(&format!("--tournament open --round 1 --table {table}"));
        let rule = format!("dispute rule {call} Careless. --penalty {player}:illegal-move");
        gavel.run(&format!("{rule} --extension 2 {judge}"))
    };
    penalise("Zoë", 1).exits(0).says("warning for illegal-move");
    penalise("Ben", 1).exits(0);
    penalise("zoe", 2).exits(0).says("warning for illegal-move");
    penalise("ZOË", 3)
        .exits(3)
        .says("game-loss for illegal-move")
        .says("Earlier penalties");
    gavel.ok("tournament amend Open --stage 'day 2'");
    penalise("Zoë", 4).exits(0).says("warning for illegal-move");

    let casual = gavel.open_call(&judge);
    gavel.ok(&format!(
        "dispute rule {casual} Out. --penalty Ben:cheating {judge}"
    ));
    gavel
        .run(&format!(
            "dispute describe {casual} --tournament Open {judge}"
        ))
        .exits(2)
        .says("needs leave");

    gavel.ok("tournament create sdza Elsewhere");
    let final_word = gavel.open_call("--tournament Open");
    gavel.ok(&format!(
        "dispute rule {final_word} Out. --penalty Ben:cheating"
    ));
    let describe = |more: &str| gavel.run(&format!("dispute describe {final_word} {more} {judge}"));
    describe("--tournament Elsewhere")
        .exits(2)
        .says("needs leave");
    describe("--round 2").exits(0);

    let unplaced = gavel.open_call("");
    gavel.open_call("--tournament Elsewhere");
    gavel
        .run(&format!("dispute rule {unplaced} x --penalty Ann:rudeness"))
        .exits(2)
        .says("slow-play");
    let board = gavel.ok("dispute board --tournament Open --json").object();
    let column = |list: &str, field: &str| {
        json!(Vec::from_iter(
            board[list]
                .as_array()
                .unwrap()
                .iter()
                .map(|row| &row[field])
        ))
    };
    assert_eq!(column("open", "state"), json!(["awaiting-leave", "open"]));
    assert_eq!(column("extensions", "table"), json!(["4", "2", "1"]));
    assert_eq!(column("extensions", "minutes"), json!([2, 2, 4]));
    assert_eq!(
        gavel.ok("dispute list --player zoe --json").objects().len(),
        4
    );
}

#[test]
fn opposite_rulings_are_flagged_and_a_needs_judge_becomes_a_draft() {
    let gavel = Gavel::new();
    gavel.ok("tournament create sdza Open");
    gavel.write("table.gavel", SKIRMISH);
    let rule = |line: &str, status, finding: &str| {
        let call = gavel.open_call("");
        gavel
            .run(&format!(
                "dispute ask {call} '{line}' --position table.gavel"
            ))
            .exits(status);
        gavel.ok(&format!(
            "dispute rule {call} 'It is \"{finding}\".' --finding {finding}"
        ));
        call
    };
    let unrelated = rule("red activate Ranger", 1, "illegal");
    let allowed = rule("blue activate Pack", 3, "legal");
    let forbidden = rule("blue activate Pack", 3, "illegal");
    let found = gavel
        .ok(&format!("dispute precedents {forbidden} --json"))
        .object();
    assert_eq!(found["dispute"]["dispute"], allowed);
    assert_eq!(found["disagrees_with"], json!([forbidden]));

    gavel
        .run(&format!("dispute draft {unrelated}"))
        .exits(1)
        .says("needed a judge");
    let draft = gavel.ok(&format!("dispute draft {forbidden} --id sdza.no-packs"));
    gavel.write("drafts/no-packs.toml", draft.out);
    gavel.ok("rulings test drafts");
    let game = gavel.import(SKIRMISH);
    let ask = |model: &str| {
        gavel.run(&format!(
            "ask {game} 'blue activate {model}' --edition drafts"
        ))
    };
    ask("Pack").exits(1).says("sdza.no-packs");
    ask("Sentry").exits(0);

    let draft = gavel.ok(&format!("dispute draft {allowed} --id sdza.packs"));
    assert_eq!(draft.err, "");
    gavel.write("drafts/no-packs.toml", &draft.out);
    gavel.ok("rulings test drafts");
    ask("Pack").exits(0).says("sdza.packs");
    // Only the ruling that it names yields, so it is still not red's turn.
    let untimely = format!("ask {game} 'red activate Pack' --edition drafts");
    gavel.run(&untimely).exits(1);
    gavel.write(
        "drafts/no-packs.toml",
        draft.out.replace("overrides =", "# ="),
    );
    ask("Pack").exits(3);
}

#[test]
fn a_report_keeps_what_was_typed_as_text() {
    let gavel = Gavel::new();
    gavel.ok("tournament create sdza '<i>Cup'");
    let call = gavel.open_call("--tournament '<i>Cup' --table =1+1");
    gavel.ok(&format!(
        "dispute rule {call} '<script>, \"so\"' --penalty @Ann:slow-play --extension 5"
    ));
    let page = gavel.ok("report --tournament '<i>Cup' --format html").out;
    assert!(page.contains("&lt;script&gt;") && !page.contains("<script") && !page.contains("<i>"));
    let report = gavel.ok("report --tournament '<i>Cup' --json").object();
    assert_eq!(report["checkpoint"]["size"], 3);
    assert!(page.contains(report["checkpoint"]["root"].as_str().unwrap()));

    let sheet = gavel.ok("report --tournament '<i>Cup' --format csv").out;
    let mut reader = csv::Reader::from_reader(sheet.as_bytes());
    let rows: Vec<HashMap<String, String>> = reader.deserialize().map(Result::unwrap).collect();
    let call = ["table", "ruling", "extension_minutes"].map(|column| &*rows[0][column]);
    assert_eq!(call, ["'=1+1", "<script>, \"so\"", "5"]);
    assert_eq!(
        [&*rows[1]["player"], &*rows[1]["penalty"]],
        ["'@Ann", "warning"]
    );
    gavel.run("report --tournament Nowhere").exits(2);
}

#[test]
fn no_format_of_a_report_lets_text_drive_a_terminal_or_reorder_a_line() {
    let mut gavel = Gavel::new();
    gavel.ok("tournament create sdza Cup");
    let rpc = Rpc::new(&gavel.serve("").url(), "");
    let unfit = ['\0', '\u{1b}', '\u{7f}', '\u{9b}', '\u{202e}', '\u{2066}'];
    let odd = format!("Zoë{}.", String::from_iter(unfit));
    let details = json!({ "tournament": "Cup", "table": odd, "round": odd, "summary": odd });
    let opened = rpc.ok("OpenDispute", json!({ "details": details }));
    let call = opened["dispute"]["dispute"].as_str().unwrap();
    let sanctions = json!([{ "player": odd, "infraction": "slow-play" }]);
    let decision = json!({ "text": format!("{odd}\r\nPlay on."), "sanctions": sanctions });
    rpc.ok(
        "RuleOnDispute",
        json!({ "dispute": call, "decision": decision }),
    );
    let report = |format: &str| gavel.ok(&format!("report --tournament Cup {format}"));
    for format in ["", "--format html", "--format csv", "--json"] {
        let out = report(format).says("Zoë").out;
        assert!(
            !out.contains(unfit) && !out.contains('\r'),
            "{format}: {out:?}"
        );
    }
    report("--format html").says("\u{fffd}.\nPlay on.");
    assert_eq!(
        report("--json").object()["disputes"][0]["details"]["table"],
        odd
    );
}

/// A call whose bytes are damaged fails whatever reads it.
#[test]
fn one_call_is_opened_read_and_ruled_on_without_reading_other_players_calls() {
    let mut gavel = Gavel::new();
    gavel.ok("tournament create sdza Cup");
    gavel.serve("");
    let rule = |call: &str, words: &str, player: &str| {
        gavel.ok(&format!(
            "dispute rule {call} {words} --penalty {player}:slow-play"
        ));
    };
    let [anns, bens] = [(); 2].map(|()| gavel.open_call("--tournament Cup"));
    rule(&anns, "Faster.", "Ann");
    rule(&bens, "Unmistakable.", "Ben");
    let journal = &files_in(gavel.path("data/journal"), "")[0];
    let bytes = std::fs::read(journal).unwrap();
    let at = bytes.windows(12).position(|own| own == b"Unmistakable");
    let file = std::fs::File::options().write(true).open(journal).unwrap();
    file.write_all_at(b"u", at.unwrap() as u64).unwrap();
    gavel.run(&format!("dispute show {bens}")).exits(4);

    let next = gavel.open_call("--tournament Cup");
    rule(&next, "Again.", "ANN");
    gavel.ok(&format!("dispute show {next}")).says(&anns);
}

#[test]
fn the_board_and_a_filtered_list_read_only_the_calls_that_they_show() {
    let mut gavel = Gavel::new();
    let (game, _) = gavel.skirmish();
    gavel.ok("tournament create sdza Other");
    let rpc = Rpc::new(&gavel.serve("").url(), "");
    let open = |details| {
        let opened = rpc.ok("OpenDispute", json!({ "details": details }));
        opened["dispute"]["dispute"].as_str().unwrap().to_owned()
    };
    let rule = |call: &str, minutes: u32| {
        let decision = json!({ "text": "Play on.", "extension_minutes": minutes });
        rpc.ok(
            "RuleOnDispute",
            json!({ "dispute": call, "decision": decision }),
        );
    };
    let unread = open(json!({ "tournament": "Other", "summary": "never read" }));
    rule(&unread, 0);
    // The first call comes to its tournament, game and player only after the others have.
    let mut calls = vec![open(json!({}))];
    calls.extend((0..24).map(|_| open(json!({ "tournament": "Open" }))));
    let moved = open(json!({ "tournament": "Open" }));
    gavel.ok(&format!("dispute describe {moved} --tournament Other"));
    gavel.ok(&format!("dispute describe {} --player Ann", calls[7]));
    gavel.ok(&format!(
        "dispute describe {} --tournament Open --game {game}",
        calls[0]
    ));
    gavel.ok(&format!("dispute account {} Ann 'I was there.'", calls[0]));
    for (n, call) in calls.iter().enumerate().skip(1) {
        rule(call, u32::from(n == 1));
    }
    rule(&moved, 5);

    let path = gavel.path("data/journal/0000000000000000.log");
    let journal = std::fs::read(&path).unwrap();
    let at = journal
        .windows(10)
        .position(|it| it == b"never read")
        .unwrap();
    let file = std::fs::File::options().write(true).open(path).unwrap();
    file.write_all_at(b"N", at as u64).unwrap();

    let ids = |list: &serde_json::Value| {
        let rows = list.as_array().unwrap().iter();
        Vec::from_iter(rows.map(|row| row["dispute"].as_str().unwrap().to_owned()))
    };
    let board = rpc.ok("GetBoard", json!({ "tournament": "open" }));
    assert_eq!(ids(&board["open"]), calls[..1]);
    assert!(ids(&board["recent"]).iter().eq(calls[5..].iter().rev()));
    let [extension] = &board["extensions"].as_array().unwrap()[..] else {
        panic!("{board}")
    };
    assert_eq!(extension["disputes"], json!([calls[1]]));
    assert_eq!(ids(&rpc.ok("GetBoard", json!({}))["recent"])[0], moved);
    let listed = |field: &str, value: &str| {
        let (mut all, mut token) = (Vec::new(), json!(""));
        loop {
            let page = rpc.ok(
                "ListDisputes",
                json!({ field: value, "page_size": 4, "page_token": token }),
            );
            all.extend(ids(&page["disputes"]));
            token = page["next_page_token"].clone();
            if token.as_str().is_none_or(str::is_empty) {
                return all;
            }
        }
    };
    assert_eq!(listed("tournament", "Open"), calls);
    assert_eq!(
        listed("player", "ann"),
        [calls[0].clone(), calls[7].clone()]
    );
    assert_eq!(listed("game", &game), calls[..1]);
    assert!(
        rpc.call("GetDispute", json!({ "dispute": unread }))
            .is_err()
    );
}
