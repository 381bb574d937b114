//! Moving characters, vehicles and starships.

use super::findings::board;
use super::terms::{Also, Terms};
use super::ways::{Way, check_way, cost, of_move, way};
use super::{boarding, leaving, phases, piles, triggers, turn};
use crate::engine::{Gap, PieceId, Seat};
use crate::games::swccg::Play;
use crate::games::swccg::board::Board;
use crate::games::swccg::event::{Cause, Event};
use crate::games::swccg::info::rule;
use crate::games::swccg::moves::Journey;
use crate::games::swccg::number::Num;
use crate::games::swccg::printed::Kind;
use crate::games::swccg::table::{Mark, Place, Step};

use crate::games::swccg::vocabulary::{Deed, Happening, Phase, Topic};

/// Docking bay transit is paid once for the whole group.
fn total_cost(b: &Board, journey: &Journey, terms: &Terms) -> Result<Num, Gap> {
    let (mut total, mut bays) = (Num::ZERO, Vec::new());
    for &card in journey.movers.iter().filter(|&&card| !is_fleeing(b, card)) {
        let way = way(b, card, journey.to);
        if way != Way::Transit || !bays.contains(&b.location(card)) {
            total = total + terms.price(b, cost(b, card, journey.to, way)).value()?;
        }
        bays.extend((way == Way::Transit).then(|| b.location(card)));
    }
    Ok(total)
}

fn is_fleeing(b: &Board, card: PieceId) -> bool {
    matches!(b.table.step(), Some((_, Step::Flee(id))) if id == card)
}

pub fn check(b: &Board, seat: Seat, journey: &Journey) {
    let (react, fleeing) = (
        b.react_location(seat),
        journey.movers.iter().all(|&id| is_fleeing(b, id)),
    );
    let is_timely = || match react.is_some() || fleeing {
        true => turn::has_say(b, seat),
        false => turn::in_phase(b, seat, Phase::Move),
    };
    let subjects = [&journey.movers[..], &[journey.to]].concat();
    if !b.unless_unread(Topic::Timing(Deed::Move), (seat, &subjects), is_timely) {
        return;
    }
    check_terms(b, seat, journey, &Terms::default(), &|_, _, _| ());
}

/// Judges all but the moment.
pub fn check_terms(b: &Board, seat: Seat, journey: &Journey, terms: &Terms, also: Also) {
    let react = b.react_location(seat).filter(|_| terms.source.is_none());
    let mut table = b.table.clone();
    for &card in &journey.movers {
        let now = Board::new(b.cx, &table);
        let place = boarding::place_on(&now, card, journey.to, journey.role);
        if !b
            .cx
            .separately(|| check_mover(&now, seat, card, journey.to, place, terms))
        {
            break;
        }
        if let Some(at) = react {
            b.cx.separately(|| {
                let may =
                    b.cx.known(b.permitter(Deed::ReactByMoving, of_move(b, card, at)))
                        .flatten();
                let why = format_args!("No text lets {} move there as a react.", b.title(card));
                b.require(rule::REACT, may.is_some() && at == journey.to, why)
            });
        }
        b.undecided(now.breakage());
        let query = of_move(&now, card, journey.to);
        table.pieces[card].place = place;
        let there = Board::new(b.cx, &table);
        also(&there, card, query);
        for id in leaving::carried(&there, card).chain([card]) {
            let why = |source| boarding::barred(&there, source, id);
            b.cx.separately(|| there.cards_allow(Deed::BeThere, there.of(id), why));
        }
    }
    if b.cx.is_clear()
        && let Some(cost) = b.cx.known(total_cost(b, journey, terms))
    {
        piles::can_use(b, seat, cost);
        b.allow(rule::MOVEMENT, format_args!("The move uses {cost} Force."));
    }
}

fn check_mover(
    b: &Board,
    seat: Seat,
    card: PieceId,
    to: PieceId,
    place: Place,
    terms: &Terms,
) -> bool {
    let title = b.title(card);
    let why = |source| format!("The text of {} keeps {title} from moving.", b.title(source));
    if !b.cards_allow(Deed::Move, of_move(b, card, to), why) {
        return false;
    }
    if matches!(b.face(card).kind, Kind::Location | Kind::Creature) && b.place(card).is_in_play() {
        return b.for_judge(
            rule::MOVEMENT,
            "gavel does not play moving a creature or a location.",
        );
    }
    let mobile = b.owner(card) == seat && b.face(card).fights() && b.location(card).is_some();
    let why = format_args!(
        "{title} is not a character, vehicle or starship of {}'s at a location.",
        b.name(seat)
    );
    if !b.require(rule::MOVEMENT, mobile, why)
        || !b.require(
            rule::MOVEMENT,
            b.place(card) != place,
            format_args!("{title} is already there."),
        )
        || matches!(place, Place::On(craft, role) if !boarding::check(b, card, craft, role))
    {
        return false;
    }

    let way = way(b, card, to);
    if way != Way::Boarding && !terms.additional && !is_fleeing(b, card) {
        let why = format_args!("{title} has already moved this turn.");
        let is_first = || b.require(rule::MOVE_ONCE, !b.is(card, Mark::Moved), why);
        b.unless_unread(Topic::Timing(Deed::Move), (seat, &[card]), is_first);
    }
    if b.face(card).is_craft()
        && matches!(
            way,
            Way::Landspeed | Way::Hyperspeed | Way::Landing | Way::Text
        )
    {
        b.require(
            rule::UNPILOTED,
            b.is_crewed(card),
            format_args!("{title} has nobody at its controls."),
        );
    }
    match (b.location(card), b.location(to)) {
        (Some(from), Some(there)) => check_way(b, card, way, (from, there), place),
        _ => b.forbid(
            rule::MOVEMENT,
            format_args!("{} is at no location.", b.title(to)),
        ),
    }
}

pub fn enact(play: &mut Play, seat: Seat, journey: &Journey) {
    let fleeing = journey
        .movers
        .iter()
        .any(|&id| is_fleeing(&board(play), id));
    match fleeing {
        true => play.emit(Event::StepClosed),
        false => phases::act_in(play, seat, Phase::Move),
    }
    let terms = Terms {
        free: fleeing,
        additional: fleeing,
        ..Terms::default()
    };
    carry_out(play, seat, journey, &terms);
}

/// Returns the cards that moved.
pub fn carry_out(play: &mut Play, seat: Seat, journey: &Journey, terms: &Terms) -> Vec<PieceId> {
    let cost = total_cost(&board(play), journey, terms).unwrap_or(Num::ONE);
    piles::spend(play, seat, cost);
    let mut moved = Vec::new();
    for &piece in &journey.movers {
        let b = board(play);
        let circular = journey.to == piece || b.table.carriers(journey.to).any(|it| it == piece);
        let movable = [piece, journey.to]
            .iter()
            .all(|&id| b.place(id).is_in_play());
        if circular || !movable || b.face(piece).kind == Kind::Location {
            continue;
        }
        let regular = !terms.additional && way(&b, piece, journey.to) != Way::Boarding;
        let to = boarding::place_on(&b, piece, journey.to, journey.role);
        leaving::relocate(play, piece, to, Cause::Moved);
        if regular {
            let (mark, on) = (Mark::Moved, true);
            play.emit(Event::Marked { piece, mark, on });
        }
        triggers::happen_to(play, Happening::Moved, piece);
        moved.push(piece);
    }
    moved
}
