//! The skeleton editor, the Rig menu's tools, and retargeting.

use egui::{Key, Modifiers, Pos2, vec2};
use egui_kittest::kittest::Queryable;
use glam::Vec3;
use sinew::document::{ClipId, Document, Playhead};
use sinew::rig::edit::Bone;

use super::Window;
use super::binding::{bare, opened};
use super::files::type_path;
use crate::ui::settings::Tool;

const NONE: Modifiers = Modifiers::NONE;

impl Window {
    fn rig_menu(&mut self, label: &str) {
        self.click("Rig");
        self.click(label);
        self.finish_jobs();
    }

    fn bone(&self, name: &str) -> Bone {
        self.document().bones()[self.joint(name).index()].clone()
    }

    fn in_pane(&self, pane: usize, place: Vec3) -> Pos2 {
        let picture = &self.0.state().pictures[pane];
        let clip = picture.clip_from_scene.project_point3(place);
        picture.area.center() + vec2(clip.x, -clip.y) * picture.area.size() / 2.0
    }
}

#[test]
fn a_joint_is_dragged_in_the_front_view_and_then_in_the_side_view_with_its_twin() {
    let mut window = Window::new();
    window.press(NONE, Key::U);
    let (knee, steps) = (window.bone("shin.L").head, window.document().steps(true).len());
    let (raised, ahead) = (knee + Vec3::new(0.02, 0.1, 0.0), knee + Vec3::new(0.02, 0.1, 0.08));
    for (pane, from, to) in [(0, knee, raised), (1, raised, ahead)] {
        window.drag(NONE, &[window.in_pane(pane, from), window.in_pane(pane, to)]);
        window.finish_jobs();
    }
    assert!(window.bone("shin.L").head.distance(ahead) < 1e-3, "{:?}", window.bone("shin.L"));
    assert!(window.bone("shin.R").head.distance(ahead.with_x(-ahead.x)) < 1e-3);
    assert_eq!(window.document().steps(true).len(), steps + 2);
    window.press(NONE, Key::Delete);
    window.finish_jobs();
    assert!(window.document().character().skeleton.find_joint("shin.R").is_err());
    (0..3).for_each(|_| window.press(Modifiers::COMMAND, Key::Z));
    window.press(NONE, Key::D);
    window.press(NONE, Key::Delete);
    window.finish_jobs();
    assert!(window.bone("shin.L").head == knee && !window.document().has_unsaved_work());
}

#[test]
fn bones_are_drawn_on_a_bare_mesh_renamed_and_bound() {
    let folder = tempfile::tempdir().unwrap();
    let mut window = bare(folder.path());
    window.click("Build one");
    window.click("Snap");
    let [hips, chest, hip, knee] =
        [[0.0, 0.95], [0.0, 1.3], [0.1, 0.8], [0.13, 0.5]].map(|[x, y]| Vec3::new(x, y, 0.0));
    for path in [&[hips, chest][..], &[hip, knee], &[knee.with_y(0.15)]] {
        window.drag(Modifiers::COMMAND, &Vec::from_iter(path.iter().map(|&place| window.in_pane(0, place))));
        window.finish_jobs();
    }
    let names = Vec::from_iter(window.document().bones().iter().map(|bone| bone.name.as_str()));
    assert_eq!(names, ["bone1", "bone2.L", "bone2.R", "bone3.L", "bone3.R"]);
    assert_eq!(window.bone("bone3.R").parent, Some(2));
    window.0.get_by_label("Bone name").focus();
    window.settle();
    window.press(Modifiers::COMMAND, Key::A);
    window.enter("shin.L");
    window.finish_jobs();
    assert_eq!(window.editor().active_name().unwrap(), "shin.L");
    window.click("Bind…");
    window.finish_jobs();
    window.click("Apply");
    assert!(window.document().statistics().joints[window.joint("shin.R").index()].largest > 0.9);
    assert_eq!(window.workspace().settings.tool, Tool::Draw);
}

#[test]
fn a_bare_mesh_is_fitted_in_one_click_and_takes_a_clip_after_a_look_at_both() {
    let folder = tempfile::tempdir().unwrap();
    let clips = folder.path().join("clips.glb");
    Document::sample().unwrap().snapshot().export_with_range_of_motion(&clips).unwrap();
    let mut window = bare(folder.path());
    window.click("Fit a humanoid");
    window.finish_jobs();
    assert!(window.document().bones().len() == 21 && window.document().is_mirroring());
    window.rig_menu("Retarget clips from a file…");
    type_path(&mut window, &clips);
    let [ours, theirs] = window.0.state().pictures.as_slice() else { panic!("not two panes") };
    assert!(theirs.subject.name == "clips.glb" && ours.stance.palette != window.document().stance().palette);
    window.click("Source of head");
    window.click("none");
    assert!(window.says("Nothing moves 'head'") && window.document().character().clips.is_empty());
    window.click("Bake");
    window.finish_jobs();
    assert_eq!(window.document().playhead(), Playhead::At(ClipId::File(0), 0.0));
    window.press(Modifiers::COMMAND, Key::Z);
    assert!(window.document().character().clips.is_empty());
}

#[test]
fn what_is_no_humanoid_gets_a_message_and_the_skeleton_editor() {
    let folder = tempfile::tempdir().unwrap();
    let mut window = bare(folder.path());
    window.rig_menu("Units, up and front…");
    window.finish_jobs();
    assert!(window.says("likely in metres. Up seems to be +Y, and its front +Z."));
    window.click("Up");
    window.click("+Z");
    window.finish_jobs();
    window.click("Apply");
    window.rig_menu("Fit a humanoid skeleton");
    assert!(window.says("not a humanoid") && !window.document().character().has_skin());
    assert_eq!(window.workspace().settings.tool, Tool::Skeleton);
}

#[test]
fn twist_bones_and_a_new_rest_pose_are_previewed_and_a_profile_goes_out_and_in() {
    let (folder, mut window) = (tempfile::tempdir().unwrap(), Window::new());
    let joints = window.document().bones().len();
    window.rig_menu("Add twist bones…");
    assert_eq!(window.document().bones().len(), joints + 4);
    window.click("Cancel");
    assert_eq!(window.document().bones().len(), joints);
    window.rig_menu("Change the rest pose…");
    window.click("Apply");
    assert!((window.bone("hand.L").head.y - window.bone("upper_arm.L").head.y).abs() < 1e-3);
    window.rig_menu("Save the profile for Blender…");
    type_path(&mut window, &folder.path().join("t"));
    assert!(window.document().has_unsaved_work());

    let hand = window.bone("hand.L").head;
    std::fs::write(folder.path().join("hero.glb"), super::sample_glb()).unwrap();
    let mut window = opened(&folder.path().join("hero.glb"));
    window.rig_menu("Take a skeleton or a profile…");
    type_path(&mut window, &folder.path().join("t.json"));
    assert!(window.bone("hand.L").head.distance(hand) < 1e-5);
}
