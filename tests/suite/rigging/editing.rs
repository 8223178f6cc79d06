//! Editing joints.

use sinew::document::{ClipId, Playhead};

use super::*;

#[test]
fn no_edit_moves_the_surface_and_each_is_one_undo_step_and_valid() {
    let before = glb_of(&animated());
    for step in [
        json!({"op": "move_joint", "joint": "forearm.L", "head": [0.5, 1.2, 0.05], "mirror": true}),
        json!({"op": "move_joint", "joint": "head", "tail": [0.1, 2, 0.1]}),
        json!({"op": "set_roll", "joint": "upper_arm.R", "degrees": 70}),
        json!({"op": "add_joint", "name": "wing", "parent": "chest", "tail": [0.4, 1.5, -0.3], "mirror": true}),
        json!({"op": "remove_joint", "joint": "forearm.L", "mirror": true}),
        json!({"op": "remove_joint", "joint": "hips"}),
        json!({"op": "rename_joint", "joint": "hand.L", "name": "paw.L", "mirror": true}),
        json!({"op": "reparent_joint", "joint": "hand.L", "parent": "hips"}),
        json!({"op": "reparent_joint", "joint": "foot.R", "parent": null}),
    ] {
        let mut document = Document::from_bytes(before.clone()).unwrap();
        let (surface, bones) = (vertices(&document), document.bones().to_vec());
        run(&mut document, json!([step]));
        assert!(document.bones() != bones && gaps(&surface, &vertices(&reopened(&document)))[1] < 1e-6, "{step}");
        assert_valid(document.weights(), document.character().surface.point_ids(), 4);
        assert_as_valid(&before, &glb_of(&document));
        undo(&mut document, 1);
        assert!(glb_of(&document) == before, "{step}");
    }
}

#[test]
fn a_new_roll_or_name_leaves_the_clips_as_they_looked() {
    let (mut plain, mut edited) = (animated(), animated());
    let roll = json!({"op": "set_roll", "joint": "upper_arm.L", "degrees": 100, "mirror": true});
    run(&mut edited, json!([roll, {"op": "rename_joint", "joint": "shin.L", "name": "calf.L", "mirror": true}]));
    let mut edited = reopened(&edited);
    assert!((bone(&edited, "upper_arm.L").roll.to_degrees() - 100.0).abs() < 0.01);
    assert_eq!(bone(&edited, "calf.R").head, bone(&plain, "shin.R").head);
    for time in (0..50).map(|step| step as f32 * 1.03) {
        [&mut plain, &mut edited].into_iter().for_each(|document| document.seek(Playhead::At(ClipId::File(0), time)));
        assert!(gaps(&vertices(&plain), &vertices(&edited))[1] < 1e-5, "at {time}");
    }
}

#[test]
fn a_moved_joint_takes_its_twin_and_its_parents_tail_and_can_snap_to_the_middle() {
    let mut document = sample();
    let elbow = bone(&document, "forearm.L").head;
    let aside = elbow + Vec3::new(0.0, 0.0, 0.025);
    run(&mut document, json!([{"op": "move_joint", "joint": "forearm.L", "head": aside, "mirror": true}]));
    assert!(bone(&document, "upper_arm.L").tail.distance(aside) < 1e-5);
    assert!(bone(&document, "forearm.R").head.distance(aside.with_x(-aside.x)) < 1e-4);
    run(&mut document, json!([{"op": "move_joint", "joint": "forearm.L", "snap": true}]));
    assert!(bone(&document, "forearm.L").head.distance(elbow) < 0.012);
    assert!(bone(&document, "forearm.R").head.distance(aside.with_x(-aside.x)) < 1e-4);
}

#[test]
fn layers_outlast_an_edit_and_a_removed_joint_leaves_its_weight_to_its_parent() {
    let mut document = sample();
    let place = bone(&document, "shin.L").head;
    let dab = json!({"op": "draw", "joint": "hand.L", "radius": 0.2, "falloff": "constant", "footprint": "sphere", "points": [place]});
    run(&mut document, json!([{"op": "add_layer", "name": "odd"}, dab, {"op": "remove_joint", "joint": "hand.L"}]));
    assert_eq!(weight_at(&document, place, "forearm.L"), 1.0);
    run(&mut document, json!([{"op": "set_layer", "name": "odd", "visible": false}]));
    assert_eq!(weight_at(&document, place, "forearm.L"), 0.0);
}

#[test]
fn a_limit_past_twelve_falls_with_the_influences_so_that_the_project_opens_again() {
    let names: Vec<String> = (0..14).map(|at| format!("j{at}")).collect();
    let link = |at: usize| (names[at].as_str(), at.checked_sub(1), [0.0, at as f32 / 14.0, 0.0]);
    let mut model = Model::new(&(0..14).map(link).collect::<Vec<Joint>>());
    model.add_part("Sheet", &grid(2, 2), |_| vec![1.0 / 14.0; 14]);
    let mut document = model.open();
    assert_eq!(document.options().max_influences, 14);
    run(&mut document, json!([{"op": "remove_joint", "joint": "j13"}]));
    assert_eq!(reloaded(&document).options().max_influences, 13);
}

