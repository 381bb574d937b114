//! The unread sentences that reach a question, which a rule notes before it goes on without them.

use super::{Board, Scope};
use crate::ability::{Extent, Formulas, Inquiry, Never, Surroundings, While};
use crate::engine::{Doubt, Finding, Gap, Likelihood, PieceId, Ruled, Seat, Sway};
use crate::games::trek1e::context::Known;
use crate::games::trek1e::facts::Kind;
use crate::games::trek1e::table::{Bindings, Zone};
use crate::games::trek1e::vocabulary::{Deed, FirstEdition, Formula, Question, Topic, Unread};

impl<'e> Board<'_, 'e> {
    /// The cards with unread text that are in play, or in a point area.
    fn doubtful(&self) -> &[(PieceId, &'e Known)] {
        self.doubtful.get_or_init(|| {
            let cards = self
                .table
                .unpiled()
                .filter(|(_, it)| it.is_in_play() || it.zone() == Zone::Points);
            cards.filter_map(|(id, _)| self.with_unread(id)).collect()
        })
    }

    fn with_unread(&self, id: PieceId) -> Option<(PieceId, &'e Known)> {
        Some((id, self.card(id).ok().filter(|it| it.has_unread())?))
    }

    /// Whether any unread sentence could reach a question about these cards.
    pub fn may_be_in_doubt(&self, cards: &[PieceId]) -> bool {
        !self.doubtful().is_empty() || cards.iter().any(|&id| self.with_unread(id).is_some())
    }

    /// The sentences that reach a question about these cards, or with none about the whole table.
    /// They are not noted yet.
    pub fn bearing(
        &self,
        question: impl Into<Question>,
        seat: impl Into<Option<Seat>>,
        cards: &[PieceId],
    ) -> Vec<Doubt> {
        if !self.may_be_in_doubt(cards) {
            return Vec::new();
        }
        let (question, seat) = (question.into(), seat.into());
        let in_play = self
            .doubtful()
            .iter()
            .copied()
            .filter(|it| self[it.0].is_in_play() || question == Topic::Score.into());
        let elsewhere = cards.iter().copied().filter(|&id| !self[id].is_in_play());
        let mut found = Vec::new();
        for (id, card) in in_play.chain(elsewhere.filter_map(|id| self.with_unread(id))) {
            for unread in &card.text.unread {
                let likelihood = self.likelihood(
                    id,
                    unread,
                    Inquiry {
                        question: &question,
                        cards,
                        seat,
                    },
                );
                found.extend(likelihood.map(|it| unread.doubt(Some(id), self.title(id), it)));
            }
        }
        found
    }

    fn likelihood(
        &self,
        id: PieceId,
        unread: &Unread,
        mut inquiry: Inquiry<FirstEdition>,
    ) -> Option<Likelihood> {
        let (question, reach) = (inquiry.question, &unread.reach);
        let waits_to_be_met = *question == Deed::Seed.into()
            && self.printed(id, |it| matches!(it.kind, Kind::Dilemma | Kind::Artifact));
        // Out of play, a card's text has no say in what the card is or where it lies.
        let is_idle = !self[id].is_in_play()
            && *question != Topic::Score.into()
            && (!question.is_of_entry() || waits_to_be_met);
        if !unread.is_about(question) || is_idle && reach.questions.is_none() {
            return None;
        } else if self.is_reach_in_doubt.get().is_some() {
            // The formula of another reach has asked, and must not set off further ones.
            self.is_reach_in_doubt.set(Some(true));
            return None;
        }
        // A card that was `put` loose on the table could lie on anything.
        if reach.cards == Extent::Here && self[id].is_in_play() && self.table.location(id).is_none()
        {
            inquiry.cards = &[];
        }
        unread.bears_on(id, &inquiry, self)
    }

    /// Notes doubts, with another sway if one is given, and says whether any still stands.
    pub fn note(&self, doubts: impl IntoIterator<Item = Doubt>, sway: Option<Sway>) -> bool {
        let stands = |it: Doubt| {
            self.cx.doubt(Doubt {
                sway: sway.unwrap_or(it.sway),
                ..it
            })
        };
        doubts
            .into_iter()
            .map(stands)
            .fold(false, |any, stands| any | stands)
    }

    /// Notes the sentences that could allow a move, forbid it or change its results.
    pub fn doubt(
        &self,
        question: impl Into<Question>,
        seat: impl Into<Option<Seat>>,
        cards: &[PieceId],
    ) -> bool {
        self.note(self.bearing(question, seat, cards), None)
    }

    /// An answer on which anything may turn, with the sentences noted that could reverse it.
    pub fn provisionally(
        &self,
        holds: bool,
        question: impl Into<Question>,
        seat: impl Into<Option<Seat>>,
        cards: &[PieceId],
    ) -> bool {
        let idle = if holds {
            Sway::Permits
        } else {
            Sway::Restricts
        };
        let doubts = self.bearing(question, seat, cards).into_iter();
        self.note(doubts.filter(|it| it.sway != idle), Some(Sway::Either));
        holds
    }

    /// Whether something could be done. A rule may turn on either answer, so whatever could
    /// reverse it could sway a move either way.
    pub fn either_way(&self, test: impl FnOnce() -> Result<bool, Gap>) -> Result<bool, Gap> {
        let (is_possible, doubts) = self.cx.doubts_of(test);
        let idle = if is_possible == Ok(false) {
            Sway::Restricts
        } else {
            Sway::Permits
        };
        self.note(
            doubts.into_iter().filter(|it| it.sway != idle),
            Some(Sway::Either),
        );
        is_possible
    }

    /// One rule's finding, with the sentences noted that could reverse it.
    pub fn excusable(
        &self,
        finding: Finding,
        question: impl Into<Question>,
        seat: Seat,
        cards: &[PieceId],
    ) -> Finding {
        let (idle, sway) = match finding {
            Ok(Ruled::Forbids(..) | Ruled::NotNow(..)) => (Sway::Restricts, Sway::Permits),
            _ => (Sway::Permits, Sway::Restricts),
        };
        let doubts = self.bearing(question, seat, cards).into_iter();
        self.note(doubts.filter(|it| it.sway != idle), Some(sway));
        finding
    }

    /// Applies a rule whose doubts lift no other rule's refusal, and says whether it is kept.
    pub fn rule(&self, rule: impl FnOnce() -> Finding) -> bool {
        self.cx.separately(|| self.cx.find(rule()))
    }

    /// All of a card's own unread sentences.
    pub(super) fn own_doubts(&self, id: PieceId) -> Vec<Doubt> {
        let unread = self.card(id).into_iter().flat_map(|it| &it.text.unread);
        unread
            .map(|it| it.doubt(Some(id), self.title(id), Likelihood::Named))
            .collect()
    }

    /// A face-down card's unread sentences that will work once it is turned up. They are not noted.
    pub fn doubts_once_revealed(&self, id: PieceId) -> Vec<Doubt> {
        let unread = self.card(id).into_iter().flat_map(|it| &it.text.unread);
        unread
            .filter(|it| it.reach.during != While::Entering)
            .map(|it| it.doubt(Some(id), self.title(id), Likelihood::Named))
            .collect()
    }

    /// Whether no judge has set a doubt aside. It is not noted.
    pub fn stands(&self, doubt: &Doubt) -> bool {
        self.cx.doubts_of(|| self.cx.doubt(doubt.clone())).0
    }

    /// Something on a card that has no provisional value, since it could not be read at all.
    pub fn cannot_read(&self, id: PieceId, what: &str) -> Gap {
        self.note(self.own_doubts(id), Some(Sway::Restricts));
        Gap::judge(format_args!(
            "gavel cannot read the {what} of {}.",
            self.title(id)
        ))
    }

    /// A part of a card that its script does not carry out.
    pub fn left_to_judge(&self, id: PieceId, text: &str) -> Gap {
        Gap::judge(format_args!(
            "A judge must carry out {}: {text}",
            self.title(id)
        ))
    }
}

impl Surroundings<FirstEdition> for Board<'_, '_> {
    fn is_in_play(&self, id: PieceId) -> bool {
        self[id].is_in_play() || self[id].zone() == Zone::Points
    }

    fn location(&self, id: PieceId) -> Option<PieceId> {
        self.table.location(id)
    }

    fn host(&self, id: PieceId) -> Option<PieceId> {
        self[id].place.at
    }

    fn player(&self, id: PieceId, _: Option<Never>) -> Seat {
        self[id].controller
    }

    fn holds(
        &self,
        formula: &Formula,
        source: PieceId,
        you: Seat,
        it: PieceId,
    ) -> Result<bool, Gap> {
        self.is_reach_in_doubt.set(Some(false));
        let holds = Scope::new(self, source, &Bindings::new(you))
            .about(it)
            .holds(Some(formula));
        match self.is_reach_in_doubt.take() {
            Some(true) => Err(Gap::judge("Unread text bears on it.")),
            _ => holds,
        }
    }
}
