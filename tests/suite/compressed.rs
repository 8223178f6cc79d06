//! meshopt, Draco and quantized attributes, in and out.

use glam::{Mat4, Vec3};
use serde_json::{Value, json};
use sinew::base::PartId;
use sinew::document::Document;

use crate::support::judges::{assert_as_valid, assert_nothing_new, validator_findings};
use crate::support::packing::{DRACO, EXT_MESHOPT, KHR_MESHOPT};
use crate::support::*;

fn ramped() -> Model {
    let mut model =
        abc(&grid(16, 8), |[x, y, _]| vec![(1.0 - x) / 2.0, (1.0 + x) * (1.0 - y) / 2.0, (1.0 + x) * y / 2.0]);
    model.add_wave("Wave");
    model
}

fn dab() -> Value {
    everywhere("C", json!({"weight": 0.5, "radius": 0.3, "points": [[-1, 0, 0]]}))
}

fn painted(bytes: Vec<u8>, steps: Value) -> Vec<u8> {
    let mut document = Document::from_bytes(bytes).unwrap();
    assert!(run(&mut document, steps).changed_points > 0);
    glb_of(&document)
}

/// How far the posed points of one lie from those of the other, at most, matched by their bind positions.
fn posed_gap(mut one: Document, mut other: Document, pose: Value) -> f32 {
    [&mut one, &mut other].into_iter().for_each(|document| drop(run(document, json!([pose]))));
    let (ours, theirs) = (one.posed(), other.posed());
    let gap = |point| {
        let twin = point_at(&other, ours.surface.position(point));
        ours.position(point, PartId(0)).distance(theirs.position(twin, PartId(0)))
    };
    ours.surface.point_ids().map(gap).fold(0.0, f32::max)
}

fn waving() -> Value {
    json!({"op": "pose", "clip": "Wave", "time": 0.4})
}

#[test]
fn meshopt_reads_and_writes_the_values_of_the_plain_file() {
    let plain = Glb::parse(&painted(ramped().glb(), json!([dab()])));
    for (extension, header) in [(EXT_MESHOPT, 0xa0), (KHR_MESHOPT, 0xa1)] {
        let packed = ramped().meshopt(extension);
        assert_eq!(posed_gap(packed.open(), ramped().open(), waving()), 0.0);
        assert!(glb_of(&packed.open()) == packed.glb());
        let bytes = painted(packed.glb(), json!([dab()]));
        assert_as_valid(&packed.glb(), &bytes);
        let (before, after) = (Glb::parse(&packed.glb()), Glb::parse(&bytes));
        assert_eq!(after.without_meshopt().weights(0), plain.weights(0));
        assert_eq!(after.without_meshopt().all_but_weights(), before.without_meshopt().all_but_weights());
        let weights = &after.json["bufferViews"][3]["extensions"][extension];
        assert_eq!(after.binary[weights["byteOffset"].as_u64().unwrap() as usize], header);
        assert!(after.binary.len() < before.binary.len() * 11 / 10);
    }
}

#[test]
fn data_that_meshopt_has_no_room_for_is_compressed_too_and_added_once() {
    let mut model = ramped();
    model.add_part("Far", &grid(16, 8).moved(|[x, y, _]| [x, y, 9.0]), |_| vec![1.0]);
    for name in ["JOINTS_0", "WEIGHTS_0"] {
        model.primitive(1)["attributes"][name] = model.primitive(0)["attributes"][name].clone();
    }
    let packed = model.meshopt(EXT_MESHOPT);
    let once = painted(packed.glb(), json!([dab()]));
    assert_as_valid(&packed.glb(), &once);
    let (after, plain) = (Glb::parse(&once), Glb::parse(&painted(model.glb(), json!([dab()]))));
    assert!(after.json["bufferViews"].as_array().unwrap().iter().all(|view| view["buffer"] == 1));
    assert!((0..2).all(|mesh| after.without_meshopt().weights(mesh) == plain.weights(mesh)));

    let folder = tempfile::tempdir().unwrap();
    let with_clip = |bytes: Vec<u8>| {
        std::fs::read(with_range_of_motion(&Document::from_bytes(bytes).unwrap(), folder.path(), "out.glb")).unwrap()
    };
    let first = with_clip(once);
    assert!(with_clip(first.clone()) == first);
}

