//! Opens a project, checking all that it says against the character in it.

use std::collections::HashMap;
use std::path::Path;
use std::sync::Arc;

use super::SavedView;
use super::archive::Reader;
use super::manifest::{self, Manifest, PoseBase};
use super::records::{decode_field, decode_joins, decode_parted, decode_rows};
use crate::base::{Context, Error, JointId, NodeId, Result};
use crate::document::arguments::{finite, not_negative, within};
use crate::document::command::SetMotion;
use crate::document::hand_pose::{HandPose, MORPH_WEIGHTS};
use crate::document::notes::Remarks;
use crate::document::{AddedClip, ClipId, Document, Options, Playhead, Subject};
use crate::gltf::{Outside, Source};
use crate::layers::{Follow, FollowPlan, Layer, LayerStack};
use crate::skeleton::Clip;
use crate::surface::{Character, PartState, Parted};
use crate::weights::{JointRules, WeightTable};

/// A layer's cover may pass 1 by rounding.
const MOST_COVER: f32 = 1.001;

/// The skeleton's joints by their ids in the project.
struct Joints(HashMap<u32, JointId>);

impl Joints {
    fn new(table: &[manifest::Joint], character: &Character) -> Result<Self> {
        let mut joints = HashMap::new();
        for entry in table {
            let node = entry.node.filter(|&node| node < character.skeleton.nodes.len());
            let joint = node.and_then(|node| character.skeleton.joint_at(NodeId::new(node)));
            let joint =
                joint.ok_or_else(|| Error::invalid(format!("joint '{}' is not in the character", entry.name)))?;
            if joints.insert(entry.id, joint).is_some() {
                return Err(Error::invalid(format!("two joints have the id {}", entry.id)));
            }
        }
        Ok(Self(joints))
    }

    fn get(&self, id: u32) -> Result<JointId> {
        self.0.get(&id).copied().ok_or_else(|| Error::invalid(format!("no joint has the id {id}")))
    }

    fn get_any(&self, id: Option<u32>) -> Result<Option<JointId>> {
        id.map(|id| self.get(id)).transpose()
    }
}

pub fn read(bytes: &[u8], path: Option<&Path>) -> Result<Document> {
    let mut zip = Reader::new(bytes)?;
    if !zip.has(manifest::ENTRY) {
        return Err(Error::unsupported(
            "this is a zip archive, and no sinew project; unpack it and open the .glb or .gltf inside",
        ));
    }
    let manifest = Manifest::parse(&zip.entry(manifest::ENTRY)?).at(|| manifest::ENTRY)?;
    if !manifest.rig_edits.is_empty() {
        return Err(Error::unsupported(
            "the project edits its rig, which this sinew cannot do; open it with a newer sinew",
        ));
    }
    let files = manifest.source.files.iter().map(|file| Ok((file.uri.clone(), zip.entry(&file.entry)?.into())));
    let files = files.collect::<Result<_>>()?;
    let source = Source::parse(zip.entry(&manifest.source.entry)?, Outside::Bundled(&files));
    let parted =
        manifest.parted.as_ref().map_or(Ok(Parted::new()), |entry| decode_parted(&zip.entry(entry)?).at(|| entry))?;
    let way = manifest
        .source
        .path
        .as_ref()
        .zip(path)
        .and_then(|(way, project)| std::path::absolute(project.parent()?.join(way)).ok());
    let origin = way.map(|way| way.canonicalize().unwrap_or(way));
    let subject =
        source.and_then(|source| Subject::new(Arc::new(source), manifest.source.name.clone(), origin, parted));
    let mut document = Document::new(Arc::new(subject.at(|| &manifest.source.name)?));
    let subject = document.state.subject.clone();
    let character = &subject.character;
    let joints = Joints::new(&manifest.joints, character)?;
    let state = &mut document.state;
    read_rules(&manifest.joints, &joints, Arc::make_mut(&mut state.rules))?;
    state.options = read_options(&manifest.options, &joints, &state.subject)?;
    read_parts(&manifest.parts, character, Arc::make_mut(&mut state.parts).as_mut_slice())?;
    state.hand_pose = Arc::new(read_hand_pose(&manifest.pose, &joints)?);
    state.rewrites_bad_weights = manifest.rewrites_bad_weights;
    state.remarks = Arc::new(Remarks { notes: manifest.notes.clone(), waivers: manifest.waivers.clone() });
    state.remarks.check(&character.surface)?;
    for clip in &manifest.clips {
        state.added_clips.push(read_clip(&mut zip, clip, character).at(|| format!("clip '{}'", clip.name))?);
    }
    if let Some(entry) = &manifest.joins {
        state.joins = Arc::new(decode_joins(&zip.entry(entry)?, &character.surface).at(|| entry)?);
    }
    if let Some(entry) = &manifest.hidden {
        state.hidden = Some(decode_field(&zip.entry(entry)?, &character.surface).at(|| entry)?);
    }
    if let Some(entry) = &manifest.unsure {
        state.unsure = Some(decode_field(&zip.entry(entry)?, &character.surface).at(|| entry)?);
    }
    state.stack = read_stack(&mut zip, &manifest, &joints, character)?;
    for (place, saved) in manifest.layers.iter().enumerate().skip(1) {
        let follow = saved.follows.as_ref().map(|follow| read_follow(&mut zip, follow, &joints, &subject)).transpose();
        state.stack.layer_mut(place).follows = follow.at(|| format!("layer '{}'", saved.name))?;
    }
    if let Some(entry) = &manifest.selection {
        document.set_selection(decode_field(&zip.entry(entry)?, &character.surface).at(|| entry)?);
    }
    for manifest::Motion { segment, label, degrees } in &manifest.motion {
        document.set_motion(&SetMotion { segment: segment.clone(), label: label.clone(), degrees: Some(*degrees) })?;
    }
    let is_sound = |camera: &manifest::SavedCamera| {
        camera.distance > 0.0 && (camera.focus * camera.yaw * camera.pitch * camera.distance).is_finite()
    };
    document.view =
        SavedView { active_joint: joints.get_any(manifest.active_joint)?, camera: manifest.camera.filter(is_sound) };
    document.playhead = read_playhead(&manifest.pose, character, manifest.clips.len())?;
    document.refinish_all();
    document.restance();
    document.mark_saved(&document.snapshot());
    Ok(document)
}

