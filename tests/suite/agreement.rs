//! Posed vertices, held against the glTF specification and against Blender.

use std::path::{Path, PathBuf};

use glam::Vec3;
use serde_json::{Value, json};
use sinew::base::places::places;
use sinew::base::{Bounds, PartId};
use sinew::document::{ClipId, Document, Playhead};

use crate::support::judges::assert_as_valid;
use crate::support::specification::posed_vertices;
use crate::support::*;

/// As a share of the character's size.
const TOLERANCE: f32 = 1e-4;

/// The corners of all triangles, as they are posed.
fn drawn(document: &Document) -> Vec<Vec3> {
    let (surface, posed) = (&document.character().surface, document.posed());
    let of_part = |id: PartId| {
        let (part, posed) = (surface.part(id), &posed);
        part.indices
            .iter()
            .flatten()
            .map(move |&vertex| posed.position(surface.pools[part.pool].points[vertex as usize], id))
    };
    PartId::range(surface.parts.len()).flat_map(of_part).collect()
}

/// How far the vertex of either set that is furthest from the other lies from it. Blender numbers vertices anew.
fn gap(mut ours: Vec<Vec3>, mut theirs: Vec<Vec3>) -> f32 {
    for set in [&mut ours, &mut theirs] {
        set.sort_by_key(|place| place.to_array().map(f32::to_bits));
        set.dedup();
    }
    let one_way = |from: &[Vec3], to: &[Vec3]| {
        let tree = places(to.iter().map(|&place| (place, ())));
        let gap = |place: &Vec3| Vec3::from(*tree.nearest_neighbor(&place.to_array()).unwrap().geom()).distance(*place);
        from.iter().map(gap).max_by(f32::total_cmp).unwrap()
    };
    one_way(&ours, &theirs).max(one_way(&theirs, &ours)) / Bounds::of(ours.iter().copied()).diagonal()
}

fn plain_corpus() -> Vec<(String, Vec<u8>)> {
    let read = |path: &PathBuf| {
        let (name, document) = (path.file_name()?.display().to_string(), Document::open(path).unwrap());
        (!document.subject().source.is_compressed()).then(|| (name, glb_of(&document)))
    };
    corpus().iter().flat_map(|corpus| characters_in(corpus)).filter_map(|path| read(&path)).collect()
}

/// What each of the rigging commands writes. The last clip of each is the one to play.
fn outputs(folder: &Path) -> Vec<(String, Vec<u8>)> {
    let source = with_range_of_motion(&sample(), folder, "clips.glb");
    let body = bare(&skin_of(&sample())).glb();
    let mut cases = vec![("rigged sample", body, json!([{"op": "rig"}, {"op": "retarget", "file": source}]))];
    let edits = json!([
        {"op": "move_joint", "joint": "forearm.L", "head": [0.47, 1.27, -0.03], "mirror": true},
        {"op": "set_roll", "joint": "thigh.L", "degrees": 50},
        {"op": "add_joint", "name": "tail", "parent": "hips", "tail": [0, 0.9, -0.4]},
        {"op": "remove_joint", "joint": "spine"},
        {"op": "orient", "up": "y", "front": "x", "height": 3},
    ]);
    let driven = json!([{"op": "add_twist"}, {"op": "add_helper"}, {"op": "repose", "to": "t", "stance": 1}]);
    cases.extend(
        [("edited sample", edits), ("driven sample", driven)]
            .map(|(name, steps)| (name, std::fs::read(&source).unwrap(), steps)),
    );
    if let Some(corpus) = corpus() {
        let clips = corpus.join("rigify-clips/AnimationLibrary_Godot_Standard.gltf");
        let jog = json!({"op": "retarget", "file": clips, "clips": ["Jog_Fwd_Loop"]});
        let real = [
            ("unrigged-human-a-pose.glb", json!([{"op": "rig"}, {"op": "add_twist"}, jog])),
            ("unrigged-human.glb", json!([{"op": "rig"}, jog])),
            ("knight.glb", json!([jog])),
            ("cesium-man.glb", json!([{"op": "repose", "to": "t"}, jog])),
            ("sintel.glb", json!([{"op": "repose", "to": "a"}, {"op": "add_helper"}, jog])),
        ];
        cases.extend(real.map(|(name, steps)| (name, std::fs::read(corpus.join(name)).unwrap(), steps)));
    }
    let make = |(name, bytes, steps): (&str, Vec<u8>, Value)| {
        let mut document = Document::from_bytes(bytes.clone()).unwrap();
        run(&mut document, steps);
        let output = glb_of(&document);
        assert_as_valid(&bytes, &output);
        (format!("output of {name}"), output)
    };
    cases.into_iter().map(make).collect()
}

