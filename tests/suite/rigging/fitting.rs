//! Fitting a humanoid to a bare mesh.

use glam::Quat;
use sinew::anatomy::{Role, Side};
use sinew::base::{Bounds, greatest};

use super::*;

const JUDGED: [(Role, &str); 6] = [
    (Role::UpperArm, "upper_arm"),
    (Role::Forearm, "forearm"),
    (Role::Hand, "hand"),
    (Role::Thigh, "thigh"),
    (Role::Shin, "shin"),
    (Role::Foot, "foot"),
];

/// A skin, with the joints that its artist gave it, by the names that a fit gives them.
#[derive(Clone)]
struct Figure {
    skin: Mesh,
    joints: Vec<(String, Vec3)>,
    height: f32,
}

impl Figure {
    fn of(document: &Document) -> Self {
        let joints = [(Side::Left, 'L'), (Side::Right, 'R')].into_iter().flat_map(|(side, mark)| {
            JUDGED.map(|(role, name)| {
                (format!("{name}.{mark}"), pivot(document.character(), find(document, role, Some(side)).unwrap()))
            })
        });
        Self { skin: skin_of(document), joints: joints.collect(), height: document.subject().measures().size.y }
    }

    fn place(&self, name: &str) -> Vec3 {
        self.joints.iter().find(|joint| joint.0 == name).unwrap().1
    }

    fn moved(&self, to: impl Fn(Vec3) -> Vec3) -> Self {
        let joints = self.joints.iter().map(|(name, place)| (name.clone(), to(*place))).collect();
        Self { skin: self.skin.moved(|place| to(place.into()).into()), joints, height: self.height }
    }

    /// With boxes at a place, in hundredths of its height.
    fn with(&self, at: Vec3, boxes: &[([i32; 3], [i32; 3])]) -> Self {
        let piece = blocks(self.height / 100.0, boxes).moved(|place| (at + Vec3::from(place)).into());
        Self { skin: self.skin.clone().joined(&piece), ..self.clone() }
    }

    fn with_hat(&self) -> Self {
        let crown = greatest(self.skin.positions.iter().map(|&place| Vec3::from(place)), |place| place.y).unwrap();
        self.with(crown, &[([-9, -3, -9], [9, -2, 9]), ([-4, -3, -4], [4, 30, 4])])
    }

    fn with_tail(&self) -> Self {
        let hips = self.place("thigh.L").midpoint(self.place("thigh.R"));
        self.with(hips, &[([-2, -2, -30], [2, 2, 0]), ([-2, -35, -30], [2, 2, -26])])
    }

    fn rigged(&self) -> Document {
        let mut document = bare(&self.skin).open();
        run(&mut document, json!([{"op": "rig"}]));
        document
    }

    /// The mean distance of the fitted joints from the artist's, as a share of the height.
    fn error(&self) -> f32 {
        let shape =
            sinew::rig::fit::Shape::new(bytemuck::cast_slice(&self.skin.positions), self.skin.triangles.clone());
        let bones = sinew::rig::fit::fit(&shape, None, &Default::default()).unwrap().bones;
        let gap = |(name, place): &(String, Vec3)| {
            bones.iter().find(|bone| bone.name == *name).unwrap().head.distance(*place)
        };
        self.joints.iter().map(gap).sum::<f32>() / self.joints.len() as f32 / self.height
    }
}

/// The male's joints, with his arms turned to point where this skin's do.
fn like(male: &Figure, path: &std::path::Path) -> Figure {
    let surface = Document::open(path).unwrap().subject().clone();
    let surface = &surface.character.surface;
    let triangles = surface.triangles.iter().map(|corners| corners.map(|point| point.0)).collect();
    let skin = Mesh { positions: surface.positions.iter().map(|&place| place.into()).collect(), triangles };
    let mut figure = Figure { skin, ..male.clone() };
    for (name, place) in
        figure.joints.iter_mut().filter(|(name, _)| name.starts_with("fore") || name.starts_with("hand"))
    {
        let shoulder = male.place(&format!("upper_arm.{}", &name[name.len() - 1..]));
        let [from, to] = [&male.skin, &figure.skin].map(|skin| {
            let reach = |place: &Vec3| place.x * shoulder.x.signum();
            (greatest(skin.positions.iter().map(|&place| Vec3::from(place)), reach).unwrap() - shoulder).normalize()
        });
        *place = shoulder + Quat::from_rotation_arc(from, to) * (*place - shoulder);
    }
    figure
}

#[test]
fn the_joints_are_near_the_artists_also_with_a_hat_or_a_tail() {
    let mut figures = vec![("sample", Figure::of(&sample()))];
    if let Some(corpus) = corpus() {
        let of = |name: &str| Figure::of(&Document::open(&corpus.join(name)).unwrap());
        let male = of("quaternius-male.glb");
        figures.extend(
            ["unrigged-human.glb", "unrigged-human-a-pose.glb"].map(|name| (name, like(&male, &corpus.join(name)))),
        );
        figures.extend(["sintel.glb", "mannequiny.glb", "quaternius-female.glb"].map(|name| (name, of(name))));
    }
    let errors = figures.iter().flat_map(|(name, figure)| {
        let errors = [figure.error(), figure.with_hat().error(), figure.with_tail().error()];
        println!("{name}: plain, with a hat, with a tail: {errors:.4?}");
        errors
    });
    assert!(errors.max_by(f32::total_cmp).unwrap() < 0.03);
}

