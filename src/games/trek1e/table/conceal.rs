//! Who may know what.

use super::{Event, Mark, Piece, Table, Zone};
use crate::engine::{Audience, Name, PieceId, Seat};

/// The table without the names of the cards that the viewer may not know.
pub fn conceal(table: &Table, viewer: Option<Seat>) -> Table {
    let mut concealed = table.clone();
    for (id, _) in (table.pieces.iter()).filter(|(_, it)| !it.is_visible_to(viewer)) {
        concealed.pieces.rename(id, Name::hidden());
        concealed.pieces[id].details = None;
    }
    concealed.pieces.renumber_for(viewer);
    concealed
}

/// Whether the concealed table would have no name for a piece.
pub fn is_hidden_from(table: &Table, viewer: Option<Seat>, id: PieceId) -> bool {
    id >= table.pieces.next_id()
        || table.pieces.name(id).is_hidden()
        || !table[id].is_visible_to(viewer)
}

fn of(pieces: &[&Piece]) -> Audience {
    let sees = |viewer| pieces.iter().any(|piece| piece.is_visible_to(viewer));
    match Seat::BOTH.map(|seat| sees(Some(seat))) {
        _ if sees(None) => Audience::Public,
        [true, true] => Audience::Public,
        [true, false] => Audience::Seat(Seat(0)),
        [false, true] => Audience::Seat(Seat(1)),
        [false, false] => Audience::Officials,
    }
}

/// Only the events that are about one card can be secret: no other is told with a hidden name.
pub fn audience(table: &Table, event: &Event) -> Audience {
    let one = |id: &PieceId| of(&[&table[*id]]);
    match event {
        Event::Added { owner, place, .. } => of(&[&Piece::new(*owner, *place)]),
        Event::Moved { piece, to, .. } if table[*piece].goes_unseen_to(to.zone) => {
            Audience::Seat(table[*piece].controller)
        }
        Event::Marked {
            pieces,
            mark: Mark::FaceDown,
            on: true,
        } => {
            let held = pieces.iter().map(|&id| &table[id]).find(|it| it.is_held());
            held.map_or(Audience::Public, |it| Audience::Seat(it.controller))
        }
        Event::Moved { piece, to, .. }
            if to.zone == Zone::Table && table[*piece].is(Mark::FaceDown) =>
        {
            one(piece)
        }
        Event::Moved { piece, to, .. } => {
            of(&[&table[*piece], &Piece::new(table[*piece].owner, *to)])
        }
        Event::Named { piece, .. } | Event::Detailed { piece, .. } => one(piece),
        Event::Picked {
            by: Some(seat),
            piece,
        } if one(piece) != Audience::Public => Audience::Seat(*seat),
        Event::Picked { piece, .. } | Event::Confirmed(piece) => one(piece),
        Event::Shown { to: Some(seat), .. } => Audience::Seat(*seat),
        _ => Audience::Public,
    }
}
