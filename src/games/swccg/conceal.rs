//! What each reader may know. A hand is its owner's secret; the Reserve Deck, Force Pile and Used
//! Pile are secret from both players.

use super::event::{Cause, Event};
use super::pile::Zone;
use super::table::{Piece, Place, Sequel, Table};
use crate::engine::{Audience, Name, PieceId, Reader, Seat};

/// Who may see a card in this place.
pub fn watchers(owner: Seat, place: Place) -> Audience {
    match place {
        Place::In(Zone::Hand) | Place::Outside => Audience::Seat(owner),
        Place::Stacked(_, true) => Audience::Officials,
        Place::In(Zone::Reserve | Zone::Force | Zone::Used) | Place::Hidden => Audience::Officials,
        _ => Audience::Public,
    }
}

pub fn conceal(table: &Table, viewer: Option<Seat>) -> Table {
    let reader = viewer.map_or(Reader::Spectator, Reader::Seat);
    let mut seen = table.clone();
    // Everyone saw these played, and the rules still turn on what they are.
    let remembered = |id: PieceId| {
        table.played.contains(&id)
            || table.was_just_drawn(id)
            || table.lasting.iter().any(|it| it.source == id)
            || (table.stack.iter().flat_map(|it| &it.script)).any(|it| it.card == id)
    };
    for (id, piece) in table.pieces.iter() {
        if !watchers(piece.owner, piece.place).admits(reader) {
            // Anyone can count the cards of a stack.
            if !matches!(piece.place, Place::Stacked(..)) {
                seen.pieces[id] = Piece::new(piece.owner, Place::Hidden);
                seen.loose.remove(&id);
            }
            if !remembered(id) {
                seen.pieces.rename(id, Name::hidden());
            }
        }
    }
    for seat in Seat::BOTH {
        let secret = |&zone: &Zone| !watchers(seat, Place::In(zone)).admits(reader);
        for zone in Zone::ALL.into_iter().filter(secret) {
            seen.pile_mut(seat, zone).slots.fill(None);
        }
    }
    for before in seen.missed.iter_mut().filter_map(|it| it.before.as_mut()) {
        *before = conceal(before, viewer).into();
    }
    if let Sequel::Naming(seat, slots) = &mut seen.sequel
        && viewer != Some(*seat)
    {
        slots.fill(None);
    }
    seen.pieces.renumber_for(viewer);
    seen
}

/// Who may see all of these cards.
fn of_all<'t>(table: &Table, cards: impl Iterator<Item = &'t PieceId>) -> Audience {
    let each = cards.map(|&id| watchers(table.pieces[id].owner, table.pieces[id].place));
    each.fold(Audience::Public, |all, one| match (all, one) {
        (Audience::Public, it) | (it, Audience::Public) => it,
        _ if all == one => one,
        _ => Audience::Officials,
    })
}

pub fn audience(table: &Table, event: &Event) -> Audience {
    match *event {
        Event::CardPut { owner, place, .. } => watchers(owner, place),
        Event::CardNamed { owner, zone, .. } => watchers(owner, Place::In(zone)),
        Event::CardMoved {
            piece,
            to,
            cause: Cause::Stated | Cause::Placed | Cause::PlacedUnder,
        } => {
            let Piece { owner, place, .. } = table.pieces[piece];
            match watchers(owner, place) {
                Audience::Public => Audience::Public,
                _ => watchers(owner, to),
            }
        }
        Event::PileShuffled { order: Some(_), .. } => Audience::Officials,
        Event::ScriptWaits { ref invocation, .. }
        | Event::Deferred { ref invocation, .. }
        | Event::ScriptChanged { ref invocation, .. } => {
            let bound = &invocation.bound;
            of_all(
                table,
                bound.chosen.iter().chain(&bound.kept).chain(&bound.target),
            )
        }
        Event::EffectBegan { ref lasting } => of_all(
            table,
            lasting.bound.chosen.iter().chain(&lasting.bound.kept),
        ),
        Event::TextUsed { action, .. } => of_all(table, action.target.iter()),
        Event::Happened { ref about, .. } | Event::ResponsesOpened { ref about, .. }
            if about.draw.is_none() && about.location.is_none() =>
        {
            of_all(table, about.card.iter())
        }
        Event::Marked { piece, .. } | Event::FigureGiven { piece, .. } => {
            watchers(table.pieces[piece].owner, table.pieces[piece].place)
        }
        _ => Audience::Public,
    }
}
