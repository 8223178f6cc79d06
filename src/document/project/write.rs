//! Saves a snapshot as a project. A joint's id is its number in the skeleton.

use std::path::Path;

use super::archive::Writer;
use super::manifest::{self, Manifest, PoseBase};
use super::records::{encode_field, encode_joins, encode_parted, encode_rows};
use crate::base::{Error, JointId, Result, files};
use crate::document::{AddedClip, ClipId, Playhead, Snapshot};
use crate::weights::WeightTable;

pub fn write(snapshot: &Snapshot, path: &Path) -> Result<()> {
    let (state, character) = (&snapshot.state, &snapshot.state.subject.character);
    let (surface, options) = (&character.surface, &state.options);
    let mut zip = Writer::new();
    let joint = |joint: JointId| manifest::Joint {
        id: joint.0,
        name: character.skeleton.joint(joint).name.clone(),
        node: Some(character.skeleton.joint(joint).node.index()),
        locked: state.rules.is_locked(joint),
        deform: state.rules.deform[joint.index()],
        mirror: state.rules.partner(joint).map(|twin| twin.0),
    };
    let changed_parts = surface.parts.iter().zip(state.parts.iter()).filter(|(_, state)| **state != Default::default());
    let part = |(part, state): (&crate::surface::Part, &crate::surface::PartState)| manifest::Part {
        node: part.node.index(),
        primitive: part.primitive,
        hidden: state.hidden,
        locked: state.locked,
        ghost: state.ghost,
    };
    let mut add = |name: &str, bytes: Option<Vec<u8>>| {
        bytes.map(|bytes| zip.add(format!("{name}.bin"), &bytes, true)).transpose()
    };
    let selection = add("selection", state.selection.as_ref().map(|selection| encode_field(surface, selection)))?;
    let hidden = add("hidden", state.hidden.as_ref().map(|hidden| encode_field(surface, hidden)))?;
    let unsure = add("unsure", state.unsure.as_ref().map(|unsure| encode_field(surface, unsure)))?;
    let joins = add("joins", (!state.joins.is_empty()).then(|| encode_joins(surface, &state.joins)))?;
    let parted = add("parted", (!state.subject.parted.is_empty()).then(|| encode_parted(&state.subject.parted)))?;
    let manifest = Manifest {
        format: manifest::FORMAT.to_owned(),
        version: manifest::VERSION,
        source: add_source(&mut zip, snapshot, path)?,
        joints: character.skeleton.joint_ids().map(joint).collect(),
        rig_edits: Vec::new(),
        layers: (0..state.stack.layers().len())
            .map(|place| add_layer(&mut zip, snapshot, place))
            .collect::<Result<_>>()?,
        active_layer: state.stack.active(),
        solo_layer: state.stack.solo(),
        selection,
        hidden,
        unsure,
        joins,
        parted,
        rewrites_bad_weights: state.rewrites_bad_weights,
        motion: motion(snapshot),
        clips: state
            .added_clips
            .iter()
            .enumerate()
            .map(|(place, added)| add_clip(&mut zip, place, added))
            .collect::<Result<_>>()?,
        notes: state.remarks.notes.clone(),
        waivers: state.remarks.waivers.clone(),
        parts: changed_parts.map(part).collect(),
        options: manifest::Options {
            normalize: options.normalize,
            symmetry: options.symmetry,
            max_influences: options.max_influences,
            receiver: options.receiver.map(|joint| joint.0),
        },
        pose: pose(snapshot),
        active_joint: snapshot.view.active_joint.map(|joint| joint.0),
        camera: snapshot.view.camera,
    };
    let text = serde_json::to_vec_pretty(&manifest).map_err(|cause| Error::invalid(cause.to_string()))?;
    zip.add(manifest::ENTRY.to_owned(), &text, true)?;
    zip.save(path)
}

