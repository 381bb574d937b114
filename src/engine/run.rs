//! Runs a record, line by line, and says whether it holds.

use std::sync::Arc;

use itertools::Itertools;

use super::{Answer, AnyRuleset, Editions, Failure, Game, Pin, Standpoint, Valued, check_wanted};
use crate::cards;
use crate::record::{Line, Record, Statement, Term, Verdict};
use crate::rulings::Edition;

/// What came of one line.
pub enum Outcome {
    /// A statement, or a `resolve` that nothing stopped.
    Done,
    Ruled(Answer),
    Valued(Valued),
}

/// Whether a line is as its record says, from best to worst.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Standing {
    #[default]
    Holds,
    Undecided,
    Fails,
}

impl From<Verdict> for Standing {
    fn from(verdict: Verdict) -> Self {
        match verdict {
            Verdict::Legal => Self::Holds,
            Verdict::Illegal => Self::Fails,
            Verdict::NeedsFact | Verdict::NeedsJudge => Self::Undecided,
        }
    }
}

/// A game with the record's tags and none of its lines, under `edition` or else its own.
pub fn start(
    rules: &dyn AnyRuleset,
    record: &Record,
    edition: Option<Arc<Edition>>,
    editions: &dyn Editions,
) -> Result<Box<dyn Game>, Failure> {
    let implied = editions.implied_tags(rules.info().name, &record.tags)?;
    let mut heading = Record {
        tags: [&record.tags[..], &implied].concat(),
        lines: Vec::new(),
    };
    let edition = edition.map_or_else(|| own_edition(rules, &heading, editions), Ok)?;
    // A ruleset knows a format by its own spelling, in any letter case.
    for tag in (heading.tags.iter_mut()).filter(|tag| tag.name.eq_ignore_ascii_case("Format")) {
        match rules.format(&edition, &tag.value) {
            Ok(own) if !own.eq_ignore_ascii_case(&tag.value) => tag.value = own,
            _ => {}
        }
    }
    Ok(rules.new_game(heading.tags, edition)?)
}

/// The game that a record's moves and statements make. Questions and facts are left out.
pub fn replay(
    rules: &dyn AnyRuleset,
    record: &Record,
    edition: Option<Arc<Edition>>,
    editions: &dyn Editions,
) -> Result<Box<dyn Game>, Failure> {
    let mut game = start(rules, record, edition, editions)?;
    play_lines(game.as_mut(), record, editions)?;
    Ok(game)
}

/// Plays a record's moves and statements in a game that has been started for it.
pub fn play_lines(
    game: &mut dyn Game,
    record: &Record,
    editions: &dyn Editions,
) -> Result<(), Failure> {
    for line in &record.lines {
        check_wanted()?;
        if !line.asked && !matches!(line.statement, Statement::Fact { .. }) {
            run(game, line, None, editions)?;
        }
    }
    Ok(())
}

fn own_edition(
    rules: &dyn AnyRuleset,
    record: &Record,
    editions: &dyn Editions,
) -> Result<Arc<Edition>, Failure> {
    let named = record.tag("Edition").or(record.tag("Date"));
    let hash = record.tag("EditionHash");
    let line = hash.or(named).map(|tag| tag.line).unwrap_or_default();
    let name = named.map_or("latest", |tag| &tag.value);
    let hash = hash.map(|tag| tag.value.as_str());
    (editions.named(rules.info().name, name, hash, &record.tags))
        .map_err(|failure| failure.on_line(line))
}

/// Plays, asks or evaluates a line.
pub fn run(
    game: &mut dyn Game,
    line: &Line,
    pin: Option<Pin>,
    editions: &dyn Editions,
) -> Result<Outcome, Failure> {
    let (statement, here) = (&line.statement, Standpoint::official());
    let outcome = match statement {
        Statement::Fact { .. } => (game.fact(statement, &here))
            .map(Outcome::Valued)
            .map_err(Failure::from),
        _ if line.asked => game.ask(statement, &here, editions).map(Outcome::Ruled),
        _ => game.play(statement, None, pin, editions).map(|answer| {
            if matches!(statement, Statement::Move { .. }) || !answer.ruled.is_legal() {
                Outcome::Ruled(answer)
            } else {
                Outcome::Done
            }
        }),
    };
    outcome.map_err(|failure| failure.on_line(line.number))
}

impl Outcome {
    /// Whether the line's expectation is met, if it has one.
    pub fn meets(&self, line: &Line) -> Option<bool> {
        match (self, &line.statement) {
            (Self::Ruled(Answer { ruled, .. }), _) => line.expected.as_ref().map(|expected| {
                let cited =
                    |rule: &String| ruled.rules.iter().any(|id| id.eq_ignore_ascii_case(rule));
                expected.verdict == ruled.verdict && expected.rule.as_ref().is_none_or(cited)
            }),
            (Self::Valued(valued), Statement::Fact { expected, .. }) => expected
                .as_deref()
                .map(|terms| same_value(&valued.value, terms)),
            _ => None,
        }
    }

    pub fn standing(&self, line: &Line) -> Standing {
        match (self.meets(line), self) {
            (Some(false), _) => Standing::Fails,
            (None, Self::Ruled(answer)) if !line.asked => answer.ruled.verdict.into(),
            _ => Standing::Holds,
        }
    }
}

fn same_value(value: &str, expected: &[Term]) -> bool {
    let expected = expected.iter().map(|term| &term.text).join(",");
    match (value.parse::<f64>(), expected.parse::<f64>()) {
        (Ok(value), Ok(expected)) => value == expected,
        _ => cards::key(value) == cards::key(&expected),
    }
}
