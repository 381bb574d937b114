//! The grammar, on invented cards, through the import and into play.

use serde_json::{Value, json};

use crate::cards::{CardTable, SourceFile};
use crate::engine::Catalogue;
use crate::rulings::Pool;
use crate::testing::Table;

fn entry(id: u32, side: &str, title: &str, kind: &str, text: &str) -> Value {
    let (kind, subtype) = kind.split_once('/').unwrap_or((kind, ""));
    json!({"id": id, "gempId": format!("9_{id}"), "set": "9", "side": side, "front": {
        "title": title, "type": kind, "subType": subtype, "gametext": text, "uniqueness": "*",
        "destiny": "2", "power": "3", "ability": if kind == "Character" { "4" } else { "0" },
        "deploy": "2", "forfeit": "4", "icons": ["Warrior", "Exterior"],
        "darkSideIcons": 1, "lightSideIcons": 1,
    }})
}

fn table(files: &[Value]) -> Table {
    let Table { rules, catalogue } = Table::new("swccg");
    let files: Vec<_> = files
        .iter()
        .map(|it| SourceFile::new("cards.json", json!({"cards": it}).to_string()))
        .collect();
    let pool = Pool::new(CardTable::build(
        rules.read_cards(&files).unwrap().0,
        Vec::new(),
    ))
    .unwrap();
    let catalogue = Catalogue::new(catalogue.library.with_cards(pool.into()));
    Table { rules, catalogue }
}

fn cast(orla: Value) -> Value {
    json!([
        orla,
        entry(2, "Dark", "•Tobb Marsh", "Character/Alien", ""),
        entry(
            3,
            "Light",
            "•Ysolde Crane",
            "Character/Rebel",
            "Immune to attrition < 6."
        ),
        entry(
            4,
            "Dark",
            "•Quill: Salt Flats",
            "Location/Site",
            "Dark: - Light: (none)"
        ),
        entry(6, "Dark", "•Quill", "Location/System", ""),
    ])
}

const BATTLE: &str = "[Game \"swccg\"]\n[Passes \"implied\"]\nclock turn=3 segment=battle\n\
    put dark table \"Quill: Salt Flats\"@at\nput dark table \"Orla Venn\"@orla \"Tobb Marsh\"@tobb at=@at\n\
    put light table \"Ysolde Crane\"@foe at=@at\nset dark force=5 reserve=9\nset light reserve=9\ndark battle @at\n";

#[test]
fn wordings_mean_what_they_say() {
    for (text, lines) in [
        (
            "Immune to attrition < 2 (< 7 if with Tobb).",
            "expect immunity @orla = 7",
        ),
        (
            "Immune to attrition < 7 (< 2 if with Tobb).",
            "expect immunity @orla = 2",
        ),
        (
            "Unless Ysolde here, immune to attrition.",
            "expect immunity @orla = none",
        ),
        (
            "Where present, your aliens are power +7.",
            "expect power @tobb = 10;put dark table @tobb;expect power @tobb = 3",
        ),
        (
            "Once per battle, may cancel game text of a Rebel here.",
            "? dark use @orla => illegal;dark use @orla target=@foe;expect immunity @foe = none",
        ),
        ("Power +7 if alone.", "expect power @orla = 3"),
        ("Power +7 at non-Quill sites.", "expect power @orla = 3"),
        ("Power +7 at Quill.", "expect power @orla = 10"),
        (
            "Power +1. If on Quill, power +7.",
            "expect power @orla = 10",
        ),
        (
            "At same site, your aliens are power +7.",
            "expect power @tobb = 10;put dark table @tobb;expect power @tobb = 3",
        ),
        (
            "Where present, cancels game text of Tobb or Ysolde.",
            "expect immunity @foe = none",
        ),
        (
            "While on Quill, power and forfeit +7.",
            "expect power @orla = 10;expect forfeit @orla = 11",
        ),
        (
            "Your other aliens here are power +7.",
            "expect power @orla = 3;expect power @tobb = 10",
        ),
        ("Power +7 for each Rebel present.", "expect power dark = 13"),
        (
            "Opponent's immunity to attrition is limited to < 1 here.",
            "expect immunity @foe = 1",
        ),
        (
            "Rebels here are immunity to attrition -5.",
            "expect immunity @foe = 1",
        ),
        (
            "While with Tobb, adds two battle destiny.",
            "? dark destiny draws=1 => illegal;dark destiny draws=3",
        ),
        (
            "Adds 7 to your total battle destiny.",
            "dark destiny;chance destiny 1;expect attrition light = 8",
        ),
        (
            "While with Ysolde, adds one destiny to total power.",
            "? dark destiny => illegal;dark destiny for=power;chance destiny 5;expect power dark = 11;expect attrition light = none",
        ),
        (
            "Permanent weapon is sling (may target a Rebel for free; draw destiny; target hit if destiny +3 > defense value).",
            "dark fire @orla target=@foe;chance destiny 2;expect hit @foe = yes",
        ),
    ] {
        println!("{text}");
        let orla = entry(1, "Dark", "•Orla Venn", "Character/Alien", text);
        table(&[cast(orla)]).play(&format!("{BATTLE}{}", lines.replace(';', "\n")));
    }
}

