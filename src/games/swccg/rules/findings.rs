//! What every rule needs: the position, and ways to record a finding.

use crate::engine::{Gap, PieceId, Seat, Sway};
use crate::games::swccg::Play;
use crate::games::swccg::board::{Board, Query};
use crate::games::swccg::event::Event;
use crate::games::swccg::naming::Held;
use crate::games::swccg::number::Num;
use crate::games::swccg::pile::Zone;
use crate::games::swccg::table::Place;
use crate::games::swccg::tally::Tally;
use crate::games::swccg::vocabulary::{Deed, Topic};
use std::fmt::Display;

/// The position that a move in the making has reached.
pub(super) fn board<'p, 'e>(play: &'p Play<'_, 'e>) -> Board<'p, 'e> {
    Board::new(play.cx, play.table())
}

/// The piece that a held card is, named now if nobody had stated it.
pub(super) fn identify(play: &mut Play, owner: Seat, zone: Zone, card: &Held) -> PieceId {
    match card {
        Held::Known(id) => *id,
        Held::New(name) => {
            let (id, name) = (play.table().pieces.next_id(), name.clone());
            play.emit(Event::CardNamed { name, owner, zone });
            id
        }
    }
}

/// As [`identify`], for a card that may also lie outside the deck.
pub(super) fn identify_at(play: &mut Play, owner: Seat, place: Place, card: &Held) -> PieceId {
    match (card, place.pile()) {
        (Held::New(name), None) => {
            let (id, name) = (play.table().pieces.next_id(), name.clone());
            play.emit(Event::CardPut { name, owner, place });
            id
        }
        (_, zone) => identify(play, owner, zone.unwrap_or(Zone::Hand), card),
    }
}

/// Each of these records a finding, and says whether it lets the move through.
impl<'a, 'e: 'a> Board<'a, 'e> {
    pub(super) fn require(&self, id: &'static str, holds: bool, why_not: impl Display) -> bool {
        (self.cx).find(
            self.cx
                .ruling(id)
                .and_then(|it| it.requires(holds, why_not)),
        )
    }

    pub(super) fn forbid(&self, id: &'static str, why: impl Display) -> bool {
        self.require(id, false, why)
    }

    pub(super) fn allow(&self, id: &'static str, why: impl Display) -> bool {
        self.cx
            .find(self.cx.ruling(id).and_then(|it| it.because(why)))
    }

    pub(super) fn not_now(&self, id: &'static str, why: impl Display) -> bool {
        self.cx
            .find(self.cx.ruling(id).and_then(|it| it.not_now(why)))
    }

    pub(super) fn for_judge(&self, id: &'static str, why: impl Display) -> bool {
        self.cx
            .find(self.cx.ruling(id).and_then(|it| Err(it.leaves_open(why))))
    }

    pub(super) fn undecided(&self, gap: Option<Gap>) -> bool {
        gap.is_none_or(|gap| self.cx.find(Err(gap)))
    }

    /// A part of a card's text that only a judge can carry out.
    pub(super) fn for_judge_on(&self, card: PieceId, why: impl Display) -> bool {
        (self.cx).find(
            self.text_ruling(card)
                .and_then(|it| Err(it.leaves_open(why))),
        )
    }

    /// A requirement of a card's own text.
    pub(super) fn by_text(&self, card: PieceId, holds: bool, why_not: impl Display) -> bool {
        self.rely_on(card);
        (self.cx).find(
            self.text_ruling(card)
                .and_then(|it| it.requires(holds, why_not)),
        )
    }

    /// Refuses a deed that a card's text forbids, for the reason that `why` makes of its title.
    pub(super) fn cards_allow(
        &self,
        deed: Deed,
        query: Query,
        why: impl Fn(PieceId) -> String,
    ) -> bool {
        match self.cx.known(self.forbidder(deed, query)) {
            Some(Some(source)) => self.by_text(source, false, why(source)),
            other => other.is_some(),
        }
    }

    /// Applies a rule that only the unread text on this topic, about these cards, could lift.
    pub(super) fn unless_unread<T>(
        &self,
        topic: Topic,
        (seat, cards): (Seat, &[PieceId]),
        rule: impl FnOnce() -> T,
    ) -> T {
        self.cx.separately(|| {
            self.inquire(topic, cards, Some(seat));
            rule()
        })
    }

    /// Whether one of several grounds holds. If one surely does, the doubts about the others do not matter.
    pub(super) fn any_of(&self, grounds: &[&dyn Fn() -> Result<bool, Gap>]) -> Result<bool, Gap> {
        let (mut answer, mut doubts) = (Ok(false), Vec::new());
        for ground in grounds {
            let (holds, own) = self.cx.doubts_of(ground);
            match holds {
                Ok(true) if own.iter().all(|it| it.sway == Sway::Permits) => return holds,
                Ok(true) => answer = holds,
                Err(_) if answer == Ok(false) => answer = holds,
                _ => {}
            }
            doubts.extend(own);
        }
        self.rely_despite(&doubts);
        answer
    }

    /// The cost that an option of the rules sets, before any card changes it.
    pub(super) fn usual(&self, option: &'static str) -> Tally {
        let value = self.cx.option::<i64>(option);
        let mut cost = Tally::of(
            "as usual",
            Num::whole(value.as_ref().map_or(0, |it| it.value)),
        );
        cost.doubt(value.err());
        cost
    }

    /// Whether a card can be taken from a seat's hand.
    pub(super) fn in_hand(&self, seat: Seat, id: &'static str, card: &Held) -> bool {
        let (name, hand) = (self.name(seat), self.table.pile(seat, Zone::Hand));
        let (holds, title) = match card {
            Held::Known(id) => {
                let there = self.owner(*id) == seat && self.place(*id) == Place::In(Zone::Hand);
                (there, "That card")
            }
            Held::New(new) => {
                if hand.has_unnamed() {
                    (self.cx).assume(format_args!("{} is in {name}'s hand.", new.title()));
                }
                (hand.has_unnamed(), new.title())
            }
        };
        self.require(id, holds, format_args!("{title} is not in {name}'s hand."))
    }
}
