//! The lists of `names.toml`.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use serde::Deserialize;

#[derive(Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub struct Names {
    pub personas: Vec<Vec<String>>,
    pub namesakes: Vec<String>,
    pub title_traits: Vec<String>,
    pub lore_traits: Vec<String>,
    pub declared_traits: Vec<String>,
    pub species: Vec<String>,
    pub well_known_species: Vec<String>,
    pub equipment: Vec<String>,
    pub allegiances: Vec<String>,
    pub squadrons: Vec<String>,
    pub expansion_icons: Vec<String>,
    pub never_battlegrounds: Vec<String>,
    pub secluded: Vec<String>,
    pub site_kinds: Vec<String>,
    pub site_groups: BTreeMap<String, Vec<String>>,
    pub systems: BTreeMap<String, String>,
    pub sets: BTreeMap<String, String>,
    pub implied: BTreeMap<String, Vec<String>>,
}

pub static NAMES: LazyLock<Names> = LazyLock::new(|| {
    toml::from_str(include_str!("names.toml")).expect("names.toml is well formed")
});
