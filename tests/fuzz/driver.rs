//! Runs the target that `SINEW_FUZZ` names under libFuzzer. Start it with `tests/fuzz/run`.
#![no_main]

mod mutate;
mod seeds;
mod targets;

#[allow(dead_code, reason = "the test suite uses the rest")]
#[path = "../suite/support"]
mod support {
    pub mod glb;
    pub mod model;
    pub mod packing;
}

use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use mutate::{Mutator, Random};
use serde_json::{Value, json};
use targets::{TARGETS, Target};

static TARGET: LazyLock<&Target> = LazyLock::new(|| {
    let name = std::env::var("SINEW_FUZZ").unwrap_or_default();
    TARGETS.iter().find(|target| target.name == name).expect("SINEW_FUZZ must name a target")
});

libfuzzer_sys::fuzz_target!(init: write_seeds(), |input: &[u8]| {
    (TARGET.run)(input);
});

libfuzzer_sys::fuzz_mutator!(|data: &mut [u8], size: usize, most: usize, seed: u32| {
    let mut mutator = Mutator { random: Random(seed.into()), focus: TARGET.focus, scramble };
    let changed = mutator.mutate(&data[..size]);
    let length = changed.len().min(most);
    data[..length].copy_from_slice(&changed[..length]);
    length
});

/// libFuzzer's own changes, which use the values that it has seen compared.
fn scramble(bytes: &mut Vec<u8>, _: &mut Random) {
    let (size, most) = (bytes.len(), bytes.len() + 64);
    bytes.resize(most, 0);
    let length = libfuzzer_sys::fuzzer_mutate(bytes, size, most);
    bytes.truncate(length);
}

fn write_seeds() {
    let Some(folder) = std::env::var_os("SINEW_SEEDS").map(PathBuf::from) else { return };
    let mut seeds = (TARGET.seeds)();
    if TARGET.name == "script" {
        let steps = steps_under(&Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/suite"));
        seeds.extend(steps.chunks(3).map(|steps| json!({"version": 1, "steps": steps}).to_string().into_bytes()));
    }
    for (number, seed) in seeds.iter().enumerate() {
        std::fs::write(folder.join(format!("seed-{number}")), seed).unwrap();
    }
}

/// The steps that the tests spell out, which between them use every command.
fn steps_under(path: &Path) -> Vec<Value> {
    if let Ok(entries) = path.read_dir() {
        return entries.flatten().flat_map(|entry| steps_under(&entry.path())).collect();
    }
    let text = std::fs::read_to_string(path).unwrap_or_default();
    let step_at = |start: usize| serde_json::Deserializer::from_str(&text[start..]).into_iter::<Value>().next()?.ok();
    text.match_indices("{\"op\"").filter_map(|(start, _)| step_at(start)).collect()
}
