//! The form in which rulings are built in. The build script reads their files and writes this,
//! since parsing megabytes of TOML would slow every command.
//!
//! A version takes two lines: JSON of the version and its origin, then that of its abilities, if any.

use serde_json::value::RawValue;

use super::abilities::Abilities;
use super::version::{Origin, Version};

/// The name of the file in a ruleset's folder.
pub const PACKED: &str = "versions.jsonl";

#[allow(dead_code, reason = "only the build script packs")]
pub fn pack(versions: Vec<Version>) -> serde_json::Result<String> {
    let lines = versions.into_iter().map(|mut version| {
        let abilities = version.abilities.take();
        let head = serde_json::to_string(&(&version, &version.origin))?;
        let abilities = abilities.as_ref().map_or("", Abilities::json);
        Ok(format!("{head}\n{abilities}\n"))
    });
    lines.collect()
}

pub fn unpack(text: &str) -> serde_json::Result<Vec<Version>> {
    let (mut lines, mut versions) = (text.lines(), Vec::new());
    while let (Some(head), Some(abilities)) = (lines.next(), lines.next()) {
        let (mut version, origin): (Version, Origin) = serde_json::from_str(head)?;
        version.origin = origin;
        if !abilities.is_empty() {
            let json = RawValue::from_string(abilities.to_owned())?;
            version.abilities = Some(Abilities::of_json(json));
        }
        versions.push(version);
    }
    Ok(versions)
}
