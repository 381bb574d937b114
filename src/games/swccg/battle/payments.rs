//! The sheet of ways to pay.

use std::collections::HashMap;

use itertools::Itertools;

use super::many_ways::Selection;
use super::sheet::row;
use super::totals::Standing;
use super::ways::{Debt, Debtor, Set, Way};
use crate::ability::Changes;
use crate::engine::{Gap, PieceId, Row, Seat, Sheet};
use crate::games::swccg::board::Board;
use crate::games::swccg::number::Num;
use crate::games::swccg::table::{Place, Stage};
use crate::games::swccg::vocabulary::{Deed, Figure};

/// The most ways to pay that are listed.
const LISTED: usize = 50;

/// For each side that owes something, the minimal ways to pay it.
pub fn ways_to_pay(board: &Board) -> Vec<Sheet> {
    let standing = board.standing_now();
    let Some(standing) = standing.filter(|it| it.battle.stage == Stage::Damage) else {
        return Vec::new();
    };
    let sheets = standing.battle.seats().map(|seat| Sheet {
        title: format!("Ways for {} to pay", board.name(seat)),
        rows: board
            .reliable(|| way_rows(board, &standing, seat))
            .unwrap_or_else(|gap| vec![row("unknown", gap.verdict(), gap.why())]),
    });
    sheets
        .into_iter()
        .filter(|it| !it.rows.is_empty())
        .collect()
}

fn way_rows(board: &Board, standing: &Standing, seat: Seat) -> Result<Vec<Row>, Gap> {
    let cards = board.forfeitable(seat);
    if cards.len() > Set::BITS as usize {
        return Err(Gap::judge("There are too many ways to list."));
    }
    let debt = debt(board, standing, seat, &cards)?;
    let values = cards
        .iter()
        .map(|&id| board.figure(id, Figure::Forfeit).value());
    let values: Vec<_> = values.try_collect()?;
    let order_matters =
        board.effects().has(Changes::Figure(Figure::Forfeit)) || board.may_be_canceled();
    let mut memory = HashMap::new();
    let mut value = |index, gone| match order_matters && gone != 0 {
        true => *(memory.entry((index, gone)))
            .or_insert_with(|| value_without(board, &cards, index, gone)),
        false => values[index],
    };
    let Selection {
        mut ways,
        others,
        is_complete,
    } = match debt.minimal_ways(&mut value) {
        Some(ways) => Selection {
            ways,
            others: 0,
            is_complete: true,
        },
        None => debt.best_ways(&values, value),
    };
    ways.retain(|way| way.force > 0 || !way.forfeits.is_empty());
    let listed = ways.iter().take(LISTED).enumerate();
    let mut rows: Vec<_> = listed
        .map(|(n, way)| way_row(board, &cards, n, way))
        .collect();
    let others = others + ways.len().saturating_sub(LISTED);
    if others > 0 || !is_complete {
        let bound = if is_complete { "" } else { "at least " };
        rows.push(row(
            "more",
            format!("{bound}{others}"),
            "other ways, counting copies of a card as one",
        ));
    }
    Ok(rows)
}

fn debt(board: &Board, standing: &Standing, seat: Seat, cards: &[PieceId]) -> Result<Debt, Gap> {
    let attrition = board.attrition_left(standing, seat)?;
    let debtor = |(index, &id): (usize, &PieceId)| {
        let aboard = cards.iter().positions(|&other| board.is_aboard(other, id));
        let is_twin = |&other: &PieceId| {
            std::ptr::eq(board.face(other), board.face(id)) && board.table.alike(other, id)
        };
        Ok::<_, Gap>(Debtor {
            pays_attrition: !board.may_not(id, Deed::SatisfyAttrition),
            hit: board.is_hit(id)?,
            spared: attrition == Num::ZERO || board.is_spared(standing, id)?,
            aboard: aboard.map(|index| 1 << index).sum(),
            twin: cards[..index].iter().rposition(is_twin),
        })
    };
    Ok(Debt {
        cards: cards.iter().enumerate().map(debtor).try_collect()?,
        damage: board.damage_left(standing, seat)?,
        attrition,
    })
}

/// A card's forfeit value once some of the others have left the table.
fn value_without(board: &Board, cards: &[PieceId], index: usize, gone: Set) -> Num {
    let is_gone = |id| (cards.iter().position(|&it| it == id)).is_some_and(|n| gone & 1 << n != 0);
    let mut table = board.table.clone();
    for id in board.cards() {
        if is_gone(id) || board.table.carriers(id).any(is_gone) {
            table.pieces[id].place = Place::Out;
        }
    }
    (Board::new(board.cx, &table).figure(cards[index], Figure::Forfeit)).total()
}

fn way_row(board: &Board, cards: &[PieceId], n: usize, way: &Way) -> Row {
    let forfeits = way.forfeits.iter();
    let steps = (forfeits.clone())
        .map(|&(index, _)| format!("forfeit {}", board.table.pieces.notation(cards[index])))
        .chain((way.force > 0).then(|| format!("lose {}", way.force)));
    let sums = forfeits
        .map(|&(index, value)| format!("{} {value}", board.title(cards[index])))
        .chain((way.force > 0).then(|| format!("{} Force", way.force)));
    row(
        (n + 1).to_string(),
        itertools::join(steps, ", then "),
        itertools::join(sums, " + "),
    )
}
