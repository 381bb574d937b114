//! What a side must pay before it may pass in the damage segment.

use crate::engine::Seat;
use crate::games::swccg::board::Board;
use crate::games::swccg::info::rule;
use crate::games::swccg::number::Num;
use crate::games::swccg::vocabulary::Topic;

/// The seat has no hit card, no battle damage, and no attrition that a card must pay.
pub fn owes_nothing(b: &Board, seat: Seat) -> bool {
    let Some(standing) = b.standing_now() else {
        return true;
    };
    let (name, mut clear) = (b.name(seat), true);
    b.inquire(
        Topic::Forfeiting,
        &[&b.participants(seat)[..], &[standing.battle.location]].concat(),
        Some(seat),
    );
    for id in b.forfeitable(seat) {
        let why = format_args!("{} is hit and must be forfeited.", b.title(id));
        clear &=
            b.cx.known(b.is_hit(id))
                .is_some_and(|hit| !hit || b.forbid(rule::HIT, why));
    }
    clear &= b
        .cx
        .known(b.damage_left(&standing, seat))
        .is_some_and(|left| {
            let why = format_args!("{name} has {left} battle damage to pay, in Force or forfeits.");
            b.require(rule::BATTLE_DAMAGE, left == Num::ZERO, why)
        });
    let total = standing.attrition(seat).map_or(Num::ZERO, |it| it.total());
    clear &= match b.cx.known(b.attrition_owed(&standing, seat)) {
        Some(Some((left, id))) => b.forbid(
            rule::ATTRITION,
            format_args!(
                "{name} has {left} of {total} attrition to pay, and {} is not immune to {total}.",
                b.title(id)
            ),
        ),
        Some(None) => match b.attrition_left(&standing, seat) {
            Ok(left) if left > Num::ZERO => b.allow(
                rule::IMMUNITY,
                format_args!("{name} has no card left that must pay the other {left} attrition."),
            ),
            _ => true,
        },
        None => false,
    };
    clear
}
