//! Attacks by creatures, on them, and between them.

use itertools::Itertools;

use super::findings::board;
use super::prisoners::mark;
use super::{leaving, phases, piles, turn};
use crate::ability::Operation;
use crate::engine::{Gap, PieceId, Seat};
use crate::games::swccg::Play;
use crate::games::swccg::board::{Board, Query};
use crate::games::swccg::event::Event;
use crate::games::swccg::info::rule;
use crate::games::swccg::number::Num;
use crate::games::swccg::printed::Kind;
use crate::games::swccg::table::{Attack, Mark, Place, Purpose, Role, Step};
use crate::games::swccg::tally::Tally;
use crate::games::swccg::vocabulary::{Deed, Figure, Phase};

/// The cards that fight a creature: its prey, or else all that the seat has there.
fn party(b: &Board, seat: Seat, creature: PieceId, prey: Option<PieceId>) -> Vec<PieceId> {
    match (prey, b.location(creature)) {
        (Some(prey), _) => vec![prey],
        (None, Some(at)) => b.forces(seat, at).collect(),
        (None, None) => Vec::new(),
    }
}

pub fn check(b: &Board, seat: Seat, creature: PieceId, prey: Option<PieceId>) {
    let title = b.title(creature);
    let require = |holds, why: &str| b.require(rule::CREATURES, holds, why);
    let at = b
        .location(creature)
        .filter(|_| b.face(creature).kind == Kind::Creature);
    let Some(at) = at else {
        require(false, &format!("{title} is not a creature at a location."));
        return;
    };
    if !turn::in_phase(b, seat, Phase::Battle) {
        return;
    }
    let cards = party(b, seat, creature, prey);
    b.inquire(
        Deed::Battle,
        &[&cards[..], &[creature, at]].concat(),
        Some(seat),
    );
    let is_open = match prey {
        Some(prey) => {
            require(
                b.owner(creature) == seat,
                "A player makes only their own creatures attack.",
            ) && require(
                !b.is(creature, Mark::Attacked),
                &format!("{title} has already attacked this turn."),
            ) && (b.has_own_habits(creature)
                || require(
                    b.prey(creature).contains(&prey),
                    &format!("{title} cannot attack {}.", b.title(prey)),
                ))
        }
        None => {
            require(
                !b.is(at, Mark::Attacked),
                "A creature there has already been attacked this turn.",
            ) && require(
                cards.iter().any(|&id| b.is_present(id)),
                &format!("{} has nothing present with {title}.", b.name(seat)),
            )
        }
    };
    if !is_open {
        return;
    }
    let query = match prey {
        Some(prey) => Query::side(seat, prey).with(creature),
        None => Query::side(seat, creature),
    };
    b.cards_allow(Deed::Attack, query, |source| {
        format!("{} prevents that attack.", b.title(source))
    });
    if b.has_own_habits(creature) {
        let why =
            format_args!("The text of {title} may change whom it attacks, or with what result.");
        b.for_judge(rule::CREATURES, why);
    } else if let Some(&armed) = cards.iter().find(|&&id| b.is_armed(id)) {
        let why = format_args!(
            "{} is armed, and gavel does not play weapons in an attack.",
            b.title(armed)
        );
        b.for_judge(rule::CREATURES, why);
    }
    if let Some(prey) = prey.filter(|&it| {
        b.prey(creature)
            .filter(|&id| b.owner(id) == b.owner(it))
            .count()
            > 1
    }) {
        (b.cx).assume(format_args!(
            "{} was chosen at random from its side.",
            b.title(prey)
        ));
    }
}

pub fn enact(play: &mut Play, seat: Seat, creature: PieceId, prey: Option<PieceId>) {
    phases::act_in(play, seat, Phase::Battle);
    let spent = prey.map_or(board(play).location(creature), |_| Some(creature));
    (spent.into_iter()).for_each(|id| mark(play, id, Mark::Attacked, true));
    begin(play, seat, creature, prey);
}

