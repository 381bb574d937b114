//! Rulings, the head judge's leave, and appeals.

use itertools::Itertools;

use super::call::Call;
use super::stream::{Pen, Written};
use super::{HEAD_JUDGES, intake, policy, remedy, text};
use crate::api::decide_appeal_request::Outcome;
use crate::api::dispute_event::{Ruled, Step};
use crate::api::{self, Policy, Remedy, Verdict, dispute::State};
use crate::games;
use crate::record::{Statement, Tag};
use crate::service::{Caller, Error, Kind, Result, Service, present};

const LONGEST_EXTENSION: u32 = 24 * 60;

fn extension(minutes: u32) -> Result<u32> {
    if minutes > LONGEST_EXTENSION {
        let message = format!("an extension has at most {LONGEST_EXTENSION} minutes");
        return Err(Error::invalid(message));
    }
    Ok(minutes)
}

fn check_remedy(call: &Call, decision: &api::Decision) -> Result<()> {
    let rewinds = Remedy::try_from(decision.remedy)
        .map_err(|_| Error::invalid("the remedy is not one that gavel knows"))?
        == Remedy::Rewind;
    let stored = !call.details.game().is_empty();
    let fault = if !rewinds && !decision.point.is_empty() {
        "only a rewind has a point"
    } else if rewinds && stored && decision.point.is_empty() {
        "a rewind of a stored game needs the point that play goes on from"
    } else if !stored && !decision.lines.is_empty() {
        "this call has no stored game to enter lines in"
    } else if decision.remedy() == Remedy::Unspecified && !decision.lines.is_empty() {
        "lines go with a remedy"
    } else {
        text::few("lines", &decision.lines)?;
        return (decision.lines.iter()).try_for_each(|line| remedy::statement(line).map(drop));
    };
    Err(Error::invalid(fault))
}

impl Service {
    /// A rule as the call's last verdict to cite it had it, or as its game or the latest edition
    /// has it, or else as the judge gives it.
    fn cited(&self, call: &Call, given: &api::Citation) -> Result<api::Citation> {
        let id = text::name("a rule's id", &given.id)?;
        let verdicts = call.questions().rev().flat_map(|own| &own.adjudication);
        let mut seen = verdicts.flat_map(|ruled| &ruled.rules);
        if let Some(rule) = seen.find(|rule| rule.id.eq_ignore_ascii_case(&id)) {
            return Ok(rule.clone());
        }
        let (lower, mut editions) = (id.to_ascii_lowercase(), Vec::new());
        if !call.details.game().is_empty() {
            let game = call.details.game();
            editions.push(self.reading(game, |game| Ok(game.history().edition.clone()))?);
        }
        if let Ok(rules) = games::named(lower.split('.').next().unwrap_or_default()) {
            editions.push(self.lookup(&[]).find(rules, "latest", &[])?);
        }
        if let Some(version) = editions.iter().find_map(|edition| edition.ruling(&lower)) {
            return Ok(present::citation(version));
        }
        let source = text::name("a rule's source", &given.source)?;
        if source.is_empty() {
            return Err(
                Error::new(Kind::NotFound, format!("there is no ruling \"{id}\""))
                    .hint("`gavel rulings search` finds ids; cite anything else by its source"),
            );
        }
        Ok(api::Citation {
            id,
            version: 0,
            source,
            text: text::prose("a rule's text", &given.text)?,
        })
    }

