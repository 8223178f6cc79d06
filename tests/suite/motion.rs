//! Retargeting, new rest poses and driven joints, and the characters that their tests share.

mod driven;
mod reposing;
mod retargeting;

use glam::Vec3;
use serde_json::Value;
use sinew::anatomy::{Role, Side};
use sinew::document::{Document, Playhead};
use sinew::weights::row;

use crate::support::*;

fn edited(bytes: &[u8], change: impl FnOnce(&mut Value)) -> Vec<u8> {
    let mut model = Model::parse(bytes);
    change(&mut model.json);
    model.glb()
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
    let mut points = character.surface.point_ids();
    let places: Vec<Vec3> = character.surface.positions.iter().copied().map(warp).collect();
    model.add_part("Body", &mesh_of(character, &places), |_| {
        let (own, mut weights) = (character.weights.row(points.next().unwrap()), vec![0.0; joints.len()]);
        row::normalized(own).iter().for_each(|entry| weights[slots[entry.joint.index()]] += entry.weight);
        weights
    });
    model
}
