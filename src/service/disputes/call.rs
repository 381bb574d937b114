//! A call as its events leave it.

use itertools::Itertools;

use super::{stream, text};
use crate::api::{self, dispute::State, dispute_event::Ruled, dispute_event::Step};
use crate::log::Entry;
use crate::service::{Error, Kind, Result, present};

#[derive(Default)]
pub struct Call {
    pub id: String,
    /// The place of its first entry in the log.
    pub index: u64,
    pub state: State,
    pub details: api::DisputeDetails,
    pub judge: String,
    /// Whose words the ruling that stands is in.
    ruled_by: String,
    /// The place in the log at which a ruling first stood.
    ruled_at: Option<u64>,
    /// The ruling that stands.
    pub decision: Option<api::Decision>,
    /// The ruling that awaits leave.
    pub proposal: Option<Ruled>,
    pub events: Vec<api::DisputeEvent>,
    /// Unix milliseconds, as are the next two.
    opened: u64,
    pub ended: u64,
    running_since: Option<u64>,
    /// The milliseconds on its timer when that last stopped.
    spent: u64,
}

pub fn now() -> u64 {
    u64::try_from(jiff::Timestamp::now().as_millisecond()).unwrap_or(0)
}

/// The state that a step leads to, if it changes it.
pub fn state_after(step: &Step) -> Option<State> {
    Some(match step {
        Step::Described(_) | Step::Account(_) | Step::Question(_) => return None,
        Step::Opened(_) | Step::Refused(_) | Step::Reopened(_) => State::Open,
        Step::Proposed(_) => State::AwaitingLeave,
        Step::Granted(_) | Step::Ruled(_) => State::Ruled,
        Step::Appealed(_) => State::Appealed,
        Step::Upheld(_) => State::Upheld,
        Step::Overturned(_) => State::Overturned,
        Step::Closed(_) => State::Closed,
    })
}

/// The decision that a step puts in force.
pub fn decision_of(step: &Step) -> Option<&api::Decision> {
    match step {
        Step::Granted(ruled)
        | Step::Ruled(ruled)
        | Step::Upheld(ruled)
        | Step::Overturned(ruled) => ruled.decision.as_ref(),
        _ => None,
    }
}

/// The players whom a step names.
pub fn players_of(step: &Step) -> impl Iterator<Item = &str> {
    let (named, decision) = match step {
        Step::Opened(details) | Step::Described(details) => (names(&details.players), None),
        Step::Account(own) | Step::Appealed(own) => (std::slice::from_ref(&own.player), None),
        Step::Proposed(ruled) => (&[][..], ruled.decision.as_ref()),
        _ => (&[][..], decision_of(step)),
    };
    let sanctions = decision.into_iter().flat_map(|own| &own.sanctions);
    (named.iter().chain(sanctions.map(|one| &one.player))).map(String::as_str)
}

pub fn holds_up_table(state: State) -> bool {
    matches!(state, State::Open | State::AwaitingLeave | State::Appealed)
}

pub fn in_words(state: State) -> &'static str {
    match state {
        State::Open | State::Unspecified => "open",
        State::AwaitingLeave => "awaiting leave",
        State::Ruled => "ruled",
        State::Appealed => "under appeal",
        State::Upheld => "upheld",
        State::Overturned => "overturned",
        State::Closed => "closed",
    }
}

pub fn names(list: &Option<api::dispute_details::Names>) -> &[String] {
    list.as_ref().map_or(&[], |list| &list.names)
}

/// `new` laid over `old`.
pub fn merged(old: api::DisputeDetails, new: api::DisputeDetails) -> api::DisputeDetails {
    api::DisputeDetails {
        tournament: new.tournament.or(old.tournament),
        round: new.round.or(old.round),
        table: new.table.or(old.table),
        players: new.players.or(old.players),
        game: new.game.or(old.game),
        ruleset: new.ruleset.or(old.ruleset),
        summary: new.summary.or(old.summary),
        cards: new.cards.or(old.cards),
        stage: new.stage.or(old.stage),
        corrections: Vec::new(),
    }
}

fn corrected<'a>(corrections: &'a [api::dispute_details::Correction], name: &'a str) -> &'a str {
    let found = corrections.iter().find(|own| text::same(&own.from, name));
    found.map_or(name, |own| &own.to)
}

