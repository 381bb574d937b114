//! The effects that happen once.

use super::findings::board;
use super::{boarding, leaving, phases, piles, triggers};
use crate::engine::{Gap, PieceId};
use crate::games::swccg::Play;
use crate::games::swccg::board::Query;
use crate::games::swccg::event::{Cause, Event, Flow};
use crate::games::swccg::pile::Zone;
use crate::games::swccg::table::{Invocation, Mark, Occurrence, Place, Step};
use crate::games::swccg::vocabulary::{
    Act, Deed, Destination, Formula, Happening, OwnAct, Script, Words,
};

fn cards(play: &Play, of: &Invocation, formula: &Formula) -> Result<Vec<PieceId>, Gap> {
    let b = board(play);
    let mut cards = b.scope_of(of).cards(formula)?;
    cards.retain(|&id| !b.is_immune_to(id, of.card));
    Ok(cards)
}

fn count(play: &Play, of: &Invocation, formula: &Formula) -> Result<usize, Gap> {
    Ok(board(play).scope_of(of).amount(formula)?.cards())
}

fn place(to: Destination) -> Place {
    match to {
        Destination::Hand => Place::In(Zone::Hand),
        Destination::Reserve | Destination::UnderReserve => Place::In(Zone::Reserve),
        Destination::Force | Destination::UnderForce => Place::In(Zone::Force),
        Destination::Used | Destination::UnderUsed => Place::In(Zone::Used),
        Destination::Lost | Destination::UnderLost => Place::In(Zone::Lost),
        Destination::Out => Place::Out,
    }
}

/// Carries out one effect of a script, or one of its costs.
pub fn perform(play: &mut Play, of: &Invocation, act: &Act) -> Result<(), Gap> {
    match act {
        Act::Send { cards: which, to } => {
            for id in cards(play, of, which)? {
                leaving::relocate(play, id, place(*to), Cause::Placed);
            }
        }
        Act::Relocate { cards: which, to } => {
            let to = board(play).scope_of(of).cards(to)?;
            for id in cards(play, of, which)? {
                to.first()
                    .into_iter()
                    .for_each(|&to| relocate(play, id, to));
            }
        }
        Act::Discard(which) => {
            for id in cards(play, of, which)? {
                match play.table().pieces[id].place.is_in_play() {
                    true => leaving::lose(play, id),
                    false => leaving::relocate(play, id, Place::In(Zone::Lost), Cause::Lost),
                }
            }
        }
        Act::Draw {
            count: number,
            player,
        } => {
            let seat = board(play).scope_of(of).player(player.as_ref())?;
            piles::flow(play, seat, Flow::DrawByText, count(play, of, number)?);
        }
        Act::Flip(which) => {
            for piece in cards(play, of, which)? {
                let on = !play.table().pieces[piece].is(Mark::Flipped);
                play.emit(Event::Marked {
                    piece,
                    mark: Mark::Flipped,
                    on,
                });
                triggers::happen_to(play, Happening::Flipped, piece);
            }
        }
        Act::Cancel => cancel(play, of, false)?,
        Act::Judge(what) => {
            let b = board(play);
            b.for_judge_on(
                of.card,
                format_args!("A judge must carry out {}: {what}", b.title(of.card)),
            );
        }
        Act::Own(own) => perform_own(play, of, own)?,
        Act::Select(_) | Act::Shuffle(_) => {}
    }
    Ok(())
}

