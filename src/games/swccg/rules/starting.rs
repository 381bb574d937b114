//! Setting the game up, which is turn 0: the starting cards, and then the starting hands.

use super::findings::{board, identify};
use super::terms::Terms;
use super::{deploy, leaving, moment, offers, phases, piles, searching, triggers, turn};
use crate::ability::{Formulas, Trigger};
use crate::engine::{PieceId, Seat};
use crate::games::swccg::Play;
use crate::games::swccg::board::{Board, Query};
use crate::games::swccg::card::Face;
use crate::games::swccg::event::{Cause, Event, Flow};
use crate::games::swccg::info::rule;
use crate::games::swccg::moves::{Deployment, Verb};
use crate::games::swccg::naming::Held;
use crate::games::swccg::pile::Zone;
use crate::games::swccg::printed::Kind;
use crate::games::swccg::table::{Invocation, Place, Readiness, StartsAs, Step};
use crate::games::swccg::tally::Tally;
use crate::games::swccg::vocabulary::{Destination, Figure, Happening, Script};

/// The word that a card notes on the player who takes the first turn.
const GOES_FIRST: &str = "goes first";

/// What a card would start the game as, if it can.
pub fn starts_as(face: &Face) -> Option<StartsAs> {
    let has_text = face.on(Trigger::Start).next().is_some();
    match face.kind {
        Kind::Objective => Some(StartsAs::Objective),
        Kind::Location => Some(StartsAs::Location),
        Kind::Interrupt => (has_text || face.has("starting")).then_some(StartsAs::Interrupt),
        _ if face.has("starting effect") => Some(StartsAs::Effect),
        _ => has_text.then_some(StartsAs::Other),
    }
}

fn deployment(card: PieceId, to: Option<PieceId>) -> Deployment {
    Deployment {
        card: Held::Known(card),
        to,
        role: None,
        pilot: None,
        manner: Default::default(),
    }
}

fn free() -> Terms {
    Terms {
        free: true,
        ..Terms::default()
    }
}

/// Judges a move that is made while the game is set up, unless it is a part of a card's text or
/// answers one, and so is judged as usual. Says which it was.
pub fn check_move(b: &Board, seat: Seat, verb: &Verb) -> bool {
    match verb {
        Verb::Draw(count) => check_draw(b, seat, *count),
        Verb::Pass if b.offer_in_question().is_some() => {
            turn::check_pass(b, seat);
            check_declining(b);
        }
        Verb::Start(_) | Verb::Act(_) | Verb::Deploy(_) | Verb::Pass
            if !b.table.stack.is_empty() =>
        {
            return false;
        }
        Verb::Start(_) => return false,
        _ if b.table.stack.is_empty() => _ = b.forbid(rule::STARTING, turn::awaited(b)),
        _ => _ = b.not_now(rule::STARTING, turn::awaited(b)),
    }
    true
}

fn is_starting(b: &Board, seat: Seat) -> bool {
    let is_starting = b.table.players[seat.index()].start.readiness == Readiness::Starting;
    let why = format_args!("{} has already taken a starting hand.", b.name(seat));
    b.require(rule::STARTING, is_starting, why)
}

/// No Objective is known to be waiting in the seat's deck.
fn has_no_objective_left(b: &Board, seat: Seat) -> bool {
    let deck = b.table.pile(seat, Zone::Reserve).slots.iter().flatten();
    let is_left = !b.table.players[seat.index()]
        .start
        .has_location_or_objective()
        && deck.copied().any(|id| b.face(id).kind == Kind::Objective);
    let why = format_args!(
        "{}'s deck holds an Objective, which must start the game.",
        b.name(seat)
    );
    b.require(rule::STARTING, !is_left, why)
}

pub fn check(b: &Board, seat: Seat, held: &Held) {
    let (name, mut card) = (b.name(seat), PieceId(0));
    if !b.require(
        rule::STARTING,
        b.table.turn == 0,
        "The game has already begun.",
    ) || !is_starting(b, seat)
    {
        return;
    }
    let is_there = match held {
        Held::Known(id) => {
            b.owner(*id) == seat && matches!(b.place(*id), Place::In(Zone::Reserve | Zone::Hand))
        }
        Held::New(_) => b.table.pile(seat, Zone::Reserve).has_unnamed(),
    };
    let table =
        b.cx.preview(b.table, |play| card = reveal(play, seat, held).0);
    let then = Board::new(b.cx, &table);
    let (face, title) = (then.face(card), then.title(card));
    if !b.require(
        rule::STARTING,
        is_there,
        format_args!("{title} is not in {name}'s deck."),
    ) || !b.require(
        rule::DECK_SIDE,
        face.facts.side.seat() == seat,
        format_args!("{title} is not one of {name}'s cards."),
    ) {
        return;
    }
    let is_unread = !face.text.unread.is_empty() && face.on(Trigger::Start).next().is_none();
    let role = starts_as(face);
    if is_unread
        && role != Some(StartsAs::Location)
        && (role.is_some()
            || face
                .text
                .unread
                .iter()
                .any(|it| it.text.contains("start of game")))
    {
        then.for_judge_on(
            card,
            format_args!("gavel does not know how {title} starts a game."),
        );
    } else if role.is_none() {
        b.forbid(rule::STARTING, format_args!("{title} is no starting card."));
    }
    if let Some(role) = role.filter(|&it| is_due(b, seat, it)) {
        check_card(&then, seat, card, role);
    }
    b.undecided(then.breakage());
}

