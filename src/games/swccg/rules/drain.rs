//! Force drains.

use super::findings::board;
use super::{life_force, phases, piles, triggers, turn};
use crate::engine::{Gap, PieceId, Seat};
use crate::games::swccg::Play;
use crate::games::swccg::board::{Board, Query};
use crate::games::swccg::event::Event;
use crate::games::swccg::info::rule;
use crate::games::swccg::table::{Mark, Step};
use crate::games::swccg::tally::Tally;
use crate::games::swccg::vocabulary::{Deed, Figure, Happening, Phase, Topic};

/// What a seat drains for at a location, before any optional additions.
pub fn drain_size(b: &Board, seat: Seat, at: PieceId) -> Tally {
    let mut icons = Tally::default();
    icons.include(
        format!("for {}'s icons", b.name(seat.other())),
        &b.icons(seat.other(), at),
    );
    (b.modify(icons, Query::side(seat, at), Figure::DrainSize)).at_least_zero()
}

/// The Force that a seat must use to initiate a drain at a location.
pub fn drain_cost(b: &Board, seat: Seat, at: PieceId) -> Tally {
    let free = Tally::of("as usual", Default::default());
    (b.modify(free, Query::side(seat, at), Figure::DrainCost)).at_least_zero()
}

/// What the opponent of a seat loses to its drain.
fn drain_loss(b: &Board, seat: Seat, at: PieceId) -> Tally {
    let query = Query::side(seat.other(), at);
    (b.modify(drain_size(b, seat, at), query, Figure::DrainLoss)).at_least_zero()
}

/// The Force that a seat must lose outside a battle's damage, counting a drain just initiated.
pub fn loss_owed(b: &Board, seat: Seat) -> Option<Tally> {
    let mut owed = Tally::default();
    for pending in b.table.stack.iter().rev() {
        match pending.step {
            Step::Loss(left) if pending.seat == seat => owed.add("still to lose", left.into()),
            Step::Just(Happening::Draining, Some(at)) if pending.seat != seat => {
                let loss = drain_loss(b, pending.seat, at);
                owed.include(format!("the drain at {}", b.title(at)), &loss);
            }
            _ => {}
        }
    }
    (!owed.lines.is_empty()).then_some(owed)
}

/// Whether a seat controls a location, or has a card there that may drain as if it had presence.
fn controls_for_draining(b: &Board, seat: Seat, at: PieceId) -> Result<bool, Gap> {
    let needs_none = || {
        b.forces(seat, at)
            .any(|id| b.may(id, Deed::DrainWithoutPresence))
    };
    Ok(b.controls(seat, at)? || needs_none() && !b.occupies(seat.other(), at)?)
}

pub fn check(b: &Board, seat: Seat, at: PieceId) {
    let (name, title, timing) = (b.name(seat), b.title(at), Topic::Timing(Deed::Drain));
    if !b.unless_unread(timing.clone(), (seat, &[at]), || {
        turn::in_phase(b, seat, Phase::Control)
    }) {
        return;
    }
    b.assume_placeless_elsewhere(at);
    if b.has_undercover_spy(seat.other(), at) {
        b.forbid(
            rule::UNDERCOVER,
            format_args!("An undercover spy prevents Force drains at {title}."),
        );
    }
    b.unless_unread(timing, (seat, &[at]), || {
        let again = b.is(at, Mark::Drained) || b.forces(seat, at).any(|id| b.is(id, Mark::Drained));
        let why =
            format_args!("{title}, or a card there, has already been in a Force drain this turn.");
        b.require(rule::DRAIN_ONCE, !again, why)
    });
    b.cx.separately(|| {
        let why = |source| format!("{} prevents Force drains there.", b.title(source));
        b.cards_allow(Deed::Drain, Query::side(seat, at), why);
        if let Some(controls) = b.cx.known(controls_for_draining(b, seat, at)) {
            let why = format_args!(
                "{name} does not control {title}: that takes presence where the opponent has none."
            );
            b.require(rule::DRAIN, controls, why);
        }
    });
    if let Some(cost) = b.cx.known(drain_cost(b, seat, at).value()) {
        piles::can_use(b, seat, cost);
    }
    // Its size has no bearing on whether it may be initiated.
    let size = b.kept(|| drain_size(b, seat, at));
    match size.unread.is_empty() && size.doubt.is_none() {
        true => b.allow(rule::DRAIN, format_args!("The drain is for {size}.")),
        false => b.allow(
            rule::DRAIN,
            "Its size turns on text that gavel does not read.",
        ),
    };
}

pub fn enact(play: &mut Play, seat: Seat, at: PieceId) {
    phases::act_in(play, seat, Phase::Control);
    let b = board(play);
    let cost = drain_cost(&b, seat, at).total();
    let (pieces, about): (Vec<_>, _) = (
        b.forces(seat, at).chain([at]).collect(),
        b.occurrence(seat, Some(at)),
    );
    piles::spend(play, seat, cost);
    for piece in pieces {
        let (mark, on) = (Mark::Drained, true);
        play.emit(Event::Marked { piece, mark, on });
    }
    let step = Step::Just(Happening::Draining, Some(at));
    play.emit(Event::StepOpened { seat, step });
    triggers::set_off(play, Happening::Draining, &about);
}

/// A react that brings presence to the location cancels the drain.
pub fn finish(play: &mut Play, seat: Seat, at: PieceId) {
    let b = board(play);
    if b.cx.known(b.occupies(seat.other(), at)) != Some(true) {
        let loss = drain_loss(&b, seat, at);
        b.cx.known(loss.value());
        life_force::lose_to_drain(play, seat.other(), at, loss.total().cards());
    }
}
