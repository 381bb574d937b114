//! Opening a call, and taking down what is said.

use itertools::Itertools;

use super::call::{Call, merged};
use super::stream::{self, Once, Pen};
use super::{HEAD_JUDGES, policy, text};
use crate::api::dispute_details::{Correction, Names};
use crate::api::{self, dispute::State, dispute_event::Step};
use crate::games;
use crate::service::{Caller, Error, Result, Service, games as stored, live};

fn tidied(details: api::DisputeDetails) -> Result<api::DisputeDetails> {
    let one = |what, text: Option<String>| text.map(|text| text::name(what, &text)).transpose();
    let list = |what, list: Option<Names>| {
        let tidy = |Names { names }| -> Result<Names> {
            text::few(what, &names)?;
            let names: Vec<_> = names
                .iter()
                .map(|n| text::name("a name", n))
                .try_collect()?;
            let names = names.into_iter().filter(|name| !name.is_empty());
            let names = names.unique_by(|name| text::key(name)).collect();
            Ok(Names { names })
        };
        list.map(tidy).transpose()
    };
    text::few("corrections", &details.corrections)?;
    let correction = |Correction { from, to }| -> Result<Correction> {
        Ok(Correction {
            from: text::name("a name", &from)?,
            to: text::name("a name", &to)?,
        })
    };
    Ok(api::DisputeDetails {
        corrections: details
            .corrections
            .into_iter()
            .map(correction)
            .try_collect()?,
        tournament: one("a tournament's name", details.tournament)?,
        round: one("a round", details.round)?,
        table: one("a table", details.table)?,
        players: list("players", details.players)?,
        game: one("a game's id", details.game)?,
        ruleset: one("a ruleset's name", details.ruleset)?,
        summary: one("a summary", details.summary)?,
        cards: list("cards", details.cards)?,
        stage: one("a stage", details.stage)?,
    })
}

impl Service {
    /// New details, checked, with what their game's tags and the pairings add to a call's.
    fn details(
        &self,
        new: Option<api::DisputeDetails>,
        call: &Call,
    ) -> Result<api::DisputeDetails> {
        let (mut new, known) = (tidied(new.unwrap_or_default())?, &call.details);
        // A stored game's tag may name no tournament, but any other name must be one's.
        let mut typed = Some(new.tournament().to_owned());
        typed.take_if(|name| name.is_empty() || text::same(name, known.tournament()));
        if !new.game().is_empty() {
            let game = self.summary(&live::id_of(new.game())?)?;
            let tag = |name: &str, known: &str| {
                let tag = (game.tags.iter()).find(|tag| tag.name.eq_ignore_ascii_case(name));
                (tag.filter(|_| known.is_empty())).map(|tag| tag.value.clone())
            };
            typed.take_if(|name| tag("Tournament", "").is_some_and(|own| text::same(name, &own)));
            let tagged = api::DisputeDetails {
                tournament: tag("Tournament", known.tournament()),
                round: tag("Round", known.round()),
                table: tag("Table", known.table()),
                ..Default::default()
            };
            new = api::DisputeDetails {
                game: Some(game.game),
                ruleset: Some(game.ruleset),
                corrections: std::mem::take(&mut new.corrections),
                ..merged(tagged, new)
            };
        }
        if let Some(name) = typed {
            self.known_tournament(&name)?;
        }
        if !new.ruleset().is_empty() {
            new.ruleset = Some(games::named(new.ruleset())?.info().name.to_owned());
        }
        if new.tournament.is_some() && !text::same(new.tournament(), known.tournament()) {
            let found = self.tournament(new.tournament())?;
            let stage = found.as_ref().map(|own| own.stage.clone());
            new.stage = new
                .stage
                .or(stage)
                .or(known.stage.as_ref().map(|_| String::new()));
            new.tournament = found.map(|own| own.name.clone()).or(new.tournament);
        }
        self.settle_players(call, &mut new)?;
        Ok(new)
    }

    /// Whether these details would give another person a penalty that needed the head judge.
    fn moves_grave_penalty(&self, call: &Call, new: &api::DisputeDetails) -> Result<bool> {
        let reserved = self.policy(call.details.tournament())?.head_judge_penalties;
        let given = call.decision.iter().flat_map(|own| &own.sanctions);
        let mut grave = given.filter(|one| reserved.contains(&one.penalty));
        Ok(grave.any(|one| {
            (new.corrections.iter())
                .any(|own| text::same(&own.from, &one.player) && !text::same(&own.from, &own.to))
        }))
    }

