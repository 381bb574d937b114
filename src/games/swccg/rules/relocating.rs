//! Where a card's text can relocate another card.

use super::{boarding, terrain};
use crate::engine::{Gap, PieceId};
use crate::games::swccg::board::{Board, Query};
use crate::games::swccg::info::rule;
use crate::games::swccg::moves::Way;
use crate::games::swccg::table::{Invocation, Mark, Place};
use crate::games::swccg::vocabulary::{Deed, Formula, Side};

/// The rule that keeps the text of `source` from taking a character or craft to another location,
/// with the reason, if one does.
pub fn bar(
    b: &Board,
    source: PieceId,
    card: PieceId,
    to: PieceId,
) -> Result<Option<(&'static str, String)>, Gap> {
    let ends = b.location(card).zip(b.location(to));
    let Some((from, there)) = ends.filter(|(from, there)| from != there && b.face(card).fights())
    else {
        return Ok(None);
    };
    let (title, place) = (b.title(card), boarding::place_on(b, card, to, None));
    let query = Query {
        way: Way::Text.into(),
        ..b.of(card).between(Some(from), Some(there))
    };
    let mut table = b.table.clone();
    table.pieces[card].place = place;
    let arrived = Board::new(b.cx, &table);
    let forbidder = match b.forbidder(Deed::Move, query)? {
        None => arrived.forbidder(Deed::BeThere, arrived.of(card))?,
        found => found,
    };
    if let Some(forbidder) = forbidder {
        let why = format!(
            "The text of {} keeps {title} from going there.",
            b.title(forbidder)
        );
        return Ok(Some((rule::CARD_TEXT, why)));
    }
    if let Some(home) = terrain::misfit(b, card, there)
        .filter(|_| place == Place::At(there) && !b.is(card, Mark::Captive))
    {
        return Ok(Some((
            rule::MOVEMENT,
            format!("{title} can only be at {home}."),
        )));
    }
    if b.is_related(from, there) {
        return Ok(None);
    }
    let is_unnamed = |planet: &&str| !b.face(source).speaks_of(&planet.to_lowercase());
    let remote = [from, there]
        .into_iter()
        .filter(|&at| at != source && b.face(at).has("secluded"));
    if let Some(planet) = remote.filter_map(|at| b.system(at)).find(is_unnamed) {
        return Ok(Some((
            rule::SECLUDED,
            format!("{title} cannot be relocated to or from {planet}."),
        )));
    }
    if Side::of(b.owner(card)) == Side::Dark && (b.is_shielded(from) || b.is_shielded(there)) {
        let why = format!(
            "gavel cannot tell whether the Hoth Energy Shield stops {}.",
            b.title(source)
        );
        return Err(b.cx.ruling(rule::ENERGY_SHIELD)?.leaves_open(why));
    }
    Ok(None)
}

/// An action that begins by relocating cards needs one that can go.
pub fn check(b: &Board, of: &Invocation, cards: &Formula, to: &Formula) {
    let scope = b.scope_of(of);
    let (Ok(cards), Ok(Some(to))) = (
        scope.cards(cards),
        scope.cards(to).map(|it| it.first().copied()),
    ) else {
        return;
    };
    let bars: Option<Vec<_>> = (cards.iter())
        .map(|&card| b.cx.known(bar(b, of.card, card, to)).flatten())
        .collect();
    if let Some((id, why)) = bars.and_then(|it| it.into_iter().next()) {
        b.forbid(id, why);
    }
}
