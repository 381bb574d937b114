//! Deploying cards from hand.

use super::findings::{board, identify};
use super::terms::{Also, Terms};
use super::{boarding, effects, leaving, phases, piles, triggers, turn, uniqueness};
use crate::ability::Trigger;
use crate::engine::{PieceId, Seat};
use crate::games::swccg::board::Board;
use crate::games::swccg::event::Cause;
use crate::games::swccg::info::rule;
use crate::games::swccg::moves::Deployment;
use crate::games::swccg::naming::Held;
use crate::games::swccg::number::Num;
use crate::games::swccg::pile::Zone;
use crate::games::swccg::printed::Kind;
use crate::games::swccg::table::{Action, Invocation, Place, Role, Table};
use crate::games::swccg::tally::Tally;
use crate::games::swccg::vocabulary::{Deed, Figure, Happening, Phase, Topic};
use crate::games::swccg::{Cx, Play};

/// Puts the card on the table, then any pilot that comes with it.
fn set_down(play: &mut Play, seat: Seat, deployment: &Deployment) -> Vec<PieceId> {
    let card = identify(play, seat, Zone::Hand, &deployment.card);
    let b = board(play);
    let host = deployment.to.filter(|&to| {
        let apart = to != card && !b.table.carriers(to).any(|it| it == card);
        apart && b.place(to).is_in_play() && b.face(card).kind != Kind::Location
    });
    let place = host.map_or(Place::Table, |host| {
        boarding::place_on(&b, card, host, deployment.role)
    });
    leaving::relocate(play, card, place, Cause::Deployed);
    let pilot = deployment
        .pilot
        .as_ref()
        .map(|it| identify(play, seat, Zone::Hand, it));
    let pilot = pilot.filter(|&id| !play.table().pieces[id].place.is_in_play());
    if let Some(pilot) = pilot {
        leaving::relocate(
            play,
            pilot,
            Place::On(card, Some(Role::Pilot)),
            Cause::Deployed,
        );
    }
    [card].into_iter().chain(pilot).collect()
}

/// The table as one of the cards that have been set down arrives on it: after its craft, and
/// before its pilot.
fn arrival<'a, 'e: 'a>(
    cx: &'a Cx<'e>,
    table: &'a Table,
    cards: &[PieceId],
    card: PieceId,
) -> Board<'a, 'e> {
    let mut there = Board::trying(cx, table, card);
    there
        .in_play
        .retain(|id| *id == cards[0] || !cards.contains(id));
    there
}

/// What a card costs to deploy to a location, whether or not it may go there.
pub fn cost_at(b: &Board, seat: Seat, card: Held, at: PieceId) -> Tally {
    let deployment = Deployment {
        card,
        to: Some(at),
        role: None,
        pilot: None,
    };
    let mut cards = Vec::new();
    let table =
        b.cx.preview(b.table, |play| cards = set_down(play, seat, &deployment));
    Board::trying(b.cx, &table, cards[0]).deploy_cost(cards[0])
}

/// What each player must use for a card that has been set down, its owner first.
fn due(b: &Board, card: PieceId, terms: &Terms) -> [Tally; 2] {
    let (mut cost, query) = (terms.price(b, b.deploy_cost(card)), b.of(card));
    let is_reset = terms.free || cost.lines.iter().any(|line| line.resets);
    let shared = match is_reset {
        true => Tally::default(),
        false => b.modify(Tally::default(), query, Figure::OpponentsDeployCost),
    };
    let surcharge = b
        .modify(Tally::default(), query, Figure::DeploySurcharge)
        .at_least_zero();
    if !surcharge.lines.is_empty() || surcharge.doubt.is_some() {
        cost.include("as a separate cost", &surcharge);
    }
    [cost, shared.at_least_zero()]
}

/// Why the move may be meant as something other than a deployment, which gavel does not play.
fn other_rule(
    b: &Board,
    after: &Table,
    seat: Seat,
    deployment: &Deployment,
    card: PieceId,
) -> Option<&'static str> {
    let there = Board::new(b.cx, after);
    let (face, to) = (
        there.face(card),
        deployment.to.filter(|&to| b.owner(to) == seat)?,
    );
    let is_on_table = |id| b.owner(id) == seat && b.face(id).key == face.key;
    let is_transfer = match deployment.card {
        Held::Known(id) => b.place(id).is_in_play(),
        Held::New(_) => {
            let is_unheld =
                !b.table.pile(seat, Zone::Hand).has_unnamed() || face.facts.copies == Some(1);
            is_unheld && b.cards().any(is_on_table)
        }
    };
    match (face.kind, b.face(to).kind) {
        (Kind::Weapon | Kind::Device, _) if is_transfer && b.face(to).fights() => {
            Some("gavel does not play transferring a weapon or device.")
        }
        (Kind::Character, Kind::Character)
            if there.face(to).key == face.key || uniqueness::shares_a_persona(&there, card, to) =>
        {
            Some("gavel does not play persona replacement.")
        }
        _ => None,
    }
}

