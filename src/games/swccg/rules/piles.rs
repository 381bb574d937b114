//! Using and losing Force, and what a pile must hold for that.

use crate::engine::{Gap, Seat};
use crate::games::swccg::Play;
use crate::games::swccg::board::Board;
use crate::games::swccg::event::{Event, Flow};
use crate::games::swccg::info::rule;
use crate::games::swccg::number::Num;
use crate::games::swccg::pile::Zone;
use crate::games::swccg::table::{Purpose, Step};

/// A pile holds enough cards. An uncounted Force Pile must be counted; any other is trusted.
pub fn holds(b: &Board, id: &'static str, seat: Seat, zone: Zone, count: usize) -> bool {
    let (name, pile) = (b.name(seat), b.table.pile(seat, zone));
    match pile.holds(count) {
        Some(enough) => {
            let held = pile.slots.len();
            b.require(
                id,
                enough,
                format_args!("That takes {count} from {name}'s {zone}, which holds {held}."),
            )
        }
        None if zone == Zone::Force => b.undecided(Some(uncounted(b, seat, zone))),
        None => {
            b.cx.assume(format_args!("{name}'s {zone} holds at least {count}."));
            b.cx.apply(id)
        }
    }
}

pub fn uncounted(b: &Board, seat: Seat, zone: Zone) -> Gap {
    let name = b.name(seat);
    Gap::fact(
        format_args!("Nobody has counted {name}'s {zone}."),
        format_args!("set {name} {}=N", zone.word()),
    )
}

pub fn can_use(b: &Board, seat: Seat, cost: Num) -> bool {
    cost <= Num::ZERO
        || b.table.turn == 0
        || holds(b, rule::USING_FORCE, seat, Zone::Force, cost.cards())
}

/// No Force is activated, used or lost while the game is set up.
pub fn flow(play: &mut Play, seat: Seat, flow: Flow, count: usize) {
    if play.table().turn == 0
        && matches!(
            flow,
            Flow::Activate | Flow::ActivateByText | Flow::Use | Flow::Lose(_)
        )
    {
        return;
    }
    let count = (play.table().pile(seat, flow.ends().0).count()).map_or(count, |it| it.min(count));
    if count > 0 {
        play.emit(Event::ForceMoved { seat, flow, count });
    }
}

pub fn spend(play: &mut Play, seat: Seat, cost: Num) {
    flow(play, seat, Flow::Use, cost.cards());
}

pub fn must_lose(play: &mut Play, seat: Seat, count: usize) {
    if count > 0 {
        let step = Step::Loss(count);
        play.emit(Event::StepOpened { seat, step });
    }
}

/// Opens a run of destiny draws.
pub fn begin_draws(play: &mut Play, seat: Seat, purpose: Purpose, left: usize) {
    let first = play.table().draws.len();
    let step = Step::Draws {
        purpose,
        left,
        first,
    };
    play.emit(Event::StepOpened { seat, step });
}
