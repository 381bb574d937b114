//! Force that a card's text or a drain makes a player lose, and Force that is retrieved.

use super::findings::board;
use super::{leaving, piles, triggers};
use crate::engine::{Gap, PieceId, Seat};
use crate::games::swccg::Play;
use crate::games::swccg::board::{Board, Query};
use crate::games::swccg::event::{Cause, Event, Flow};
use crate::games::swccg::info::rule;
use crate::games::swccg::pile::Zone;
use crate::games::swccg::table::{Invocation, Occurrence, Place, Step};
use crate::games::swccg::tally::Tally;
use crate::games::swccg::vocabulary::{Deed, Figure, Happening};

/// What a seat loses, or retrieves, through a card's text. Nothing adds to nothing.
pub fn modified(
    play: &Play,
    figure: Figure,
    (seat, source): (Seat, PieceId),
    count: usize,
) -> Result<usize, Gap> {
    if count == 0 {
        return Ok(0);
    }
    let b = board(play);
    let printed = Tally::of(b.title(source), count.into());
    let tally = b.modify(printed, Query::side(seat, None).with(source), figure);
    Ok(tally.at_least_zero().value()?.cards())
}

/// A loss of Force to a card or, where `word` says so, to a drain at a location.
pub fn loss(b: &Board, (seat, source): (Seat, PieceId), word: &str) -> Occurrence {
    Occurrence {
        seat,
        source: Some(source),
        location: b.location(source),
        word: word.to_owned(),
        ..Occurrence::default()
    }
}

pub fn lose(play: &mut Play, count: usize, about: Occurrence) {
    if count == 0 {
        return;
    }
    let amount = Some(count.into());
    let about = Occurrence { amount, ..about };
    play.emit(Event::StepBegan {
        step: Step::Loss(count),
        about: about.clone(),
    });
    if !about.is_fixed {
        triggers::set_off(play, Happening::LosingForce, &about);
    }
}

/// A drain that nobody has canceled has its result.
pub fn lose_to_drain(play: &mut Play, seat: Seat, at: PieceId, count: usize) {
    let b = board(play);
    let (done, due) = (
        b.occurrence(seat.other(), Some(at)),
        loss(&b, (seat, at), "drain"),
    );
    let (step, amount) = (Step::Due(Happening::Drained), Some(count.into()));
    let about = Occurrence { amount, ..done };
    play.emit(Event::StepBegan { step, about });
    lose(play, count, due);
}

/// Lost Force comes from where the card that causes the loss, or another, says.
pub fn check_pile(b: &Board, seat: Seat, from: Zone) {
    let about = b.table.stack.last().and_then(|it| it.about.as_deref());
    let at = || b.table.fight().map(|it| it.location);
    let query = Query {
        other: about.and_then(|it| it.source),
        ..Query::side(seat, about.map_or_else(at, |it| it.location))
    };
    let is_passed_over = |zone| from != zone && !b.table.pile(seat, zone).is_empty();
    let why = |source, zone| {
        format!(
            "By {}, this Force comes from the {zone} if it can.",
            b.title(source)
        )
    };
    if let Some((source, zone)) = about.and_then(|it| it.source.zip(it.from)) {
        b.by_text(source, !is_passed_over(zone), why(source, zone));
    } else if is_passed_over(Zone::Reserve) {
        b.cards_allow(Deed::ChooseLoss, query, |source| why(source, Zone::Reserve));
    }
}

/// How the cards of a retrieval are found, and where they go.
pub enum Retrieval<'c> {
    Top(usize),
    Random(usize),
    These(&'c [PieceId]),
    IntoHand(&'c [PieceId]),
}

const RANDOM: &str = "random";
const INTO_HAND: &str = "hand";

/// Begins a retrieval, which happens once the responses to it have.
pub fn retrieve(play: &mut Play, of: &Invocation, how: Retrieval) -> Result<(), Gap> {
    let (count, cards, word) = match how {
        Retrieval::Top(count) => (count, &[][..], ""),
        Retrieval::Random(count) => (count, &[][..], RANDOM),
        Retrieval::These(cards) => (cards.len(), cards, ""),
        Retrieval::IntoHand(cards) => (cards.len(), cards, INTO_HAND),
    };
    let seat = of.bound.you;
    let count = modified(play, Figure::Retrieval, (seat, of.card), count)?;
    let query = Query::side(seat, of.card);
    if count == 0 || board(play).forbidder(Deed::Retrieve, query)?.is_some() {
        return Ok(());
    }
    play.cx.ruling(rule::RETRIEVAL)?;
    let about = Occurrence {
        seat,
        source: Some(of.card),
        cards: cards.to_vec(),
        amount: Some(count.into()),
        word: word.to_owned(),
        ..Occurrence::default()
    };
    play.emit(Event::StepBegan {
        step: Step::Due(Happening::Retrieving),
        about: about.clone(),
    });
    triggers::happen(play, Happening::Retrieving, &about);
    Ok(())
}

/// Carries out a retrieval that nobody has canceled.
pub fn finish_retrieval(play: &mut Play, about: &Occurrence) {
    let (seat, lost) = (about.seat, play.table().pile(about.seat, Zone::Lost));
    let held = match about.cards.len() {
        0 => lost.count().unwrap_or(usize::MAX),
        chosen => chosen,
    };
    let count = about.amount.unwrap_or_default().cards().min(held);
    if count == 0 {
        return;
    }
    let done = Occurrence {
        amount: Some(count.into()),
        ..about.clone()
    };
    play.emit(Event::StepBegan {
        step: Step::Due(Happening::Retrieved),
        about: done,
    });
    let to = if about.word == INTO_HAND {
        Zone::Hand
    } else {
        Zone::Used
    };
    for &id in about.cards.iter().take(count) {
        if play.table().pieces[id].place == Place::In(Zone::Lost) {
            leaving::relocate(play, id, Place::In(to), Cause::Retrieved);
        }
    }
    match about.word == RANDOM {
        true => (0..count).for_each(|_| {
            let step = Step::Retrieve;
            play.emit(Event::StepOpened { seat, step })
        }),
        false if about.cards.is_empty() => piles::flow(play, seat, Flow::Retrieve, count),
        false => {}
    }
}
