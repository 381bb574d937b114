//! Totals an action's destiny draws, and compares them with the number to beat.

use crate::engine::Gap;
use crate::games::swccg::board::{Board, Query};
use crate::games::swccg::info::rule;
use crate::games::swccg::number::Num;
use crate::games::swccg::table::{Invocation, Purpose};
use crate::games::swccg::tally::Tally;
use crate::games::swccg::vocabulary::{DestinyTest, Figure, Words};

/// The total, unless no draw was completed. `first` is the place of the action's first draw among
/// the table's, and `added` what its own text adds.
pub fn total(b: &Board, of: &Invocation, first: usize, added: Num) -> Option<Tally> {
    let (action, mut total) = (of.action(), Tally::default());
    let is_own = |purpose| matches!(purpose, Purpose::Test(it) if it.is_use_of(action));
    let draws = b
        .table
        .draws
        .iter()
        .skip(first)
        .filter(|it| is_own(it.purpose));
    for draw in draws.filter_map(|it| it.value.as_ref()) {
        b.rely_despite(&draw.unread);
        total.include("destiny", draw);
    }
    if total.lines.is_empty() {
        return None;
    }
    let by_responses = of.added.iter().map(|&(card, _, total)| (card, total));
    for (card, added) in [(action.card, added)].into_iter().chain(by_responses) {
        if added != Num::ZERO {
            total.add(b.title(card), added);
        }
    }
    let query = b.about_draws(action.seat, Purpose::Test(action));
    if b.is_shot(action) {
        let query = Query {
            aim: action.target,
            ..b.of_shot(action.card)
        };
        total = b.modify(total, query, Figure::TotalWeaponDestiny);
    }
    Some(b.modify(total, query, Figure::TotalDestiny).at_least_zero())
}

/// The total, if there is one, and whether it passes the test.
pub fn succeeds(
    b: &Board,
    of: &Invocation,
    test: &DestinyTest<Words>,
    first: usize,
) -> Result<(Option<Num>, bool), Gap> {
    let (action, scope) = (of.action(), b.scope_of(of));
    let added = test.add.as_ref().map(|it| scope.amount(it)).transpose()?;
    let Some(total) = total(b, of, first, added.unwrap_or_default()) else {
        b.allow(
            rule::EMPTY_RESERVE,
            "With no completed draw, the attempt fails.",
        );
        return Ok((None, false));
    };
    let against = match &test.against {
        Some(amount) => Tally::of("", scope.amount(amount)?),
        None => b.defense(action.target.unwrap_or(action.card)),
    };
    let (drawn, needed) = (total.value()?, against.value()?);
    let success = match (test.exactly, test.below) {
        (true, _) => drawn == needed,
        (_, true) => drawn < needed,
        _ => drawn > needed,
    };
    let (id, result) = match (b.is_shot(action), success) {
        (true, true) => (rule::DEFENSE, "it succeeds"),
        (true, false) => (rule::DEFENSE, "it misses"),
        (false, true) => (rule::CARD_TEXT, "it succeeds"),
        (false, false) => (rule::CARD_TEXT, "it fails"),
    };
    b.allow(
        id,
        format_args!("Total {total} against {against}: {result}."),
    );
    Ok((Some(drawn), success))
}