#[test]
fn unread_text_needs_a_judge_only_where_it_could_bear() {
    const EVERYTHING: &str = "expect power dark = needs-judge;expect power light = needs-judge;? dark next => needs-judge";
    for (text, lines) in [
        ("Power +1 on feast days.", EVERYTHING),
        ("Sings loudly when retrieved.", EVERYTHING),
        (
            "Rebel aliens here are power +7.",
            "expect power dark = needs-judge",
        ),
        (
            "While with Tobb, she is power +7.",
            "expect power dark = needs-judge",
        ),
        ("Alien's power = 0.", "expect power @tobb = needs-judge"),
        (
            "Once per game, may take an alien into hand from Lost Pile.",
            "expect power dark = 6;? dark use @orla => needs-judge",
        ),
        (
            "Power +1 on feast days.",
            "set @orla ignored=yes;expect power dark = 6",
        ),
    ] {
        println!("{text}");
        let orla = entry(1, "Dark", "•Orla Venn", "Character/Alien", text);
        let start = BATTLE.replace("dark battle", "set @orla ignored=yes\ndark battle");
        let lines = lines.replace(';', "\n");
        table(&[cast(orla)]).play(&format!("{start}set @orla ignored=no\n{lines}"));
    }
}

#[test]
fn a_dated_erratum_makes_an_earlier_version() {
    let mut now = entry(
        1,
        "Dark",
        "•Orla Venn",
        "Character/Alien",
        "Immune to attrition < 7.",
    );
    let mut then = entry(
        90,
        "Dark",
        "•Orla Venn",
        "Character/Alien",
        "Immune to attrition < 2.",
    );
    (now["previousId"], then["nextId"]) = (json!(90), json!(1));
    now["front"]["errataDate"] = json!("2020-05-01");
    let table = table(&[cast(now), json!([then])]);
    for (day, immunity) in [("2020-04-30", 2), ("2020-05-01", 7)] {
        table.play(&format!(
            "[Edition \"{day}\"]\n{BATTLE}expect immunity @orla = {immunity}"
        ));
    }
}

#[test]
fn each_side_of_an_objective_has_only_its_own_text() {
    let text = "While this side up, your aliens are power +1. Dawn: While this side up, your aliens are forfeit +7.";
    let mut objective = entry(5, "Dark", "Dusk / Dawn", "Objective", text);
    objective["back"] = objective["front"].clone();
    let mut cards = cast(entry(1, "Dark", "•Orla Venn", "Character/Alien", ""));
    cards.as_array_mut().unwrap().push(objective);
    table(&[cards]).play(&format!(
        "{BATTLE}put dark table Dusk@goal\nexpect power @tobb = 4\nexpect forfeit @tobb = 4\n\
             set @goal flipped=yes\nexpect power @tobb = 3\nexpect forfeit @tobb = 11"
    ));
}

