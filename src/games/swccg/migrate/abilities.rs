//! Abilities and lasting effects in the first Star Wars vocabulary.

use std::borrow::Cow;
use std::sync::LazyLock;

use itertools::Itertools;
use regex::{Captures, Regex};
use serde::de::Error;
use serde::{Deserialize, Deserializer};
use serde_json::{Value, json};

use crate::ability::{self, Trigger, Whose};
use crate::games::swccg::table::Lasting;
use crate::games::swccg::text::{Amount, Draft, Effect, Test, Window, standing};
use crate::games::swccg::vocabulary::{Deed, Figure, Happening, Phase, Words};

const KEYS: &str = "says on half when to side do window once cost target at-once destiny until \
                    long-range repeat used";

/// A formula with the names that it has now. With `subject`, that stands for `it`.
fn formula(old: &Value, subject: &str) -> Option<String> {
    static NAMES: LazyLock<Regex> = LazyLock::new(|| {
        let pattern = r#"'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*"|\.?\b[a-z_]+\b"#;
        Regex::new(pattern).expect("the pattern is well formed")
    });
    let renamed = NAMES.replace_all(old.as_str()?, |found: &Captures| {
        match &found[0] {
            "it" => subject,
            "me" => "self",
            "cards" => "in_play",
            "here" => "self.here",
            "your_turn" => "(active == you)",
            "your_move" => "(action.player == you)",
            ".mine" => ".yours",
            ".place" => ".location",
            ".has" => ".is",
            ".battleground" => ".is('battleground')",
            other => other,
        }
        .to_owned()
    });
    static JUST: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"([\w.$]+)\.just\b").expect("the pattern is well formed"));
    Some(
        JUST.replace_all(&renamed, "(${1} == action.card)")
            .into_owned(),
    )
}

fn amount(old: &Value) -> Option<Amount> {
    let fixed = || Deserialize::deserialize(old).ok().map(Amount::Fixed);
    formula(old, "it").map(Amount::Computed).or_else(fixed)
}

fn figure(old: &Value) -> Option<Figure> {
    Some(match old.as_str()? {
        "deploy" => Figure::DeployCost,
        "drain" => Figure::DrainSize,
        "transit" => Figure::TransitCost,
        "generation" => Figure::TotalGeneration,
        _ => Figure::deserialize(old).ok()?,
    })
}

fn once(written: Value) -> Effect {
    Effect::Once(written, String::new())
}

fn flag(name: &str) -> Option<Effect> {
    Some(match name {
        "text-canceled" => Effect::CancelText,
        "cannot-deploy" => Effect::Forbid(Deed::Deploy),
        "shared-cost" => Effect::Set(
            Figure::OpponentsDeployCost,
            Amount::Computed("it.cost".into()),
        ),
        "deploys-anywhere" => Effect::Permit(Deed::DeployWithoutPresence),
        "cannot-move" => Effect::Forbid(Deed::Move),
        "cannot-be-there" => Effect::Forbid(Deed::BeThere),
        "may-drive" => Effect::Permit(Deed::Drive),
        "never-unpiloted" => Effect::Permit(Deed::MoveUnpiloted),
        "like-starfighter" => Effect::Permit(Deed::MoveLikeStarfighter),
        "moves-as-react" => Effect::Permit(Deed::ReactByMoving),
        "deploys-as-react" | "reacts-by-deploying" => Effect::Permit(Deed::ReactByDeploying),
        "cannot-fire" => Effect::Forbid(Deed::Fire),
        "any-weapons" => Effect::Permit(Deed::UseAnyWeapons),
        "untargetable" | "proof-against-permanent" => Effect::Forbid(Deed::BeTargeted),
        "keeps-immunity" => Effect::Forbid(Deed::LoseImmunity),
        "exposed" => Effect::Permit(Deed::BeTargeted),
        "stands-in" => Effect::Permit(Deed::StandIn),
        "no-battles" => Effect::Forbid(Deed::Battle),
        "no-drains" => Effect::Forbid(Deed::Drain),
        "higher-destiny-cancels" => Effect::Reset(Figure::TotalBattleDestiny, Amount::ZERO),
        _ => return None,
    })
}

