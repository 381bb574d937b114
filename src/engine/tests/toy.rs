//! The least ruleset that has unread cards.
//!
//! `A play CARD` scores a point once both seats have passed. `A steal` is refused, and so is
//! `A cheat`, on grounds that no card can lift. `A rest` must wait until nothing is pending. Each
//! sentence of a card on the table or in a hand names a sway and the verb or fact that it bears on.

use serde::{Deserialize, Serialize};

use crate::cards::Card;
use crate::engine::{
    Actor, Audience, By, Candidate, Clock, Cx, Description, Dice, Doubt, Likelihood, Name, Names,
    PieceView, Pieces, Play, Purpose, Ruleset, RulesetInfo, Seat, Seats, Setup, Stated, Unanswered,
    Usage, View, Wording, Words,
};
use crate::record::InputError;
use crate::rulings::Version;

pub struct Toy;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Table {
    /// Whether each is in a hand, which only officials see.
    pieces: Pieces<bool>,
    passes_owed: u8,
    score: u32,
}

impl AsRef<Names> for Table {
    fn as_ref(&self) -> &Names {
        self.pieces.names()
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, strum::AsRefStr)]
pub enum Event {
    Put(Name, bool),
    Played,
    Passed,
    Scored(Wording),
}

fn doubt(cx: &Cx<Toy>, table: &Table, topic: &str) {
    for (id, _) in table.pieces.iter() {
        let Ok(card) = cx.card(table.pieces.name(id)) else {
            continue;
        };
        for (sentence, own) in (1..).zip(&card.row.sentences) {
            let (sway, about) = own.text.split_once(' ').unwrap();
            let likelihood = match about {
                "anything" => Likelihood::Unknown,
                about if about == topic => Likelihood::OnTopic,
                _ => continue,
            };
            cx.doubt(Doubt {
                piece: Some(id),
                card: card.row.title.clone(),
                sentence,
                text: own.text.clone(),
                sway: serde_json::from_value(sway.into()).unwrap(),
                likelihood,
            });
        }
    }
}

const fn seat(name: &'static str) -> (Actor, Usage) {
    (Actor::Seat, Usage::new(name, ""))
}

impl Ruleset for Toy {
    const INFO: &'static RulesetInfo = &RulesetInfo {
        name: "toy",
        title: "Toy",
        revision: 2,
        seats: &["A", "B"],
        segments: &["play"],
        zones: &["table", "hand"],
        kinds: || vec!["card".to_owned()],
        verbs: &[
            seat("play"),
            seat("pass"),
            seat("steal"),
            seat("cheat"),
            seat("rest"),
        ],
        other_keys: &[],
        facts: &[Usage::new("score", "")],
        options: &[],
        cards_as_of: None,
    };

    type Table = Table;
    type Move = (&'static str, Option<Name>);
    type Event = Event;
    type Card = ();

    fn new_table(_: &Setup) -> Table {
        Table::default()
    }

    fn state(play: &mut Play<Self>, stated: Stated, words: &mut Words) -> Result<(), InputError> {
        let in_hand = matches!(stated, Stated::Put { zone, .. } if zone.text == "hand");
        for term in words.rest() {
            play.emit(Event::Put(
                play.cx.name_card(term, None, |_| true)?,
                in_hand,
            ));
        }
        Ok(())
    }

    fn read(
        cx: &Cx<Self>,
        _: &Table,
        _: By,
        verb: &'static str,
        words: &mut Words,
    ) -> Result<Self::Move, InputError> {
        let card = words
            .optional_term()
            .map(|term| cx.name_card(term, None, |_| true));
        Ok((verb, card.transpose()?))
    }

    fn check(cx: &Cx<Self>, table: &Table, &(verb, _): &Self::Move) {
        let rule = cx.ruling("toy.rule").unwrap();
        cx.separately(|| {
            doubt(cx, table, verb);
            cx.find(rule.requires(!matches!(verb, "steal" | "cheat"), "It is not yours."));
        });
        cx.find(rule.requires(verb != "cheat", "Nobody may cheat."));
        if verb == "rest" && table.passes_owed > 0 {
            cx.find(rule.not_now("Something is pending."));
        }
    }

    fn enact(play: &mut Play<Self>, (verb, card): &Self::Move) {
        if let Some(name) = card {
            play.emit(Event::Put(name.clone(), false));
        }
        match (*verb, play.table().passes_owed) {
            ("play", _) => play.emit(Event::Played),
            ("pass", 2) => play.emit(Event::Passed),
            ("pass", 1) => {
                doubt(play.cx, play.table(), "scoring");
                play.emit(Event::Passed);
                play.emit(Event::Scored("one point".into()));
            }
            _ => {}
        }
    }

    fn evolve(table: &mut Table, event: &Event) {
        match event {
            Event::Put(name, in_hand) => _ = table.pieces.add(name.clone(), *in_hand),
            Event::Played => table.passes_owed = 2,
            Event::Passed => table.passes_owed -= 1,
            Event::Scored(_) => table.score += 1,
        }
    }

    fn clock(_: &Table) -> Clock {
        Clock::default()
    }

    fn pending(table: &Table) -> Vec<u32> {
        Vec::from_iter((table.passes_owed > 0).then_some(1))
    }

    fn next_pass(_: &Cx<Self>, table: &Table, _: Purpose) -> Option<Seat> {
        table.passes_owed.checked_sub(1).map(Seat)
    }

    fn fact(
        cx: &Cx<Self>,
        table: &Table,
        name: &'static str,
        _: &mut Words,
    ) -> Result<String, Unanswered> {
        doubt(cx, table, name);
        cx.explain(format_args!("{} x 1", table.score));
        Ok(table.score.to_string())
    }

    fn candidates(_: &Cx<Self>, _: &Table) -> Vec<Candidate> {
        vec![Candidate::new("A pass".to_owned(), 1)]
    }

    fn opening(_: &Cx<Self>, _: &mut Dice) -> String {
        String::new()
    }

    fn conceal(table: &Table, _: Option<Seat>) -> Table {
        let mut seen = table.clone();
        for (id, _) in table.pieces.iter().filter(|&(_, &in_hand)| in_hand) {
            seen.pieces.rename(id, Name::hidden());
        }
        seen
    }

    fn view(_: &Cx<Self>, table: &Table) -> View {
        let pieces = table
            .pieces
            .iter()
            .map(|(id, _)| PieceView::of(&table.pieces, id));
        View {
            pieces: pieces.collect(),
            ..View::default()
        }
    }

    fn audience(_: &Table, _: &Event) -> Audience {
        Audience::Officials
    }

    fn describe(_: &Seats, _: &Table, event: &Event) -> Description {
        event.as_ref().to_owned().into()
    }

    fn compile_card(_: &Card, _: Option<&Version>) -> Result<(), String> {
        Ok(())
    }
}
