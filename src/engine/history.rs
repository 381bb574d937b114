//! The shape of a game in time: its lines, and the tree of positions that rewinds make of them.

use std::collections::HashSet;
use std::ops::Range;
use std::sync::Arc;

use super::doubt::Ignored;
use super::setup::HouseValues;
use super::stored::{Act, Submitted};
use super::{Clock, RulesetInfo, Setup};
use crate::record::{self, InputError, Keyed, Line, Position, Record, Statement, Tag, Term};
use crate::rulings::Edition;

/// A position that play can go on from, and the step of events that led to it from its parent.
pub(super) struct Moment {
    /// The root is its own parent.
    pub parent: usize,
    pub depth: usize,
    /// The line that made it; the root has none.
    pub line: Option<usize>,
    /// Indexes into the game's events.
    pub events: Range<usize>,
    /// The number of its last entry.
    pub seq: u64,
    pub clock: Clock,
    pub house: Arc<HouseValues>,
    pub ignored: Arc<Vec<Ignored>>,
    pub edition: Arc<Edition>,
}

/// A line in its place.
pub struct Entered {
    /// The number of its entry; its events follow.
    pub seq: u64,
    pub submitted: Submitted,
    /// The edition that it was decided under.
    pub edition: Arc<Edition>,
    /// The table's revision after it.
    pub revision: u64,
    /// The steps at the head of the game before and after it.
    pub(super) before: usize,
    pub(super) after: usize,
    /// The steps that it made.
    pub(super) steps: Range<usize>,
}

impl Entered {
    /// The numbers of its own entry and of its events.
    pub fn entries(&self) -> Range<u64> {
        self.seq..self.seq + 1 + self.submitted.steps.iter().sum::<usize>() as u64
    }

    /// The line in a form that means the same whenever it is read: an edition goes by its hash.
    pub fn statement(&self) -> Result<Statement, InputError> {
        let mut statement = record::parse_line(&self.submitted.text)?.statement;
        if let (Act::Apply { edition }, Statement::Move { args, .. }) =
            (&self.submitted.act, &mut statement)
        {
            args.options.retain(|option| option.key != "hash");
            args.options.push(Keyed {
                key: "hash".to_owned(),
                values: vec![Term::word(edition)],
                column: Position::default(),
            });
        }
        Ok(statement)
    }
}

/// All that is known of a game without knowing its ruleset.
pub struct History {
    pub about: &'static RulesetInfo,
    pub setup: Setup,
    /// The edition now in force.
    pub edition: Arc<Edition>,
    /// Every edition that the game has been under, each once, the first first.
    pub(super) editions: Vec<Arc<Edition>>,
    pub lines: Vec<Entered>,
    /// Whether only a move's own seat and the officials may learn that it was refused.
    pub(super) is_sealed: bool,
    pub(super) steps: Vec<Moment>,
    /// The steps that lead to the one that play goes on from, by depth.
    path: Vec<usize>,
    /// Every look-up that any line has made.
    pub(super) consulted: HashSet<String>,
}

impl History {
    pub(super) fn new(
        about: &'static RulesetInfo,
        setup: Setup,
        edition: Arc<Edition>,
        clock: Clock,
        is_sealed: bool,
    ) -> Self {
        let root = Moment {
            parent: 0,
            depth: 0,
            line: None,
            events: 0..0,
            seq: 1,
            clock,
            house: Arc::default(),
            ignored: Arc::default(),
            edition: edition.clone(),
        };
        Self {
            about,
            setup,
            editions: vec![edition.clone()],
            edition,
            lines: Vec::new(),
            is_sealed,
            steps: vec![root],
            path: vec![0],
            consulted: HashSet::new(),
        }
    }

    /// How many entries the game has.
    pub fn len(&self) -> u64 {
        self.lines.last().map_or(1, |line| line.entries().end - 1)
    }

    /// The number of the last entry that changed the table or the rules it is under.
    pub fn revision(&self) -> u64 {
        self.lines.last().map_or(1, |line| line.revision)
    }

    /// Whether the number of a line's entries would tell that a sealed move was refused.
    pub fn is_unpadded(&self, line: &Entered) -> bool {
        self.is_sealed && !line.submitted.padded
    }

    /// The edition that the game began under.
    pub fn first_edition(&self) -> &Arc<Edition> {
        &self.steps[0].edition
    }

