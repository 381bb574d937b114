//! A server under questions and moves.

use std::process::Command;
use std::time::Instant;

use itertools::Itertools;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use tonic_health::pb::HealthCheckRequest;

use crate::rig::{self, GAMES, Goal, Rig, Store, percentile, report, report_times, span};
use crate::wire::{self, Call, Wire, api};

const CALLS: usize = 10_000;
const CLIENTS: usize = 64;

pub fn block_on<T>(work: impl Future<Output = T>) -> T {
    let runtime = tokio::runtime::Builder::new_current_thread()
        .enable_all()
        .build();
    runtime.unwrap().block_on(work)
}

pub async fn timed(wire: &mut Wire, request: impl Call) -> f64 {
    let start = Instant::now();
    wire.call(request).await;
    start.elapsed().as_secs_f64()
}

/// The seconds of each request, and of a health check made before each.
async fn beside_health<C: Call>(
    wire: &mut Wire,
    requests: impl Iterator<Item = C>,
) -> (Vec<f64>, Vec<f64>) {
    let (mut own, mut health) = (Vec::new(), Vec::new());
    for request in requests {
        health.push(timed(wire, HealthCheckRequest::default()).await);
        own.push(timed(wire, request).await);
    }
    (own, health)
}

async fn export(wire: &mut Wire, game: &str) -> String {
    let game = game.to_owned();
    wire.call(api::ExportGameRequest {
        at: Default::default(),
        game,
    })
    .await
    .record
}

fn is_move(line: &str) -> bool {
    !["[", "clock ", "put ", "set "]
        .iter()
        .any(|head| line.starts_with(head))
        && !line.is_empty()
}

/// Every move on offer in 64 games that are well under way.
pub fn asking(rig: &Rig) {
    let store = rig.with_cards("asking");
    let (games, server) = (store.simulate(CLIENTS, 300), store.serve());
    let (mut own, mut health) = block_on(async {
        let (mut wire, mut questions) = (Wire::to(&server).await, Vec::new());
        for game in &games {
            let position = wire::position(game, String::new());
            let offers = wire
                .call(api::ListOptionsRequest { position })
                .await
                .options;
            questions.extend(offers.iter().map(|offer| wire::ask(game, &offer.line)));
        }
        beside_health(&mut wire, questions.into_iter().cycle().take(CALLS)).await
    });
    for (name, percent, most) in [("median", 50, 1.5), ("99th percentile", 99, 2.0)] {
        let health = ("the health check", percentile(&mut health, percent));
        report_times(
            &format!("`ask`, {name}"),
            percentile(&mut own, percent),
            health,
            Goal::AtMost(most),
        );
    }
}

/// The table at random points of one long game.
pub fn looking(rig: &Rig) {
    const EVENTS: u64 = 10_000;
    let store = rig.with_cards("looking");
    let game = store
        .objects(&["import", &rig.file("long.gavel", &store.replayed(10))])
        .remove(0);
    assert!(
        game["events"].as_u64() >= Some(EVENTS),
        "the game is too short"
    );
    let (server, mut dice) = (store.serve(), ChaCha8Rng::seed_from_u64(1));
    let tables = (0..CALLS / 4).map(|_| api::GetTableRequest {
        position: wire::position(
            game["game"].as_str().unwrap(),
            dice.random_range(1..=EVENTS).to_string(),
        ),
    });
    let (mut own, mut health) =
        block_on(async { beside_health(&mut Wire::to(&server).await, tables).await });
    let health = ("the health check", percentile(&mut health, 50));
    report_times(
        "the table at any point of 10,000 events, median",
        percentile(&mut own, 50),
        health,
        Goal::AtMost(5.0),
    );
}

/// Transactions a second, each inserting one row of about an event's size.
fn pgbench(rig: &Rig) -> f64 {
    let script = rig::own(".ci/postgres");
    let url = rig::answer(&mut Command::new(&script)).trim().to_owned();
    let table = "create table events (id bigserial primary key, body text)";
    let mut client = postgres::Client::connect(&url, postgres::NoTls).unwrap();
    client.batch_execute(table).unwrap();
    let synced: String = client.query_one("show fsync", &[]).unwrap().get(0);
    assert_eq!(synced, "on");
    let insert = rig.file(
        "insert.sql",
        "insert into events (body) values (repeat('x', 200));",
    );
    let mut command = Command::new("pgbench");
    command.args([
        "-n", "-M", "prepared", "-c", "64", "-j", "2", "-T", "5", "-f", &insert, &url,
    ]);
    let said = rig::answer(&mut command);
    rig::answer(Command::new(&script).args(["stop", &url]));
    let rate = said
        .lines()
        .find_map(|line| line.strip_prefix("tps = ")?.split(' ').next());
    rate.expect(&said).parse().unwrap()
}

