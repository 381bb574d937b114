//! A draft as it would stand once published, and all that is checked before it is.

use std::collections::BTreeSet;
use std::sync::Arc;

use itertools::Itertools;
use jiff::civil::Date;
use rayon::prelude::*;

use super::test::{Findings, between_rulings, of_example};
use crate::api::{self, ruling_test::Outcome};
use crate::engine::{self, AnyRuleset, Catalogue, Example, Miss};
use crate::record::Verdict;
use crate::rulings::{Edition, Problem, Version};
use crate::service::{Result, Service};

/// The part of a draft that is of one ruleset.
pub struct Proposal {
    pub rules: &'static dyn AnyRuleset,
    old: Arc<Catalogue>,
    new: Catalogue,
    /// Every version in the draft, those that it only repeats included.
    versions: Vec<Arc<Version>>,
    /// Those that are neither built in nor published.
    pub fresh: Vec<Version>,
}

impl Proposal {
    /// Fails if the draft would change a version, or skip a number.
    pub fn new(
        service: &Service,
        rules: &'static dyn AnyRuleset,
        draft: &[Version],
    ) -> Result<Self> {
        let old = service.catalogue(rules)?;
        let own = draft.iter().filter(|v| v.ruleset == rules.info().name);
        let own: Vec<_> = (own.unique_by(|v| (&v.id, v.number)).cloned()).collect();
        let library = old.library.clone().with(own.clone())?;
        Ok(Self {
            rules,
            fresh: (own.iter().filter(|v| !old.library.holds(v)).cloned()).collect(),
            versions: own.iter().cloned().map(Arc::new).collect(),
            new: Catalogue::new(library.with_published(own)),
            old,
        })
    }

    /// The first day, from today on, on which all of it is in force.
    fn day(&self) -> Date {
        let days = self.fresh.iter().map(|version| version.effective);
        days.fold(Catalogue::today(), Date::max)
    }

    /// The rules without it and with it, on that day.
    pub fn editions(&self) -> [Arc<Edition>; 2] {
        [&*self.old, &self.new].map(|catalogue| catalogue.latest_on(self.day()))
    }

    pub fn test(&self) -> Findings {
        // A version that is only repeated was tested among the rulings of its own time.
        let (fresh, repeated): (Vec<_>, Vec<_>) =
            (self.versions.iter().cloned()).partition(|v| !self.old.library.holds(v));
        let mut found = Findings::of(self.rules, &self.new, &fresh, true);
        if !self.fresh.is_empty() {
            found.cover(&fresh);
            found.spell(self.rules, &self.new, &fresh);
        } else {
            found = Findings::of(self.rules, &self.new, &repeated, true);
        }
        let told: BTreeSet<_> = found.results.iter().map(|r| r.detail.clone()).collect();
        let clashes = self.later_clashes().into_iter();
        let clashes = clashes.filter(|problem| !told.contains(&problem.message));
        (found.results).extend(clashes.map(|problem| between_rulings(Outcome::Faulty, problem)));
        let sound = |own: &api::RulingTest| own.outcome() != Outcome::Faulty;
        if !self.fresh.is_empty() && found.results.iter().all(sound) {
            found.results.extend(self.others_examples());
        }
        found
    }

    /// The clashes that it brings about on any day, such as with a ruling that takes effect later,
    /// or between two that a ruling it withdraws kept apart.
    fn later_clashes(&self) -> Vec<Problem> {
        let first = self.fresh.iter().map(|version| version.effective).min();
        let days = self.new.library.rulings().flatten().map(|v| v.effective);
        let days: BTreeSet<_> = days
            .filter(|&day| first.is_some_and(|f| day >= f))
            .collect();
        let ours: BTreeSet<_> = self.fresh.iter().map(|v| v.id.as_str()).collect();
        let mut problems = Vec::new();
        for day in days {
            let (old, new) = (self.old.dated(day), self.new.dated(day));
            let known: Vec<_> = old.ties().into_iter().map(|tie| tie.message).collect();
            problems.extend(new.circles(&ours));
            let ties = new.ties().into_iter();
            let ties = ties.filter(|tie| !known.contains(&tie.message));
            let drafted = |tie: &Problem| self.fresh.iter().any(|v| v.origin.file == tie.file);
            problems.extend(ties.sorted_by_key(|tie| !drafted(tie)));
        }
        (problems.into_iter().unique_by(|p| p.message.clone())).collect()
    }

    /// Runs the examples of the other rulings in force, with the draft in force too.
    fn others_examples(&self) -> Vec<api::RulingTest> {
        let [old, new] = self.editions();
        let ours = |id: &str| self.fresh.iter().any(|version| version.id == id);
        let others = new.versions().iter().filter(|version| !ours(&version.id));
        let examples: Vec<_> = others.flat_map(engine::examples).collect();
        let results = examples.par_iter().filter_map(|example| {
            let dated = example.record().ok()?.tag("Edition").is_some();
            let today = (!dated).then(|| (old.clone(), new.clone()));
            let own_day = || {
                Some((
                    example.edition(&self.old).ok()?,
                    example.edition(&self.new).ok()?,
                ))
            };
            let held = |(old, new): (Arc<Edition>, Arc<Edition>)| {
                Some((example.run(self.rules, old, &self.old).ok()?, new))
            };
            // One that later rulings have overtaken still holds on its own day.
            let (cited, new) = today.and_then(held).or_else(|| held(own_day()?))?;
            Some(self.other_example(example, &cited, new))
        });
        results.collect()
    }

    /// An example that the draft makes false is a clash if the draft reverses a verdict that the
    /// example's ruling gives by name, and names none of the rulings that it rested on.
    fn other_example(
        &self,
        example: &Example,
        cited: &BTreeSet<String>,
        edition: Arc<Edition>,
    ) -> api::RulingTest {
        let id = &example.version.id;
        let mut named = self
            .fresh
            .iter()
            .flat_map(|v| v.overrides.iter().chain([&v.id]));
        let declared = named.any(|named| named == id || cited.contains(named));
        let reverses = |miss: &&Miss| {
            let (Some(expected), Some(ruled)) = (&miss.line.expected, &miss.ruled) else {
                return false;
            };
            let opposite = matches!(
                (expected.verdict, ruled.verdict),
                (Verdict::Legal, Verdict::Illegal) | (Verdict::Illegal, Verdict::Legal)
            );
            let by_draft = self.fresh.iter().any(|own| ruled.rules.contains(&own.id));
            opposite && by_draft && expected.rule.as_ref() == Some(id)
        };
        let misses = example.misses(self.rules, edition, &self.new);
        let clash = misses.iter().find(reverses).filter(|_| !declared);
        let (outcome, problem) = match (clash, misses.first()) {
            (Some(clash), _) => {
                let mut problem = clash.problem.clone();
                problem.message = format!(
                    "the draft contradicts {} If that is meant, add overrides = [\"{id}\"], \
                     or give that ruling a new version",
                    problem.message
                );
                (Outcome::Failed, problem)
            }
            (None, Some(first)) => (Outcome::Overtaken, first.problem.clone()),
            (None, None) => (Outcome::Passed, example.problem(0, "it holds".to_owned())),
        };
        of_example(example, outcome, problem)
    }
}
