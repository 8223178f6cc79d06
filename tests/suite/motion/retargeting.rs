//! Clips from one skeleton on another.

use std::path::{Path, PathBuf};

use glam::Quat;
use serde_json::json;
use sinew::document::RetargetPlan;
use sinew::document::command::Retarget;

use super::*;
use crate::support::judges::assert_as_valid;

fn retarget(document: &mut Document, source: &Path, more: Value) -> sinew::document::Report {
    run(document, json!([with(json!({"op": "retarget", "file": source}), more)]))
}

/// The mean and the worst angle between the long bones, through a clip, and the worst change of their lengths.
fn strays(target: &mut Document, source: &mut Document, clips: [&str; 2]) -> [f32; 3] {
    const MOMENTS: usize = 97;
    target.seek(Playhead::Bind);
    let (bound, mut angles, mut stretch) = (limbs(target), Vec::new(), 0.0_f32);
    for share in (0..MOMENTS).map(|moment| moment as f32 / MOMENTS as f32) {
        play(target, clips[0], share);
        play(source, clips[1], share);
        for ((ours, theirs), bound) in limbs(target).into_iter().zip(limbs(source)).zip(&bound) {
            angles.push(degrees(ours, theirs));
            stretch = stretch.max((ours.length() / bound.length() - 1.0).abs());
        }
    }
    [angles.iter().sum::<f32>() / angles.len() as f32, angles.into_iter().max_by(f32::total_cmp).unwrap(), stretch]
}

/// Hangs the whole scene from one more node.
fn under(node: Value) -> impl FnOnce(&mut Value) {
    move |file| {
        let node = with(node, json!({"children": file["scenes"][0]["nodes"]}));
        file["scenes"][0]["nodes"] = json!([file["nodes"].as_array().unwrap().len()]);
        file["nodes"].as_array_mut().unwrap().push(node);
    }
}

/// The sample, with a clip `Step` that carries its hips 2 forward and 0.2 down while an elbow bends.
fn stepping(folder: &Path) -> PathBuf {
    let file = Glb::parse(&sample_glb());
    let (hips, elbow) = (file.node("hips"), file.node("forearm.L"));
    let rest = sample().character().skeleton.rest.clone();
    let mut model = Model::from(file);
    let (start, bend) = (rest.locals[hips].translation, rest.locals[elbow].rotation);
    model.add_clip(
        "Step",
        hips,
        "translation",
        "VEC3",
        [start, start + Vec3::new(0.0, -0.2, 2.0)].map(|key| key.to_array()).as_flattened(),
    );
    model.add_clip(
        "Bend",
        elbow,
        "rotation",
        "VEC4",
        [bend, bend * Quat::from_rotation_x(1.0)].map(|key| key.to_array()).as_flattened(),
    );
    std::fs::write(folder.join("step.glb"), model.glb()).unwrap();
    folder.join("step.glb")
}

#[test]
fn limbs_follow_whatever_the_rest_pose_facing_axes_and_hierarchy() {
    let folder = tempfile::tempdir().unwrap();
    let mut in_t_pose = sample();
    run(&mut in_t_pose, json!([{"op": "repose", "to": "t", "stance": 3}]));
    let path = with_range_of_motion(&in_t_pose, folder.path(), "source.glb");
    let lying = Quat::from_rotation_x(std::f32::consts::FRAC_PI_2);
    std::fs::write(
        &path,
        edited(&std::fs::read(&path).unwrap(), under(json!({"rotation": lying, "scale": [100, 100, 100]}))),
    )
    .unwrap();
    let mut source = Document::open(&path).unwrap();
    for holder in [json!({}), json!({"rotation": Quat::from_rotation_y(2.0), "scale": [-0.01, 0.01, 0.01]})] {
        let bytes = edited(&stranger().glb(), under(holder));
        let mut target = Document::from_bytes(bytes.clone()).unwrap();
        let report = retarget(&mut target, &path, json!({}));
        assert!(report.remark.unwrap().starts_with("nothing takes the source's thumb.01.L"));
        let mut target = reopened(&target);
        let [mean, worst, stretch] = strays(&mut target, &mut source, ["source/ROM", "ROM"]);
        assert!(mean < 0.05 && worst < 1.0 && stretch < 0.002, "{mean}° {worst}° {stretch}");
        assert_as_valid(&bytes, &glb_of(&target));
    }
}

