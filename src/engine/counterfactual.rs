//! The table that another edition would have left, had the same moves been made.

use std::collections::BTreeSet;
use std::sync::Arc;

use itertools::Itertools;

use super::game::Replayed;
use super::game_state::GameState;
use super::history::Entered;
use super::{Act, Editions, Failure, History, Pin, Reader, Ruleset, Standpoint, check_wanted};
use crate::rulings::Edition;

impl History {
    /// The index of the first line that looked up anything which `edition` answers differently.
    fn first_touched(&self, edition: &Edition) -> Option<usize> {
        let used = self.lines.iter().map(|line| &line.edition);
        let used = used.dedup_by(|a, b| Arc::ptr_eq(a, b));
        let changed: Option<Vec<_>> = used.map(|own| own.changed_keys(edition)).collect();
        let Some(changed) = changed else {
            return Some(0);
        };
        let changed: BTreeSet<_> = changed.into_iter().flatten().collect();
        let touched =
            |line: &Entered| (line.submitted.consulted.iter()).any(|key| changed.contains(key));
        self.lines.iter().position(touched)
    }

    /// The lines that lead to a step, oldest first, each by its index and with its steps so far.
    fn way_to(&self, step: usize) -> Vec<(usize, Vec<usize>)> {
        let path = self.ancestry(step).collect_vec().into_iter().rev();
        let lines = path.chunk_by(|&step| self.steps[step].line);
        (lines.into_iter())
            .filter_map(|(line, steps)| Some((line?, steps.collect())))
            .collect()
    }
}

fn evolve<'a, R: Ruleset>(table: &mut R::Table, events: impl IntoIterator<Item = &'a R::Event>) {
    events.into_iter().for_each(|event| R::evolve(table, event));
}

impl<R: Ruleset> GameState<R> {
    /// The events of a line's first `steps` steps on this table, or why it would not be played.
    fn again(
        &self,
        (line, steps): (&Entered, usize),
        table: &R::Table,
        edition: &Edition,
        editions: &dyn Editions,
    ) -> Result<Vec<R::Event>, String> {
        let was = &line.submitted;
        let pin = match was.act {
            Act::Apply { .. } => return Ok(Vec::new()),
            _ if was.is_unplayed() => return Ok(Vec::new()),
            Act::Allow { line } => self.history.line_of(line).map(Pin::Line),
            _ => None,
        };
        let cx = self.cx(line.before, edition);
        let decider = self.decider(&cx, line.before, table, editions);
        let decided = (line.statement().ok()).and_then(|own| decider.decide(&own, pin).ok());
        let mut decided = decided.ok_or("could not have been played")?;
        let is = &decided.submitted;
        if is.ruled.verdict != was.ruled.verdict {
            return Err(format!("would have been {}", is.ruled.verdict));
        }
        if steps < was.steps.len() {
            if is.steps.len() != was.steps.len() {
                return Err("would not have passed through the same point".to_owned());
            }
            decided.events.truncate(is.steps[..steps].iter().sum());
        }
        Ok(decided.events)
    }

    /// Refused and abandoned lines are left out, since nobody made those moves. A move that was
    /// made stays made: where the edition would not have had it, the table is taken as played.
    pub(super) fn replay(
        &self,
        from: &Standpoint,
        editions: &dyn Editions,
    ) -> Result<Replayed, Failure> {
        let (history, mut replayed) = (&self.history, Replayed::default());
        let (head, edition) = history.locate(from)?;
        let (name, mut way) = (edition.name(), history.way_to(head));
        let is_foreign = |index: usize| history.lines[index].edition.hash() != edition.hash();
        if !way.iter().any(|&(index, _)| is_foreign(index)) {
            return Ok(replayed);
        }
        // Another course of play could turn up a hidden card, and that there is one can tell of it.
        if from.reader != Reader::Official {
            replayed.assumptions.push(format!(
                "The table is taken as it was played. Edition {name} may have left another, \
                 which only an official can work out."
            ));
            return Ok(replayed);
        }
        let first = history.first_touched(edition).unwrap_or(usize::MAX);
        way.retain(|&(index, _)| index >= first);
        let Some(&(first, _)) = way.first() else {
            return Ok(replayed);
        };
        let mut played = self.table_at(history.lines[first].before).into_owned();
        let (mut other, mut obstacle) = (None, None);
        for (index, steps) in way {
            check_wanted()?;
            let line = &history.lines[index];
            let own = (steps.iter()).flat_map(|&step| history.steps[step].events.clone());
            let own = own.map(|event| &self.events[event].what);
            let mut again = |table: &R::Table| {
                let events = self.again((line, steps.len()), table, edition, editions);
                events.map_err(|why| obstacle = Some((line, why))).ok()
            };
            other = other.and_then(|mut table| {
                let events = again(&table)?;
                evolve::<R>(&mut table, &events);
                Some(table)
            });
            if other.is_none() {
                replayed.lines.clear();
                let events = is_foreign(index).then(|| again(&played)).flatten();
                if let Some(events) = events.filter(|events| !events.iter().eq(own.clone())) {
                    evolve::<R>(other.insert(played.clone()), &events);
                }
            }
            evolve::<R>(&mut played, own);
            other.take_if(|table| *table == played);
            replayed.lines.push(index);
        }
        if let Some((line, why)) = obstacle {
            let (seq, text) = (line.seq, &line.submitted.text);
            replayed.assumptions.push(format!(
                "The table is taken as it was played as far as event {seq}, `{text}`, \
                 which under edition {name} {why}."
            ));
        }
        let Some(table) = other else {
            replayed.lines.clear();
            return Ok(replayed);
        };
        let parting = &history.lines[replayed.lines[0]];
        let (seq, text) = (parting.seq, &parting.submitted.text);
        replayed.assumptions.push(format!(
            "The game is played again from event {seq}, `{text}`, which comes out differently \
             under edition {name}. This is not the table as it stands."
        ));
        let mut game = Self::beginning_with(history.setup.clone(), edition.clone(), table);
        game.history.steps[0].house = history.steps[head].house.clone();
        game.history.steps[0].ignored = history.steps[head].ignored.clone();
        replayed.game = Some(Box::new(game));
        Ok(replayed)
    }
}