/// A player has one card of each kind. Only an Interrupt need wait for what is under way.
fn is_due(b: &Board, seat: Seat, role: StartsAs) -> bool {
    let (name, start) = (b.name(seat), &b.table.players[seat.index()].start);
    let (is_taken, what) = match role {
        StartsAs::Objective | StartsAs::Location => (
            start.has_location_or_objective(),
            "an Objective or a starting location".to_owned(),
        ),
        StartsAs::Other => (false, String::new()),
        _ => (start.played.contains(&role), format!("a {role}")),
    };
    if !b.require(
        rule::STARTING,
        !is_taken,
        format_args!("{name} already has {what}."),
    ) {
        return false;
    }
    match role {
        StartsAs::Interrupt if !b.table.stack.is_empty() => {
            b.not_now(rule::STARTING, turn::awaited(b))
        }
        StartsAs::Interrupt | StartsAs::Location => has_no_objective_left(b, seat),
        _ => true,
    }
}

fn check_card(b: &Board, seat: Seat, card: PieceId, role: StartsAs) {
    let title = b.title(card);
    if role == StartsAs::Location {
        return check_location(b, seat, card);
    }
    let has_text = b.face(card).on(Trigger::Start).next().is_some();
    if has_text && matches!(role, StartsAs::Interrupt | StartsAs::Other) {
        let is_met = !scripts(b, seat, card).is_empty();
        b.by_text(
            card,
            is_met || !b.cx.is_clear(),
            format_args!("The condition of {title} is not met."),
        );
    }
    let opponent = &b.table.players[seat.other().index()].start;
    if role == StartsAs::Interrupt && !opponent.has_location_or_objective() {
        let name = b.name(seat.other());
        b.cx.assume(format_args!(
            "{name} does not insist on starting an Objective or a location first."
        ));
    }
    b.allow(
        rule::STARTING,
        format_args!("{title} is {}'s {role}.", b.name(seat)),
    );
}

/// It must be one that could be deployed to an empty table.
fn check_location(b: &Board, seat: Seat, card: PieceId) {
    let (title, mut empty) = (b.title(card), b.table.clone());
    for id in b.cards() {
        empty.pieces[id].place = Place::Out;
    }
    for table in [&empty, b.table] {
        if b.cx.is_clear() {
            deploy::check_terms(
                &Board::new(b.cx, table),
                seat,
                &deployment(card, None),
                &free(),
                &|_, _, _| (),
            );
        }
    }
    let name = b.name(seat.other());
    match b.locations().find(|&at| b.face(at).key == b.face(card).key) {
        Some(at) if b.table.players[seat.other().index()].start.location == Some(at) => {
            b.cx.assume(format_args!("{name} has let {title} be converted."));
        }
        Some(_) => {
            let why = format_args!(
                "{title} should have come first, and then been converted by {name}'s."
            );
            b.for_judge(rule::STARTING, why);
        }
        None => {}
    }
    b.allow(
        rule::STARTING,
        format_args!("{title} is {}'s starting location.", b.name(seat)),
    );
}

/// The `start` abilities of a card that are this seat's, and whose conditions hold.
fn scripts(b: &Board, seat: Seat, card: PieceId) -> Vec<Invocation> {
    let begun = |script: &Script| {
        let invocation = Invocation::new(moment::action_of(b, card, script), None);
        let holds =
            b.cx.known(b.scope_of(&invocation).holds(script.when.as_ref()))?;
        holds.then_some(invocation)
    };
    let own = b
        .face(card)
        .on(Trigger::Start)
        .filter(|it| b.player(card, it) == seat);
    own.filter_map(begun).collect()
}

fn reveal(play: &mut Play, seat: Seat, held: &Held) -> (PieceId, StartsAs) {
    let card = identify(play, seat, Zone::Reserve, held);
    let role = starts_as(board(play).face(card)).unwrap_or(StartsAs::Other);
    let location = (role == StartsAs::Location).then_some(card);
    play.emit(Event::Started {
        seat,
        role,
        location,
    });
    (card, role)
}

