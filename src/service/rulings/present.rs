//! Rulings as messages, with nothing that their reader may not know.

use std::collections::HashMap;

use serde_json::Value;

use crate::api;
use crate::engine::{AnyRuleset, RulesetInfo};
use crate::rulings::{Authority, Clause, Version};
use crate::service::editions::{Acquired, registry_of};
use crate::service::{Caller, Result, Service, present};

/// Presents one ruleset's rulings to one caller.
pub struct Presenter {
    about: &'static RulesetInfo,
    official: bool,
    /// By id and number, who published each version that is in the log, and when.
    published: HashMap<(String, u32), (String, u64)>,
}

impl Service {
    pub(in crate::service) fn presenter(
        &self,
        caller: &Caller,
        rules: &dyn AnyRuleset,
    ) -> Result<Presenter> {
        let mut published = HashMap::new();
        for entry in self.registry(&registry_of(rules.info().name))?.iter() {
            if let Acquired::Published { versions, author } = entry.read()? {
                let by = match author.as_str() {
                    "" => (entry.actor.clone(), entry.time),
                    author => (format!("{author} ({})", entry.actor), entry.time),
                };
                published.extend(versions.into_iter().map(|v| ((v.id, v.number), by.clone())));
            }
        }
        Ok(Presenter {
            about: rules.info(),
            official: caller.is_official(),
            published,
        })
    }
}

fn clauses(clauses: &[Clause]) -> Vec<api::ruling::Clause> {
    let clause = |own: &Clause| api::ruling::Clause {
        verb: own.verb.clone(),
        when: own.when.clone().unwrap_or_default(),
        why: own.why.clone().unwrap_or_default(),
    };
    clauses.iter().map(clause).collect()
}

fn spelt(value: &Value) -> String {
    (value.as_str()).map_or_else(|| value.to_string(), str::to_owned)
}

impl Presenter {
    fn hides(&self, option: &str) -> bool {
        !self.official && self.about.is_secret(option)
    }

    pub fn setting(&self, name: &str, value: &impl ToString) -> api::Fact {
        let shown = (!self.hides(name)).then(|| value.to_string());
        api::Fact::new(name, shown.unwrap_or_default())
    }

    /// Whether the version sets a value that this reader may not know, which its words may tell.
    fn conceals(&self, version: &Version) -> bool {
        version.set.keys().any(|option| self.hides(option))
    }

    pub fn ruling(&self, version: &Version) -> api::Ruling {
        let published = (self.published.get(&(version.id.clone(), version.number)))
            .filter(|_| version.authority == Authority::Committee);
        let (settings, facts) = (version.set.iter(), version.facts.iter());
        let abilities = version.abilities.as_deref().into_iter().flatten();
        api::Ruling {
            id: version.id.clone(),
            version: version.number,
            ruleset: version.ruleset.clone(),
            effective: version.effective.to_string(),
            source: version.source.clone(),
            text: if self.conceals(version) {
                "It sets a value that only the staff know.".to_owned()
            } else {
                version.text.clone()
            },
            document: version.document.to_string(),
            authority: version.authority.to_string(),
            card: version.card.clone().unwrap_or_default(),
            withdrawn: version.withdrawn,
            overrides: version.overrides.clone(),
            settings: (settings.map(|(name, value)| self.setting(name, value))).collect(),
            corrections: (facts.map(|(name, value)| api::Fact::new(name, spelt(value)))).collect(),
            abilities: (abilities.map(|own| spelt(own.get("says").unwrap_or(own)))).collect(),
            forbids: clauses(&version.forbid),
            permits: clauses(&version.permit),
            examples: Vec::new(),
            published: published.map(|&(_, time)| present::timestamp(time)),
            author: (published.map(|(author, _)| author.clone())).unwrap_or_default(),
            overridden_by: Vec::new(),
            upcoming: false,
        }
    }

    pub fn with_examples(&self, version: &Version) -> api::Ruling {
        let examples = (!self.conceals(version)).then(|| version.examples.clone());
        api::Ruling {
            examples: examples.unwrap_or_default(),
            ..self.ruling(version)
        }
    }
}