pub fn check(b: &Board, seat: Seat, deployment: &Deployment) {
    let mut cards = Vec::new();
    let table =
        b.cx.preview(b.table, |play| cards = set_down(play, seat, deployment));
    if let Some(why) = other_rule(b, &table, seat, deployment, cards[0]) {
        b.for_judge(rule::DEPLOY, why);
        return;
    }
    let (react, first) = (
        b.react_location(seat),
        arrival(b.cx, &table, &cards, cards[0]),
    );
    let is_timely = || match react {
        Some(_) => turn::has_say(b, seat),
        None => turn::in_phase(b, seat, Phase::Deploy),
    };
    let mut held = [&deployment.card].into_iter().chain(&deployment.pilot);
    let is_held = || held.all(|card| b.in_hand(seat, rule::DEPLOY, card));
    if !first.unless_unread(Topic::Timing(Deed::Deploy), (seat, &cards), is_timely)
        || !first.unless_unread(Topic::Fetch, (seat, &cards), is_held)
    {
        return;
    }
    check_terms(b, seat, deployment, &Terms::default(), &|_, _, _| ());
}

/// Judges all but the moment, and whether the card is in hand.
pub fn check_terms(b: &Board, seat: Seat, deployment: &Deployment, terms: &Terms, also: Also) {
    let mut cards = Vec::new();
    let table =
        b.cx.preview(b.table, |play| cards = set_down(play, seat, deployment));
    let react = b.react_location(seat).filter(|_| terms.source.is_none());
    let arrivals: Vec<_> = cards
        .iter()
        .map(|&card| (card, arrival(b.cx, &table, &cards, card)))
        .collect();
    for &(card, ref there) in &arrivals {
        let own = there.face(card).facts.side.seat() == seat;
        let why = format_args!(
            "{} is not one of {}'s cards.",
            there.title(card),
            b.name(seat)
        );
        if !b.require(rule::DECK_SIDE, own, why)
            || !there.unless_unread(Topic::Uniqueness, (seat, &[card]), || {
                uniqueness::check(there, card)
            })
        {
            return;
        }
        b.cx.separately(|| check_place(there, card, cards.len() > 1));
        if let Some(at) = react {
            b.cx.separately(|| check_react(there, card, at));
        }
        also(there, card, there.of(card));
        b.undecided(there.breakage());
    }
    let mut owed = [Num::ZERO; 2];
    for &(card, ref there) in &arrivals {
        let [cost, shared] = due(there, card, terms);
        if let Some((own, theirs)) = b.cx.known(cost.value()).zip(b.cx.known(shared.value())) {
            b.allow(
                rule::DEPLOY,
                format_args!("{} deploys for {cost}.", there.title(card)),
            );
            owed = [owed[0] + own, owed[1] + theirs];
        }
    }
    if b.cx.is_clear() {
        piles::can_use(b, seat, owed[0]);
        piles::can_use(b, seat.other(), owed[1]);
    }
}

fn check_react(b: &Board, card: PieceId, at: PieceId) {
    let may = b.location(card) == Some(at) && b.may(card, Deed::ReactByDeploying);
    b.require(
        rule::REACT,
        may,
        format_args!("No text lets {} deploy there as a react.", b.title(card)),
    );
}

