//! The language, on a small invented game.

use std::sync::LazyLock;

use serde::Deserialize;
use serde_json::{Value, json};

use super::*;
use crate::cards::{Sentence, digest};
use crate::engine::PieceId;
use crate::script::Schema;

#[derive(Clone, Debug)]
struct Toy;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Deserialize)]
#[serde(rename_all = "kebab-case")]
enum Word {
    Speed,
}

impl Deeds for Word {
    fn can_be_forbidden(self) -> bool {
        true
    }

    fn can_be_permitted(self) -> bool {
        false
    }
}

impl Quotes for Toy {
    type Trait = String;
    type Requirement = Never;
}

impl Vocabulary for Toy {
    type Act = Never;
    type Standing = Never;
    type Trial = Never;
    type Figure = Word;
    type Deed = Word;
    type Timing = Never;
    type Moment = Never;
    type Happening = Never;
    type Pile = Never;
    type Destination = Never;
    type Kind = Never;
    type Half = Never;
    type Question = Word;

    const TRIGGERS: &'static [&'static str] = &["always", "use", "judge"];
    const LACKS: &'static [&'static str] = &["shuffle", "times"];

    fn schema() -> &'static Schema {
        static SCHEMA: LazyLock<Schema> = LazyLock::new(|| {
            names::schema(&names::OwnNames {
                globals: &[],
                of_card: &[],
                of_player: &[],
                of_action: &[],
            })
        });
        &SCHEMA
    }
}

const RUNS: &str = "Runs at speed 2.";
const HOPS: &str = "Hops at speed 1.";
const SINGS: &str = "Sings on feast days.";

fn ability(sentences: &[&str], says: &str) -> Value {
    let digests: Vec<_> = sentences.iter().map(|it| digest(it)).collect();
    let effect = json!({ "modify": { "cards": "self", "stats": ["speed"], "add": 1 } });
    json!({ "sentence": digests, "says": says, "on": "always", "do": [effect] })
}

/// A card of these sentences, in which the grammar has read all but `SINGS`.
fn card(texts: &[&str], reading: &[Value], script: &[Value]) -> Result<CardText<Toy>, String> {
    let sentence = |&text: &&str| Sentence {
        text: text.to_owned(),
        reading: (!text.starts_with("Sings")).then(|| "read".to_owned()),
        ..Sentence::default()
    };
    let sentences: Vec<_> = texts.iter().map(sentence).collect();
    let numbered: Vec<_> = (1..).zip(&sentences).collect();
    CardText::new(
        Printed {
            sentences: &numbered,
            total: numbered.len(),
            reading,
            has_wording: true,
        },
        Some(script),
    )
}

fn says(text: &CardText<Toy>) -> Vec<&str> {
    text.scripts.iter().map(|it| it.says.as_str()).collect()
}

fn unread(text: &CardText<Toy>) -> Vec<usize> {
    text.unread.iter().map(|it| it.sentence).collect()
}

#[test]
fn a_script_replaces_only_the_sentences_that_it_names() {
    let reading = [ability(&[RUNS], "runs"), ability(&[HOPS], "hops")];
    let text = card(&[RUNS, HOPS, SINGS], &reading, &[ability(&[HOPS], "leaps")]).unwrap();
    assert_eq!(
        (says(&text), unread(&text)),
        (vec!["runs", "leaps"], vec![3])
    );
    assert!(text.unread[0].reach.questions.is_none());
}

#[test]
fn a_reworded_sentence_lapses_but_new_punctuation_does_not() {
    let script = [ability(&[SINGS], "sings")];
    let same = card(&["Sings, on Feast days"], &[], &script).unwrap();
    assert_eq!((says(&same), unread(&same)), (vec!["sings"], vec![]));
    let reworded = card(&["Sings on fast days."], &[], &script).unwrap();
    assert_eq!((says(&reworded), unread(&reworded)), (vec![], vec![1]));
    assert_eq!(reading_of(&[&reworded]).lapsed, ["sings"]);
    assert_ne!(digest("Speed +1."), digest("Speed -1."));
}

