//! Programs of others that judge what sinew writes.

use std::collections::BTreeMap;
use std::path::Path;
use std::process::Command;

/// How often the Khronos validator gives each error and warning.
pub fn validator_findings(file: &Path) -> BTreeMap<String, usize> {
    let script = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/validate.cjs");
    let output = Command::new("node").arg(script).arg(file).output().expect("node is needed: use tests/run");
    assert!(
        output.status.success(),
        "the validator did not run; use tests/run: {}",
        String::from_utf8_lossy(&output.stderr)
    );
    let mut counts = BTreeMap::new();
    String::from_utf8(output.stdout).unwrap().lines().for_each(|code| *counts.entry(code.to_owned()).or_default() += 1);
    counts
}

#[track_caller]
pub fn assert_nothing_new(before: &BTreeMap<String, usize>, after: &Path) {
    for (code, count) in validator_findings(after) {
        assert!(count <= before.get(&code).copied().unwrap_or(0), "{}: {code}, {count} times", after.display());
    }
}

#[track_caller]
pub fn assert_as_valid(before: &[u8], after: &[u8]) {
    let folder = tempfile::tempdir().unwrap();
    let [old, new] = [("before.glb", before), ("after.glb", after)].map(|(name, bytes)| {
        std::fs::write(folder.path().join(name), bytes).unwrap();
        folder.path().join(name)
    });
    assert_nothing_new(&validator_findings(&old), &new);
}

/// Asks the Python script that `SINEW_COMPARE` names, if any, whether only weights differ.
#[track_caller]
pub fn assert_comparer_agrees(before: &Path, after: &Path) {
    if let Some(comparer) = std::env::var_os("SINEW_COMPARE") {
        let output = Command::new("python3").arg("-B").arg(comparer).args([before, after]).output().unwrap();
        assert!(output.status.success(), "{}: {output:?}", before.display());
    }
}
