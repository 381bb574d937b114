//! A card as the rules use it: each of its faces and wordings, with its facts and its text.

use jiff::civil::Date;
use serde::Deserialize;
use serde_json::Value;

use super::migrate;
use super::number::Num;
use super::phrase::title_key;
use super::printed::{Facts, Kind};
use super::reading::{FORMAT, Reading, Text};
use super::vocabulary::{Act, Capacity, CardText, Formula, OwnAct, OwnStanding, Script, Standing};
use crate::ability::{self, Key, Printed, Trigger};
use crate::cards::{self, Card, Sentence};
use crate::engine::CardReading;
use crate::rulings::Version;

/// One wording of one side of a card.
#[derive(Clone, Debug, Default)]
pub struct Face {
    pub kind: Kind,
    /// The key of its name, without the marks of a virtual card or another picture.
    pub key: String,
    pub facts: Facts,
    pub text: CardText,
    /// The key of its game text, which a built-in card lacks.
    pub wording: Option<String>,
    /// The day from which this wording is known to have been in force.
    pub since: Option<Date>,
}

impl Face {
    /// Whether it has this type, icon or characteristic as printed.
    pub fn has(&self, name: &str) -> bool {
        self.facts.traits.contains(name)
    }

    /// How many of an icon it has, as in `warrior x2`.
    pub fn icons(&self, name: &str) -> usize {
        let several = (2..=4).find(|n| self.has(&format!("{name} x{n}")));
        several.unwrap_or(usize::from(self.has(name)))
    }

    pub fn is_craft(&self) -> bool {
        matches!(self.kind, Kind::Starship | Kind::Vehicle)
    }

    /// Whether it can take part in a battle.
    pub fn fights(&self) -> bool {
        self.kind == Kind::Character || self.is_craft()
    }

    pub fn is_enclosed(&self) -> bool {
        self.kind == Kind::Starship || self.has("enclosed")
    }

    /// Its abilities with this trigger.
    pub fn on(&self, trigger: Trigger) -> impl Iterator<Item = &Script> + Clone {
        self.text.scripts.iter().filter(move |it| it.on == trigger)
    }

    /// Its standing effects, under whatever condition.
    pub fn always(&self) -> impl Iterator<Item = &Standing> {
        self.on(Trigger::Always).flat_map(|it| it.standing(0))
    }

    pub fn capacity(&self) -> Option<Capacity> {
        self.always().find_map(|standing| match standing {
            Standing::Own(OwnStanding::Capacity(capacity)) => Some(*capacity),
            _ => None,
        })
    }

    /// A character's printed ability, or that which a craft has without anyone aboard.
    pub fn ability(&self) -> Num {
        let built_in = self.always().filter_map(|standing| match standing {
            Standing::Own(OwnStanding::BuiltInAbility(ability)) => constant(ability),
            _ => None,
        });
        self.facts.ability + built_in.sum()
    }

    /// Whether this is its title, or one of the two on a combo card.
    pub fn is_titled(&self, title: &str) -> bool {
        let is_it = |own: &str| own.eq_ignore_ascii_case(title);
        is_it(&self.key) || self.key.split(" & ").any(is_it)
    }

    /// Its abilities that make it immune to another card.
    pub fn immunities(
        &self,
        is_named: impl Fn(&str) -> bool + Clone,
    ) -> impl Iterator<Item = &Script> + Clone {
        self.on(Trigger::Always).filter(move |script| {
            (script.standing(0))
                .any(|it| matches!(it, Standing::ImmuneTo(title) if is_named(title)))
        })
    }
}

/// The value of a formula that is a plain number.
fn constant(formula: &Formula) -> Option<Num> {
    formula.to_string().parse().ok()
}

/// A card with all its wordings.
#[derive(Debug)]
pub struct Wordings {
    pub front: Face,
    back: Option<Face>,
    /// Oldest first, each with the day it was replaced.
    earlier: Vec<(Date, Face)>,
}

