//! Initiating a battle, and going through its segments.

use super::findings::board;
use super::{phases, piles, triggers, turn};
use crate::engine::{Gap, PieceId, Seat};
use crate::games::swccg::Play;
use crate::games::swccg::board::{Board, Query};
use crate::games::swccg::event::Event;
use crate::games::swccg::info::rule;
use crate::games::swccg::number::Num;
use crate::games::swccg::table::{Mark, Stage, Step};
use crate::games::swccg::tally::Tally;
use crate::games::swccg::vocabulary::{Deed, Figure, Happening, Phase, Topic};

/// The Force that a seat must use to initiate a battle at a location.
pub fn battle_cost(b: &Board, seat: Seat, at: PieceId) -> Tally {
    (b.modify(
        b.usual("battle-cost"),
        Query::side(seat, at),
        Figure::BattleCost,
    ))
    .at_least_zero()
}

pub fn check_battle(b: &Board, seat: Seat, at: PieceId, predicted: Option<Seat>) {
    let (title, timing) = (b.title(at), Topic::Timing(Deed::Battle));
    if !b.unless_unread(timing.clone(), (seat, &[at]), || {
        turn::in_phase(b, seat, Phase::Battle)
    }) {
        return;
    }
    b.assume_placeless_elsewhere(at);

    let why = format_args!("There has already been a battle at {title} this turn.");
    b.unless_unread(timing, (seat, &[at]), || {
        b.require(rule::BATTLE_ONCE, !b.is(at, Mark::Battled), why)
    });
    for side in [seat, seat.other()] {
        b.cx.separately(|| check_side(b, side, at, seat));
    }
    let why = |source| {
        format!(
            "The text of {} does not let this battle be initiated.",
            b.title(source)
        )
    };
    let query = Query {
        predicted,
        ..Query::side(seat, at)
    };
    b.cx.separately(|| b.cards_allow(Deed::Battle, query, why));
    let cost = battle_cost(b, seat, at);
    if let Some(cost) = b.cx.known(cost.value()) {
        piles::can_use(b, seat, cost);
    }
    let why =
        format_args!("Both sides have presence at {title}, and the battle uses {cost} Force.");
    b.allow(rule::INITIATE, why);
}

/// Whether these of a side's cards make presence, or may be in this seat's battle without it.
fn can_fight(
    b: &Board,
    (side, at): (Seat, PieceId),
    cards: &[PieceId],
    initiator: Seat,
) -> Result<bool, Gap> {
    let permitted = |found, &id| {
        let permitter = || b.permitter(Deed::BattleWithoutPresence, Query::side(initiator, id));
        Ok(found || permitter()?.is_some())
    };
    cards
        .iter()
        .try_fold(b.presence(side, at, cards)?, permitted)
}

/// A side has presence there, of cards that can still battle.
fn check_side(b: &Board, side: Seat, at: PieceId, initiator: Seat) {
    let forces: Vec<_> = b.forces(side, at).collect();
    let (name, title) = (b.name(side), b.title(at));
    match b.cx.known(can_fight(b, (side, at), &forces, initiator)) {
        Some(false) => {
            let why = format_args!(
                "{name} has no presence at {title}: that takes total ability of 1 or more."
            );
            b.forbid(rule::INITIATE, why);
            b.forbid(rule::PRESENCE, "A battle needs presence on both sides.");
        }
        Some(true) if !b.is(at, Mark::Battled) => {
            let fresh: Vec<_> = b.forces(side, at).filter(|&id| b.can_battle(id)).collect();
            if b.cx.known(can_fight(b, (side, at), &fresh, initiator)) == Some(false) {
                let why = format_args!(
                    "{name}'s cards there have already battled this turn, or may not battle."
                );
                b.forbid(rule::BATTLE_ONCE, why);
            }
        }
        _ => {}
    }
}

pub fn battle(play: &mut Play, seat: Seat, location: PieceId, predicted: Option<Seat>) {
    phases::end_battle(play);
    phases::act_in(play, seat, Phase::Battle);
    let cost = battle_cost(&board(play), seat, location).total();
    piles::spend(play, seat, cost);
    play.emit(Event::BattleBegan {
        seat,
        location,
        predicted,
    });
    let about = board(play).occurrence(seat, Some(location));
    triggers::set_off(play, Happening::BattleInitiated, &about);
}

/// Goes on to the next stage in which there is something to do, or may be.
pub fn next_stage(play: &mut Play) {
    let b = board(play);
    let Some(battle) = b.table.fight() else {
        return;
    };
    let stage = battle.stages_to_come().find(|&stage| match stage {
        Stage::Destiny(kind, seat) => {
            let count = b.kept(|| b.destinies(battle, seat, kind));
            count.value() != Ok(Num::ZERO) || !count.unread.is_empty()
        }
        _ => true,
    });
    match stage {
        Some(Stage::Damage) => {
            let about = b.occurrence(battle.initiator, Some(battle.location));
            play.emit(Event::StepBegan {
                step: Step::Due(Happening::BattleDecided),
                about: about.clone(),
            });
            triggers::happen(play, Happening::DestiniesDrawn, &about);
        }
        Some(stage @ Stage::Weapons) => {
            let (seat, defender) = (
                battle.initiator,
                Query::side(battle.initiator.other(), battle.location),
            );
            let (permitter, _) = b.cx.doubts_of(|| b.permitter(Deed::ActFirst, defender));
            play.emit(Event::StageBegan { stage });
            if matches!(permitter, Ok(Some(_))) {
                play.emit(Event::Acted { seat });
            }
        }
        Some(Stage::Over) | None => phases::end_battle(play),
        Some(stage) => play.emit(Event::StageBegan { stage }),
    }
}

/// Fixes the totals, and begins the damage segment, unless a side has just lost its presence.
pub fn decide(play: &mut Play) {
    let b = board(play);
    let Some(battle) = b.table.fight().filter(|_| !is_cut_short(&b)) else {
        return;
    };
    let (outcome, stage) = (Box::new(b.outcome(battle)), Stage::Damage);
    let about = b.occurrence(battle.initiator, Some(battle.location));
    play.emit(Event::BattleTotalled { outcome });
    play.emit(Event::StageBegan { stage });
    triggers::happen(play, Happening::BattleDecided, &about);
}

/// Whether a side has lost its presence while the battle still needs it.
pub fn is_cut_short(b: &Board) -> bool {
    let Some(battle) = b.table.fight().filter(|it| it.stage != Stage::Damage) else {
        return false;
    };
    let absent = |seat| {
        can_fight(
            b,
            (seat, battle.location),
            &b.participants(seat),
            battle.initiator,
        ) == Ok(false)
    };
    if !Seat::BOTH.into_iter().any(absent) {
        return false;
    }
    let until = b.cx.known(b.cx.option::<String>("presence-needed-until"));
    let needed = !matches!(battle.stage, Stage::Destiny(..))
        || until.is_some_and(|until| until.value == "damage");
    needed
        && b.allow(
            rule::EARLY_END,
            "A side has no presence left, so the battle ends.",
        )
}