#[test]
fn a_joint_is_not_removed_from_under_a_skin_that_draws_the_same_mesh_in_another_scene() {
    let mut model = abc(&grid(4, 2), |_| vec![0.0, 0.25, 0.75]);
    let skin = model.push("skins", json!({"joints": [2, 1, 0]}));
    let node = model.push("nodes", json!({"mesh": 0, "skin": skin}));
    model.push("scenes", json!({"nodes": [0, node]}));
    let mut document = model.open();
    let error = refused(&mut document, json!([{"op": "remove_joint", "joint": "B"}]));
    assert!(error.contains("other skins draw too"), "{error}");
    run(&mut document, json!([{"op": "add_joint", "name": "D", "parent": "C", "tail": [1, 1, 0]}]));
    assert_eq!(weight_at(&document, [0.0; 3], "C"), 0.75);
}

#[test]
fn a_joint_that_is_keyed_twice_leaves_alone_the_keys_that_it_shares_with_another_clip() {
    let mut model = abc(&grid(4, 2), ramp);
    model.add_wave("Other");
    let mut twice = with(model.json["animations"][0].clone(), json!({"name": "Twice"}));
    twice["samplers"] = json!([twice["samplers"][0], twice["samplers"][0]]);
    twice["samplers"][0]["output"] = model.accessor(&[0.0, 0.0, 0.0, 1.0].repeat(2), "VEC4", F32).into();
    twice["channels"] = [0, 1].map(|sampler| with(twice["channels"][0].clone(), json!({"sampler": sampler}))).into();
    model.push("animations", twice);
    model.json["animations"][0]["channels"][0]["target"]["node"] = 0.into();
    let mut document = model.open();
    run(&mut document, json!([{"op": "set_roll", "joint": "B", "degrees": 70}]));
    let keys = |document: Document| document.character().clips[0].channels[0].values.clone();
    assert_eq!(keys(document), keys(model.open()));
}

#[test]
fn a_creature_is_rigged_joint_by_joint_and_bound() {
    let skin = blocks(0.1, &[([-1, -1, -8], [1, 1, 8]), ([-8, -1, 2], [8, 1, 4])]);
    let mut document = bare(&skin).open();
    let steps = json!([
        {"op": "add_joint", "name": "body", "head": [0, 0, 0], "tail": [0, 0, 0.8]},
        {"op": "add_joint", "name": "tail", "parent": "body", "head": [0.05, 0.04, -0.2], "tail": [0, 0.05, -0.7], "snap": true},
        {"op": "add_joint", "name": "wing", "parent": "body", "head": [0.2, 0, 0.3], "tail": [0.8, 0, 0.3], "mirror": true},
        {"op": "bind", "joints": "all"},
    ]);
    run(&mut document, steps);
    assert!(bone(&document, "tail").head.truncate().length() < 0.01);
    for (place, name) in [([0.8, 0.1, 0.3], "wing.L"), ([-0.8, 0.1, 0.3], "wing.R"), ([0.0, 0.1, -0.8], "tail")] {
        assert!(weight_at(&reopened(&document), place, name) > 0.95, "{name}");
    }
    assert_as_valid(&bare(&skin).glb(), &glb_of(&document));
}

#[test]
fn another_characters_skeleton_is_scaled_and_moved_to_the_mesh() {
    let folder = folder_with_sample();
    let to = |place: Vec3| place * 0.5 + Vec3::X;
    let mut document = bare(&skin_of(&sample()).moved(|place| to(place.into()).into())).open();
    run(&mut document, json!([{"op": "take_skeleton", "file": folder.path().join("hero.glb")}]));
    assert!(sample().bones().iter().all(|theirs| bone(&document, &theirs.name).head.distance(to(theirs.head)) < 5e-3));
}

#[test]
fn an_edit_that_makes_no_sense_is_named() {
    let mut document = sample();
    for (step, cause) in [
        (json!({"op": "reparent_joint", "joint": "chest", "parent": "hand.L"}), "would close a cycle"),
        (json!({"op": "rename_joint", "joint": "chest", "name": "head"}), "a joint named 'head' already"),
        (json!({"op": "add_joint", "name": "a", "head": [0, 1, 0], "tail": [0, 1, 0]}), "would have no length"),
        (json!({"op": "add_joint", "name": "a", "tail": [0, 1, 0]}), "needs a head"),
        (json!({"op": "move_joint", "joint": "head"}), "give a head, a tail, or snap"),
    ] {
        let error = refused(&mut document, json!([step]));
        assert!(error.contains(cause) && !document.has_unsaved_work(), "{error}");
    }
}
