//! The lines that begin a game between two deck lists.

use std::fmt::Write;

use itertools::Itertools;

use super::{Deck, Stock, format_of, stock};
use crate::cards::{InputError, SourceFile};
use crate::games::swccg::Cx;
use crate::games::swccg::card::Face;
use crate::games::swccg::printed::Kind;
use crate::games::swccg::vocabulary::Side;
use crate::record::quote;

/// States both decks, and then starts each one's Starting Effect and Objective. A list's side
/// decides its seat.
pub fn start(cx: &Cx, lists: &[SourceFile], format: Option<&str>) -> Result<String, InputError> {
    let mut decks: Vec<Deck> = Vec::new();
    for file in lists {
        let deck = stock(cx, file, format_of(cx, file, format)?.as_ref())?;
        if decks.iter().any(|other| other.side == deck.side) {
            let side = deck.side;
            return Err(file.error(format!(
                "both lists are {side} decks; one of each side is needed"
            )));
        }
        decks.push(deck);
    }
    decks.sort_by_key(|deck| deck.side == Side::Light);
    let mut record = "clock turn=0 seat=dark segment=start\n".to_owned();
    for deck in &decks {
        record += &piles(cx, deck);
    }
    record.push('\n');
    let kinds: [fn(&Face) -> bool; 2] = [
        |it| it.has("starting effect"),
        |it| it.kind == Kind::Objective,
    ];
    for (is_wanted, deck) in kinds.into_iter().cartesian_product(&decks) {
        let own = (deck.cards.iter())
            .filter(|it| !it.is_outside() && it.copies > 0 && is_wanted(&it.card.front));
        if let Ok(title) = own.map(|it| &it.card.row.title).unique().exactly_one() {
            let _ = writeln!(record, "{} start {}", deck.side, quote(title));
        }
    }
    Ok(record)
}

/// A card that no table has is counted, and has no name.
fn piles(
    cx: &Cx,
    Deck {
        side,
        cards,
        unknown,
    }: &Deck,
) -> String {
    let mut lines = "\n".to_owned();
    // The title alone will do unless this side has other cards of it.
    let printing = |stock: &Stock| {
        let row = &stock.card.row;
        let rivals = cx
            .namesakes(&row.title)
            .filter(|it| it.front.facts.side == *side);
        let is_plain = rivals.map(|it| &it.row.id).all(|id| *id == row.id);
        if is_plain {
            String::new()
        } else {
            format!(" id={}", quote(&row.id))
        }
    };
    for (zone, outside) in [("reserve", false), ("outside", true)] {
        let held = cards
            .iter()
            .filter(|it| it.is_outside() == outside && it.copies > 0);
        for (id, held) in held
            .into_group_map_by(|it| printing(it))
            .into_iter()
            .sorted_by(|a, b| a.0.cmp(&b.0))
        {
            let titles = (held.iter()).flat_map(|it| {
                std::iter::repeat_n(quote(&it.card.row.title).to_string(), it.copies)
            });
            let _ = writeln!(lines, "put {side} {zone} {}{id}", titles.format(" "));
        }
    }
    let named = cards.iter().map(|it| (it.part, it.copies));
    let all = named.chain(unknown.iter().map(|(it, _)| (it.part, it.copies)));
    let size: usize = all
        .filter(|it| it.0 == super::Part::Deck)
        .map(|it| it.1)
        .sum();
    let _ = writeln!(lines, "set {side} reserve={size} hand=0 force=0 used=0");
    lines
}
