//! Noun phrases: which cards a text speaks of.

use super::code::{ME, all, any};
use super::name::key;
use super::parser::Parser;
use crate::cards::Scanner;
use crate::games::swccg::printed::{Kind, icon_name};
use crate::script::literal;

#[derive(Clone, Debug)]
pub struct Noun {
    /// One condition for each member of a list such as "Rebels and aliens".
    pub kinds: Vec<String>,
    /// The list was joined by "and".
    pub conjoined: bool,
    /// It says where the cards are.
    pub placed: bool,
    /// It speaks only of cards that already have immunity.
    pub immune_only: bool,
}

impl Noun {
    pub fn code(&self) -> String {
        any(&self.kinds)
    }

    pub fn narrow(&mut self, code: &str) {
        self.kinds
            .iter_mut()
            .for_each(|kind| *kind = all([kind.as_str(), code]));
    }
}

const CARD_TYPES: &str =
    "characters|character|starships|starship|vehicles|vehicle|starfighters|starfighter";

/// What the first members of a list say of the later ones: "your unique characters and starships".
#[derive(Default)]
struct Shared {
    owner: &'static str,
    adjectives: String,
}

fn has(name: &str) -> String {
    format!("$.is({})", literal(name))
}

impl Parser<'_> {
    /// A noun phrase with all that qualifies it.
    pub fn noun(&mut self) -> Option<Noun> {
        self.attempt(|p| {
            let mut noun = p.bare_noun()?;
            p.qualify(&mut noun);
            Some(noun)
        })
    }

    /// A list of kinds of card, without a place.
    pub fn bare_noun(&mut self) -> Option<Noun> {
        self.noun_list(&["or", "and"])
    }

    pub fn noun_list(&mut self, joints: &[&str]) -> Option<Noun> {
        self.attempt(|p| {
            let mut shared = Shared::default();
            let mut kinds = vec![p.member(&mut shared)?];
            let (mut conjoined, mut closed) = (false, (p.clone(), 1));
            while let Some((joint, kind)) = p.attempt(|p| {
                let comma = p.skip(",");
                let joint = joints.iter().find(|&&it| p.skip(it));
                (comma || joint.is_some()).then_some((joint, p.member(&mut shared)?))
            }) {
                kinds.push(kind);
                if let Some(&joint) = joint {
                    (conjoined, closed) = (joint == "and", (p.clone(), kinds.len()));
                }
            }
            *p = closed.0;
            kinds.truncate(closed.1);
            kinds.extend(p.attempt(|p| {
                p.say("( or")
                    .and_then(|()| p.member(&mut shared))
                    .filter(|_| p.skip(")"))
            }));
            Some(Noun {
                kinds,
                conjoined,
                placed: false,
                immune_only: false,
            })
        })
    }

    /// One member of a list.
    fn member(&mut self, shared: &mut Shared) -> Option<String> {
        let mine = self.card.fights() || self.is(Kind::Location);
        if mine && self.skip("this vehicle|starship|starfighter|TIE|site|system|location") {
            return Some(ME.to_owned());
        }
        let start = self.s.rest();
        if self.sees("any|an|a") {
            shared.owner = "";
        }
        self.say("each_of|all_of|one_of|any_of|each|all|any|an|a|the?");
        if self.is(Kind::Interrupt) && self.sees("other") {
            return None;
        }
        if let Some(stated) = self.choose(&[
            ("your", "$.yours"),
            ("opponent's|opponents|opponent", "!$.yours"),
        ]) {
            shared.owner = stated;
        }
        let other = if self.skip("other|another") {
            "$ != self"
        } else {
            ""
        };
        self.determined = self.s.rest() != start;
        let continues = !self.determined && self.sees(CARD_TYPES);
        let mut ahead = self.clone();
        if !continues {
            let adjectives = all(std::iter::from_fn(|| ahead.adjective()));
            shared.adjectives = if ahead.sees(CARD_TYPES) {
                adjectives
            } else {
                String::new()
            };
        }
        let carried = if continues {
            shared.adjectives.as_str()
        } else {
            ""
        };
        let (head, ability) = (self.head()?, self.ability_limit().unwrap_or_default());
        Some(if head == ME {
            head
        } else {
            all([&head, carried, shared.owner, other, &ability])
        })
    }

    pub fn ability_limit(&mut self) -> Option<String> {
        self.attempt(|p| {
            p.say("of|with ability")?;
            let sign = p.choose(&[("<", "<"), (">", ">"), ("=", "==")])?;
            Some(format!("$.ability {sign} {}", p.number()?))
        })
    }

    /// Adjectives and traits, or a name: "unique [Icon] capital starship".
    pub fn head(&mut self) -> Option<String> {
        let (mut parts, mut traits) = (Vec::new(), Vec::new());
        loop {
            if let Some(adjective) = self.adjective() {
                parts.push(adjective);
            } else if let Some(place) = self.place_adjective() {
                parts.push(place);
            } else if let Some(squadron) = self.call_sign() {
                parts.push(squadron);
            } else if let Some(squadron) = self.squadron() {
                return Some(all(parts.into_iter().chain([squadron])));
            } else if let Some(name) = self.name().filter(|_| traits.is_empty()) {
                *self = name.1;
                return Some(if name.0 == ME {
                    name.0
                } else {
                    all(parts.into_iter().chain([name.0]))
                });
            } else if traits.is_empty() && self.skip("Effects|Effect") {
                let any_kind = self.skip("of_any_kind|(_of_any_kind_)");
                traits.push(if any_kind { "effect" } else { "normal effect" }.to_owned());
            } else if let Some(found) = self.trait_words() {
                // In "any craft character pilots", the last word is a verb.
                if traits.last().is_some_and(|it| it == "character") {
                    return None;
                }
                traits.push(found);
            } else if self.skip("cards|card") {
                let named = !parts.is_empty() || !traits.is_empty();
                let traits = self.traits(&traits).filter(|_| named)?;
                return Some(all(parts.into_iter().chain(traits)));
            } else {
                let traits = self.traits(&traits).filter(|it| !it.is_empty())?;
                return Some(all(traits.into_iter().chain(parts)));
            }
        }
    }

    /// An allegiance before a kind of ship is the ship's; a pilot is a character. Traits that no
    /// card has together, as in "Y-wing pilots", mean something else.
    fn traits(&self, traits: &[String]) -> Option<Vec<String>> {
        let is = |names: &[&str]| traits.iter().any(|it| names.contains(&it.as_str()));
        let of = |name: &str, kind| self.lexicon.is_kind(&[name, kind]);
        let ship = traits
            .iter()
            .any(|it| of(it, "starship") && !of(it, "character"));
        let one = |name: &String| match format!("{name} (starship)") {
            allegiance if ship && !of(name, "starship") && self.lexicon.is_icon(&allegiance) => {
                allegiance
            }
            _ => name.clone(),
        };
        let person = is(&["pilot", "warrior"]) && !is(&["character"]);
        let traits: Vec<_> = (traits.iter().map(one))
            .chain(person.then(|| "character".to_owned()))
            .collect();
        let names: Vec<_> = traits.iter().map(String::as_str).collect();
        self.lexicon
            .is_kind(&names)
            .then(|| names.into_iter().map(has).collect())
    }

    fn adjective(&mut self) -> Option<String> {
        let plain = [
            ("non-unique", "!$.unique"),
            ("unique", "$.unique"),
            ("piloted", "$.piloted"),
            ("unpiloted", "!$.piloted"),
        ];
        self.choose(&plain)
            .map(str::to_owned)
            .or_else(|| self.icon())
            .or_else(|| {
                self.attempt(|p| {
                    p.s = Scanner::new(
                        p.s.rest()
                            .strip_prefix("non-")
                            .or(p.s.rest().strip_prefix("Non-"))?,
                    );
                    let vehicle = p.sees("creature vehicle|vehicles") && p.skip("creature");
                    let code = if vehicle {
                        Some(has("creature vehicle"))
                    } else {
                        p.icon().or_else(|| p.place_adjective())
                    };
                    Some(format!(
                        "!{}",
                        code.or_else(|| p.trait_words().map(|it| has(&it)))?
                    ))
                })
            })
    }

    fn icon(&mut self) -> Option<String> {
        self.attempt(|p| {
            let name = &icon_name(p.s.between('[', ']')?);
            p.lexicon.is_icon(name).then(|| has(name))
        })
    }

    /// "Hoth" in "Hoth site".
    fn place_adjective(&mut self) -> Option<String> {
        self.attempt(|p| {
            let mut places = vec![p.place_name()?];
            places.extend(std::iter::from_fn(|| {
                p.attempt(|p| p.say(",_or|,_and|or|and|,").and_then(|()| p.place_name()))
            }));
            let relation = if p.sees("location|locations|sector|sectors|battleground|battlegrounds")
            {
                "system"
            } else {
                "on"
            };
            let is_place = p.sees(
                "site|sites|sector|sectors|location|locations|docking|battleground|battlegrounds",
            );
            is_place.then(|| {
                any(&places
                    .iter()
                    .map(|it| format!("$.{relation}({it})"))
                    .collect::<Vec<_>>())
            })
        })
    }

    /// "Rogue" in "Rogue T-47s".
    fn call_sign(&mut self) -> Option<String> {
        self.attempt(|p| {
            let (colour, rest) = p.s.rest().split_once(' ')?;
            let squadron =
                Some(format!("{} squadron", key(colour))).filter(|it| p.lexicon.is_icon(it))?;
            p.s = Scanner::new(rest);
            let model = p.clone().trait_words().filter(|it| it.contains('-'))?;
            p.lexicon
                .is_kind(&[&squadron, &model])
                .then(|| has(&squadron))
        })
    }

    fn squadron(&mut self) -> Option<String> {
        self.attempt(|p| {
            let (colour, rest) = p.s.rest().split_once(' ')?;
            p.s = Scanner::new(rest);
            p.say("Squadron pilots|pilot")?;
            p.say("or|and gunner|gunners");
            let known = p.lexicon.is_icon(&format!("{} squadron", key(colour)));
            known.then(|| format!("$.is('character') && $.squadron({})", literal(&key(colour))))
        })
    }
}
