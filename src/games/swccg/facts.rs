//! The facts that `show` and `expect` read.

use super::battle::Standing;
use super::board::Board;
use super::naming::Held;
use super::number::Num;
use super::pile::Zone;
use super::rules;
use super::table::{DestinyKind, Mark, Place, Stage};
use super::tally::Tally;
use super::vocabulary::{Figure, Topic};
use crate::engine::{Gap, PieceId, Seat, Unanswered, Words, choice, unknown, yes_no};
use crate::record::Term;

const NONE: &str = "none";

pub fn fact(b: &Board, name: &str, words: &mut Words) -> Result<String, Unanswered> {
    let seat_or_none = |seat: Option<Seat>| seat.map_or(NONE, |it| b.name(it)).to_owned();
    b.inquire_at_large();
    rules::flag_impossible(b);
    let value = match name {
        "priority" => seat_or_none(b.table.to_act()),
        "segment" => b.table.segment().to_owned(),
        "winner" => seat_or_none(winner(b, words.optional_term())?),
        "count" => {
            let seat = b.cx.seats().read(words.term("a seat")?)?;
            count(b, seat, words.term("a zone")?)?.to_string()
        }
        "zone" => {
            let alike = |x, y| b.place(x).zone() == b.place(y).zone();
            let id = b
                .table
                .pieces
                .find(b.cx, words.term("a piece")?, |_| true, alike)?;
            if b.place(id).is_in_play() {
                b.inquire(Topic::State, &[id], Some(b.owner(id)));
            }
            b.place(id).zone().to_owned()
        }
        "generation" => {
            let seat = b.cx.seats().read(words.term("a seat")?)?;
            worked(b, &rules::generation(b, seat))?
        }
        "noted" => {
            let term = words.term("a piece or a seat")?;
            let (seat, on) = match b.cx.seats().find(&term.text) {
                Some(seat) => (seat, None),
                None => (
                    Seat(0),
                    Some(b.table.pieces.find(
                        b.cx,
                        term,
                        |id| b.place(id).is_in_play(),
                        |x, y| b.table.alike(x, y),
                    )?),
                ),
            };
            yes_no(b.table.count_notes(seat, on, &words.term("a word")?.text) > 0)
        }
        "cost" => cost(b, words)?,
        "drain-size" | "drain-cost" | "battle-cost" => {
            let seat = b.cx.seats().read(words.term("a seat")?)?;
            let at = b.named_location(words.term("a location")?)?;
            let figure = match name {
                "drain-size" => rules::drain_size,
                "drain-cost" => rules::drain_cost,
                _ => rules::battle_cost,
            };
            worked(b, &figure(b, seat, at))?
        }
        "destiny" | "damage" | "attrition" | "owed" | "draws" => {
            side_fact(b, name, b.cx.seats().read(words.term("a seat")?)?)?
        }
        _ => {
            let term = words.term("a piece")?;
            match b.cx.seats().find(&term.text).filter(|_| name == "power") {
                Some(seat) => side_fact(b, name, seat)?,
                None => piece_fact(b, name, term)?,
            }
        }
    };
    b.breakage().map_or(Ok(value), |gap| Err(gap.into()))
}

/// The winner of the game, once it has one, and otherwise of the latest battle.
fn winner(b: &Board, of: Option<&Term>) -> Result<Option<Seat>, Unanswered> {
    let game = b.table.drained_of_life().map(Seat::other);
    let battle = || b.standing_now().map_or(Ok(None), |it| it.winner());
    match of.map(|term| (term, term.text.as_str())) {
        Some((_, "game")) => Ok(game),
        None if game.is_some() => Ok(game),
        None | Some((_, "battle")) => Ok(battle()?),
        Some((term, _)) => Err(unknown(term, "contest", ["battle", "game"]).into()),
    }
}

fn count(b: &Board, seat: Seat, zone: &Term) -> Result<usize, Unanswered> {
    let pile =
        |zone| (b.table.pile(seat, zone).count()).ok_or_else(|| rules::uncounted(b, seat, zone));
    let pieces = b.table.pieces.iter().filter(|(_, it)| it.owner == seat);
    Ok(match zone.text.to_ascii_lowercase().as_str() {
        "life" => Zone::LIFE_FORCE
            .into_iter()
            .map(pile)
            .sum::<Result<_, _>>()?,
        "table" => pieces.filter(|(_, it)| it.place.is_in_play()).count(),
        word @ ("out" | "stacked" | "outside") => pieces
            .filter(|(_, it)| it.place.zone() == word && it.place != Place::Hidden)
            .count(),
        _ => pile(choice(zone, "zone")?)?,
    })
}

