//! Writes a draft out as the abilities of a script.

use std::sync::LazyLock;

use itertools::Itertools;
use regex::Regex;
use serde_json::{Value, json};

use super::code::{IMMUNE, ME, all, bind};
use super::draft::{Amount, Draft, Effect, Span, Window};
use super::wording;
use crate::ability::{self, Trigger, Whose};
use crate::games::swccg::vocabulary::{Deed, Figure, Happening, Side, Words};

/// A condition that names the card affected, and so belongs to an effect and not to its ability.
static ABOUT_IT: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"\b(it|other)\b").expect("the pattern is well formed"));

/// Leaves out the keys that say nothing.
fn pruned(mut table: Value) -> Value {
    if let Some(fields) = table.as_object_mut() {
        fields.retain(|_, it| !(it.is_null() || *it == "true" || *it == false || *it == json!([])));
    }
    table
}

/// What is said of a persona is said of any card that contains it, unless it is where to deploy.
fn widen_personas(written: &mut Value) {
    match written {
        Value::String(code) if code.contains(".person(") => {
            *code = code.replace(".person(", ".embodies(")
        }
        Value::Array(items) => items.iter_mut().for_each(widen_personas),
        Value::Object(fields) => {
            let others = fields.iter_mut().filter(|(key, _)| *key != "arriving");
            others.for_each(|(_, it)| widen_personas(it));
        }
        _ => {}
    }
}

/// An effect that holds for a time, as a script writes it. `aim` has its `cards` and `where`.
pub fn standing(effect: &Effect, side: Whose, mut aim: Value) -> Value {
    let mut modify = |key: &str, figure: &Figure, by: &Amount| {
        (aim["stats"], aim[key]) = (json!([figure]), by.written());
        if figure.is_a_players() && side != Whose::Yours {
            aim["whose"] = json!(if side == Whose::Any {
                "any"
            } else {
                "opponents"
            });
        }
        "modify"
    };
    let word = match effect {
        Effect::Set(figure, by) => modify("set", figure, by),
        Effect::Add(figure, by) => modify("add", figure, by),
        Effect::Reset(figure, by) => modify("reset", figure, by),
        Effect::Most(figure, by) => modify("most", figure, by),
        Effect::Least(figure, by) => modify("least", figure, by),
        Effect::Forbid(deed) | Effect::Permit(deed) => {
            aim["to"] = json!([deed]);
            let actor = match side {
                Whose::Yours if effect.is_for_side() => "actor == you",
                Whose::Opponents if effect.is_for_side() => "actor != you",
                _ => "",
            };
            aim["where"] = json!(all([aim["where"].as_str().unwrap_or_default(), actor]));
            if matches!(effect, Effect::Forbid(_)) {
                "forbid"
            } else {
                "permit"
            }
        }
        Effect::Immune
        | Effect::ImmuneBelow(_)
        | Effect::ImmuneAt(_)
        | Effect::ImmuneOtherwise(_) => {
            let key = if matches!(effect, Effect::ImmuneAt(_)) {
                "exactly"
            } else {
                "below"
            };
            aim[key] = json!(effect.amount().as_ref().map(Amount::written));
            aim["otherwise"] = json!(matches!(effect, Effect::ImmuneOtherwise(_)));
            "immune"
        }
        Effect::CancelText => {
            let cards = match (
                aim["cards"].as_str(),
                aim["where"].as_str().filter(|&it| it != "true"),
            ) {
                (Some(cards), None) => cards.to_owned(),
                (Some(card), Some(condition)) => format!("[{card}].filter(it, {condition})"),
                (None, condition) => format!("in_play.filter(it, {})", condition.unwrap_or("true")),
            };
            return json!({ "cancel-text": cards });
        }
        Effect::ImmuneTo(title) => return json!({ "immune-to": title }),
        Effect::Capacity(room) => {
            let mut room = json!(room);
            room.as_object_mut()
                .into_iter()
                .for_each(|it| it.retain(|_, count| *count != 0));
            return json!({ "capacity": room });
        }
        Effect::BuiltInAbility(ability) => return json!({ "built-in-ability": ability }),
        Effect::Room(count, fits, role) => {
            return json!({ "room": pruned(json!({ "count": count, "where": bind(fits, "it"), "as": role })) });
        }
        Effect::CancelHalf => {
            let cards = format!(
                "in_play.filter(it, {})",
                aim["where"].as_str().unwrap_or("true")
            );
            return json!({ "cancel-half": { "cards": cards, "whose": "opponents" } });
        }
        Effect::Once(written, _) => return written.clone(),
        Effect::DeploysFor(_) => return Value::Null,
    };
    json!({ word: pruned(aim) })
}

