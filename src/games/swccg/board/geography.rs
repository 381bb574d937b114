//! How locations lie in relation to each other.

use itertools::Itertools;

use super::Board;
use crate::engine::{Gap, PieceId};
use crate::games::swccg::number::Num;
use crate::games::swccg::printed::Kind;
use crate::games::swccg::table::{Mark, Place};
use crate::games::swccg::tally::Tally;
use crate::games::swccg::vocabulary::{Figure, Topic};

/// The last of the Hoth markers that the energy shield covers.
const LAST_SHIELDED_MARKER: usize = 3;

impl<'a, 'e: 'a> Board<'a, 'e> {
    /// The location that a card is at, or is.
    pub fn location(&self, id: PieceId) -> Option<PieceId> {
        let outermost = self.table.carriers(id).last().unwrap_or(id);
        let is_location =
            self.place(outermost) == Place::Table && self.face(outermost).kind == Kind::Location;
        is_location.then_some(outermost)
    }

    /// From left to right.
    pub fn locations(&self) -> impl Iterator<Item = PieceId> + Clone + use<> {
        let all = (self.cards()).filter(|&id| self.face(id).kind == Kind::Location);
        let mut all: Vec<_> = all.collect();
        self.table.layout.sort(&mut all);
        all.into_iter()
    }

    /// The name of the system, starship or vehicle that a location belongs to.
    pub fn system(&self, location: PieceId) -> Option<&'e str> {
        self.face(self.namer(location)?).facts.system.as_deref()
    }

    /// The location whose title tells which system this one is in: itself, unless it is generic.
    pub fn namer(&self, location: PieceId) -> Option<PieceId> {
        if self.face(location).facts.system.is_some() {
            return Some(location);
        }
        self.table.layout.belonging(location).or_else(|| {
            let system = self.system_beside(location)?;
            let (title, there) = (self.title(location), self.title(system));
            self.cx.assume(format_args!(
                "{title} belongs to {there}; `put` it with at= to say otherwise."
            ));
            Some(system)
        })
    }

    /// For a generic location that was put among others. It goes with the one before it, unless
    /// only the one after has its planet on the table, or the one before ends its row.
    fn system_beside(&self, location: PieceId) -> Option<PieceId> {
        let name = |id: PieceId| self.face(id).facts.system.as_deref();
        let named = (self.cards())
            .filter(|&id| self.face(id).kind == Kind::Location && name(id).is_some())
            .collect_vec();
        let planet_of = |near: PieceId| {
            let is_it = |id: &PieceId| self.is_planet(*id) && name(*id) == name(near);
            named.iter().copied().find(is_it)
        };
        let before = named.iter().copied().rfind(|&id| id < location);
        let after = named.iter().copied().find(|&id| id > location);
        let ends_its_row = |id| {
            let has_sites_before = named.iter().any(|&it| it < id && name(it) == name(id));
            self.is_planet(id) && has_sites_before && !self.face(location).has("space")
        };
        let planets = [before.filter(|&it| !ends_its_row(it)), after, before];
        (planets.into_iter().flatten().find_map(planet_of)).or(before)
    }

    pub fn is_planet(&self, location: PieceId) -> bool {
        let face = self.face(location);
        face.has("system") && face.has("planet") && !self.is(location, Mark::BlownAway)
    }

    /// The system location that a location is related to, or is.
    pub fn system_card(&self, location: PieceId) -> Option<PieceId> {
        let name = self.system(location)?;
        (self.locations()).find(|&id| self.face(id).has("system") && self.system(id) == Some(name))
    }

    pub fn is_related(&self, a: PieceId, b: PieceId) -> bool {
        self.inquire(Topic::Geography, &[a, b], None);
        a != b && self.shares_a_system(a, b)
    }

    fn shares_a_system(&self, a: PieceId, b: PieceId) -> bool {
        let is_apart = || self.needs_a_craft(a) && self.craft_of(a) != self.craft_of(b);
        self.system(a).is_some() && self.system(a) == self.system(b) && !is_apart()
    }

    /// Whether it is a site inside a starship or a vehicle.
    pub fn is_craft_site(&self, location: PieceId) -> bool {
        let face = self.face(location);
        face.has("starship site") || face.has("vehicle site")
    }

    /// Whether it is a site that could be part of any of several craft, and is deployed on one.
    pub fn needs_a_craft(&self, location: PieceId) -> bool {
        self.is_craft_site(location) && self.face(location).facts.copies != Some(1)
    }

    /// Whether a site could be part of this starship or vehicle.
    pub fn could_be_part_of(&self, site: PieceId, craft: PieceId) -> bool {
        let (name, face) = (self.face(site).facts.system.as_deref(), self.face(craft));
        let fits = |name: &str| match self.needs_a_craft(site) {
            true => face.has(&name.to_lowercase()),
            false => {
                face.facts.copies == Some(1) && self.is_called(craft, "named", name) == Ok(true)
            }
        };
        face.is_craft() && name.is_some_and(fits)
    }

    /// The starship or vehicle on the table that a site is part of, where that can be told.
    pub fn craft_of(&self, site: PieceId) -> Option<PieceId> {
        if !self.is_craft_site(site) {
            return None;
        }
        if let Some(craft) = self.table.layout.belonging(site) {
            return Some(craft).filter(|&it| self.place(it).is_in_play());
        }
        let fitting = self.cards().filter(|&id| self.could_be_part_of(site, id));
        fitting.exactly_one().ok()
    }

    /// A holosite has neither an inside nor an outside.
    pub fn is_holosite(&self, location: PieceId) -> bool {
        let face = self.face(location);
        face.has("site") && !face.has("interior") && !face.has("exterior")
    }

    pub fn is_trench(&self, location: PieceId) -> bool {
        self.face(location).key == "death star: trench"
    }

    /// The site inside the Big One, which is reached only from that sector.
    pub fn is_asteroid_cave(&self, location: PieceId) -> bool {
        self.face(location).has("site") && self.face(location).key.starts_with("big one")
    }

    /// The sector that an asteroid cave is inside.
    pub fn asteroid_of(&self, cave: PieceId) -> Option<PieceId> {
        (self.sectors(cave, "space").into_iter()).find(|&id| self.face(id).key == "big one")
    }

    /// Whether a card can walk between this location and related sites.
    pub fn lies_in_a_row(&self, location: PieceId) -> bool {
        self.face(location).has("site")
            && !(self.is_trench(location) || self.is_asteroid_cave(location))
    }

    /// The sites that lie side by side with this one, in order.
    pub fn row(&self, site: PieceId) -> Vec<PieceId> {
        let is_in_it = |&id: &PieceId| self.lies_in_a_row(id) && self.shares_a_system(site, id);
        self.locations().filter(is_in_it).collect()
    }

    /// The sites from one to another, both included, if they lie in one row.
    pub fn path(&self, from: PieceId, to: PieceId) -> Option<Vec<PieceId>> {
        if !(self.lies_in_a_row(from) && self.lies_in_a_row(to) && self.is_related(from, to)) {
            return None;
        }
        let row = self.row(from);
        if let (3.., Some(system)) = (row.len(), self.system(from)) {
            let titles = row.iter().map(|&id| self.title(id)).join("; ");
            (self.cx).assume(format_args!(
                "The {system} sites lie in this order: {titles}."
            ));
        }
        let at = |site| row.iter().position(|&id| id == site);
        let (start, end) = (at(from)?, at(to)?);
        let mut path = row[start.min(end)..=start.max(end)].to_vec();
        if start > end {
            path.reverse();
        }
        Some(path)
    }

    /// How many sites apart two related sites are.
    pub fn distance(&self, a: PieceId, b: PieceId) -> Option<usize> {
        self.path(a, b).map(|path| path.len() - 1)
    }

    /// The related sectors that have this icon, from the system outward: `planet` for clouds, whose
    /// last is the lowest, `space` for asteroids, or `mobile`.
    pub fn sectors(&self, location: PieceId, icon: &str) -> Vec<PieceId> {
        let is_one = |id| {
            let face = self.face(id);
            (face.has("system") || face.has("sector") && face.has(icon))
                && self.shares_a_system(location, id)
        };
        let mut line = self.locations().filter(|&id| is_one(id)).collect_vec();
        if let Some(system) = line.iter().position(|&id| self.face(id).has("system")) {
            line.remove(system);
            line[..system].reverse();
        }
        // A city in the clouds lies below them all.
        line.sort_by_key(|&id| !self.face(id).has("generic"));
        line
    }

    pub fn is_mobile_system(&self, location: PieceId) -> bool {
        self.face(location).has("system") && self.face(location).has("mobile")
    }

    /// The system that a mobile system is known to orbit.
    pub fn orbited(&self, system: PieceId) -> Option<PieceId> {
        self.table.layout.position(system)?.orbits
    }

    /// Whether one system orbits another. Where nobody has said, it may if their parsecs agree.
    pub fn orbits(&self, system: PieceId, other: PieceId) -> Result<bool, Gap> {
        let could =
            system != other && self.is_mobile_system(system) && self.face(other).has("system");
        let is_unstated = self.table.layout.position(system).is_none();
        if could
            && is_unstated
            && self.place(system).is_in_play()
            && self.parsec(system)? == self.parsec(other)?
        {
            return Err(Gap::fact(
                format_args!(
                    "Nobody has said whether {} is in orbit.",
                    self.title(system)
                ),
                format_args!(
                    "set {} orbits=SYSTEM|none",
                    self.table.pieces.notation(system)
                ),
            ));
        }
        Ok(self.orbited(system) == Some(other))
    }

    pub fn parsec(&self, system: PieceId) -> Result<Num, Gap> {
        self.inquire(Topic::Geography, &[system], None);
        let position = self.table.layout.position(system).unwrap_or_default();
        if let Some(parsec) = position.parsec {
            return Ok(parsec);
        }
        let system = position.orbits.unwrap_or(system);
        let printed = self.face(system).facts.parsec;
        let start = printed.map_or_else(Tally::default, |it| Tally::of("printed", it));
        let parsec = self.modify(start, self.of(system), Figure::Parsec);
        let title = self.title(system);
        if parsec.lines.is_empty() && self.face(system).has("system") {
            return Err(Gap::fact(
                format_args!("Nobody has said where {title} is."),
                format_args!("set {} parsec=N", self.table.pieces.notation(system)),
            ));
        }
        if printed.is_none() && self.is_mobile_system(system) {
            (self.cx).assume(format_args!("{title} is still at parsec {parsec}."));
        }
        parsec.value()
    }

    /// Whether the Hoth Energy Shield reaches a site by its own rules. It is up while the power
    /// generators, which are the first marker, stand.
    pub(super) fn is_under_the_shield(&self, location: PieceId) -> bool {
        let is_in_reach = match self.marker(location) {
            0 => self.face(location).key.starts_with("hoth: echo"),
            marker => marker <= LAST_SHIELDED_MARKER,
        };
        let powers_it = |id| self.marker(id) == 1 && !self.is(id, Mark::BlownAway);
        is_in_reach && (powers_it(location) || self.cards().any(powers_it))
    }
}
