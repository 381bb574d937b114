//! Creating and amending tournaments. Nothing is stored unless the whole change is sound.

use std::collections::BTreeMap;
use std::sync::Arc;

use itertools::Itertools;

use super::state::{Change, Event, HOUSE_VALUE};
use super::{LONGEST_NAME, Policy, Tournament, lists, stream_of};
use crate::engine::{self, AnyRuleset, RulesetInfo};
use crate::record::Term;
use crate::rulings::{Authority, Problem, Setting, Version};
use crate::service::editions::{read_rulings, salt};
use crate::service::{Caller, Error, Kind, Result, Service, present};
use crate::{api, cards, games};

/// A format, an edition or a stage, if it is given and is not the one held.
fn word(what: &str, given: Option<String>, held: &str) -> Result<Option<String>> {
    let given = given.map(|given| cards::plain(&given));
    let unfit = |own: &String| own.len() > LONGEST_NAME || own.contains(char::is_control);
    if given.as_ref().is_some_and(unfit) {
        let message = format!("{what} is one line of at most {LONGEST_NAME} bytes");
        return Err(Error::invalid(message));
    }
    Ok(given.filter(|given| given != held))
}

fn house_values(
    about: &RulesetInfo,
    given: Vec<api::Fact>,
    held: &Tournament,
) -> Result<BTreeMap<String, Option<Setting>>> {
    let mut values = BTreeMap::new();
    for api::Fact { name, value } in given {
        let name = name.trim().to_ascii_lowercase();
        let names = about.options.iter().map(|option| option.name);
        let unknown = || engine::unknown(&Term::word(&name), "option", names);
        let (spec, value) = (about.option(&name).ok_or_else(unknown)?, value.trim());
        let read = (!value.is_empty()).then(|| spec.read(&Term::word(value)));
        let read = read.transpose().map_err(|mut error| {
            if !error.message.contains(&name) {
                error.message = format!("{name}: {}", error.message);
            }
            error
        })?;
        if values.insert(name.clone(), read).is_some() {
            return Err(Error::invalid(format!("{name} is given twice")));
        }
    }
    values.retain(|name, value| held.values.get(name).map(|v| &v.set[name]) != value.as_ref());
    Ok(values)
}

fn house_fault(about: &RulesetInfo, version: &Version, held: &Tournament) -> Option<Problem> {
    let Version { id, number, .. } = version;
    let earlier = held.versions.iter().filter(|own| own.id == *id);
    let last = earlier.clone().map(|own| own.number).max().unwrap_or(0);
    if version.ruleset != about.name {
        let message = format!("{id} is not a ruling of {}", about.name);
        Some(version.problem("id", message))
    } else if id.starts_with(HOUSE_VALUE) {
        Some(version.problem(
            "id",
            format!("ids that begin {HOUSE_VALUE} are gavel's own"),
        ))
    } else if let Some(name) = version.set.keys().find(|name| about.is_secret(name)) {
        let message = format!("{name} is secret, and players read rulings; make it a house value");
        Some(version.problem(&format!("set.{name}"), message))
    } else if (earlier.into_iter()).any(|own| own.number == *number && !own.says_the_same(version))
        || *number < last
    {
        let message = format!(
            "this tournament has had version {last} of {id}; a version never changes, \
             so make this one version {}",
            last + 1
        );
        Some(version.problem("number", message))
    } else {
        None
    }
}

/// The highest version of each ruling in these files, unless it is in force already.
fn house_rulings(
    about: &RulesetInfo,
    files: &[api::File],
    held: &Tournament,
) -> Result<Vec<Version>> {
    let mut highest = BTreeMap::new();
    for mut version in read_rulings(files)?.into_iter().sorted_by_key(|v| v.number) {
        if games::named(&version.ruleset).is_err() {
            about.name.clone_into(&mut version.ruleset);
        }
        version.authority = Authority::Tournament;
        highest.insert(version.id.clone(), version);
    }
    highest.retain(|id, new| !held.rulings.get(id).is_some_and(|v| v.says_the_same(new)));
    let faults = highest.values().filter_map(|v| house_fault(about, v, held));
    match faults.collect::<Vec<_>>() {
        faults if faults.is_empty() => Ok(highest.into_values().collect()),
        faults => Err(faults.into()),
    }
}