    /// A decision as it was sent, checked and with its rules and penalties filled in. `shown` is what
    /// the judge took the policy to call for.
    fn decision(
        &self,
        (call, policy): (&Call, &Policy),
        given: Option<&api::Decision>,
        shown: &[api::Sanction],
    ) -> Result<api::Decision> {
        let mut given = given.cloned().unwrap_or_default();
        given.point = text::name("a point", &given.point)?;
        let findings = [Verdict::Unspecified, Verdict::Legal, Verdict::Illegal];
        if !findings.map(i32::from).contains(&given.finding) {
            return Err(Error::invalid("a ruling finds a move legal or illegal"));
        }
        check_remedy(call, &given)?;
        text::few("rules", &given.rules)?;
        text::few("penalties", &given.sanctions)?;
        let rules = given.rules.iter().map(|rule| self.cited(call, rule));
        let rules: Vec<_> = rules.try_collect()?;
        text::few("penalties", shown)?;
        let mut shown = shown.to_vec();
        for one in given.sanctions.iter_mut().chain(&mut shown) {
            one.player = self.player_in(call, &text::name("a player's name", &one.player)?)?;
        }
        let players = given.sanctions.iter().chain(&shown).map(|one| &one.player);
        let others = self.earlier_calls(call, players.unique())?;
        (shown.iter()).try_for_each(|one| policy::check_due(policy, (call, &others), one))?;
        let sanctions =
            (given.sanctions.iter()).map(|one| policy::sanction(policy, (call, &others), one));
        let sanctions: Vec<_> = sanctions.try_collect()?;
        if let Some(twice) = (sanctions.iter().duplicates_by(|one| text::key(&one.player))).next() {
            let message = format!("{} has two penalties", twice.player);
            return Err(Error::invalid(message).hint("related errors get one, the heaviest"));
        }
        Ok(api::Decision {
            text: text::needed("the ruling's text", text::prose("a ruling", &given.text)?)?,
            rules: (rules
                .into_iter()
                .unique_by(|r| (r.id.clone(), r.source.clone())))
            .collect(),
            sanctions,
            extension_minutes: extension(given.extension_minutes)?,
            ..given
        })
    }

    fn game_needs_leave(&self, tags: &[Tag]) -> Result<bool> {
        let tag = (tags.iter()).find(|tag| tag.name.eq_ignore_ascii_case("Tournament"));
        Ok((self.policy(tag.map_or("", |tag| &tag.value))?).rewind_needs_head_judge)
    }

    /// Refuses a rewind, outside any call, that needs the head judge's leave.
    pub(in crate::service) fn check_leave(
        &self,
        caller: &Caller,
        tags: &[Tag],
        statement: &Statement,
    ) -> Result<()> {
        if remedy::judges_verb(statement).as_deref() == Some("rewind")
            && !HEAD_JUDGES.contains(&caller.role)
            && self.game_needs_leave(tags)?
        {
            let message = "in this tournament a rewind needs the head judge's leave";
            return Err(Error::new(Kind::Denied, message)
                .hint("open a call on the game, and rule with a rewind as the remedy"));
        }
        Ok(())
    }
}

/// A decision on its way into the log.
struct Entering<'a> {
    decision: api::Decision,
    step: fn(Ruled) -> Step,
    /// The stored game, if there is one, and its revision as the judge saw it.
    game: &'a str,
    revision: Option<u64>,
    note: &'a str,
}

impl Entering<'_> {
    /// Writes it with its remedy. A proposal's remedy is tried out, and then thrown away.
    fn write(self, pen: &Pen) -> Written {
        let (id, decision, service) = (self.game, &self.decision, pen.service);
        let step = |effect| {
            let decision = Some(decision.clone());
            (self.step)(Ruled { decision, effect })
        };
        if id.is_empty() || (decision.point.is_empty() && decision.lines.is_empty()) {
            return pen.write_with(step(None), self.note, None);
        }
        service.writing_apart(id, |game| {
            let (known, now) = (game.history().len(), game.history().revision());
            if self.revision.is_some_and(|seen| seen != now) {
                let message = format!("game {id} has moved on since the remedy was previewed");
                return Err(Error::new(Kind::Stale, message)
                    .hint("nothing was changed; look at the table, and rule afresh"));
            }
            let effect = remedy::carry_out(game, (id, pen.id), decision, &service.lookup(&[]))?;
            let step = step(Some(effect));
            let played = (!matches!(step, Step::Proposed(_)))
                .then(|| service.append_of(pen.caller, id, game, known));
            pen.write_with(step, self.note, played.transpose()?)
        })
    }
}

