//! Looks the words ahead up in the lexicon: names, titles, places and traits.

use super::code::ME;
use super::lexicon::{Named, holds_name};
use super::parser::Parser;
use crate::cards::{self, Scanner};
use crate::games::swccg::printed::Kind;
use crate::script::literal;

/// The text has already been made plain.
pub fn key(words: &str) -> String {
    if words.is_ascii() {
        words.to_ascii_lowercase()
    } else {
        cards::key(words)
    }
}

impl<'t> Parser<'t> {
    /// A planet or the like, as a literal.
    pub fn place_name(&mut self) -> Option<String> {
        let (words, rest) =
            self.longest(|p, words| p.lexicon.is_place(&key(words)).then(|| key(words)))?;
        self.s = Scanner::new(rest);
        Some(literal(&words))
    }

    /// The title of a card that is no character, craft, weapon or location.
    pub fn title(&mut self) -> Option<String> {
        let (title, rest) =
            self.longest(|p, words| p.lexicon.is_aside(&key(words)).then(|| words.to_owned()))?;
        self.s = Scanner::new(rest);
        Some(title)
    }

    pub fn trait_words(&mut self) -> Option<String> {
        let (found, rest) = self.longest(|p, words| p.lexicon.trait_of(&key(words)))?;
        self.s = Scanner::new(rest);
        Some(found)
    }

    /// A name that is longer than any trait that begins here, and the cursor after it.
    pub fn name(&self) -> Option<(String, Self)> {
        let capital =
            |word: &str| word.starts_with(|c: char| c.is_uppercase() || c.is_ascii_digit());
        let ((name, named), rest) = self.longest(|p, words| {
            let proper = capital(words) && words.rsplit(' ').next().is_some_and(capital);
            Some((
                key(words),
                p.lexicon.name_of(&key(words)).filter(|_| proper)?,
            ))
        })?;
        let as_trait = self.longest(|p, words| p.lexicon.trait_of(&key(words)));
        // "Hoth" is a planet before it is an icon, but "a Star Destroyer" is a kind of ship.
        let is_planet =
            self.lexicon.is_place(&name) && !(self.determined && self.lexicon.is_craft(&name));
        if !is_planet && as_trait.is_some_and(|(_, after)| after.len() <= rest.len()) {
            return None;
        }
        let own = holds_name(&self.card.key, &name) || self.card.facts.personas.contains(&name);
        let unique = self.card.facts.copies == Some(1) || !self.determined && self.card.key == name;
        let code = match (named, self.card.kind) {
            (_, Kind::Character)
                if own && unique && !is_planet && self.lexicon.is_person(&name) =>
            {
                ME.to_owned()
            }
            (Named::Person, Kind::Character) if own && unique => ME.to_owned(),
            (Named::Thing, Kind::Starship | Kind::Vehicle) if own && unique => ME.to_owned(),
            (Named::Thing, _)
                if (is_planet || self.lexicon.is_only_craft(&name)) && self.placing =>
            {
                format!("$.system({})", literal(&name))
            }
            (Named::Person, _) => format!("$.person({})", literal(&name)),
            (Named::Thing, _) => format!("$.named({})", literal(&name)),
        };
        let mut after = self.clone();
        after.s = Scanner::new(rest);
        if is_planet && after.skip("system") {
            return Some((
                format!("$.named({}) && $.is('system')", literal(&name)),
                after,
            ));
        }
        Some((code, after))
    }

    /// The longest run of words ahead that means something, and the text after it.
    fn longest<T>(&self, meaning: impl Fn(&Self, &str) -> Option<T>) -> Option<(T, &'t str)> {
        let text = self.s.rest();
        let spaces = text
            .match_indices(' ')
            .map(|(at, _)| at)
            .chain([text.len()]);
        let mut ends = Vec::new();
        for end in spaces {
            ends.push(end);
            if !self.lexicon.goes_on(&key(&text[..end])) {
                break;
            }
        }
        ends.into_iter().rev().find_map(|end| {
            let bare = text[..end].trim_end_matches([',', ';', ':', ')']);
            let owner = bare.strip_suffix("'s").or(bare.strip_suffix('\''));
            let mut readings = [bare].into_iter().chain(owner);
            readings.find_map(|words| Some((meaning(self, words)?, &text[words.len()..])))
        })
    }
}