#[test]
fn every_file_poses_as_the_specification_says() {
    let folder = tempfile::tempdir().unwrap();
    for (name, bytes) in outputs(folder.path()).into_iter().chain(plain_corpus()) {
        let (file, mut document) = (Glb::parse(&bytes), Document::from_bytes(bytes).unwrap());
        let clips = &document.character().clips;
        let moments = [(0, 0.37), (clips.len().saturating_sub(1), 0.81)];
        let moments = moments.map(|(clip, share)| Some((clip, share * clips.get(clip)?.seconds)));
        for moment in [None].into_iter().chain(moments.into_iter().flatten().map(Some)) {
            document.seek(moment.map_or(Playhead::Rest, |(clip, time)| Playhead::At(ClipId::File(clip), time)));
            let theirs = posed_vertices(&file, moment.map(|(clip, time)| (clip, time.into())));
            let gap = gap(drawn(&document), theirs.iter().map(|place| place.as_vec3()).collect());
            println!("{name} at {moment:?}: {gap:.1e}");
            assert!(gap < TOLERANCE, "{name} at {moment:?}: {gap}");
        }
    }
}

/// Blender blends keys otherwise than glTF does, so it is asked at a key that most channels have.
#[test]
#[ignore = "needs Blender: run tests/blender/run"]
fn blender_poses_what_the_rigging_commands_write_as_sinew_does() {
    let folder = tempfile::tempdir().unwrap();
    let (mut jobs, mut expected) = (Vec::new(), Vec::new());
    for (number, (name, bytes)) in outputs(folder.path()).into_iter().enumerate() {
        let mut model = Model::parse(&bytes);
        model.json["animations"] = json!([model.json["animations"].as_array().unwrap().last()]);
        let (bytes, path) = (model.glb(), folder.path().join(format!("{number}.glb")));
        std::fs::write(&path, &bytes).unwrap();
        let mut document = Document::from_bytes(bytes).unwrap();
        let times = document.character().clips[0].key_times();
        let channels = &document.character().clips[0].channels;
        let keyed = |time: &&f32| channels.iter().filter(|channel| channel.times.contains(time)).count();
        let time = *times[times.len() / 3..times.len() / 2].iter().max_by_key(keyed).unwrap();
        document.seek(Playhead::At(ClipId::File(0), time));
        jobs.push(json!({"file": path, "time": time, "output": path.with_extension("f32")}));
        expected.push((name, drawn(&document), path.with_extension("f32")));
    }
    let script = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/blender/posed_vertices.py");
    let python = std::env::var_os("BLENDER_PYTHON").unwrap_or("python3".into());
    let output =
        std::process::Command::new(python).arg("-B").arg(script).arg(json!(jobs).to_string()).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    let measure = |(name, ours, path): (String, Vec<Vec3>, PathBuf)| {
        let gap = gap(ours, bytemuck::pod_collect_to_vec(&std::fs::read(path).unwrap()));
        println!("{name}: {gap:.1e}");
        gap
    };
    assert!(expected.into_iter().map(measure).max_by(f32::total_cmp).unwrap() < TOLERANCE);
}
