//! The `gavel dispute` commands, and their help.

use std::path::PathBuf;

use clap::Subcommand;

use super::args::{Decision, Details, Target};
use crate::cli::look::Standpoint;

#[derive(Subcommand)]
pub enum Dispute {
    /// Open a call, which starts its timer, and print its id.
    #[command(after_help = "Example:\n  gavel dispute open --tournament Regional --table 12")]
    Open {
        #[command(flatten)]
        details: Details,
        /// An idempotency key: a retry with the same one gets the same call.
        #[arg(long)]
        key: Option<String>,
    },
    /// Say where a call is and whom it concerns, or correct that.
    #[command(
        after_help = "Example:\n  gavel dispute describe CALL --round 3 --player Ann --player Ben"
    )]
    Describe {
        #[command(flatten)]
        target: Target,
        #[command(flatten)]
        details: Details,
    },
    /// Record what a player says.
    #[command(after_help = "Example:\n  gavel dispute account CALL Ann 'I had not passed yet.'")]
    Account {
        #[command(flatten)]
        target: Target,
        /// Who says it.
        player: String,
        /// What they say.
        text: String,
    },
    /// Adjudicate a move, and keep the question and its verdict.
    #[command(
        after_help = "Example:\n  gavel dispute ask CALL 'A encounter' --position table.gavel"
    )]
    Ask {
        #[command(flatten)]
        target: Target,
        /// One move.
        line: String,
        /// A record of the table [default: the call's game, or its last question's record].
        #[arg(long, value_name = "FILE")]
        position: Option<PathBuf>,
        #[command(flatten)]
        from: Standpoint,
    },
    /// Rule on a call and carry out the remedy. Exit status 3 means that it awaits leave.
    #[command(after_help = "Example:
  gavel dispute rule CALL 'The attempt was over.' --finding illegal --to 5.orders --extension 3")]
    Rule {
        #[command(flatten)]
        target: Target,
        #[command(flatten)]
        decision: Decision,
        /// Put it to the head judge first, even where the tournament does not require that.
        #[arg(long)]
        ask_leave: bool,
    },
    /// As head judge, let a proposed ruling go ahead.
    #[command(after_help = "Example:\n  gavel dispute grant CALL")]
    Grant {
        #[command(flatten)]
        target: Target,
        /// Why.
        note: Option<String>,
    },
    /// As head judge, refuse a proposed ruling, which leaves the call open.
    #[command(
        after_help = "Example:\n  gavel dispute refuse CALL 'Too many cards have been seen.'"
    )]
    Refuse {
        #[command(flatten)]
        target: Target,
        /// Why.
        note: String,
    },
    /// Record a player's appeal to the head judge.
    #[command(after_help = "Example:\n  gavel dispute appeal CALL Ben 'Nothing was learned.'")]
    Appeal {
        #[command(flatten)]
        target: Target,
        /// Who appeals.
        player: String,
        /// On what grounds.
        grounds: Option<String>,
    },
    /// As head judge, let an appealed ruling stand.
    #[command(after_help = "Example:\n  gavel dispute uphold CALL --extension 6")]
    Uphold {
        #[command(flatten)]
        target: Target,
        /// Why.
        note: Option<String>,
        /// The table's extra time for the whole call [default: as ruled].
        #[arg(long, value_name = "MINUTES")]
        extension: Option<u32>,
    },
    /// As head judge, replace an appealed ruling, its penalties and its extension.
    #[command(
        after_help = "Example:\n  gavel dispute overturn CALL 'The move stands.' --finding legal"
    )]
    Overturn {
        #[command(flatten)]
        target: Target,
        #[command(flatten)]
        decision: Decision,
    },
    /// End a call that needs no ruling.
    #[command(after_help = "Example:\n  gavel dispute close CALL 'Only a question.'")]
    Close {
        #[command(flatten)]
        target: Target,
        /// Why.
        note: Option<String>,
    },
    /// Open a closed call again.
    #[command(after_help = "Example:\n  gavel dispute reopen CALL 'Closed by mistake.'")]
    Reopen {
        #[command(flatten)]
        target: Target,
        /// Why.
        note: Option<String>,
    },
    /// Print a call, with its players' earlier penalties and its precedents.
    #[command(after_help = "Example:\n  gavel dispute show CALL")]
    Show {
        /// The call's id.
        call: String,
    },
    /// List the calls, oldest first.
    #[command(after_help = "Example:\n  gavel dispute list --tournament Regional --player Ann")]
    List {
        /// Only this tournament's.
        #[arg(long, value_name = "NAME")]
        tournament: Option<String>,
        /// Only this player's.
        #[arg(long, value_name = "NAME")]
        player: Option<String>,
        /// Only those on this stored game.
        #[arg(long)]
        game: Option<String>,
    },
    /// List the rulings in other calls on the same cards or rules.
    #[command(after_help = "Example:\n  gavel dispute precedents CALL")]
    Precedents {
        /// The call's id.
        call: String,
    },
    /// Print a ruling file for a needs-judge that has been ruled on.
    #[command(after_help = "Example:\n  gavel dispute draft CALL > drafts/units.toml")]
    Draft {
        /// The call's id.
        call: String,
        /// The ruling's id [default: RULESET.call.CALL].
        #[arg(long)]
        id: Option<String>,
    },
    /// Show the open calls, and the tables that have extra time.
    #[command(after_help = "Example:\n  gavel dispute board --tournament Regional")]
    Board {
        /// Only this tournament, and the calls that have none yet.
        #[arg(long, value_name = "NAME")]
        tournament: Option<String>,
    },
}
