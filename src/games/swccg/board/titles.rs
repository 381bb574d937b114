//! The names and words that a card answers to.

use super::Board;
use crate::engine::{Gap, PieceId};
use crate::games::swccg::card::Face;
use crate::games::swccg::phrase::holds_phrase;
use crate::games::swccg::printed::Kind;
use crate::games::swccg::table::{Mark, Place, Role};
use crate::games::swccg::text::holds_name;

impl<'a, 'e: 'a> Board<'a, 'e> {
    /// A card's location. A location is its own, even in a pile.
    pub fn place_of(&self, id: PieceId) -> Option<PieceId> {
        (self.location(id)).or((self.face(id).kind == Kind::Location).then_some(id))
    }

    /// Whether a card answers to a name, in one of the ways that formulas have.
    pub fn is_called(&self, id: PieceId, way: &str, name: &str) -> Result<bool, Gap> {
        let (face, name) = (self.face(id), &crate::cards::key(name));
        let printed = |part: &str, words: Option<&String>| {
            words
                .map(|it| holds_phrase(&it.to_lowercase(), name))
                .ok_or_else(|| {
                    let title = self.title(id);
                    Gap::judge(format!(
                        "The {part} of {title} is not known without the card tables; import them."
                    ))
                })
        };

        Ok(match way {
            "mentions" => face.mentions(name),
            "immune_to" => self.is_immune_to_title(id, name)?,
            "in_lore" => printed("lore", face.facts.lore.as_ref())?,
            "in_text" => printed("game text", face.wording.as_ref())?,
            "person" => face.kind == Kind::Character && face.bears_name(name),
            "named" => face.is_named(name, self.is(id, Mark::Flipped)),
            "embodies" => face.embodies(name),
            "weapon_is" => self.is_weapon_of_kind(id, name)?,
            "armed_with" => self.is_armed_with(id, name)?,
            "always_immune" => self.is_always_immune(id, name)?,
            "on" => self.place_of(id).is_some_and(|at| {
                let prefix = self.face(at).key.split_once(": ");
                !self.has(at, "system")
                    && (self.is_in_system(at, name) || prefix.is_some_and(|(it, _)| it == name))
            }),
            "system" => {
                let is_there = |at| {
                    let face = self.face(at);
                    self.is_in_system(at, name)
                        || face.key.split_once(": ").is_some_and(|(place, part)| {
                            place == name || face.has("sector") && part == name
                        })
                };
                let mut carriers = self.table.carriers(id).map(|it| self.face(it));
                self.place_of(id).is_some_and(is_there)
                    || carriers.any(|it| it.is_craft() && it.is_named(name, false))
            }
            "squadron" => {
                let member = |id| self.has(id, &format!("{name} squadron"));
                member(id)
                    || matches!(self.place(id), Place::On(craft, Some(Role::Pilot)) if member(craft))
            }
            _ => return Err(Gap::judge(format!("A card has no `{way}`."))),
        })
    }

    fn is_in_system(&self, location: PieceId, name: &str) -> bool {
        let system = match self.place(location).is_in_play() {
            true => self.system(location),
            false => self.face(location).facts.system.as_deref(),
        };
        system.is_some_and(|it| it.eq_ignore_ascii_case(name))
    }

    pub fn is_armed(&self, id: PieceId) -> bool {
        self.has(id, "permanent weapon") || self.weapons(id).next().is_some()
    }

    fn weapons(&self, id: PieceId) -> impl Iterator<Item = PieceId> {
        (self.load(id)).filter(|&it| self.face(it).kind == Kind::Weapon)
    }

    fn is_armed_with(&self, id: PieceId, kind: &str) -> Result<bool, Gap> {
        let own = self.face(id).fights().then_some(id);
        let mut each = self.weapons(id).chain(own);
        each.try_fold(false, |found, it| {
            Ok(found || self.is_weapon_of_kind(it, kind)?)
        })
    }

    /// Whether a weapon, or a card's permanent weapon, is of this kind or has this name.
    fn is_weapon_of_kind(&self, id: PieceId, kind: &str) -> Result<bool, Gap> {
        let face = self.face(id);
        if face.kind == Kind::Weapon {
            return Ok(self.has(id, kind)
                || holds_phrase(&face.key, kind)
                || face.is_persona(kind));
        }
        if !self.has(id, "permanent weapon") {
            return Ok(false);
        }
        let in_title = face.key.split_once(" with ").map(|(_, it)| it);
        let names = face.facts.weapon.iter().map(String::as_str);
        let mut names = names.chain(in_title).peekable();
        if names.peek().is_none() {
            let title = self.title(id);
            return Err(Gap::judge(format!(
                "The kind of {title}'s permanent weapon is not known."
            )));
        }
        let is_general =
            kind == "weapon" || kind == "character weapon" && face.kind == Kind::Character;
        Ok(is_general
            || names.any(|it| holds_phrase(it, kind))
            || face.facts.contains.iter().any(|it| it == kind))
    }
}

/// Each name is given as a key.
impl Face {
    fn is_persona(&self, name: &str) -> bool {
        self.facts.personas.iter().any(|it| it == name)
    }

    pub fn mentions(&self, words: &str) -> bool {
        self.is_persona(words) || holds_phrase(&self.key, words)
    }

    /// Whether it has this title on either side.
    pub fn has_title(&self, title: &str) -> bool {
        self.is_titled(title) || self.key.split(" / ").any(|it| it == title)
    }

    pub fn bears_name(&self, name: &str) -> bool {
        self.is_persona(name)
            || holds_name(&self.key, name) && (!self.has("namesake") || self.key.starts_with(name))
    }

    /// Whether it is a card other than a character, and has this name on the side that is up.
    pub fn is_named(&self, name: &str, is_flipped: bool) -> bool {
        match self.kind {
            Kind::Character => false,
            Kind::Objective => self.key.split(" / ").nth(usize::from(is_flipped)) == Some(name),
            Kind::Starship | Kind::Vehicle => {
                self.is_titled(name) || self.facts.copies == Some(1) && self.bears_name(name)
            }
            Kind::Location => {
                let own = self.key.rsplit(": ").next().unwrap_or_default();
                let marker = own.strip_suffix(')').and_then(|it| it.split_once(" ("));
                [&self.key, own]
                    .iter()
                    .any(|&it| it == name || it.split(" (").next() == Some(name))
                    || marker.is_some_and(|(_, it)| it == name)
            }
            _ => self.is_titled(name) || self.is_persona(name),
        }
    }

    /// Whether it is this person, craft or weapon, or has it as a permanent part.
    pub fn embodies(&self, name: &str) -> bool {
        let is_part = |part: &String| part == name || self.is_craft() && holds_name(part, name);
        self.facts.contains.iter().any(is_part)
            || self.facts.weapon.first().is_some_and(|it| it == name)
            || match self.kind {
                Kind::Character => self.bears_name(name),
                _ => self.is_named(name, false),
            }
    }

    /// Whether it is a craft whose permanent pilot is a persona.
    pub(super) fn has_named_pilot(&self) -> bool {
        self.is_craft() && self.has("pilot") && !self.facts.contains.is_empty()
    }
}