impl Draft {
    /// The abilities that it comes to, or `None` if they cannot be played.
    pub fn finish(&self, half: Option<Side>) -> Option<Vec<Value>> {
        let mut abilities = self.written(half, &wording::describe(self));
        if !matches!(self.effects[..], [Effect::DeploysFor(_)]) {
            abilities.iter_mut().for_each(widen_personas);
        }
        (abilities
            .iter()
            .all(|it| ability::compile::<Words>(it).is_ok()))
        .then_some(abilities)
    }

    /// The first ability is the draft's own. A weapon's permissions make a second.
    pub fn written(&self, half: Option<Side>, says: &str) -> Vec<Value> {
        // Only immunity that is there can be added to, so asking first would go in a circle.
        let adds_immunity = matches!(self.effects[..], [Effect::Add(Figure::Immunity, _)]);
        let conditions = self
            .when
            .iter()
            .filter(|it| !adds_immunity || *it != IMMUNE)
            .unique();
        let mut ability = match (self.on, &self.effects[..]) {
            (Trigger::Always, [Effect::DeploysFor(cost)]) => self.deployment(cost, conditions),
            (Trigger::Always, _) => self.always(conditions),
            _ => self.action(conditions),
        };
        (ability["says"], ability["half"]) = (json!(says), json!(half));
        let permits = [
            (self.long_range, Deed::FireFromAdjacent),
            (self.repeat.is_some(), Deed::FireRepeatedly),
        ];
        let deeds = permits
            .into_iter()
            .filter(|it| it.0)
            .map(|it| it.1)
            .collect_vec();
        let permit = json!({ "permit": { "to": deeds, "cards": "self" } });
        let second =
            (!deeds.is_empty()).then(|| json!({ "says": says, "on": "always", "do": [permit] }));
        [pruned(ability)].into_iter().chain(second).collect()
    }

