//! Where each kind of card can be, and the places that have rules of their own on deploying.

use super::terms::Terms;
use crate::engine::PieceId;
use crate::games::swccg::board::Board;
use crate::games::swccg::info::rule;
use crate::games::swccg::number::Num;
use crate::games::swccg::printed::Kind;
use crate::games::swccg::table::{Mark, Place};
use crate::games::swccg::vocabulary::{Deed, Side};

/// A starfighter, or a starship that deploys and moves like one.
pub fn is_small_ship(b: &Board, card: PieceId) -> bool {
    b.face(card).kind == Kind::Starship
        && (!b.face(card).has("capital") || b.may(card, Deed::MoveLikeStarfighter))
}

/// A vehicle that can fly among the clouds.
pub fn is_airborne(b: &Board, card: PieceId) -> bool {
    let face = b.face(card);
    let kinds = ["cloud car", "patrol craft", "shuttle"];
    face.kind == Kind::Vehicle && kinds.iter().any(|it| face.has(it))
}

/// A docking bay, or a site with a docking bay's facilities.
pub fn is_bay(b: &Board, site: PieceId) -> bool {
    b.has(site, "docking bay") || b.face(site).key.ends_with("launch bay")
}

/// Where a card has to be, if it cannot be at this location by itself.
pub fn misfit(b: &Board, card: PieceId, at: PieceId) -> Option<&'static str> {
    let is = |name| b.has(at, name);
    let (fits, home) = match b.face(card).kind {
        Kind::Character => (is("site") && !b.is_trench(at), "a site, or aboard a craft"),
        // Only a Lift Tube needs nobody at its controls and is no creature.
        Kind::Vehicle if !is("exterior") && is("site") && b.may(card, Deed::MoveUnpiloted) => {
            (is("mobile"), "an interior mobile site")
        }
        Kind::Vehicle if is_airborne(b, card) => (
            is("exterior") || is("sector") && is("planet"),
            "an exterior site or a cloud sector",
        ),
        Kind::Vehicle => (is("exterior") && !b.is_trench(at), "an exterior site"),
        Kind::Starship if is("system") || is("sector") && is("space") => return None,
        Kind::Starship if is_small_ship(b, card) => (
            is("exterior") || is("sector"),
            "a system, a sector or an exterior site",
        ),
        Kind::Starship => (false, "a system or an asteroid sector"),
        Kind::Creature | Kind::Weapon | Kind::Device => (true, ""),
        _ => return None,
    };
    match b.is_holosite(at) {
        true => Some("a place that is no holosite"),
        false => (!fits).then_some(home),
    }
}

/// A character, craft or creature may deploy straight to this location.
pub fn check_arrival(b: &Board, card: PieceId, at: PieceId, with_pilot: bool) -> bool {
    let (face, title) = (b.face(card), b.title(card));
    if let Some(home) = misfit(b, card, at) {
        return b.forbid(rule::DEPLOY, format_args!("{title} deploys to {home}."));
    }
    let is_closed = b.is_trench(at) || b.has(at, "sector") && b.has(at, "mobile");
    if is_closed && !b.may(card, Deed::DeployDespiteRules) {
        let why = format_args!(
            "The rules of {} keep cards from deploying there.",
            b.title(at)
        );
        return b.forbid(rule::DEPLOY, why);
    }
    if !face.is_craft() {
        return true;
    }
    if b.has(at, "site") {
        let lands = face.kind == Kind::Vehicle || is_bay(b, at) || b.may(card, Deed::DeployToSite);
        let why = format_args!("{title} deploys to a system, a sector or a docking bay.");
        return b.require(rule::DEPLOY, lands, why);
    }
    let why = format_args!("{title} needs a pilot to deploy there: add with=PILOT.");
    b.require(rule::UNPILOTED, with_pilot || b.is_crewed(card), why)
}

/// The seat has a Force icon, presence or an undercover spy where the card arrives.
pub fn check_foothold(b: &Board, card: PieceId, at: PieceId) -> bool {
    let seat = b.owner(card);
    let present = b.any_of(&[
        &|| Ok(b.icons(seat, at).value()? > Num::ZERO),
        &|| Ok(b.has(card, "spy") || b.is(card, Mark::Undercover)),
        &|| Ok(b.has_undercover_spy(seat, at) && b.cx.apply(rule::UNDERCOVER)),
        &|| b.occupies(seat, at),
        &|| Ok(b.may(card, Deed::DeployWithoutPresence)),
    ]);
    let why = format_args!(
        "{} has neither a Force icon nor presence at {}.",
        b.name(seat),
        b.title(at)
    );
    b.cx.known(present)
        .is_some_and(|it| b.require(rule::DEPLOY_PRESENCE, it, why))
}

/// The rules of Dagobah, of Ahch-To and of the Hoth Energy Shield let a card deploy where it is.
pub fn check_local_rules(b: &Board, card: PieceId, at: PieceId, terms: &Terms) {
    let (face, title, there) = (b.face(card), b.title(card), b.title(at));
    let is_exempt = || b.may(card, Deed::DeployDespiteRules);
    if face.fights() && Side::of(b.owner(card)) == Side::Dark && b.is_shielded(at) {
        let why = format_args!("{there} is under the Hoth Energy Shield.");
        b.require(rule::ENERGY_SHIELD, is_exempt(), why);
    }
    let is_kept_out = match face.kind {
        Kind::Weapon | Kind::Device => b.place(card) == Place::At(at),
        _ => face.fights() || face.has("utinni effect"),
    };
    let secluded = b
        .namer(at)
        .filter(|&it| is_kept_out && b.face(it).has("secluded"));
    if let Some(planet) = secluded.and_then(|it| b.system(it)) {
        let name = planet.to_lowercase();
        let sends_it = |source| source == at || b.face(source).speaks_of(&name);
        let is_sent = face.is_restricted_by(&name) || terms.source.is_some_and(sends_it);
        let why = format_args!("No text lets {title} deploy to {planet}.");
        b.require(rule::SECLUDED, is_sent || is_exempt(), why);
    }
}
