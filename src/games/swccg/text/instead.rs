//! Brackets that give a clause other numbers under a condition.

use super::clause::each;
use super::code::{ME, bind, not};
use super::draft::{Amount, Draft, Effect};
use super::parser::Parser;
use crate::games::swccg::number::Num;
use crate::games::swccg::vocabulary::Figure;

impl Parser<'_> {
    /// A bracket that gives other numbers under a condition: "(< 5 if ...)", "(+3 if ...)".
    pub fn instead(&mut self, drafts: &[Draft], subject: &str) -> Option<Vec<Draft>> {
        let last = drafts.iter().rfind(|it| !it.is_immunity_to_a_card())?;
        let close = self.choose(&[("( or?", ")"), (",", "")])?;
        let (mut result, mut replaced) = (Vec::new(), drafts.to_vec());
        loop {
            let mut others = self.other_numbers(drafts, last)?;
            let condition = self.aside_or_end(last, close)?;
            let condition = bind(&condition, self.asides_subject(last, &condition, subject)?);
            replaced.extend(std::mem::take(&mut result));
            // The higher of two immunities prevails by itself; any other number must step aside.
            let grant = |it: &Draft| match it.effects[..] {
                [Effect::ImmuneBelow(Amount::Fixed(limit))] => Some(limit),
                _ => None,
            };
            let new = others.first().and_then(grant);
            let yields = |it: &&mut Draft| grant(it).zip(new).is_none_or(|(old, new)| old > new);
            replaced
                .iter_mut()
                .filter(|it| !it.is_immunity_to_a_card())
                .filter(yields)
                .for_each(|it| it.when.push(not(&condition)));
            others
                .iter_mut()
                .for_each(|it| it.when.push(condition.clone()));
            result = others;
            if close.is_empty() || self.skip(close) {
                return Some([replaced, result].concat());
            }
            self.say(",")?;
        }
    }

    /// Who "(3 if piloting ...)" speaks of: the pilot and not the craft, and never a location.
    fn asides_subject<'s>(
        &self,
        last: &Draft,
        condition: &str,
        otherwise: &'s str,
    ) -> Option<&'s str> {
        let steered = last
            .to
            .as_ref()
            .is_some_and(|to| to.contains("self.pilots($)"));
        match last.is_for_side() {
            true => (self.card.fights() || !condition.contains('$')).then_some("self"),
            false => Some(if steered { "self" } else { otherwise }),
        }
    }

    fn aside_or_end(&mut self, last: &Draft, close: &str) -> Option<String> {
        match close.is_empty() {
            true => self.condition().filter(|_| self.s.at_end()),
            false => self.aside(last.to.is_some() && !last.is_for_side()),
        }
    }

    fn other_numbers(&mut self, drafts: &[Draft], last: &Draft) -> Option<Vec<Draft>> {
        let with = |draft: &Draft, number| {
            let mut other = draft.clone();
            other.effects = vec![draft.effects[0].with(Amount::Fixed(number))];
            other
        };
        let fixed = match last.effects.first()?.amount()? {
            Amount::Fixed(number) => number,
            Amount::Computed(_) => return None,
        };
        match &last.effects[0] {
            Effect::ImmuneBelow(_) | Effect::Most(Figure::Immunity, _) => {
                let number = self.say("<").and_then(|()| self.number())?;
                Some(vec![with(last, number)])
            }
            Effect::Add(..) if self.sees("+|-") => {
                let number = self.signed()?;
                Some(drafts.iter().map(|it| with(it, number)).collect())
            }
            Effect::Add(..) if !last.is_for_side() && self.clone().change(true).is_some() => {
                let mut changes = vec![self.change(true)?];
                changes.extend(self.attempt(|p| p.say("and").and_then(|()| p.change(true))));
                let to = last.to.as_deref().unwrap_or(ME);
                let made = changes.iter().flat_map(|(by, figures)| {
                    each(figures, to, |it| Effect::Add(it, Amount::Fixed(*by)))
                });
                Some(
                    made.map(|it| Draft {
                        when: last.when.clone(),
                        ..it
                    })
                    .collect(),
                )
            }
            Effect::Add(..) if fixed > Num::ZERO => {
                let number = self.number()?;
                Some(drafts.iter().map(|it| with(it, number)).collect())
            }
            _ => None,
        }
    }
}