impl Wordings {
    pub fn compile(card: &Card, script: Option<&Version>) -> Result<Self, String> {
        let mut facts: Facts = serde_json::from_value(Value::Object(card.facts.clone()))
            .map_err(|error| format!("its facts: {error}"))?;
        let mut reading = match card.reading.is_null() {
            true => Reading::default(),
            false => Reading::deserialize(&card.reading).map_err(|e| format!("its text: {e}"))?,
        };
        let (kind, mut sentences) = (
            card.kind.parse().unwrap_or_default(),
            card.sentences.clone(),
        );
        if reading.format != FORMAT && !card.reading.is_null() {
            migrate::facts(&card.title, &mut facts);
            migrate::reading(card, &facts, &mut reading, &mut sentences)?;
        }
        let script = script
            .and_then(|it| it.abilities.as_deref())
            .map(migrate::script);
        let name = [&card.name, &card.title][usize::from(card.name.is_empty())];
        let is_imported = !card.text.is_empty() || facts.lore.is_some();
        let face = |facts, text: &Text, sentences: &[Sentence], since| {
            let is_own = |at: usize| text.only.as_ref().is_none_or(|own| own.contains(&at));
            let numbered = (1..)
                .zip(sentences)
                .filter(|(number, _)| is_own(number - 1));
            let printed = Printed {
                sentences: &numbered.collect::<Vec<_>>(),
                total: sentences.len(),
                reading: &text.abilities,
                has_wording: !card.text.is_empty(),
            };
            let text = CardText::new(printed, script.as_deref())?;
            (text.scripts.iter()).try_for_each(is_playable)?;
            let key = title_key(name);
            let wording = Some(cards::key(&card.text)).filter(|_| is_imported);
            Ok::<_, String>(Face {
                kind,
                key,
                facts,
                text,
                wording,
                since,
            })
        };
        let back = reading.back.as_ref().map(|text| {
            let own = reading.back_facts.as_ref();
            let back = face(
                own.unwrap_or(&facts).clone(),
                text,
                &sentences,
                reading.since,
            );
            back.map(|it| Face {
                kind: own.map_or(kind, Kind::of),
                ..it
            })
        });
        let earlier = (reading.earlier.iter()).map(|old| {
            Ok((
                old.until,
                face(old.facts.clone(), &old.text, &old.sentences, old.from)?,
            ))
        });
        Ok(Self {
            front: face(facts.clone(), &reading.front, &sentences, reading.since)?,
            back: back.transpose()?,
            earlier: earlier.collect::<Result<_, String>>()?,
        })
    }

    pub fn is_double_sided(&self) -> bool {
        self.back.is_some()
    }

    /// The side that is up, as it read on that day.
    pub fn face(&self, day: Option<Date>, flipped: bool) -> &Face {
        if let Some(back) = self.back.as_ref().filter(|_| flipped) {
            return back;
        }
        let mut earlier = self.earlier.iter();
        let then = earlier.find(|(until, _)| day.is_some_and(|day| day < *until));
        then.map_or(&self.front, |(_, face)| face)
    }

    pub fn reading(&self) -> CardReading {
        let faces = [&self.front].into_iter().chain(&self.back);
        ability::reading_of(&faces.map(|it| &it.text).collect::<Vec<_>>())
    }
}

/// Refuses the forms of the language that Star Wars does not carry out.
fn is_playable(script: &Script) -> Result<(), String> {
    let is_one = |key| {
        (script.selection(key))
            .is_none_or(|it| it.count.is_none() && !it.up_to && it.most.is_none())
    };
    let is_payable = |cost: &Act| {
        matches!(cost, Act::Send { .. } | Act::Discard(_))
            || matches!(
                cost,
                Act::Own(
                    OwnAct::UseForce(_)
                        | OwnAct::LoseForce { .. }
                        | OwnAct::Shift { .. }
                        | OwnAct::Stack { .. }
                )
            )
    };
    let is_plain = |standing: &Standing| match standing {
        Standing::Own(OwnStanding::BuiltInAbility(ability)) => constant(ability).is_some(),
        _ => true,
    };
    let is_chosen = matches!(script.on, Trigger::Use | Trigger::Play | Trigger::Fire);
    let fault = if !is_one(Key::Target)
        || !is_one(Key::To)
        || script.discard.is_some()
        || script.with.is_some()
    {
        "a move names one `target` and one `to`; use `select` for other cards"
    } else if !script.costs.iter().all(is_payable) {
        "a cost is `use-force`, `lose-force`, `send`, `shift`, `stack` or `discard`"
    } else if !is_chosen && script.on != Trigger::Deploy && !script.costs.is_empty() {
        "what nobody may decline has no cost"
    } else if script.on == Trigger::Deploy && script.to.is_some() {
        "a `deploy` ability has no `to`"
    } else if !script.standing(0).all(is_plain) {
        "`built-in-ability` is a plain number"
    } else {
        return Ok(());
    };
    Err(format!("\"{}\": {fault}", script.says))
}
