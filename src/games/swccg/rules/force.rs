//! Activating and drawing Force.

use super::findings::{board, identify};
use super::{leaving, phases, piles, turn};
use crate::engine::Seat;
use crate::games::swccg::Play;
use crate::games::swccg::board::{Board, Query};
use crate::games::swccg::event::{Cause, Event, Flow};
use crate::games::swccg::info::rule;
use crate::games::swccg::naming::Held;
use crate::games::swccg::number::Num;
use crate::games::swccg::pile::Zone;
use crate::games::swccg::table::{Place, Sequel, Step};
use crate::games::swccg::tally::Tally;
use crate::games::swccg::vocabulary::{Figure, Phase, Topic};

/// The most Force that a seat may activate this turn.
pub fn generation(b: &Board, seat: Seat) -> Tally {
    if let Some(count) = b.table.players[seat.index()].generation {
        return Tally::of("counted as the turn began", count.into());
    }
    let personal = Tally::of("personal", Num::ONE);
    let mut tally = b
        .modify(
            personal,
            Query::side(seat, None),
            Figure::PersonalGeneration,
        )
        .at_least_zero();
    for at in b.locations() {
        let there = b.modify(b.icons(seat, at), Query::side(seat, at), Figure::Generation);
        let there = there.at_least_zero();
        if there.total() > Num::ZERO || there.lines.len() > 1 || there.doubt.is_some() {
            tally.include(b.title(at), &there);
        }
    }
    let is_master = |id| {
        ["jedi master", "dark jedi master"]
            .iter()
            .any(|it| b.has(id, it))
    };
    for id in b.cards().filter(|&id| b.owner(id) == seat && is_master(id)) {
        tally.add(b.title(id), Num::ONE);
    }
    (b.modify(tally, Query::side(seat, None), Figure::TotalGeneration)).at_least_zero()
}

pub fn check_activate(b: &Board, seat: Seat, count: usize) {
    if !turn::in_phase(b, seat, Phase::Activate) {
        return;
    }
    b.inquire(Topic::Activation, &[], Some(seat));
    let (most, done) = (generation(b, seat), b.table.players[seat.index()].activated);
    if let Some(limit) = b.cx.known(most.value()) {
        let why = format!(
            "{} may activate {most} this turn, and has activated {done}.",
            b.name(seat)
        );
        match Num::from(done + count) <= limit {
            true => b.allow(rule::ACTIVATION, why),
            false => b.forbid(rule::ACTIVATION, why),
        };
    }
    piles::holds(b, rule::ACTIVATION, seat, Zone::Reserve, count);
}

pub fn activate(play: &mut Play, seat: Seat, count: usize) {
    phases::act_in(play, seat, Phase::Activate);
    let uncounted = play.table().players[seat.index()].generation.is_none();
    // A count that rests on unread text is not fixed, so that a judge's ruling on it still tells.
    let (most, doubts) = play.cx.doubts_of(|| generation(&board(play), seat).value());
    if let Some(most) = most.ok().filter(|_| uncounted && doubts.is_empty()) {
        let count = most.cards();
        play.emit(Event::GenerationCounted { seat, count });
    }
    piles::flow(play, seat, Flow::Activate, count);
}

pub fn check_draw(b: &Board, seat: Seat, count: usize) {
    if turn::in_phase(b, seat, Phase::Draw) {
        b.inquire(Topic::Drawing, &[], Some(seat));
        piles::holds(b, rule::DRAWING, seat, Zone::Force, count);
    }
}

pub fn draw(play: &mut Play, seat: Seat, count: usize) {
    phases::act_in(play, seat, Phase::Draw);
    piles::flow(play, seat, Flow::Draw, count);
}

pub fn check_named(b: &Board, seat: Seat, card: &Held) {
    let known = match card {
        Held::Known(id) => Some(*id),
        Held::New(_) => None,
    };
    match (b.table.step(), &b.table.sequel) {
        (Some((_, Step::Retrieve)), _) => {
            let there = b.table.pile(seat, Zone::Lost).slots.contains(&known);
            b.require(rule::CARD_TEXT, there, "That card is not in the Lost Pile.")
        }
        (_, Sequel::Naming(_, slots)) if !slots.is_empty() => b.require(
            rule::DRAWING,
            slots[0] == known,
            "Another card was stated to lie there.",
        ),
        _ => b.forbid(rule::DRAWING, "No card has just been drawn."),
    };
}

pub fn named(play: &mut Play, seat: Seat, card: &Held) {
    if let Some((_, Step::Retrieve)) = play.table().step() {
        let piece = identify(play, seat, Zone::Lost, card);
        play.emit(Event::StepClosed);
        leaving::relocate(play, piece, Place::In(Zone::Used), Cause::Retrieved);
    } else {
        identify(play, seat, Zone::Hand, card);
        play.emit(Event::DrawNamed);
    }
}
