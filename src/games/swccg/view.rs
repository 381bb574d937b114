//! The table, for `gavel show`.

use super::battle::battle_sheets;
use super::board::Board;
use super::pile::Zone;
use super::printed::Kind;
use super::table::{Immunity, Mark, Place};
use super::vocabulary::Figure;
use super::{Swccg, describe, rules};
use crate::engine::{Awaited, Facts, Pending, PieceId, PieceView, Ruleset, Seat, View};

pub fn view(b: &Board) -> View {
    let loser = b.table.drained_of_life();
    let is_shown = |id| !b.table.pieces.name(id).is_hidden();
    let out = (b.table.laid_out()).filter(|&(id, it)| !it.place.is_in_play() && is_shown(id));
    let piles = Seat::BOTH
        .into_iter()
        .flat_map(|seat| Zone::ALL.map(|zone| b.table.pile(seat, zone)));
    let held = piles.flat_map(|pile| pile.slots.iter().flatten().copied());
    let (mut cards, mut out) = (
        Vec::from_iter(b.cards()),
        Vec::from_iter(out.map(|it| it.0)),
    );
    for ids in [&mut cards, &mut out] {
        ids.sort_by_key(|&id| b.table.pieces.new_number(id));
    }
    // Locations are shown as they lie.
    let mut row = b.locations();
    for id in cards
        .iter_mut()
        .filter(|id| b.face(**id).kind == Kind::Location)
    {
        *id = row.next().unwrap_or(*id);
    }
    let pieces = cards.into_iter().chain(held).chain(out);
    let battle = b.table.fight().map(|it| it.stage.segment().to_owned());
    View {
        clock: Swccg::clock(b.table),
        facts: Vec::from_iter(battle.map(|stage| ("battle".to_owned(), stage))),
        seats: Seat::BOTH.map(|seat| seat_facts(b, seat)).into(),
        pieces: pieces.map(|id| piece(b, id)).collect(),
        pending: pending(b),
        awaited: loser.is_none().then(|| Awaited {
            seat: b.table.to_act(),
            text: rules::awaited(b),
        }),
        sheets: battle_sheets(b),
        outcome: loser.map(|it| {
            format!(
                "{} wins: {} has no Life Force.",
                b.name(it.other()),
                b.name(it)
            )
        }),
    }
}

fn seat_facts(b: &Board, seat: Seat) -> Facts {
    let count = |zone: Zone| {
        let count = b.table.pile(seat, zone).count();
        (
            zone.word().to_owned(),
            count.map_or("unknown".to_owned(), |it| it.to_string()),
        )
    };
    Zone::ALL.map(count).into()
}

fn piece(b: &Board, id: PieceId) -> PieceView {
    let (face, place) = (b.face(id), b.place(id));
    let mut facts = Facts::new();
    let mut say = |name: &str, value: String| facts.push((name.to_owned(), value));
    let shown = |figure| {
        let value = b.reliable(|| b.figure(id, figure).value());
        value.map_or_else(|gap| gap.verdict().to_string(), |it| it.to_string())
    };
    if place.is_in_play() && face.fights() {
        say("power", shown(Figure::Power));
        say("ability", shown(Figure::Ability));
        say("forfeit", shown(Figure::Forfeit));
        match b.reliable(|| b.immunity(id)) {
            Ok(Immunity::None) => {}
            Ok(immunity) => say("immunity", immunity.to_string()),
            Err(gap) => say("immunity", gap.verdict().to_string()),
        }
    }
    if place.is_in_play() && face.kind == Kind::Location {
        say("dark-icons", face.facts.icons[0].to_string());
        say("light-icons", face.facts.icons[1].to_string());
    }
    if let Some(role) = place.role() {
        say("as", role.to_string());
    }
    if place.is_in_play() && face.kind == Kind::Location {
        if let Some(position) = b.table.layout.position(id) {
            position
                .parsec
                .into_iter()
                .for_each(|it| say("parsec", it.to_string()));
            position
                .orbits
                .into_iter()
                .for_each(|it| say("orbits", b.title(it).to_owned()));
        }
        if let Some(whole) = b.table.layout.belonging(id) {
            say("part-of", b.title(whole).to_owned());
        }
        if b.is_shielded(id) {
            say("shielded", "yes".to_owned());
        }
    }
    for &mark in Mark::ALL {
        if b.state(id, mark.into()).unwrap_or(b.is(id, mark)) {
            say(mark.into(), "yes".to_owned());
        }
    }
    let face_down = b
        .table
        .stacked(id)
        .filter(|&it| !b.place(it).is_face_up())
        .count();
    if face_down > 0 {
        say("face-down", face_down.to_string());
    }
    for note in b.table.notes.iter().filter(|it| it.on == Some(id)) {
        say("note", note.word.clone());
    }
    b.table
        .linked(id)
        .for_each(|it| say("link", b.title(it).to_owned()));
    PieceView {
        kind: face.kind.to_string(),
        owner: Some(b.owner(id)),
        zone: place.zone(),
        at: match place {
            Place::Stacked(on, _) => Some(on),
            _ => place.parent(),
        },
        facts,
        ..PieceView::of(&b.table.pieces, id)
    }
}

fn pending(b: &Board) -> Vec<Pending> {
    let battle = b
        .table
        .fight()
        .map(|it| (it.initiator, format!("battles at {}", b.title(it.location))));
    let steps = b
        .table
        .stack
        .iter()
        .map(|it| (it.seat, describe::step(b.table, it.step)));
    let all = battle.into_iter().chain(steps).enumerate();
    all.map(|(index, (seat, text))| Pending {
        seat: Some(seat),
        text,
        answers: index.checked_sub(1),
    })
    .collect()
}
