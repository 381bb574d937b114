//! What the name of an edition means in one request.

use std::collections::{BTreeSet, HashMap};
use std::sync::Arc;

use parking_lot::Mutex;

use super::{read_draft, salt_secrets};
use crate::engine::{AnyRuleset, Editions, Failure};
use crate::log::Hash;
use crate::record::{InputError, Record, Tag};
use crate::rulings::{Authority, Edition};
use crate::service::{Error, Kind, Result, Service};
use crate::{api, games};

/// The ruleset of this name or, given none, all of them.
pub fn named_or_all(ruleset: &str) -> Result<Vec<&'static dyn AnyRuleset>> {
    Ok(match ruleset {
        "" => games::ALL.to_vec(),
        name => vec![games::named(name)?],
    })
}

impl Service {
    /// The editions that a request with these drafts can name.
    pub(in crate::service) fn lookup<'a>(&'a self, drafts: &'a [api::Draft]) -> Lookup<'a> {
        Lookup {
            service: self,
            drafts,
            drafted: Mutex::default(),
            failed: Mutex::default(),
        }
    }
}

/// The editions of one request.
pub struct Lookup<'a> {
    service: &'a Service,
    drafts: &'a [api::Draft],
    /// By ruleset and name.
    drafted: Mutex<HashMap<(&'static str, &'a str), Arc<Edition>>>,
    /// The last error that had to pass through the engine, which would lose its kind and place.
    failed: Mutex<Option<Error>>,
}

impl<'a> Lookup<'a> {
    /// The edition that a game with these tags means by `name`; an empty name means none.
    pub fn optional(
        &self,
        rules: &dyn AnyRuleset,
        name: &str,
        tags: &[Tag],
    ) -> Result<Option<Arc<Edition>>> {
        (!name.is_empty())
            .then(|| self.find(rules, name, tags))
            .transpose()
    }

    /// The edition that a game with these tags means by `name`; an empty name means the latest.
    pub fn find(&self, rules: &dyn AnyRuleset, name: &str, tags: &[Tag]) -> Result<Arc<Edition>> {
        let name = if name.is_empty() { "latest" } else { name };
        (self.named(rules.info().name, name, None, tags)).map_err(|f| self.explain(f))
    }

