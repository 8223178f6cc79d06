//! The Python scripts that scramble and score weights. They lie beside the one that `SINEW_COMPARE` names.

use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::Value;

pub struct Scorer(PathBuf);

impl Scorer {
    pub fn find() -> Option<Self> {
        let comparer = std::env::var_os("SINEW_COMPARE").map(PathBuf::from);
        if comparer.is_none() {
            eprintln!("skipped: SINEW_COMPARE is not set");
        }
        comparer.map(Self)
    }

    /// Writes a copy whose weights are noise over the same joints.
    pub fn scramble(&self, from: &Path, to: &Path) {
        self.run("scramble.py", [from.as_os_str(), to.as_os_str()]);
    }

    /// Writes a copy with every triangle cut in four, and its weights interpolated.
    pub fn densify(&self, from: &Path, vertices: usize, to: &Path) {
        self.run("densify.py", [from.as_os_str(), vertices.to_string().as_ref(), to.as_os_str()]);
    }

    /// The mean posed error in percent of the diagonal, after checking that nothing is unbound.
    #[track_caller]
    pub fn mean_error(&self, reference: &Path, candidate: &Path) -> f64 {
        let score: Value =
            serde_json::from_slice(&self.run("score.py", [reference.as_os_str(), candidate.as_os_str()])).unwrap();
        eprintln!("{}: {score}", reference.display());
        assert_eq!(score["unbound"], 0, "{}", reference.display());
        score["mean"].as_f64().unwrap()
    }

    fn run<const N: usize>(&self, script: &str, arguments: [&std::ffi::OsStr; N]) -> Vec<u8> {
        let output =
            Command::new("python3").arg("-B").arg(self.0.with_file_name(script)).args(arguments).output().unwrap();
        assert!(output.status.success(), "{script}: {}", String::from_utf8_lossy(&output.stderr));
        output.stdout
    }
}

/// Writes a character's file with other weights.
pub fn export(document: &sinew::document::Document, weights: &sinew::weights::WeightTable, to: &Path) {
    let subject = document.subject();
    let export = sinew::gltf::Export {
        source: &subject.source,
        character: &subject.character,
        weights,
        limit: 4,
        rewritten: &[],
        added_clip: None,
    };
    export.to_file(to, None).unwrap();
}
