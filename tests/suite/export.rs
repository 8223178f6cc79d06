//! An export changes weights and nothing else.

use glam::{Mat4, Vec3};
use serde_json::{Value, json};
use sinew::document::Document;

use crate::support::judges::assert_as_valid;
use crate::support::*;

fn plain() -> Model {
    abc(&grid(4, 2), |_| vec![0.2, 0.8])
}

fn dab(joint: &str, weight: f32) -> Value {
    everywhere(joint, json!({"weight": weight, "radius": 0.1, "points": [[-1, 0, 0]]}))
}

/// Runs steps and exports, checking that the validator finds nothing new.
#[track_caller]
fn after(model: &Model, steps: Value) -> Glb {
    let mut document = model.open();
    run(&mut document, steps);
    let folder = tempfile::tempdir().unwrap();
    document.snapshot().export(&folder.path().join("out.glb")).unwrap();
    let bytes = std::fs::read(folder.path().join("out.glb")).unwrap();
    assert_as_valid(&model.glb(), &bytes);
    Glb::parse(&bytes)
}

#[test]
fn a_stroke_changes_only_the_bytes_of_its_vertices() {
    let mut model = plain();
    model.json["extensions"] = json!({"ACME_thing": {"big": 18_446_744_073_709_551_615_u64, "small": 1e-300}});
    model.json["extensionsUsed"] = json!(["ACME_thing"]);
    let (before, after) = (Glb::parse(&model.glb()), after(&model, json!([dab("C", 0.5)])));
    assert_eq!(after.json, before.json);
    assert!(before.binary.iter().zip(&after.binary).filter(|(old, new)| old != new).count() <= 4 + 16);
    let first = |name: &str| after.stored(&after.attributes(0)[name]).remove(0);
    assert_eq!(
        (first("JOINTS_0"), first("WEIGHTS_0")),
        (vec![2.0, 1.0, 0.0, 0.0], [0.5_f32, 0.4, 0.1, 0.0].map(f64::from).to_vec())
    );
}

#[test]
fn integer_weights_keep_their_type_and_sum_exactly() {
    for (component, unit) in [(U8, 255.0), (U16, 65_535.0)] {
        let mut model = plain();
        let weights = model.accessor(&[unit / 5.0, unit * 0.8, 0.0, 0.0].map(f32::round).repeat(15), "VEC4", component);
        model.json["accessors"][weights]["normalized"] = true.into();
        model.primitive(0)["attributes"]["WEIGHTS_0"] = weights.into();
        let after = after(&model, json!([{"op": "draw", "joint": "C", "radius": 1.7, "points": [[0, 0, 0]]}]));
        assert_eq!(after.json["accessors"][weights]["componentType"], component);
        assert!(after.weights(0).iter().all(|weights| weights.contains_key(&2)));
        assert!(
            after
                .stored(&weights.into())
                .iter()
                .all(|row| row.iter().sum::<f64>() == f64::from(unit) && row.is_sorted_by(|a, b| a >= b))
        );
    }
}

#[test]
fn an_accessor_shared_with_an_unedited_mesh_is_copied_first() {
    let mut model = plain();
    model.add_part("Far", &grid(4, 2).moved(|[x, y, _]| [x, y, 9.0]), |_| vec![1.0]);
    for name in ["JOINTS_0", "WEIGHTS_0"] {
        model.primitive(1)["attributes"][name] = model.primitive(0)["attributes"][name].clone();
    }
    let mut aliased = model.clone();
    for name in ["JOINTS_0", "WEIGHTS_0"] {
        let same_bytes = aliased.attribute_accessor(0, name).clone();
        aliased.primitive(1)["attributes"][name] = aliased.push("accessors", same_bytes).into();
    }
    for model in [model, aliased] {
        let (before, after) = (Glb::parse(&model.glb()), after(&model, json!([dab("C", 0.5)])));
        assert!(after.weights(0)[0][&2] == 0.5 && after.weights(1) == before.weights(1));
        assert_eq!(after.all_but_weights(), before.all_but_weights());
    }
}

#[test]
fn sparse_and_interleaved_weights_are_written_rightly() {
    let mut sparse = plain();
    let (place, value) = (sparse.view(&[3, 0]), sparse.view(bytemuck::cast_slice(&[0.5_f32, 0.5, 0.0, 0.0])));
    sparse.attribute_accessor(0, "WEIGHTS_0")["sparse"] =
        json!({"count": 1, "indices": {"bufferView": place, "componentType": U16}, "values": {"bufferView": value}});
    let mut interleaved = plain();
    let vertex = |place: &[f32; 3]| [&place[..], &[0.2, 0.8, 0.0, 0.0]].concat();
    let view =
        interleaved.view(bytemuck::cast_slice(&grid(4, 2).positions.iter().flat_map(vertex).collect::<Vec<f32>>()));
    interleaved.json["bufferViews"][view]["byteStride"] = 28.into();
    for (name, offset) in [("POSITION", 0), ("WEIGHTS_0", 12)] {
        let accessor = interleaved.attribute_accessor(0, name);
        *accessor = with(accessor.clone(), json!({"bufferView": view, "byteOffset": offset}));
    }
    for (model, grows) in [(sparse, true), (interleaved, false)] {
        let (before, after) = (Glb::parse(&model.glb()), after(&model, json!([dab("C", 0.5)])));
        assert!(after.weights(0)[0][&2] == 0.5 && after.weights(0)[1..] == before.weights(0)[1..]);
        assert_eq!(
            (after.all_but_weights(), after.binary.len() > before.binary.len()),
            (before.all_but_weights(), grows)
        );
    }
}

