//! Sentences: their conditions, and the clauses that share them.

use super::code::{BEARER, IMMUNE, ME, all, bind};
use super::draft::{Amount, Draft, Effect, Parsed};
use super::immunity::Threat;
use super::parser::Parser;
use crate::ability::Trigger;
use crate::games::swccg::printed::Kind;
use crate::games::swccg::vocabulary::{Deed, Figure};

/// Sentences that change nothing that gavel decides, and why.
const IDLE: [(&str, &str); 5] = [
    (
        "has ship-docking capability",
        "It can dock with other ships.",
    ),
    (
        "must have pilot aboard to use power , maneuver or hyperspeed",
        "A reminder of the rule on unpiloted craft.",
    ),
    ("cannot deploy otherwise", "It has no other way to deploy."),
    ("cannot|may_not be moved", "It stays where it was deployed."),
    (
        "permanent pilot aboard? provides no ability",
        "Its permanent pilot has no ability.",
    ),
];

impl<'t> Parser<'t> {
    /// A sentence that is no more than a reminder, or an immunity to cards.
    pub fn idle(&mut self) -> Option<Parsed<'t>> {
        self.whole(|p| {
            let bracket = p.skip("(");
            let (drafts, gloss) = match p.choose(&IDLE).or_else(|| p.attempt(Self::characteristics))
            {
                Some(gloss) => (Vec::new(), gloss),
                None if p.skip("may not be canceled") => {
                    (vec![Draft::new(Effect::Forbid(Deed::BeCanceled), None)], "")
                }
                None => (p.immunity_to_cards()?, ""),
            };
            p.say(if bracket { ".? )?" } else { ".?" });
            Some(Parsed {
                drafts,
                left: "",
                gloss,
            })
        })
    }

    /// "Assassin" or "Agenda: peace", of a character that has these traits.
    fn characteristics(&mut self) -> Option<&'static str> {
        let ending = if self.skip("agendas|agenda :") {
            " agenda"
        } else {
            ""
        };
        let mut words = self.s.rest().split(", ");
        let is_own = words.all(|it| self.card.has(&format!("{}{ending}", it.to_lowercase())));
        *self = self.over("");
        (is_own && self.is(Kind::Character)).then_some("It names a characteristic of the card.")
    }

    fn immunity_to_cards(&mut self) -> Option<Vec<Draft>> {
        self.say("immune to")?;
        *self = self.over(self.s.rest().trim_end_matches([')', '.']));
        let titles = self.titles()?;
        let condition = match self.condition() {
            Some(condition) if condition.contains('$') && !self.card.fights() => return None,
            condition => bind(&condition.unwrap_or("true".to_owned()), "self"),
        };
        let draft = |title| Threat::Title(title).draft(ME).only_if(&condition);
        Some(titles.into_iter().map(draft).collect())
    }

    pub fn sentence(&mut self) -> Option<Parsed<'t>> {
        if let Some(idle) = self.idle() {
            return Some(idle);
        }
        if self.is(Kind::Objective) {
            let (title, rest) = self.s.rest().split_once(": ").unwrap_or_default();
            if self.card.key.ends_with(&crate::cards::key(title)) && !rest.is_empty() {
                *self = self.over(rest);
            }
        }
        let special = [
            Self::craft_sentence,
            Self::armament,
            Self::pilot_skill,
            Self::permanent_weapon,
            Self::deployment_and_more,
            Self::search_or_cancel,
            Self::standing_cancellation,
            Self::maintenance,
            Self::own_cancellation,
        ];
        let drafts = special.into_iter().find_map(|read| self.whole(read));
        let drafts = drafts.or_else(|| self.whole(Self::conditional));
        if let Some(drafts) = drafts {
            return Some(Parsed {
                drafts,
                ..Parsed::default()
            });
        }
        self.opening_clauses()
    }

    /// "[Pilot] 2: any capital starship", which is short for a bonus to the power of what it pilots.
    fn pilot_skill(&mut self) -> Option<Vec<Draft>> {
        self.say("[Pilot]").filter(|()| self.is(Kind::Character))?;
        let bonus = Effect::Add(Figure::Power, Amount::Fixed(self.number()?));
        let craft = if self.skip(":") {
            self.bare_noun()?.code()
        } else {
            String::new()
        };
        Some(vec![Draft::new(
            bonus,
            Some(&all(["self.pilots($)", &craft])),
        )])
    }

    fn deployment_and_more(&mut self) -> Option<Vec<Draft>> {
        let mut drafts = self.deployment()?;
        if self.skip(";") {
            drafts.extend(self.conditional()?);
        }
        Some(drafts)
    }

    /// Immunity that stands first in its sentence, where what follows is about something else.
    fn opening_clauses(&mut self) -> Option<Parsed<'t>> {
        let drafts = self.conditional().filter(|_| self.conditioned)?;
        self.say(",_and|and|,")?;
        let left = self.s.rest();
        let grants =
            |it: &Draft| matches!(it.effects[..], [Effect::Immune | Effect::ImmuneBelow(_)]);
        let apart = !["immunity", "immune to attrition", "remainder", "instead"]
            .iter()
            .any(|it| left.contains(it));
        (apart && drafts.iter().any(grants)).then_some(Parsed {
            drafts,
            left,
            gloss: "",
        })
    }

    /// Leading conditions, then clauses.
    fn conditional(&mut self) -> Option<Vec<Draft>> {
        let mut conditions = Vec::new();
        while let Some((condition, is_scene)) = self.attempt(Self::leading) {
            self.in_battle |= ["battling", "in_battle"]
                .iter()
                .any(|it| condition.contains(it));
            conditions.push((condition, is_scene));
            self.conditioned = true;
        }
        let mut drafts = self.clauses()?;
        for draft in &mut drafts {
            for (condition, is_scene) in &conditions {
                if *is_scene && (draft.is_for_side() || draft.on != Trigger::Always) {
                    return None;
                }
                let subject = self.conditions_subject(draft, condition, !is_scene)?;
                draft.when.insert(0, bind(condition, subject));
            }
        }
        Some(drafts)
    }

    /// A condition, and whether it says where the cards affected are, as "At same site," does.
    fn leading(&mut self) -> Option<(String, bool)> {
        self.present_only |= self.sees("where present");
        let is_place = self.sees("at");
        let condition = self
            .condition()
            .or_else(|| is_place.then(|| self.place())?)?;
        let is_scene = is_place && condition.contains("(self)");
        (self.skip(",|:") || self.sees("immune|maneuver|power|your_total"))
            .then_some((condition, is_scene))
    }

    /// What a condition with no subject of its own is about. One that leads the sentence is about a
    /// card that can fight; otherwise it is about the cards affected.
    fn conditions_subject(
        &self,
        draft: &Draft,
        condition: &str,
        leads: bool,
    ) -> Option<&'static str> {
        let is_action = draft.on != Trigger::Always;
        let of_a_craft = self.craft.is_some() && draft.to == self.craft;
        match &draft.to {
            _ if !condition.contains('$') => Some("self"),
            // In "during battle here, ... is immune", the place is the battle's.
            _ if self.is(Kind::Location) && draft.is_immunity_to_a_card() => None,
            _ if self.card.fights() && (leads || is_action || of_a_craft) => Some("self"),
            None if self.card.fights() => Some("self"),
            Some(_) if !draft.is_for_side() && !is_action => Some("it"),
            _ => None,
        }
    }

    /// Clauses joined by commas and "and". One with no subject has that of the one before.
    pub fn clauses(&mut self) -> Option<Vec<Draft>> {
        let mut subject = None;
        let mut drafts = self.attempt(|p| p.clause(&mut subject))?;
        let mut group = 0;
        loop {
            if let Some(condition) = self.attempt(|p| p.trailing(&drafts[group..])) {
                for draft in &mut drafts[group..] {
                    let subject = self.conditions_subject(draft, &condition, false)?;
                    draft.when.push(bind(&condition, subject));
                }
                self.share_place(&mut drafts, group, &condition);
                let about = if drafts.last()?.to.is_some() {
                    "it"
                } else {
                    "self"
                };
                if let Some(others) =
                    self.attempt(|p| p.instead(&drafts[drafts.len() - 1..], about))
                {
                    drafts.splice(drafts.len() - 1.., others);
                }
                if self.s.at_end() || !self.sees("and|,|;") {
                    continue;
                }
                group = drafts.len();
            }
            if let Some(more) = self.attempt(|p| {
                p.say("( and")
                    .and_then(|()| p.clause(&mut subject))
                    .filter(|_| p.skip(")"))
            }) {
                drafts.extend(more);
                continue;
            }
            if let Some(more) = self.attempt(|p| p.say(",_and|and|,").and_then(|()| p.protection()))
            {
                drafts.extend(more);
                continue;
            }
            let before = subject.clone();
            let apart = self.sees(",_and|;");
            let Some(more) = self.attempt(|p| {
                p.say(",_and|and|;_and|,|;")
                    .and_then(|()| p.later_clause(&mut subject))
            }) else {
                return Some(drafts);
            };
            if subject != before && !self.sees("if|when|while") || apart && self.conditioned {
                group = drafts.len();
            }
            drafts.extend(more);
        }
    }

    /// What a place at the end of the clauses from `group` on means for their reach.
    fn share_place(&self, drafts: &mut [Draft], group: usize, condition: &str) {
        let (earlier, own) = drafts.split_at_mut(group);
        let figure = |it: &Draft| it.effects.first().and_then(Effect::figure);
        if condition.contains("(self)") {
            // "Starships deploy -2 and pilots deploy -1 here."
            let nowhere = |it: &&mut Draft| {
                it.when.is_empty()
                    && it
                        .to
                        .as_ref()
                        .is_some_and(|to| !to.contains("(self)") && !to.contains("self."))
            };
            for draft in earlier.iter_mut().filter(nowhere) {
                if own.iter().any(|it| figure(it) == figure(draft)) {
                    draft.when.push(bind(condition, "it"));
                }
            }
        } else if self.is(Kind::Location) && condition.contains("$.location") {
            // A location's text is confined to it only where it names no other.
            for to in own.iter_mut().filter_map(|it| it.to.as_mut()) {
                to.truncate(to.strip_suffix(" && $.at(self)").unwrap_or(to).len());
            }
        }
    }

    /// A clause that shields some Effects or Interrupts from other cards.
    fn protection(&mut self) -> Option<Vec<Draft>> {
        let of_text = self.skip("game text of");
        let owner = if self.skip("your") { "$.yours" } else { "" };
        let cards = all([owner, &self.canceled()?]);
        if self.skip("may not be canceled") {
            let deed = if of_text {
                Deed::LoseText
            } else {
                Deed::BeCanceled
            };
            return Some(vec![Draft::new(Effect::Forbid(deed), Some(&cards))]);
        }
        self.say("is|are immune to").filter(|()| !of_text)?;
        let titles = self.titles()?.into_iter();
        Some(titles.map(|it| Threat::Title(it).draft(&cards)).collect())
    }

    /// A clause after the first, which may have a condition of its own: "and, if ..., adds 2".
    fn later_clause(&mut self, subject: &mut Option<String>) -> Option<Vec<Draft>> {
        self.say(",?");
        let condition = self.attempt(|p| p.condition().filter(|_| p.skip(",")));
        let mut drafts = self.clause(subject)?;
        for draft in &mut drafts {
            if let Some(condition) = &condition {
                draft.when.push(bind(
                    condition,
                    self.conditions_subject(draft, condition, subject.is_none())?,
                ));
            }
        }
        Some(drafts)
    }

    fn trailing(&mut self, drafts: &[Draft]) -> Option<String> {
        drafts.first()?;
        let deploys = |it: &Draft| {
            it.effects
                .iter()
                .any(|it| it.figure() == Some(Figure::DeployCost))
        };
        if drafts.iter().any(deploys) {
            self.say("when_deploying?");
        }
        // A condition is tested where the card is, not where it is going.
        let moves = |it: &Effect| {
            it.figure() == Some(Figure::MoveCost) || *it == Effect::Permit(Deed::ReactByMoving)
        };
        if self.sees("to") && drafts.iter().any(|it| it.effects.iter().any(moves)) {
            return None;
        }
        let bracketed = self.attempt(|p| {
            p.say("(")
                .filter(|()| p.sees("unless"))
                .and_then(|()| p.condition())
                .filter(|_| p.skip(")"))
        });
        bracketed
            .or_else(|| self.condition())
            .or_else(|| self.states())
    }

    fn clause(&mut self, subject: &mut Option<String>) -> Option<Vec<Draft>> {
        let drafts = self.plain_clause(subject)?;
        let about = if self.card.fights() && self.craft.is_some() || drafts.last()?.to.is_none() {
            "self"
        } else {
            "it"
        };
        Some(
            self.attempt(|p| p.instead(&drafts, about))
                .unwrap_or(drafts),
        )
    }

    fn plain_clause(&mut self, subject: &mut Option<String>) -> Option<Vec<Draft>> {
        let implied = subject.clone().or(self.own());
        let found = (self.attempt(|p| p.about(implied.as_deref(), subject.is_some())))
            .or_else(|| self.attempt(Self::total))
            .or_else(|| self.attempt(Self::inverted))
            .or_else(|| self.attempt(Self::option))
            .or_else(|| self.attempt(Self::protection));
        if found.is_some() {
            return found;
        }
        let (to, immune_only) = self.subject()?;
        self.say("'s?");
        let drafts = self.about(Some(&to), true)?;
        *subject = Some(to);
        Some(
            drafts
                .into_iter()
                .map(|it| if immune_only { it.only_if(IMMUNE) } else { it })
                .collect(),
        )
    }

    /// What is said of a subject, whether it was `stated` or is only implied.
    fn about(&mut self, to: Option<&str>, stated: bool) -> Option<Vec<Draft>> {
        if let Some(drafts) = self.attempt(|p| p.contribution(to)) {
            return Some(drafts);
        }
        // It is the weapon that deploys, and not its bearer.
        let own_deployment = !stated && to == Some(BEARER) && self.sees("may? deploy|deploys");
        let to = if own_deployment { Some(ME) } else { to };
        // A character's "adds 1 to power" is never about itself.
        let receiver =
            to.filter(|&it| it != ME && stated || it == BEARER || !self.is(Kind::Character));
        let to_self =
            to.filter(|_| self.s.rest().contains(" to his ") || self.s.rest().contains(" to her "));
        (self.attempt(|p| p.addition(receiver.or(to_self))))
            .or_else(|| self.attempt(|p| p.restriction(to?)))
            .or_else(|| self.attempt(|p| p.predicate(to?)))
    }
}
