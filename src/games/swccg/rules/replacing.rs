//! Persona replacement, and converting an opponent's character.

use super::findings::{board, identify};
use super::{boarding, leaving, phases, turn, uniqueness};
use crate::ability::Trigger;
use crate::engine::{Gap, PieceId, Seat};
use crate::games::swccg::Play;
use crate::games::swccg::board::{Board, Query};
use crate::games::swccg::event::{Cause, Event};
use crate::games::swccg::info::rule;
use crate::games::swccg::moves::Deployment;
use crate::games::swccg::naming::Held;
use crate::games::swccg::pile::Zone;
use crate::games::swccg::printed::Kind;
use crate::games::swccg::table::{Bindings, Mark, Place};
use crate::games::swccg::vocabulary::{Deed, Figure, Phase, Topic};

/// The character in play that a `deploy` of another character on it would replace.
pub fn meant(b: &Board, deployment: &Deployment) -> Option<PieceId> {
    let kind = match &deployment.card {
        Held::Known(id) if b.place(*id).is_in_play() => return None,
        Held::Known(id) => b.face(*id).kind,
        Held::New(name) => b.cx.card(name).ok()?.front.kind,
    };
    let is_character = |id| b.face(id).kind == Kind::Character && b.place(id).is_in_play();
    (deployment.to).filter(|&to| kind == Kind::Character && is_character(to))
}

/// Whether a card could have been deployed on the character that it has passed to.
fn still_applies(b: &Board, card: PieceId, host: PieceId) -> Result<bool, Gap> {
    if b.is(card, Mark::Captive) || b.is(card, Mark::Completed) {
        return Ok(true);
    }
    let ways = b.face(card).on(Trigger::Deploy);
    if ways.clone().next().is_none() {
        let (title, host) = (b.title(card), b.title(host));
        return Err(Gap::judge(format!(
            "gavel does not know whether {title} can be on {host}."
        )));
    }
    let bound = Bindings {
        target: Some(host),
        ..Bindings::new(b.owner(card))
    };
    for selection in ways.filter_map(|it| it.target.as_ref()) {
        if b.takes(card, &bound, selection, host)? {
            return Ok(true);
        }
    }
    Ok(b.permitter(Deed::Carry, b.of(host).with(card))?.is_some())
}

/// Puts the new card in the place of the old, and loses what cannot pass to it.
fn swap(play: &mut Play, seat: Seat, old: PieceId, deployment: &Deployment) -> PieceId {
    let new = identify(play, seat, Zone::Hand, &deployment.card);
    let b = board(play);
    let is_own = b.owner(old) == seat;
    let place = match b.location(old) {
        Some(at) if !is_own => Place::At(at),
        _ => b.place(old),
    };
    let goes_undercover =
        (deployment.manner.undercover).unwrap_or(b.face(new).only_deploys_undercover());
    leaving::relocate(play, new, place, Cause::Placed);
    play.emit(Event::Replaced { old, new });
    let b = board(play);
    let load = b.load(new);
    let (kept, shed): (Vec<_>, Vec<_>) =
        load.partition(|&id| b.cx.known(still_applies(&b, id, new)) != Some(false));
    let keeps_cover =
        b.is(new, Mark::Undercover) && kept.iter().any(|&id| b.face(id).key == "undercover");
    if b.is(new, Mark::Undercover) != (goes_undercover || keeps_cover) {
        let (mark, on) = (Mark::Undercover, goes_undercover);
        play.emit(Event::Marked {
            piece: new,
            mark,
            on,
        });
    }
    for id in shed.into_iter().chain([old]) {
        leaving::relocate(play, id, Place::In(Zone::Lost), Cause::Placed);
    }
    new
}

