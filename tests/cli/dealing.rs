//! A game that starts from two deck lists.

use crate::harness::Gavel;

const FEDERATION: &str = "29 Calloway\n1 Data\nMissions:\n1 Excavation\n1 Avert Disaster\n\
    1 Evacuation\n1 Repair Mission\n1 Study Nebula\n1 Test Mission\nSeed+Dil:\n1 Federation Outpost\n";
const ROMULAN: &str = "30 Selok\nMissions:\n1 Covert Rescue\n1 Investigate Raid\n1 Relief Mission\n\
    1 Khitomer Research\n1 Secret Salvage\n1 Investigate Sighting\nSeed+Dil:\n2 Chalnoth\n";

#[test]
fn two_lists_make_a_game_whose_hidden_zones_are_known() {
    for gavel in Gavel::both_ways() {
        gavel.write("a.txt", FEDERATION);
        gavel.write("b.txt", ROMULAN);
        let record = gavel.ok("deck deal trek1e a.txt b.txt").out;
        let facts = "expect count A deck = 30\nexpect count B seeds = 8\nexpect count B hand = 0\n";
        gavel.write("dealt.gavel", record.clone() + facts);
        gavel.ok("check dealt.gavel");
        let game = gavel.import(&record);
        gavel.ok(&format!("ask {game} 'A seed Excavation'"));
        let theirs = gavel.run(&format!("ask {game} 'A seed \"Covert Rescue\"'"));
        theirs.exits(1).says("is not in A's seeds");
    }
}

#[test]
fn faults_in_the_lists_are_reported() {
    let gavel = Gavel::new();
    gavel.write("a.txt", FEDERATION);
    gavel.write("short.txt", ROMULAN.replace("30 Selok", "3 Selok"));
    gavel.write("misspelt.txt", ROMULAN.replace("Chalnoth", "Chalnot"));
    let short = gavel.run("deck deal trek1e a.txt short.txt").exits(1);
    assert!(short.out.contains("put B deck Selok Selok Selok\n"));
    let misspelt = gavel.run("deck deal trek1e a.txt misspelt.txt");
    misspelt.exits(2).says("Chalnoth");
    let alone = gavel.run("deck deal trek1e a.txt");
    alone.exits(2).says("one deck list for each seat");
}

#[test]
fn coverage_counts_the_slots_of_deck_lists() {
    const UNREAD: &str = r#"id = "swccg.card.house-trooper"
card = "Stormtrooper"
[[version]]
number = 1
effective = 2020-01-01
source = "House rules"
[[version.ability]]
sentence = "all"
says = "It may dance."
on = "judge"
"#;
    for gavel in Gavel::both_ways() {
        gavel.write("a.txt", "3 Stormtrooper\n5 TIE Fighter\n");
        gavel.write("b.txt", "1 Stormtrooper\n1 TIE Fighter\n");
        let counted = || gavel.ok("cards coverage swccg --deck a.txt b.txt");
        counted().says("10 of 10 (100.0%) in full");
        gavel.write("drafts/trooper.toml", UNREAD);
        gavel.ok("rulings publish drafts/trooper.toml");
        (counted().says("6 of 10 (60.0%) in full"))
            .says("5 of 8 (62.5%)")
            .says("Stormtrooper (Character): 4 slots in 2 decks")
            .says("It may dance.");
    }
}

#[test]
fn a_star_wars_game_is_set_up_from_its_lists_and_keeps_both_decks_secret() {
    for gavel in Gavel::both_ways() {
        gavel.write("dark.txt", "58 Stormtrooper\n1 Darth Vader\n1 Tatooine\n");
        gavel.write("light.txt", "59 Rebel Trooper\n1 Tatooine: Cantina\n");
        let record = gavel.ok("deck deal swccg light.txt dark.txt").out;
        let moves = "dark start Tatooine\nlight start \"Tatooine: Cantina\"\ndark draw\nchance shuffle\n\
            light draw\nchance shuffle seed=1\nexpect count dark reserve = 51\nexpect count light hand = 8\n\
            expect segment = activate\n";
        gavel.write("dealt.gavel", record.clone() + moves);
        gavel.ok("check dealt.gavel");
        let game = gavel.import(&record);
        gavel
            .ok(&format!("options {game}"))
            .says("dark start Tatooine");
        for command in ["show", "options"] {
            let seen = gavel.ok(&format!("{command} {game} --seat light")).out;
            assert!(
                !seen.contains("Vader") && !seen.contains("Stormtrooper"),
                "{seen}"
            );
        }
        let twins = gavel.run("deck deal swccg dark.txt dark.txt");
        twins.exits(2).says("one of each side");
    }
}
