//! Records and lines as requests bring them, and moves as messages.

use std::sync::Arc;

use crate::api;
use crate::engine::{self, AnyRuleset, Failure, Game};
use crate::record::{self, Args, Keyed, Line, Mover, Position, Record, Statement, Term};
use crate::rulings::Edition;
use crate::service::editions::Lookup;
use crate::service::{Caller, Error, Result};

/// A record, with the file that errors point into.
pub struct Parsed<'a> {
    pub file: &'a api::File,
    pub record: Record,
    pub rules: &'static dyn AnyRuleset,
}

impl<'a> Parsed<'a> {
    pub fn new(file: &'a api::File) -> Result<Self> {
        let placed = |error| Error::in_file(error, file);
        let record = record::parse(&file.text).map_err(placed)?;
        Ok(Self {
            file,
            rules: crate::games::of(&record).map_err(placed)?,
            record,
        })
    }

    pub fn explain(&self, failure: Failure, lookup: &Lookup) -> Error {
        lookup.placed(failure, |error| Error::in_file(error, self.file))
    }

    /// The game that it begins, under `edition` or else its own, unless a tag would be misread.
    pub fn start(&self, edition: Option<Arc<Edition>>, lookup: &Lookup) -> Result<Box<dyn Game>> {
        let started = || {
            let game = engine::start(self.rules, &self.record, edition, lookup)?;
            engine::check_tags(self.rules, &self.record, &game.history().edition)?;
            lookup.check_tournament(self.rules, &self.record)?;
            Ok(game)
        };
        started().map_err(|failure| self.explain(failure, lookup))
    }

    /// The game that its moves and statements make, if it is a record that has been stored.
    pub fn replay(&self, lookup: &Lookup) -> Result<Box<dyn Game>> {
        engine::replay(self.rules, &self.record, None, lookup).map_err(|f| self.explain(f, lookup))
    }

    /// As [`Parsed::replay`] for a record that a caller brings. It stops when the caller leaves.
    pub fn replay_for(&self, caller: &Caller, lookup: &Lookup) -> Result<Box<dyn Game>> {
        let mut game = self.start(None, lookup)?;
        (caller.while_present(|| engine::play_lines(game.as_mut(), &self.record, lookup)))
            .map_err(|failure| self.explain(failure, lookup))?;
        Ok(game)
    }
}

/// A line that came alone, with the text that errors point into.
pub struct Typed {
    pub text: String,
    pub line: Line,
}

impl Typed {
    pub fn new(text: String) -> Result<Self> {
        let line = record::parse_line(&text).map_err(|error| Error::in_line(error, &text))?;
        Ok(Self { text, line })
    }

    /// A move that came as a message. It must read back as itself, since the log keeps its text.
    pub fn of_move(message: api::Move) -> Result<Self> {
        let term = |term: api::Term| Term {
            label: Some(term.label).filter(|label| !label.is_empty()),
            ..Term::word(term.text)
        };
        let options = message.arguments.into_iter().map(|argument| Keyed {
            key: argument.key.to_lowercase(),
            values: argument.values.into_iter().map(term).collect(),
            column: Position::default(),
        });
        let statement = Statement::Move {
            by: match message.by.to_ascii_lowercase().as_str() {
                "judge" => Mover::Judge,
                "chance" => Mover::Chance,
                _ => Mover::Seat(Term::word(message.by)),
            },
            verb: Term::word(message.verb),
            args: Args {
                terms: message.terms.into_iter().map(term).collect(),
                options: options.collect(),
            },
        };
        let typed = Self::new(statement.to_string())?;
        if typed.line.statement != statement {
            return Err(Error::invalid("the move cannot be written in the notation")
                .hint("keys and labels are single words, and no word holds a line break"));
        }
        Ok(typed)
    }

    /// One of the judge's own verbs.
    pub fn judges(verb: &str, object: &str, why: &str) -> Result<Self> {
        if why.trim().is_empty() {
            return Err(Error::invalid("a judge's act needs its reason"));
        }
        let (object, why) = (crate::cards::plain(object), crate::cards::plain(why));
        let (object, why) = (record::quote(&object), record::quote(&why));
        Self::new(format!("judge {verb} {object} why={why}"))
    }

    pub fn explain(&self, failure: Failure, lookup: &Lookup) -> Error {
        lookup.placed(failure, |error| Error::in_line(error, &self.text))
    }
}

pub fn missing_line() -> Error {
    Error::invalid("the request has neither a line nor a move")
}

/// The message for a line that is a move.
pub fn as_move(statement: Statement) -> Option<api::Move> {
    let Statement::Move { by, verb, args } = statement else {
        return None;
    };
    let term = |term: Term| api::Term {
        text: term.text,
        label: term.label.unwrap_or_default(),
    };
    let arguments = args.options.into_iter().map(|option| api::Argument {
        key: option.key,
        values: option.values.into_iter().map(term).collect(),
    });
    Some(api::Move {
        by: match by {
            Mover::Seat(seat) => seat.text,
            other => other.to_string(),
        },
        verb: verb.text,
        terms: args.terms.into_iter().map(term).collect(),
        arguments: arguments.collect(),
    })
}
