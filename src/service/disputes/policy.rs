//! What a tournament's policy calls for.

use itertools::Itertools;

use super::call::Call;
use super::text;
use crate::api;
use crate::service::{Error, Kind, Result};

fn one_of<'a, T>(
    what: &str,
    typed: &str,
    all: &'a [T],
    name: impl Fn(&T) -> &str,
) -> Result<&'a T> {
    let fits =
        |own: &&T| text::same(name(own), &typed.replace(' ', "-")) || text::same(name(own), typed);
    all.iter().find(fits).ok_or_else(|| {
        let names = all.iter().map(&name).join(", ");
        Error::invalid(format!("the tournament has no {what} \"{typed}\""))
            .hint(format!("it has: {names}"))
    })
}

/// The penalty for a player's next such infraction, given the tournament's calls that penalised them.
pub fn due(
    (call, others): (&Call, &[Call]),
    player: &str,
    infraction: &api::Infraction,
) -> api::Sanction {
    let of_stage = (others.iter()).filter(|other| other.details.stage() == call.details.stage());
    let earlier = (of_stage.flat_map(|other| &other.decision))
        .flat_map(|decision| &decision.sanctions)
        .filter(|one| one.infraction == infraction.id && text::same(&one.player, player));
    let upgraded =
        infraction.upgrade_at > 0 && earlier.count() + 1 >= infraction.upgrade_at as usize;
    api::Sanction {
        player: player.to_owned(),
        infraction: infraction.id.clone(),
        penalty: match upgraded {
            true => infraction.upgrade_to.clone(),
            false => infraction.penalty.clone(),
        },
    }
}

/// Whether a ruling needs the head judge.
pub fn is_grave(policy: &api::Policy, decision: &api::Decision) -> bool {
    let mut penalties = decision.sanctions.iter().map(|one| &one.penalty);
    (policy.rewind_needs_head_judge && decision.remedy() == api::Remedy::Rewind)
        || penalties.any(|penalty| policy.head_judge_penalties.contains(penalty))
}

/// A penalty as it was sent, in the policy's own words.
pub fn sanction(
    policy: &api::Policy,
    calls: (&Call, &[Call]),
    given: &api::Sanction,
) -> Result<api::Sanction> {
    let player = text::name("a player's name", &given.player)?;
    let player = text::needed("the player who gets the penalty", player)?;
    let mut known = calls.0.players().iter();
    let player = known
        .find(|own| text::same(own, &player))
        .unwrap_or(&player);
    let infraction = one_of(
        "infraction",
        &given.infraction,
        &policy.infractions,
        |own| &own.id,
    )?;
    let mut sanction = due(calls, player, infraction);
    if !given.penalty.is_empty() {
        sanction.penalty = one_of("penalty", &given.penalty, &policy.penalties, |own| own)?.clone();
    }
    Ok(sanction)
}

/// Fails unless the policy still calls for the penalty that the judge was `shown`.
pub fn check_due(
    policy: &api::Policy,
    calls: (&Call, &[Call]),
    shown: &api::Sanction,
) -> Result<()> {
    let unstated = api::Sanction {
        penalty: String::new(),
        ..shown.clone()
    };
    let now = sanction(policy, calls, &unstated)?;
    if now.penalty == shown.penalty {
        return Ok(());
    }
    let [due, seen] = [&now.penalty, &shown.penalty].map(|own| own.replace('-', " "));
    let message = format!(
        "for {}, the policy now calls for {due}, not {seen}",
        now.player
    );
    Err(Error::new(Kind::Stale, message).hint("nothing was ruled; choose the penalty afresh"))
}