pub fn rule(
    service: &Service,
    caller: &Caller,
    mut request: api::RuleOnDisputeRequest,
) -> Result<api::DisputeResponse> {
    let delay = std::mem::take(&mut request.delay_seconds);
    let target = (&*request.dispute, &*request.idempotency_key);
    service.add_to_call((caller, &request), target, |call, pen| {
        call.expect(&[State::Open], "be ruled on")?;
        let policy = service.policy(call.details.tournament())?;
        let decision =
            service.decision((call, &policy), request.decision.as_ref(), &request.due)?;
        let game = call.details.game();
        let grave = policy::is_grave(&policy, &decision)
            || (decision.remedy() == Remedy::Rewind
                && !game.is_empty()
                && service.reading(game, |own| {
                    service.game_needs_leave(&own.history().setup.tags)
                })?);
        let waits = request.ask_leave || (grave && !HEAD_JUDGES.contains(&caller.role));
        let entering = Entering {
            decision,
            step: if waits { Step::Proposed } else { Step::Ruled },
            game: call.details.game(),
            revision: request.revision,
            note: "",
        };
        entering.write(&pen.delayed(delay))
    })
}

pub fn answer_leave(
    service: &Service,
    caller: &Caller,
    request: api::AnswerLeaveRequest,
) -> Result<api::DisputeResponse> {
    let note = text::prose("a note", &request.note)?;
    let target = (&*request.dispute, &*request.idempotency_key);
    service.add_to_call((caller, &request), target, |call, pen| {
        call.expect(&[State::AwaitingLeave], "be given or refused leave")?;
        if !request.grant {
            let note = text::needed("the reason for refusing", note.clone())?;
            return pen.write_with(Step::Refused(Default::default()), &note, None);
        }
        let Ruled { decision, effect } = call.proposal.clone().unwrap_or_default();
        let entering = Entering {
            decision: decision.unwrap_or_default(),
            step: Step::Granted,
            game: effect.as_ref().map_or("", |effect| &effect.game),
            revision: effect.as_ref().map(|effect| effect.revision),
            note: &note,
        };
        entering.write(pen)
    })
}

pub fn appeal(
    service: &Service,
    caller: &Caller,
    mut request: api::AppealDisputeRequest,
) -> Result<api::DisputeResponse> {
    let delay = std::mem::take(&mut request.delay_seconds);
    let appeal = intake::words("the grounds", request.appeal.as_ref())?;
    let target = (&*request.dispute, &*request.idempotency_key);
    service.add_to_call((caller, &request), target, |call, pen| {
        call.expect(&[State::Ruled], "be appealed")?;
        pen.delayed(delay).write(Step::Appealed(api::Account {
            player: service.player_in(call, &appeal.player)?,
            text: appeal.text.clone(),
        }))
    })
}

pub fn decide_appeal(
    service: &Service,
    caller: &Caller,
    mut request: api::DecideAppealRequest,
) -> Result<api::DisputeResponse> {
    let delay = std::mem::take(&mut request.delay_seconds);
    let target = (&*request.dispute, &*request.idempotency_key);
    service.add_to_call((caller, &request), target, |call, pen| {
        call.expect(&[State::Appealed], "be upheld or overturned")?;
        let pen = &pen.delayed(delay);
        match &request.outcome {
            Some(Outcome::Uphold(uphold)) => {
                let mut decision = call.decision.clone().unwrap_or_default();
                let minutes = (uphold.extension_minutes).unwrap_or(decision.extension_minutes);
                decision.extension_minutes = extension(minutes)?;
                let step = Step::Upheld(Ruled {
                    decision: Some(decision),
                    effect: None,
                });
                pen.write_with(step, &text::prose("a note", &uphold.note)?, None)
            }
            Some(Outcome::Overturn(given)) => {
                let policy = service.policy(call.details.tournament())?;
                let entering = Entering {
                    decision: service.decision((call, &policy), Some(given), &request.due)?,
                    step: Step::Overturned,
                    game: call.details.game(),
                    revision: request.revision,
                    note: "",
                };
                entering.write(pen)
            }
            None => Err(Error::invalid("an appeal is either upheld or overturned")),
        }
    })
}
