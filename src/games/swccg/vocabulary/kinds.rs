//! Tests of what kind a card is, as `is` writes them: `alien + not droid OR pilot`.

use std::str::FromStr;

use serde::de::Error;
use serde::{Deserialize, Deserializer};

/// A card fits if it passes every test of one alternative. A test is a type, an icon or a
/// characteristic, in lower case, and whether the card must have it or lack it.
#[derive(Clone, Debug)]
pub struct Trait(Vec<Vec<(String, bool)>>);

impl Trait {
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.0.iter().flatten().map(|(name, _)| name.as_str())
    }

    pub fn fits(&self, has: impl Fn(&str) -> bool) -> bool {
        let passes = |tests: &Vec<(String, bool)>| tests.iter().all(|(it, on)| has(it) == *on);
        self.0.iter().any(passes)
    }
}

impl FromStr for Trait {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let test = |words: &str| {
            let words = words.trim().to_lowercase();
            let (name, on) = words
                .strip_prefix("not ")
                .map_or((&*words, true), |it| (it, false));
            match name.is_empty() {
                true => Err(format!("\"{text}\" lacks a characteristic, icon or type")),
                false => Ok((name.to_owned(), on)),
            }
        };
        let alternative = |words: &str| words.split(" + ").map(test).collect();
        text.split(" OR ")
            .map(alternative)
            .collect::<Result<_, _>>()
            .map(Self)
    }
}

impl<'de> Deserialize<'de> for Trait {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        (String::deserialize(deserializer)?.parse()).map_err(D::Error::custom)
    }
}
