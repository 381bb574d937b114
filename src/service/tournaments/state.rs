//! A tournament's events, and what they add up to.

use std::collections::BTreeMap;
use std::sync::Arc;

use jiff::Timestamp;
use jiff::civil::Date;
use jiff::tz::Offset;
use serde::{Deserialize, Serialize};

use super::Policy;
use super::roster::{Roster, RosterChange};
use crate::games;
use crate::rulings::{Authority, Edition, Setting, Version};
use crate::service::Result;
use crate::service::registry::Registered;

/// How the id begins of the ruling that stands for a house value.
pub const HOUSE_VALUE: &str = "house-value.";

/// The body of an entry of a tournament's stream. This JSON is read by every later release.
#[derive(Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Event {
    Created {
        name: String,
        ruleset: String,
        salt: String,
        settings: Change,
    },
    Amended(Change),
}

/// Whatever is absent stays as it is.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "kebab-case")]
pub struct Change {
    pub format: Option<String>,
    pub edition: Option<String>,
    pub stage: Option<String>,
    /// No value unsets one.
    pub house_values: BTreeMap<String, Option<Setting>>,
    pub house_rulings: Vec<Version>,
    pub withdrawn: Vec<String>,
    pub policy: Option<Policy>,
    #[serde(skip_serializing_if = "RosterChange::is_empty")]
    pub roster: RosterChange,
}

/// An event, in words that anyone may read.
#[derive(Clone)]
pub struct Amendment {
    pub actor: String,
    pub time: u64,
    pub changes: Vec<String>,
}

#[derive(Clone, Default)]
pub struct Tournament {
    pub name: String,
    pub ruleset: String,
    pub format: String,
    pub edition: String,
    pub stage: String,
    pub roster: Roster,
    pub(super) policy: Policy,
    /// By option, the rulings that stand for its house values.
    pub(super) values: BTreeMap<String, Version>,
    /// By id, the house rulings in force.
    pub(super) rulings: BTreeMap<String, Version>,
    /// By id, those that have been withdrawn, each dated to its withdrawal.
    pub withdrawn: BTreeMap<String, Version>,
    /// Every version of a house ruling that it has ever had.
    pub(super) versions: Vec<Version>,
    pub(super) history: Vec<Amendment>,
    /// How often each house value has been set.
    settings: BTreeMap<String, u32>,
    salt: String,
}

fn day_of(time: u64) -> Date {
    let moment = i64::try_from(time).map(Timestamp::from_millisecond);
    let moment = moment.ok().and_then(Result::ok).unwrap_or_default();
    Offset::UTC.to_datetime(moment).date()
}

impl Tournament {
    pub(super) fn of(registry: &[Registered]) -> Result<Self> {
        let mut tournament = Self::default();
        for entry in registry {
            tournament.evolve(entry.read()?, &entry.actor, entry.time);
        }
        Ok(tournament)
    }

    pub(super) fn revision(&self) -> usize {
        self.history.len()
    }

    pub(super) fn evolve(&mut self, event: Event, actor: &str, time: u64) {
        let mut changes = Vec::new();
        let change = match event {
            Event::Amended(change) => change,
            Event::Created {
                name,
                ruleset,
                salt,
                settings,
            } => {
                changes.push(format!("created, for {ruleset}"));
                (self.name, self.ruleset, self.salt) = (name, ruleset, salt);
                settings
            }
        };
        let words = [
            ("format", &mut self.format, change.format),
            ("edition", &mut self.edition, change.edition),
            ("stage", &mut self.stage, change.stage),
        ];
        for (name, held, given) in words {
            if let Some(given) = given {
                changes.push(match given.as_str() {
                    "" => format!("{name} unset"),
                    given => format!("{name}: {given}"),
                });
                *held = given;
            }
        }
        for (option, value) in change.house_values {
            changes.push(self.set(option, value, time));
        }
        for id in change.withdrawn {
            changes.push(format!("house ruling {id} withdrawn"));
            if let Some(mut last) = self.rulings.remove(&id) {
                (last.withdrawn, last.effective) = (true, day_of(time));
                self.withdrawn.insert(id, last);
            }
        }
        for version in change.house_rulings {
            changes.push(format!("house ruling {} v{}", version.id, version.number));
            self.withdrawn.remove(&version.id);
            self.versions.push(version.clone());
            self.rulings.insert(version.id.clone(), version);
        }
        if let Some(policy) = change.policy {
            changes.extend((!self.history.is_empty()).then(|| "policy replaced".to_owned()));
            self.policy = policy;
        }
        if !change.roster.is_empty() {
            changes.push(change.roster.words());
            self.roster.evolve(change.roster);
        }
        self.history.push(Amendment {
            actor: actor.to_owned(),
            time,
            changes,
        });
    }

    /// Sets or unsets a house value, and says so.
    fn set(&mut self, option: String, value: Option<Setting>, time: u64) -> String {
        let Some(value) = value else {
            self.values.remove(&option);
            return format!("{option} unset");
        };
        let rules = games::named(&self.ruleset).ok();
        let spec = rules.and_then(|rules| rules.info().option(&option));
        let (said, salt) = match spec {
            Some(spec) if !spec.secret => (format!("{option} is {value}"), ""),
            _ => (format!("{option} has a secret value"), self.salt.as_str()),
        };
        let number = self.settings.entry(option.clone()).or_default();
        *number += 1;
        let version = Version {
            ruleset: self.ruleset.clone(),
            id: format!("{HOUSE_VALUE}{option}"),
            number: *number,
            effective: day_of(time),
            source: format!("House values of {}", self.name),
            text: format!("In this tournament, {said}."),
            authority: Authority::Tournament,
            set: [(option.clone(), value)].into(),
            salt: salt.to_owned(),
            ..Version::default()
        };
        self.values.insert(option, version);
        said
    }

    /// Its house rulings and house values.
    pub(super) fn house_rules(&self) -> impl Iterator<Item = &Version> {
        self.rulings.values().chain(self.values.values())
    }

    /// An edition with its house rules laid over it.
    pub(super) fn over(&self, edition: Arc<Edition>) -> Arc<Edition> {
        let laid: Vec<_> = self.house_rules().cloned().collect();
        if laid.is_empty() {
            return edition;
        }
        let name = format!("{}+{}", edition.name(), self.name);
        Arc::new(edition.overlay(name, Authority::Tournament, &laid))
    }
}
