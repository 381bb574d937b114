//! Searching, looking at and shuffling piles.

use rand::SeedableRng;
use rand::seq::SliceRandom;

use super::findings::board;
use super::{leaving, triggers, turn};
use crate::engine::{PieceId, Seat};
use crate::games::swccg::Play;
use crate::games::swccg::board::Board;
use crate::games::swccg::event::{Cause, Event};
use crate::games::swccg::info::rule;
use crate::games::swccg::moves::Order;
use crate::games::swccg::pile::Zone;
use crate::games::swccg::table::{Invocation, Occurrence, Place, Step};
use crate::games::swccg::vocabulary::{Happening, Selection};

fn about(of: &Invocation, zone: Zone) -> Occurrence {
    Occurrence {
        seat: of.bound.you,
        source: Some(of.card),
        word: zone.word().to_owned(),
        ..Occurrence::default()
    }
}

pub fn look(play: &mut Play, of: &Invocation, (seat, zone): (Seat, Zone), count: Option<usize>) {
    let by = of.bound.you;
    play.emit(Event::PileSeen {
        by,
        seat,
        zone,
        count,
    });
    triggers::happen(play, Happening::Looked, &about(of, zone));
}

/// The pile that a selection looks through, if it is one.
pub fn pile_of(of: &Invocation, selection: &Selection) -> Option<(Seat, Zone)> {
    let (seat, pile) = selection.pile(of.bound.you)?;
    Some((seat, Place::from(pile).pile()?))
}

/// Takes the cards that a search has found into hand. What was sought by its kind is shown.
pub fn take(play: &mut Play, of: &Invocation, selection: &Selection) {
    let cause = match selection.is_plain() {
        true => Cause::Placed,
        false => Cause::Shown,
    };
    for &id in &of.bound.chosen {
        leaving::relocate(play, id, Place::In(Zone::Hand), cause);
    }
    finish(play, of, selection, !of.bound.chosen.is_empty());
}

/// Ends a search. One that has found nothing is verified, and a face-down pile is reshuffled.
pub fn finish(play: &mut Play, of: &Invocation, selection: &Selection, has_found: bool) {
    let Some((seat, zone)) = pile_of(of, selection).filter(|it| it.1 != Zone::Hand) else {
        return;
    };
    let is_whole = selection.top.is_none() && selection.bottom.is_none();
    if is_whole && !has_found && play.cx.apply(rule::SEARCHING) {
        let action = of.action();
        play.emit(Event::SearchFailed { action });
        triggers::happen(play, Happening::Verified, &about(of, zone));
    }
    if zone != Zone::Lost {
        let b = board(play);
        let top = selection
            .top
            .as_ref()
            .and_then(|it| b.scope_of(of).amount(it).ok());
        look(play, of, (seat, zone), top.map(|it| it.cards()));
        // While the game is set up, a deck is shuffled once, at the end.
        if is_whole && play.table().turn > 0 {
            shuffle(play, seat, zone);
        }
    }
}

/// Where every card of the pile is known, chance must say their new order.
pub fn shuffle(play: &mut Play, seat: Seat, zone: Zone) {
    let pile = play.table().pile(seat, zone);
    match pile.has_unnamed() {
        true => play.emit(Event::PileShuffled {
            seat,
            zone,
            order: None,
        }),
        false if pile.slots.len() > 1 => play.emit(Event::StepOpened {
            seat,
            step: Step::Shuffle(zone),
        }),
        false => {}
    }
}

pub fn check_order(b: &Board, order: &Order) {
    let Some((seat, Step::Shuffle(zone))) = b.table.step() else {
        let why = format_args!("No pile is being shuffled. {}", turn::awaited(b));
        match b.happening() {
            Some(_) => b.not_now(rule::SEARCHING, why),
            None => b.forbid(rule::SEARCHING, why),
        };
        return;
    };
    let slots = &b.table.pile(seat, zone).slots;
    let is_whole = match order {
        Order::Given(cards) => {
            cards.len() == slots.len() && slots.iter().flatten().all(|it| cards.contains(it))
        }
        Order::Seeded(_) | Order::Unknown => true,
    };
    let why = format_args!("Name each card of the {zone} once, from the top, or name none.");
    b.require(rule::SEARCHING, is_whole, why);
}

pub fn put_in_order(play: &mut Play, order: &Order) {
    let Some((seat, Step::Shuffle(zone))) = play.table().step() else {
        return;
    };
    let slots = &play.table().pile(seat, zone).slots;
    let mut cards: Vec<PieceId> = slots.iter().flatten().copied().collect();
    let order = match order {
        Order::Unknown => None,
        _ if cards.len() < slots.len() => None,
        Order::Given(given) => {
            cards.sort_by_key(|id| given.iter().position(|it| it == id).unwrap_or(usize::MAX));
            Some(cards)
        }
        Order::Seeded(seed) => {
            cards.shuffle(&mut rand_chacha::ChaCha8Rng::seed_from_u64(*seed));
            Some(cards)
        }
    };
    play.emit(Event::StepClosed);
    play.emit(Event::PileShuffled { seat, zone, order });
}