/// An old effect's word, and what goes with it.
fn parts(old: &Value) -> Option<(&str, &Value)> {
    match old {
        Value::String(word) => Some((word, &Value::Null)),
        _ => old
            .as_object()?
            .iter()
            .exactly_one()
            .ok()
            .map(|(word, it)| (&**word, it)),
    }
}

/// `target` is what the effect falls on.
fn effect(old: &Value, target: &str) -> Option<Vec<Effect>> {
    let (word, with) = parts(old)?;
    let change = || figure(&with[0]).zip(amount(&with[1]));
    Some(vec![match word {
        "add" => change().map(|(figure, by)| Effect::Add(figure, by))?,
        "reset" => change().map(|(figure, by)| Effect::Reset(figure, by))?,
        "define" => change().map(|(figure, by)| Effect::Set(figure, by))?,
        "is" => flag(with.as_str()?)?,
        "immune" if with.is_null() => Effect::Immune,
        "immune-below" => Effect::ImmuneBelow(amount(with)?),
        "immune-at" => Effect::ImmuneAt(amount(with)?),
        "immune-otherwise" => Effect::ImmuneOtherwise(amount(with)?),
        "lose-immunity" => Effect::LOSE_IMMUNITY,
        "limit-immunity" => Effect::Most(Figure::Immunity, amount(with)?),
        "draws-if-unable" => Effect::Least(Figure::BattleDestinies, amount(with)?),
        "most-destinies" => Effect::Most(Figure::BattleDestinies, amount(with)?),
        "ability-required" => Effect::Least(Figure::AbilityRequired, amount(with)?),
        "capacity" => Effect::Capacity(Deserialize::deserialize(with).ok()?),
        "ability" => Effect::BuiltInAbility(Deserialize::deserialize(with).ok()?),
        "deploys-for" => Effect::DeploysFor(amount(with)?),
        "hit" if with.is_null() => Effect::hit(target),
        "lose" => Effect::lose(target),
        "lose-self" => Effect::lose("self"),
        "hit-self" => Effect::hit("self"),
        "self-to-used" => Effect::self_to_used(),
        "lose-top-force" => Effect::lose_top_force(),
        "retrieve" => Effect::retrieve(Deserialize::deserialize(with).ok()?),
        "lose-weapons" => Effect::lose(&format!("{target}.cards.filter(c, c.is('weapon'))")),
        "opponent-loses" => once(json!({ "lose-force": { "count": with, "player": "opponent" } })),
        "cancel-destiny" | "redraw" => Effect::cancel_destiny(word == "redraw"),
        "evacuate" => {
            once(json!({ "relocate": { "cards": format!("[self, {target}]"), "to": "to" } }))
        }
        "flee" => {
            let stays =
                json!({ "that": format!("{target}.at(self)"), "do": [{ "discard": target }] });
            return Some(vec![
                once(json!({ "move-away": target })),
                once(json!({ "if": stays })),
            ]);
        }
        _ => return None,
    }])
}

/// The abilities that stand for one of the words which served a single card.
fn composition(old: &Value, when: &str) -> Option<Vec<Value>> {
    let (word, with) = parts(old)?;
    Some(match with.as_str().unwrap_or(word) {
        "regenerates" => vec![json!({
            "on": "after", "just": ["lost"], "when": format!("action.card == self && action.in_battle && {when}"),
            "do": [{ "send": { "cards": "self", "to": "used" } }],
        })],
        "double-power" => vec![json!({
            "on": "after", "just": ["drawn"], "when": "action.card == self && battle_destiny && you.power < opponent.power",
            "do": [{ "lasting": { "until": "end-of-battle", "do": [{ "modify": { "stats": ["total-power"], "times": 2 } }] } }],
        })],
        "predicts" => vec![
            json!({
                "on": "always", "when": when,
                "do": [{ "forbid": { "to": ["battle"], "cards": "self.location", "where": "actor == you && word == ''" } }],
            }),
            json!({
                "on": "after", "just": ["battle-decided"], "when": format!("you_initiated && word != '' && self.battling && {when}"),
                "do": [{ "if": {
                    "that": "word == you.side ? you.won : opponent.won",
                    "do": [{ "retrieve-force": { "count": 1, "random": true } }],
                    "else": [{ "lose-force": { "count": 1 } }],
                } }],
            }),
        ],
        "unread" => vec![json!({ "on": "judge", "reach": reach(with) })],
        _ => return None,
    })
}

