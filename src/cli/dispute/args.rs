//! The arguments that several `gavel dispute` commands share.

use clap::{Args, ValueEnum};

use crate::api::{self, dispute_details::Names};

/// The call that a command adds to.
#[derive(Args)]
pub struct Target {
    /// The call's id.
    pub call: String,
    /// An idempotency key: a retry with the same one adds nothing.
    #[arg(long, default_value = "", hide_default_value = true)]
    pub key: String,
}

#[derive(Args)]
pub struct Details {
    /// The tournament, whose policy then applies.
    #[arg(long, value_name = "NAME")]
    tournament: Option<String>,
    /// The round.
    #[arg(long)]
    round: Option<String>,
    /// The table. Without --player, the tournament's pairings supply its players.
    #[arg(long)]
    table: Option<String>,
    /// A player; give it once for each. A name in the place of another takes its penalty.
    #[arg(long, value_name = "NAME")]
    player: Option<Vec<String>>,
    /// The stored game that it is about.
    #[arg(long)]
    game: Option<String>,
    /// What it is about, in a few words.
    #[arg(long, value_name = "TEXT")]
    summary: Option<String>,
    /// A card that it concerns, besides those in its questions; give it once for each.
    #[arg(long, value_name = "TITLE")]
    card: Option<Vec<String>>,
    /// The day or cut [default: the one being played].
    #[arg(long)]
    stage: Option<String>,
}

impl From<Details> for api::DisputeDetails {
    fn from(details: Details) -> Self {
        Self {
            tournament: details.tournament,
            round: details.round,
            table: details.table,
            players: details.player.map(|names| Names { names }),
            game: details.game,
            ruleset: None,
            summary: details.summary,
            cards: details.card.map(|names| Names { names }),
            stage: details.stage,
            corrections: Vec::new(),
        }
    }
}

#[derive(Clone, Copy, ValueEnum)]
enum Finding {
    Legal,
    Illegal,
}

#[derive(Clone, Copy, ValueEnum)]
enum Remedy {
    PlayOn,
    Correction,
    Rewind,
}

#[derive(Args)]
pub struct Decision {
    /// The ruling, as the players were told it.
    text: String,
    /// What the disputed move is found to be. It may differ from gavel's verdict.
    #[arg(long)]
    finding: Option<Finding>,
    /// The id of a ruling that it rests on; give it once for each.
    #[arg(long, value_name = "ID")]
    rule: Vec<String>,
    /// Any other source that it rests on, such as "Tournament Guide 4.2".
    #[arg(long, value_name = "SOURCE")]
    cite: Vec<String>,
    /// How the table is put right [default: rewind with --to, correction with --line].
    #[arg(long)]
    remedy: Option<Remedy>,
    /// The point to rewind the stored game to.
    #[arg(long, value_name = "POINT")]
    to: Option<String>,
    /// A line to enter in the stored game; give it once for each.
    #[arg(long)]
    line: Vec<String>,
    /// A penalty. Without its last part, it is the one that the policy calls for.
    #[arg(long, value_name = "PLAYER:INFRACTION[:PENALTY]", value_parser = sanction)]
    penalty: Vec<api::Sanction>,
    /// The table's extra time.
    #[arg(long, value_name = "MINUTES", default_value_t = 0)]
    extension: u32,
    /// Change nothing unless the stored game is at this revision.
    #[arg(long, value_name = "N")]
    pub revision: Option<u64>,
}

fn sanction(text: &str) -> Result<api::Sanction, &'static str> {
    let mut parts = text.splitn(3, ':').map(|part| part.trim().to_owned());
    let (player, infraction) =
        (parts.next().zip(parts.next())).ok_or("write the player, a colon and the infraction")?;
    Ok(api::Sanction {
        player,
        infraction,
        penalty: parts.next().unwrap_or_default(),
    })
}

impl From<Decision> for api::Decision {
    fn from(given: Decision) -> Self {
        let finding = match given.finding {
            None => api::Verdict::Unspecified,
            Some(Finding::Legal) => api::Verdict::Legal,
            Some(Finding::Illegal) => api::Verdict::Illegal,
        };
        let remedy = match given.remedy {
            Some(Remedy::PlayOn) => api::Remedy::PlayOn,
            Some(Remedy::Correction) => api::Remedy::Correction,
            Some(Remedy::Rewind) => api::Remedy::Rewind,
            None if given.to.is_some() => api::Remedy::Rewind,
            None if !given.line.is_empty() => api::Remedy::Correction,
            None => api::Remedy::Unspecified,
        };
        let rules = (given.rule.into_iter().map(|id| (id, String::new())))
            .chain(given.cite.into_iter().map(|source| (String::new(), source)))
            .map(|(id, source)| api::Citation {
                id,
                source,
                ..Default::default()
            });
        Self {
            text: given.text,
            finding: finding.into(),
            rules: rules.collect(),
            remedy: remedy.into(),
            point: given.to.unwrap_or_default(),
            lines: given.line,
            sanctions: given.penalty,
            extension_minutes: given.extension,
        }
    }
}
