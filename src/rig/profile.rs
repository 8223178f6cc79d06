//! Profiles: a skeleton written down as JSON, bone by bone.

use std::collections::HashMap;
use std::path::Path;

use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::edit::Bone;
use crate::base::names::{self, some_of};
use crate::base::text::{self, Json};
use crate::base::{Context, Error, Result, files};
use crate::skeleton::{on_a_cycle, parents_first};

const VERSION: u64 = 1;
/// A bone that is shorter than this share of its distance from the origin has no direction left in its numbers.
const SHORTEST: f32 = 1e-6;

/// Which axis is up in a profile's numbers: glTF's or Blender's.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Up {
    #[default]
    #[serde(alias = "+y")]
    Y,
    #[serde(alias = "+z")]
    Z,
}

impl Up {
    fn to_scene(self, place: Vec3) -> Vec3 {
        if self == Self::Z { Vec3::new(place.x, place.z, 0.0 - place.y) } else { place }
    }

    fn of_scene(self, place: Vec3) -> Vec3 {
        if self == Self::Z { Vec3::new(place.x, 0.0 - place.z, place.y) } else { place }
    }
}

#[derive(Deserialize)]
struct Heading {
    version: serde_json::Value,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Profile {
    #[serde(rename = "version")]
    _version: serde::de::IgnoredAny,
    up: Up,
    bones: Vec<Entry>,
}

#[derive(Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
struct Entry {
    name: String,
    parent: Option<String>,
    head: Vec3,
    tail: Vec3,
    #[serde(default)]
    roll: f32,
}

pub fn read(path: &Path) -> Result<Vec<Bone>> {
    parse(&text::read(path)?)
}

/// The bones in the scene, in the file's order.
pub fn parse(bytes: &[u8]) -> Result<Vec<Bone>> {
    let json = Json::new(bytes, &[])?;
    let shape =
        |_| Error::invalid(format!(r#"a profile looks like {{"version": {VERSION}, "up": "y", "bones": [...]}}"#));
    let Heading { version } = json.parse().map_err(shape)?;
    if version.as_f64() != Some(VERSION as f64) {
        return Err(Error::unsupported(format!(
            "it is of version {version}, and this sinew reads profiles of version {VERSION}"
        )));
    }
    let Profile { up, bones: entries, .. } = json.parse()?;
    if entries.is_empty() {
        return Err(Error::invalid("it has no bones"));
    }
    let mut places = HashMap::new();
    for (place, entry) in entries.iter().enumerate() {
        if entry.name.trim().is_empty() {
            return Err(Error::invalid(format!("bone {} has no name", place + 1)));
        }
        if places.insert(entry.name.as_str(), place).is_some() {
            return Err(Error::invalid(format!("two bones are named '{}'", entry.name)));
        }
    }
    let bone = |entry: &Entry| {
        let find = |name: &str| {
            let search = || names::find("bone", name, entries.iter().map(|entry| entry.name.as_str()));
            places.get(name).copied().map_or_else(search, Ok)
        };
        let parent =
            entry.parent.as_deref().filter(|name| !name.is_empty()).map(find).transpose().at(|| "its parent")?;
        let (head, tail) = (up.to_scene(entry.head), up.to_scene(entry.tail));
        if !(head.length_squared() + tail.length_squared() + entry.roll).is_finite() {
            return Err(Error::invalid("it has a number that is too large"));
        }
        if head.distance(tail) <= SHORTEST * head.length() {
            return Err(Error::invalid("it has zero length: its tail is at its head"));
        }
        Ok(Bone { name: entry.name.clone(), parent, head, tail, roll: entry.roll })
    };
    let bones = entries.iter().map(|entry| bone(entry).at(|| format!("bone '{}'", entry.name)));
    let bones = bones.collect::<Result<Vec<_>>>()?;
    check_cycles(&bones).map(|()| bones)
}

fn check_cycles(bones: &[Bone]) -> Result<()> {
    let parents: Vec<Option<usize>> = bones.iter().map(|bone| bone.parent).collect();
    let Some(first) = on_a_cycle(&parents, &parents_first(&parents)) else { return Ok(()) };
    let others = std::iter::successors(parents[first], |&bone| parents[bone]).take_while(|&bone| bone != first);
    let cycle: Vec<&str> = std::iter::once(first).chain(others).map(|bone| bones[bone].name.as_str()).collect();
    Err(Error::invalid(format!("the parents of {} form a cycle", some_of(cycle.into_iter()))))
}

/// One bone a line.
pub fn write(bones: &[Bone], up: Up, path: &Path) -> Result<()> {
    if bones.is_empty() {
        return Err(Error::invalid("the character has no skeleton to write down"));
    }
    let line = |bone: &Bone| {
        let parent = bone.parent.map(|parent| bones[parent].name.clone());
        let (head, tail) = (up.of_scene(bone.head), up.of_scene(bone.tail));
        serde_json::to_string(&Entry { name: bone.name.clone(), parent, head, tail, roll: bone.roll })
    };
    let lines = bones
        .iter()
        .map(line)
        .collect::<serde_json::Result<Vec<_>>>()
        .map_err(|cause| Error::invalid(cause.to_string()))?;
    let (up, lines) = (serde_json::json!(up), lines.join(",\n  "));
    let text = format!("{{\"version\": {VERSION}, \"up\": {up}, \"bones\": [\n  {lines}\n]}}\n");
    files::replace(path, text.as_bytes(), |read_back| parse(&read_back).map(drop))
}