/// What the unread text of a script or a built-in card may affect. Whoever wrote those records
/// listed their questions with care, unlike the keywords of an import.
pub(super) fn reach(old: &Value) -> Value {
    let cards = match old["reach"].as_str() {
        Some("own") => "itself",
        Some("anywhere") => "anywhere",
        _ => "here",
    };
    let now = |bearing: &Value| match bearing.as_str() {
        Some("choice") => Some(vec![json!("use"), json!("play")]),
        Some("deploy") => Some(vec![json!("deploy"), json!("deploy-cost")]),
        Some("move") => Some(vec![
            json!("move"),
            json!("move-cost"),
            json!({ "timing": "move" }),
        ]),
        _ => bearing.get("ending").map(|_| vec![bearing.clone()]),
    };
    let bears = old["bears"].as_array().map_or(&[][..], Vec::as_slice);
    let questions = bears.iter().map(now).collect::<Option<Vec<_>>>();
    let sway = if bears.contains(&json!("choice")) {
        "permits"
    } else {
        "either"
    };
    json!({ "questions": questions.filter(|it| !it.is_empty()).map(|it| it.concat()), "cards": cards, "sway": sway })
}

fn draft(old: &Value, effects: &[&Value]) -> Option<Draft> {
    let word = |key: &str| old[key].as_str().unwrap_or_default();
    let target = if old["target"].is_null() {
        "self"
    } else {
        "target"
    };
    let listed = |all: &[&Value]| {
        all.iter()
            .map(|it| effect(it, target))
            .collect::<Option<Vec<_>>>()
    };
    let test = &old["destiny"];
    let mut draft = Draft {
        on: match word("on") {
            "" | "always" => Trigger::Always,
            "forced" => Trigger::Whenever,
            "lost" | "drawn" => Trigger::After,
            _ => Trigger::deserialize(&old["on"]).ok()?,
        },
        when: Vec::from_iter(formula(&old["when"], "it").map(|it| format!("({it})"))),
        to: formula(&old["to"], "$").map(|it| {
            if it == "$ == self" {
                it
            } else {
                format!("({it})")
            }
        }),
        target: formula(&old["target"], "$"),
        side: match word("side") {
            "opponent" => Whose::Opponents,
            "both" => Whose::Any,
            _ => Whose::Yours,
        },
        effects: listed(effects)?.concat(),
        window: match (word("on"), word("window")) {
            ("lost", _) => Window::After(Happening::Lost),
            ("drawn", _) => Window::After(Happening::Drawn),
            (_, "" | "weapons") => Window::Weapons,
            (_, "any") => Window::Any,
            (_, "control") => Window::Phase(Phase::Control),
            (_, "initiated") => Window::After(Happening::BattleInitiated),
            _ => Window::After(Happening::deserialize(&old["window"]).ok()?),
        },
        once: word("once").parse().ok(),
        cost: amount(&old["cost"]),
        price: None,
        at_once: listed(
            &old["at-once"]
                .as_array()
                .into_iter()
                .flatten()
                .collect_vec(),
        )?
        .concat(),
        destiny: test["draws"].as_u64().map(|draws| Test {
            draws: draws.try_into().unwrap_or(u8::MAX),
            add: amount(&test["add"]),
            against: amount(&test["against"]),
            exactly: test["exactly"] == true,
        }),
        until: word("until").parse().unwrap_or_default(),
        long_range: old["long-range"] == true,
        repeat: amount(&old["repeat"]),
        used: old["used"] == true,
        ..Draft::default()
    };
    if let Some(at) = draft
        .effects
        .iter()
        .position(|it| *it == Effect::lose_top_force())
    {
        draft.price = Some(draft.effects.remove(at));
    }
    if draft.on == Trigger::After {
        draft.when.push("action.card == self".to_owned());
    }
    let is = |flag: &str| effects.iter().any(|it| it["is"] == flag);
    if is("proof-against-permanent") {
        draft.when.push("other.is('permanent weapon')".to_owned());
    }
    if is("reacts-by-deploying") {
        let places = draft.to.take().unwrap_or("$.at(self)".to_owned());
        draft.to = Some(format!("$.yours && {}", places.replace('$', "$.location")));
    }
    if is("higher-destiny-cancels") {
        let higher = "you.destinies.size() == 1 && opponent.destinies.size() == 1 \
                      && you.destinies.sum() > opponent.destinies.sum()";
        draft.side = Whose::Opponents;
        draft.when.push(higher.to_owned());
    }
    Some(draft)
}

