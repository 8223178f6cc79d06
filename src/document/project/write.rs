//! Saves a snapshot as a project. A joint's id is its number in the skeleton.

use std::path::Path;

use super::archive::Writer;
use super::manifest::{self, Manifest, PoseBase};
use super::records::{encode_field, encode_rows};
use crate::base::{Error, JointId, Result};
use crate::document::{ClipId, Playhead, Snapshot};
use crate::weights::WeightTable;

pub fn write(snapshot: &Snapshot, path: &Path) -> Result<()> {
    let (state, character) = (&snapshot.state, &snapshot.subject.character);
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
    let selection = state
        .selection
        .as_ref()
        .map(|selection| zip.add("selection.bin".to_owned(), &encode_field(surface, selection), true));
    let manifest = Manifest {
        format: manifest::FORMAT.to_owned(),
        version: manifest::VERSION,
        source: add_source(&mut zip, snapshot)?,
        joints: character.skeleton.joint_ids().map(joint).collect(),
        rig_edits: Vec::new(),
        layers: (0..state.stack.layers().len())
            .map(|place| add_layer(&mut zip, snapshot, place))
            .collect::<Result<_>>()?,
        active_layer: state.stack.active(),
        solo_layer: state.stack.solo(),
        selection: selection.transpose()?,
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

fn add_source(zip: &mut Writer, snapshot: &Snapshot) -> Result<manifest::Source> {
    let source = &snapshot.subject.source;
    let extension = if source.is_glb() { "glb" } else { "gltf" };
    let entry = zip.add(format!("source/character.{extension}"), source.bytes(), false)?;
    let file = |(number, (uri, bytes)): (usize, (&String, &std::sync::Arc<[u8]>))| {
        Ok(manifest::OutsideFile { uri: uri.clone(), entry: zip.add(format!("source/files/{number}"), bytes, false)? })
    };
    let files = source.outside_files().iter().enumerate().map(file).collect::<Result<_>>()?;
    Ok(manifest::Source { name: snapshot.subject.name.clone(), entry, files })
}

fn add_layer(zip: &mut Writer, snapshot: &Snapshot, place: usize) -> Result<manifest::Layer> {
    let (layer, character) = (&snapshot.state.stack.layers()[place], &snapshot.subject.character);
    let bare = if place == 0 { character.weights.clone() } else { WeightTable::empty(character.surface.point_count()) };
    let weights =
        zip.add(format!("layers/{place}/weights.bin"), &encode_rows(&character.surface, &layer.rows, &bare), true)?;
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
        weights,
        masked: (!layer.masked.is_zero()).then(add_mask).transpose()?,
    })
}

fn pose(snapshot: &Snapshot) -> manifest::Pose {
    let (base, time) = match snapshot.playhead {
        Playhead::Rest => (PoseBase::Rest, 0.0),
        Playhead::Bind => (PoseBase::Bind, 0.0),
        Playhead::At(ClipId::RangeOfMotion, time) => (PoseBase::RangeOfMotion, time),
        Playhead::At(ClipId::File(clip), time) => (PoseBase::Clip(clip), time),
    };
    let rotations =
        snapshot.state.rotations.iter().map(|(joint, &rotation)| manifest::Rotation { joint: joint.0, rotation });
    manifest::Pose { base, time, rotations: rotations.collect() }
}
