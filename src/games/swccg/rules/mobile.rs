//! Moving a mobile system, such as the Death Star.

use super::findings::board;
use super::terms::Terms;
use super::{locations, piles, triggers};
use crate::engine::{Gap, PieceId, Seat};
use crate::games::swccg::Play;
use crate::games::swccg::board::{Board, Query};
use crate::games::swccg::event::Event;
use crate::games::swccg::info::rule;
use crate::games::swccg::moves::{Journey, Way};
use crate::games::swccg::number::Num;
use crate::games::swccg::table::{Arrangement, Mark, Position};
use crate::games::swccg::tally::Tally;
use crate::games::swccg::vocabulary::{Deed, Figure};

fn query(b: &Board, system: PieceId, journey: &Journey) -> Query {
    Query {
        way: Way::Hyperspeed.into(),
        ..b.of(system).between(Some(system), Some(journey.to))
    }
}

/// Into the orbit of a system, or else to a parsec of deep space.
fn destination(b: &Board, system: PieceId, journey: &Journey) -> Result<Position, Gap> {
    let orbits = Some(journey.to).filter(|&to| to != system);
    let parsec = match (orbits, journey.manner.parsec) {
        (None, Some(parsec)) => parsec,
        _ => b.parsec(journey.to)?,
    };
    Ok(Position {
        parsec: Some(parsec),
        orbits,
    })
}

fn cost(b: &Board, system: PieceId, journey: &Journey, terms: &Terms) -> Tally {
    let cost = b.modify(
        b.usual("move-cost"),
        query(b, system, journey),
        Figure::MoveCost,
    );
    terms.price(b, cost)
}

pub fn check(b: &Board, seat: Seat, system: PieceId, journey: &Journey, terms: &Terms) {
    let (title, query) = (b.title(system), query(b, system, journey));
    let require =
        |holds, why: &str| b.require(rule::MOBILE_SYSTEMS, holds, format_args!("{title} {why}."));
    let is_open =
        journey.to == system || b.has(journey.to, "system") && !b.is_mobile_system(journey.to);
    let is_first = terms.additional || !b.is(system, Mark::Moved);
    if !require(b.owner(system) == seat, "is moved only by its owner")
        || !require(is_open, "moves only into orbit or into deep space")
        || !b.require(
            rule::MOVE_ONCE,
            is_first,
            format_args!("{title} has already moved this turn."),
        )
    {
        return;
    }
    b.cx.separately(|| {
        let why = |source| format!("The text of {} keeps {title} from moving.", b.title(source));
        b.cards_allow(Deed::Move, query, why);
        let speed =
            b.cx.known(b.figure_for(system, query, Figure::Hyperspeed).value())?;
        require(speed > Num::ZERO, "has no hyperspeed").then_some(())?;
        let (from, to) = (
            b.cx.known(b.parsec(system))?,
            b.cx.known(destination(b, system, journey))?,
        );
        let distance = (from - to.parsec?).abs();
        require(
            distance > Num::ZERO || to.orbits != b.orbited(system),
            "is already there",
        );
        Some(require(
            distance <= speed,
            &format!("has hyperspeed {speed}, and the distance is {distance}"),
        ))
    });
    if let Some(cost) = b.cx.known(cost(b, system, journey, terms).value()) {
        piles::can_use(b, seat, cost);
    }
}

pub fn go(play: &mut Play, seat: Seat, system: PieceId, journey: &Journey, terms: &Terms) {
    let b = board(play);
    let (cost, position) = (
        cost(&b, system, journey, terms),
        destination(&b, system, journey),
    );
    piles::spend(play, seat, cost.total());
    if let Ok(position) = position {
        locations::arrange(play, Arrangement::Position { system, position });
    }
    if !terms.additional {
        let (piece, mark) = (system, Mark::Moved);
        play.emit(Event::Marked {
            piece,
            mark,
            on: true,
        });
    }
    triggers::arrive(play, system, Some(Way::Hyperspeed.into()), false);
}