/// Opens an attack and, above it, the draws that it needs.
fn begin(play: &mut Play, seat: Seat, creature: PieceId, prey: Option<PieceId>) {
    let b = board(play);
    let cards = party(&b, seat, creature, prey);
    let mut draws = Vec::new();
    for id in [creature].into_iter().chain(prey) {
        let count = usize::from(b.face(id).facts.ferocity_draws);
        draws.extend((count > 0).then(|| (b.owner(id), Purpose::Ferocity(id), count)));
    }
    let steers = |id| matches!(b.place(id).role(), Some(Role::Pilot | Role::Driver));
    let counts = |&&id: &&PieceId| b.face(id).fights() && (b.is_present(id) || steers(id));
    let ability = cards
        .iter()
        .filter(counts)
        .map(|&id| b.figure(id, Figure::Ability).value());
    let needed = b.cx.known(b.cx.option::<i64>("destiny-ability"));
    if let Some((ability, needed)) = b.cx.known(ability.sum::<Result<Num, Gap>>()).zip(needed)
        && ability >= Num::whole(needed.value)
    {
        draws.push((prey.map_or(seat, |id| b.owner(id)), Purpose::Attack, 1));
    }
    if prey.is_none() {
        draws.reverse();
    }
    let first = b.table.draws.len();
    let step = Step::Attack(Attack {
        creature,
        prey,
        first,
    });
    play.emit(Event::StepOpened { seat, step });
    for (seat, purpose, count) in draws.into_iter().rev() {
        piles::begin_draws(play, seat, purpose, count);
    }
}

/// Two creatures that meet attack each other at once, unless they are selective and of one kind.
pub fn begin_between_creatures(play: &mut Play) -> bool {
    let b = board(play);
    let are_at_odds = |&[one, other]: &[PieceId; 2]| {
        let are_kin = b.face(one).has("selective") && b.face(one).key == b.face(other).key;
        b.place(one) == b.place(other) && !are_kin
    };
    let Some([one, other]) = b.creatures().array_combinations().find(are_at_odds) else {
        return false;
    };
    let is_unknown = |id| b.cx.doubts_of(|| ferocity(&b, id, 0).value()).0.is_err();
    if is_unknown(one) || is_unknown(other) {
        let (one, other) = (b.title(one), b.title(other));
        let why = format_args!(
            "{one} and {other} attack each other, and a judge must say which is eaten."
        );
        b.for_judge(rule::CREATURES, why);
        return false;
    }
    begin(play, play.table().active, one, Some(other));
    true
}

fn add_draws(b: &Board, total: &mut Tally, purpose: Purpose, first: usize) {
    let draws = b
        .table
        .draws
        .iter()
        .skip(first)
        .filter(|it| it.purpose == purpose);
    for value in draws.filter_map(|it| it.value.as_ref()) {
        b.rely_despite(&value.unread);
        total.include("destiny", value);
    }
}

fn ferocity(b: &Board, creature: PieceId, first: usize) -> Tally {
    let (printed, found) = (
        b.face(creature).facts.ferocity,
        b.changes(b.of(creature), Figure::Ferocity),
    );
    let start = Tally::of("ferocity", printed.unwrap_or_default());
    let mut total = b.apply(start, &found, ..Operation::Add);
    if printed.is_none() && found.lowest(Operation::Set).is_none() {
        let why = format!(
            "No text that gavel reads gives {} its ferocity.",
            b.title(creature)
        );
        total.doubt(Some(Gap::judge(why)));
    }
    add_draws(b, &mut total, Purpose::Ferocity(creature), first);
    b.apply(total, &found, Operation::Add..).at_least_zero()
}

/// Compares the totals, and loses what is defeated.
pub fn finish(
    play: &mut Play,
    seat: Seat,
    Attack {
        creature,
        prey,
        first,
    }: Attack,
) {
    play.emit(Event::StepClosed);
    let b = board(play);
    let is_there = |id| matches!(b.place(id), Place::At(_) | Place::On(..));
    if !is_there(creature) || prey.is_some_and(|id| !is_there(id)) {
        return;
    }
    let mut own = ferocity(&b, creature, first);
    let rival = prey.filter(|&id| b.face(id).kind == Kind::Creature);
    let mut theirs = rival.map_or_else(Tally::default, |id| ferocity(&b, id, first));
    if rival.is_none() {
        for id in party(&b, seat, creature, prey)
            .into_iter()
            .filter(|&id| b.is_present(id))
        {
            theirs.include(b.title(id), &b.figure(id, Figure::Power));
        }
        add_draws(&b, &mut theirs, Purpose::Attack, first);
    }
    if prey.is_none() {
        own.include("defense value", &b.defense(creature));
    }
    let why = format_args!("{} has {own} against {theirs}.", b.title(creature));
    b.allow(rule::CREATURES, why);
    b.cx.known(own.value().and(theirs.value()));
    let (own, theirs) = (own.total(), theirs.total());
    let (loses, wins) = match rival {
        Some(_) => (own <= theirs, own >= theirs),
        None => (prey.is_none() && theirs > own, own > theirs),
    };
    for id in (prey.filter(|_| wins).into_iter()).chain(loses.then_some(creature)) {
        leaving::lose_to(play, id, Some(creature).filter(|&it| it != id));
    }
}