    /// Whether these details would bring a ruling that needs the head judge into a tournament, or
    /// take one out of the tournament or the stage in which it counts.
    fn evades_leave(&self, call: &Call, new: &api::DisputeDetails) -> Result<bool> {
        let (old, Some(decision)) = (&call.details, &call.decision) else {
            return Ok(false);
        };
        let is_grave =
            |name: &str| -> Result<bool> { Ok(policy::is_grave(&self.policy(name)?, decision)) };
        let moved = (new.tournament.as_deref()).filter(|new| !text::same(new, old.tournament()));
        let restaged = new.stage.as_deref().is_some_and(|new| new != old.stage());
        match moved {
            Some(tournament) if is_grave(tournament)? => Ok(true),
            None if !restaged => Ok(false),
            _ => is_grave(old.tournament()),
        }
    }
}

pub fn open(
    service: &Service,
    caller: &Caller,
    mut request: api::OpenDisputeRequest,
) -> Result<api::DisputeResponse> {
    let delay = std::mem::take(&mut request.delay_seconds);
    let once = Once::of(&request, &request.idempotency_key)?;
    let id = match &once {
        _ if !request.dispute.is_empty() => {
            stream::check_new_id(&request.dispute)?;
            request.dispute.clone()
        }
        Some(once) => {
            let whose = format!("{}\n{}", once.request, caller.name);
            stored::spell(&blake3::derive_key("gavel call ids", whose.as_bytes()))
        }
        None => stored::fresh_id()?,
    };
    let details = service.details(request.details, &Default::default())?;
    let pen = Pen {
        service,
        caller,
        id: &id,
        known: 0,
        once,
        delay,
    };
    let written = pen.write(Step::Opened(details))?;
    if written.is_none() {
        service.check_opened_by(&pen)?;
    }
    service.acknowledge(&id, written, 1)
}

pub fn describe(
    service: &Service,
    caller: &Caller,
    request: api::DescribeDisputeRequest,
) -> Result<api::DisputeResponse> {
    let target = (&*request.dispute, &*request.idempotency_key);
    service.add_to_call((caller, &request), target, |call, pen| {
        call.check_room()?;
        let details = service.details(request.details.clone(), call)?;
        if (request.details.iter()).all(|given| *given == api::DisputeDetails::default()) {
            return Err(Error::invalid("no detail is given"));
        }
        if !HEAD_JUDGES.contains(&caller.role) && service.moves_grave_penalty(call, &details)? {
            return Err(caller.denied("change the name on a penalty that needs leave"));
        }
        if !HEAD_JUDGES.contains(&caller.role) && service.evades_leave(call, &details)? {
            return Err(
                caller.denied("change the tournament or stage of a ruling that needs leave")
            );
        }
        pen.write(Step::Described(details))
    })
}

/// Someone's words, which `what` names in an error.
pub fn words(what: &str, account: Option<&api::Account>) -> Result<api::Account> {
    let account = account.cloned().unwrap_or_default();
    Ok(api::Account {
        player: text::name("a player's name", &account.player)?,
        text: text::prose(what, &account.text)?,
    })
}

pub fn account(
    service: &Service,
    caller: &Caller,
    request: api::RecordAccountRequest,
) -> Result<api::DisputeResponse> {
    let mut account = words("an account", request.account.as_ref())?;
    account.text = text::needed("what the player says", account.text)?;
    let target = (&*request.dispute, &*request.idempotency_key);
    service.add_to_call((caller, &request), target, |call, pen| {
        call.check_room()?;
        pen.write(Step::Account(api::Account {
            player: service.player_in(call, &account.player)?,
            text: account.text.clone(),
        }))
    })
}

pub fn close(
    service: &Service,
    caller: &Caller,
    mut request: api::CloseDisputeRequest,
) -> Result<api::DisputeResponse> {
    let delay = std::mem::take(&mut request.delay_seconds);
    let note = text::prose("a note", &request.note)?;
    let target = (&*request.dispute, &*request.idempotency_key);
    service.add_to_call((caller, &request), target, |call, pen| {
        call.expect(&[State::Open], "be closed")?;
        pen.delayed(delay)
            .write_with(Step::Closed(Default::default()), &note, None)
    })
}

pub fn reopen(
    service: &Service,
    caller: &Caller,
    request: api::ReopenDisputeRequest,
) -> Result<api::DisputeResponse> {
    let note = text::prose("a note", &request.note)?;
    let target = (&*request.dispute, &*request.idempotency_key);
    service.add_to_call((caller, &request), target, |call, pen| {
        call.expect(&[State::Closed], "be reopened")?;
        call.check_room()?;
        pen.write_with(Step::Reopened(Default::default()), &note, None)
    })
}
