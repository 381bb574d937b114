//! Rosters and pairings, and whose a penalty is.

use serde_json::{Value, json};

use crate::harness::{Gavel, Ran};

const PLAYERS: &str = "\u{feff}First Name;Last Name;ID\r\nAnn;Lee;17\r\nBen;Ode;23\r\nZoë;Park;31\r\nSam;Fox;40\r\nSam;Fox;41\r\n";
const PAIRINGS: &str = "Table,Player 1,Player 2\n1,ann lee,23\n2,Zoe Park,40\nbye,41,\n";

fn cup() -> Gavel {
    let gavel = Gavel::new();
    gavel.ok("tournament create sdza Cup");
    gavel
}

fn list(gavel: &Gavel, text: &str, more: &str) -> Ran {
    std::fs::write(gavel.path("list.csv"), text).unwrap();
    gavel.run(&format!("tournament roster Cup list.csv {more}"))
}

fn open(gavel: &Gavel, details: &str) -> String {
    let ran = gavel.ok(&format!("dispute open --tournament Cup {details}"));
    ran.out.trim().to_owned()
}

/// Gives a penalty for tardiness, whose second is a game loss, and says what it was.
fn late(gavel: &Gavel, call: &str, player: &str) -> Value {
    let rule = format!("dispute rule {call} Late. --penalty '{player}:tardiness' --json");
    gavel.ok(&rule).object()["decision"]["sanctions"][0]["penalty"].clone()
}

/// The report's players, each with the count of their penalties.
fn penalised(gavel: &Gavel) -> Value {
    let report = gavel.ok("report --tournament Cup --json").object();
    let count = |own: &Value| json!([own["name"], own["penalties"].as_array().unwrap().len()]);
    (report["players"].as_array().unwrap().iter())
        .map(count)
        .collect()
}

#[test]
fn a_table_fills_in_its_players() {
    let gavel = cup();
    list(&gavel, PLAYERS, "").exits(0).says("Sam Fox (41)");
    list(&gavel, PAIRINGS, "")
        .exits(2)
        .says("list.csv:2")
        .says("no round");
    list(&gavel, PAIRINGS, "--round 3")
        .exits(0)
        .says("Zoë Park v Sam Fox (40)");
    let call = open(&gavel, "--table 01");
    let details = |more: &str| {
        let ran = gavel.ok(&format!("dispute describe {call} {more} --json"));
        let details = ran.object()["details"].clone();
        json!([details["round"], details["players"]["names"]])
    };
    assert_eq!(details("--summary x"), json!(["3", ["Ann Lee", "Ben Ode"]]));
    assert_eq!(
        details("--table 2"),
        json!(["3", ["Zoë Park", "Sam Fox (40)"]])
    );

    let before = gavel.ok("tournament show Cup --json").object();
    list(&gavel, PLAYERS, "").exits(0);
    for (bad, why) in [
        (
            "round,table,player 1\n4,1,Ann Le\n",
            "did you mean \"Ann Lee\"",
        ),
        ("round,table,player 1\n4,1,17\n4,2,17\n", "two seats"),
        ("name\nEve\neve\n", "line 2 too"),
        ("Ann\nBen\n", "no line names the columns"),
    ] {
        list(&gavel, bad, "").exits(2).says(why);
    }
    assert_eq!(gavel.ok("tournament show Cup --json").object(), before);
    let token = gavel.token("spectator");
    let public = gavel.ok(&format!("tournament show Cup --json --token {token}"));
    assert!(!public.out.contains("Ann"));
}

#[test]
fn a_penalty_stays_with_its_player_whatever_they_are_called() {
    let gavel = cup();
    let first = open(&gavel, "--round 1 --player 'Anne Lea' --player Ben");
    assert_eq!(late(&gavel, &first, "Anne Lea"), "warning");
    gavel.ok(&format!(
        "dispute describe {first} --player Ben --player 'Ann Lee'"
    ));
    assert_eq!(penalised(&gavel), json!([["Ann Lee", 1]]));

    list(&gavel, PLAYERS, "").exits(0);
    gavel.ok("tournament roster Cup --rename 'Ann Lee' 'Ann Marsh'");
    list(&gavel, PLAYERS, "").exits(0);
    let second = open(&gavel, "--round 2");
    assert_eq!(late(&gavel, &second, "Ann Marsh"), "game-loss");
    assert_eq!(late(&gavel, &open(&gavel, ""), "Sam Fox (40)"), "warning");
    assert_eq!(late(&gavel, &open(&gavel, ""), "Sam Fox (41)"), "warning");
    let all = json!([["Ann Marsh", 2], ["Sam Fox (40)", 1], ["Sam Fox (41)", 1]]);
    assert_eq!(penalised(&gavel), all);
    let listed = gavel.ok("dispute list --player 'Ann Marsh' --json");
    assert_eq!(listed.objects().len(), 2);

    let judge = gavel.token("judge");
    let moved = format!("dispute describe {second} --player 'Ben Ode' --token {judge}");
    gavel.run(&moved).exits(2).says("needs leave");
    gavel.ok(&format!(
        "dispute describe {first} --player Ben --player 'Zoe Park'"
    ));
    assert_eq!(penalised(&gavel)[0], json!(["Ann Marsh", 1]));
    assert_eq!(penalised(&gavel)[3], json!(["Zoë Park", 1]));
}

#[test]
fn a_later_penalty_is_not_an_earlier_one_on_appeal() {
    let gavel = cup();
    let (first, second) = (open(&gavel, "--round 1"), open(&gavel, "--round 2"));
    let floor = gavel.token("judge --name Floor");
    gavel.ok(&format!("dispute rule {first} 'Play on.' --token {floor}"));
    assert_eq!(late(&gavel, &second, "Ann"), "warning");
    gavel.ok(&format!("dispute appeal {first} Ben"));
    let overturn = format!("dispute overturn {first} Late. --penalty Ann:tardiness --json");
    let call = gavel.ok(&overturn).object();
    assert_eq!(call["decision"]["sanctions"][0]["penalty"], "warning");
    assert_eq!(call["earlier"], json!([]));
    (gavel.ok("report --tournament Cup --format html"))
        .says("the words of local, who overturned the ruling of Floor");
}

#[test]
fn a_closed_call_can_be_reopened() {
    let gavel = cup();
    let call = open(&gavel, "");
    gavel.run(&format!("dispute reopen {call}")).exits(1);
    gavel.ok(&format!("dispute close {call}"));
    gavel.ok(&format!("dispute reopen {call} Mistake."));
    let board = gavel.ok("dispute board --json").object();
    assert_eq!(board["open"][0]["dispute"], json!(call));
    assert_eq!(board["recent"], json!([]));
    assert_eq!(late(&gavel, &call, "Ann"), "warning");
}
