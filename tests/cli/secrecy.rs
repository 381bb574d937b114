//! Two games that differ only in what is hidden look the same to those from whom it is hidden.

mod copies;
mod counting;

use std::collections::BTreeSet;

use itertools::Itertools;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use regex::Regex;
use serde_json::{Value, json};

use crate::drafts::ruling;
use crate::harness::Gavel;
use crate::roles;
use crate::rpc::Rpc;

const HIDDEN_ZONES: [&str; 6] = ["hand", "deck", "under", "reserve", "force", "used"];

/// `GAVEL_TEST_SEEDS` tries more games.
fn seeds() -> std::ops::Range<u64> {
    0..std::env::var("GAVEL_TEST_SEEDS").map_or(2, |seeds| seeds.parse().unwrap())
}

fn list<'a>(value: &'a Value, key: &str) -> impl Iterator<Item = &'a Value> {
    value[key].as_array().into_iter().flatten()
}

fn text<'a>(value: &'a Value, key: &str) -> &'a str {
    value[key].as_str().unwrap_or_default()
}

/// A server, as its organiser calls it.
struct World {
    _gavel: Gavel,
    url: String,
    organiser: Rpc,
}

impl World {
    fn new() -> Self {
        let mut gavel = Gavel::new();
        let token = gavel.token("organiser");
        let url = gavel.serve("").url();
        Self {
            organiser: Rpc::new(&url, &token),
            _gavel: gavel,
            url,
        }
    }

    fn import(&self, record: &str) -> String {
        let stored = (self.organiser).ok("ImportGames", json!({ "records": [{ "text": record }] }));
        text(&stored["games"][0], "game").to_owned()
    }

    fn simulated(&self, ruleset: &str, seed: u64, moves: u32) -> String {
        let request = json!({ "ruleset": ruleset, "games": 1, "seed": seed, "moves": moves });
        let game = json!({ "game": self.organiser.ok("Simulate", request)["games"][0]["game"] });
        let record = self.organiser.ok("ExportGame", game);
        let lines = text(&record, "record").lines();
        lines
            .filter(|line| !line.starts_with("[Edition"))
            .join("\n")
    }

    fn log(&self, game: &str) -> Vec<Value> {
        let page = (self.organiser).ok("ReadLog", json!({ "game": game, "page_size": 1000 }));
        list(&page, "events").cloned().collect()
    }

    fn options(&self, game: &str, seat: &str) -> Vec<String> {
        let position = json!({ "position": { "game": game, "seat": seat } });
        let offers = self.organiser.ok("ListOptions", position);
        list(&offers, "options")
            .map(|own| text(own, "line").to_owned())
            .collect()
    }

    /// Every call that a seat, and then a spectator, can make about a game, and what came of it.
    fn observe(&self, game: &str, seat: &str, lines: &BTreeSet<String>) -> Vec<String> {
        let events = self.log(game).len();
        let mut calls = Vec::new();
        for at in (events / 3..events).step_by(events / 2 + 1) {
            let position = json!({ "position": { "game": game, "at": at.to_string() } });
            calls.extend(["GetTable", "ListOptions"].map(|name| (name, position.clone())));
        }
        for line in lines {
            let name = if line.starts_with("show") {
                "EvaluateFact"
            } else {
                "Ask"
            };
            calls.push((name, json!({ "position": { "game": game }, "line": line })));
        }
        calls.extend(
            roles::table(game, seat)
                .into_iter()
                .map(|row| (row.0, row.2)),
        );
        let player = json!({ "role": "ROLE_PLAYER", "game": game, "seat": seat });
        let mut seen = Vec::new();
        for holder in [player, json!({ "role": "ROLE_SPECTATOR" })] {
            let token = self.organiser.ok("CreateToken", holder);
            let guest = Rpc::new(&self.url, text(&token, "secret"));
            for (name, request) in &calls {
                let reply = match guest.call(name, request.clone()) {
                    Ok(reply) if *name == "ExportBundle" => unbundled(&reply),
                    Ok(reply) => reply.to_string(),
                    Err(status) => format!("{} {}", status.message(), sorted(status.details())),
                };
                seen.push(format!("{name} {request}: {reply}").replace(game, "GAME"));
            }
        }
        seen
    }
}