/// A figure, with its arithmetic.
fn worked(b: &Board, tally: &Tally) -> Result<String, Gap> {
    b.cx.explain(tally.working());
    Ok(tally.value()?.to_string())
}

/// What a card in hand, or any other that is not in play, would cost to deploy to a location.
fn cost(b: &Board, words: &mut Words) -> Result<String, Unanswered> {
    let (term, at) = (
        words.term("a card")?,
        b.named_location(words.term("a location")?)?,
    );
    let in_hand = |id| b.place(id) == Place::In(Zone::Hand);
    let (seat, card) = match b.table.pieces.pick(b.cx, term, in_hand, |_, _| true)? {
        Some(id) => (b.owner(id), Held::Known(id)),
        None => {
            let name = b.new_name(b.table.active, term, words.option("id")?)?;
            (b.cx.card(&name)?.front.facts.side.seat(), Held::New(name))
        }
    };
    Ok(worked(b, &rules::cost_at(b, seat, card, at))?)
}

fn side_fact(b: &Board, name: &str, seat: Seat) -> Result<String, Gap> {
    if name == "draws" {
        let count = b
            .table
            .fight()
            .map(|it| b.destinies(it, seat, DestinyKind::Battle));
        return count.map_or(Ok(NONE.to_owned()), |it| worked(b, &it));
    }
    let tally = match (name, b.standing_now()) {
        ("owed", standing) => return owed(b, standing, seat),
        ("damage", None) => return Ok(Num::ZERO.to_string()),
        ("damage", Some(standing)) => return Ok(b.damage_left(&standing, seat)?.to_string()),
        (_, None) => None,
        ("power", Some(standing)) => Some(standing.power(seat)),
        ("attrition", Some(standing)) => standing.attrition(seat),
        (_, Some(standing)) => standing.destiny(seat),
    };
    tally.map_or(Ok(NONE.to_owned()), |it| worked(b, &it))
}

/// The Force that a seat must lose to a drain or a card; else the attrition that it must yet pay.
fn owed(b: &Board, standing: Option<Standing>, seat: Seat) -> Result<String, Gap> {
    if let Some(loss) = rules::loss_owed(b, seat) {
        b.inquire(Figure::ForceLoss, &[], Some(seat));
        return worked(b, &loss);
    }
    let owed = standing.map_or(Ok(None), |it| b.attrition_owed(&it, seat))?;
    Ok(owed.map_or(Num::ZERO, |(left, _)| left).to_string())
}

/// A title may fit several pieces, so long as the answer is the same for all.
fn piece_fact(b: &Board, name: &str, term: &Term) -> Result<String, Unanswered> {
    let value = |id| value_of(b, name, id);
    let in_play = |id| b.place(id).is_in_play();
    let id = (b.table.pieces).find(b.cx, term, in_play, |x, y| value(x) == value(y))?;
    Ok(value(id)?)
}

fn value_of(b: &Board, name: &str, id: PieceId) -> Result<String, Gap> {
    if let Some(holds) = b.state(id, name) {
        b.inquire(Topic::State, &[id], Some(b.owner(id)));
        return Ok(yes_no(holds));
    }
    Ok(match name {
        "location" | "flipped" => {
            b.inquire(Topic::State, &[id], Some(b.owner(id)));
            match name {
                "flipped" => yes_no(b.is(id, Mark::Flipped)),
                _ => b.location(id).map_or(NONE, |at| b.title(at)).to_owned(),
            }
        }
        "hit" => yes_no(b.is_hit(id)?),
        "escort" => b.escort(id).map_or(NONE, |it| b.title(it)).to_owned(),
        "parsec" => match b.location(id).filter(|&at| b.has(at, "system")) {
            Some(at) => b.parsec(at)?.to_string(),
            None => NONE.to_owned(),
        },
        "power" => worked(b, &b.figure(id, Figure::Power))?,
        "forfeit" => worked(b, &b.figure(id, Figure::Forfeit))?,
        "defense" => worked(b, &b.defense(id))?,
        _ => {
            let is_judged = b
                .table
                .battle
                .as_ref()
                .is_some_and(|it| it.stage == Stage::Damage);
            match is_judged.then(|| b.standing_now()).flatten() {
                Some(standing) => b.judged_immunity(&standing, id)?.to_string(),
                None => b.immunity(id)?.to_string(),
            }
        }
    })
}