fn read_rules(table: &[manifest::Joint], joints: &Joints, rules: &mut JointRules) -> Result<()> {
    for entry in table {
        let joint = joints.get(entry.id)?;
        (rules.locked[joint.index()], rules.deform[joint.index()]) = (entry.locked, entry.deform);
        rules.pair(joint, joints.get_any(entry.mirror)?.unwrap_or(joint));
    }
    Ok(())
}

fn read_options(saved: &manifest::Options, joints: &Joints, subject: &Subject) -> Result<Options> {
    let &manifest::Options { normalize, symmetry, max_influences, receiver } = saved;
    if !(1..=Options::highest_limit(subject)).contains(&max_influences) {
        return Err(Error::invalid(format!("{max_influences} is not an influence limit")));
    }
    Ok(Options { normalize, symmetry, max_influences, receiver: joints.get_any(receiver)? })
}

fn read_parts(saved: &[manifest::Part], character: &Character, states: &mut [PartState]) -> Result<()> {
    for &manifest::Part { node, primitive, hidden, locked, ghost } in saved {
        let place =
            character.surface.parts.iter().position(|part| part.node.index() == node && part.primitive == primitive);
        let place = place.ok_or_else(|| Error::invalid(format!("node {node} draws no primitive {primitive}")))?;
        states[place] = PartState { hidden, locked, ghost };
    }
    Ok(())
}

fn read_hand_pose(pose: &manifest::Pose, joints: &Joints) -> Result<HandPose> {
    let mut by_hand = HandPose::default();
    for turn in &pose.rotations {
        let rotation = Some(turn.rotation).filter(|rotation| rotation.is_normalized());
        by_hand.rotations.insert(
            joints.get(turn.joint)?,
            rotation.ok_or_else(|| Error::invalid(format!("{} is not a rotation", turn.rotation)))?,
        );
    }
    for shift in &pose.translations {
        by_hand.translations.insert(joints.get(shift.joint)?, finite("a translation", shift.offset)?);
    }
    for (name, &weight) in &pose.morphs {
        by_hand.morphs.insert(name.clone(), within("a morph's weight", weight, MORPH_WEIGHTS)?);
    }
    Ok(by_hand)
}

