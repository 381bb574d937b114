//! Reading rulings and editions. None of it opens an embedded store.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::sync::Arc;

use itertools::Itertools;

use super::search::Search;
use crate::engine::Catalogue;
use crate::record::Tag;
use crate::rulings::{Authority, Edition, Version};
use crate::service::editions::named_or_all;
use crate::service::page::Page;
use crate::service::{Caller, Error, Kind, Result, Service};
use crate::{api, cards};

/// The ruleset and the tags of a game of this tournament, if one is named.
fn of_tournament(service: &Service, name: &str) -> Result<(String, Vec<Tag>)> {
    if name.is_empty() {
        return Ok(Default::default());
    }
    let ruleset = service.known_tournament(name)?.ruleset.clone();
    Ok((ruleset, vec![Tag::new("Tournament", name)]))
}

/// The name of the edition that a request means: its own, or else its tournament's.
fn edition_meant(service: &Service, edition: &str, tournament: &str) -> Result<String> {
    Ok(match service.tournament(tournament)? {
        Some(tournament) if edition.is_empty() => tournament.edition.clone(),
        _ => edition.to_owned(),
    })
}

/// The house rulings of this ruleset that a tournament has withdrawn.
fn withdrawn_by(service: &Service, tournament: &str, ruleset: &str) -> Result<Vec<Arc<Version>>> {
    let own = (service.tournament(tournament)?).filter(|own| own.ruleset == ruleset);
    let withdrawn = own.iter().flat_map(|own| own.withdrawn.values());
    Ok(withdrawn.cloned().map(Arc::new).collect())
}

/// Says how versions stand in one edition.
struct Standing<'a> {
    edition: &'a Edition,
    /// By a ruling's id, the ids of those in force that override it.
    overriders: HashMap<&'a String, Vec<String>>,
}

impl<'a> Standing<'a> {
    fn in_edition(edition: &'a Edition) -> Self {
        let pairs = (edition.versions().iter())
            .flat_map(|own| own.overrides.iter().map(|id| (id, own.id.clone())));
        Self {
            edition,
            overriders: pairs.into_group_map(),
        }
    }

    fn is_upcoming(&self, version: &Version) -> bool {
        let in_force = self.edition.ruling(&version.id);
        // A house ruling applies at once, whatever its date.
        version.authority != Authority::Tournament
            && in_force.is_none_or(|own| own.number < version.number)
            && version.effective > self.edition.as_of().unwrap_or_else(Catalogue::today)
    }

    fn of(&self, version: &Version, ruling: api::Ruling) -> api::Ruling {
        api::Ruling {
            overridden_by: (self.overriders.get(&version.id).cloned()).unwrap_or_default(),
            upcoming: self.is_upcoming(version),
            ..ruling
        }
    }
}

pub fn list(
    service: &Service,
    caller: &Caller,
    request: api::ListRulingsRequest,
) -> Result<api::ListRulingsResponse> {
    let page = Page::new(request.page_size, &request.page_token)?;
    let search = Search::new(&request.query, &request.card)?;
    let (ruleset, tags) = of_tournament(service, &request.tournament)?;
    let edition = edition_meant(service, &request.edition, &request.tournament)?;
    let lookup = service.lookup(caller.drafts(&request.drafts)?);
    let ruleset = Some(request.ruleset)
        .filter(|own| !own.is_empty())
        .unwrap_or(ruleset);
    let mut found = Vec::new();
    for rules in lookup.rulesets(&ruleset, &[&edition])? {
        let presenter = service.presenter(caller, rules)?;
        let (edition, catalogue) = (
            lookup.find(rules, &edition, &tags)?,
            service.catalogue(rules)?,
        );
        let (standing, library) = (Standing::in_edition(&edition), &catalogue.library);
        let house = withdrawn_by(service, &request.tournament, rules.info().name)?;
        let histories = library.rulings().chain(house.chunks(1));
        for history in histories.filter(|_| request.not_in_force) {
            let begun = history.iter().rfind(|own| !standing.is_upcoming(own));
            let Some(version) = begun.or(history.first()) else {
                continue;
            };
            if edition.ruling(&version.id).is_none() && !library.lies_idle(version) {
                // A withdrawal's words are only its reason, so the other versions are searched too.
                let ranks = history
                    .iter()
                    .map(|own| search.rank(&presenter.ruling(own), &[]));
                let ruling = standing.of(version, presenter.ruling(version));
                found.extend(ranks.flatten().min().map(|rank| ((true, rank), ruling)));
            }
        }
        for version in edition.versions() {
            let ruling = standing.of(version, presenter.ruling(version));
            let examples = (!request.card.is_empty()).then(|| presenter.with_examples(version));
            let examples = examples.unwrap_or_default().examples;
            found.extend(
                search
                    .rank(&ruling, &examples)
                    .map(|rank| ((false, rank), ruling)),
            );
        }
    }
    found.sort_by(|a, b| (a.0, &a.1.id).cmp(&(b.0, &b.1.id)));
    let (rulings, next_page_token) = page.cut(found.into_iter().map(|(_, ruling)| ruling))?;
    Ok(api::ListRulingsResponse {
        rulings,
        next_page_token,
    })
}

