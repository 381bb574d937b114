//! The wordings that grant immunity to attrition.

use super::code::{ME, bind};
use super::draft::{Amount, Draft, Effect};
use super::name::key;
use super::parser::Parser;
use crate::games::swccg::vocabulary::{Deed, Figure};
use crate::script::literal;

/// A card to which another is immune.
pub enum Threat {
    Title(String),
    Card(String),
}

impl Threat {
    pub fn draft(self, to: &str) -> Draft {
        let other = match self {
            Self::Title(title) if to == ME => return Draft::new(Effect::ImmuneTo(title), None),
            Self::Title(title) => format!("other.named({})", literal(&key(&title))),
            Self::Card(code) => bind(&code, "other"),
        };
        Draft::new(Effect::Forbid(Deed::BeAffected), Some(to)).only_if(other)
    }
}

impl Parser<'_> {
    pub fn immunity(&mut self, to: &str) -> Option<Vec<Draft>> {
        self.say("diplomatic? immune|immunity to")?;
        let proof = self.skip("[Permanent_Weapon] weapons and");
        let mut others = Vec::new();
        while let Some(other) = self.attempt(|p| p.threat().filter(|_| p.skip(",_and|and|,"))) {
            others.push(other);
        }
        let mut drafts = self.attrition_immunity(to)?;
        let later = self.attempt(|p| {
            p.say(",|and")?;
            p.titles().filter(|_| p.s.at_end())
        });
        others.extend(later.into_iter().flatten().map(Threat::Title));
        drafts.extend(others.into_iter().map(|it| it.draft(to)));
        drafts.extend(proof.then(|| {
            Draft::new(Effect::Forbid(Deed::BeTargeted), Some(to))
                .only_if("other.is('permanent weapon')")
        }));
        Some(drafts)
    }

    /// A card that is listed beside attrition: a title, or "[Icon] Someone".
    fn threat(&mut self) -> Option<Threat> {
        if self.skip("purchase") {
            return Some(Threat::Card("$.in_text('purchase target')".to_owned()));
        }
        let starts = self.s.rest().starts_with('[');
        let printing = self.attempt(|p| p.head().filter(|it| starts && it.contains(".person(")));
        printing
            .map(Threat::Card)
            .or_else(|| self.title().map(Threat::Title))
    }

    fn attrition_immunity(&mut self, to: &str) -> Option<Vec<Draft>> {
        self.say("attrition")?;
        let draft = |effect| Draft::new(effect, Some(to));
        if self.skip("of exactly") {
            return Some(vec![draft(Effect::ImmuneAt(self.amount()?))]);
        }
        if !self.skip("<") {
            let ends = self.s.at_end() || !self.sees("+|-|is|are|of|here_is");

            return ends.then(|| vec![draft(Effect::Immune)]);
        }
        let amount = self.amount()?;

        if self.skip("( may not be canceled )") {
            return Some(vec![
                draft(Effect::ImmuneBelow(amount)),
                draft(Effect::Forbid(Deed::LoseImmunity)),
            ]);
        }
        let added = self.attempt(|p| {
            p.say("( or add|adds")?;
            let more = p.number()?;
            p.say("to immunity")?;
            p.say("if starship|starfighter|it already has immunity");
            p.say(")").map(|()| more)
        });
        Some(match added {
            Some(more) => vec![
                draft(Effect::ImmuneOtherwise(amount)),
                draft(Effect::Add(Figure::Immunity, Amount::Fixed(more))),
            ],
            None => vec![draft(Effect::ImmuneBelow(amount))],
        })
    }

    pub fn titles(&mut self) -> Option<Vec<String>> {
        let mut titles = vec![self.title()?];
        while let Some(next) =
            self.attempt(|p| p.say(",_and|,_or|and|or|,").and_then(|()| p.title()))
        {
            titles.push(next);
        }
        Some(titles)
    }
}
