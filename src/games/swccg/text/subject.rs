//! The card whose text is being read.

use crate::games::swccg::phrase::title_key;
use crate::games::swccg::printed::{Facts, Kind};

pub struct Subject<'f> {
    pub(super) key: String,
    pub(super) kind: Kind,
    pub(super) facts: &'f Facts,
}

impl<'f> Subject<'f> {
    pub fn new(title: &str, kind: Kind, facts: &'f Facts) -> Self {
        let key = title_key(&title.replace(" (V)", ""));
        Self { key, kind, facts }
    }

    pub(super) fn has(&self, name: &str) -> bool {
        self.facts.traits.contains(name)
    }

    pub(super) fn fights(&self) -> bool {
        matches!(self.kind, Kind::Character | Kind::Starship | Kind::Vehicle)
    }

    /// Text that works in stages, or only under rules that gavel lacks, is never read.
    pub(super) fn is_readable(&self) -> bool {
        match self.kind {
            Kind::Other => self.has("admiral's order") || self.has("defensive shield"),
            Kind::Effect => !self.has("utinni effect") && !self.has("political effect"),
            kind => kind != Kind::Creature,
        }
    }
}