#[test]
fn each_meshopt_filter_is_undone_and_survives_an_edit() {
    let mut model = ramped();
    let (places, turn) = (grid(16, 8).positions, [0.0, 0.6, 0.0, 0.8]);
    let exponents = meshopt::encode_filter_exp(&places, 20, meshopt::EncodeExpMode::Separate);
    let normals = meshopt::encode_filter_oct::<i8>(&vec![[0.0, 0.6, -0.8, 0.0]; places.len()], 8);
    let colours = meshopt::encode_filter_color::<u8>(&vec![[1.0, 0.2, 0.6, 1.0]; places.len()], 8);
    let keys = meshopt::encode_filter_quat(&[[0.0, 0.0, 0.0, 1.0], turn], 16);
    let mut filters = Vec::new();
    let mut add = |bytes: &[u8], filter, component: u32, shape, count: usize| {
        let view = model.view(bytes);
        model.json["bufferViews"][view]["byteStride"] = (bytes.len() / count).into();
        filters.push((view, filter));
        let accessor = json!({"bufferView": view, "componentType": component, "type": shape, "count": count});
        model.push("accessors", with(accessor, json!({"normalized": component != F32})))
    };
    let attributes = json!({
        "POSITION": add(bytemuck::cast_slice(&exponents), "EXPONENTIAL", F32, "VEC3", places.len()),
        "NORMAL": add(bytemuck::cast_slice(&normals), "OCTAHEDRAL", 5120, "VEC3", places.len()),
        "COLOR_0": add(bytemuck::cast_slice(&colours), "COLOR", U8, "VEC4", places.len()),
    });
    let output = add(bytemuck::cast_slice(&keys), "QUATERNION", 5122, "VEC4", 2);
    model.json["animations"][0]["samplers"][0]["output"] = output.into();
    model.primitive(0)["attributes"] = with(model.primitive(0)["attributes"].clone(), attributes);
    let mut packed = model.meshopt(KHR_MESHOPT);
    for (view, filter) in filters {
        packed.json["bufferViews"][view]["extensions"][KHR_MESHOPT]["filter"] = filter.into();
    }
    for bytes in [packed.glb(), painted(packed.glb(), json!([dab()]))] {
        let document = Document::from_bytes(bytes).unwrap();
        let (character, pool) = (document.character(), &document.character().surface.pools[0]);
        let read = pool.points.iter().map(|&point| character.surface.position(point));
        assert!(read.zip(&places).all(|(read, &place)| read.abs_diff_eq(place.into(), 1e-5)));
        assert!(pool.normals[0].abs_diff_eq(Vec3::new(0.0, 0.6, -0.8), 0.02));
        assert!(pool.colours[0].iter().zip([255, 51, 153, 255]).all(|(read, given)| read.abs_diff(given) <= 2));
        assert!(character.clips[0].channels[0].values[4..].iter().zip(turn).all(|(a, b)| (a - b).abs() < 1e-3));
    }
}

#[test]
fn a_plain_fallback_of_meshopt_data_is_kept_in_step_or_else_given_up() {
    let (folder, mut packed) = (tempfile::tempdir().unwrap(), ramped().meshopt(EXT_MESHOPT));
    packed.json.as_object_mut().unwrap().remove("extensionsRequired");
    packed.json["buffers"][1]["uri"] = "fallback.bin".into();
    std::fs::write(folder.path().join("hero.glb"), packed.glb()).unwrap();
    let (plain, fallback) = (Glb::parse(&painted(ramped().glb(), json!([dab()]))), folder.path().join("fallback.bin"));
    for has_fallback in [false, true] {
        if has_fallback {
            std::fs::write(&fallback, ramped().binary).unwrap();
        }
        let mut document = Document::open(&folder.path().join("hero.glb")).unwrap();
        run(&mut document, json!([dab()]));
        let after = exported(&document);
        assert_eq!(after.without_meshopt().weights(0), plain.weights(0));
        assert_eq!(after.json.get("extensionsRequired").is_none(), has_fallback);
        assert!(!has_fallback || after.weights(0) == plain.weights(0));
    }
}

#[test]
fn draco_poses_like_the_plain_file_even_with_stale_counts_or_no_indices() {
    let changes: [fn(&mut Model); 4] = [
        |_| (),
        |model| model.attribute_accessor(0, "POSITION")["count"] = 100.into(),
        |model| drop(model.primitive(0).as_object_mut().unwrap().remove("indices")),
        |model| model.primitive(0)["mode"] = 5.into(),
    ];
    for change in changes {
        let mut packed = ramped().draco(0);
        change(&mut packed);
        assert!(posed_gap(packed.open(), ramped().open(), waving()) < 0.01);
        assert!(glb_of(&packed.open()) == packed.glb());
        let after = Document::from_bytes(painted(packed.glb(), json!([dab()]))).unwrap();
        assert_eq!(after.character().surface.triangles, packed.open().character().surface.triangles);
        assert_eq!(after.character().surface.triangles.len(), 256);
    }
}

