//! Tables, games and tournaments of ten times the usual size.

use std::fmt::Write;

use crate::rig::{Goal, Rig, median, percentile, report, report_times};
use crate::serving::{block_on, timed};
use crate::wire::{self, Wire, api};

/// Work on the whole of something may grow with it, and work on one part may not.
const WHOLE: Goal = Goal::AtMost(12.0);
const PART: Goal = Goal::AtMost(1.5);

/// The events of a First Edition turn in which a card is drawn and nothing is played.
const EVENTS_A_TURN: usize = 14;
const PAGE: usize = 100;
const PAGES: usize = 200;
const CALLS_TIMED: usize = 100;

/// For a ruleset, the head of a record, and a line that puts piece number `#` on the table.
const PUTS: [(&str, &str, &str); 4] = [
    (
        "trek1e",
        "clock turn=5 seat=A segment=orders",
        "put A hand \"Red Alert!\"@p#",
    ),
    (
        "swccg",
        "clock turn=5 seat=dark segment=move\nput dark table \"Tatooine: Mos Eisley\"@mos",
        "put dark table Stormtrooper@p# at=@mos",
    ),
    (
        "sdza",
        "clock turn=1 segment=initiative",
        "put red field Model# vg=6 x=# y=0",
    ),
    (
        "empire",
        "[Seats \"North South\"]\nclock turn=1 segment=orders",
        "put North system System# defense=2",
    ),
];

/// Measures `work` at a tenth of `size` and at `size`, and reports the ratio of each of its times.
fn tenfold<const N: usize>(
    (size, unit): (usize, &str),
    times: [(&str, Goal); N],
    mut work: impl FnMut(usize) -> [f64; N],
) {
    let (usual, large) = (work(size / 10), work(size));
    for (((what, goal), usual), large) in times.into_iter().zip(usual).zip(large) {
        let against = format!("{} {unit}", size / 10);
        report_times(
            &format!("{what}, {size} {unit}"),
            large,
            (&against, usual),
            goal,
        );
    }
}

/// A game of about so many events, in which both hands grow by a card each turn.
fn drawing(events: usize) -> String {
    let head = "[Game \"trek1e\"]\n[Passes \"implied\"]\nclock turn=1 seat=A segment=orders\n";
    head.to_owned() + &"A draw\nB draw\n".repeat(events / EVENTS_A_TURN / 2)
}

pub fn many_pieces(rig: &Rig) {
    let store = rig.with_cards("pieces");
    for (ruleset, head, put) in PUTS {
        let what = format!("`put` in {ruleset}");
        tenfold((rig.size(8000), "pieces"), [(&what, WHOLE)], |pieces| {
            let mut record = format!("[Game \"{ruleset}\"]\n{head}\n");
            for piece in 0..pieces {
                writeln!(record, "{}", put.replace('#', &piece.to_string())).unwrap();
            }
            let path = rig.file("pieces.gavel", &record);
            [median(3, || store.run(&["check", &path]))]
        });
    }
}

pub fn long_game(rig: &Rig) {
    let times = [("a page of `ReadLog`", PART), ("`verify`", WHOLE)];
    tenfold((rig.size(70_000), "events"), times, |events| {
        let store = rig.with_cards("long");
        let stored = store.objects(&["import", &rig.file("long.gavel", &drawing(events))]);
        let (game, events) = (stored[0]["game"].as_str(), stored[0]["events"].as_u64());
        let (game, last) = (
            game.unwrap(),
            (events.unwrap() as usize).saturating_sub(PAGE),
        );
        let verify = median(3, || store.run(&["verify", game]));
        let server = store.serve();
        let page = block_on(async {
            let (mut wire, mut times) = (Wire::to(&server).await, Vec::new());
            for page in 0..PAGES {
                let request = api::ReadLogRequest {
                    game: game.to_owned(),
                    page_size: PAGE as u32,
                    page_token: (1 + last * page / PAGES).to_string(),
                    ..Default::default()
                };
                times.push(timed(&mut wire, request).await);
            }
            percentile(&mut times, 50)
        });
        [page, verify]
    });
}

pub fn growing_hands(rig: &Rig) {
    let (size, mut peaks) = (rig.size(196_000), Vec::new());
    let times = [("importing while hands grow", WHOLE)];
    tenfold((size, "events"), times, |events| {
        let server = rig.with_cards("hands").serve();
        let request = wire::import([drawing(events)]);
        let import = block_on(async { timed(&mut Wire::to(&server).await, request).await });
        peaks.push(server.peak_memory());
        [import]
    });
    let (usual, large) = (peaks[0], peaks[1]);
    let against = format!("{} events, {usual:.0} MiB", size / 10);
    let work = "the server's peak memory in that import";
    report(
        work,
        &format!("{large:.0} MiB"),
        &against,
        large / usual,
        WHOLE,
    );
}

/// The opening of call number `n`. Each player is in ten calls.
fn opening(n: usize) -> api::OpenDisputeRequest {
    let names = ["Ann", "Ben"]
        .map(|name| format!("{name} {}", n / 10))
        .into();
    api::OpenDisputeRequest {
        details: Some(api::DisputeDetails {
            tournament: Some("Worlds".to_owned()),
            table: Some(n.to_string()),
            players: Some(api::dispute_details::Names { names }),
            ..Default::default()
        }),
        ..Default::default()
    }
}

/// A ruling on call number `n`, with a penalty.
fn ruling(dispute: &str, n: usize) -> api::RuleOnDisputeRequest {
    let sanction = api::Sanction {
        player: format!("Ann {}", n / 10),
        infraction: "slow-play".to_owned(),
        penalty: "warning".to_owned(),
    };
    api::RuleOnDisputeRequest {
        dispute: dispute.to_owned(),
        decision: Some(api::Decision {
            text: "Play faster.".to_owned(),
            sanctions: vec![sanction],
            ..Default::default()
        }),
        ..Default::default()
    }
}

pub fn many_calls(rig: &Rig) {
    let times = [
        ("opening a call", PART),
        ("reading a call", PART),
        ("the board", PART),
        ("listing a player's calls", PART),
    ];
    tenfold((rig.size(5000), "calls"), times, |calls| {
        let store = rig.empty("calls");
        store.run(&["tournament", "create", "trek1e", "Worlds"]);
        let server = store.serve();
        block_on(async {
            let (mut wire, mut ids) = (Wire::to(&server).await, Vec::new());
            for n in 0..calls {
                ids.push(wire.call(opening(n)).await.dispute.unwrap().dispute);
                wire.call(ruling(&ids[n], n)).await;
            }
            let (mut open, mut read, mut board, mut list) = (vec![], vec![], vec![], vec![]);
            let timed_calls = (0..CALLS_TIMED).map(|n| n * calls / CALLS_TIMED);
            for n in timed_calls.clone() {
                let request = api::ListDisputesRequest {
                    player: format!("Ann {}", n / 10),
                    ..Default::default()
                };
                list.push(timed(&mut wire, request).await);
                board.push(timed(&mut wire, api::GetBoardRequest::default()).await);
            }
            for n in timed_calls {
                let dispute = ids[n].clone();
                open.push(timed(&mut wire, opening(n)).await);
                read.push(timed(&mut wire, api::GetDisputeRequest { dispute }).await);
            }
            [open, read, board, list].map(|mut times| percentile(&mut times, 50))
        })
    });
}