pub fn check(b: &Board, seat: Seat, old: PieceId, deployment: &Deployment) {
    if !turn::in_phase(b, seat, Phase::Deploy) || !b.in_hand(seat, rule::DEPLOY, &deployment.card) {
        return;
    }
    let mut new = old;
    let held = b.cx.preview(b.table, |play| {
        new = identify(play, seat, Zone::Hand, &deployment.card);
    });
    let b = &Board::new(b.cx, &held);
    let (title, other) = (b.title(new), b.title(old));
    let why = format_args!("{title} is not one of {}'s cards.", b.name(seat));
    if !b.require(rule::DECK_SIDE, b.face(new).facts.side.seat() == seat, why) {
        return;
    }
    let is_allowed = b.cx.separately(|| {
        b.inquire(Deed::Deploy, &[new], Some(seat));
        b.inquire(Topic::Uniqueness, &[new, old], Some(seat));
        let why = format_args!("{other} is a captive, and cannot be replaced.");
        b.require(rule::REPLACEMENT, !b.is(old, Mark::Captive), why)
            && match b.owner(old) == seat {
                true => check_versions(b, old, new),
                false => check_conversion(b, seat, old, new),
            }
    });
    if !is_allowed {
        return;
    }
    let again = Deployment {
        card: Held::Known(new),
        pilot: None,
        ..*deployment
    };
    let table =
        b.cx.preview(b.table, |play| _ = swap(play, seat, old, &again));
    let there = Board::trying(b.cx, &table, new);
    b.cx.separately(|| uniqueness::check_personas(&there, new));
    if b.owner(old) == seat {
        b.cx.separately(|| check_restrictions(&there, new));
    }
    b.undecided(there.breakage());
}

fn check_versions(b: &Board, old: PieceId, new: PieceId) -> bool {
    let (title, other) = (b.title(new), b.title(old));
    let (was, is) = (b.face(old), b.face(new));
    let is_one_persona = was.facts.copies == Some(1)
        && (was.key == is.key || uniqueness::is_one_person(b, old, new));
    let differs = title != other || was.facts.traits != is.facts.traits;
    let why = format_args!("{title} is not another version of {other}.");
    let is_no_less = |figure| {
        let values = [old, new].map(|id| b.cx.known(b.figure(id, figure).value()));
        let [Some(needed), Some(own)] = values else {
            return false;
        };
        let why = format_args!("{title} has {figure} {own}, and {other} has {needed}.");
        b.require(rule::REPLACEMENT, own >= needed, why)
    };
    b.require(rule::REPLACEMENT, is_one_persona && differs, why)
        && is_no_less(Figure::Power)
        && is_no_less(Figure::Ability)
        && b.allow(
            rule::REPLACEMENT,
            format_args!("{title} replaces {other}, free."),
        )
}

fn check_conversion(b: &Board, seat: Seat, old: PieceId, new: PieceId) -> bool {
    let (title, other) = (b.title(new), b.title(old));
    let query = Query::side(seat, old).with(new);
    b.inquire(Deed::Deploy, &[old], Some(seat));
    let why = format_args!("No text lets {title} replace the opponent's {other}.");
    b.cx.known(b.permitter(Deed::Convert, query))
        .is_some_and(|it| b.require(rule::CONVERTING_CHARACTERS, it.is_some(), why))
        && b.cards_allow(Deed::Convert, query, |source| {
            format!("{} keeps {other} from being replaced.", b.title(source))
        })
}

/// The new version obeys every restriction on deploying but those of its location.
fn check_restrictions(b: &Board, new: PieceId) {
    let why = |source| boarding::barred(b, source, new);
    match b.cx.known(b.forbidder(Deed::Deploy, b.of(new))).flatten() {
        Some(source) if b.face(source).kind == Kind::Location => {
            let mut apart = Board::trying(b.cx, b.table, new);
            apart.in_play.retain(|&id| id != source);
            apart.cards_allow(Deed::Deploy, b.of(new), why);
        }
        Some(source) => _ = b.by_text(source, false, why(source)),
        None => {}
    }
    b.cards_allow(Deed::BeThere, b.of(new), why);
    if let Place::On(craft, role) = b.place(new) {
        boarding::check(b, new, craft, role);
    }
}

pub fn enact(play: &mut Play, seat: Seat, old: PieceId, deployment: &Deployment) {
    phases::act_in(play, seat, Phase::Deploy);
    if play.table().pieces[old].place.is_in_play() {
        swap(play, seat, old, deployment);
    }
}
