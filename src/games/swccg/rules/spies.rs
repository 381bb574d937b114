//! Going under cover, and breaking it.

use super::findings::board;
use super::prisoners::{self, mark};
use super::{leaving, phases, triggers, turn};
use crate::engine::{PieceId, Seat};
use crate::games::swccg::Play;
use crate::games::swccg::board::Board;
use crate::games::swccg::event::Cause;
use crate::games::swccg::info::rule;
use crate::games::swccg::table::{Mark, Occurrence, Place};
use crate::games::swccg::vocabulary::{Deed, Happening, Phase};

/// A spy goes under cover only at a site, and leaves any craft to do so.
pub fn go_undercover(play: &mut Play, spy: PieceId) {
    let b = board(play);
    let site = b.location(spy).filter(|&at| at != spy && b.has(at, "site"));
    let Some(site) = site.filter(|_| !b.is(spy, Mark::Captive)) else {
        return;
    };
    b.cx.apply(rule::UNDERCOVER);
    if b.place(spy) != Place::At(site) {
        leaving::relocate(play, spy, Place::At(site), Cause::Placed);
    }
    prisoners::let_go(play, spy);
    mark(play, spy, Mark::Undercover, true);
}

/// With no source, its owner has chosen to.
pub fn break_cover(play: &mut Play, spy: PieceId, source: Option<PieceId>) {
    let b = board(play);
    if b.is(spy, Mark::Undercover) {
        let about = Occurrence {
            source,
            ..b.occurrence(b.owner(spy), Some(spy))
        };
        prisoners::uncover(play, spy);
        triggers::happen(play, Happening::CoverBroken, &about);
    }
}

pub fn check(b: &Board, seat: Seat, spy: PieceId) {
    let is_own = b.owner(spy) == seat && b.is(spy, Mark::Undercover);
    let why = format_args!(
        "{} is not an undercover spy of {}'s.",
        b.title(spy),
        b.name(seat)
    );
    if b.require(rule::UNDERCOVER, is_own, why) {
        turn::in_phase(b, seat, Phase::Deploy);
        let why = |source| format!("{} keeps that cover from being broken.", b.title(source));
        b.cx.separately(|| b.cards_allow(Deed::BreakCover, b.of(spy), why));
    }
}

pub fn enact(play: &mut Play, seat: Seat, spy: PieceId) {
    phases::act_in(play, seat, Phase::Deploy);
    break_cover(play, spy, None);
}
