//! A weapon's shot, which is spread over several sentences.

use serde_json::json;

use super::clause::TARGET;
use super::code::{all, bind, not, some};
use super::draft::{Amount, Draft, Effect, Parsed, Span, Test};
use super::parser::Parser;
use crate::ability::Trigger;
use crate::games::swccg::number::Num;
use crate::games::swccg::vocabulary::{Deed, Figure};

/// A shot, as far as it has been read.
#[derive(Clone, Default)]
struct Shot {
    draft: Draft,
    draws: u8,
    /// What goes on the total, each under a condition on the target.
    additions: Vec<(Option<String>, Num)>,
    /// Who must fire it for it to do more: at once, and on a hit.
    expert: Option<(String, Vec<Effect>, Vec<Effect>)>,
}

fn worthless() -> Effect {
    Effect::Reset(Figure::Forfeit, Amount::Fixed(Num::ZERO))
}

impl<'t> Parser<'t> {
    /// Reads a shot from the first of these sentences and as many more as belong to it.
    pub fn shot(&self, sentences: &[&'t str]) -> Option<Vec<Parsed<'t>>> {
        let (first, rest) = sentences.split_first()?;
        let mut shot = self.over(first).whole(Self::aim)?;
        let mut read = vec![Parsed::default()];
        for sentence in rest {
            let mut next = shot.clone();
            if self.over(sentence).whole(|p| p.step(&mut next)).is_none() {
                break;
            }
            shot = next;
            let gloss = "Part of the shot above.";
            read.push(Parsed {
                gloss,
                ..Parsed::default()
            });
        }
        read[0].drafts = shot.finish()?;
        Some(read)
    }

    /// "Permanent weapon is NAME (may target ...; draw destiny; target hit if ...)".
    pub fn permanent_weapon(&mut self) -> Option<Vec<Draft>> {
        self.say("permanent weapon is")?;
        self.s = crate::cards::Scanner::new(self.s.rest().split_once(" (")?.1);
        let mut shot = self.aim()?;
        while self.skip(";|.") {
            self.step(&mut shot)?;
        }
        self.say(".? )")?;
        shot.finish()
    }

    fn aim(&mut self) -> Option<Shot> {
        let mut draft = Draft::default();
        if let Some(condition) = self.condition() {
            self.say(",")?;
            draft.when.push(bind(&condition, "self"));
        }
        self.say("may target")?;
        let kinds = self.bare_noun()?.code();
        draft.target = Some(kinds);
        draft.on = Trigger::Fire;
        draft.until = Span::Game;
        draft.long_range = self.skip("at same or adjacent site");
        if self
            .attempt(|p| p.say("by_using|using|for").filter(|()| !p.sees("free")))
            .is_some()
        {
            draft.cost = Some(match self.skip("X") {
                true => Amount::Computed(self.variable.clone()?),
                false => Amount::Fixed(self.number()?),
            });
            self.say("Force")?;
        } else {
            self.say("for_free?");
        }
        Some(Shot {
            draft,
            ..Shot::default()
        })
    }

    fn step(&mut self, shot: &mut Shot) -> Option<()> {
        let decided = !shot.draft.effects.is_empty();
        let expert = self.attempt(|p| {
            p.say("if targeted by")?;
            p.expert().filter(|_| p.skip(","))
        });
        if shot.draws == 0 && self.skip("target") {
            let effects = self
                .predicate(TARGET)?
                .into_iter()
                .flat_map(|it| it.effects);
            match expert {
                Some(firer) => shot.expert = Some((firer, effects.collect(), Vec::new())),
                None => shot.draft.at_once.extend(effects),
            }
            return (self.until()? == Span::Turn).then_some(());
        }
        if expert.is_some() {
            return None;
        }
        if shot.draws == 0 {
            self.say("draw")?;
            shot.draws = self.s.count().unwrap_or(1);
            return self.say("destiny");
        }
        if !decided {
            return self
                .attempt(|p| p.result(shot))
                .or_else(|| self.additions(shot));
        }
        if self.skip("may fire repeatedly for") {
            shot.draft.repeat = Some(Amount::Fixed(self.number()?));
            return self.say("Force each time");
        }
        self.say("if hit by").filter(|()| shot.expert.is_none())?;
        shot.expert = Some((self.expert()?, Vec::new(), vec![worthless()]));
        self.say(", target's forfeit = 0")
    }

    fn expert(&mut self) -> Option<String> {
        Some(some(&self.noun_list(&["or"])?.code(), "#.carries(self)"))
    }

    fn additions(&mut self, shot: &mut Shot) -> Option<()> {
        let otherwise = self.skip("otherwise ,");
        let adds = self.choose(&[("add", true), ("subtract", false)])?;
        loop {
            let by = self.number().map(|it| if adds { it } else { -it })?;
            let condition = match otherwise {
                true => not(shot.additions.last()?.0.as_ref()?),
                false if self.skip("if fired by") => self.expert()?,
                false => {
                    let again = !shot.additions.is_empty() && self.sees("if a|an");
                    self.say(if again { "if" } else { "if|when targeting" })?;
                    self.bare_noun()?.code()
                }
            };
            shot.additions.push((Some(condition), by));
            if otherwise || !self.skip(",") {
                return Some(());
            }
        }
    }

    /// "Target hit if destiny +1 > defense value", in either order.
    fn result(&mut self, shot: &mut Shot) -> Option<()> {
        let early = self.attempt(|p| p.comparison().filter(|_| p.skip(",")));
        self.say("target")?;
        let mut effects = Vec::new();
        while let Some(more) = self.attempt(|p| {
            let bracket = p.skip("(");
            let more = p.say(",? and? its|is?").and_then(|()| p.outcome())?;
            (!bracket || p.skip(")")).then_some(more)
        }) {
            effects.extend(more);
        }
        let until = self.until();
        let added = early.or_else(|| self.say(",?").and_then(|()| self.comparison()))?;
        let leaves = effects.iter().any(Effect::is_instant);
        shot.draft.until = until.or(leaves.then_some(Span::Game))?;
        shot.additions.extend(added.map(|it| (None, it)));
        shot.draft.effects = effects;
        Some(())
    }

    fn outcome(&mut self) -> Option<Vec<Effect>> {
        if let Some(effect) = self.choose(&[
            ("hit", Effect::hit("target")),
            ("immediately? lost", Effect::lose("target")),
            (
                "captured",
                Effect::Once(
                    json!({ "capture": { "cards": "target" } }),
                    "target is captured".to_owned(),
                ),
            ),
            (
                "may not be used to satisfy attrition",
                Effect::Forbid(Deed::SatisfyAttrition),
            ),
        ]) {
            return Some(vec![effect]);
        }
        if self.skip("opponent loses") {
            let count = self.number().filter(|_| self.skip("Force"))?;
            return Some(vec![Effect::lose_force("opponent", count)]);
        }
        let effects = self
            .predicate(TARGET)?
            .into_iter()
            .flat_map(|it| it.effects);
        Some(effects.collect())
    }

    /// What is added to the destiny before it is compared, if anything.
    fn comparison(&mut self) -> Option<Option<Num>> {
        self.say("if total? destiny")?;
        let added = self.signed();
        self.say("> target's? defense value").map(|()| added)
    }
}

impl Shot {
    fn finish(mut self) -> Option<Vec<Draft>> {
        self.draft.effects.first()?;
        let term = |(condition, by): &(Option<String>, Num)| match condition {
            Some(condition) => format!("({} ? {by} : 0)", bind(condition, "it")),
            None => format!("({by})"),
        };
        let add = match self.additions[..] {
            [] => None,
            [(None, by)] => Some(Amount::Fixed(by)),
            _ => Some(Amount::Computed(itertools::join(
                self.additions.iter().map(term),
                " + ",
            ))),
        };
        self.draft.destiny = Some(Test {
            draws: self.draws,
            add,
            ..Test::default()
        });
        // Cards answer a hit once all that goes with it has happened.
        self.draft.effects.sort_by_key(Effect::is_instant);
        let Some((firer, at_once, on_hit)) = self.expert else {
            return Some(vec![self.draft]);
        };
        let (mut deadly, kinds) = (self.draft.clone(), self.draft.target.take()?);
        deadly.at_once.extend(at_once);
        deadly.effects.splice(..0, on_hit);
        deadly.target = Some(all([&kinds, &firer]));
        self.draft.target = Some(all([kinds, not(&firer)]));
        Some(vec![deadly, self.draft])
    }
}
