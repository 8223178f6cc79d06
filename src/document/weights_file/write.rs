//! Writes a weights file, one vertex to a line, so that versions of it compare well.

use std::path::Path;

use glam::Vec3;
use rayon::prelude::*;
use serde_json::json;

use super::format::{FORMAT, VERSION, Vertex};
use crate::base::places::{places, within};
use crate::base::{Error, PointId, Result, files, greatest};
use crate::surface::{Character, Part};
use crate::weights::{WeightTable, row};

pub fn write(character: &Character, weights: &WeightTable, path: &Path) -> Result<()> {
    if !character.has_skin() {
        return Err(Error::invalid("the character has no skin, so it has no weights to write"));
    }
    let surface = &character.surface;
    let tree = places(
        surface.point_ids().filter(|&point| surface.is_skinned(point)).map(|point| (surface.position(point), point)),
    );
    let is_ambiguous = |point: PointId| {
        within(&tree, surface.position(point), surface.same_place())
            .any(|other| weights.row(other) != weights.row(point))
    };
    let joints: Vec<&str> = character.skeleton.joints.iter().map(|joint| joint.name.as_str()).collect();
    let parts: Vec<String> =
        surface.pool_owners().map(|part| part_text(character, weights, part, &is_ambiguous)).collect();
    let text = format!(
        "{{\"format\": \"{FORMAT}\", \"version\": {VERSION},\n\"joints\": {},\n\"parts\": [\n{}\n]}}\n",
        json!(joints),
        parts.join(",\n")
    );
    files::replace_with(path, text.as_bytes())
}

fn part_text(
    character: &Character,
    weights: &WeightTable,
    part: &Part,
    is_ambiguous: &(impl Fn(PointId) -> bool + Sync),
) -> String {
    let (surface, skeleton) = (&character.surface, &character.skeleton);
    let triangles = surface.vertex_triangles(part.pool);
    let line = |(index, &point): (usize, &PointId)| {
        let corners = triangles.get(index).iter().map(|&vertices| surface.vertex_positions(part.pool, vertices));
        let largest =
            is_ambiguous(point).then(|| greatest(corners, |&[a, b, c]| (b - a).cross(c - a).length())).flatten();
        let entries = row::ranked(weights.row(point))
            .into_iter()
            .map(|entry| (skeleton.joint(entry.joint).name.as_str(), entry.weight));
        let vertex = Vertex {
            position: surface.position(point),
            weights: entries.collect(),
            beside: largest.map(|corners| corners.iter().sum::<Vec3>() / 3.0),
        };
        serde_json::to_string(&vertex).unwrap_or_default()
    };
    let lines: Vec<String> = surface.pools[part.pool].points.par_iter().enumerate().map(line).collect();
    let node = &skeleton.nodes[part.node.index()].name;
    format!("{{\"name\": {}, \"node\": {}, \"vertices\": [\n{}\n]}}", json!(part.name), json!(node), lines.join(",\n"))
}