fn add_source(zip: &mut Writer, snapshot: &Snapshot, project: &Path) -> Result<manifest::Source> {
    let source = &snapshot.state.subject.source;
    let extension = if source.is_glb() { "glb" } else { "gltf" };
    let entry = zip.add(format!("source/character.{extension}"), source.bytes(), false)?;
    let file = |(number, (uri, bytes)): (usize, (&String, &std::sync::Arc<[u8]>))| {
        Ok(manifest::OutsideFile { uri: uri.clone(), entry: zip.add(format!("source/files/{number}"), bytes, false)? })
    };
    let files = source.outside_files().iter().enumerate().map(file).collect::<Result<_>>()?;
    let path = snapshot.state.subject.path.as_deref().and_then(|source| files::way_from(project, source));
    Ok(manifest::Source { name: snapshot.state.subject.name.clone(), entry, files, path })
}

fn add_layer(zip: &mut Writer, snapshot: &Snapshot, place: usize) -> Result<manifest::Layer> {
    let (layer, character) = (&snapshot.state.stack.layers()[place], &snapshot.state.subject.character);
    let bare = if place == 0 { character.weights.clone() } else { WeightTable::empty(character.surface.point_count()) };
    let weights =
        zip.add(format!("layers/{place}/weights.bin"), &encode_rows(&character.surface, &layer.rows, &bare), true)?;
    let add_follow = |plan: &crate::layers::FollowPlan| -> Result<manifest::Follow> {
        let mut add = |name: &str, points| {
            zip.add(format!("layers/{place}/{name}.bin"), &encode_field(&character.surface, points), true)
        };
        Ok(manifest::Follow {
            clothes: add("clothes", &plan.clothes)?,
            body: add("body", &plan.body)?,
            rigid_pieces: plan.rigid_pieces,
            own_joints: plan.own_joints.iter().map(|joint| joint.0).collect(),
        })
    };
    let follows = layer.follows.as_ref().map(|follow| &follow.plan).map(add_follow).transpose()?;
    let add_mask =
        || zip.add(format!("layers/{place}/masked.bin"), &encode_field(&character.surface, &layer.masked), true);
    Ok(manifest::Layer {
        name: layer.name.clone(),
        opacity: layer.opacity,
        visible: layer.visible,
        locked: layer.locked,
        mirror: layer.mirror,
        joints: layer.joints.iter().map(|joint| joint.0).collect(),
        restricted: layer.restricted,
        follows,
        weights,
        masked: (!layer.masked.is_zero()).then(add_mask).transpose()?,
    })
}

fn add_clip(zip: &mut Writer, place: usize, AddedClip { clip, keys }: &AddedClip) -> Result<manifest::Clip> {
    let channels = zip.add(format!("clips/{place}.bin"), &super::channels::encode(&clip.channels), true)?;
    Ok(manifest::Clip { name: clip.name.clone(), seconds: clip.seconds, keys: keys.clone(), channels })
}

fn motion(snapshot: &Snapshot) -> Vec<manifest::Motion> {
    let changed = snapshot.state.subject.anatomy.range_of_motion.extremes().filter_map(|(segment, extreme)| {
        let degrees = *snapshot.state.tuned_motion.as_ref()?.angles.get(&extreme.number)?;
        Some(manifest::Motion { segment: segment.label.to_owned(), label: extreme.label.to_owned(), degrees })
    });
    changed.collect()
}

fn pose(snapshot: &Snapshot) -> manifest::Pose {
    let (base, time) = match snapshot.playhead {
        Playhead::Rest => (PoseBase::Rest, 0.0),
        Playhead::Bind => (PoseBase::Bind, 0.0),
        Playhead::At(ClipId::RangeOfMotion, time) => (PoseBase::RangeOfMotion, time),
        Playhead::At(ClipId::File(clip), time) => (PoseBase::Clip(clip), time),
        Playhead::At(ClipId::Added(clip), time) => (PoseBase::AddedClip(clip), time),
    };
    let by_hand = &snapshot.state.hand_pose;
    let rotations = by_hand.rotations.iter().map(|(joint, &rotation)| manifest::Rotation { joint: joint.0, rotation });
    let translations =
        by_hand.translations.iter().map(|(joint, &offset)| manifest::Translation { joint: joint.0, offset });
    manifest::Pose {
        base,
        time,
        rotations: rotations.collect(),
        translations: translations.collect(),
        morphs: by_hand.morphs.clone(),
    }
}