/// Its text runs after whatever is under way, so that both players can reveal before either resolves.
pub fn enact(play: &mut Play, seat: Seat, held: &Held) {
    let (card, role) = reveal(play, seat, held);
    let scripts = scripts(&board(play), seat, card);
    let mut depth = 0;
    match role {
        StartsAs::Location => drop(deploy::carry_out(
            play,
            seat,
            &deployment(card, None),
            &free(),
        )),
        StartsAs::Interrupt => {
            leaving::relocate(play, card, Place::Playing, Cause::Played);
            let step = Step::Spent {
                card,
                to: Destination::Lost,
                is_fixed: false,
            };
            play.emit(Event::StepOpened { seat, step });
            depth = play.table().stack.len();
        }
        _ => {
            leaving::relocate(play, card, Place::Table, Cause::Deployed);
            triggers::happen_to(play, Happening::Deployed, card);
        }
    }
    for invocation in scripts {
        play.emit(Event::ScriptWaits { depth, invocation });
    }
}

/// What an Objective or a Starting Interrupt deploys is mandatory, unless its text says otherwise.
fn check_declining(b: &Board) {
    let Some((of, offer)) = b.offer_in_question() else {
        return;
    };
    let is_start = b
        .script(of.action())
        .is_some_and(|it| it.on == Trigger::Start);
    if !is_start || offer.selection.up_to || !b.cx.is_clear() {
        return;
    }
    let (scope, title) = (b.scope_of(of), b.title(of.card));
    let cards = b
        .pool(scope, &offer.selection)
        .unwrap_or_default()
        .into_iter();
    let mut cards = cards.filter(|&id| b.admits(scope, &offer.selection, id) == Ok(true));
    let can_go = |&card: &PieceId| {
        let mut places = [None].into_iter().chain(b.cards().map(Some));
        places.any(|to| {
            b.cx.would_allow(|| offers::check(b, of, offer, &Verb::Deploy(deployment(card, to))))
        })
    };
    match cards.find(can_go) {
        Some(card) => b.forbid(rule::STARTING, format_args!("{title} must deploy a card here, and {} can be deployed.", b.title(card))),
        None => b.for_judge(rule::STARTING, format_args!("{title} must deploy a card here. If it cannot, it is illegal and all that it did is undone.")),
    };
}

/// How many cards a seat draws as its starting hand.
fn starting_hand(b: &Board, seat: Seat) -> Tally {
    b.modify(
        b.usual("starting-hand"),
        Query::side(seat, None),
        Figure::StartingHand,
    )
    .at_least_zero()
}

/// A bare `draw` is read as one of 1, and here means the whole hand.
fn check_draw(b: &Board, seat: Seat, count: usize) {
    if !b.table.stack.is_empty() {
        b.not_now(rule::STARTING, turn::awaited(b));
    } else if is_starting(b, seat) && has_no_objective_left(b, seat) {
        let hand = starting_hand(b, seat);
        let why = format!("{} draws a starting hand of {hand}.", b.name(seat));
        match b.cx.known(hand.value()) {
            Some(size) if count == 1 || count == size.cards() => b.allow(rule::STARTING, why),
            Some(_) => b.forbid(rule::STARTING, why),
            None => false,
        };
    }
}

pub fn draw(play: &mut Play, seat: Seat) {
    if play.table().players[seat.index()].start.readiness == Readiness::Starting {
        play.emit(Event::Readied {
            seat,
            readiness: Readiness::Shuffling,
        });
        searching::shuffle(play, seat, Zone::Reserve);
    }
}

/// Draws a hand whose deck has been shuffled, or begins the first turn. Says whether it did either.
pub fn advance(play: &mut Play) -> bool {
    let b = board(play);
    let readiness = |seat: Seat| b.table.players[seat.index()].start.readiness;
    if let Some(seat) = Seat::BOTH
        .into_iter()
        .find(|&it| readiness(it) == Readiness::Shuffling)
    {
        let count = starting_hand(&b, seat).total().cards();
        piles::flow(play, seat, Flow::StartingHand, count);
        play.emit(Event::Readied {
            seat,
            readiness: Readiness::Ready,
        });
    } else if Seat::BOTH.map(readiness) == [Readiness::Ready; 2] {
        let noted = b
            .table
            .notes
            .iter()
            .rfind(|it| it.says(it.seat, None, GOES_FIRST));
        let first = noted.map_or(b.table.active, |it| it.seat);
        play.emit(Event::GameBegan { first });
        phases::begin_turn(play);
    } else {
        return false;
    }
    true
}
