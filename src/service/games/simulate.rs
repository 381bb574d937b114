//! Storing seeded random games.

use std::num::NonZeroU32;

use rayon::prelude::*;

use super::create::fresh_id;
use super::notation::Parsed;
use crate::cards::SourceFile;
use crate::engine::{AnyRuleset, Game, Simulation, Standpoint, Tally};
use crate::service::cards::position_and_moves;
use crate::service::editions::Lookup;
use crate::service::method::Replies;
use crate::service::{Caller, Error, Result, Service};
use crate::{api, games};

const MOST_GAMES: u32 = 1_000_000;
const USUAL_MOVES: u32 = 2_000;
const MOST_MOVES: u32 = 100_000;
/// About how many moves are played for one write.
const MOVES_A_WRITE: u32 = 64_000;

pub fn simulate(
    service: &Service,
    caller: &Caller,
    request: api::SimulateRequest,
    replies: &Replies<api::ImportGamesResponse>,
) -> Result<()> {
    let rules = games::named(&request.ruleset)?;
    if !(1..=MOST_GAMES).contains(&request.games) || request.moves > MOST_MOVES {
        return Err(Error::invalid(format!(
            "a simulation has from 1 to {MOST_GAMES} games, of at most {MOST_MOVES} moves each"
        )));
    }
    let moves = Some(request.moves)
        .filter(|&n| n > 0)
        .unwrap_or(USUAL_MOVES);
    let simulation = Simulation {
        moves,
        options_every: NonZeroU32::new(request.options_every),
    };
    let (name, lookup) = (rules.info().name, service.lookup(&request.drafts));
    let dealt = deal(rules, &request, &lookup)?;
    let from = dealt.as_ref().or(request.from.as_ref());
    let from = from.map(Parsed::new).transpose()?;
    if let Some(from) = from.as_ref().filter(|from| from.rules.info().name != name) {
        let (file, other) = (&from.file.name, from.rules.info().name);
        return Err(Error::invalid(format!(
            "{file} is a game of {other}, not of {name}"
        )));
    }
    let record = from.as_ref().map(|from| &from.record);
    let tags = record.map_or(&[][..], |record| &record.tags);
    let edition = lookup.optional(rules, &request.edition, tags)?;
    if let Some(from) = &from {
        from.start(edition.clone(), &lookup)?;
    }
    let play = |index: u32| {
        replies.check_open()?;
        let seed = (request.seed, index.into());
        let played = simulation.run(rules, record, edition.clone(), seed, &lookup);
        let (game, tally) = played.map_err(|failure| match &from {
            Some(from) => from.explain(failure, &lookup),
            None => lookup.explain(failure),
        })?;
        Ok((present_tally(game.as_ref(), tally), (fresh_id()?, game)))
    };
    let batch = (MOVES_A_WRITE / moves).clamp(2, 512);
    for first in (0..request.games).step_by(batch as usize) {
        service.check_running()?;
        let indexes = first..request.games.min(first + batch);
        let played: Vec<Result<_>> = indexes.into_par_iter().map(play).collect();
        let (tallies, games): (Vec<_>, Vec<_>) = played.into_iter().collect::<Result<_>>()?;
        let stored = service.store_games(caller, games.into_par_iter().map(Ok))?;
        replies.send(&api::ImportGamesResponse { tallies, ..stored })?;
    }
    Ok(())
}

/// The record in which the seats play the request's deck lists, if it has any.
fn deal(
    rules: &'static dyn AnyRuleset,
    request: &api::SimulateRequest,
    lookup: &Lookup,
) -> Result<Option<api::File>> {
    let (name, seats) = (rules.info().name, rules.info().seats);
    if request.decks.is_empty() {
        return Ok(None);
    } else if request.from.is_some() {
        return Err(Error::invalid(
            "a simulation starts from a record or from deck lists, not from both",
        ));
    } else if request.decks.len() != seats.len() {
        return Err(Error::invalid(format!(
            "{name} needs one deck list for each seat: {}",
            seats.join(", ")
        )));
    }
    let edition = lookup.find(rules, &request.edition, &[])?;
    let lists = request.decks.iter();
    let lists: Vec<_> = lists
        .map(|deck| SourceFile::new(deck.name.clone(), deck.text.clone()))
        .collect();
    // A deck may be of any size, but a card that no table has could never be played.
    for list in &lists {
        rules.check_deck(&edition, list, None)?;
    }
    let lines = rules.start_from_decks(&edition, &lists, None)?;
    // Simulated players make the opening moves themselves.
    let lines = position_and_moves(&lines).0.join("\n");
    Ok(Some(api::File {
        name: "the dealt decks".to_owned(),
        text: format!("[Game \"{name}\"]\n{lines}"),
    }))
}

fn present_tally(game: &dyn Game, tally: Tally) -> api::SimulationTally {
    let view = game.view(&Standpoint::official()).ok();
    api::SimulationTally {
        outcome: view.and_then(|it| it.outcome).unwrap_or_default(),
        moves: tally.moves,
        judged: tally.judged,
        positions: tally.positions,
        options: tally.options,
        options_needing_judge: tally.options_needing_judge,
        options_needing_fact: tally.options_needing_fact,
        undecided: tally.undecided,
    }
}