fn perform_own(play: &mut Play, of: &Invocation, act: &OwnAct<Words>) -> Result<(), Gap> {
    let you = of.bound.you;
    match act {
        OwnAct::Hit(which) => {
            for piece in cards(play, of, which)? {
                play.emit(Event::Marked {
                    piece,
                    mark: Mark::Hit,
                    on: true,
                });
                let about = board(play).occurrence(you, Some(piece));
                triggers::happen(
                    play,
                    Happening::Hit,
                    &Occurrence {
                        cards: vec![of.card],
                        ..about
                    },
                );
            }
        }
        OwnAct::MoveAway(which) => {
            for id in cards(play, of, which)? {
                let (seat, step) = (play.table().pieces[id].owner, Step::Flee(id));
                play.emit(Event::StepOpened { seat, step });
            }
        }
        OwnAct::UseForce(number) => piles::flow(play, you, Flow::Use, count(play, of, number)?),
        OwnAct::ActivateForce(number) => {
            piles::flow(play, you, Flow::ActivateByText, count(play, of, number)?)
        }
        OwnAct::LoseForce {
            count: number,
            player,
            from_force_pile,
            ..
        } => {
            let seat = board(play).scope_of(of).player(player.as_ref())?;
            let count = count(play, of, number)?;
            match from_force_pile {
                true => piles::flow(play, seat, Flow::Lose(Zone::Force), count),
                false => piles::must_lose(play, seat, count),
            }
        }
        OwnAct::RetrieveForce {
            count: number,
            random,
        } => {
            let b = board(play);
            let is_canceled = b
                .forbidder(Deed::Retrieve, Query::side(you, of.card))?
                .is_some();
            let held = b.table.pile(you, Zone::Lost).count().unwrap_or(usize::MAX);
            let count = if is_canceled {
                0
            } else {
                count(play, of, number)?.min(held)
            };
            match random {
                true => (0..count).for_each(|_| {
                    play.emit(Event::StepOpened {
                        seat: you,
                        step: Step::Retrieve,
                    })
                }),
                false => piles::flow(play, you, Flow::Retrieve, count),
            }
        }
        OwnAct::Redraw => cancel(play, of, true)?,
        _ => return Err(Gap::judge("gavel does not play that effect.")),
    }
    Ok(())
}

/// Puts a card at a location or on another card, unless that would put it on itself.
fn relocate(play: &mut Play, id: PieceId, to: PieceId) {
    let b = board(play);
    let is_circular = to == id || b.table.carriers(to).any(|it| it == id);
    if !is_circular && b.place(to).is_in_play() {
        let place = boarding::place_on(&b, id, to, None);
        leaving::relocate(play, id, place, Cause::Moved);
    }
}

/// Cancels the drain, the draw or the battle that the script answers.
fn cancel(play: &mut Play, of: &Invocation, redraw: bool) -> Result<(), Gap> {
    let b = board(play);
    let is_waiting = |step: &Step| matches!(step, Step::Script | Step::Just(Happening::Played, _));
    let mut steps = b.table.stack.iter().rev().map(|it| it.step);
    let others = steps.clone().take_while(is_waiting).count();
    let closed = match steps.nth(others) {
        Some(Step::Just(Happening::Draining, Some(at))) => {
            if b.forbidder(
                Deed::BeCanceled,
                Query::side(of.bound.you, at).with(of.card),
            )?
            .is_none()
            {
                (0..=others).for_each(|_| play.emit(Event::StepClosed));
            }
            return Ok(());
        }
        Some(Step::Just(Happening::Drawn, _)) => others + 1,
        Some(Step::Draws { .. }) => others,
        None if b.table.fight().is_some() && !redraw => {
            phases::end_battle(play);
            return Ok(());
        }
        _ => {
            return Err(Gap::judge(format!(
                "gavel cannot tell what {} cancels here.",
                b.title(of.card)
            )));
        }
    };
    (0..closed).for_each(|_| play.emit(Event::StepClosed));
    play.emit(Event::DestinyCanceled { redraw });
    Ok(())
}

/// Pays those of an ability's costs that are not Force to be used.
pub fn pay_other_costs(play: &mut Play, of: &Invocation, script: &Script) {
    for cost in script
        .costs
        .iter()
        .filter(|it| !matches!(it, Act::Own(OwnAct::UseForce(_))))
    {
        play.cx.known(perform(play, of, cost));
    }
}