/// The moves of 64 games: first one call each on a connection for each game, then as an import.
pub fn writing(rig: &Rig) {
    let store = rig.with_cards("writing");
    let (games, server) = (store.simulate(CLIENTS, 500), store.serve());
    let (one_by_one, imported) = block_on(async {
        let (mut records, mut clients) = (Vec::new(), Vec::new());
        for game in &games {
            let mut wire = Wire::to(&server).await;
            let record = export(&mut wire, game).await;
            let setting = record.lines().take_while(|line| !is_move(line)).join("\n");
            let lines = record.lines().skip_while(|line| !is_move(line));
            let game = wire
                .call(wire::import([setting]))
                .await
                .games
                .remove(0)
                .game;
            let submit = |(key, line): (u32, &str)| api::SubmitRequest {
                game: game.clone(),
                input: Some(api::submit_request::Input::Line(line.to_owned())),
                guard: Some(api::Guard {
                    revision: None,
                    idempotency_key: key.to_string(),
                }),
                drafts: Vec::new(),
            };
            clients.push((wire, (0..).zip(lines).map(submit).collect_vec()));
            records.push(record);
        }
        let moves = clients.iter().map(|(_, moves)| moves.len()).sum::<usize>() as f64;
        let (start, mut playing) = (Instant::now(), tokio::task::JoinSet::new());
        for (mut wire, moves) in clients {
            playing.spawn(async move {
                for request in moves {
                    wire.call(request).await;
                }
            });
        }
        playing.join_all().await;
        let one_by_one = moves / start.elapsed().as_secs_f64();
        let import = timed(&mut Wire::to(&server).await, wire::import(records)).await;
        (one_by_one, moves / import)
    });
    drop(server);
    let inserts = pgbench(rig);
    let rates = [
        (
            "durable moves, one call each, 64 connections",
            one_by_one,
            0.6,
        ),
        ("the same moves, imported", imported, 3.0),
    ];
    for (work, rate, least) in rates {
        let against = format!("`pgbench`, {inserts:.0}/s");
        report(
            work,
            &format!("{rate:.0}/s"),
            &against,
            rate / inserts,
            Goal::AtLeast(least),
        );
    }
}

/// The median `ask` about games drawn from all of a store's, nearly none of which is in memory;
/// the seconds that the server took to start; and its peak memory.
fn cold_asks(store: &Store, games: &[String]) -> (f64, f64, f64) {
    let start = Instant::now();
    let server = store.serve();
    let (ready, mut dice) = (start.elapsed().as_secs_f64(), ChaCha8Rng::seed_from_u64(1));
    let asks =
        (0..CALLS / 2).map(|_| wire::ask(&games[dice.random_range(0..games.len())], "A pass"));
    let (mut own, _) = block_on(async { beside_health(&mut Wire::to(&server).await, asks).await });
    (percentile(&mut own, 50), ready, server.peak_memory())
}

/// A store of 10,000 short games, and the same grown to 100,000.
pub fn crowding(rig: &Rig) {
    let store = rig.with_cards("crowding");
    let mut games = store.simulate_demo(GAMES, 3);
    let (few, ..) = cold_asks(&store, &games);
    games.extend(store.simulate_demo(9 * GAMES, 3));
    let (many, ready, memory) = cold_asks(&store, &games);
    report_times(
        "`ask` among 100,000 games, median",
        many,
        ("among 10,000", few),
        Goal::AtMost(1.5),
    );
    report(
        "starting on 100,000 games",
        &span(ready),
        "2 s",
        ready / 2.0,
        Goal::AtMost(1.0),
    );
    report(
        "that server's peak memory",
        &format!("{memory:.0} MiB"),
        "512 MiB",
        memory / 512.0,
        Goal::AtMost(1.0),
    );
    rig.empty("crowding");
}
