//! What the tests share.

#[cfg(all(feature = "gui", target_os = "linux"))]
pub mod desktop;
pub mod figures;
mod glb;
pub mod judges;
pub mod model;
pub mod packing;
mod patient;
pub mod remake;
pub mod scorer;
pub mod specification;

use std::path::{Path, PathBuf};
use std::process::Output;
use std::sync::OnceLock;

use glam::Vec3;
use serde_json::{Value, json};
use sinew::base::{PointId, least};
use sinew::document::{Document, Report, Script};
use sinew::weights::row;

pub use glb::Glb;
pub use model::{F32, Joint, Model, U8, U16, abc, grid};
pub use patient::{MALE, Patient, selected, vertices_where};

pub fn sample_glb() -> Vec<u8> {
    static GLB: OnceLock<Vec<u8>> = OnceLock::new();
    GLB.get_or_init(sinew::sample::glb).clone()
}

pub fn sample() -> Document {
    Document::from_bytes(sample_glb()).unwrap()
}

/// The folder of real characters. Without it, the tests that need them pass over their work.
pub fn corpus() -> Option<PathBuf> {
    let folder = std::env::var_os("SINEW_CORPUS").map(PathBuf::from);
    if folder.is_none() {
        eprintln!("skipped: SINEW_CORPUS is not set");
    }
    folder
}

pub fn script(steps: Value) -> Vec<u8> {
    json!({"version": 1, "steps": steps}).to_string().into_bytes()
}

pub fn try_run(document: &mut Document, steps: Value) -> sinew::base::Result<Vec<Report>> {
    Script::parse(&script(steps))?.run(document)
}

/// Runs script steps, and gives the last one's report.
#[track_caller]
pub fn run(document: &mut Document, steps: Value) -> Report {
    try_run(document, steps).unwrap().pop().unwrap()
}

/// A Draw step that reaches every point evenly, with `more` keys on top.
pub fn everywhere(joint: &str, more: Value) -> Value {
    let step = json!({"op": "draw", "joint": joint, "radius": 1e4, "falloff": "constant", "footprint": "sphere", "points": [[0, 0, 0]]});
    with(step, more)
}

pub fn with(mut object: Value, more: Value) -> Value {
    object.as_object_mut().unwrap().extend(more.as_object().unwrap().clone());
    object
}

/// The point nearest to a place of the bind pose.
pub fn point_at(document: &Document, place: impl Into<Vec3>) -> PointId {
    let (surface, place) = (&document.character().surface, place.into());
    least(surface.point_ids(), |&point| surface.position(point).distance(place)).unwrap()
}

pub fn weight(document: &Document, point: PointId, joint: &str) -> f32 {
    row::weight(document.weights().row(point), document.character().skeleton.find_joint(joint).unwrap())
}

pub fn weight_at(document: &Document, place: impl Into<Vec3>, joint: &str) -> f32 {
    weight(document, point_at(document, place), joint)
}

pub fn joint_position(document: &Document, joint: &str) -> Vec3 {
    let skeleton = &document.character().skeleton;
    document.stance().joint_position(skeleton, skeleton.find_joint(joint).unwrap())
}

/// Checks the weights of all joints, in their order, at a place.
#[track_caller]
pub fn assert_weights(document: &Document, place: [f32; 3], expected: &[f32]) {
    let row = document.weights().row(point_at(document, place));
    let found: Vec<f32> = document.character().skeleton.joint_ids().map(|joint| row::weight(row, joint)).collect();
    assert!(
        found.len() == expected.len() && found.iter().zip(expected).all(|(a, b)| (a - b).abs() < 1e-5),
        "{found:?} is not {expected:?}"
    );
}

pub fn exported(document: &Document) -> Glb {
    Glb::parse(&document.snapshot().to_glb().unwrap())
}

pub fn sinew() -> std::process::Command {
    std::process::Command::new(env!("CARGO_BIN_EXE_sinew"))
}

pub fn sinew_in(folder: &Path, arguments: &[&str]) -> Output {
    sinew().current_dir(folder).args(arguments).output().unwrap()
}

/// Checks that a run failed as bad input should, and gives its message.
#[track_caller]
pub fn complaint(output: &Output) -> String {
    let message = String::from_utf8_lossy(&output.stderr).into_owned();
    assert_eq!((output.status.code(), message.lines().count()), (Some(2), 1), "{message}");
    message
}
