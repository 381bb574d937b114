//! A position under the edition that a question names.

use super::game::Replayed;
use super::info::JUDGES_VERBS;
use super::{Answer, Editions, Failure, Game, Offer, Sheet, Standpoint, Valued, View};
use crate::record::{InputError, Mover, Statement};

/// A game from one standpoint, ready for questions.
pub struct Sight<'a> {
    /// The game as it was played.
    pub game: &'a dyn Game,
    pub from: Standpoint<'a>,
    pub(super) replayed: Replayed,
}

/// Whether a line is about the game's past, which only the game itself has.
fn looks_back(statement: &Statement) -> bool {
    let Statement::Move { by, verb, .. } = statement else {
        return false;
    };
    let is = |own: &&str| verb.text.eq_ignore_ascii_case(own);
    *by == Mover::Judge && JUDGES_VERBS.iter().any(is)
}

impl<'a> Sight<'a> {
    /// The table that the game's own editions left, whichever it is read under.
    pub fn as_played(game: &'a dyn Game, from: Standpoint<'a>) -> Self {
        let replayed = Replayed::default();
        Self {
            game,
            from,
            replayed,
        }
    }

    /// The table that the standpoint's edition, if it names one, would have left.
    pub fn new(
        game: &'a dyn Game,
        from: Standpoint<'a>,
        editions: &dyn Editions,
    ) -> Result<Self, Failure> {
        let mut sight = Self::as_played(game, from);
        if sight.from.edition.is_some() {
            sight.replayed = game.replayed(&sight.from, editions)?;
        }
        Ok(sight)
    }

    /// How the table was arrived at, where that is not simply by the game's events.
    pub fn assumptions(&self) -> &[String] {
        &self.replayed.assumptions
    }

    /// Runs `look` on the game that holds this table, from where it lies in that game.
    pub(super) fn with<T>(&self, look: impl FnOnce(&dyn Game, &Standpoint) -> T) -> T {
        match &self.replayed.game {
            Some(game) => look(game.as_ref(), &Standpoint::official()),
            None => look(self.game, &self.from),
        }
    }

    pub fn ask(&self, statement: &Statement, editions: &dyn Editions) -> Result<Answer, Failure> {
        let as_played = || self.game.ask(statement, &self.from, editions);
        if looks_back(statement) {
            return as_played();
        }
        let mut answer = self.with(|game, from| game.ask(statement, from, editions))?;
        let mut assumptions = self.assumptions().to_vec();
        if self.replayed.game.is_some()
            && let Ok(Answer { ruled, .. }) = as_played()
            && ruled.verdict != answer.ruled.verdict
        {
            let verdict = ruled.verdict;
            assumptions.push(format!(
                "If that edition were applied only now, the move would be {verdict}."
            ));
        }
        answer.ruled.assumptions.splice(..0, assumptions);
        Ok(answer)
    }

    pub fn fact(&self, statement: &Statement) -> Result<Valued, InputError> {
        let mut valued = self.with(|game, from| game.fact(statement, from))?;
        valued.assumptions.splice(..0, self.assumptions().to_vec());
        Ok(valued)
    }

    pub fn view(&self) -> Result<View, InputError> {
        self.with(|game, from| game.view(from))
    }

    pub fn options(&self) -> Result<(Vec<Offer>, Vec<Sheet>), Failure> {
        self.with(|game, from| game.options(from))
    }
}
