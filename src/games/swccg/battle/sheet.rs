//! The battle sheet.

use super::totals::Standing;

use crate::engine::{Gap, Row, Seat, Sheet};
use crate::games::swccg::board::Board;
use crate::games::swccg::number::Num;
use crate::games::swccg::table::{Immunity, Mark, Stage};
use crate::games::swccg::tally::Tally;
use crate::games::swccg::vocabulary::Deed;

pub fn row(label: impl Into<String>, value: impl ToString, source: impl Into<String>) -> Row {
    Row {
        label: label.into(),
        value: value.to_string(),
        source: source.into(),
    }
}

fn known(label: &str, value: Result<impl ToString, Gap>, source: &str) -> Row {
    match value {
        Ok(value) => row(label, value, source),
        Err(gap) => row(label, gap.verdict(), gap.why()),
    }
}

/// A sum's lines, then its total.
fn worked(board: &Board, label: &str, tally: &Tally) -> Vec<Row> {
    let lines = tally.lines.iter().map(|line| match line.resets {
        true => row(
            format!("  {}", line.label),
            format!("={}", line.value),
            line.source.to_string(),
        ),
        false => row(
            format!("  {}", line.label),
            line.value.signed(),
            line.source.to_string(),
        ),
    });
    lines
        .chain([known(
            label,
            board.reliable(|| {
                board.rely_despite(&tally.unread);
                tally.value()
            }),
            "",
        )])
        .collect()
}

/// One sheet for each side of the latest battle, the initiator's first.
pub fn battle_sheets(board: &Board) -> Vec<Sheet> {
    let Some(standing) = board.standing_now() else {
        return Vec::new();
    };
    let place = board.title(standing.battle.location);
    let state = match standing.battle.stage {
        Stage::Over => " (over)",
        Stage::Damage => "",
        _ => " (as things stand)",
    };
    let sheet = |seat| Sheet {
        title: format!("Battle at {place}: {}{state}", board.name(seat)),
        rows: side_rows(board, &standing, seat),
    };
    standing.battle.seats().map(sheet).into()
}

fn side_rows(board: &Board, standing: &Standing, seat: Seat) -> Vec<Row> {
    let mut rows = match standing.destiny(seat) {
        Some(destiny) => worked(board, "total battle destiny", &destiny),
        None => vec![row("total battle destiny", "none", "no completed draw")],
    };
    rows.extend(worked(board, "total power", &standing.power(seat)));
    let (own, theirs) = (standing.power(seat), standing.power(seat.other()));
    let powers = format!("power {} against {}", own.total(), theirs.total());
    let result = board
        .reliable(|| standing.winner())
        .map(|winner| match winner {
            Some(winner) if winner == seat => "wins",
            Some(_) => "loses",
            None => "tie",
        });
    rows.push(known("result", result, &powers));
    let damage = board
        .reliable(|| standing.margin(seat.other()))
        .map(Num::at_least_zero);
    rows.push(known(
        "battle damage",
        damage,
        "the loser's shortfall in power",
    ));
    match standing.attrition(seat) {
        Some(attrition) => rows.extend(worked(board, "attrition", &attrition)),
        None => rows.push(row(
            "attrition",
            "none",
            "the opponent has no battle destiny",
        )),
    }
    rows.extend(card_rows(board, standing, seat));
    let account = standing.battle.accounts[seat.index()];
    rows.push(row(
        "forfeited",
        account.forfeited,
        "pays attrition and damage",
    ));
    rows.push(row("Force lost", account.lost, "pays damage only"));
    let owed = board.reliable(|| board.attrition_owed(standing, seat));
    let owed = owed.map(|owed| owed.map_or(Num::ZERO, |(left, _)| left));
    rows.push(known("attrition owed", owed, ""));
    rows.push(known(
        "damage owed",
        board.reliable(|| board.damage_left(standing, seat)),
        "",
    ));
    rows
}

fn card_rows(board: &Board, standing: &Standing, seat: Seat) -> Vec<Row> {
    let mut rows = Vec::new();
    for id in board.participants(seat) {
        let title = board.title(id);
        if board.is(id, Mark::Hit) {
            rows.push(row(format!("  {title}"), "hit", "must be forfeited"));
        }
        let spared = board.reliable(|| board.is_spared(standing, id));
        let immunity = match (board.judged_immunity(standing, id), &spared) {
            (Ok(Immunity::None), Ok(false)) => continue,
            (Ok(Immunity::None), _) if board.may_not(id, Deed::SatisfyAttrition) => {
                "cannot pay attrition".to_owned()
            }
            (Ok(Immunity::None), _) => "sheltered by its craft".to_owned(),
            (Ok(Immunity::Below(limit)), _) => format!("immunity < {limit}"),
            (Ok(immunity), _) => format!("immunity: {immunity}"),
            (Err(_), _) => String::new(),
        };
        let spared = spared.map(|spared| if spared { "immune" } else { "not immune" });
        rows.push(known(&format!("  {title}"), spared, &immunity));
    }
    rows
}
