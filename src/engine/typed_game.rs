//! A game of one ruleset as a [`Game`]: each question is handed to the module that answers it.

use std::any::Any;
use std::collections::BTreeSet;
use std::ops::Range;
use std::sync::Arc;

use super::game::{Probe, Replayed};
use super::game_state::GameState;
use super::stored::Act;
use super::trace::Trace;
use super::{Answer, Dice, Editions, Encoded, Failure, Game, History, Offer, Pin, Preview, Reader};
use super::{Rechecked, Ruleset, Seat, Sheet, Spot, Standpoint, Told, Valued, View};
use super::{budget, facts, offers, piece_numbers};
use crate::record::{InputError, Statement, Verdict};
use crate::rulings::Edition;

impl<R: Ruleset> GameState<R> {
    fn last_events(&self) -> impl Iterator<Item = &R::Event> {
        let line = self.history.lines.last().into_iter();
        line.flat_map(|line| self.events_of(line).map(|(.., event)| &event.what))
    }
}

impl<R: Ruleset> Game for GameState<R> {
    fn history(&self) -> &History {
        &self.history
    }

    fn ask(
        &self,
        statement: &Statement,
        from: &Standpoint,
        editions: &dyn Editions,
    ) -> Result<Answer, Failure> {
        self.from(from, |cx, table, head, edition| {
            let decision = self
                .decider(cx, head, table, editions)
                .decide(statement, None)?;
            Ok(Answer {
                ruled: decision.submitted.ruled,
                edition: edition.clone(),
            })
        })?
    }

    fn play(
        &mut self,
        statement: &Statement,
        key: Option<String>,
        pin: Option<Pin>,
        editions: &dyn Editions,
    ) -> Result<Answer, Failure> {
        // If the line cannot be read, the trace is lost with it, since the log will not hold it.
        let trace = std::mem::take(&mut self.trace);
        let cx = self.cx_at_head().tracing(trace);
        let mut decision = self.decide(&cx, statement, pin, editions)?;
        self.trace = cx.into_trace();
        let is_new = |key: &String| !self.history.consulted.contains(key);
        decision.submitted.consulted = self.trace.take_fresh().filter(is_new).collect();
        decision.submitted.key = key;
        self.fill(&mut decision);
        let answer = Answer {
            ruled: decision.submitted.ruled.clone(),
            edition: self.history.edition.clone(),
        };
        self.commit(decision).map(|()| answer)
    }

    fn play_at_random(
        &mut self,
        dice: &mut Dice,
        editions: &dyn Editions,
    ) -> Result<Option<Verdict>, Failure> {
        let lines = self.random_lines(dice)?;
        for statement in &lines {
            self.play(statement, None, None, editions)?;
        }
        Ok(match lines.len() {
            0 => None,
            1 => Some(Verdict::Legal),
            _ => Some(Verdict::NeedsJudge),
        })
    }

    fn fact(&self, statement: &Statement, from: &Standpoint) -> Result<Valued, InputError> {
        self.from(from, |cx, table, _, edition| {
            facts::value(cx, table, statement, edition)
        })?
    }

    fn view(&self, from: &Standpoint) -> Result<View, InputError> {
        self.from(from, |cx, table, _, _| {
            let mut view = budget::decision(|| R::view(cx, table)).0;
            if from.reader != Reader::Official {
                piece_numbers::withhold(&mut view, table.as_ref());
            }
            view
        })
    }

    fn options(&self, from: &Standpoint) -> Result<(Vec<Offer>, Vec<Sheet>), Failure> {
        self.from(from, |cx, table, _, _| {
            offers::affordable(|| Ok((offers::offers(cx, table)?, R::guidance(cx, table))))
        })?
    }

    fn report(&self, seat: Seat, turn: Option<u32>) -> Result<Vec<Sheet>, InputError> {
        let from = Standpoint {
            reader: Reader::Seat(seat),
            ..Standpoint::default()
        };
        self.from(&from, |cx, table, _, _| R::report(cx, table, seat, turn))?
    }

    fn replayed(&self, from: &Standpoint, editions: &dyn Editions) -> Result<Replayed, Failure> {
        self.replay(from, editions)
    }

    fn told(&self, entries: Range<u64>, reader: Reader) -> Vec<Told> {
        self.narrate(entries, reader)
    }

    fn secret_bodies(&self, reader: Reader) -> Result<BTreeSet<u64>, Failure> {
        self.secret_events(reader)
    }

    fn preview(&self, point: &str) -> Result<Preview, InputError> {
        Ok(self.undoing(self.history.point(self.history.head(), point)?))
    }

    fn encode(&self, first: u64) -> Vec<Encoded> {
        self.bodies_from(first)
    }

    fn absorb(&mut self, bodies: &[&[u8]], editions: &dyn Editions) -> Result<(), Failure> {
        let unread = self.take_in(bodies, editions, |_, _| None)?.failure;
        unread.map_or(Ok(()), |unread| Err(Failure::Stored(unread.how)))
    }

    fn recheck(&mut self, bodies: &[&[u8]], editions: &dyn Editions) -> Result<Rechecked, Failure> {
        self.take_in(bodies, editions, |own, line| own.dissent(line, editions))
    }

    fn probe(
        &self,
        statement: &Statement,
        spot: Spot,
        edition: &Arc<Edition>,
        editions: &dyn Editions,
    ) -> Probe {
        let history = &self.history;
        let (line, head) = match spot {
            Spot::Line(index) => (Some(&history.lines[index]), history.lines[index].before),
            Spot::After(seq) => (None, history.after_entry(seq).unwrap_or(history.head())),
        };
        let pin = line.and_then(|line| match line.submitted.act {
            Act::Allow { line } | Act::Deny { line } => self.history.line_of(line).map(Pin::Line),
            Act::Apply { .. } => Some(Pin::SameEdition),
            _ => None,
        });
        let (cx, table) = (
            (self.cx(head, edition)).tracing(Trace::default()),
            self.table_at(head),
        );
        let outcome = match statement {
            Statement::Fact { .. } => facts::value(&cx, &table, statement, edition)
                .map(|v| v.value)
                .ok(),
            _ => (self
                .decider(&cx, head, &table, editions)
                .decide(statement, pin)
                .ok())
            .map(|made| format!("{} {:?}", made.submitted.ruled.verdict, made.events)),
        };
        Probe {
            outcome: outcome.unwrap_or_default(),
            consulted: cx.into_trace().take_fresh().collect(),
        }
    }

    fn same_table(&self, other: &dyn Game) -> bool {
        let other = (other as &dyn Any).downcast_ref::<Self>();
        other.is_some_and(|other| self.table == other.table)
    }

    fn same_last_events(&self, other: &dyn Game) -> bool {
        let other = (other as &dyn Any).downcast_ref::<Self>();
        other.is_some_and(|other| self.last_events().eq(other.last_events()))
    }
}
