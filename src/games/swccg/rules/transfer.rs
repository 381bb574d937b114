//! Handing a weapon or device from one card to another.

use super::findings::board;
use super::{leaving, phases, piles, turn};
use crate::engine::{PieceId, Seat};
use crate::games::swccg::Play;
use crate::games::swccg::board::Board;
use crate::games::swccg::event::Cause;
use crate::games::swccg::info::rule;
use crate::games::swccg::moves::Deployment;
use crate::games::swccg::naming::Held;
use crate::games::swccg::pile::Zone;
use crate::games::swccg::printed::Kind;
use crate::games::swccg::table::{Place, Table};
use crate::games::swccg::vocabulary::{Deed, Phase, Topic};

/// The card in play that a `deploy` hands over, and who gets it. A title means one in play only if
/// its player could not deploy another.
pub fn meant(b: &Board, seat: Seat, deployment: &Deployment) -> Option<(PieceId, PieceId)> {
    let to = deployment.to.filter(|&to| b.face(to).fights())?;
    let is_carried = |id: PieceId| {
        matches!(b.face(id).kind, Kind::Weapon | Kind::Device)
            && b.owner(id) == seat
            && matches!(b.place(id), Place::On(..))
    };
    let card = match &deployment.card {
        Held::Known(id) => Some(*id).filter(|&id| is_carried(id)),
        Held::New(name) => {
            let face = &b.cx.card(name).ok()?.front;
            let could_be_held =
                b.table.pile(seat, Zone::Hand).has_unnamed() && face.facts.copies != Some(1);
            let copies = (b.cards())
                .filter(|&id| !could_be_held && is_carried(id) && b.face(id).key == face.key);
            copies.min_by_key(|&id| (b.host(id) == Some(to), b.location(id) != b.location(to)))
        }
    };
    card.map(|card| (card, to))
}

fn handed_over(b: &Board, card: PieceId, to: PieceId) -> Table {
    let mut table = b.table.clone();
    table.pieces[card].place = Place::On(to, None);
    table
}

/// The location at which a card is present, or the enclosed craft that it is inside.
fn surroundings(b: &Board, id: PieceId) -> Option<PieceId> {
    let mut carriers = b.table.carriers(id);
    carriers.find(|&it| b.face(it).is_enclosed() || b.face(it).kind == Kind::Location)
}

pub fn check(b: &Board, seat: Seat, card: PieceId, to: PieceId) {
    let (title, taker) = (b.title(card), b.title(to));
    let is_timely = || turn::in_phase(b, seat, Phase::Deploy);
    if !b.unless_unread(Topic::Timing(Deed::Deploy), (seat, &[card]), is_timely) {
        return;
    }
    let is_beside = |giver: PieceId| {
        giver != to
            && !b.table.carriers(to).any(|it| it == card)
            && [giver, to].iter().all(|&it| b.owner(it) == seat)
            && surroundings(b, giver).is_some()
            && surroundings(b, giver) == surroundings(b, to)
    };
    let why = format_args!(
        "{title} passes only between two of {}'s cards that are present together.",
        b.name(seat)
    );
    if !b.require(rule::TRANSFER, b.host(card).is_some_and(is_beside), why) {
        return;
    }
    let table = handed_over(b, card, to);
    let there = Board::trying(b.cx, &table, card);
    b.cx.separately(|| {
        there.inquire_about(Deed::Deploy, there.of(card));
        let why = |source| format!("{} keeps {taker} from carrying {title}.", b.title(source));
        there.cards_allow(Deed::Carry, there.of(to).with(card), why);
        let why = |source| format!("{} keeps {title} from being transferred.", b.title(source));
        b.cards_allow(Deed::Transfer, b.of(card).with(to), why);
        if let Some(way) = b.cx.known(there.way_to_deploy(card)) {
            let why = format_args!("{title} does not deploy on {taker}.");
            b.by_text(card, way.is_some(), why);
        }
    });
    let cost = there.deploy_cost(card);
    if let Some(value) = b.cx.known(cost.value()) {
        b.allow(
            rule::TRANSFER,
            format_args!("{title} is transferred for {cost}."),
        );
        piles::can_use(b, seat, value);
    }
    b.undecided(there.breakage());
}

pub fn enact(play: &mut Play, seat: Seat, card: PieceId, to: PieceId) {
    phases::act_in(play, seat, Phase::Deploy);
    let b = board(play);
    if b.table.carriers(to).any(|it| it == card) || !b.place(to).is_in_play() {
        return;
    }
    let table = handed_over(&b, card, to);
    let cost = Board::trying(play.cx, &table, card).deploy_cost(card);
    piles::spend(play, seat, cost.total());
    leaving::relocate(play, card, Place::On(to, None), Cause::Placed);
}