fn read_clip(zip: &mut Reader, saved: &manifest::Clip, character: &Character) -> Result<AddedClip> {
    let channels = super::channels::decode(&zip.entry(&saved.channels)?, &character.skeleton)?;
    let clip = Clip { name: saved.name.clone(), seconds: not_negative("its length", saved.seconds)?, channels };
    if saved
        .keys
        .as_ref()
        .is_some_and(|keys| !keys.is_sorted() || keys.iter().any(|key| !(0.0..=clip.seconds).contains(key)))
    {
        return Err(Error::invalid("its keys are out of order, or outside it"));
    }
    Ok(AddedClip { clip: Arc::new(clip), keys: saved.keys.clone() })
}

fn read_playhead(pose: &manifest::Pose, character: &Character, added_clips: usize) -> Result<Playhead> {
    let time = within("the pose's time", pose.time, 0.0..=f32::MAX)?;
    match pose.base {
        PoseBase::Rest => Ok(Playhead::Rest),
        PoseBase::Bind => Ok(Playhead::Bind),
        PoseBase::RangeOfMotion => Ok(Playhead::At(ClipId::RangeOfMotion, time)),
        PoseBase::Clip(clip) if clip < character.clips.len() => Ok(Playhead::At(ClipId::File(clip), time)),
        PoseBase::AddedClip(clip) if clip < added_clips => Ok(Playhead::At(ClipId::Added(clip), time)),
        PoseBase::Clip(clip) | PoseBase::AddedClip(clip) => {
            Err(Error::invalid(format!("the character has no clip {clip}")))
        }
    }
}

fn read_stack(zip: &mut Reader, manifest: &Manifest, joints: &Joints, character: &Character) -> Result<LayerStack> {
    let mut layers: Vec<Layer> = Vec::new();
    for saved in &manifest.layers {
        if layers.iter().any(|layer| layer.name == saved.name) {
            return Err(Error::invalid(format!("two layers are named '{}'", saved.name)));
        }
        layers.push(
            read_layer(zip, saved, layers.is_empty(), joints, character).at(|| format!("layer '{}'", saved.name))?,
        );
    }
    match manifest.solo_layer.into_iter().chain([manifest.active_layer]).find(|&place| place >= layers.len()) {
        Some(place) => Err(Error::invalid(format!("there is no layer {place}: the project has {}", layers.len()))),
        None => Ok(LayerStack::of(layers, manifest.active_layer, manifest.solo_layer)),
    }
}

fn read_layer(
    zip: &mut Reader,
    saved: &manifest::Layer,
    is_base: bool,
    joints: &Joints,
    character: &Character,
) -> Result<Layer> {
    let surface = &character.surface;
    let (bare, most) = if is_base {
        (character.weights.clone(), f32::MAX)
    } else {
        (WeightTable::empty(surface.point_count()), MOST_COVER)
    };
    let mut layer = Layer::new(
        saved.name.clone(),
        decode_rows(&zip.entry(&saved.weights)?, surface, bare, most, |id| joints.get(id))?,
    );
    if let Some(entry) = &saved.masked {
        layer.masked = decode_field(&zip.entry(entry)?, surface)?;
    }
    layer.joints.extend(saved.joints.iter().map(|&id| joints.get(id)).collect::<Result<Vec<_>>>()?);
    layer.opacity = within("opacity", saved.opacity, 0.0..=1.0)?;
    (layer.visible, layer.locked, layer.mirror, layer.restricted) =
        (saved.visible, saved.locked, saved.mirror, saved.restricted);
    Ok(layer)
}

fn read_follow(zip: &mut Reader, saved: &manifest::Follow, joints: &Joints, subject: &Subject) -> Result<Arc<Follow>> {
    let mut points = |entry: &String| decode_field(&zip.entry(entry)?, &subject.character.surface).at(|| entry);
    let own_joints = saved.own_joints.iter().map(|&id| joints.get(id)).collect::<Result<_>>()?;
    let plan = FollowPlan {
        clothes: points(&saved.clothes)?,
        body: points(&saved.body)?,
        rigid_pieces: saved.rigid_pieces,
        own_joints,
    };
    Ok(subject.follow(plan, &Default::default())?.0)
}