#[test]
fn what_shared_an_ability_with_a_lost_sentence_is_unread() {
    let together = [ability(&[RUNS, HOPS], "both")];
    let split = card(&[RUNS, HOPS], &together, &[ability(&[HOPS], "leaps")]).unwrap();
    assert_eq!((says(&split), unread(&split)), (vec!["leaps"], vec![1]));
    let shortened = card(&[RUNS], &[], &together).unwrap();
    assert_eq!((says(&shortened), unread(&shortened)), (vec![], vec![1]));
}

#[test]
fn an_id_outlives_a_change_of_order() {
    let [runs, hops] = [ability(&[RUNS], "runs"), ability(&[HOPS], "hops")];
    let before = card(&[RUNS, HOPS], &[], &[runs.clone(), hops.clone()]).unwrap();
    let after = card(&[RUNS, HOPS], &[], &[hops, runs]).unwrap();
    assert_eq!(after.script(before.scripts[0].id).unwrap().says, "runs");
}

#[test]
fn a_script_that_names_nothing_is_counted_against_the_sentences() {
    let mut lone = ability(&[], "all of it");
    lone.as_object_mut().unwrap().remove("sentence");
    let dropped = |script: &Value| {
        let text = card(
            &[RUNS, SINGS],
            &[ability(&[RUNS], "runs")],
            std::slice::from_ref(script),
        );
        reading_of(&[&text.unwrap()]).dropped
    };
    assert_eq!(dropped(&lone), 1);
    lone["sentence"] = json!("all");
    assert_eq!(dropped(&lone), 0);
}

#[test]
fn a_slip_is_named_on_loading() {
    let modify = |with: Value| json!({ "says": "x", "on": "always", "do": [{ "modify": with }] });
    for (written, fault) in [
        (json!({ "says": "x", "on": "fire" }), "`on` is one of"),
        (
            json!({ "says": "x", "on": "use", "do": [{ "shuffle": "you" }] }),
            "unknown effect `shuffle`",
        ),
        (
            json!({ "says": "x", "on": "use", "do": [{ "flipp": "self" }] }),
            "did you mean `flip`",
        ),
        (
            json!({ "says": "x", "on": "use", "sentence": "first" }),
            "no sentence's digest",
        ),
        (
            modify(json!({ "cards": "self", "stats": ["speed"], "times": 2 })),
            "does not play `times`",
        ),
        (
            modify(json!({ "stats": ["speed"], "add": 2 })),
            "needs `cards` or `where`",
        ),
        (
            modify(json!({ "cards": "you", "stats": ["speed"], "add": 2 })),
            "`you`",
        ),
    ] {
        let error = card(&[RUNS], &[], &[written]).unwrap_err();
        assert!(
            error.starts_with("ability 1: ") && error.contains(fault),
            "{error}"
        );
    }
}

/// One effect adds 1 to a printed 2. Each of twelve others adds the figure itself, and so 3.
#[test]
fn an_effect_that_reads_what_it_changes_sees_the_stage_before() {
    fn speed(effects: &Continuous<Toy, bool>) -> u32 {
        let added =
            |source: &Source<Toy, bool>| Some(if source.bound { speed(effects) } else { 1 });
        let found = effects.gather(Changes::Figure(Word::Speed), added);
        2 + found.iter().map(|(_, by)| by).sum::<u32>()
    }
    let standing = Standing::<Toy>::read(&ability(&[], "")["do"][0]).unwrap();
    let source = |n| Source {
        piece: PieceId(n),
        ability: AbilityId::default(),
        standing: &standing,
        bound: n != 5,
    };
    assert_eq!(
        speed(&Continuous::new((0..13).map(source).collect())),
        3 + 12 * 3
    );
}
