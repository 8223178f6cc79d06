//! `sinew info`

use std::collections::HashSet;
use std::path::PathBuf;

use anyhow::Result;
use glam::Vec3;
use serde::Serialize;
use sinew::anatomy::{Role, Side};
use sinew::base::{Bounds, JointId, PartId};
use sinew::document::Document;
use sinew::rig::orient::Units;
use sinew::weights::{JointUse, row};

use super::output::{open, printable, say, warn_of_input};

/// A sum further than this from 1 is more than rounding to bytes explains.
const SUM_TOLERANCE: f32 = 0.01;

#[derive(clap::Args)]
pub struct Arguments {
    /// A .glb, .gltf, .vrm or .sinew
    file: PathBuf,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

#[derive(Serialize)]
struct Info<'a> {
    version: u32,
    vertices: usize,
    triangles: usize,
    height: f32,
    size: Vec3,
    units: &'static str,
    up: Vec3,
    front: Vec3,
    parts: Vec<PartInfo<'a>>,
    joints: Vec<JointInfo<'a>>,
    clips: Vec<ClipInfo<'a>>,
    weights: WeightInfo,
    layers: Vec<LayerInfo<'a>>,
    symmetry: SymmetryInfo,
    range_of_motion: Vec<SegmentInfo>,
}

#[derive(Serialize)]
struct PartInfo<'a> {
    name: &'a str,
    mesh: usize,
    primitive: usize,
    skinned: bool,
    vertices: usize,
    triangles: usize,
    morphs: usize,
}

#[derive(Serialize)]
struct JointInfo<'a> {
    name: &'a str,
    parent: Option<&'a str>,
    mirror: Option<&'a str>,
    role: Option<Role>,
    side: Option<Side>,
    position: Vec3,
    deform: bool,
    /// How many points it moves.
    points: usize,
    max_weight: f32,
}

#[derive(Serialize)]
struct ClipInfo<'a> {
    name: &'a str,
    seconds: f32,
}

#[derive(Serialize)]
struct LayerInfo<'a> {
    name: &'a str,
    opacity: f32,
    visible: bool,
    locked: bool,
    joints: Vec<&'a str>,
}

#[derive(Serialize)]
struct WeightInfo {
    points: usize,
    max_influences: usize,
    /// How many points have no influence, one, two and so on.
    influences: Vec<usize>,
    unnormalized: usize,
    invalid: usize,
}

#[derive(Serialize)]
struct SymmetryInfo {
    exact: usize,
    near: usize,
    unpaired: usize,
}

#[derive(Serialize)]
struct SegmentInfo {
    label: &'static str,
    start: f32,
    end: f32,
    extremes: Vec<ExtremeInfo>,
}

#[derive(Serialize)]
struct ExtremeInfo {
    label: &'static str,
    time: f32,
}

pub fn run(arguments: &Arguments) -> Result<()> {
    let mut document = open(&arguments.file)?;
    document.start_afresh();
    warn_of_input(&arguments.file, &document);
    let info = describe(&document);
    if arguments.json {
        return say(&serde_json::to_string(&info)?);
    }
    lines(&info).iter().try_for_each(|line| say(printable(line).trim_end()))
}

fn describe(document: &Document) -> Info<'_> {
    let (character, anatomy) = (document.character(), document.anatomy());
    let (surface, orientation) = (&character.surface, document.subject().measures().orientation);
    let counted = || surface.parts.iter().filter(|part| part.is_skinned || !character.has_skin());
    let pools: HashSet<usize> = counted().map(|part| part.pool).collect();
    let primitives: HashSet<_> = counted().map(|part| (part.mesh, part.primitive, part.indices.len())).collect();
    let bounds: Bounds = document.posed().bounds(character.has_skin());
    let height = bounds.extent().dot(orientation.up.abs());
    let mirror = document.subject().mirror_map();
    let segment = |segment: &sinew::anatomy::Segment| SegmentInfo {
        label: segment.label,
        start: segment.seconds.start,
        end: segment.seconds.end,
        extremes: segment
            .extremes
            .iter()
            .map(|extreme| ExtremeInfo { label: extreme.label, time: extreme.time })
            .collect(),
    };
    let statistics = document.statistics();
    Info {
        version: 1,
        vertices: pools.iter().map(|&pool| surface.pools[pool].points.len()).sum(),
        triangles: primitives.iter().map(|primitive| primitive.2).sum(),
        height,
        size: bounds.extent(),
        units: Units::likely(bounds.extent().max_element()).name(),
        up: orientation.up,
        front: orientation.front,
        parts: PartId::range(surface.parts.len()).map(|part| describe_part(document, part)).collect(),
        joints: character
            .skeleton
            .joint_ids()
            .map(|joint| describe_joint(document, joint, statistics.joints[joint.index()]))
            .collect(),
        clips: character
            .clips
            .iter()
            .chain(document.added_clips().iter().map(|added| &*added.clip))
            .map(|clip| ClipInfo { name: &clip.name, seconds: clip.seconds })
            .collect(),
        weights: describe_weights(document, statistics.influences),
        layers: document.layers().layers().iter().map(|layer| describe_layer(document, layer)).collect(),
        symmetry: SymmetryInfo { exact: mirror.exact, near: mirror.near, unpaired: mirror.unpaired },
        range_of_motion: anatomy.range_of_motion.segments.iter().map(segment).collect(),
    }
}

