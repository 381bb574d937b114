//! The record that begins a game between deck lists.

use itertools::Itertools;
use rand::SeedableRng;
use rand::seq::SliceRandom;

use super::with_cards;
use crate::api;
use crate::cards::SourceFile;
use crate::engine::{self, Adjudication, Dice, Editions, Failure, Game, Standpoint};
use crate::record::{self, Statement, Tag, Verdict};
use crate::service::{Caller, Error, Kind, Result, Service, present};

/// More forced moves than any way to start a game has.
const MOST_FORCED: usize = 100;

/// The lines that state the position, and the moves that follow them.
pub fn position_and_moves(lines: &str) -> (Vec<&str>, Vec<Statement>) {
    lines.lines().partition_map(
        |text| match record::parse_line(text).map(|line| line.statement) {
            Ok(made @ Statement::Move { .. }) => itertools::Either::Right(made),
            _ => itertools::Either::Left(text),
        },
    )
}

/// These lines with the cards of each `put` in a random order. Pieces are numbered as they are put,
/// so in a list's order the number of one copy would tell where the others have been.
fn shuffled(lines: &[&str]) -> Result<String> {
    let mut seed = [0; 32];
    let failed = |error| Error::new(Kind::Unavailable, format!("no random numbers: {error}"));
    getrandom::fill(&mut seed).map_err(failed)?;
    let mut dice = Dice::from_seed(seed);
    let line = |text: &&str| match record::parse_line(text).map(|line| line.statement) {
        Ok(Statement::Put {
            seat,
            zone,
            mut args,
        }) => {
            args.terms.shuffle(&mut dice);
            format!("{}\n", Statement::Put { seat, zone, args })
        }
        _ => format!("{text}\n"),
    };
    Ok(lines.iter().map(line).collect())
}

/// Plays those of the opening moves that are legal, and then whatever they force. A comment says
/// what is left for the players or a judge.
fn opening(
    game: &mut dyn Game,
    moves: &[Statement],
    editions: &dyn Editions,
) -> Result<String, Failure> {
    let (here, mut lines) = (Standpoint::official(), Vec::new());
    for statement in moves {
        match game.ask(statement, &here, editions)?.ruled.verdict {
            Verdict::Legal => {
                game.play(statement, None, None, editions)?;
                lines.push(statement.to_string());
            }
            verdict => lines.push(format!("# This is {verdict}: {statement}")),
        }
    }
    for _ in 0..MOST_FORCED {
        if game.view(&here)?.pending.is_empty() {
            break;
        }
        let (offers, _) = game.options(&here)?;
        match &offers.iter().filter(|it| it.passes == 0).collect_vec()[..] {
            [only] if only.verdict == Verdict::Legal => {
                game.play(
                    &record::parse_line(&only.line)?.statement,
                    None,
                    None,
                    editions,
                )?;
                lines.push(only.line.clone());
            }
            several => {
                lines.push("# The game goes on with one of these:".to_owned());
                lines.extend(several.iter().map(|it| format!("#   {}", it.line)));
                break;
            }
        }
    }
    Ok(lines.into_iter().map(|line| line + "\n").collect())
}

pub fn deal(
    service: &Service,
    caller: &Caller,
    request: api::DealDecksRequest,
) -> Result<api::DealDecksResponse> {
    let rules = with_cards(&request.ruleset)?;
    let (name, seats) = (rules.info().name, rules.info().seats);
    if request.decks.len() != seats.len() {
        return Err(Error::invalid(format!(
            "{name} needs one deck list for each seat: {}",
            seats.join(", ")
        )));
    }
    let lookup = service.lookup(caller.drafts(&request.drafts)?);
    let edition = lookup.find(rules, &request.edition, &[])?;
    let lists = request.decks.iter();
    let lists: Vec<_> = lists
        .map(|deck| SourceFile::new(&deck.name, &deck.text))
        .collect();
    let format = Some(request.format.as_str()).filter(|format| !format.is_empty());
    let lines = rules.start_from_decks(&edition, &lists, format)?;
    let (position, moves) = position_and_moves(&lines);
    let tags = [
        ("Game", name),
        ("Edition", request.edition.as_str()),
        ("Format", request.format.as_str()),
        ("Passes", "implied"),
    ];
    let tags = tags.into_iter().filter(|(_, value)| !value.is_empty());
    let tags: String = tags
        .map(|(name, value)| Tag::new(name, value).to_string() + "\n")
        .collect();
    let mut record = format!("{tags}\n{}", shuffled(&position)?);
    if !moves.is_empty() {
        let game = engine::replay(
            rules,
            &record::parse(&record)?,
            Some(edition.clone()),
            &lookup,
        );
        let played = game.and_then(|mut game| opening(game.as_mut(), &moves, &lookup));
        record += &played.map_err(|failure| lookup.explain(failure))?;
    }
    let verdict = |list: SourceFile| {
        // What could be dealt and cannot be checked has a card that no table has.
        let ruled = rules.check_deck(&edition, &list, format).map_or_else(
            |error| Adjudication {
                verdict: Verdict::NeedsJudge,
                ..Adjudication::carried_out(error.to_string())
            },
            |(ruled, _)| ruled,
        );
        present::ruled(list.name, ruled, &edition)
    };
    Ok(api::DealDecksResponse {
        record,
        adjudications: lists.into_iter().map(verdict).collect(),
    })
}
