//! Reading calls: one, a list, or the board.

use std::cmp::Reverse;
use std::collections::{HashMap, HashSet};

use itertools::{Either, Itertools};

use super::call::{self, Call};
use super::index::Heading;
use super::{policy, stream, text};
use crate::api::{self, board::Extension};
use crate::service::page::Page;
use crate::service::{Caller, Result, Service};

/// How long an ended call stays on the board, in milliseconds.
const SHOWN_FOR: u64 = 12 * 60 * 60 * 1000;
const RECENT: usize = 20;

impl Service {
    /// A whole call, with what a judge needs in order to rule on it.
    pub(super) fn briefing(&self, call: Call) -> Result<api::DisputeResponse> {
        let policy = self.policy(call.details.tournament())?;
        let others = self.earlier_calls(&call, call.players())?;
        let earlier = others.iter().flat_map(Call::penalties);
        let earlier =
            earlier.filter(|one| (one.sanction.iter()).any(|s| call.has_player(&s.player)));
        let due = (call.players().iter().cartesian_product(&policy.infractions))
            .map(|(player, infraction)| policy::due((&call, &others), player, infraction));
        let (earlier, due, summary) = (earlier.collect(), due.collect(), call.summary(call::now()));
        Ok(api::DisputeResponse {
            dispute: Some(api::Dispute {
                events: self.with_card_notes(call.events)?,
                ..summary
            }),
            earlier,
            due,
            policy: Some(policy),
            ..Default::default()
        })
    }
}

pub fn get(
    service: &Service,
    _: &Caller,
    request: api::GetDisputeRequest,
) -> Result<api::DisputeResponse> {
    service.briefing(service.call(&stream::id_of(&request.dispute)?)?)
}

pub fn list(
    service: &Service,
    _: &Caller,
    request: api::ListDisputesRequest,
) -> Result<api::ListDisputesResponse> {
    let (page, now) = (
        Page::new(request.page_size, &request.page_token)?,
        call::now(),
    );
    let fits = |wanted: &str, own: &str| wanted.is_empty() || text::same(wanted, own);
    let spellings = match &*request.player {
        "" => Vec::new(),
        player => service.spellings(player)?,
    };
    // A player who has had several names is filed under each.
    let player = if spellings.len() > 1 {
        ""
    } else {
        &*request.player
    };
    // The heading that is likeliest to have few calls.
    let heading = match (&*request.game, player, &*request.tournament) {
        ("", "", "") => None,
        ("", "", tournament) => Some(Heading::Tournament(tournament)),
        ("", player, _) => Some(Heading::Player(player)),
        (game, ..) => Some(Heading::Game(game)),
    };
    let ids = match heading {
        Some(heading) => Either::Left(service.call_ids_under(&heading, page.start)?),
        None => Either::Right(service.call_ids(page.start)),
    };
    let calls = ids.map(|row| service.call(&row?.1));
    let calls = calls.filter_ok(|call| {
        fits(&request.tournament, call.details.tournament())
            && fits(&request.game, call.details.game())
            && (spellings.is_empty() || spellings.iter().any(|own| call.has_player(own)))
    });
    let (disputes, next_page_token) =
        page.fill(calls.map_ok(|call| (call.index, call.summary(now))))?;
    Ok(api::ListDisputesResponse {
        disputes,
        next_page_token,
    })
}

/// Sums the extensions of each table. Calls that name no table are not taken to share one.
fn extensions(calls: &[Call]) -> Vec<Extension> {
    let (mut tables, mut places) = (Vec::<Extension>::new(), HashMap::new());
    for call in calls {
        let (details, decision) = (&call.details, call.decision.as_ref());
        let Some(minutes) = decision.map(|d| d.extension_minutes).filter(|&m| m > 0) else {
            continue;
        };
        let key = [details.tournament(), details.round(), details.table()].map(text::key);
        let place = match details.table() {
            "" => tables.len(),
            _ => *places.entry(key).or_insert(tables.len()),
        };
        match tables.get_mut(place) {
            Some(table) => {
                table.minutes += minutes;
                table.disputes.push(call.id.clone());
            }
            None => tables.push(Extension {
                tournament: details.tournament().to_owned(),
                round: details.round().to_owned(),
                table: details.table().to_owned(),
                minutes,
                disputes: vec![call.id.clone()],
            }),
        }
    }
    tables
}

/// Up to `most` of these calls, each once and in their order, that are of the tournament that is
/// `wanted`, or of none. No other call is read.
fn shown(
    service: &Service,
    wanted: &str,
    ids: impl Iterator<Item = Result<String>>,
    most: usize,
) -> Result<Vec<Call>> {
    let (mut calls, mut seen) = (Vec::new(), HashSet::new());
    let fits = |own: String| own.is_empty() || text::same(&own, wanted);
    for id in ids.filter_ok(|id| seen.insert(id.clone())) {
        let id = id?;
        if wanted.is_empty() || fits(service.tournament_named_by(&id)?) {
            calls.push(service.call(&id)?);
        }
        if calls.len() == most {
            break;
        }
    }
    Ok(calls)
}

pub fn board(service: &Service, _: &Caller, request: api::GetBoardRequest) -> Result<api::Board> {
    let (now, wanted) = (call::now(), &request.tournament);
    let (since, running) = (now.saturating_sub(SHOWN_FOR), service.open_calls()?);
    let running = HashSet::<String>::from_iter(running);
    let is_over = |id: &String| !running.contains(id);
    let recent = shown(
        service,
        wanted,
        service.ended_since(since).filter_ok(is_over),
        RECENT,
    )?;
    let extended = service.extended_since(since).filter_ok(is_over);
    let mut calls = shown(
        service,
        wanted,
        running.iter().cloned().map(Ok).chain(extended),
        usize::MAX,
    )?;
    calls.sort_by_key(|call| call.index);
    let open = calls.iter().map(|call| call.summary(now));
    let open = open.filter(|call| call.running).collect();
    calls.sort_by_key(|call| Reverse(call.ended));
    let recent = recent.iter().map(|call| call.summary(now));
    Ok(api::Board {
        open,
        extensions: extensions(&calls),
        recent: recent.filter(|call| !call.running).collect(),
    })
}
