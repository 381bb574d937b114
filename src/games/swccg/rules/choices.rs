//! The cards that a script has a player or chance select, and the answer to that.

use super::turn;
use crate::ability::select::Narrowed;
use crate::engine::{Gap, Seat};
use crate::games::swccg::board::{Board, Scope};
use crate::games::swccg::info::rule;
use crate::games::swccg::moves::Reply;
use crate::games::swccg::naming::Held;

use crate::games::swccg::table::{Ask, Place};
use crate::games::swccg::vocabulary::Selection;

/// The known cards that fit a selection, and how many of them it takes.
pub fn narrow<'a, 'e: 'a>(
    scope: Scope<'_, 'a, 'e>,
    selection: &Selection,
) -> Result<Narrowed, Gap> {
    let (b, mut fitting) = (scope.board, Vec::new());
    for id in b.pool(scope, selection)? {
        if b.can_be_aimed_at(scope, selection, id)? {
            fitting.push(id);
        }
    }
    selection.narrow(scope, fitting)
}

/// Whether the pile that it looks through could hold a card that nobody has named.
pub fn is_open_ended(b: &Board, selection: &Selection, you: Seat) -> bool {
    let pile = selection
        .pile(you)
        .and_then(|(seat, it)| Some((seat, Place::from(it).pile()?)));
    pile.is_some_and(|(seat, zone)| b.table.pile(seat, zone).has_unnamed())
}

/// What the waiting script could be given.
pub fn selectable(b: &Board) -> Option<Narrowed> {
    let (invocation, selection) = b.selection_in_question()?;
    narrow(b.scope_of(invocation), selection).ok()
}

/// Whether the cards fit is found as the script takes them.
pub fn check(b: &Board, by: Option<Seat>, reply: &Reply) {
    let is_asked = match (b.table.asked(), reply) {
        (Some(Ask::Word { by: asked, words }), Reply::Word(word)) => {
            Some(*asked) == by && words.contains(word)
        }
        (Some(Ask::Cards { by: asked }), Reply::Cards(_)) => *asked == by,
        _ => false,
    };
    let why = format_args!("That is not what is to be chosen. {}", turn::awaited(b));
    if !b.require(rule::CARD_TEXT, is_asked, why) {
        return;
    }
    let (Reply::Cards(cards), Some((invocation, selection))) = (reply, b.selection_in_question())
    else {
        return;
    };
    let Some(left) = b.cx.known(narrow(b.scope_of(invocation), selection)) else {
        return;
    };
    let (card, is_open_ended) = (
        invocation.card,
        is_open_ended(b, selection, invocation.bound.you),
    );
    let least = if selection.up_to {
        0
    } else {
        left.count.min(left.among.len())
    };
    let why = format_args!("{} takes {} here.", b.title(card), left.count);
    b.by_text(card, (least..=left.count).contains(&cards.len()), why);
    let is_there = |held: &Held| match held {
        Held::Known(id) => left.among.contains(id),
        Held::New(_) => is_open_ended,
    };
    b.by_text(
        card,
        cards.iter().all(is_there),
        "That is not a card that can be selected.",
    );
}
