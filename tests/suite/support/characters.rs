//! The characters that several tests start from.

use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use sinew::document::Document;

use super::{Model, abc, grid, ramp, with_range_of_motion};

pub fn sample_glb() -> Vec<u8> {
    static GLB: OnceLock<Vec<u8>> = OnceLock::new();
    GLB.get_or_init(sinew::sample::glb).clone()
}

pub fn sample() -> Document {
    Document::from_bytes(sample_glb()).unwrap()
}

/// The sample, with its range of motion as a clip of its own.
pub fn animated() -> Document {
    let folder = tempfile::tempdir().unwrap();
    Document::open(&with_range_of_motion(&sample(), folder.path(), "a.glb")).unwrap()
}

/// A symmetric sheet whose two halves are triangulated differently.
pub fn winged(columns: u32) -> Model {
    let mut model = Model::new(&[
        ("body", None, [0.0, 0.5, 0.0]),
        ("arm.L", Some(0), [0.3, 0.5, 0.0]),
        ("tip.L", Some(1), [0.7, 0.5, 0.0]),
        ("arm.R", Some(0), [-0.3, 0.5, 0.0]),
        ("tip.R", Some(3), [-0.7, 0.5, 0.0]),
    ]);
    // Stretching the rows unevenly gives the diagonals a say in the blur.
    let mesh = grid(columns, columns / 2).moved(|[x, y, _]| [x, y + 0.2 * x * x * y, 0.1 * (5.0 * y).sin() * x.abs()]);
    model.add_part("Sheet", &mesh, |[x, ..]| {
        let mut weights = vec![0.0; 5];
        weights[if x.abs() < 0.27 { 0 } else { 1 + usize::from(x.abs() > 0.67) + 2 * usize::from(x < 0.0) }] = 1.0;
        weights
    });
    model
}

/// A body whose weights run from A to B, and a shirt before it that hangs far out at one end.
pub fn dressed() -> Model {
    let mut model = abc(&grid(20, 10), ramp);
    model.add_part(
        "Shirt",
        &grid(10, 4).moved(|[x, y, _]| [0.5 * x, 0.3 + 0.4 * y, if x > 0.9 { 0.6 } else { 0.02 }]),
        |_| vec![1.0],
    );
    model
}

/// The folder of real characters. Without it, the tests that need them pass over their work.
pub fn corpus() -> Option<PathBuf> {
    let folder = std::env::var_os("SINEW_CORPUS").map(PathBuf::from);
    if folder.is_none() {
        eprintln!("skipped: SINEW_CORPUS is not set");
    }
    folder
}

/// Every character in a folder and beneath it.
pub fn characters_in(folder: &Path) -> Vec<PathBuf> {
    let entries = std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let files = entries.flat_map(|path| if path.is_dir() { characters_in(&path) } else { vec![path] });
    files
        .filter(|path| {
            path.extension().is_some_and(|extension| ["glb", "gltf", "vrm"].iter().any(|known| extension == *known))
        })
        .collect()
}
