//! `gavel deck`.

use std::path::PathBuf;

use clap::Subcommand;
use serde::Serialize;

use super::json::Json;
use super::output::Status;
use super::{Context, files};
use crate::api;
use crate::service::Result;

#[derive(Subcommand)]
pub enum Deck {
    /// Check a deck list against the construction rules.
    #[command(after_help = "Example:\n  gavel deck check trek1e federation.txt --format OTF")]
    Check {
        /// trek1e or swccg.
        ruleset: String,
        /// The list; - is standard input.
        file: PathBuf,
        /// A tournament format, whose card pool then applies [default: open play].
        #[arg(long, value_name = "F")]
        format: Option<String>,
        /// A date, latest, a hash or a folder of draft rulings.
        #[arg(long, value_name = "E")]
        edition: Option<String>,
    },
    /// Print the record that begins a game between deck lists, with every hidden zone known.
    ///
    /// A list that breaks the construction rules is reported, and dealt all the same.
    #[command(after_help = "Examples:
  gavel deck deal trek1e federation.txt klingon.txt | gavel import -
  gavel deck deal swccg dark.txt light.txt | gavel import -")]
    Deal {
        /// trek1e or swccg.
        ruleset: String,
        /// One list for each seat, the first player's first.
        #[arg(required = true, value_name = "FILE")]
        files: Vec<PathBuf>,
        /// A tournament format [default: open play].
        #[arg(long, value_name = "F")]
        format: Option<String>,
        /// A date, latest, a hash or a folder of draft rulings.
        #[arg(long, value_name = "E")]
        edition: Option<String>,
    },
}

#[derive(Serialize)]
struct Judged<'a> {
    #[serde(flatten)]
    ruled: Json<'a, api::Adjudication>,
    sheets: Vec<Json<'a, api::Sheet>>,
}

impl Deck {
    pub fn run(self, cx: &Context) -> Result<Status> {
        match self {
            Self::Check {
                ruleset,
                file,
                format,
                edition,
            } => check(
                cx,
                &api::CheckDeckRequest {
                    ruleset,
                    deck: Some(files::read(&file)?),
                    format: format.unwrap_or_default(),
                    drafts: files::drafts(edition.as_deref())?,
                    edition: edition.unwrap_or_default(),
                },
            ),
            Self::Deal {
                ruleset,
                files,
                format,
                edition,
            } => deal(
                cx,
                &api::DealDecksRequest {
                    ruleset,
                    decks: files::read_all(&files)?,
                    format: format.unwrap_or_default(),
                    drafts: files::drafts(edition.as_deref())?,
                    edition: edition.unwrap_or_default(),
                },
            ),
        }
    }
}

fn check(cx: &Context, request: &api::CheckDeckRequest) -> Result<Status> {
    let judged = cx.client.call(request)?;
    let ruled = judged.adjudication.unwrap_or_default();
    let object = Judged {
        ruled: Json(&ruled),
        sheets: judged.sheets.iter().map(Json).collect(),
    };
    (cx.out).emit_as(&object, |text| {
        _ = text.adjudication(&ruled).sheets(&judged.sheets)
    })?;
    Ok(ruled.verdict().into())
}

fn deal(cx: &Context, request: &api::DealDecksRequest) -> Result<Status> {
    let dealt = cx.client.call(request)?;
    let faults = dealt
        .adjudications
        .iter()
        .filter(|it| it.verdict() != api::Verdict::Legal);
    if cx.out.json {
        cx.out.emit(&dealt, |_| {})?;
    } else {
        // The notation's printer escapes whatever could drive a terminal.
        cx.out.raw(dealt.record.as_bytes())?;
        for ruled in faults.clone() {
            cx.out.aside(|text| _ = text.adjudication(ruled));
        }
    }
    let worst = faults.max_by_key(|it| it.verdict() == api::Verdict::Illegal);
    Ok(worst.map_or(Status::Yes, |it| it.verdict().into()))
}