pub fn get(
    service: &Service,
    caller: &Caller,
    request: api::GetRulingRequest,
) -> Result<api::GetRulingResponse> {
    let id = request.id.trim().to_ascii_lowercase();
    let (ruleset, tags) = of_tournament(service, &request.tournament)?;
    let edition = edition_meant(service, &request.edition, &request.tournament)?;
    let lookup = service.lookup(caller.drafts(&request.drafts)?);
    let mut rulesets = lookup.rulesets(&ruleset, &[&edition])?;
    rulesets.sort_by_key(|rules| !id.starts_with(rules.info().name));
    let mut others = BTreeSet::new();
    for rules in rulesets {
        let (edition, catalogue) = (
            lookup.find(rules, &edition, &tags)?,
            service.catalogue(rules)?,
        );
        let (in_force, library) = (edition.ruling(&id), &catalogue.library);
        let unpublished = in_force.filter(|version| !library.holds(version));
        let house = withdrawn_by(service, &request.tournament, rules.info().name)?;
        let house = house
            .iter()
            .filter(|own| own.id == id && in_force.is_none());
        let history = library.history(&id).iter().chain(unpublished).chain(house);
        let history: Vec<_> = history.collect();
        if history.is_empty() {
            let all = library.rulings().flatten().chain(edition.versions());
            others.extend(all.map(|version| version.id.clone()));
            continue;
        }
        let presenter = service.presenter(caller, rules)?;
        // An edition that comes from the store has no examples.
        let whole = in_force.and_then(|v| history.iter().find(|own| own.says_the_same(v)));
        let standing = Standing::in_edition(&edition);
        let message = |version: &Version| standing.of(version, presenter.with_examples(version));
        return Ok(api::GetRulingResponse {
            ruling: whole.map(|version| message(version)),
            history: history.iter().map(|version| message(version)).collect(),
            edition: edition.name().to_owned(),
        });
    }
    let ids = others.iter().map(String::as_str);
    let mut near: Vec<_> = ids
        .clone()
        .filter(|own| own.contains(&id))
        .take(3)
        .collect();
    if near.is_empty() {
        near = cards::nearest(&id, ids, 3);
    }
    let hint = match &near[..] {
        [] => "`gavel rulings search WORDS` finds one".to_owned(),
        near => format!("did you mean {}?", near.join(" or ")),
    };
    Err(Error::new(Kind::NotFound, format!("there is no ruling \"{id}\"")).hint(hint))
}

pub fn editions(
    service: &Service,
    _: &Caller,
    request: api::ListEditionsRequest,
) -> Result<api::ListEditionsResponse> {
    let mut days: BTreeMap<_, BTreeSet<_>> = BTreeMap::new();
    for rules in named_or_all(&request.ruleset)? {
        for version in service.catalogue(rules)?.library.rulings().flatten() {
            let day = days.entry((rules.info().name, version.effective));
            day.or_default().insert(version.id.clone());
        }
    }
    let editions = days
        .into_iter()
        .map(|((ruleset, day), ids)| api::EditionDay {
            ruleset: ruleset.to_owned(),
            edition: day.to_string(),
            rulings: ids.into_iter().collect(),
        });
    Ok(api::ListEditionsResponse {
        editions: editions.collect(),
    })
}

pub fn diff(
    service: &Service,
    caller: &Caller,
    request: api::DiffEditionsRequest,
) -> Result<api::DiffEditionsResponse> {
    let lookup = service.lookup(caller.drafts(&request.drafts)?);
    let mut response = api::DiffEditionsResponse::default();
    for rules in lookup.rulesets(&request.ruleset, &[&request.from, &request.to])? {
        let presenter = service.presenter(caller, rules)?;
        let from = lookup.find(rules, &request.from, &[])?;
        let to = lookup.find(rules, &request.to, &[])?;
        for change in from.changes(&to) {
            let [before, after] =
                [&change.before, &change.after].map(|own| Some(presenter.ruling(own.as_ref()?)));
            // That a secret value differs from one the caller chose would give it away.
            if before != after || caller.is_official() {
                let id = (change.version().map(|version| version.id.clone())).unwrap_or_default();
                response
                    .changes
                    .push(api::RulingChange { id, before, after });
            }
        }
        response.cards.extend(from.changed_cards(&to));
    }
    response.changes.sort_by(|a, b| a.id.cmp(&b.id));
    Ok(response)
}
