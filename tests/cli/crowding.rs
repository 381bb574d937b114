//! Many callers at once.

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread::scope;
use std::time::Duration;

use serde_json::{Value, json};

use crate::harness::{Gavel, Server, owners_token};
use crate::rpc::{Rpc, eventually};
use crate::storing::SKIRMISH;

const WRITERS: u64 = 8;
const LINES: u64 = 24;

/// Submits lines that no other writer does, and gives the event of each that was acknowledged.
/// Of every three calls it abandons two, and repeats one of those under the same key.
fn write(url: &str, game: &str, writer: u64) -> Vec<Value> {
    let (mut rpc, mut acknowledged) = (Rpc::new(url, ""), Vec::new());
    for n in 0..LINES {
        let line = format!("set Ranger x={writer} y={n}");
        let request = json!({ "game": game, "line": line, "guard": { "idempotency_key": line } });
        if n % 3 != 0 {
            rpc.abandon("Submit", &request, Duration::from_millis(n % 4));
        }
        if n % 3 != 1 {
            let reply = rpc.ok("Submit", request);
            let table = rpc.ok("GetTable", json!({ "position": { "game": game } }));
            assert!(table["revision"].as_u64() >= reply["revision"].as_u64());
            acknowledged.push(reply["events"][0].clone());
        } else if writer.is_multiple_of(2) {
            // This one hangs up, where the others only cancel.
            rpc = Rpc::new(url, "");
            assert!(rpc.is_serving());
        }
    }
    acknowledged
}

/// Looks at the game until `done`, and gives the pieces that it saw at each revision.
fn read(url: &str, game: &str, done: &AtomicBool) -> BTreeMap<u64, Value> {
    let (rpc, mut seen) = (Rpc::new(url, ""), BTreeMap::new());
    let position = json!({ "game": game });
    let question = json!({ "position": position, "line": "red activate Ranger" });
    while seen.is_empty() || !done.load(Ordering::Relaxed) {
        assert_eq!(rpc.ok("Ask", question.clone())["verdict"], "VERDICT_LEGAL");
        let table = rpc.ok("GetTable", json!({ "position": position }));
        let revision = table["revision"].as_u64().unwrap();
        let stored = rpc.ok("GetCheckpoint", json!({}))["checkpoint"]["size"]
            .as_u64()
            .unwrap();
        assert!(revision <= stored, "a table was shown ahead of the log");
        assert!(seen.keys().all(|&earlier| earlier <= revision));
        seen.insert(revision, table["pieces"].clone());
        rpc.abandon("Ask", &question, Duration::ZERO);
    }
    seen
}

#[test]
fn a_crowd_at_one_game_loses_and_doubles_no_move_and_sees_only_stored_tables() {
    let mut gavel = Gavel::new();
    let game = &gavel.import(SKIRMISH);
    let (url, done) = (&gavel.serve("").url(), &AtomicBool::new(false));
    let (written, mut seen) = scope(|scope| {
        let readers = [(); 2].map(|()| scope.spawn(|| read(url, game, done)));
        let writers = (0..WRITERS).map(|writer| scope.spawn(move || write(url, game, writer)));
        let writers = Vec::from_iter(writers).into_iter();
        let written = Vec::from_iter(writers.map(|writer| writer.join()));
        done.store(true, Ordering::Relaxed);
        (written, Vec::from(readers.map(|own| own.join().unwrap())))
    });
    seen.push(read(url, game, done));

    // A new server knows only the log.
    let rpc = Rpc::new(&gavel.serve("").url(), "");
    gavel.ok("verify");
    let log = gavel.ok(&format!("log {game} --json")).objects();
    let record = gavel.ok(&format!("export {game}")).out;
    let mut lines = Vec::from_iter(record.lines().filter(|it| it.starts_with("set Ranger")));
    lines.sort_unstable();
    assert!(lines.windows(2).all(|two| two[0] != two[1]), "{record}");
    let acknowledged = Vec::from_iter(written.into_iter().flat_map(Result::unwrap));
    assert_eq!(acknowledged.len() as u64, WRITERS * LINES * 2 / 3);
    for event in acknowledged {
        let stored = &log[event["seq"].as_u64().unwrap() as usize - 1];
        assert_eq!(stored["hash"], event["hash"]);
        assert!(lines.contains(&event["adjudication"]["move"].as_str().unwrap()));
    }
    for (revision, pieces) in seen.into_iter().flatten() {
        let position = json!({ "game": game, "at": revision.to_string() });
        let table = rpc.ok("GetTable", json!({ "position": position }));
        assert_eq!(table["pieces"], pieces, "at {revision}");
    }
}

