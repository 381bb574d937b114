//! The report as a page to print, and for a spreadsheet.

use itertools::Itertools;
use minijinja::{Environment, Value, context};

use crate::api::{self, Remedy, Verdict};
use crate::record::printable;
use crate::service::disputes::call::{in_words, names};
use crate::service::{Error, Kind, Result};

const PAGE: &str = include_str!("page.html");

#[rustfmt::skip]
const COLUMNS: [&str; 16] = [
    "call", "opened", "round", "table", "players", "judge", "summary", "state", "finding",
    "ruling", "rules", "remedy", "penalties", "seconds", "extension_minutes", "game",
];

fn failed(error: impl std::fmt::Display) -> Error {
    Error::new(Kind::Internal, format!("cannot write the report: {error}"))
}

fn time(time: Option<prost_types::Timestamp>) -> String {
    let time = jiff::Timestamp::from_second(time.unwrap_or_default().seconds);
    time.unwrap_or_default().strftime("%F %T UTC").to_string()
}

fn clock(seconds: u32) -> String {
    format!("{}:{:02}", seconds / 60, seconds % 60)
}

fn cells(call: &api::Dispute) -> [String; COLUMNS.len()] {
    let details = call.details.clone().unwrap_or_default();
    let decision = call.decision.clone().unwrap_or_default();
    let finding = match decision.finding() {
        Verdict::Legal => "legal",
        Verdict::Illegal => "illegal",
        _ => "",
    };
    let remedy = match decision.remedy() {
        Remedy::Unspecified => "",
        Remedy::PlayOn => "play on",
        Remedy::Correction => "correction",
        Remedy::Rewind => "rewind",
    };
    let mut rules = decision.rules.iter().map(|rule| match rule.version {
        0 => rule.source.clone(),
        version => format!("{} v{version}", rule.id),
    });
    let mut penalties = (decision.sanctions.iter())
        .map(|one| format!("{}: {} ({})", one.player, one.penalty, one.infraction));
    [
        call.dispute.clone(),
        time(call.opened),
        details.round().to_owned(),
        details.table().to_owned(),
        names(&details.players).join("; "),
        call.judge.clone(),
        details.summary().to_owned(),
        in_words(call.state()).to_owned(),
        finding.to_owned(),
        decision.text.clone(),
        rules.join("; "),
        remedy.to_owned(),
        penalties.join("; "),
        call.seconds.to_string(),
        decision.extension_minutes.to_string(),
        details.game().to_owned(),
    ]
}

fn seal(report: &api::TournamentReport) -> [(&'static str, String); 5] {
    let checkpoint = report.checkpoint.clone().unwrap_or_default();
    [
        ("entries", checkpoint.size.to_string()),
        ("signed", time(checkpoint.time)),
        ("root", checkpoint.root),
        ("signature", checkpoint.signature),
        ("public_key", report.key.clone()),
    ]
}

fn file(report: &api::TournamentReport, ending: &str, text: String) -> api::File {
    let words = report.tournament.split(|c: char| !c.is_alphanumeric());
    let stem = words
        .filter(|word| !word.is_empty())
        .chain(["report"])
        .join("-");
    let name = format!("{}.{ending}", stem.to_lowercase());
    api::File { name, text }
}

pub fn html(report: &api::TournamentReport) -> Result<api::File> {
    let calls = report.disputes.iter().map(|call| {
        let time = ("time", clock(call.seconds));
        let ruled_by = ("ruled_by", call.ruled_by.clone());
        Value::from_pairs(COLUMNS.into_iter().zip(cells(call)).chain([time, ruled_by]))
    });
    let players = report.players.iter().map(|player| {
        let penalties = player.penalties.iter().map(|one| {
            let api::Sanction {
                infraction,
                penalty,
                ..
            } = one.sanction.clone().unwrap_or_default();
            context! { infraction, penalty, round => &one.round, call => &one.dispute }
        });
        context! { name => &player.name, penalties => Value::from_iter(penalties) }
    });
    let values = context! {
        tournament => &report.tournament,
        calls => Value::from_iter(calls),
        players => Value::from_iter(players),
        time => clock(report.seconds),
        extensions => report.extension_minutes,
        seal => Value::from_pairs(seal(report)),
    };
    // The name's ending turns escaping on.
    let page = Environment::new().render_named_str("report.html", PAGE, values);
    Ok(file(
        report,
        "html",
        printable(&page.map_err(failed)?) + "\n",
    ))
}

/// A cell that a spreadsheet shows as text. It may split a line at a semicolon or a tab as well as
/// at a comma, so no formula may begin after one of those either.
fn inert(cell: &str) -> String {
    let (mut safe, mut at_start) = (String::new(), true);
    for c in printable(cell).chars() {
        if at_start && matches!(c, '=' | '+' | '-' | '@' | '＝' | '＋' | '－' | '＠') {
            safe.push('\'');
        }
        at_start = matches!(c, ';' | '\t' | '\n') || (at_start && (c.is_whitespace() || c == '"'));
        safe.push(c);
    }
    safe
}

/// One table, whose `row` column says whether a row is a call, a penalty or the checkpoint.
pub fn csv(report: &api::TournamentReport) -> Result<api::File> {
    let mut rows: Vec<Vec<(&str, String)>> = Vec::new();
    for call in &report.disputes {
        let own = COLUMNS.into_iter().zip(cells(call));
        rows.push(
            own.chain([
                ("row", "call".to_owned()),
                ("ruled_by", call.ruled_by.clone()),
            ])
            .collect(),
        );
    }
    for one in report.players.iter().flat_map(|player| &player.penalties) {
        let sanction = one.sanction.clone().unwrap_or_default();
        rows.push(vec![
            ("row", "penalty".to_owned()),
            ("call", one.dispute.clone()),
            ("round", one.round.clone()),
            ("player", sanction.player),
            ("infraction", sanction.infraction),
            ("penalty", sanction.penalty),
        ]);
    }
    let sealed = seal(report).map(|(name, value)| format!("{name} {value}"));
    rows.push(vec![
        ("row", "checkpoint".to_owned()),
        ("summary", sealed.join(", ")),
    ]);
    let header = [
        &["row"][..],
        &COLUMNS,
        &["player", "infraction", "penalty", "ruled_by"],
    ]
    .concat();
    // Without the mark, Excel does not read the file as UTF-8.
    let mut out = csv::Writer::from_writer("\u{feff}".as_bytes().to_vec());
    out.write_record(&header).map_err(failed)?;
    for row in rows {
        let cell = |column| row.iter().find(|(name, _)| name == column);
        let cells = (header.iter()).map(|column| inert(cell(column).map_or("", |own| &own.1)));
        out.write_record(cells).map_err(failed)?;
    }
    let text = String::from_utf8(out.into_inner().map_err(failed)?).map_err(failed)?;
    Ok(file(report, "csv", text))
}

#[cfg(test)]
#[test]
fn no_cell_can_begin_a_formula() {
    for (cell, safe) in [
        ("=1+1", "'=1+1"),
        (" @SUM(A1)", " '@SUM(A1)"),
        ("\t-2", "\t'-2"),
        ("\r-2", "\u{fffd}-2"),
        ("Ann;+1", "Ann;'+1"),
        ("a\n\"=1", "a\n\"'=1"),
        ("2 + 2 = 4, Mary-Lou", "2 + 2 = 4, Mary-Lou"),
    ] {
        assert_eq!(inert(cell), safe);
    }
}
