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
            || table.lasting.iter().any(|it| it.source == id)
            || (table.stack.iter().flat_map(|it| &it.script)).any(|it| it.card == id)
    };
    for (id, piece) in table.pieces.iter() {
        if !watchers(piece.owner, piece.place).admits(reader) {
            seen.pieces[id] = Piece::new(piece.owner, Place::Hidden);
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
    if let Sequel::Naming(seat, slots) = &mut seen.sequel
        && viewer != Some(*seat)
    {
        slots.fill(None);
    }
    seen.pieces.renumber_for(viewer);
    seen
}

pub fn audience(table: &Table, event: &Event) -> Audience {
    match *event {
        Event::CardPut { owner, place, .. } => watchers(owner, place),
        Event::CardNamed { owner, zone, .. } => watchers(owner, Place::In(zone)),
        Event::CardMoved {
            piece,
            to,
            cause: Cause::Stated | Cause::Placed,
        } => {
            let Piece { owner, place, .. } = table.pieces[piece];
            match watchers(owner, place) {
                Audience::Public => Audience::Public,
                _ => watchers(owner, to),
            }
        }
        Event::Marked { piece, .. } | Event::FigureGiven { piece, .. } => {
            watchers(table.pieces[piece].owner, table.pieces[piece].place)
        }
        _ => Audience::Public,
    }
}