/// The value of a metric; 0 if there is no such line yet.
fn metric(server: &Server, name: &str) -> u64 {
    let metrics = server.metrics(&owners_token(&server.url()));
    let value = |line: &str| line.strip_prefix(name)?.trim().parse().ok();
    metrics.lines().find_map(value).unwrap_or(0)
}

/// A record that takes long to play.
fn long_record() -> String {
    SKIRMISH.to_owned() + &"set Ranger x=1\n".repeat(8000)
}

#[test]
fn slow_calls_hold_up_no_others_and_end_when_their_caller_leaves() {
    let gavel = Gavel::new();
    let (game, judge) = (gavel.import(SKIRMISH), gavel.token("judge"));
    let mut server = gavel.serve_aside("");
    let slow = json!({ "position": { "record": long_record() } });
    let ended = |outcome: &str| {
        let name = format!(r#"gavel_calls_total{{method="GetTable",outcome="{outcome}"}}"#);
        metric(&server, &name)
    };
    let url = server.url();
    Rpc::new(&url, "").crowd(("GetTable", &slow), 80, || {
        eventually(|| metric(&server, "gavel_waiting_calls") == 80 - 64);
        let (same, other) = (Rpc::new(&url, ""), Rpc::new(&url, &judge));
        assert!(same.is_serving());
        same.ok("Submit", json!({ "game": game, "line": "set Ranger x=2" }));
        other.ok("GetTable", json!({ "position": { "game": game } }));
        assert_eq!(ended("OK"), 1, "a slow call ended first");
    });
    eventually(|| metric(&server, "gavel_waiting_calls") == 0 && ended("CANCELLED") >= 64);
    assert_eq!(ended("OK"), 1, "a slow call went on to its end");
    assert_eq!(server.terminate(), Some(0));
}

#[test]
fn an_import_whose_caller_has_left_stops_and_stores_nothing() {
    let mut gavel = Gavel::new();
    let server = &*gavel.serve("");
    let import = json!({ "records": vec![json!({ "text": long_record() }); 100] });
    let one = json!({ "records": vec![json!({ "text": SKIRMISH }); 4] });
    let begun = || metric(server, "gavel_running_calls") == 1;
    Rpc::new(&server.url(), "").crowd(("ImportGames", &import), 1, || {
        eventually(begun);
        // This too is shared out among the cores, and does not wait for them.
        Rpc::new(&server.url(), "").ok("ImportGames", one);
    });
    let cancelled = r#"gavel_calls_total{method="ImportGames",outcome="CANCELLED"}"#;
    eventually(|| metric(server, cancelled) == 1);
    assert_eq!(gavel.ok("games --json").objects().len(), 4);
}

#[test]
fn a_busy_server_stops_when_it_is_told_to() {
    let gavel = Gavel::new();
    let mut server = gavel.serve_aside("");
    let import = json!({ "records": vec![json!({ "text": long_record() }); 400] });
    Rpc::new(&server.url(), "").crowd(("ImportGames", &import), 1, || {
        eventually(|| metric(&server, "gavel_running_calls") == 1);
        assert_eq!(server.terminate(), Some(0));
    });
    gavel.ok("verify --hashes-only");
}

#[test]
fn options_are_not_worked_out_for_a_caller_who_has_left() {
    let mut gavel = Gavel::new();
    let head = "[Game trek1e]\nclock turn=1 seat=A segment=play\nput A spaceline Excavation\n\
                put A orbit \"Federation Outpost\" at=Excavation\n";
    let game = gavel.import(&(head.to_owned() + &"put A hand Calloway\n".repeat(16_000)));
    let server = &*gavel.serve("");
    let (rpc, position) = (
        Rpc::new(&server.url(), ""),
        json!({ "position": { "game": game } }),
    );
    rpc.ok("GetTable", position.clone());
    Rpc::new(&server.url(), "").crowd(("ListOptions", &position), 1, || {
        eventually(|| metric(server, "gavel_running_calls") == 1);
    });
    let ended = |outcome: &str| {
        let name = format!(r#"gavel_calls_total{{method="ListOptions",outcome="{outcome}"}}"#);
        metric(server, &name)
    };
    eventually(|| ended("CANCELLED") + ended("OK") == 1);
    assert_eq!(ended("OK"), 0, "it went on to its end");
}