fn describe_part(document: &Document, part: PartId) -> PartInfo<'_> {
    let character = document.character();
    let part = character.surface.part(part);
    PartInfo {
        name: &part.name,
        mesh: part.mesh,
        primitive: part.primitive,
        skinned: part.is_skinned,
        vertices: character.surface.pools[part.pool].points.len(),
        triangles: part.indices.len(),
        morphs: character.skeleton.morph_range(part.node).len(),
    }
}

fn describe_joint(document: &Document, joint: JointId, used: JointUse) -> JointInfo<'_> {
    let skeleton = &document.character().skeleton;
    let name = |joint: JointId| skeleton.joint(joint).name.as_str();
    JointInfo {
        name: name(joint),
        parent: skeleton.joint(joint).parent.map(name),
        mirror: document.rules().partner(joint).map(name),
        role: document.anatomy().role(joint),
        side: document.anatomy().sides[joint.index()],
        position: document.stance().joint_position(skeleton, joint),
        deform: document.rules().deform[joint.index()],
        points: used.points,
        max_weight: used.largest,
    }
}

fn describe_layer<'a>(document: &'a Document, layer: &'a sinew::layers::Layer) -> LayerInfo<'a> {
    let joints = layer.joints.iter().map(|&joint| document.character().skeleton.joint(joint).name.as_str()).collect();
    LayerInfo { name: &layer.name, opacity: layer.opacity, visible: layer.visible, locked: layer.locked, joints }
}

fn describe_weights(document: &Document, influences: Vec<usize>) -> WeightInfo {
    let character = document.character();
    let skinned = character.surface.point_ids().filter(|&point| character.surface.is_skinned(point));
    let rows = skinned.map(|point| document.weights().row(point));

    WeightInfo {
        points: influences.iter().sum(),
        max_influences: influences.len() - 1,
        influences,
        unnormalized: rows.filter(|row| !row.is_empty() && (row::sum(row) - 1.0).abs() > SUM_TOLERANCE).count(),
        invalid: character.vertices_with_bad_weights,
    }
}

fn lines(info: &Info) -> Vec<String> {
    let short = |vector: Vec3| vector.to_array().map(|number| ((number * 1000.0).round() / 1000.0 + 0.0).to_string());
    let (weights, symmetry) = (&info.weights, &info.symmetry);
    let mut lines = vec![
        format!("{} vertices, {} triangles", info.vertices, info.triangles),
        format!("size {}, height {:.3}, likely in {}", short(info.size).join(" × "), info.height, info.units),
        format!("up ({}), front ({})", short(info.up).join(", "), short(info.front).join(", ")),
    ];
    if weights.points == 0 {
        lines.push("no skin, so no weights".to_owned());
    } else {
        let counts = weights.influences.iter().enumerate().filter(|(_, points)| **points > 0);
        let counts: Vec<String> = counts.map(|(influences, points)| format!("{points} with {influences}")).collect();
        lines.push(format!("{} points by influences: {}", weights.points, counts.join(", ")));
        lines.push(format!(
            "{} points with a sum that is not 1, {} vertices with invalid weights",
            weights.unnormalized, weights.invalid
        ));
        lines.push(format!(
            "mirror: {} points exact, {} near, {} unpaired",
            symmetry.exact, symmetry.near, symmetry.unpaired
        ));
    }
    if info.layers.len() > 1 {
        lines.extend([String::new(), format!("{} layers, from the base up", info.layers.len())]);
        lines.extend(info.layers.iter().map(|layer| {
            format!("  {:32} opacity {:.2}{}", layer.name, layer.opacity, if layer.visible { "" } else { ", hidden" })
        }));
    }
    lines.extend([String::new(), format!("{} parts", info.parts.len())]);
    lines.extend(info.parts.iter().map(|part| {
        let morphs = if part.morphs > 0 { format!(", {} morphs", part.morphs) } else { String::new() };
        format!("  {:32} {} triangles{morphs}{}", part.name, part.triangles, if part.skinned { "" } else { ", prop" })
    }));
    lines.extend([String::new(), format!("{} joints", info.joints.len())]);
    lines.extend(info.joints.iter().map(|joint| {
        let role = serde_json::json!(joint.role);
        let mirror = joint.mirror.map(|twin| format!("mirrors {twin}")).unwrap_or_default();
        let idle = if joint.deform { "" } else { " (no weights)" };
        format!("  {:32} {:10} {mirror}{idle}", joint.name, role.as_str().unwrap_or_default())
    }));
    lines.extend([String::new(), format!("{} clips", info.clips.len())]);
    lines.extend(info.clips.iter().map(|clip| format!("  {:32} {:.2} s", clip.name, clip.seconds)));
    lines
}