#[test]
fn it_may_face_any_way_at_any_size_and_be_lopsided() {
    let figure = Figure::of(&sample());
    let turn = Quat::from_rotation_x(std::f32::consts::FRAC_PI_2) * Quat::from_rotation_y(2.2);
    let turned = Figure { height: 100.0 * figure.height, ..figure.moved(|place| turn * place * 100.0 + 40.0) };
    assert!(turned.error() < 0.03, "{}", turned.error());

    let shoulder = figure.place("upper_arm.L").x;
    let longer = figure.moved(|place| place.with_x(place.x + 0.25 * (place.x - shoulder).max(0.0)));
    let document = longer.rigged();
    let [left, right] = ["hand.L", "hand.R"].map(|name| bone(&document, name).head);
    assert!(left.x + right.x > 0.06 && longer.error() < 0.03, "{left} and {right}");
}

#[test]
fn a_fit_is_bound_valid_kept_in_a_project_and_undone() {
    let figure = Figure::of(&sample());
    let mut document = figure.rigged();
    assert_eq!(document.bones().len(), 21);
    for (role, name) in JUDGED {
        assert_eq!(find(&document, role, Some(Side::Right)), Some(joint(&document, &format!("{name}.R"))));
    }
    assert_valid(document.weights(), document.character().surface.point_ids(), 4);
    assert!(gaps(&vertices(&bare(&figure.skin).open()), &vertices(&document))[1] < 1e-6);
    let kept = reloaded(&document);
    assert!(glb_of(&kept) == glb_of(&document));
    undo(&mut document, 1);
    assert!(glb_of(&document) == bare(&figure.skin).glb());
}

#[test]
fn legs_in_a_long_skirt_are_named_as_doubtful() {
    let figure = Figure::of(&sample());
    let hips = figure.place("thigh.L").midpoint(figure.place("thigh.R"));
    let mut document = bare(&figure.with(hips, &[([-13, -36, -9], [13, 2, 9])]).skin).open();
    let report = run(&mut document, json!([{"op": "rig"}]));
    assert!(report.doubtful_joints.contains(&"thigh.L".to_owned()), "{report:?}");
    assert!(report.remark.unwrap().contains("the crotch is hidden"));
}

#[test]
fn what_is_no_humanoid_is_told_and_gets_no_rig() {
    let table = [([-20, 20, -10], [20, 24, 10]), ([-20, 0, -10], [-16, 20, -6]), ([16, 0, -10], [20, 20, -6])];
    let mut skins = vec![blocks(0.03, &table), blocks(0.1, &[([0; 3], [5, 9, 4])]), grid(4, 4)];
    if let Some(corpus) = corpus() {
        let beasts = ["fox.glb", "horse.glb", "dragon.glb", "bird.glb", "hand.gltf"];
        skins.extend(beasts.map(|name| skin_of(&Document::open(&corpus.join(name)).unwrap())));
    }
    let folder = tempfile::tempdir().unwrap();
    for skin in skins {
        std::fs::write(folder.path().join("in.glb"), bare(&skin).glb()).unwrap();
        let message = complaint(&sinew_line(folder.path(), "rig in.glb -o out.glb"));
        assert!(message.contains("not a humanoid") && !folder.path().join("out.glb").exists(), "{message}");
    }
}

#[test]
fn rig_and_retarget_make_a_bare_human_jog() {
    let (Some(corpus), folder) = (corpus(), tempfile::tempdir().unwrap()) else { return };
    let [human, clips] = ["unrigged-human-a-pose.glb", "rigify-clips/AnimationLibrary_Godot_Standard.gltf"]
        .map(|name| corpus.join(name).display().to_string());
    let retarget = ["retarget", "rigged.glb", "--from", &clips, "--clip", "Jog_Fwd_Loop", "-o", "jog.glb"];
    for arguments in [&["rig", &human, "-o", "rigged.glb"][..], &retarget, &["check", "jog.glb"]] {
        let output = sinew_in(folder.path(), arguments);
        assert!(output.status.success(), "{output:?}");
    }
    let mut pair = [folder.path().join("jog.glb"), clips.into()].map(|path| Document::open(&path).unwrap());
    let mut angles = Vec::new();
    for moment in 0..12 {
        pair.iter_mut().for_each(|document| play(document, "Jog_Fwd_Loop", moment as f32 / 12.0));
        angles.extend(limbs(&pair[0]).into_iter().zip(limbs(&pair[1])).map(|(ours, theirs)| degrees(ours, theirs)));
        assert!((1.2..2.0).contains(&Bounds::of(vertices(&pair[0])).extent().y));
    }
    let mean = angles.iter().sum::<f32>() / angles.len() as f32;
    println!("mean {mean:.3}°");
    assert!(mean < 1.0);
}
