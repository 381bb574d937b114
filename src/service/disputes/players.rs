//! Whom a call concerns: those at its table, and names as they are corrected.

use itertools::Itertools;

use super::call::{Call, names};
use super::text;
use crate::api::{self, dispute_details::Correction, dispute_details::Names};
use crate::cards;
use crate::service::tournaments::Roster;
use crate::service::{Result, Service};

fn holds(list: &[String], name: &str) -> bool {
    list.iter().any(|own| text::same(own, name))
}

/// The corrections that a list implies when it replaces another. A name that has gone became the
/// new one that is nearest to it or, if one of each is left over, that one.
fn implied(old: &[String], new: &[String]) -> Vec<Correction> {
    let mut added = new.iter().filter(|own| !holds(old, own)).collect_vec();
    let (mut pairs, mut gone) = (Vec::new(), Vec::new());
    for from in old.iter().filter(|own| !holds(new, own)) {
        let near = cards::nearest(from, added.iter().map(|own| own.as_str()), 1);
        match (added.iter()).position(|own| near.contains(&own.as_str())) {
            Some(at) => pairs.push((from, added.remove(at))),
            None => gone.push(from),
        }
    }
    if let ([from], [to]) = (&gone[..], &added[..]) {
        pairs.push((*from, *to));
    }
    let correction = |(from, to): (&String, &String)| Correction {
        from: from.clone(),
        to: to.clone(),
    };
    pairs.into_iter().map(correction).collect()
}

impl Service {
    /// Works out the players that `new` details leave a call with. Of the corrections, it keeps
    /// those that rename a player.
    pub(super) fn settle_players(&self, call: &Call, new: &mut api::DisputeDetails) -> Result<()> {
        let (old, nobody) = (&call.details, Roster::default());
        let tournament = self.tournament(new.tournament.as_deref().unwrap_or(old.tournament()))?;
        let roster = tournament.as_ref().map_or(&nobody, |own| &own.roster);
        let known = |name: &str| roster.name_of(name).to_owned();
        let before = call.players().iter().map(|own| known(own)).collect_vec();
        let table = new.table.as_deref().unwrap_or(old.table()).to_owned();
        let is_placed = new.table.is_some() || new.round.is_some() || new.tournament.is_some();
        if is_placed && new.round.is_none() && old.round().is_empty() && !table.is_empty() {
            new.round = Some(roster.round().to_owned()).filter(|round| !round.is_empty());
        }
        let (mut players, mut renamed) = (before.clone(), Vec::new());
        if new.players.is_some() {
            players = names(&new.players).iter().map(|own| known(own)).collect();
            renamed = implied(&before, &players);
        } else if is_placed {
            let left = roster.at(old.round(), old.table());
            let seated = roster.at(new.round.as_deref().unwrap_or(old.round()), &table);
            if seated != left || new.tournament.is_some() {
                players.retain(|own| !holds(&left, own));
                players.splice(0..0, seated);
            }
        }
        for Correction { from, to } in std::mem::take(&mut new.corrections) {
            let (from, to) = (known(call.name_now(&from)), known(&to));
            match players.iter().position(|own| text::same(own, &from)) {
                Some(at) => players[at].clone_from(&to),
                None => players.push(to.clone()),
            }
            if holds(&before, &from) && !to.is_empty() && from != to {
                renamed.push(Correction { from, to });
            }
        }
        // A penalty is never left without its player.
        let is_renamed = |name: &str| renamed.iter().any(|own| text::same(&own.from, name));
        let penalised = call.sanctions().map(|one| known(&one.player));
        players.extend(penalised.filter(|name| !is_renamed(name)));
        let players = players.into_iter().filter(|name| !name.is_empty());
        let players = players.unique_by(|name| text::key(name)).collect_vec();
        text::few("players", &players)?;
        if new.players.is_some() || players != call.players() {
            new.players = Some(Names { names: players });
        }
        // The call's events may know a renamed player by an earlier name on the roster.
        for Correction { from, to } in renamed {
            let stored = roster.spellings(&from).into_iter();
            let stored = stored.filter(|own| text::same(own, &from) || call.has_named(own));
            (new.corrections).extend(stored.map(|from| Correction {
                from,
                to: to.clone(),
            }));
        }
        Ok(())
    }

    /// The name under which a call, or its tournament's roster, knows a player.
    pub(super) fn player_in(&self, call: &Call, name: &str) -> Result<String> {
        let (tournament, name) = (
            self.tournament(call.details.tournament())?,
            call.name_now(name),
        );
        Ok((tournament
            .as_ref()
            .map_or(name, |own| own.roster.name_of(name)))
        .to_owned())
    }

    /// A call with its players named as its tournament's roster now names them.
    pub(super) fn with_roster(&self, mut call: Call) -> Result<Call> {
        if let Some(tournament) = self.tournament(call.details.tournament())? {
            call.rename(|name| tournament.roster.name_of(name).to_owned());
        }
        Ok(call)
    }
}
