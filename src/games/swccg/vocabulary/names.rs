//! The names that only Star Wars' formulas have.

use crate::ability::names::{CARD, CARDS, OwnNames, PLAYER};
use crate::script::{Member, Type};

const fn truth(name: &'static str, about: &'static str) -> Member {
    Member::field(name, Type::Bool, about)
}

const fn count(name: &'static str, about: &'static str) -> Member {
    Member::field(name, Type::Int, about)
}

const fn is(name: &'static str, about: &'static str) -> Member {
    Member::method(name, &[Type::Text], Type::Bool, about)
}

const fn relation(name: &'static str, about: &'static str) -> Member {
    Member::method(name, &[CARD], Type::Bool, about)
}

const ZONE: Type = Type::OneOf(&[
    "hand", "reserve", "force", "used", "lost", "table", "stacked", "out", "outside",
]);

#[rustfmt::skip]
const WAY: Type = Type::OneOf(&[
    "landspeed", "hyperspeed", "sector", "transit", "shuttle", "land", "take-off", "embark",
    "disembark", "enter", "exit", "dock", "orbit", "text",
]);

#[rustfmt::skip]
pub const OWN: OwnNames = OwnNames {
    globals: &[
        truth("in_battle", "whether a battle is under way"),
        truth("you_initiated", "whether you initiated the battle under way"),
        truth("battle_destiny", "whether the destiny just drawn is a battle destiny"),
        truth("weapon_destiny", "whether the destiny just drawn is a weapon destiny"),
        truth("repeating", "whether this weapon has only just fired"),
        truth("reacting", "whether the deployment or move in hand is a react"),
        Member::field("phase", Type::OneOf(&["activate", "control", "deploy", "battle", "move", "draw"]), "the phase of the turn"),
        Member::field("battlefield", CARD, "the location of the battle under way"),
        Member::field("segment", Type::OneOf(&["none", "initiation", "weapons", "power", "damage"]), "the part of the battle under way"),
        Member::field("way", WAY, "how the card moves"),
        Member::field("from_zone", ZONE, "from where the card is deployed or played"),
        Member::field("aim", CARD, "the target of a shot or a draw"),
        Member::field("drawer", PLAYER, "who draws the destiny"),
        count("x", "what let or choose-number has kept"),
        count("y", "what let has kept"),
        count("drawn", "the total of this script's last draws"),
        truth("awake", "whether a lasting `wake` has set this ability going"),
        truth("drew", "whether any of them was completed"),
        Member::field("kept", CARDS, "what keep has kept"),
        Member::field("first_kept", CARD, "the first of those"),
        Member::field("inactive", CARDS, "the captives and undercover spies"),
    ],
    of_card: &[
        is("person", "whether it is a character of this name"),
        is("named", "whether it is some other card of this name"),
        is("mentions", "whether its title or its personas hold these words, whatever it is"),
        is("on", "whether it is at a site or sector of this planet or place"),
        is("system", "whether it is at this system or a related place, or aboard this craft"),
        is("squadron", "whether it is a pilot or a craft of this squadron"),
        relation("at", "whether it is at the same location"),
        relation("related", "whether it is at a related location"),
        relation("adjacent", "whether it is at an adjacent site"),
        relation("pilots", "whether it is piloting that craft"),
        relation("drives", "whether it is driving that vehicle"),
        relation("aboard", "whether it is aboard that craft"),
        relation("carries", "whether that card is deployed on it"),
        relation("matches", "whether it is a matching pilot of that craft"),
        truth("restricted", "whether it has one or more dots"),
        truth("present", "whether it is not inside a starship or enclosed vehicle"),
        truth("piloted", "whether it is a craft that is piloted and not landed"),
        truth("alone", "whether its owner has nothing else that counts there"),
        truth("battling", "whether it is in the battle, or is its location"),
        truth("defending", "whether it is in a battle that its owner did not start"),
        truth("hit", "whether it has been hit"),
        truth("flipped", "whether its back is up"),
        truth("nighttime", "whether it is under nighttime conditions"),
        truth("unknown_weapon", "never known: the kind of a permanent weapon"),
        truth("immune", "whether it has some immunity to attrition"),
        truth("controlled", "whether you control its location"),
        truth("occupied", "whether you have presence at its location"),
        truth("opponent_controls", "whether your opponent controls its location"),
        truth("opponent_occupies", "whether your opponent has presence there"),
        count("ability", "with modifiers"),
        count("power", "with modifiers"),
        count("forfeit", "with modifiers"),
        count("maneuver", "with modifiers"),
        count("defense", "its defense value"),
        count("cost", "what it costs to deploy where it is"),
        count("dark_icons", "the Dark Side icons at its location"),
        count("light_icons", "the Light Side icons at its location"),
        is("embodies", "whether it is that person or weapon, or has it as a permanent part"),
        is("in_lore", "whether its lore holds these words"),
        is("in_text", "whether its game text holds these words"),
        is("armed_with", "whether it has a weapon of this kind or name"),
        is("weapon_is", "whether it, or its permanent weapon, is of this kind or name"),
        is("noted", "whether this word has been noted on it"),
        is("always_immune", "whether its own text always makes it immune to this card"),
        relation("with", "whether it is with that other card"),
        relation("present_with", "whether it is present with that other card"),
        relation("same_persona", "whether they have a persona or, being unique, a title in common"),
        is("immune_to", "whether it is now immune to this card"),
        Member::field("species", Type::Text, "its species, if it has one"),
        count("printed_power", "as printed"),
        count("printed_forfeit", "as printed"),
        count("printed_cost", "as printed"),
        relation("same_title", "whether they have one title"),
        Member::method("distance", &[CARD], Type::Int, "the sites or parsecs between their locations, or 99"),
        truth("armed", "whether it has a weapon"),
        truth("landed", "whether it is a craft that has landed"),
        truth("moved", "whether it has made its regular move"),
        truth("undercover", "whether it is an undercover spy"),
        truth("captive", "whether it is a captive"),
        truth("frozen", "whether it is a frozen captive"),
        truth("imprisoned", "whether it is a captive in a prison"),
        truth("blown_away", "whether it has been blown away"),
        truth("converted", "whether it is a location that lies on another"),
        truth("completed", "whether it is a completed Jedi Test"),
        truth("shielded", "whether its location is under the Hoth Energy Shield"),
        truth("only_modifies", "whether your half of it holds only standing effects, all read"),
        truth("on_table", "whether it is in play"),
        truth("face_down", "whether it is stacked face down"),
        truth("starting", "whether it was its owner's starting location"),
        truth("deploys_free", "whether its own text gives it no cost"),
        truth("deploys_on_table", "whether it deploys on the table itself"),
        truth("deploys_on_card", "whether it deploys on another card"),
        Member::field("escort", CARD, "who escorts it"),
        Member::field("captives", CARDS, "those that it escorts or holds"),
        Member::field("stacked", CARDS, "the cards stacked on it"),
        Member::field("linked", CARDS, "what link has kept"),
        Member::field("zone", ZONE, "where it is"),
        count("depth", "how many cards lie above it in its pile"),
        count("armor", "with modifiers"),
        count("hyperspeed", "with modifiers"),
        count("landspeed", "with modifiers"),
        count("politics", "with modifiers"),
        count("parsec", "with modifiers"),
        count("destiny", "with modifiers"),
        count("printed_destiny", "as printed"),
        count("marker", "its Hoth marker, or 0"),
        count("permanent_pilots", "how many it has"),
    ],
    of_player: &[
        Member::field("side", Type::OneOf(&["dark", "light"]), "their side of the Force"),
        Member::field("out", CARDS, "their cards that are out of play"),
        count("power", "their total power in the battle, before any destiny"),
        Member::field("destinies", Type::List(&Type::Int), "the battle destinies that they have drawn in it"),
        count("turns", "how many of their turns have begun"),
        count("hand", "how many cards are there"),
        count("reserve", "how many cards are there"),
        count("force", "how many cards are there"),
        count("used", "how many cards are there"),
        count("lost", "how many cards are there"),
        count("life", "their Life Force"),
        Member::field("lost_pile", CARDS, "its cards, from the top"),
        Member::field("deployed", CARDS, "the cards that they have deployed in this game, or have on the table"),
        Member::method("notes", &[Type::Text], Type::Int, "how often this word has been noted on them"),
        Member::method("ability_at", &[CARD], Type::Int, "their total ability at its location"),
        truth("senate_majority", "whether they have it"),
        count("total_destiny", "their total battle destiny"),
        count("attrition", "what they have still to pay"),
        count("damage", "the battle damage that they have still to pay"),
        truth("lost_battle", "whether they lost the last battle"),
    ],
    of_action: &[
        truth("in_battle", "whether its card was in a battle"),
        Member::field("location", CARD, "where it happened"),
        Member::field("origin", CARD, "where the card came from"),
        Member::field("source", CARD, "the card whose text caused it"),
        Member::field("target", CARD, "what that was aimed at"),
        count("amount", "the value drawn, or the Force in question"),
        Member::field("word", Type::Text, "its kind"),
        is("against", "whether the destiny is compared with this figure of a card"),
        is("safe_from", "whether the action is immune to this card"),
    ],
};
