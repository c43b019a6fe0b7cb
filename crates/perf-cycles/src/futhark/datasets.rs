//! The programs and data sets of a benchmark file.
//!
//! The visitors are written out because serde's untagged enums copy their input, and lose the
//! cause and the place of an error.

use std::collections::btree_map::{BTreeMap, Entry};
use std::fmt;
use std::marker::PhantomData;

use serde::de::value::MapAccessDeserializer;
use serde::de::{DeserializeSeed, Error, IgnoredAny, MapAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize};

use crate::profile::Profile;

/// One entry point of one program.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Program {
    /// How it did on each data set, by name.
    #[serde(deserialize_with = "all_named")]
    pub datasets: BTreeMap<String, Dataset>,
}

/// How a program did on one data set.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(untagged)]
pub enum Dataset {
    /// It ran to the end.
    Ran(Runs),
    /// It failed, with this message.
    Failed(String),
}

/// What was measured on a data set.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Runs {
    /// The whole microseconds that each run took.
    pub runtimes: Vec<u64>,
    /// The most bytes that were in use, in each memory space.
    #[serde(default)]
    pub bytes: BTreeMap<String, u64>,
    /// What the program logged.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub stderr: Option<String>,
    /// The events of one more run, if `--profile` was given.
    #[serde(rename = "profiling", skip_serializing_if = "Option::is_none")]
    pub profile: Option<Profile>,
}

impl<'de> Deserialize<'de> for Dataset {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(DatasetVisitor)
    }
}

struct DatasetVisitor;

impl<'de> Visitor<'de> for DatasetVisitor {
    type Value = Dataset;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a data set, which is an object with \"runtimes\" or the text of a failure")
    }

    fn visit_str<E: Error>(self, message: &str) -> Result<Dataset, E> {
        Ok(Dataset::Failed(message.into()))
    }

    fn visit_map<A: MapAccess<'de>>(self, map: A) -> Result<Dataset, A::Error> {
        Runs::deserialize(MapAccessDeserializer::new(map)).map(Dataset::Ran)
    }
}

/// Reads the wanted values of an object. A name that comes twice is an error, as one would be lost.
pub struct Named<T, F>(F, PhantomData<T>);

impl<T, F: Fn(&str) -> bool> Named<T, F> {
    pub fn only(is_wanted: F) -> Self {
        Self(is_wanted, PhantomData)
    }
}

fn all_named<'de, D: Deserializer<'de>>(json: D) -> Result<BTreeMap<String, Dataset>, D::Error> {
    Named::only(|_| true).deserialize(json)
}

impl<'de, T: Deserialize<'de>, F: Fn(&str) -> bool> DeserializeSeed<'de> for Named<T, F> {
    type Value = BTreeMap<String, T>;

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<Self::Value, D::Error> {
        deserializer.deserialize_map(self)
    }
}

impl<'de, T: Deserialize<'de>, F: Fn(&str) -> bool> Visitor<'de> for Named<T, F> {
    type Value = BTreeMap<String, T>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("an object")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Self::Value, A::Error> {
        let mut values = BTreeMap::new();
        while let Some(name) = map.next_key::<String>()? {
            if !self.0(&name) {
                map.next_value::<IgnoredAny>()?;
            } else if let Entry::Vacant(entry) = values.entry(name.clone()) {
                entry.insert(map.next_value()?);
            } else {
                return Err(A::Error::custom(format!("{name:?} comes twice")));
            }
        }
        Ok(values)
    }
}