/// The abilities that an old one comes to. The first has its place for an id.
pub(super) fn ability(old: &Value, place: usize) -> Option<Vec<Value>> {
    let is_known = |key: &String| KEYS.split_whitespace().any(|it| it == key);
    old.as_object().filter(|it| it.keys().all(is_known))?;
    let says = old["says"].as_str()?;
    let when = formula(&old["when"], "it").map_or("true".to_owned(), |it| format!("({it})"));
    let (mut plain, mut composed) = (Vec::new(), Vec::new());
    for effect in old["do"].as_array().into_iter().flatten() {
        match composition(effect, &when) {
            Some(abilities) => composed.extend(abilities),
            None => plain.push(effect),
        }
    }
    let mut abilities = match plain.is_empty() && !composed.is_empty() {
        true => Vec::new(),
        false => draft(old, &plain)?.written(Deserialize::deserialize(&old["half"]).ok()?, says),
    };
    if let Some(first) = abilities
        .first_mut()
        .filter(|_| plain.contains(&&json!("evacuate")))
    {
        first["to"] = json!({ "where": "it.is('site') && it.related(self)" });
    }
    abilities.extend(composed);
    for (ability, n) in abilities.iter_mut().zip(0..) {
        ability["says"] = json!(says);
        ability["id"] = if n == 0 {
            json!(place)
        } else {
            json!(format!("{place}.{n}"))
        };
    }
    Some(abilities)
}

/// A script in today's words. One that is in neither vocabulary is left for its faults to be named.
pub fn script(written: &[Value]) -> Cow<'_, [Value]> {
    let is_current =
        |it: &Value| !it["sentence"].is_null() || ability::compile::<Words>(it).is_ok();
    if written.iter().all(is_current) {
        return Cow::Borrowed(written);
    }
    let converted = written
        .iter()
        .enumerate()
        .map(|(place, old)| ability(old, place));
    let converted = converted.collect::<Option<Vec<_>>>().map(|it| it.concat());
    let plays = |all: &Vec<Value>| all.iter().all(|it| ability::compile::<Words>(it).is_ok());
    converted
        .filter(plays)
        .map_or(Cow::Borrowed(written), Cow::Owned)
}

/// Reads the lasting effect of an event, whichever release wrote it.
pub fn lasting<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Lasting, D::Error> {
    let mut stored = Value::deserialize(deserializer)?;
    if let Some((kind, subject)) = parts(&stored["subject"].clone()) {
        // The first seat stands for "you" unless the effect is a seat's own, since old events name no player.
        let (you, among, aim) = match kind {
            "card" => (json!(0), json!([subject]), json!({ "cards": "self" })),
            "side" if subject[1].is_null() => (subject[0].clone(), Value::Null, json!({})),
            "side" => (
                subject[0].clone(),
                json!([subject[1]]),
                json!({ "cards": "self" }),
            ),
            _ => {
                let fits =
                    formula(subject, "it").map(|it| it.replace(".yours", ".owner == self.owner"));
                (json!(0), Value::Null, json!({ "where": fits }))
            }
        };
        let own = effect(&stored["effect"], "self").and_then(|it| it.into_iter().next());
        let own = own.filter(|it| !it.is_instant() && !matches!(it, Effect::DeploysFor(_)));
        // The few words that never did anything as lasting effects become one that does nothing.
        let own = own.unwrap_or(Effect::ImmuneTo(String::new()));
        (stored["bound"], stored["among"]) = (json!({ "you": you }), among);
        stored["effect"] = standing(&own, Whose::Yours, aim);
    }
    Lasting::deserialize(stored).map_err(D::Error::custom)
}