#[test]
fn only_an_edited_draco_primitive_is_written_plain_and_that_is_said() {
    let mut model = ramped();
    model.add_part("Far", &grid(4, 2).moved(|[x, y, _]| [x, y, 9.0]), |_| vec![0.3, 0.7]);
    let (packed, folder) = (model.draco(0).draco(1), tempfile::tempdir().unwrap());
    let path = folder.path().join("out.glb");
    for (step, compressed) in [(dab(), [false, true]), (everywhere("C", json!({"weight": 0.1})), [false, false])] {
        let mut document = packed.open();
        run(&mut document, json!([step]));
        let warnings = document.snapshot().export(&path).unwrap().warnings;
        assert!(warnings[0].contains("Draco compression is taken off"), "{warnings:?}");
        assert_as_valid(&packed.glb(), &std::fs::read(&path).unwrap());
        let (after, reopened) = (Glb::read(&path), Document::open(&path).unwrap());
        let is_compressed = |mesh: usize| after.json["meshes"][mesh]["primitives"][0]["extensions"][DRACO].is_object();
        assert_eq!([is_compressed(0), is_compressed(1)], compressed);
        assert_eq!(after.json.get("extensionsRequired").is_some(), compressed[1]);
        assert!(posed_gap(reopened, document, waving()) < 1e-6);
    }
    assert!(packed.open().snapshot().export_with_range_of_motion(&path).unwrap().warnings.is_empty());
    assert_eq!(Glb::read(&path).json["meshes"], packed.json["meshes"]);
}

#[test]
fn quantized_positions_are_placed_by_their_inverse_bind_matrices() {
    let mut model = ramped();
    let stored = grid(16, 8).positions.into_iter().flat_map(|[x, y, _]| [8.0 * (x + 1.0), 8.0 * y, 0.0, 0.0]);
    let positions = model.accessor(&stored.collect::<Vec<_>>(), "VEC4", U16);
    let view = model.json["accessors"][positions]["bufferView"].as_u64().unwrap() as usize;
    model.json["bufferViews"][view]["byteStride"] = 8.into();
    let accessor = &mut model.json["accessors"][positions];
    *accessor = with(accessor.clone(), json!({"type": "VEC3", "min": [0, 0, 0], "max": [16, 8, 0]}));
    model.primitive(0)["attributes"]["POSITION"] = positions.into();
    let scene_from_stored = Mat4::from_translation(-Vec3::X) * Mat4::from_scale(Vec3::splat(0.125));
    let matrix = |x: f32| (Mat4::from_translation(Vec3::new(-x, -0.5, 0.0)) * scene_from_stored).to_cols_array();
    model.json["skins"][0]["inverseBindMatrices"] =
        model.accessor([-1.0, 0.0, 0.6].map(matrix).as_flattened(), "MAT4", F32).into();
    model.require("KHR_mesh_quantization");
    assert!(posed_gap(model.open(), ramped().open(), waving()) < 1e-6);
    let after = painted(model.glb(), json!([dab()]));
    assert_as_valid(&model.glb(), &after);
    assert_eq!(Glb::parse(&after).all_but_weights(), Glb::parse(&model.glb()).all_but_weights());
}

#[test]
fn damaged_compressed_data_is_refused_with_its_place() {
    let packing = format!("/bufferViews/1/extensions/{EXT_MESHOPT}");
    let draco = format!("/meshes/0/primitives/0/extensions/{DRACO}");
    for (is_draco, pointer, value, cause) in [
        (false, format!("{packing}/byteLength"), json!(40), "buffer view 1: its meshopt data is damaged"),
        (false, format!("{packing}/count"), json!(100_000_000), "does not hold 100000000 elements"),
        (false, format!("{packing}/count"), json!(1e15), "meshopt data would decode to over the limit of 2 GiB"),
        (false, format!("{packing}/byteStride"), json!(300), "cannot hold 153 elements of 300 bytes"),
        (false, format!("{packing}/buffer"), json!(1), "past the 0 of buffer 1"),
        (false, format!("{packing}/mode"), json!("ZIP"), "'ZIP' is not a meshopt mode"),
        (true, format!("{draco}/bufferView"), json!(0), "mesh 'Sheet', primitive 0: its Draco data is damaged"),
        (true, format!("{draco}/attributes/WEIGHTS_0"), json!(9), "no attribute 9 for WEIGHTS_0"),
        (true, format!("{draco}/attributes/WEIGHTS_0"), json!(0), "WEIGHTS_0: it is VEC4, and its Draco data has 3"),
        (true, "/accessors/1/count".to_owned(), json!(3e7), "20 million"),
    ] {
        let mut model = if is_draco { ramped().draco(0) } else { ramped().meshopt(EXT_MESHOPT) };
        *model.json.pointer_mut(&pointer).unwrap() = value;
        let message = Document::from_bytes(model.glb()).err().expect(cause).to_string();
        assert!(message.contains(cause), "{message}");
    }
}

