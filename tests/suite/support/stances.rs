//! Posing a character, and measuring where its skin goes.

use glam::{Affine3A, Quat, Vec3};
use sinew::base::{Bounds, JointId, PartId};
use sinew::document::{ClipId, Document, Playhead};
use sinew::skeleton::Pose;
use sinew::surface::{Character, Stance};
use sinew::weights::{Influence, Row};

use super::{Mesh, joint_position};

/// Shows one of the file's clips at a share of its length.
pub fn play(document: &mut Document, name: &str, share: f32) {
    let clip = document.character().clips.iter().position(|clip| clip.name == name).unwrap();
    document.seek(Playhead::At(ClipId::File(clip), share * document.character().clips[clip].seconds));
}

/// Shows an extreme of the range of motion.
pub fn go_to(document: &mut Document, segment: &str, extreme: &str) {
    let segment = document.anatomy().range_of_motion.segments.iter().find(|found| found.label == segment).unwrap();
    let time = segment.extremes.iter().find(|found| found.label == extreme).unwrap().time;
    document.seek(Playhead::At(ClipId::RangeOfMotion, time));
}

/// The bind pose with every joint turned by up to about 30 degrees.
pub fn jumbled(character: &Character, seed: u32) -> Pose {
    let mut pose = character.bind.pose.clone();
    for (number, joint) in character.skeleton.joints.iter().enumerate() {
        let wave = |speed: f32| (speed * (1 + number as u32 + 131 * seed) as f32).sin();
        pose.locals[joint.node.index()].rotation *=
            Quat::from_scaled_axis(0.3 * Vec3::new(wave(12.9), wave(78.2), wave(37.7)));
    }
    pose
}

/// The stance at every extreme of the range of motion.
pub fn extremes(document: &Document) -> Vec<Stance> {
    let (character, range) = (document.character(), &document.anatomy().range_of_motion);
    let at = |time: f32| {
        let mut pose = character.bind.pose.clone();
        range.clip.sample(time, &character.skeleton, &mut pose);
        character.stance(pose)
    };
    range.segments.iter().flat_map(|segment| &segment.extremes).map(|extreme| at(extreme.time)).collect()
}

/// Where a character's joints, in a stance, take a place with these weights.
pub fn skinned(character: &Character, stance: &Stance, place: Vec3, weights: &[Influence]) -> Vec3 {
    let moved = |joint: JointId| -> Affine3A {
        let node = character.skeleton.joint(joint).node.index();
        stance.scene_from_node[node] * character.bind.scene_from_node[node].inverse()
    };
    weights.iter().map(|entry| moved(entry.joint).transform_point3(place) * entry.weight).sum()
}

/// By how many times its length the most stretched edge grows, in any of the stances.
pub fn worst_stretch(character: &Character, stances: &[Stance], mesh: &Mesh, weights: &[Row]) -> f32 {
    let in_stance = |stance: &Stance| {
        let moved: Vec<Vec3> = mesh
            .positions
            .iter()
            .zip(weights)
            .map(|(&place, row)| skinned(character, stance, place.into(), row))
            .collect();
        let edges = mesh
            .triangles
            .iter()
            .flat_map(|&[a, b, c]| [(a, b), (b, c), (c, a)])
            .map(|(a, b)| (a as usize, b as usize));
        edges
            .map(|(a, b)| {
                moved[a].distance(moved[b]) / Vec3::from(mesh.positions[a]).distance(mesh.positions[b].into())
            })
            .fold(0.0, f32::max)
    };
    stances.iter().map(in_stance).fold(0.0, f32::max)
}

/// Every vertex as it is shown, props included, in the file's order.
pub fn vertices(document: &Document) -> Vec<Vec3> {
    let (surface, posed) = (&document.character().surface, document.posed());
    let parts = PartId::range(surface.parts.len());
    let of_part =
        |part| surface.pools[surface.part(part).pool].points.iter().map(move |&point| posed.position(point, part));
    parts.flat_map(of_part).collect()
}

/// The mean and the greatest distance between two sets of vertices, as shares of the first one's size.
pub fn gaps(ours: &[Vec3], theirs: &[Vec3]) -> [f32; 2] {
    assert_eq!(ours.len(), theirs.len());
    let size = Bounds::of(ours.iter().copied()).diagonal();
    let gaps = || ours.iter().zip(theirs).map(|(a, b)| a.distance(*b) / size);
    [gaps().sum::<f32>() / ours.len() as f32, gaps().max_by(f32::total_cmp).unwrap()]
}

#[track_caller]
pub fn assert_at(document: &Document, joint: &str, place: impl Into<Vec3>) {
    let (found, place) = (joint_position(document, joint), place.into());
    assert!(found.abs_diff_eq(place, 1e-3), "{joint} is at {found}, not {place}");
}
