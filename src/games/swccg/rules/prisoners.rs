//! Who may hold a captive, and handing one over.

use super::boarding;
use super::findings::board;
use crate::engine::{PieceId, Seat};
use crate::games::swccg::Play;
use crate::games::swccg::board::Board;
use crate::games::swccg::event::{Cause, Event};
use crate::games::swccg::info::rule;
use crate::games::swccg::printed::Kind;
use crate::games::swccg::table::{Mark, Place};
use crate::games::swccg::vocabulary::{Deed, Side, Topic};

/// Gives a card a mark, or takes it away, unless that is so already.
pub fn mark(play: &mut Play, piece: PieceId, mark: Mark, on: bool) {
    if play.table().pieces[piece].is(mark) != on {
        play.emit(Event::Marked { piece, mark, on });
    }
}

/// Whether a character is of a kind that escorts, and is where this captive is.
pub fn could_escort(b: &Board, escort: PieceId, captive: PieceId) -> bool {
    let callings = ["bounty hunter", "warrior", "battle droid"];
    b.face(escort).kind == Kind::Character
        && Side::of(b.owner(escort)) == Side::Dark
        && escort != captive
        && !b.is_inactive(escort)
        && b.location(escort).is_some()
        && b.location(escort) == b.location(captive)
        && callings.iter().any(|it| b.has(escort, it))
}

pub fn check_escort(b: &Board, escort: PieceId, captive: PieceId) -> bool {
    let (title, held) = (b.title(escort), b.title(captive));
    b.inquire(Topic::Capacity, &[escort, captive], Some(b.owner(escort)));
    let why = format_args!(
        "Only a Dark Side bounty hunter, warrior or battle droid there can escort {held}."
    );
    if !b.require(rule::CAPTIVES, could_escort(b, escort, captive), why) {
        return false;
    }
    if b.captives(escort).next().is_some() {
        let why = format_args!("{title} has a captive already, and only some text allows more.");
        return b.for_judge(rule::CAPTIVES, why);
    }
    let Place::On(craft, role) = b.place(escort) else {
        return true;
    };
    let mut table = b.table.clone();
    table.pieces[captive].place = Place::On(escort, None);
    table.pieces[captive].mark(Mark::Captive, true);
    let has_room = boarding::has_room(&Board::new(b.cx, &table), escort, craft, role);
    let why = format_args!("{} has no room for {held} as a passenger.", b.title(craft));
    b.require(rule::CAPACITY, has_room, why)
}

/// A captive is delivered to a prison, taken from one, or if frozen is left or picked up.
pub fn check_transfer(b: &Board, seat: Seat, captive: PieceId, to: PieceId) {
    let title = b.title(captive);
    let require =
        |holds, why: &str| b.require(rule::CAPTIVES, holds, format_args!("{title} {why}."));
    let at = b.location(captive);
    let why = |source| format!("The text of {} keeps {title} from moving.", b.title(source));
    if !require(
        Side::of(seat) == Side::Dark,
        "is a captive, whom only Dark can move",
    ) || !b
        .cx
        .separately(|| b.cards_allow(Deed::Move, b.of(captive).between(at, at), why))
    {
        return;
    }
    match b.escort(captive) {
        Some(escort) => {
            let can_stay = b.has(to, "prison") || b.is(captive, Mark::Frozen) && b.has(to, "site");
            let why = "can only be delivered to a prison, or if frozen left at a site, where the escort is present";
            require(at == Some(to) && b.is_present(escort) && can_stay, why);
        }
        None => {
            _ = check_escort(b, to, captive)
                && require(b.is_present(to), "needs an escort who is present")
        }
    }
}

/// Puts a captive with an escort, or at a site: in its prison, if it is one.
pub fn hand_over(play: &mut Play, captive: PieceId, to: PieceId) {
    let b = board(play);
    if to == captive || !b.place(to).is_in_play() || b.table.carriers(to).any(|it| it == captive) {
        return;
    }
    let is_prison = b.has(to, "prison");
    let (piece, to) = (captive, boarding::place_on(&b, captive, to, None));
    if to != b.place(captive) {
        let cause = Cause::Placed;
        play.emit(Event::CardMoved { piece, to, cause });
    }
    mark(play, captive, Mark::Captive, true);
    mark(play, captive, Mark::Imprisoned, is_prison);
}
