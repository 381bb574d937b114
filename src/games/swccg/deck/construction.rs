//! The rules of deck construction.

use itertools::Itertools;

use super::format::Format;
use super::list::Part;
use super::{Deck, Stock};
use crate::cards::counted;
use crate::engine::{Finding, Gap, Ruled};
use crate::games::swccg::Cx;
use crate::games::swccg::info::rule;
use crate::games::swccg::printed::Kind;
use crate::games::swccg::vocabulary::Side;

pub fn check(cx: &Cx, Deck { side, cards, .. }: &Deck, format: Option<&Format>) {
    cx.find(size(cx, cards, format));
    cx.find(sides(cx, cards, *side));
    cx.find(limits(cx, cards));
    cx.find(shields(cx, cards));
    cx.find(format.map_or(Ok(Ruled::Silent), |it| pool(cx, cards, it)));
}

fn count(deck: &[Stock], wanted: impl Fn(&Stock) -> bool) -> usize {
    deck.iter()
        .filter(|it| wanted(it))
        .map(|it| it.copies)
        .sum()
}

fn size(cx: &Cx, deck: &[Stock], format: Option<&Format>) -> Finding {
    let (rule, size) = match format.and_then(|it| it.deck_size) {
        Some(size) => (cx.ruling(rule::FORMAT)?, size),
        None => {
            let (rule, size) = (cx.ruling(rule::DECK_SIZE)?, cx.option("deck-size")?);
            (size.by(&rule).clone(), size.value)
        }
    };
    let held = count(deck, |it| !it.is_outside());
    let why = format!(
        "The deck has {}, and must have {size}.",
        counted(held, "card")
    );
    rule.requires(held == size, why)
}

fn sides(cx: &Cx, deck: &[Stock], side: Side) -> Finding {
    let strangers = deck.iter().filter(|it| it.card.front.facts.side != side);
    let strangers = strangers.map(|it| &it.card.row.title).unique().join(", ");
    let why = format_args!("This {side} deck holds cards of the other side: {strangers}.");
    cx.ruling(rule::DECK_SIDE)?
        .requires(strangers.is_empty(), why)
}

fn limits(cx: &Cx, deck: &[Stock]) -> Finding {
    let rule = cx.ruling(rule::DECK_LIMITS)?;
    let objectives = count(deck, |it| {
        !it.is_outside() && it.card.front.kind == Kind::Objective
    });
    cx.find(rule.requires(
        objectives <= 1,
        format_args!("The deck has {objectives} Objectives, and may have one."),
    ));
    let starting = count(deck, |it| {
        !it.is_outside() && it.card.front.has("starting effect")
    });
    cx.find(rule.requires(
        starting <= 1,
        format_args!("The deck has {starting} Starting Effects, and may have one."),
    ));
    let singles = deck
        .iter()
        .filter(|it| !it.is_outside() && it.card.is_double_sided() && it.card.front.fights());
    for single in singles.unique_by(|it| &it.card.front.key) {
        let copies = count(deck, |it| {
            !it.is_outside() && it.card.front.key == single.card.front.key
        });
        cx.find(rule.requires(
            copies <= 1,
            format_args!("A deck may have only one {}.", single.card.row.title),
        ));
    }
    let (outside, most) = (
        count(deck, |it| it.is_outside()),
        cx.option::<usize>("most-outside-deck")?,
    );
    let why = format!(
        "The list has {} outside the deck, and may have {}.",
        counted(outside, "card"),
        most.value
    );
    cx.find(most.by(&rule).requires(outside <= most.value, why));
    match deck.iter().find(|it| !it.is_outside() && it.is_shield()) {
        Some(shield) => Err(Gap::judge(format_args!(
            "The rules do not say whether a Defensive Shield, such as {}, may be in the deck itself.",
            shield.card.row.title
        ))),
        None => rule.allows(),
    }
}

fn shields(cx: &Cx, deck: &[Stock]) -> Finding {
    let others = |part| {
        let others = deck.iter().filter(|it| it.part == part && !it.is_shield());
        others.map(|it| &it.card.row.title).unique().join(", ")
    };
    let (listed, outside) = (others(Part::Shields), others(Part::Outside));
    if !outside.is_empty() {
        cx.assume(format_args!(
            "These cards outside the deck are no Defensive Shields, and serve only a card that \
             allows any: {outside}."
        ));
    }
    let why = format_args!("These are listed among the Defensive Shields, and are none: {listed}.");
    cx.ruling(rule::DECK_SHIELDS)?
        .requires(listed.is_empty(), why)
}

fn pool(cx: &Cx, deck: &[Stock], format: &Format) -> Finding {
    let fault = |stock: &Stock| {
        let row = &stock.card.row;
        let is_doubled = || count(deck, |it| it.card.row.id == row.id) > 1;
        let doubled =
            (format.allows_only_one(&row.id) && is_doubled()).then_some("is limited to one copy");
        Some(format!(
            "{} {}",
            row.title,
            format.bars(&row.id).or(doubled)?
        ))
    };
    let faults = deck.iter().filter_map(fault).unique().join("; ");
    let why = format_args!("In the format {}: {faults}.", format.name);
    cx.ruling(rule::FORMAT)?.requires(faults.is_empty(), why)
}