impl Call {
    pub fn of(id: &str, entries: &[Entry]) -> Result<Self> {
        let mut call = Self {
            id: id.to_owned(),
            index: entries.first().map_or(0, |first| first.index),
            ..Self::default()
        };
        for entry in entries {
            let event = stream::event(entry)?;
            if let Some(step) = &event.step {
                call.evolve(step, &event.actor);
                let delay = u64::from(event.delay_seconds) * 1000;
                call.keep_time(step, entry.header.time.saturating_sub(delay));
                call.ruled_at = call.ruled_at.or(decision_of(step).map(|_| entry.index));
            }
            call.events.push(event);
        }
        Ok(call)
    }

    fn evolve(&mut self, step: &Step, actor: &str) {
        if matches!(step, Step::Opened(_) | Step::Proposed(_) | Step::Ruled(_)) {
            actor.clone_into(&mut self.judge);
        }
        match step {
            Step::Ruled(_) | Step::Granted(_) => self.ruled_by.clone_from(&self.judge),
            Step::Overturned(_) => actor.clone_into(&mut self.ruled_by),
            _ => {}
        }
        match step {
            Step::Opened(new) | Step::Described(new) => {
                self.rename(|name| corrected(&new.corrections, name).to_owned());
                self.details = merged(std::mem::take(&mut self.details), new.clone());
            }
            Step::Question(question) => self.details.ruleset = Some(question.ruleset.clone()),
            Step::Proposed(ruled) => self.proposal = Some(ruled.clone()),
            Step::Granted(_) | Step::Refused(_) => self.proposal = None,
            _ => {}
        }
        players_of(step).for_each(|player| self.concerns(player));
        if let Some(decision) = decision_of(step) {
            self.decision = Some(decision.clone());
        }
    }

    /// Changes the names of its players, and of those who have its penalties.
    pub fn rename(&mut self, name: impl Fn(&str) -> String) {
        if let Some(players) = &mut self.details.players {
            let all = players.names.iter().map(|own| name(own));
            players.names = all.unique_by(|own| text::key(own)).collect();
        }
        let proposed = self.proposal.iter_mut().flat_map(|own| &mut own.decision);
        let decisions = self.decision.iter_mut().chain(proposed);
        for sanction in decisions.flat_map(|own| &mut own.sanctions) {
            sanction.player = name(&sanction.player);
        }
    }

    fn steps(&self) -> impl Iterator<Item = &Step> {
        self.events.iter().flat_map(|event| &event.step)
    }

    /// What a name has been corrected to, for an entry that was made before the correction was.
    pub fn name_now<'a>(&'a self, name: &'a str) -> &'a str {
        if self.has_player(name) {
            return name;
        }
        self.steps().fold(name, |name, step| match step {
            Step::Described(details) => corrected(&details.corrections, name),
            _ => name,
        })
    }

    /// Whether any of its events has this name.
    pub fn has_named(&self, name: &str) -> bool {
        (self.steps().flat_map(players_of)).any(|own| text::same(own, name))
    }

    /// The ruling that awaits leave, or else the one that stands.
    pub fn latest_decision(&self) -> Option<&api::Decision> {
        let proposed = self.proposal.as_ref().and_then(|own| own.decision.as_ref());
        proposed.or(self.decision.as_ref())
    }

    /// The penalties of that ruling.
    pub fn sanctions(&self) -> impl Iterator<Item = &api::Sanction> {
        (self.latest_decision().into_iter()).flat_map(|own| &own.sanctions)
    }

    /// Whether its penalties come before another call's: by their rounds, where those of one stage
    /// tell, or else by which was ruled on first.
    pub fn precedes(&self, other: &Self) -> bool {
        let round = |call: &Self| call.details.round().parse::<u64>().ok();
        match round(self).zip(round(other)) {
            Some((own, its)) if own != its && self.details.stage() == other.details.stage() => {
                own < its
            }
            _ => self.ruled_at.unwrap_or(u64::MAX) < other.ruled_at.unwrap_or(u64::MAX),
        }
    }