/// An error's details hold a map, whose order is random.
fn sorted(details: &[u8]) -> String {
    let details = String::from_utf8_lossy(details);
    details
        .split(|c: char| !c.is_alphanumeric())
        .sorted()
        .join(" ")
}

fn unbundled(chunk: &Value) -> String {
    use base64::prelude::{BASE64_STANDARD, Engine};
    String::from_utf8(BASE64_STANDARD.decode(text(chunk, "data")).unwrap()).unwrap()
}

/// Two servers that have been told the same, but for what is hidden, and one for rehearsing.
struct Twins {
    worlds: [World; 2],
    scratch: World,
}

impl Twins {
    fn new() -> Self {
        Self {
            worlds: [World::new(), World::new()],
            scratch: World::new(),
        }
    }

    /// Holds that `seat` cannot tell the records apart, even by asking what judges could.
    fn look_alike(&self, records: [String; 2], seat: &str, titles: &[String]) {
        let games = [0, 1].map(|n| self.worlds[n].import(&records[n]));
        let mut lines = BTreeSet::from(["judge allow why=x", "judge deny why=x"].map(String::from));
        for (world, game) in self.worlds.iter().zip(&games) {
            lines.extend(world.options(game, "").into_iter().step_by(5).take(12));
        }
        let rulesets = self.scratch.organiser.ok("ListRulesets", json!({}));
        let ruleset =
            list(&rulesets, "rulesets").find(|own| records[0].contains(text(own, "name")));
        for (fact, title) in list(ruleset.unwrap(), "facts").cartesian_product(titles) {
            lines.insert(format!("show {} {title:?}", text(fact, "name")));
        }
        for title in titles {
            lines.extend(
                ["play", "deploy", "defend"].map(|verb| format!("{seat} {verb} {title:?}")),
            );
        }
        let noise = r#"[0-9a-f]{64,}|"\d{4}-\d\d-\d\dT[^"]*"|"time":\d+|"game":"\w{10}""#;
        let noise = Regex::new(noise).unwrap();
        let [here, there] = [0, 1].map(|n| self.worlds[n].observe(&games[n], seat, &lines));
        for (here, there) in here.iter().zip(&there).filter(|(a, b)| a != b) {
            let [here, there] = [here, there].map(|seen| noise.replace_all(seen, "-"));
            let same = here
                .bytes()
                .zip(there.bytes())
                .take_while(|(a, b)| a == b)
                .count();
            let part = |all: &str| {
                String::from_utf8_lossy(&all.as_bytes()[same.saturating_sub(150)..])
                    .chars()
                    .take(300)
                    .collect::<String>()
            };
            assert!(
                here == there,
                "{here:.120}\n{}\n{}\n{}",
                part(&here),
                part(&there),
                records[0]
            );
        }
    }

    /// How many lines can be played before the judges' log shows a differing card come to light.
    fn lines_before_a_reveal(&self, records: &[String; 2], opening: usize) -> usize {
        let [here, there] = records
            .each_ref()
            .map(|own| self.scratch.log(&self.scratch.import(own)));
        let (mut lines, mut drawing) = (0, false);
        for (here, there) in here.iter().zip(&there).skip(1) {
            if here["cause"].is_null() {
                let verb = text(here, "text").split(' ').nth(1);
                (lines, drawing) = (lines + 1, verb == Some("draw"));
            }
            let same = ["kind", "cause"].iter().all(|key| here[key] == there[key]);
            if lines > opening && !(same && (drawing || here["text"] == there["text"])) {
                return lines - 1;
            }
        }
        lines
    }
}

