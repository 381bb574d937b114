//! Changing a roster: from lists of players and pairings as a spreadsheet saves them, or by hand.

use std::collections::HashMap;

use itertools::Itertools;

use super::roster::{Roster, RosterChange};
use crate::api;
use crate::cards::{self, Row, Sheet, SourceFile};
use crate::service::{Error, Result};

/// The headers by which a list of pairings is known, and then those of a list of players.
const PAIRINGS: [&[&str]; 3] = [
    &["table", "player 1"],
    &["table", "player"],
    &["table", "name"],
];
const PLAYERS: [&[&str]; 5] = [
    &["name"],
    &["player"],
    &["player name"],
    &["full name"],
    &["first name", "last name"],
];
const NAMES: [&str; 4] = ["name", "player", "player name", "full name"];
const IDS: [&str; 2] = ["id", "player id"];
/// How many columns from `player 1` on are read.
const SEATS: usize = 8;

fn sheet(file: &SourceFile, headers: &[&[&str]]) -> Result<Option<Sheet>> {
    let mut read = headers.iter().map(|wanted| Sheet::read(file, wanted));
    Ok(read.find_map(Result::transpose).transpose()?)
}

fn cell<'a>(row: &Row<'a>, columns: &[&str]) -> &'a str {
    let mut cells = columns.iter().map(|column| row.get(column));
    cells.find(|cell| !cell.is_empty()).unwrap_or_default()
}

fn on_line(file: &SourceFile, line: usize, error: Error) -> Error {
    Error {
        hint: error.hint,
        ..file.error_at(line, error.message).into()
    }
}

fn player(name: &str, id: &str) -> api::Player {
    api::Player {
        name: name.to_owned(),
        id: id.to_owned(),
        ..Default::default()
    }
}

/// Namesakes are told apart by their ids, which become a part of their names.
fn enter_players(roster: &mut Roster, file: &SourceFile, sheet: &Sheet) -> Result<()> {
    let name = |row: &Row| match cell(row, &NAMES) {
        "" => format!("{} {}", row.get("first name"), row.get("last name")),
        name => name.to_owned(),
    };
    let counts = sheet.rows().counts_by(|row| cards::key(&name(&row)));
    let mut lines = HashMap::new();
    for row in sheet.rows() {
        let (mut name, id) = (name(&row), cell(&row, &IDS));
        let is_shared = counts[&cards::key(&name)] > 1 || roster.has_namesake(&name, id);
        let who = match id {
            "" => format!("the name \"{name}\""),
            id => format!("the id \"{id}\""),
        };
        if let Some(first) = lines.insert(cards::key(&who), row.line) {
            let error = Error::invalid(format!("{who} is on line {first} too"))
                .hint("give each player an `id` of their own, or tell two names apart");
            return Err(on_line(file, row.line, error));
        }
        if is_shared && !id.is_empty() && !roster.knows(&name, id) {
            name = format!("{name} ({id})");
        }
        (roster.enter(&player(&name, id))).map_err(|error| on_line(file, row.line, error))?;
    }
    Ok(())
}

/// The list replaces each round that it has. A table may have one row, or one for each player.
fn enter_pairings(
    roster: &mut Roster,
    (file, sheet): (&SourceFile, &Sheet),
    usual_round: &str,
) -> Result<()> {
    let seats = (1..=SEATS).map(|seat| format!("player {seat}"));
    let seats = (seats.chain(["player", "name", "opponent"].map(String::from))).collect_vec();
    let round = |row: &Row| match row.get("round") {
        "" => usual_round.trim().to_owned(),
        round => round.to_owned(),
    };
    let is_named = |cell: &&str| !cell.is_empty() && !cell.eq_ignore_ascii_case("bye");
    for round in sheet.rows().map(|row| round(&row)).unique() {
        roster.unpair(&round);
    }
    let makes_roster = roster.is_empty();
    for row in sheet.rows().filter(|row| is_named(&row.get("table"))) {
        let mut enter = || -> Result<()> {
            let (round, table) = (round(&row), row.get("table").to_owned());
            if round.is_empty() {
                return Err(Error::invalid("this table has no round")
                    .hint("give the list a `round` column, or say which round it is of"));
            }
            let mut players = roster.at(&round, &table);
            for name in seats.iter().map(|seat| row.get(seat)).filter(is_named) {
                if makes_roster {
                    roster.enter(&player(name, ""))?;
                }
                players.push(roster.called(name)?);
            }
            let players = players.into_iter().unique().collect();
            roster.pair(&api::Pairing {
                round,
                table,
                players,
            })
        };
        enter().map_err(|error| on_line(file, row.line, error))?;
    }
    Ok(())
}

/// What a request would change in a roster.
pub fn change(held: &Roster, given: Option<api::RosterSettings>) -> Result<RosterChange> {
    let Some(given) = given else {
        return Ok(RosterChange::default());
    };
    let (mut roster, mut pairings) = (held.clone(), Vec::new());
    (given.remove.iter()).try_for_each(|name| roster.remove(name))?;
    for api::File { name, text } in given.lists {
        let file = SourceFile::new(name, text.replace("\r\n", "\n").replace('\r', "\n"));
        if let Some(sheet) = sheet(&file, &PAIRINGS)? {
            pairings.push((file, sheet));
        } else if let Some(sheet) = sheet(&file, &PLAYERS)? {
            enter_players(&mut roster, &file, &sheet)?;
        } else {
            return Err(Error::from(file.error("no line names the columns")).hint(
                "a list of players begins `name,id`, and one of pairings \
                 `round,table,player 1,player 2`",
            ));
        }
    }
    (given.players.iter()).try_for_each(|player| roster.enter(player))?;
    for (file, sheet) in &pairings {
        enter_pairings(&mut roster, (file, sheet), &given.round)?;
    }
    (given.pairings.iter()).try_for_each(|pairing| roster.pair(pairing))?;
    roster.check_seats()?;
    Ok(roster.since(held))
}