    fn concerns(&mut self, player: &str) {
        if !player.is_empty() && !self.has_player(player) {
            let players = self.details.players.get_or_insert_default();
            players.names.push(player.to_owned());
        }
    }

    fn keep_time(&mut self, step: &Step, time: u64) {
        let Some(state) = state_after(step) else {
            return;
        };
        self.state = state;
        if matches!(step, Step::Opened(_)) {
            self.opened = time;
        }
        if holds_up_table(state) {
            self.running_since.get_or_insert(time);
        } else if let Some(since) = self.running_since.take() {
            self.spent += time.saturating_sub(since);
            self.ended = time;
        }
    }

    pub fn players(&self) -> &[String] {
        names(&self.details.players)
    }

    pub fn has_player(&self, name: &str) -> bool {
        self.players().iter().any(|own| text::same(own, name))
    }

    pub fn questions(&self) -> impl DoubleEndedIterator<Item = &api::Question> {
        self.events.iter().filter_map(|event| match &event.step {
            Some(Step::Question(question)) => Some(question),
            _ => None,
        })
    }

    /// Whether the standing ruling finds the move legal or illegal, if it says.
    pub fn finding(&self) -> Option<api::Verdict> {
        (self.decision.as_ref().map(api::Decision::finding))
            .filter(|&finding| finding != api::Verdict::Unspecified)
    }

    pub fn penalties(&self) -> impl Iterator<Item = api::dispute_response::Earlier> {
        let sanctions = self.decision.iter().flat_map(|own| &own.sanctions);
        sanctions.map(|sanction| api::dispute_response::Earlier {
            dispute: self.id.clone(),
            round: self.details.round().to_owned(),
            sanction: Some(sanction.clone()),
            stage: self.details.stage().to_owned(),
        })
    }

    /// Fails unless the call is in one of these states.
    pub fn expect(&self, states: &[State], act: &str) -> Result<()> {
        if states.contains(&self.state) {
            return Ok(());
        }
        let wanted = states.iter().map(|&state| in_words(state)).join(" or ");
        let (id, state) = (&self.id, in_words(self.state));
        let message = format!("call {id} is {state}; only a call that is {wanted} can {act}");
        let hint = match self.state {
            State::Open | State::Unspecified => "it has no ruling yet",
            State::AwaitingLeave => "the head judge gives or refuses leave first",
            State::Ruled => "a ruling is changed only on appeal",
            State::Appealed => "the head judge upholds or overturns it",
            State::Upheld | State::Overturned => "the head judge's answer is final",
            State::Closed => "reopen it, or open another call",
        };
        Err(Error::new(Kind::Refused, message).hint(hint))
    }

    /// The call without its events, with its timer read at `now`.
    pub fn summary(&self, now: u64) -> api::Dispute {
        let running = self.running_since.map(|since| now.saturating_sub(since));
        let seconds = (self.spent + running.unwrap_or(0)) / 1000;
        api::Dispute {
            dispute: self.id.clone(),
            state: self.state.into(),
            details: Some(self.details.clone()),
            opened: Some(present::timestamp(self.opened)),
            judge: self.judge.clone(),
            seconds: u32::try_from(seconds).unwrap_or(u32::MAX),
            running: running.is_some(),
            decision: self.decision.clone(),
            events: Vec::new(),
            ruled_by: self.ruled_by.clone(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_timer_stops_at_the_ruling_and_runs_again_during_an_appeal() {
        let (mut call, minute) = (Call::default(), 60_000);
        call.keep_time(&Step::Opened(Default::default()), minute);
        call.keep_time(&Step::Proposed(Default::default()), 2 * minute);
        assert_eq!(call.summary(3 * minute).seconds, 120);
        call.keep_time(&Step::Granted(Default::default()), 4 * minute);
        call.keep_time(&Step::Described(Default::default()), 5 * minute);
        assert_eq!(call.summary(9 * minute).seconds, 180);
        call.keep_time(&Step::Appealed(Default::default()), 10 * minute);
        assert!(call.summary(11 * minute).running);
        call.keep_time(&Step::Upheld(Default::default()), 12 * minute);
        let ended = call.summary(99 * minute);
        assert_eq!((ended.seconds, ended.running), (300, false));
    }
}
