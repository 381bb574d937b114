//! `gavel tournament roster`.

use std::path::PathBuf;

use clap::Args;

use super::{Context, files};
use crate::api;
use crate::service::{Error, Kind, Result};

#[derive(Args)]
pub struct Changes {
    /// CSV files of players (name, id) or of pairings (round, table, player 1, player 2).
    #[arg(value_name = "FILE")]
    lists: Vec<PathBuf>,
    /// The round of pairings that name none.
    #[arg(long, default_value = "", hide_default_value = true)]
    round: String,
    /// Add this player; may be repeated.
    #[arg(long, value_name = "NAME")]
    add: Vec<String>,
    /// Correct a player's name. Their penalties stay theirs.
    #[arg(long, num_args = 2, value_names = ["OLD", "NEW"])]
    rename: Vec<String>,
    /// Take this player off the roster; may be repeated.
    #[arg(long, value_name = "NAME")]
    remove: Vec<String>,
}

fn roster_of(tournament: Option<api::Tournament>) -> Result<api::Roster> {
    (tournament.and_then(|own| own.roster))
        .ok_or_else(|| Error::new(Kind::Denied, "only officials may read a roster"))
}

fn amended(cx: &Context, name: String, changes: Changes) -> Result<api::Roster> {
    let request = api::GetTournamentRequest { name: name.clone() };
    let held = roster_of(Some(cx.client.call(&request)?))?;
    let player = |number, name: &String| api::Player {
        number,
        name: name.clone(),
        ..Default::default()
    };
    let mut players = Vec::from_iter(changes.add.iter().map(|name| player(0, name)));
    for pair in changes.rename.chunks_exact(2) {
        let is_meant =
            |own: &&api::Player| crate::cards::key(&own.name) == crate::cards::key(&pair[0]);
        let old = (held.players.iter().find(is_meant))
            .ok_or_else(|| Error::invalid(format!("\"{}\" is not on the roster", pair[0])))?;
        players.push(player(old.number, &pair[1]));
    }
    if players.is_empty() && changes.lists.is_empty() && changes.remove.is_empty() {
        return Ok(held);
    }
    let roster = api::RosterSettings {
        lists: files::read_all(&changes.lists)?,
        round: changes.round,
        players,
        pairings: Vec::new(),
        remove: changes.remove,
    };
    let request = api::AmendTournamentRequest {
        name,
        settings: Some(api::TournamentSettings {
            roster: Some(roster),
            ..Default::default()
        }),
        revision: None,
    };
    roster_of(cx.client.call(&request)?.tournament)
}

pub fn run(cx: &Context, name: String, changes: Changes) -> Result<()> {
    let roster = amended(cx, name, changes)?;
    cx.out.emit(&roster, |text| {
        let player = |own: &api::Player| {
            let others = match own.other_names.join(", ") {
                others if others.is_empty() => others,
                others => format!("also {others}"),
            };
            [own.name.clone(), own.id.clone(), others]
        };
        text.heading("Players");
        match roster.players.len() {
            0 => text.line("  None."),
            _ => text.columns("  ", roster.players.iter().map(player)),
        };
        for round in roster.pairings.chunk_by(|a, b| a.round == b.round) {
            let table = |own: &api::Pairing| [own.table.clone(), own.players.join(" v ")];
            text.heading(format!("Round {}", round[0].round));
            text.columns("  ", round.iter().map(table));
        }
    })
}