#[test]
fn text_that_may_be_suspended_needs_a_judge() {
    for (text, power) in [
        ("Salt Tax is suspended.", "needs-judge"),
        ("Sand Tax is suspended.", "4"),
    ] {
        let mut cards = cast(entry(1, "Dark", "•Orla Venn", "Character/Alien", text));
        let effect = entry(
            5,
            "Dark",
            "•Salt Tax",
            "Effect",
            "Your aliens are power +1.",
        );
        cards.as_array_mut().unwrap().push(effect);
        table(&[cards]).play(&format!(
            "{BATTLE}put dark table \"Salt Tax\"\nexpect power @tobb = {power}"
        ));
    }
}

/// Orla in her player's deploy phase, with a card in the Reserve Deck and two more in the game.
fn errand(text: &str, other: (&str, &str), lines: &str) {
    println!("{text} {}", other.1);
    let mut cards = cast(entry(1, "Dark", "•Orla Venn", "Character/Alien", text));
    let more = [
        entry(7, "Dark", "•Gull Cry", other.0, other.1),
        entry(8, "Light", "•Salt Tax", "Effect", "Deploy on table."),
    ];
    cards.as_array_mut().unwrap().extend(more);
    table(&[cards]).play(&format!(
        "[Game \"swccg\"]\n[Passes \"implied\"]\nclock turn=3 segment=deploy\n\
        put dark table \"Quill: Salt Flats\"@at\nput dark table \"Orla Venn\"@orla at=@at\n\
        put dark reserve \"Tobb Marsh\"@tobb\nput dark hand \"Gull Cry\"@cry\n\
        set dark force=5 reserve=9\nset light reserve=9\n{}",
        lines.replace(';', "\n")
    ));
}

#[test]
fn a_search_finds_what_it_names_as_often_as_it_may() {
    let idle = ("Effect", "");
    errand(
        "Once per game, may use 2 Force to take an alien into hand from Reserve Deck; reshuffle.",
        idle,
        "dark use @orla;dark choose @tobb;expect zone @tobb = hand;expect count dark force = 3;? dark use @orla => illegal",
    );
    errand(
        "May deploy Tobb here from Reserve Deck; reshuffle.",
        idle,
        "dark use @orla;dark deploy @tobb at=@at;expect zone @tobb = table;expect count dark force = 3",
    );
}

#[test]
fn a_card_cancels_those_that_it_names() {
    let tax = "put light table \"Salt Tax\"@tax";
    errand(
        "",
        ("Interrupt/Lost", "Cancel Salt Tax."),
        &format!(
            "{tax};? dark play @cry target=@orla => illegal;dark play @cry target=@tax;resolve all;expect zone @tax = lost"
        ),
    );
    errand(
        "",
        ("Effect", "Deploy on table. Cancels Salt Tax."),
        &format!("{tax};dark deploy @cry;resolve all;expect zone @tax = lost"),
    );
}

#[test]
fn a_condition_on_deploying_is_kept() {
    errand(
        "",
        ("Effect", "If Salt Tax on table, deploy on table."),
        "? dark deploy @cry => illegal;put light table \"Salt Tax\";? dark deploy @cry => legal",
    );
}

#[test]
fn a_card_that_is_out_of_a_battle_gives_nothing_in_it() {
    let text = "While with Tobb, power +7.";
    let orla = entry(1, "Dark", "•Orla Venn", "Character/Alien", text);
    table(&[cast(orla)]).play(&format!(
        "{BATTLE}expect power @orla = 10\nset @tobb battled=yes\nexpect power @orla = 3"
    ));
}

#[test]
fn an_immunity_to_a_card_holds_beside_one_to_attrition() {
    for (text, power) in [("Immune to Salt Tax and attrition < 4.", 3), ("", 2)] {
        let mut cards = cast(entry(1, "Dark", "•Orla Venn", "Character/Alien", text));
        let tax = entry(5, "Light", "•Salt Tax", "Effect", "Aliens are power -1.");
        cards.as_array_mut().unwrap().push(tax);
        table(&[cards]).play(&format!(
            "{BATTLE}put light table \"Salt Tax\"\nexpect power @orla = {power}"
        ));
    }
}
