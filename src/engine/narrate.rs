//! A game's entries in words: the log, and what a rewind would take back.

use std::ops::Range;

use super::game_state::GameState;
use super::history::Entered;
use super::stored::Act;
use super::{Answer, Preview, Reader, Ruleset, Told};

const WITHHELD: &str = "withheld";

impl<R: Ruleset> GameState<R> {
    pub(super) fn narrate(&self, entries: Range<u64>, reader: Reader) -> Vec<Told> {
        let history = &self.history;
        let mut told = Vec::new();
        if entries.contains(&1) {
            let edition = history.first_edition().name();
            told.push(Told {
                seq: 1,
                kind: "created".to_owned(),
                text: format!(
                    "A game of {} begins, under edition {edition}.",
                    R::INFO.title
                ),
                clock: history.steps[0].clock,
                ..Told::default()
            });
        }
        let lines = &history.lines[history.line_of(entries.start).unwrap_or(0)..];
        let in_play = history.in_play(history.head());
        let mut at: Option<(usize, R::Table)> = None;
        for line in lines.iter().take_while(|line| line.seq < entries.end) {
            told.push(self.describe_line(line, reader, &in_play));
            if line.steps.is_empty() {
                continue;
            }
            let mut table = match at.take() {
                Some((step, table)) if step == line.before => table,
                _ => self.table_at(line.before).into_owned(),
            };
            for (seq, cause, step, event) in self.events_of(line) {
                let description = R::describe(&history.setup.seats, &table, &event.what);
                R::evolve(&mut table, &event.what);
                let (kind, text) = if event.audience.admits(reader) {
                    (event.what.as_ref(), description.text)
                } else {
                    (WITHHELD, description.veiled.unwrap_or_default())
                };
                let is_blank = kind == WITHHELD && text.is_empty();
                told.push(Told {
                    seq,
                    kind: kind.to_owned(),
                    text,
                    clock: event.clock,
                    // Whether a sealed move has a result is itself a secret.
                    cause: Some(cause).filter(|_| !(is_blank && history.is_sealed)),
                    depth: description.depth,
                    abandoned: !in_play(step),
                    answer: None,
                    learned: description.learned.filter(|_| reader == Reader::Official),
                    anonymous: kind == WITHHELD && history.setup.seats.hide_actors(),
                });
            }
            at = Some((line.after, table));
        }
        // The times and the number of an unpadded line's entries would tell its verdict.
        let is_left_out = |told: &Told| {
            let line = || history.line_of(told.seq).map(|index| &history.lines[index]);
            told.kind == WITHHELD && line().is_some_and(|line| history.is_unpadded(line))
        };
        told.retain(|told| entries.contains(&told.seq) && !is_left_out(told));
        told
    }

    fn describe_line(
        &self,
        line: &Entered,
        reader: Reader,
        in_play: &dyn Fn(usize) -> bool,
    ) -> Told {
        let submitted = &line.submitted;
        // A rewind and a change of edition outlast the position at which they were made.
        let position = line.steps.clone().next().unwrap_or(line.after);
        let told = Told {
            seq: line.seq,
            kind: WITHHELD.to_owned(),
            clock: self.history.steps[line.before].clock,
            abandoned: !submitted.is_public() && !in_play(position),
            ..Told::default()
        };
        if reader != Reader::Official && !submitted.is_public() {
            let anonymous = self.history.setup.seats.hide_actors();
            return Told { anonymous, ..told };
        }
        Told {
            kind: submitted.kind().to_owned(),
            text: submitted.text.clone(),
            answer: Some(Answer {
                ruled: submitted.ruled.clone(),
                edition: line.edition.clone(),
            }),
            ..told
        }
    }

    pub(super) fn undoing(&self, target: usize) -> Preview {
        let history = &self.history;
        let (now, then) = (history.in_play(history.head()), history.in_play(target));
        let first = (0..history.steps.len()).find(|&step| now(step) != then(step));
        let first = first.and_then(|step| history.steps[step].line);
        let first = first.map_or(u64::MAX, |line| history.lines[line].seq);
        let told = self.narrate(first..u64::MAX, Reader::Official);
        let mut preview = Preview {
            to: history.steps[target].seq,
            undo: Vec::new(),
            redo: Vec::new(),
            learned: Vec::new(),
        };
        for told in told {
            let Some(line) = history.line_of(told.seq).map(|i| &history.lines[i]) else {
                continue;
            };
            let step = line
                .steps
                .clone()
                .find(|&s| history.steps[s].seq >= told.seq);
            let Some(step) = step.filter(|_| !line.submitted.is_unplayed()) else {
                continue;
            };
            let stated = matches!(line.submitted.act, Act::HouseValues(_) | Act::Ignore(_));
            let (undone, redone) = (now(step) && !then(step), then(step) && !now(step));
            if undone {
                let chance = told.seq == line.seq && line.submitted.act == Act::Chance;
                let chance = chance.then(|| format!("Chance has spoken: {}.", told.text));
                preview.learned.extend(told.learned.clone().or(chance));
            }
            match (told.cause.is_some() || stated, undone, redone) {
                (true, true, _) => preview.undo.push(told),
                (true, _, true) => preview.redo.push(told),
                _ => {}
            }
        }
        preview.undo.reverse();
        preview
    }
}