/// Gives one seat a further card in each hidden zone, which is another card in each game.
fn hidden_cards_stay_hidden(ruleset: &str, seats: [&str; 2]) {
    let (twins, mut played) = (Twins::new(), 0);
    for seed in seeds() {
        let (owner, opponent) = (seats[seed as usize % 2], seats[1 - seed as usize % 2]);
        let (record, mut dice) = (
            twins.scratch.simulated(ruleset, seed, 30),
            ChaCha8Rng::seed_from_u64(seed),
        );
        let (tags, lines): (Vec<_>, Vec<_>) = (record.lines().filter(|line| !line.is_empty()))
            .partition(|line| line.starts_with('['));
        let stated = |line: &&&str| {
            ["clock ", "put ", "set "]
                .iter()
                .any(|word| line.starts_with(word))
        };
        let (opening, moves) = lines.split_at(lines.iter().take_while(stated).count());
        let (mut extras, mut titles) = ([vec![], vec![]], Vec::new());
        for words in opening
            .iter()
            .filter_map(|line| shlex::split(&line.replace('\'', "’")))
        {
            let cards: Vec<_> = words
                .iter()
                .skip(3)
                .filter(|word| !word.contains('='))
                .unique()
                .collect();
            if words[1] != owner || !HIDDEN_ZONES.contains(&&*words[2]) || cards.len() < 2 {
                continue;
            }
            let place = words.iter().find_map(|word| word.strip_prefix("at="));
            let place = place
                .map(|place| format!("at={place:?}"))
                .unwrap_or_default();
            for (own, title) in extras.iter_mut().zip(cards.sample(&mut dice, 2)) {
                own.push(format!("put {owner} {} {title:?} {place}", words[2]));
                titles.push((*title).clone());
            }
        }
        assert!(!titles.is_empty(), "{record}");
        let records = |count: usize| {
            extras.each_ref().map(|own| {
                let own = own.iter().map(String::as_str);
                let lines = opening
                    .iter()
                    .copied()
                    .chain(own)
                    .chain(moves.iter().copied());
                tags.iter().copied().chain(lines.take(count)).join("\n")
            })
        };
        let stated = opening.len() + extras[0].len();
        let count = twins.lines_before_a_reveal(&records(usize::MAX), stated);
        played += count - stated;
        twins.look_alike(records(count), opponent, &titles[..2]);
    }
    assert!(played > 5, "only {played} moves were compared");
}

#[test]
fn first_edition_cards_stay_hidden() {
    hidden_cards_stay_hidden("trek1e", ["A", "B"]);
}

#[test]
fn star_wars_cards_stay_hidden() {
    hidden_cards_stay_hidden("swccg", ["dark", "light"]);
}

#[test]
fn sealed_orders_refused_orders_and_house_values_stay_hidden() {
    let (twins, mut sealed) = (Twins::new(), 0);
    for (world, value) in twins.worlds.iter().zip(["1", "2"]) {
        let settings = json!({ "house_values": [{ "name": "frame-margin", "value": value }] });
        let cup = json!({ "name": "Cup", "ruleset": "empire", "settings": settings });
        world.organiser.ok("CreateTournament", cup);
    }
    let cup = json!({ "name": "Cup", "ruleset": "empire" });
    twins.scratch.organiser.ok("CreateTournament", cup);
    for seed in seeds() {
        let mut dice = ChaCha8Rng::seed_from_u64(seed);
        let record = twins
            .scratch
            .simulated("empire", seed, dice.random_range(1..30));
        // Where the last turn was closed, all that the house values have done is the same.
        let closed = record.rfind("judge close-turn").unwrap_or(record.len());
        let record = format!("[Tournament \"Cup\"]\n{}\n", &record[..closed]);
        let orders = twins
            .scratch
            .options(&twins.scratch.import(&record), "Aster");
        let verb = orders
            .choose(&mut dice)
            .map_or("", |order| order.split(' ').nth(1).unwrap());
        let orders: Vec<_> = orders.iter().filter(|order| order.contains(verb)).collect();
        let orders: Vec<_> = orders.sample(&mut dice, 2).collect();
        sealed += usize::from(orders.len() == 2);
        let records = [0, 1].map(|n| {
            let order = orders
                .get(n)
                .or(orders.first())
                .map_or("", |order| order.as_str());
            let refused = format!("Aster defend \"Aster Prime\" points=9{n} asset=military");
            format!(
                "{record}set game recon-penalty={}\n{order}\n{refused}",
                n + 1
            )
        });
        twins.look_alike(records, "Boreal", &["Aster".into(), "Aster Prime".into()]);
    }
    assert!(sealed > 0);
}

