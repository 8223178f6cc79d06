//! Retargeting, new rest poses and driven joints, and the characters that their tests share.

mod driven;
mod reposing;
mod retargeting;

use std::path::{Path, PathBuf};

use glam::Vec3;
use serde_json::Value;
use sinew::anatomy::{Role, Side};
use sinew::document::{ClipId, Document, Playhead};
use sinew::weights::row;

use crate::anatomy::find;
use crate::support::figures::{mesh_of, pivot};
use crate::support::{Glb, Model, sample};

const LONG_BONES: [(Role, Role); 4] =
    [(Role::UpperArm, Role::Forearm), (Role::Forearm, Role::Hand), (Role::Thigh, Role::Shin), (Role::Shin, Role::Foot)];

fn at(document: &Document, role: Role, side: Option<Side>) -> Vec3 {
    document.stance().joint_position(&document.character().skeleton, find(document, role, side).unwrap())
}

/// A direction of the scene along the character's own left, up and front.
fn in_body(document: &Document, way: Vec3) -> Vec3 {
    let orientation = document.anatomy().orientation;
    Vec3::from([orientation.left(), orientation.up, orientation.front].map(|axis| axis.dot(way)))
}

/// The long bones as they are posed: the left arm's, the left leg's, then the right side's.
pub fn limbs(document: &Document) -> Vec<Vec3> {
    let of_side =
        |side| LONG_BONES.map(|(from, to)| in_body(document, at(document, to, side) - at(document, from, side)));
    [Some(Side::Left), Some(Side::Right)].map(of_side).concat()
}

pub fn degrees(a: Vec3, b: Vec3) -> f32 {
    a.cross(b).length().atan2(a.dot(b)).to_degrees()
}

/// Shows one of the file's clips at a share of its length.
pub fn play(document: &mut Document, name: &str, share: f32) {
    let clip = document.character().clips.iter().position(|clip| clip.name == name).unwrap();
    document.seek(Playhead::At(ClipId::File(clip), share * document.character().clips[clip].seconds));
}

/// Every vertex as it is shown, props included, in the file's order.
pub fn vertices(document: &Document) -> Vec<Vec3> {
    let (surface, posed) = (&document.character().surface, document.posed());
    let parts = sinew::base::PartId::range(surface.parts.len());
    let of_part =
        |part| surface.pools[surface.part(part).pool].points.iter().map(move |&point| posed.position(point, part));
    parts.flat_map(of_part).collect()
}

/// The mean and the greatest distance between two sets of vertices, as shares of the first one's size.
pub fn gaps(ours: &[Vec3], theirs: &[Vec3]) -> [f32; 2] {
    assert_eq!(ours.len(), theirs.len());
    let size = sinew::base::Bounds::of(ours.iter().copied()).diagonal();
    let gaps = || ours.iter().zip(theirs).map(|(a, b)| a.distance(*b) / size);
    [gaps().sum::<f32>() / ours.len() as f32, gaps().max_by(f32::total_cmp).unwrap()]
}

pub fn reopened(document: &Document) -> Document {
    Document::from_bytes(document.snapshot().to_glb().unwrap()).unwrap()
}

fn edited(bytes: &[u8], change: impl FnOnce(&mut Value)) -> Vec<u8> {
    let mut file = Glb::parse(bytes);
    change(&mut file.json);
    Model { json: file.json, binary: file.binary }.glb()
}

/// Writes the character with its range of motion as the clip `ROM`.
fn with_clip(document: &Document, folder: &Path, name: &str) -> PathBuf {
    document.snapshot().export_with_range_of_motion(&folder.join(name)).unwrap();
    folder.join(name)
}

/// The sample as another rigger might have made it: with longer legs and shorter arms, other names, joints
/// that keep the scene's axes, a spine of four, no fingers, and feet that hang from controls on a root.
fn stranger() -> Model {
    let document = sample();
    let (character, skeleton) = (document.character(), &document.character().skeleton);
    let warp = |place: Vec3| place * Vec3::new(0.8, 1.0, 1.0) + Vec3::Y * 0.5 * place.y.min(0.9);
    let place = |name: &str| warp(pivot(character, skeleton.find_joint(name).unwrap()));
    let mut joints = vec![("Root".to_owned(), None, Vec3::ZERO, String::new())];
    let mut add = |name: String, parent: usize, place: Vec3, was: String| {
        joints.push((name, Some(parent), place, was));
        joints.len() - 1
    };
    // In this rig `spine` is the hips, as in Rigify.
    let hips = add("spine".into(), 0, place("hips"), "hips".into());
    let low = add("Back1".into(), hips, place("spine"), "spine".into());
    let middle = (1..3).fold(low, |parent, step| {
        add(format!("Back{}", step + 1), parent, place("spine").lerp(place("chest"), step as f32 / 3.0), String::new())
    });
    let chest = add("Back4".into(), middle, place("chest"), "chest".into());
    let neck = add("Neck".into(), chest, place("neck"), "neck".into());
    add("Head".into(), neck, place("head"), "head".into());
    for (side, mark) in [("Left", "L"), ("Right", "R")] {
        let control = add(format!("{side}FootIK"), 0, place(&format!("foot.{mark}")), String::new());
        let arm = [("Shoulder", "shoulder"), ("Arm", "upper_arm"), ("ForeArm", "forearm"), ("Hand", "hand")];
        let (leg, foot) = ([("UpLeg", "thigh"), ("Leg", "shin")], [("Foot", "foot"), ("ToeBase", "toe")]);
        for (top, chain) in [(chest, &arm[..]), (hips, &leg), (control, &foot)] {
            chain.iter().fold(top, |parent, (name, was)| {
                add(format!("{side}{name}"), parent, place(&format!("{was}.{mark}")), format!("{was}.{mark}"))
            });
        }
    }
    let mut model =
        Model::new(&joints.iter().map(|joint| (joint.0.as_str(), joint.1, joint.2.into())).collect::<Vec<_>>());
    let slot = |joint| {
        let mut line = std::iter::successors(Some(joint), |&joint| skeleton.joint(joint).parent);
        line.find_map(|joint| joints.iter().position(|known| known.3 == skeleton.joint(joint).name)).unwrap()
    };
    let slots: Vec<usize> = skeleton.joint_ids().map(slot).collect();
    let points = std::cell::RefCell::new(character.surface.point_ids());
    let places: Vec<Vec3> = character.surface.positions.iter().copied().map(warp).collect();
    model.add_part("Body", &mesh_of(character, &places), |_| {
        let (own, mut weights) = (character.weights.row(points.borrow_mut().next().unwrap()), vec![0.0; joints.len()]);
        row::normalized(own).iter().for_each(|entry| weights[slots[entry.joint.index()]] += entry.weight);
        weights
    });
    model
}