#[test]
fn roll_carries_over_so_a_copy_in_another_rest_pose_has_the_same_hands_head_and_feet() {
    let folder = tempfile::tempdir().unwrap();
    let path = with_range_of_motion(&sample(), folder.path(), "source.glb");
    let (mut source, mut target) = (Document::open(&path).unwrap(), sample());
    // Its arms are also rolled, and its elbows bent, so no shortest turn leads back.
    let roll = json!({"op": "rotate", "joint": "hand.L", "axis": [1, 0, 0], "degrees": 70});
    let bend = json!({"op": "rotate", "joint": "forearm.R", "axis": [0, 1, 0], "degrees": 50});
    run(&mut target, json!([{"op": "repose", "to": "t"}, roll, bend, {"op": "repose", "to": "pose"}]));
    retarget(&mut target, &path, json!({}));
    for share in (0..40).map(|moment| moment as f32 / 40.0) {
        play(&mut source, "ROM", share);
        play(&mut target, "source/ROM", share);
        for joint in source.character().skeleton.joints.iter().map(|joint| joint.name.as_str()) {
            let [ours, theirs] = [&target, &source].map(|document| joint_position(document, joint));
            assert!(ours.distance(theirs) < 0.002, "{joint} at {share}: {ours} {theirs}");
        }
    }
}

#[test]
fn root_motion_goes_by_the_legs_on_its_own_scale_or_not_at_all() {
    let folder = tempfile::tempdir().unwrap();
    let path = stepping(folder.path());
    let leg = |document: &Document| limbs(document)[2..4].iter().map(|bone| bone.length()).sum::<f32>();
    let ratio = leg(&stranger().open()) / leg(&sample());
    for (more, forward) in
        [(json!({}), 2.0 * ratio), (json!({"root_scale": 0.25}), 0.5), (json!({"root_motion": "drop"}), 0.0)]
    {
        let mut target = stranger().open();
        retarget(&mut target, &path, with(json!({"clips": ["Step"]}), more));
        let [start, end] = [0.0, 1.0].map(|share| {
            play(&mut target, "Step", share);
            role_position(&target, Role::Foot, Some(Side::Left))
        });
        assert!(
            (end - start).abs_diff_eq(Vec3::new(0.0, -0.2 * ratio, forward), 1e-4) && ratio > 1.4,
            "{}",
            end - start
        );
        assert_eq!(target.character().clips.len(), 1);
    }
}

#[test]
fn the_map_goes_by_anatomy_can_be_edited_and_previews_what_is_baked() {
    let folder = tempfile::tempdir().unwrap();
    let (path, mut target) = (stepping(folder.path()), stranger().open());
    let map = json!({"LeftForeArm": null, "RightForeArm": "forearm.L"});
    let command: Retarget = serde_json::from_value(json!({"file": path, "map": map})).unwrap();
    let plan = RetargetPlan::new(target.subject(), &command).unwrap();
    let source_of = |name: &str| {
        let from = plan.map().source_of(plan.target().character.skeleton.find_joint(name).unwrap());
        from.map(|from| plan.source().character.skeleton.joint(from).name.as_str())
    };
    let found = ["spine", "Back4", "LeftLeg", "RightFoot", "RightForeArm", "LeftFootIK"].map(source_of);
    assert_eq!(found, [Some("hips"), Some("chest"), Some("shin.L"), Some("foot.R"), Some("forearm.L"), None]);
    assert_eq!(plan.missing(), ["LeftForeArm"]);

    let bend = plan.clips().last().unwrap();
    let time = plan.diagnostic_time(bend);
    let previewed = target.character().stance(plan.poses(bend, time)[1].clone());
    let remark = retarget(&mut target, &path, json!({"map": map})).remark.unwrap();
    play(&mut target, "Bend", time);
    let mut pairs = previewed.scene_from_node.iter().zip(&target.stance().scene_from_node);
    assert!(time > 0.9 && pairs.all(|(a, b)| a.abs_diff_eq(*b, 1e-3)));
    assert!(remark.starts_with("the source has nothing for LeftForeArm;"), "{remark}");
}