    /// The ruleset of this name or, given none, those that all of these editions bear on.
    pub fn rulesets(
        &self,
        ruleset: &str,
        editions: &[&str],
    ) -> Result<Vec<&'static dyn AnyRuleset>> {
        let mut meant = named_or_all(ruleset)?;
        for &name in editions.iter().filter(|_| ruleset.is_empty()) {
            if let Some(draft) = self.drafts.iter().find(|draft| draft.name == name) {
                let versions = read_draft(draft)?;
                meant.retain(|rules| versions.iter().any(|v| v.ruleset == rules.info().name));
            } else if name.trim().parse::<Hash>().is_ok() {
                let found = games::ALL.iter().map(|&rules| self.find(rules, name, &[]));
                let edition = found.reduce(Result::or).transpose()?;
                let own = edition.as_ref().map(|edition| edition.ruleset());
                meant.retain(|rules| Some(rules.info().name) == own);
            }
        }
        if meant.is_empty() {
            return Err(Error::invalid("those editions are of different rulesets"));
        }
        Ok(meant)
    }

    /// Refuses a `Tournament` tag that names no tournament of this ruleset, whose house rules would
    /// be left out. An edition that is named by its hash has them already.
    pub fn check_tournament(&self, rules: &dyn AnyRuleset, record: &Record) -> Result<(), Failure> {
        let tag = record.tag("Tournament").filter(|tag| !tag.value.is_empty());
        let (Some(tag), None) = (tag, record.tag("EditionHash")) else {
            return Ok(());
        };
        let (name, ruleset) = (&tag.value, rules.info().name);
        let error = match self.through_engine(self.service.tournament(name))? {
            Some(own) if own.ruleset == ruleset => return Ok(()),
            Some(own) => InputError::new(format!(
                "\"{name}\" is a tournament of {}, not of {ruleset}",
                own.ruleset
            )),
            None => self.through_engine(self.service.no_tournament(name))?,
        };
        Err(error.on_line(tag.line).into())
    }

    /// The error behind a failure of the engine's.
    pub fn explain(&self, failure: Failure) -> Error {
        self.placed(failure, Error::from)
    }

    /// As [`Lookup::explain`], with `place` to point at the text that could not be understood.
    pub fn placed(&self, failure: Failure, place: impl FnOnce(InputError) -> Error) -> Error {
        match failure {
            Failure::Input(error) => place(error),
            Failure::Cancelled => failure.into(),
            stored => (self.failed.lock().clone()).unwrap_or_else(|| stored.into()),
        }
    }

    fn through_engine<T>(&self, outcome: Result<T>) -> Result<T, Failure> {
        outcome.map_err(|error| {
            let failure = Failure::Stored(error.message.clone());
            *self.failed.lock() = Some(error);
            failure
        })
    }

    fn drafted(&self, rules: &dyn AnyRuleset, draft: &'a api::Draft) -> Result<Arc<Edition>> {
        let (ruleset, mut drafted) = (rules.info().name, self.drafted.lock());
        if let Some(edition) = drafted.get(&(ruleset, draft.name.as_str())) {
            return Ok(edition.clone());
        }
        let mut versions = read_draft(draft)?;
        let catalogue = self.service.catalogue(rules)?;
        // What has been published since it was drafted must not displace a later version.
        versions.retain(|own| own.ruleset == ruleset && !catalogue.library.holds(own));
        salt_secrets(rules.info(), &mut versions)?;
        let short = draft.name.rsplit(['/', '\\']).find(|part| !part.is_empty());
        let name = format!("latest+{}", short.unwrap_or("draft"));
        let latest = catalogue.latest();
        let edition = latest.overlay(name, Authority::Committee, &versions);
        let ids = versions.iter().map(|version| version.id.as_str()).collect();
        let problems = rules.validate(&edition, &ids);
        if !problems.is_empty() {
            return Err(problems.into());
        }
        let edition = self.service.remember(Arc::new(edition));
        drafted.insert((ruleset, &draft.name), edition.clone());
        Ok(edition)
    }

    fn by_name(&self, rules: &dyn AnyRuleset, name: &str) -> Result<Arc<Edition>, Failure> {
        if let Some(draft) = self.drafts.iter().find(|draft| draft.name == name) {
            return self.through_engine(self.drafted(rules, draft));
        }
        let catalogue = self.through_engine(self.service.catalogue(rules))?;
        Ok(self.service.remember(catalogue.by_name(name)?))
    }

    /// A stored edition or, failing that, one of today's library that was never stored: the one
    /// called `name`, the latest, or that of a day on which a ruling changed.
    fn by_hash(
        &self,
        rules: &dyn AnyRuleset,
        hash: Hash,
        name: &str,
    ) -> Result<Arc<Edition>, Failure> {
        let hash = hash.to_string();
        if let Some(edition) = self.through_engine(self.service.edition_by_hash(&hash))? {
            return Ok(edition);
        }
        let catalogue = self.through_engine(self.service.catalogue(rules))?;
        let versions = catalogue.library.rulings().flatten();
        let days: BTreeSet<_> = versions.map(|version| version.effective).collect();
        let named = [name, "latest"].into_iter();
        (named.filter_map(|name| self.by_name(rules, name).ok()))
            .chain(days.into_iter().map(|day| catalogue.dated(day)))
            .find(|edition| edition.hash() == hash)
            .ok_or_else(|| {
                let hint = "import the card tables and publish the rulings that it was made of, \
                            or leave the hash out and name a date or `latest`";
                let message = format!("edition {hash} is not known here");
                InputError::new(message).hint(hint).into()
            })
    }
}

impl Editions for Lookup<'_> {
    fn named(
        &self,
        ruleset: &str,
        name: &str,
        hash: Option<&str>,
        tags: &[Tag],
    ) -> Result<Arc<Edition>, Failure> {
        let rules = games::named(ruleset)?;
        let edition = match (hash, hash.unwrap_or(name).trim().parse::<Hash>()) {
            (_, Ok(hash)) => self.by_hash(rules, hash, name)?,
            (None, Err(_)) => {
                let plain = self.by_name(rules, name)?;
                self.through_engine(self.service.with_house_rules(plain, tags))?
            }
            (Some(hash), Err(_)) => {
                let message = format!("\"{hash}\" is not a hash, which has 64 hexadecimal digits");
                return Err(InputError::new(message).into());
            }
        };
        if edition.ruleset() != ruleset {
            let other = edition.ruleset();
            let message = format!("that is an edition of {other}, not of {ruleset}");
            return Err(InputError::new(message).into());
        }
        Ok(edition)
    }

    fn implied_tags(&self, ruleset: &str, tags: &[Tag]) -> Result<Vec<Tag>, Failure> {
        self.through_engine(self.service.tournament_tags(ruleset, tags))
    }

    fn stored(&self, hash: &str) -> Result<Arc<Edition>, Failure> {
        let lost = || Error::new(Kind::Damaged, format!("the store has lost edition {hash}"));
        let found = self.service.edition_by_hash(hash);
        self.through_engine(found.and_then(|edition| edition.ok_or_else(lost)))
    }
}