#[test]
fn the_draco_cesium_man_poses_like_the_plain_one_and_exports_validly() {
    let Some(corpus) = corpus() else { return };
    let path = corpus.join("cesium-man-draco/CesiumMan.gltf");
    let [packed, plain] = [&path, &corpus.join("cesium-man.glb")].map(|path| Document::open(path).unwrap());
    let size = plain.character().surface.size();
    let gap = posed_gap(packed, plain, json!({"op": "pose", "clip": "clip0", "time": 0.7}));
    assert!(gap < 2e-3 * size, "{gap}");

    let (mut document, folder) = (Document::open(&path).unwrap(), tempfile::tempdir().unwrap());
    assert!(run(&mut document, json!([{"op": "blur", "radius": 0.3, "points": [[0, 1, 0]]}])).changed_points > 0);
    for name in ["out.glb", "out.gltf"] {
        document.snapshot().export(&folder.path().join(name)).unwrap();
        assert_nothing_new(&validator_findings(&path), &folder.path().join(name));
    }
}

#[test]
fn the_meshopt_avatar_stays_small_and_keeps_its_other_attributes() {
    let Some(corpus) = corpus() else { return };
    let original = std::fs::read(corpus.join("avatar-meshopt.glb")).unwrap();
    let steps = json!([{"op": "options", "max_influences": 8}, everywhere("Head", json!({"weight": 0.2}))]);
    let edited = painted(original.clone(), steps);
    assert!(edited.len() <= original.len() * 11 / 10, "{} from {}", edited.len(), original.len());
    assert_as_valid(&original, &edited);
    let [before, after] = [original, edited].map(|bytes| Glb::parse(&bytes).without_meshopt());
    assert_as_valid(&Model::from(before.clone()).glb(), &Model::from(after.clone()).glb());
    for (mesh, entry) in before.json["meshes"].as_array().unwrap().iter().enumerate() {
        let (old, new) = (&entry["primitives"][0], &after.json["meshes"][mesh]["primitives"][0]);
        assert!((&old["indices"], &old["targets"]) == (&new["indices"], &new["targets"]));
        let targets = old["targets"].as_array().into_iter().flatten().step_by(8);
        let morphs = targets.flat_map(|target| target.as_object().unwrap().values());
        let attributes = ["POSITION", "NORMAL", "TEXCOORD_0"].map(|name| &old["attributes"][name]);
        assert!(morphs.chain(attributes).chain([&old["indices"]]).all(|it| before.stored(it) == after.stored(it)));
    }
}

#[test]
fn replacing_the_range_of_motion_keeps_the_keys_that_are_baked_with_it() {
    let (folder, mut model) = (tempfile::tempdir().unwrap(), Model::parse(&sample_glb()));
    let path = folder.path().join("rom.glb");
    let hand = Glb::parse(&sample_glb()).node("hand.L");
    model.add_clip("Wave", hand, "rotation", "VEC4", &[0.0, 0.0, 0.0, 1.0, 1.0, 0.0, 0.0, 0.0]);
    let mut document = model.open();
    run(&mut document, json!([{"op": "add_twist"}]));
    // As if another program had written the clip.
    let drop_baked_keys = |file: &mut Value| file["animations"][0]["channels"].as_array_mut().unwrap().truncate(1);
    let mut model = Model::from(exported(&document));
    drop_baked_keys(&mut model.json);
    let packed = model.meshopt(EXT_MESHOPT).open();
    packed.snapshot().export_with_range_of_motion(&path).unwrap();
    let Glb { mut json, binary } = Glb::read(&path);
    drop_baked_keys(&mut json);
    let again = Model { json, binary }.open();
    again.snapshot().export_with_range_of_motion(&path).unwrap();
    let clips = Document::open(&path).unwrap().character().clips.clone();
    assert!(clips.len() == 2 && clips[0].channels.len() > 1);
}
