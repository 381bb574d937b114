//! Verification: first the hashes, then every verdict.

use std::collections::HashSet;

use itertools::Itertools;
use rayon::prelude::*;

use crate::api::{self, verification::Outcome};
use crate::engine::Editions;
use crate::log::{self, Finding};
use crate::service::live::{self, PREFIX, id_of, no_game, stream_of};
use crate::service::method::Replies;
use crate::service::{Caller, Kind, Result, Service, present};

/// How many games are decided again between replies.
const BATCH: usize = 256;

fn tampered(finding: &Finding) -> api::Verification {
    let game = (finding.stream.as_deref()).and_then(|stream| stream.strip_prefix(PREFIX));
    api::Verification {
        game: game.unwrap_or_default().to_owned(),
        outcome: Outcome::Tampered.into(),
        events: finding.seq.map_or(0, |seq| seq.saturating_sub(1)),
        seq: finding.seq,
        detail: finding.to_string(),
        ..Default::default()
    }
}

pub fn verify(
    service: &Service,
    caller: &Caller,
    request: api::VerifyRequest,
    replies: &Replies<api::Verification>,
) -> Result<()> {
    let id = (!request.game.is_empty())
        .then(|| id_of(&request.game))
        .transpose()?;
    let store = match service.store() {
        Err(error) if error.kind == Kind::Damaged => {
            let findings = log::verify_offline(&service.location)?;
            if findings.is_empty() {
                return Err(error);
            }
            return findings
                .iter()
                .try_for_each(|found| replies.send(&tampered(found)));
        }
        other => other?,
    };
    let findings = match (store.verify(id.as_deref().map(stream_of).as_deref()), &id) {
        (Err(log::Error::NotFound(_)), Some(id)) => return Err(no_game(id)),
        (findings, _) => findings?,
    };
    let mut reported = HashSet::new();
    for finding in findings.iter().map(tampered) {
        replies.send(&finding)?;
        reported.insert(finding.game);
    }
    if request.hashes_only {
        let lost = (findings.is_empty()).then(|| service.lost_editions(id.as_deref()));
        let lost = lost.transpose()?.unwrap_or_default();
        return lost.iter().try_for_each(|found| replies.send(found));
    }
    let ids: Box<dyn Iterator<Item = Result<String>>> = match id {
        Some(id) => Box::new([Ok(id)].into_iter()),
        None => Box::new(service.listed(0, "", "")?.map_ok(|(_, row)| row.game)),
    };
    for batch in &ids.filter_ok(|id| !reported.contains(id)).chunks(BATCH) {
        let batch: Vec<_> = batch.try_collect()?;
        let checked: Vec<_> = batch
            .into_par_iter()
            .map(|id| {
                replies
                    .check_open()
                    .and_then(|()| caller.while_present(|| service.recheck(id)))
            })
            .collect();
        checked
            .into_iter()
            .try_for_each(|one| replies.send(&one?))?;
        service.check_running()?;
    }
    Ok(())
}

impl Service {
    /// A finding for each edition of this game, or of any, that cannot be read whole. The log
    /// checks the blobs that it has, but does not know which it should have.
    fn lost_editions(&self, id: Option<&str>) -> Result<Vec<api::Verification>> {
        let (lookup, mut seen, mut lost) = (self.lookup(&[]), HashSet::new(), Vec::new());
        self.footprints(|game| {
            let wanted = id.is_none_or(|id| id == game.game);
            for hash in (game.editions.iter()).filter(|&it| wanted && seen.insert(it.clone())) {
                match lookup.stored(hash).map_err(|f| lookup.explain(f)) {
                    Err(error) if error.kind == Kind::Damaged => lost.push(api::Verification {
                        game: game.game.clone(),
                        outcome: Outcome::Tampered.into(),
                        detail: error.message,
                        ..Default::default()
                    }),
                    other => drop(other?),
                }
            }
            Ok(())
        })?;
        Ok(lost)
    }

    /// Decides a game's lines again, each under the edition that it was played under.
    fn recheck(&self, game: String) -> Result<api::Verification> {
        let recheck = || -> Result<_> {
            let entries = self.store()?.read(&stream_of(&game), 1, usize::MAX)?;
            let (first, later) = entries.split_first().ok_or_else(|| no_game(&game))?;
            let lookup = self.lookup(&[]);
            let mut begun = live::begun(first, &lookup)?;
            let found = begun.recheck(&live::bodies(later), &lookup);
            let found = found.map_err(|failure| lookup.explain(failure))?;
            let (events, today) = (entries.len() as u64, begun.history().about.revision);
            Ok(present::rechecked(
                game.clone(),
                events,
                "the hashes hold",
                today,
                found,
            ))
        };
        match recheck() {
            Err(error) if error.kind == Kind::Damaged => Ok(api::Verification {
                game,
                outcome: Outcome::Tampered.into(),
                detail: error.message,
                ..Default::default()
            }),
            other => other,
        }
    }
}
