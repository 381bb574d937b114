//! A script's abilities, which stay text until their card is first used.

use std::ops::Deref;
use std::sync::{Arc, OnceLock};

use serde::{Deserialize, Deserializer, Serialize, Serializer};
use serde_json::Value;
use serde_json::value::RawValue;

/// A list of abilities in a ruleset's own vocabulary. An edition holds thousands and a game uses
/// few, so loading, copying and hashing one never parse it.
#[derive(Clone, Debug)]
pub struct Abilities(Arc<(Box<RawValue>, OnceLock<Vec<Value>>)>);

impl Abilities {
    /// From the JSON that [`Abilities::json`] gave.
    pub fn of_json(json: Box<RawValue>) -> Self {
        Self(Arc::new((json, OnceLock::new())))
    }

    pub fn json(&self) -> &str {
        self.0.0.get()
    }
}

impl From<Vec<Value>> for Abilities {
    fn from(list: Vec<Value>) -> Self {
        let json = serde_json::value::to_raw_value(&list).expect("JSON has only text keys");
        Self(Arc::new((json, list.into())))
    }
}

impl Deref for Abilities {
    type Target = [Value];

    /// What is no list stands as one ability that no ruleset can compile, and so goes to a judge.
    fn deref(&self) -> &[Value] {
        let parse = || serde_json::from_str(self.json()).unwrap_or_else(|_| vec![Value::Null]);
        self.0.1.get_or_init(parse)
    }
}

impl PartialEq for Abilities {
    fn eq(&self, other: &Self) -> bool {
        self.json() == other.json() || **self == **other
    }
}

impl Serialize for Abilities {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.0.0.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Abilities {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Deserialize::deserialize(deserializer).map(Self::of_json)
    }
}