    /// The index of the line that entry `seq` belongs to; the first entry belongs to none.
    pub(super) fn line_of(&self, seq: u64) -> Option<usize> {
        (self.lines.partition_point(|line| line.seq <= seq)).checked_sub(1)
    }

    /// A step and its ancestors, newest first.
    pub(super) fn ancestry(&self, step: usize) -> impl Iterator<Item = usize> + '_ {
        std::iter::successors(Some(step), |&step| {
            (step != 0).then(|| self.steps[step].parent)
        })
    }

    /// The step that play goes on from.
    pub(super) fn head(&self) -> usize {
        self.path[self.path.len() - 1]
    }

    /// The steps that lead to this one from the line in play, newest first, and the depth at which
    /// they leave it.
    fn branch(&self, step: usize) -> (Vec<usize>, usize) {
        let is_aside = |&step: &usize| self.path.get(self.steps[step].depth) != Some(&step);
        let aside: Vec<_> = self.ancestry(step).take_while(is_aside).collect();
        let fork = self.steps[step].depth - aside.len();
        (aside, fork)
    }

    pub(super) fn go_on_from(&mut self, step: usize) {
        let (aside, fork) = self.branch(step);
        self.path.truncate(fork + 1);
        self.path.extend(aside.into_iter().rev());
    }

    /// A test of whether a step lies on the way to `head`.
    pub(super) fn in_play(&self, head: usize) -> impl Fn(usize) -> bool + '_ {
        let (aside, fork) = self.branch(head);
        move |step| match self.steps[step].depth {
            depth if depth <= fork => self.path[depth] == step,
            depth => aside.iter().rev().nth(depth - fork - 1) == Some(&step),
        }
    }

    /// Whether the last line on the way to `head` is a move that was played as it was entered.
    pub(super) fn ends_in_a_legal_move(&self, head: usize) -> bool {
        let in_play = self.in_play(head);
        let last = self.lines.iter().rfind(|line| in_play(line.after));
        last.map(|line| &line.submitted)
            .is_some_and(|it| it.ruled.is_legal() && matches!(it.act, Act::Move | Act::Resolve))
    }

    /// The line that a judge may settle at `head`: the latest that was not legal, or the latest
    /// with this label.
    pub(super) fn to_settle(&self, head: usize, label: Option<&Term>) -> Result<usize, InputError> {
        let in_play = self.in_play(head);
        let wanted = label.map(|term| term.reference().unwrap_or(&term.text));
        let fault = |message: String| match label {
            Some(term) => term.error(message),
            None => InputError::new(message),
        };
        let index = self.lines.iter().rposition(|line| {
            let named = match (wanted, &line.submitted.label) {
                (Some(wanted), Some(own)) => wanted.eq_ignore_ascii_case(own),
                (wanted, _) => wanted.is_none(),
            };
            named && in_play(line.after) && !line.submitted.ruled.is_legal()
        });
        let index = index.ok_or_else(|| {
            let called = wanted.map(|label| format!(" called @{label}"));
            let called = called.unwrap_or_default();
            fault(format!("there is no refused move{called} to settle"))
        })?;
        let refused = &self.lines[index];
        let settled = self.lines[index..].iter().any(|line| {
            let act = &line.submitted.act;
            in_play(line.after)
                && matches!(act, Act::Allow { line } | Act::Deny { line } if *line == refused.seq)
        });
        if settled {
            let text = &refused.submitted.text;
            return Err(fault(format!("`{text}` has been settled already"))
                .hint("rewind to undo the earlier decision"));
        }
        Ok(index)
    }

    /// The game as a record that plays to the same table with the same verdicts. Each line's
    /// number is that of its entry.
    pub fn record(&self) -> Result<Record, InputError> {
        let edition = self.first_edition();
        let own = [("Edition", edition.name()), ("EditionHash", edition.hash())];
        let mut tags = self.setup.tags.clone();
        tags.retain(|tag| !(own.iter()).any(|(name, _)| tag.name.eq_ignore_ascii_case(name)));
        tags.extend(own.map(|(name, value)| Tag {
            name: name.to_owned(),
            value: value.to_owned(),
            line: Position::default(),
        }));
        let lines = self.lines.iter().map(|line| {
            Ok(Line {
                number: Position(u32::try_from(line.seq).unwrap_or(u32::MAX)),
                asked: false,
                statement: line.statement()?,
                expected: None,
            })
        });
        let lines = lines.collect::<Result<_, InputError>>()?;
        Ok(Record { tags, lines })
    }
}