fn check_place(b: &Board, card: PieceId, with_pilot: bool) {
    let (face, title) = (b.face(card), b.title(card));
    for deed in [Deed::Deploy, Deed::BeThere] {
        b.cards_allow(deed, b.of(card), |source| boarding::barred(b, source, card));
    }
    if face.kind != Kind::Location && b.location(card).is_some_and(|at| b.has(at, "secluded")) {
        b.for_judge(
            rule::DEPLOY,
            "That place has deployment rules of its own, which gavel lacks.",
        );
    }
    let on_opponent = b
        .host(card)
        .is_some_and(|it| b.owner(it) != b.owner(card) && b.face(it).fights());
    if face.kind == Kind::Device && on_opponent {
        b.for_judge(rule::DEPLOY, format_args!("Most devices go only on their owner's cards, and gavel cannot tell whether {title} is an exception."));
    }
    match (face.kind, b.place(card)) {
        (Kind::Interrupt, _) => b.forbid(rule::DEPLOY, "An Interrupt is played, not deployed."),
        (Kind::Location, _) if face.facts.system.is_none() || face.has("sector") => b.for_judge(
            rule::DEPLOY,
            format_args!("gavel does not know where {title} may go."),
        ),
        (Kind::Location, _) => true,
        (_, Place::At(at)) if face.fights() => {
            check_terrain(b, card, at, with_pilot) && check_foothold(b, card, at)
        }
        (_, Place::On(craft, role)) if face.fights() => {
            boarding::check(b, card, craft, role)
                && b.location(craft)
                    .is_none_or(|at| check_foothold(b, card, at))
        }
        _ if face.fights() => b.forbid(
            rule::DEPLOY,
            format_args!("{title} needs at=LOCATION or on=CRAFT."),
        ),
        _ if face.on(Trigger::Deploy).next().is_none() => b.for_judge(
            rule::DEPLOY,
            format_args!("gavel does not know how {title} deploys."),
        ),
        _ => b.cx.known(b.way_to_deploy(card)).is_some_and(|way| {
            b.by_text(
                card,
                way.is_some(),
                format_args!("{title} does not deploy there."),
            )
        }),
    };
}

fn check_terrain(b: &Board, card: PieceId, at: PieceId, with_pilot: bool) -> bool {
    let (face, title) = (b.face(card), b.title(card));
    if b.has(at, "sector") && face.is_craft() {
        return b.for_judge(
            rule::DEPLOY,
            "gavel does not know which craft may be at a sector.",
        );
    }
    let small = !face.has("capital") || b.may(card, Deed::MoveLikeStarfighter);
    let (fits, place) = match face.kind {
        Kind::Character => (b.has(at, "site"), "a site, or aboard a craft"),
        Kind::Vehicle if b.may(card, Deed::MoveUnpiloted) => (b.has(at, "site"), "a site"),
        Kind::Vehicle => (b.has(at, "exterior"), "an exterior site"),
        _ if small => (
            b.has(at, "system") || b.has(at, "docking bay"),
            "a system or a docking bay",
        ),
        _ => (b.has(at, "system"), "a system"),
    };
    let flies = !b.has(at, "system") || with_pilot || b.is_crewed(card);
    b.require(
        rule::DEPLOY,
        fits,
        format_args!("{title} deploys to {place}."),
    ) && b.require(
        rule::UNPILOTED,
        flies,
        format_args!("{title} needs a pilot to deploy to a system: add with=PILOT."),
    )
}

/// The seat has a Force icon or presence where the card arrives.
fn check_foothold(b: &Board, card: PieceId, at: PieceId) -> bool {
    let seat = b.owner(card);
    let present = b.any_of(&[
        &|| Ok(b.icons(seat, at).value()? > Num::ZERO),
        &|| Ok(b.has(card, "spy")),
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

pub fn enact(play: &mut Play, seat: Seat, deployment: &Deployment) {
    phases::act_in(play, seat, Phase::Deploy);
    carry_out(play, seat, deployment, &Terms::default());
}

/// Returns the cards that were deployed.
pub fn carry_out(
    play: &mut Play,
    seat: Seat,
    deployment: &Deployment,
    terms: &Terms,
) -> Vec<PieceId> {
    let cards = set_down(play, seat, deployment);
    let priced = |&card: &PieceId| {
        let there = arrival(play.cx, play.table(), &cards, card);
        (
            card,
            due(&there, card, terms),
            there.way_to_deploy(card).ok().flatten(),
        )
    };
    let priced: Vec<_> = cards.iter().map(priced).collect();
    for (_, [own, theirs], _) in &priced {
        piles::spend(play, seat, own.total());
        piles::spend(play, seat.other(), theirs.total());
    }
    for (card, _, way) in priced.into_iter().rev() {
        triggers::happen_to(play, Happening::Deployed, card);
        if let Some((script, bound, _)) = way {
            let action = Action {
                seat,
                card,
                ability: script.id,
                target: bound.target,
                to: None,
            };
            let invocation = Invocation::new(action, None);
            if !script.ops.is_empty() {
                triggers::queue(play, invocation.clone());
            }
            effects::pay_other_costs(play, &invocation, script);
        }
    }
    cards
}
