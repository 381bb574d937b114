//! Testing rulings: their names, types and precedence, and their examples.

use std::collections::BTreeSet;
use std::sync::Arc;

use rayon::prelude::*;

use super::proposal::Proposal;
use crate::api::{self, ruling_test::Outcome};
use crate::engine::{self, AnyRuleset, Catalogue, Example};
use crate::rulings::{Problem, Version};
use crate::service::editions::{named_or_all, read_draft};
use crate::service::method::Replies;
use crate::service::{Caller, Error, Kind, Result, Service};

pub fn result(version: &Version, outcome: Outcome, problem: Problem) -> api::RulingTest {
    api::RulingTest {
        id: version.id.clone(),
        version: version.number,
        ..between_rulings(outcome, problem)
    }
}

pub fn between_rulings(outcome: Outcome, problem: Problem) -> api::RulingTest {
    api::RulingTest {
        outcome: outcome.into(),
        file: problem.file,
        line: problem.line,
        detail: problem.message,
        ..api::RulingTest::default()
    }
}

pub fn of_example(example: &Example, outcome: Outcome, problem: Problem) -> api::RulingTest {
    api::RulingTest {
        example: example.index as u32 + 1,
        ..result(example.version, outcome, problem)
    }
}

/// What testing some versions came to.
#[derive(Default)]
pub struct Findings {
    pub results: Vec<api::RulingTest>,
    /// The rulings that an example cites, or fails without.
    exercised: BTreeSet<String>,
}

impl Findings {
    /// Tests versions, each under the edition of its own day. If `thorough`, each example is run
    /// again without its ruling.
    pub fn of(
        rules: &dyn AnyRuleset,
        catalogue: &Catalogue,
        versions: &[Arc<Version>],
        thorough: bool,
    ) -> Self {
        let each = (versions.par_iter()).map(|own| Self::of_one(rules, catalogue, own, thorough));
        each.reduce(Self::default, Self::and)
    }

    fn of_one(
        rules: &dyn AnyRuleset,
        catalogue: &Catalogue,
        version: &Arc<Version>,
        thorough: bool,
    ) -> Self {
        if catalogue.library.lies_idle(version) {
            let skipped = engine::examples(version).filter_map(|example| {
                Some(of_example(
                    &example,
                    Outcome::Skipped,
                    example.lacking(rules, catalogue)?,
                ))
            });
            return Self {
                results: skipped.collect(),
                exercised: BTreeSet::new(),
            };
        }
        let (id, own) = (version.id.as_str(), catalogue.of_version(version));
        let faults = rules.validate(&own, &[id].into()).into_iter();
        let mut found = Self {
            results: (faults.map(|fault| result(version, Outcome::Faulty, fault))).collect(),
            exercised: BTreeSet::new(),
        };
        if !found.results.is_empty() {
            return found;
        }
        for example in engine::examples(version) {
            let tell = |outcome, problem| of_example(&example, outcome, problem);
            let run = |edition| example.run(rules, edition, catalogue);
            let held = (example.edition(catalogue)).and_then(|own| Ok((run(own.clone())?, own)));
            let (cited, edition) = match held {
                Ok(held) => held,
                Err(problem) => {
                    found.results.push(match example.lacking(rules, catalogue) {
                        Some(lack) => {
                            found.exercised.insert(id.to_owned());
                            tell(Outcome::Skipped, lack)
                        }
                        None => tell(Outcome::Failed, problem),
                    });
                    continue;
                }
            };
            let passed = example.problem(0, "it holds".to_owned());
            found.results.push(tell(Outcome::Passed, passed));
            found.exercised.extend(cited);
            if !thorough || edition.ruling(id).is_none() {
                continue;
            }
            if run(Arc::new(edition.with_ruling(id, None))).is_ok() {
                let vacuous = example.problem(0, "it also holds without the ruling".to_owned());
                found.results.push(tell(Outcome::Vacuous, vacuous));
            } else {
                found.exercised.insert(id.to_owned());
            }
        }
        found
    }

    fn and(mut self, other: Self) -> Self {
        self.results.extend(other.results);
        self.exercised.extend(other.exercised);
        self
    }

    /// Adds a warning for each trait or title in these scripts that no imported card has.
    pub fn spell(
        &mut self,
        rules: &dyn AnyRuleset,
        catalogue: &Catalogue,
        versions: &[Arc<Version>],
    ) {
        let found = rules
            .unknown_words(&catalogue.latest(), versions)
            .into_iter();
        let found = found.filter(|(version, _)| !catalogue.library.lies_idle(version));
        (self.results)
            .extend(found.map(|(version, it)| result(&version, Outcome::UnknownWord, it)));
    }

    /// Adds a warning for each of these versions that no example has exercised.
    pub fn cover(&mut self, versions: &[Arc<Version>]) {
        for version in versions.iter().filter(|version| !version.withdrawn) {
            if self.exercised.insert(version.id.clone()) {
                let problem = version.problem("id", format!("no example exercises {}", version.id));
                (self.results).push(result(version, Outcome::Unexercised, problem));
            }
        }
    }
}

impl Service {
    /// Tests what is built in or published, each version among the rulings that there were when it
    /// came, so that a backdated ruling makes no earlier example false.
    fn test_library(
        &self,
        rules: &dyn AnyRuleset,
        wanted: impl Fn(&str) -> bool,
        coverage: bool,
    ) -> Result<Findings> {
        let mut found = Findings::default();
        for (catalogue, mut versions) in self.instalments(rules)? {
            // Any ruling's example may be the one that exercises another.
            versions.retain(|version| coverage || wanted(&version.id));
            found = found.and(Findings::of(rules, &catalogue, &versions, coverage));
        }
        let catalogue = self.catalogue(rules)?;
        let mut scripts = catalogue.latest().versions().to_vec();
        scripts.retain(|version| wanted(&version.id));
        found.spell(rules, &catalogue, &scripts);
        if coverage {
            found.cover(catalogue.latest().versions());
        }
        Ok(found)
    }
}

pub fn test(
    service: &Service,
    _: &Caller,
    request: api::TestRulingsRequest,
    replies: &Replies<api::RulingTest>,
) -> Result<()> {
    let ids: Vec<_> = request.ids.iter().map(|id| id.to_lowercase()).collect();
    let wanted = |id: &str| ids.is_empty() || ids.iter().any(|part| id.contains(part));
    let draft = request.draft.as_ref().map(read_draft).transpose()?;
    let mut known = false;
    for rules in named_or_all(&request.ruleset)? {
        let ruleset = rules.info().name;
        let found = match &draft {
            Some(versions) if !versions.iter().any(|v| v.ruleset == ruleset) => continue,
            Some(versions) => {
                known |= (versions.iter()).any(|v| v.ruleset == ruleset && wanted(&v.id));
                Proposal::new(service, rules, versions)?.test()
            }
            None => {
                let catalogue = service.catalogue(rules)?;
                if !(catalogue.library.rulings().flatten()).any(|v| wanted(&v.id)) {
                    continue;
                }
                known = true;
                service.test_library(rules, wanted, request.coverage)?
            }
        };
        let mut results = found.results.iter();
        results.try_for_each(|own| match own.id.is_empty() || wanted(&own.id) {
            true => replies.send(own),
            false => Ok(()),
        })?;
        service.check_running()?;
    }
    match (known, &ids[..]) {
        (true, _) => Ok(()),
        (false, []) => Err(Error::invalid("there is no ruling of that ruleset to test")),
        (false, ids) => {
            let message = format!("no ruling's id contains \"{}\"", ids.join("\" or \""));
            Err(Error::new(Kind::NotFound, message))
        }
    }
}