#[test]
fn it_is_one_undo_step_that_keeps_the_layers_the_file_and_its_clips() {
    let folder = tempfile::tempdir().unwrap();
    let path = stepping(folder.path());
    let mut target = Document::open(&path).unwrap();
    run(&mut target, json!([{"op": "add_layer", "name": "mine"}, {"op": "smooth"}]));
    let before = glb_of(&target);
    retarget(&mut target, &path, json!({"clips": ["Bend"]}));
    let kept = reloaded(&target);
    let mut after = exported(&kept);
    let added = after.json["animations"].as_array_mut().unwrap().pop().unwrap();
    assert!(added["name"] == "step/Bend" && kept.layers().layers()[1].name == "mine");
    assert!(
        after.all_but_weights() == Glb::parse(&before).all_but_weights() && after.distance(&Glb::parse(&before)) == 0.0
    );
    undo(&mut target, 1);
    assert!(glb_of(&target) == before);
}

#[test]
fn a_source_needs_no_mesh_and_no_skin() {
    let folder = tempfile::tempdir().unwrap();
    let path = with_range_of_motion(&sample(), folder.path(), "source.glb");
    let mut source = Document::open(&path).unwrap();
    for dropped in [&["meshes"][..], &["meshes", "skins"]] {
        let bare = edited(&std::fs::read(&path).unwrap(), |file| {
            file.as_object_mut().unwrap().retain(|name, _| !dropped.contains(&name.as_str()));
            let nodes = file["nodes"].as_array_mut().unwrap().iter_mut();
            nodes.for_each(|node| node.as_object_mut().unwrap().retain(|name, _| name != "mesh" && name != "skin"));
        });
        std::fs::write(folder.path().join("bare.glb"), bare).unwrap();
        let mut target = stranger().open();
        retarget(&mut target, &folder.path().join("bare.glb"), json!({}));
        assert!(strays(&mut target, &mut source, ["bare/ROM", "ROM"])[1] < 1.0);
    }
}

#[test]
fn bad_requests_are_named_and_change_nothing() {
    let folder = tempfile::tempdir().unwrap();
    let (path, mut target) = (stepping(folder.path()), stranger().open());
    std::fs::write(folder.path().join("still.glb"), sample_glb()).unwrap();
    for (more, message) in [
        (json!({"clips": ["stp"]}), "did you mean 'Step'?"),
        (json!({"map": {"Hed": "head"}}), "map: the character: no joint is named 'Hed'"),
        (json!({"map": {"Head": "hed"}}), "did you mean 'head'?"),
        (json!({"root_scale": -1}), "root_scale must be 0 or more"),
        (json!({"file": folder.path().join("still.glb")}), "still.glb: it has no clips"),
    ] {
        let error = try_run(&mut target, json!([with(json!({"op": "retarget", "file": path}), more)])).unwrap_err();
        assert!(error.to_string().contains(message) && !target.has_unsaved_work(), "{error}");
    }
    let sinew =
        |more: &[&str]| sinew_in(folder.path(), &[&["retarget", "still.glb", "--from", "step.glb"], more].concat());
    assert!(complaint(&sinew(&["--clip", "Run", "-o", "out.glb"])).contains("no clip is named 'Run'"));
    assert!(!folder.path().join("out.glb").exists());
    assert!(String::from_utf8(sinew(&["--list", "--map", "head="]).stdout).unwrap().contains("\nmissing head\n"));
    assert!(sinew(&["--clip", "Bend", "--in-place", "-o", "out.glb"]).status.success());
    assert_eq!(Document::open(&folder.path().join("out.glb")).unwrap().character().clips[0].name, "Bend");
}

#[test]
fn real_characters_jog_as_the_source_does() {
    let Some(corpus) = corpus() else { return };
    let path = corpus.join("rigify-clips/AnimationLibrary_Godot_Standard.gltf");
    let mut source = Document::open(&path).unwrap();
    for name in ["knight.glb", "lumberjack.glb", "cesium-man.glb", "mannequiny.glb", "godette.vrm"] {
        let mut target = Document::open(&corpus.join(name)).unwrap();
        retarget(&mut target, &path, json!({"clips": ["Jog_Fwd_Loop"]}));
        let [mean, worst, stretch] = strays(&mut reopened(&target), &mut source, ["Jog_Fwd_Loop"; 2]);
        println!("{name}: mean {mean:.3}°, worst {worst:.3}°, lengths within {stretch:.5}");
        assert!(mean < 1.0 && worst < 5.0 && stretch < 0.02, "{name}");
        assert_as_valid(&std::fs::read(corpus.join(name)).unwrap(), &glb_of(&target));
    }
}