#[test]
fn a_cited_ruling_does_not_tell_the_secret_that_it_sets() {
    let gavel = Gavel::new();
    let points = r#"id = "empire.action-points"
[[version]]
number = 99
effective = 2001-01-01
source = "The staff"
text = "Points are limited, and a blind attack loses seven."
set = { recon-penalty = 7 }
"#;
    gavel.write("draft/points.toml", points);
    let game = gavel.import(
        r#"[Game "empire"]
[Seats "Aster Boreal"]
[Edition "draft"]
clock turn=1 segment=orders
set Aster military=2
put Aster system Vega defense=2 security=4 economy=1"#,
    );
    let ask = format!("ask {game} 'Aster defend Vega points=5 asset=military' --seat Aster --json");
    let answer = gavel.run(&ask).exits(1).says("empire.action-points");
    assert!(!answer.out.contains("seven"), "{}", answer.out);
}

const EMPIRE: &str = "[Game empire]\n[Seats \"Aster Boreal\"]\n";

#[test]
fn a_ruling_that_sets_a_secret_is_never_the_reason_for_a_verdict() {
    let gavel = Gavel::new();
    for clause in ["forbid", "permit"] {
        let both = format!("set = {{ recon-penalty = 7 }}\n{clause} = [{{ verb = 'probe' }}]");
        gavel.write("draft/blind.toml", ruling("empire.blind", &both));
        for command in ["rulings publish draft", "rulings list --edition draft"] {
            (gavel.run(command).exits(2)).says("blind.toml:7: recon-penalty is secret");
        }
    }
}

#[test]
fn a_secret_cannot_be_guessed_against_a_hash_or_by_a_clash() {
    let gavel = Gavel::new();
    let setting = |id, value| ruling(id, &format!("set = {{ recon-penalty = {value} }}"));
    gavel.write("draft/blind.toml", setting("empire.blind", 7));
    let hashes = [(); 2].map(|()| {
        let game = gavel.import(&format!("{EMPIRE}[Edition draft]"));
        gavel.ok(&format!("verify {game}"));
        gavel.ok(&format!("show {game} --json")).object()["edition_hash"].clone()
    });
    assert_ne!(hashes[0], hashes[1]);
    let diff = format!("rulings diff {} draft --json", hashes[0]);
    assert!(!gavel.ok(&diff).out.contains("empire.blind"));

    gavel.ok("rulings publish draft");
    let (game, token) = (gavel.import(EMPIRE), gavel.token("spectator"));
    for guess in [6, 7] {
        gavel.write("guess/blind.toml", setting("empire.guess", guess));
        for command in [
            &format!("show {game} --edition guess"),
            "rulings list --edition guess",
            "rulings show empire.guess --edition guess",
            "rulings diff latest guess",
        ] {
            let tried = gavel.run(&format!("{command} --token {token}"));
            tried.exits(2).says("may not send a draft");
        }
    }
}

#[test]
fn a_card_that_reaches_the_table_is_named_to_everyone_unless_it_is_face_down() {
    let gavel = Gavel::new();
    let game = gavel.import(
        r#"[Game "trek1e"]
clock turn=1 seat=A segment=seed
put A seeds "Fair Play"
put A hand "Red Alert!" "Computer Crash"
A seed "Fair Play"
put A table "Red Alert!"
put A table "Computer Crash" face=down"#,
    );
    let log = gavel.ok(&format!("log {game}"));
    log.says("Fair Play is put on the table");
    let log = gavel.ok(&format!("log {game} --public"));
    let log = log.says("Red Alert! is put on the table").out;
    assert!(
        !log.contains("Fair Play") && !log.contains("Computer Crash"),
        "{log}"
    );
}