    fn deployment<'c>(&self, cost: &Amount, conditions: impl Iterator<Item = &'c String>) -> Value {
        let host = self.to.as_deref().filter(|&it| it != ME);
        let pay = (*cost != Amount::ZERO).then(|| json!([{ "use-force": cost.written() }]));
        let target = host.map(|it| {
            let whose = it.contains("!$.yours").then_some("any");
            pruned(json!({ "whose": whose, "where": bind(it, "it") }))
        });
        json!({ "on": "deploy", "when": all(conditions), "target": target, "pay": pay })
    }

    fn always<'c>(&self, conditions: impl Iterator<Item = &'c String>) -> Value {
        let (narrowing, when): (Vec<_>, Vec<_>) = conditions.partition(|it| ABOUT_IT.is_match(it));
        let to = self.to.as_deref().map(|it| bind(it, "it"));
        let effects = self.effects.iter().map(|effect| {
            let cards = match effect.figure() {
                _ if to.is_some() => None,
                Some(Figure::TotalGeneration) => None,
                _ if effect.is_for_side() => Some("self.location"),
                _ => Some("self"),
            };
            let condition = all(to.iter().chain(narrowing.iter().copied()));
            let condition = if cards.is_none() && condition == "true" && !effect.is_for_side() {
                "it.real"
            } else {
                &condition
            };
            standing(
                effect,
                self.side,
                json!({ "cards": cards, "where": condition }),
            )
        });
        json!({ "on": "always", "when": all(when), "do": effects.collect_vec() })
    }

    /// An effect of an action. What falls on several cards falls on those that fit as it begins,
    /// unless it is a card's parting gift.
    fn result(&self, effect: &Effect, until: Span) -> Value {
        let aim = match (&self.to, self.window) {
            _ if effect.is_instant() => return standing(effect, self.side, Value::Null),
            _ if effect.figure() == Some(Figure::TotalGeneration) => json!({}),
            (_, Window::After(Happening::Draining | Happening::Lost)) if effect.is_for_side() => {
                json!({ "cards": "action.location" })
            }
            _ if effect.is_for_side() => json!({ "where": "it.battling" }),
            (Some(to), Window::After(Happening::Lost)) => json!({ "where": bind(to, "it") }),
            (Some(to), _) => {
                json!({ "cards": format!("in_play.filter(each, {})", bind(to, "each")) })
            }
            (None, _) => json!({ "cards": if self.target.is_some() { "target" } else { "self" } }),
        };
        let until = match until {
            Span::NextTurn => "end-of-your-next-turn".to_owned(),
            other => format!("end-of-{other}"),
        };
        json!({ "lasting": { "until": until, "do": [standing(effect, self.side, aim)] } })
    }

    fn action<'c>(&self, conditions: impl Iterator<Item = &'c String>) -> Value {
        let mut results = self
            .effects
            .iter()
            .map(|it| self.result(it, self.until))
            .collect_vec();
        if let Some(test) = &self.destiny {
            let (add, against) = (test.add.as_ref(), test.against.as_ref());
            let test = json!({
                "draws": test.draws,
                "add": add.map(Amount::written),
                "against": against.map(Amount::written),
                "exactly": test.exactly,
            });
            results = vec![json!({ "try": { "test": pruned(test), "do": results } })];
        }
        let at_once = self.at_once.iter().map(|it| self.result(it, Span::Turn));
        let code = |it: Option<&Amount>| {
            it.map_or("0".to_owned(), |it| {
                it.written().to_string().replace('"', "")
            })
        };
        let force = match &self.repeat {
            Some(again) => Some(json!(format!(
                "repeating ? {} : {}",
                code(Some(again)),
                code(self.cost.as_ref())
            ))),
            None => self.cost.as_ref().map(Amount::written),
        };
        let price = self
            .price
            .iter()
            .map(|it| standing(it, self.side, Value::Null));
        let pay = force
            .map(|it| json!({ "use-force": it }))
            .into_iter()
            .chain(price);
        let is_chosen = matches!(self.on, Trigger::Use | Trigger::Play);
        let (timing, just) = match self.window {
            _ if self.is_cancellation => {
                (Some("usual"), vec![Happening::Played, Happening::Deployed])
            }
            Window::After(happening) => (None, vec![happening]),
            Window::Weapons if is_chosen => (Some("weapons"), Vec::new()),
            Window::Phase(phase) if is_chosen => (Some(phase.into()), Vec::new()),
            _ => (None, Vec::new()),
        };
        let limit = self.once.filter(|_| is_chosen).map(|span| match span {
            Span::Battle => "once-per-battle",
            Span::Turn | Span::NextTurn => "once-each-turn",
            Span::Game => "once-per-game",
        });
        let pile = if self.used {
            "used-interrupt"
        } else {
            "lost-interrupt"
        };
        let answered = match self.is_cancellation {
            true => "(!action.card.real || $ == action.card)",
            false => "",
        };
        let target = self
            .target
            .iter()
            .map(|it| bind(&all([it, answered]), "it"))
            .next();
        json!({
        "on": self.on.to_string(),
        "uses": self.uses,
        "turns": self.turns.map(|_| "yours"),
        "safe-from": self.safe_from,
            "as": (self.on == Trigger::Play).then_some(pile),
            "timing": timing,
            "just": just,
            "limit": limit,
            "when": all(conditions),
            "target": target.map(|it| json!({ "where": it })),
            "pay": pay.collect_vec(),
            "do": at_once.chain(results).collect_vec(),
        })
    }
}
