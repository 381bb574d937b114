//! A game as stored bodies: writing them, reading them back, and deciding them again.

use std::sync::Arc;

use super::decide::Decision;
use super::game_state::GameState;
use super::stored::{Act, Body, Created, Happened, Submitted};
use super::{
    Audience, Disagreement, Editions, Encoded, Failure, Pin, Rechecked, Ruleset, check_wanted,
};
use crate::record;
use crate::rulings::Edition;

impl<R: Ruleset> GameState<R> {
    pub(super) fn bodies_from(&self, first: u64) -> Vec<Encoded> {
        let history = &self.history;
        let mut encoded = Vec::new();
        let mut push = |body: Body<&Created, _, &R::Event>, audience, edition: &Arc<Edition>| {
            encoded.push(Encoded {
                body: serde_json::to_vec(&body).expect("events are plain data"),
                audience,
                edition: edition.clone(),
            });
        };
        if first <= 1 {
            let edition = history.first_edition();
            let created = Created {
                ruleset: R::INFO.name.to_owned(),
                edition: edition.hash().to_owned(),
                tags: history.setup.tags.clone(),
            };
            push(Body::Created(&created), Audience::Public, edition);
        }
        for line in &history.lines[history.lines.partition_point(|line| line.seq < first)..] {
            let audience = if line.submitted.is_public() {
                Audience::Public
            } else {
                Audience::Officials
            };
            push(Body::Line(&line.submitted), audience, &line.edition);
            for (_, cause, _, event) in self.events_of(line) {
                let happened = Happened {
                    turn: event.clock.turn,
                    segment: event.clock.segment.into(),
                    cause,
                    what: &event.what,
                };
                push(Body::Event(happened), event.audience, &line.edition);
            }
        }
        encoded
    }

    /// Takes in stored lines, up to the first that cannot be read, or that `dissent` objects to
    /// although today's revision decided it.
    pub(super) fn take_in(
        &mut self,
        bodies: &[&[u8]],
        editions: &dyn Editions,
        dissent: impl Fn(&Self, &Decision<R>) -> Option<String>,
    ) -> Result<Rechecked, Failure> {
        let (mut bodies, mut found) = (bodies.iter().copied(), Rechecked::default());
        while let Some(first) = bodies.next() {
            check_wanted()?;
            let seq = self.history.len() + 1;
            let mut stored = match Self::decode(first, &mut bodies) {
                Ok(stored) => stored,
                Err((text, how)) => {
                    found.failure = Some(Disagreement { seq, text, how });
                    break;
                }
            };
            if let Act::Apply { edition } = &stored.submitted.act {
                stored.applied = Some(editions.stored(edition)?);
            }
            let differs = dissent(self, &stored).map(|how| {
                let text = stored.submitted.text.clone();
                Disagreement { seq, text, how }
            });
            if stored.submitted.engine != R::INFO.revision {
                found.other_revisions.insert(stored.submitted.engine);
                found.differences.extend(differs);
            } else if differs.is_some() {
                found.failure = differs;
                break;
            }
            self.commit(stored)?;
        }
        Ok(found)
    }

    /// Reads a line and takes its events from `later`, or else gives its text and the fault.
    fn decode<'a>(
        line: &[u8],
        later: &mut impl Iterator<Item = &'a [u8]>,
    ) -> Result<Decision<R>, (String, String)> {
        let read = |body: &[u8]| {
            serde_json::from_slice::<Body<Created, Submitted, R::Event>>(body)
                .map_err(|error| format!("stored data cannot be read: {error}"))
        };
        let misplaced = || "a game's entries are out of order".to_owned();
        let Body::Line(submitted) = read(line).map_err(|how| (String::new(), how))? else {
            return Err((String::new(), misplaced()));
        };
        let events = submitted.steps.iter().flat_map(|&count| 0..count);
        let events = events.map(|_| match later.next().map(read).transpose()? {
            Some(Body::Event(happened)) => Ok(happened.what),
            _ => Err(misplaced()),
        });
        match events.collect() {
            Ok(events) => Ok(Decision {
                submitted,
                events,
                applied: None,
            }),
            Err(how) => Err((submitted.text, how)),
        }
    }

    /// How today's decision of a stored line differs from it, if it does. Only the verdict, the
    /// act and the events count, and no wording in them.
    pub(super) fn dissent(&self, stored: &Decision<R>, editions: &dyn Editions) -> Option<String> {
        let then = &stored.submitted;
        let pin = matches!(then.act, Act::Apply { .. }).then_some(Pin::SameEdition);
        let today = (record::parse_line(&then.text).map_err(Failure::from))
            .and_then(|line| self.decide(&self.cx_at_head(), &line.statement, pin, editions));
        let today = match today {
            Ok(today) => today,
            Err(failure) => return Some(format!("it cannot be read today: {failure}")),
        };
        let (was, is) = (then.ruled.verdict, today.submitted.ruled.verdict);
        let same_act = match &stored.applied {
            Some(edition) => pin.is_some() && edition.ruleset() == R::INFO.name,
            None => today.submitted.act == then.act,
        };
        if was != is {
            let why = today.submitted.ruled.reason.lines().next();
            let why = why.map(|why| format!(": {why}")).unwrap_or_default();
            return Some(format!("it was {was}, and is {is} today{why}"));
        }
        let old = match &stored.events[..] {
            [only] if self.is_filler(only) => &[],
            all => all,
        };
        let new = &today.events;
        let parting = (0..old.len().max(new.len())).find(|&n| old.get(n) != new.get(n));
        let kind = |event: Option<&R::Event>| event.map_or("none", AsRef::as_ref).to_owned();
        let how = match parting.map(|n| (n + 1, kind(old.get(n)), kind(new.get(n)))) {
            None if same_act => return None,
            None => "it does something else today".to_owned(),
            Some((n, old, new)) if old == new => {
                format!("other events follow today: number {n} is another {old}")
            }
            Some((n, old, new)) => {
                format!("other events follow today: number {n} was {old}, and is {new}")
            }
        };
        Some(format!("it is {is} as before, but {how}"))
    }
}
