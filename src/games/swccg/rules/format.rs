//! Holds the cards of a game to its format.

use itertools::Itertools;

use crate::engine::Name;
use crate::games::swccg::board::Board;
use crate::games::swccg::deck::format::Format;
use crate::games::swccg::info::rule;
use crate::games::swccg::moves::{Move, Verb};
use crate::games::swccg::naming::Held;

/// Refuses to bring in a card that the format bars, and flags any that is on the table.
pub fn check(b: &Board, mv: &Move) {
    let name = b.cx.setup().format.as_deref().filter(|it| !it.is_empty());
    let Some(Ok(Some(format))) = name.map(|it| Format::named(b.cx, it)) else {
        return;
    };
    let fault = |name: &Name| {
        let row = &b.cx.card(name).ok()?.row;
        let why = format.bars(&row.id)?;
        Some(format!("{} {why} in the format {}", row.title, format.name))
    };
    let brought = match mv {
        Move::Seat(_, Verb::Deploy(it)) => [&it.card].into_iter().chain(&it.pilot).collect(),
        Move::Seat(_, Verb::Act(it)) => vec![&it.card],
        _ => Vec::new(),
    };
    let brought = brought.into_iter().filter_map(|card| match card {
        Held::Known(id) => (!b.place(*id).is_in_play()).then(|| b.table.pieces.name(*id)),
        Held::New(name) => Some(name),
    });
    for fault in brought.filter_map(fault) {
        b.forbid(rule::FORMAT, format_args!("{fault}."));
    }
    for fault in b
        .cards()
        .filter_map(|id| fault(b.table.pieces.name(id)))
        .unique()
    {
        (b.cx).assume(format_args!(
            "The position is taken as stated, although {fault}."
        ));
    }
    if format.has_own_rules {
        let name = &format.name;
        (b.cx).assume(format_args!(
            "The special rules of play of {name} change nothing here."
        ));
    }
}
