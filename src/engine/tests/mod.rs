//! The engine's promises, on a ruleset small enough that each answer can be worked out by eye.

mod cancelling;
mod doubts;
mod revisions;
mod toy;

use std::sync::Arc;

use crate::cards::{Card, CardTable, Note, Sentence, SourceFile};
use crate::engine::{self, Adjudication, Catalogue, Game, Reader, Standpoint, Valued};
use crate::record;
use crate::rulings::{self, Pool};
use crate::testing::Table;

const CARDS: [(&str, &[&str]); 7] = [
    ("Plain", &[]),
    ("Vague", &["either anything"]),
    (
        "Tax",
        &["restricts play", "restricts steal", "restricts play"],
    ),
    (
        "Licence",
        &["permits steal", "permits cheat", "permits score"],
    ),
    ("Toll", &["restricts pass"]),
    ("Bonus", &["either scoring"]),
    ("Double", &["restricts score"]),
];

/// The toy with its one rule, and a second ruling with these clauses.
fn table(clauses: &str) -> Table {
    let card = |(title, sentences): (&str, &[&str])| Card {
        title: title.to_owned(),
        sentences: (sentences.iter().map(|&text| Sentence {
            text: text.to_owned(),
            ..Sentence::default()
        }))
        .collect(),
        notes: vec![Note {
            date: None,
            text: format!("A ruling on {title}."),
        }],
        ..Card::default()
    };
    let ruling = |(id, more)| {
        let text = format!(
            "id = \"toy.{id}\"\n[[version]]\nnumber = 1\neffective = 2020-01-01\n\
             source = \"Rules\"\ntext = \"So it is.\"\n{more}"
        );
        SourceFile::new(format!("{id}.toml"), text)
    };
    let versions = rulings::read_files(&[("rule", ""), ("more", clauses)].map(ruling)).unwrap();
    let cards = Pool::new(CardTable::build(CARDS.map(card).into(), Vec::new())).unwrap();
    let library = rulings::built_in("toy").unwrap().with(versions).unwrap();
    Table {
        rules: engine::rules::<toy::Toy>(),
        catalogue: Catalogue::new(library.with_cards(Arc::new(cards))),
    }
}

/// A game of the toy, to be played and asked line by line.
struct ToyGame {
    table: Table,
    game: Box<dyn Game>,
    reader: Reader,
}

impl ToyGame {
    fn new(record: &str) -> Self {
        Self::under("", record)
    }

    fn under(clauses: &str, record: &str) -> Self {
        let (table, record) = (table(clauses), record::parse(record).unwrap());
        let game = engine::replay(table.rules, &record, None, &table.catalogue).unwrap();
        let reader = Reader::Official;
        Self {
            table,
            game,
            reader,
        }
    }

    fn here(&self) -> Standpoint<'static> {
        Standpoint {
            reader: self.reader,
            ..Standpoint::default()
        }
    }

    fn play(&mut self, line: &str) -> Adjudication {
        let line = record::parse_line(line).unwrap().statement;
        let answer = self.game.play(&line, None, None, &self.table.catalogue);
        answer.unwrap().ruled
    }

    fn ask(&self, line: &str) -> Adjudication {
        let line = record::parse_line(line).unwrap().statement;
        let answer = self.game.ask(&line, &self.here(), &self.table.catalogue);
        answer.unwrap().ruled
    }

    fn score(&self) -> Valued {
        let line = record::parse_line("show score").unwrap().statement;
        self.game.fact(&line, &self.here()).unwrap()
    }
}