/// What these settings would change.
fn change(
    service: &Service,
    rules: &dyn AnyRuleset,
    settings: api::TournamentSettings,
    held: &Tournament,
) -> Result<Change> {
    let about = rules.info();
    let format = match word("a format", settings.format, &held.format)? {
        Some(name) if !name.is_empty() => {
            Some(rules.format(&service.catalogue(rules)?.latest(), &name)?)
        }
        other => other,
    };
    let withdrawn: Vec<_> = settings.withdraw.into_iter().unique().collect();
    if let Some(id) = withdrawn.iter().find(|id| !held.rulings.contains_key(*id)) {
        let ids = held.rulings.keys().map(String::as_str);
        return Err(engine::unknown(&Term::word(id), "house ruling", ids).into());
    }
    let policy = settings.policy.map(Policy::read).transpose()?;
    Ok(Change {
        format: format.filter(|format| *format != held.format),
        edition: word("an edition", settings.edition, &held.edition)?,
        stage: word("a stage", settings.stage, &held.stage)?,
        house_values: house_values(about, settings.house_values, held)?,
        house_rulings: house_rulings(about, &settings.house_rulings, held)?,
        withdrawn,
        policy: policy.filter(|policy| *policy != held.policy),
        roster: lists::change(&held.roster, settings.roster)?,
    })
}

impl Service {
    /// Checks all the house rules of a tournament as a change would leave it, and runs the
    /// examples of the new ones.
    fn check_house(
        &self,
        rules: &dyn AnyRuleset,
        after: &Tournament,
        change: &Change,
    ) -> Result<()> {
        let same_rules = change.edition.is_none() && change.withdrawn.is_empty();
        if same_rules && change.house_rulings.is_empty() && change.house_values.is_empty() {
            return Ok(());
        }
        let catalogue = self.catalogue(rules)?;
        let named = Some(after.edition.as_str()).filter(|name| !name.is_empty());
        let beneath = catalogue.by_name(named.unwrap_or("latest"));
        let beneath =
            beneath.map_err(|e| e.hint("a tournament's edition is a date or `latest`"))?;
        let edition = after.over(beneath);
        let ids = after.house_rules().map(|own| own.id.as_str()).collect();
        let faults = rules.validate(&edition, &ids);
        if !faults.is_empty() {
            return Err(faults.into());
        }
        let mut failures = Vec::new();
        for version in change.house_rulings.iter().cloned().map(Arc::new) {
            let examples = engine::examples(&version);
            failures
                .extend(examples.filter_map(|e| e.run(rules, edition.clone(), &catalogue).err()));
        }
        if failures.is_empty() {
            return Ok(());
        }
        Err(Error {
            kind: Kind::Refused,
            ..failures.into()
        })
    }

    /// Checks and stores the event that `event` makes of a change to `held`.
    fn record_change(
        &self,
        caller: &Caller,
        (stream, held): (&str, &Tournament),
        change: &Change,
        event: impl Fn(Change) -> Event,
    ) -> Result<api::TournamentResponse> {
        let mut after = held.clone();
        after.evolve(event(change.clone()), &caller.name, 0);
        self.check_house(games::named(&after.ruleset)?, &after, change)?;
        let stored = self.register(caller, (stream, held.revision()), &event(change.clone()))?;
        let now = self.known_tournament(&after.name)?;
        Ok(api::TournamentResponse {
            tournament: Some(self.tournament_message(caller, &now)?),
            receipt: present::receipt(&stored.entries, &stored.receipt),
        })
    }
}

pub fn create(
    service: &Service,
    caller: &Caller,
    request: api::CreateTournamentRequest,
) -> Result<api::TournamentResponse> {
    let (rules, name) = (games::named(&request.ruleset)?, cards::plain(&request.name));
    let unfit = || format!("a tournament's name is one line of 1 to {LONGEST_NAME} bytes");
    let stream = stream_of(&name).ok_or_else(|| Error::invalid(unfit()))?;
    service.open()?;
    if let Some(taken) = service.tournament(&name)? {
        return Err(
            Error::invalid(format!("there is a tournament \"{}\" already", taken.name))
                .hint("`gavel tournament amend` changes it"),
        );
    }
    let none = Tournament::default();
    let mut change = change(service, rules, request.settings.unwrap_or_default(), &none)?;
    change.policy.get_or_insert_with(Policy::usual);
    let salt = salt()?;
    service.record_change(caller, (&stream, &none), &change, |settings| {
        Event::Created {
            name: name.clone(),
            ruleset: rules.info().name.to_owned(),
            salt: salt.clone(),
            settings,
        }
    })
}

pub fn amend(
    service: &Service,
    caller: &Caller,
    request: api::AmendTournamentRequest,
) -> Result<api::TournamentResponse> {
    service.open()?;
    let held = service.known_tournament(&request.name)?;
    let now = held.revision() as u64;
    if let Some(seen) = request.revision.filter(|&seen| seen != now) {
        let message = format!("the tournament is at revision {now}, not {seen}; nothing changed");
        return Err(Error::new(Kind::Stale, message));
    }
    let rules = games::named(&held.ruleset)?;
    let change = change(service, rules, request.settings.unwrap_or_default(), &held)?;
    if change == Change::default() {
        return Ok(api::TournamentResponse {
            tournament: Some(service.tournament_message(caller, &held)?),
            receipt: None,
        });
    }
    let stream = stream_of(&request.name).unwrap_or_default();
    service.record_change(caller, (&stream, &held), &change, Event::Amended)
}
