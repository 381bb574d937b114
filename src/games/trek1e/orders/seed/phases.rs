//! The order of seeding: its four phases, whose turn it is, and how it ends.

use crate::ability::Trigger;
use crate::engine::{Finding, PieceId, Ruled, Seat};
use crate::games::trek1e::board::Board;
use crate::games::trek1e::facts::Kind;
use crate::games::trek1e::ids;
use crate::games::trek1e::table::{SeedPhase, Table, Zone};

/// The phase in which a card is seeded.
pub fn phase_of(board: &Board, id: PieceId) -> SeedPhase {
    match board.card(id).map(|card| card.kind) {
        // One that seeds on another card has to wait for that card.
        Ok(Kind::Doorway)
            if board.printed(id, |it| {
                it.on(Trigger::Seed).any(|seed| seed.target.is_some())
            }) =>
        {
            SeedPhase::Facilities
        }
        Ok(Kind::Doorway) => SeedPhase::Doorways,
        Ok(Kind::Mission) => SeedPhase::Missions,
        Ok(Kind::Dilemma | Kind::Artifact) => SeedPhase::Dilemmas,
        _ => SeedPhase::Facilities,
    }
}

/// A player who is known to hold a mission must still seed it.
fn owes_no_mission(board: &Board, seat: Seat) -> Finding {
    let mut unseeded = board.table.pile(seat, Zone::Seeds).iter().copied();
    let owes = board.table.seed_phase <= SeedPhase::Missions
        && super::missions::has_room_for_more(board, seat)
        && unseeded.any(|id| board.kind(id) == Kind::Mission);
    let why = format_args!("{} still has a mission to seed.", board.seat(seat));
    board.unless(ids::SEED_PHASES, !owes, why)
}

/// Whether the mission phase can be left behind.
pub fn may_leave_missions(board: &Board) -> bool {
    (Seat::BOTH.iter()).all(|&seat| board.cx.find(owes_no_mission(board, seat)))
}

/// A card of a later phase ends the earlier ones, where its player is the one to begin that phase.
pub fn check_moment(board: &Board, seat: Seat, phase: SeedPhase) -> Finding {
    let (table, now) = (board.table, board.table.seed_phase);
    let (first, say) = (table.turn.active, table.floor.say);
    if phase < now {
        let why = format_args!("The {phase} phase is over: this is the {now} phase.");
        return board.forbids(ids::SEED_PHASES, why);
    } else if phase > now && phase > SeedPhase::Missions && !may_leave_missions(board) {
        return Ok(Ruled::Silent);
    }
    let due = match (now, phase) {
        (_, SeedPhase::Doorways) => seat,
        _ if phase == now || !table.begun => say,
        (SeedPhase::Doorways, _) => first,
        _ if seat == say => first,
        _ => say,
    };
    if seat != due {
        let why = format_args!("{} seeds or passes next.", board.seat(due));
        return board.not_now(ids::SEED_ALTERNATION, why);
    } else if phase > now {
        (board.cx).assume(format_args!(
            "Both players have finished the phases before the {phase} phase."
        ));
    }
    board.cx.apply(ids::SEED_PHASES);
    board.allows(ids::SEED_ALTERNATION)
}

pub fn check_pass(board: &Board, seat: Seat) -> Finding {
    let say = board.table.floor.say;
    if seat != say {
        let why = format_args!("{} seeds or passes next.", board.seat(say));
        return board.not_now(ids::SEED_ALTERNATION, why);
    } else if board.table.seed_phase == SeedPhase::Missions {
        board.cx.find(owes_no_mission(board, seat));
    }
    board.allows(ids::SEED_ALTERNATION)
}

/// An implied pass never ends the seeding.
pub fn next_pass(table: &Table) -> Option<Seat> {
    let ends = table.seed_phase == SeedPhase::Facilities && table.floor.passes > 0;
    (!ends).then_some(table.floor.say)
}
