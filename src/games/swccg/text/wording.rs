//! An ability in gavel's own words.

use itertools::Itertools;

use super::code::{all, bind};
use super::draft::{Amount, Draft, Effect, Span, Window};
use crate::ability::{Trigger, Whose};
use crate::games::swccg::vocabulary::{Capacity, Deed, Figure, Timing};

fn amount(amount: &Amount) -> String {
    match amount {
        Amount::Fixed(number) => number.to_string(),
        Amount::Computed(expression) => format!("`{expression}`"),
    }
}

fn signed(by: &Amount) -> String {
    match by {
        Amount::Fixed(number) => number.signed(),
        Amount::Computed(_) => format!("plus {}", amount(by)),
    }
}

fn figure(figure: Figure) -> String {
    figure.to_string().replace('-', " ")
}

fn room(room: &Capacity) -> String {
    let places = [
        ("pilots", room.pilots),
        ("drivers", room.drivers),
        ("passengers", room.passengers),
        ("pilots or passengers", room.either),
        ("astromechs", room.astromechs),
        ("vehicles", room.vehicles),
        ("starfighters", room.starfighters),
        ("TIEs", room.ties),
    ];
    places
        .iter()
        .filter(|it| it.1 > 0)
        .map(|(name, count)| format!("{name} {count}"))
        .join(", ")
}

fn effect(effect: &Effect) -> String {
    let deed = |deed: &Deed| deed.to_string().replace('-', " ");
    match effect {
        _ if *effect == Effect::LOSE_IMMUNITY => "no immunity".to_owned(),
        Effect::Set(of, to) => format!("{} starts at {}", figure(*of), amount(to)),
        Effect::Add(of, by) => format!("{} {}", figure(*of), signed(by)),
        Effect::Reset(of, to) => format!("{} fixed at {}", figure(*of), amount(to)),
        Effect::Most(of, limit) => format!("{} at most {}", figure(*of), amount(limit)),
        Effect::Least(of, limit) => format!("{} at least {}", figure(*of), amount(limit)),
        Effect::Forbid(it) => format!("may not {}", deed(it)),
        Effect::Permit(it) => format!("may {}", deed(it)),
        Effect::CancelText => "text canceled".to_owned(),
        Effect::Immune => "safe from any attrition".to_owned(),
        Effect::ImmuneBelow(limit) => format!("safe from attrition below {}", amount(limit)),
        Effect::ImmuneAt(total) => format!("safe from attrition of just {}", amount(total)),
        Effect::ImmuneOtherwise(limit) => {
            format!(
                "lacking immunity, safe from attrition below {}",
                amount(limit)
            )
        }
        Effect::ImmuneTo(title) => format!("{title} cannot affect it"),
        Effect::Capacity(capacity) => format!("room for {}", room(capacity)),
        Effect::BuiltInAbility(ability) => format!("built-in ability {ability}"),
        Effect::DeploysFor(cost) => format!("costs {} to deploy", amount(cost)),
        Effect::Room(count, fits, role) => format!(
            "room for {count} {} where `{}`",
            role.unwrap_or("more"),
            bind(fits, "it")
        ),
        Effect::CancelHalf => "the other side's text canceled".to_owned(),
        Effect::Once(_, words) => words.clone(),
    }
}

fn window(window: Window) -> String {
    match window {
        Window::Weapons => Timing::Weapons.to_string(),
        Window::Any => Timing::Usual.to_string(),
        Window::Phase(phase) => format!("in its owner's {phase} phase"),
        Window::After(happening) => format!("just after {happening}"),
    }
}

pub fn describe(ability: &Draft) -> String {
    let mut parts = Vec::new();
    match ability.on {
        Trigger::Always => {}
        Trigger::Fire => parts.push("a shot".to_owned()),
        Trigger::Whenever => parts.push("as soon as it can be".to_owned()),
        Trigger::EndOfTurn => parts.push("as its owner's turn ends".to_owned()),
        _ => parts.push(format!("taken {}", window(ability.window))),
    }
    let times = ability
        .uses
        .map_or("once".to_owned(), |it| format!("{it} times"));
    parts.extend(ability.once.map(|span| format!("{times} a {span}")));
    if ability.turns.is_some() && ability.window == Window::Any {
        parts.push("in its owner's turn".to_owned());
    }
    parts.extend(ability.safe_from.iter().map(|it| format!("safe from {it}")));
    parts.extend(
        ability
            .cost
            .as_ref()
            .map(|it| format!("for {} Force", amount(it))),
    );
    parts.extend(ability.price.iter().map(effect));
    parts.extend(
        ability
            .repeat
            .as_ref()
            .map(|it| format!("repeated for {} Force", amount(it))),
    );
    parts.extend(
        ability
            .target
            .as_ref()
            .map(|it| format!("at a card where `{}`", bind(it, "it"))),
    );
    parts.extend(
        ability
            .long_range
            .then(|| "also from an adjacent site".to_owned()),
    );
    parts.extend(
        ability
            .at_once
            .iter()
            .map(|it| format!("at once, for the turn, {}", effect(it))),
    );
    if let Some(test) = &ability.destiny {
        let added = test.add.as_ref().map(|it| format!(" {}", signed(it)));
        let how = if test.exactly { "equals" } else { "beats" };
        let what = test
            .against
            .as_ref()
            .map_or("its defense".to_owned(), amount);
        parts.push(format!(
            "if {} destiny{} {how} {what}",
            test.draws,
            added.unwrap_or_default()
        ));
    }
    let whose = match ability.side {
        _ if !ability.effects.iter().any(Effect::is_for_side) => "",
        Whose::Yours => "for this side, ",
        Whose::Opponents => "for the other side, ",
        Whose::Any => "for both sides, ",
    };
    parts.push(format!(
        "{whose}{}",
        ability.effects.iter().map(effect).join(" and ")
    ));
    parts.extend(
        ability
            .to
            .as_ref()
            .map(|it| format!("where `{}`", bind(it, "it"))),
    );
    let when = Some(all(ability.when.iter().unique())).filter(|it| it != "true");
    parts.extend(when.map(|it| format!("while `{it}`")));
    if ability.on != Trigger::Always
        && ability.until != Span::Game
        && ability.effects.iter().any(|it| !it.is_instant())
    {
        parts.push(format!(
            "to the end of the {}",
            ability.until.to_string().replace('-', " ")
        ));
    }
    let text = parts.join(", ");
    let (first, rest) = text.split_at_checked(1).unwrap_or_default();
    format!("{}{rest}.", first.to_uppercase())
}
