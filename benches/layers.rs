//! What layers cost. `cargo bench --no-default-features --bench layers` runs it on the sample, or on the
//! character that `SINEW_BENCH` names.

use divan::Bencher;
use serde_json::{Value, json};
use sinew::document::{Command, Document, Script};

#[global_allocator]
static ALLOCATOR: divan::AllocProfiler = divan::AllocProfiler::system();

fn main() {
    divan::main();
}

fn command(step: Value) -> Command {
    let script = json!({"version": 1, "steps": [step]}).to_string();
    Script::parse(script.as_bytes()).expect("the step is sound").steps.remove(0)
}

fn open() -> Document {
    let path = std::env::var_os("SINEW_BENCH");
    path.map_or_else(Document::sample, |path| Document::open(path.as_ref())).expect("the character opens")
}

/// A mirrored sphere dab, with a radius of 3% of the character's size, beside its first joint.
fn dab(document: &Document, joint: usize, strength: f32, radius_share: f32) -> Command {
    let (character, first) = (document.character(), document.anatomy().first_joint().expect("it has joints"));
    let kin: Vec<_> = [first]
        .into_iter()
        .chain(document.anatomy().ancestors(first))
        .chain(document.anatomy().children(first))
        .take(3)
        .collect();
    command(json!({
        "op": "draw",
        "joint": character.skeleton.joint(kin[joint % kin.len()]).name,
        "strength": strength,
        "radius": radius_share * character.surface.size(),
        "footprint": "sphere",
        "points": [document.stance().joint_position(&character.skeleton, first) + glam::Vec3::X * 0.05 * character.surface.size()],
    }))
}

/// Every layer is painted where the dab falls, which is the worst case.
fn time_dab(bencher: Bencher, layers: usize, active: &str) {
    let mut document = open();
    let mut run = |make: &dyn Fn(&Document) -> Command| document.apply(&make(&document)).expect("the step runs");
    run(&|_| command(json!({"op": "options", "symmetry": true})));
    for layer in 1..=layers {
        run(&|_| command(json!({"op": "add_layer"})));
        run(&|document| dab(document, layer, 0.2, 0.08));
    }
    run(&|_| command(json!({"op": "select_layer", "name": active})));
    let (dab, undo) = (dab(&document, 0, 0.5, 0.03), Command::Undo {});
    bencher.bench_local(|| {
        assert!(document.apply(&dab).expect("the dab runs").changed_points > 0);
        document.apply(&undo)
    });
}

#[divan::bench(args = [1, 10], sample_count = 300)]
fn dab_on_the_top_layer(bencher: Bencher, layers: usize) {
    time_dab(bencher, layers, &format!("Layer {layers}"));
}

#[divan::bench(args = [1, 10], sample_count = 300)]
fn dab_on_the_base_beneath(bencher: Bencher, layers: usize) {
    time_dab(bencher, layers, "Base");
}

/// The allocation columns give an empty layer's memory, with its undo step.
#[divan::bench(sample_count = 10, sample_size = 1)]
fn add_an_empty_layer(bencher: Bencher) {
    let (mut document, add) = (open(), command(json!({"op": "add_layer"})));
    bencher.bench_local(|| document.apply(&add));
}