fn many_joints(count: usize) -> Model {
    let names: Vec<String> = (0..count).map(|joint| format!("j{joint}")).collect();
    let joints: Vec<Joint> = names
        .iter()
        .enumerate()
        .map(|(joint, name)| (name.as_str(), (joint > 0).then_some(0), [0.0, joint as f32 * 0.01, 0.0]))
        .collect();
    let mut model = Model::new(&joints);
    model.add_part("Sheet", &grid(4, 2), |_| vec![0.4, 0.3, 0.2, 0.1]);
    model
}

#[test]
fn sets_are_added_and_dropped_with_the_limit_and_exports_do_not_keep_growing() {
    let model = many_joints(8);
    let steps = |weight| json!([{"op": "options", "max_influences": 8}, dab("j5", weight), dab("j6", weight)]);
    let wide = after(&model, steps(0.3));
    assert_eq!((wide.weights(0)[0].len(), &wide.weights(0)[1..]), (6, &Glb::parse(&model.glb()).weights(0)[1..]));
    let reopened = Model::from(wide.clone());
    assert_eq!(reopened.open().options().max_influences, 6);
    assert_eq!(after(&reopened, steps(0.2)).binary.len(), wide.binary.len());
    let narrow = after(&reopened, json!([{"op": "options", "max_influences": 4}]));
    assert!(narrow.attributes(0).get("JOINTS_1").is_none() && narrow.weights(0)[0].len() == 4);
    let widened = after(&narrow.into(), json!([{"op": "options", "max_influences": 8}, dab("j7", 0.2)]));
    assert_eq!((widened.weights(0)[0].len(), widened.binary.len()), (5, wide.binary.len()));
}

#[test]
fn byte_joints_grow_when_a_joint_outgrows_them() {
    let after = after(&many_joints(300), json!([dab("j299", 1.0)]));
    assert_eq!(after.weights(0)[0], [(299, 1.0)].into());
}

#[test]
fn a_joint_that_a_skin_lacks_is_appended_with_a_matching_matrix() {
    let mut model = plain();
    let node = model.add_part("Hat", &grid(4, 2).moved(|[x, y, _]| [x / 2.0, y / 2.0, 2.0]), |_| vec![1.0]);
    let doubled = Mat4::from_translation(Vec3::new(0.0, -0.5, 0.0)) * Mat4::from_scale(Vec3::splat(2.0));
    let matrices = model.accessor(&doubled.to_cols_array(), "MAT4", F32);
    model.json["nodes"][node]["skin"] =
        model.push("skins", json!({"joints": [1], "inverseBindMatrices": matrices, "skeleton": 1})).into();
    let after = after(&model, json!([everywhere("A", json!({"radius": 0.1, "points": [[-1, 0, 4]]}))]));
    assert_eq!((&after.json["skins"][1]["joints"], &after.weights(1)[0]), (&json!([1, 0]), &[(0, 1.0)].into()));
    let added: Vec<f32> =
        after.stored(&after.json["skins"][1]["inverseBindMatrices"])[1].iter().map(|&number| number as f32).collect();
    assert!(Mat4::from_cols_slice(&added).abs_diff_eq(Mat4::from_translation(Vec3::X) * doubled, 1e-6));
}

#[test]
fn instances_of_a_mesh_share_their_weights_by_slot() {
    let mut model = plain();
    let top = model.add_node(json!({"name": "D", "translation": [-1, 0.5, 5]}), None);
    let next = model.add_node(json!({"name": "E", "translation": [1, 0, 0]}), Some(top));
    let skin = with(model.json["skins"][0].clone(), json!({"joints": [top, next]}));
    let skin = model.push("skins", skin);
    model.add_node(json!({"mesh": 0, "skin": skin}), None);
    let on_copy = everywhere("D", json!({"radius": 0.1, "points": [[-1, 0, 5]]}));
    assert_eq!(after(&model, json!([on_copy])).weights(0)[0], [(0, 1.0)].into());
    assert!(after(&model, json!([{"op": "lock", "joints": ["E"]}, on_copy])).weights(0)[0].contains_key(&1));
}

#[test]
fn a_skeleton_with_no_weights_can_be_painted() {
    let model = abc(&grid(4, 2), |_| Vec::new());
    let after = after(&model, json!([everywhere("B", json!({}))]));
    assert!(after.weights(0).iter().all(|weights| *weights == [(1, 1.0)].into()));
}

#[test]
fn the_range_of_motion_replaces_only_its_own_clip_and_splits_matrices() {
    let mut model = plain();
    model.json["nodes"][1] = json!({"name": "B", "children": [2], "matrix": Mat4::from_translation(Vec3::X)});
    model.add_clip("ROM", 0, "translation", "VEC3", &[0.0; 6]);
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("out.glb");
    let add = |document: Document| {
        assert_eq!(document.snapshot().export_with_range_of_motion(&path).unwrap().clip_name.unwrap(), "ROM 2");
        std::fs::read(&path).unwrap()
    };
    let once = add(model.open());
    assert_as_valid(&model.glb(), &once);
    assert!(add(Document::open(&path).unwrap()) == once);

    let mut reopened = Document::open(&path).unwrap();
    let [baked, live] = [(&mut reopened, "ROM 2"), (&mut plain().open(), "ROM")].map(|(document, clip)| {
        run(document, json!([{"op": "pose", "clip": clip, "time": 0.7}]));
        joint_position(document, "C")
    });
    assert!(baked.abs_diff_eq(live, 1e-6) && baked.distance(Vec3::new(0.6, 0.5, 0.0)) > 0.1);
}
