//! What is too large is refused at once. Each case here would take gigabytes if it were not.

use std::io::{Cursor, Write};
use std::path::Path;

use serde_json::{Value, json};

use crate::support::*;

fn sheet() -> Model {
    let mut model = abc(&grid(2, 2), |_| vec![0.5, 0.5]);
    model.add_wave("Wave");
    model
}

/// Runs with 500 MB of data at most, where the system can enforce that.
#[track_caller]
fn assert_refused(folder: &Path, arguments: &str, cause: &str) {
    std::fs::write(folder.join("out.glb"), "old").unwrap();
    let line = format!("{arguments} -o out.glb");
    let output = match cfg!(target_os = "linux") {
        true => sinew_within(folder, "ulimit -d 500000; export RAYON_NUM_THREADS=2", &line),
        false => sinew_line(folder, &line),
    };
    let message = complaint(&output);
    assert!(message.contains(cause), "'{message}' does not say '{cause}'");
    assert_eq!(std::fs::read(folder.join("out.glb")).unwrap(), b"old");
}

fn repeat(list: &mut Value, item: usize, count: usize) {
    let items = list.as_array_mut().unwrap();
    items.extend(vec![items[item].clone(); count]);
}

#[test]
fn a_small_file_that_would_decode_to_too_much_is_refused() {
    type Change = fn(&mut Model);
    let cases: [(Change, &str); 7] = [
        (|model| model.json["accessors"][1]["count"] = json!(1e19), "over the limit of 20 million; mesh 'Sheet'"),
        (
            |model| model.json["accessors"][1] = json!({"componentType": F32, "type": "VEC3", "count": 19_000_000}),
            "its POSITION has no data",
        ),
        (
            |model| {
                model.json["accessors"][6] = json!({"componentType": F32, "type": "VEC4", "count": 50_000_000});
                repeat(&mut model.json["animations"][0]["channels"], 0, 10);
            },
            "its clips would decode to over the limit of 2 GiB",
        ),
        (
            |model| {
                repeat(&mut model.json["meshes"][0]["primitives"], 0, 3000);
                repeat(&mut model.json["nodes"], 3, 3000);
            },
            "its meshes would decode to over the limit of 2 GiB",
        ),
        (
            |model| {
                model.primitive(0)["targets"] = json!(vec![json!({}); 10_000]);
                repeat(&mut model.json["nodes"], 3, 10_000);
            },
            "its meshes would decode to over the limit of 2 GiB",
        ),
        (
            |model| {
                for _ in 0..6000 {
                    let joint = model.add_node(json!({}), Some(0));
                    let skin = model.push("skins", json!({"joints": [joint]}));
                    model.add_node(json!({"mesh": 0, "skin": skin}), None);
                }
            },
            "its skins, each with all the joints, would take over the limit of 2 GiB",
        ),
        (|model| model.json["buffers"] = json!([{"byteLength": 3e9}]), "its buffers are over the limit of 2 GiB"),
    ];
    let folder = tempfile::tempdir().unwrap();
    for (change, cause) in cases {
        let mut model = sheet();
        change(&mut model);
        std::fs::write(folder.path().join("in.glb"), model.glb()).unwrap();
        assert_refused(folder.path(), "export in.glb", cause);
    }
}

/// The files are holes on disk, past their first bytes.
#[cfg(unix)]
#[test]
fn a_large_file_is_refused_by_its_start() {
    const LENGTH: u32 = 1 << 30;
    let stretched = |mut bytes: Vec<u8>| {
        bytes[8..12].copy_from_slice(&LENGTH.to_le_bytes());
        bytes
    };
    let mut dense = sheet();
    dense.json["accessors"][1]["count"] = 20_000_001.into();
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("in.glb"), sheet().glb()).unwrap();
    for (start, length, arguments, cause) in [
        (sheet().glb(), 3 << 30, "export large", "the file is over the limit of 2 GiB"),
        (stretched(sheet().glb()), u64::from(LENGTH) - 1, "export large", "truncated"),
        (stretched(dense.glb()), LENGTH.into(), "export large", "20 million"),
        (
            stretched(sinew::gltf::container::assemble(b"{\"asset\"", &[])),
            LENGTH.into(),
            "export large",
            "JSON is broken",
        ),
        (b"Kaydara FBX Binary".to_vec(), LENGTH.into(), "export large", "FBX"),
        (sheet().glb(), LENGTH.into(), "apply in.glb large", "not a text file"),
        (Vec::new(), LENGTH.into(), "weights import in.glb large", "not a text file"),
    ] {
        let mut file = std::fs::File::create(folder.path().join("large")).unwrap();
        file.write_all(&start).and_then(|()| file.set_len(length)).unwrap();
        assert_refused(folder.path(), arguments, cause);
    }
}

#[test]
fn a_project_that_would_unpack_to_too_much_is_refused() {
    let folder = tempfile::tempdir().unwrap();
    for (claim, cause) in [(3_u32 << 30, "over the limit of 2 GiB"), (1 << 30, "over the limit of 32 times its size")] {
        let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
        zip.start_file("manifest.json", zip::write::SimpleFileOptions::default()).unwrap();
        zip.write_all(&[b' '; 1000]).unwrap();
        let mut bytes = zip.finish().unwrap().into_inner();
        let listing = bytes.windows(4).position(|four| four == b"PK\x01\x02").unwrap();
        bytes[listing + 24..][..4].copy_from_slice(&claim.to_le_bytes());
        std::fs::write(folder.path().join("in.sinew"), bytes).unwrap();
        assert_refused(folder.path(), "export in.sinew", cause);
    }
}

#[test]
fn a_chain_of_ten_thousand_joints_is_ordinary() {
    const JOINTS: usize = 10_000;
    let names: Vec<String> = (0..JOINTS).map(|joint| format!("link{joint}")).collect();
    let joint = |joint: usize| (names[joint].as_str(), joint.checked_sub(1), [0.0, joint as f32 / JOINTS as f32, 0.0]);
    let mut model = Model::new(&(0..JOINTS).map(joint).collect::<Vec<Joint>>());
    model.add_part("Rope", &grid(2, 20), |[_, y, _]| {
        [vec![0.0; (y * (JOINTS - 1) as f32) as usize], vec![1.0]].concat()
    });
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("in.glb"), model.glb()).unwrap();
    for arguments in [
        "info in.glb",
        "rom in.glb -o out.glb",
        "smooth in.glb -o out.sinew",
        "clean out.sinew -o out.gltf",
        "mirror in.glb -o out.glb",
        "fix in.glb -o out.glb",
        "bind in.glb -o out.glb",
        "weights export in.glb -o out.json",
        "weights import in.glb out.json -o out.glb",
        "transfer in.glb --from out.glb -o out.glb",
        "relink out.sinew in.glb -o out.sinew",
    ] {
        succeed(folder.path(), arguments);
    }
}
