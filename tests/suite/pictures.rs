//! The rasterizer, the choice of a view, and `sinew render`.

use std::io::Cursor;

use glam::Vec3;
use image::codecs::gif::GifDecoder;
use image::{AnimationDecoder, RgbImage};
use serde_json::json;
use sinew::anatomy::Orientation;
use sinew::base::geometry::Ray;
use sinew::base::{Error, PointId, Progress};
use sinew::document::Document;
use sinew::raster::{BACKDROP, Bearing, HEAT_RAMP, Look, Mark, Scene, View, decode_textures, encode, vantage};

use crate::support::*;

const UPRIGHT: Orientation = Orientation { up: Vec3::Y, front: Vec3::Z };
/// With [`SIZE`], x from −1 to 1 and y from 0 to 1 fill the picture exactly.
const HEAD_ON: View = View { target: Vec3::new(0.0, 0.5, 0.0), bearing: Bearing::degrees(0.0, 0.0), distance: 2.0 };
const SIZE: [u32; 2] = [200, 100];

/// Two triangles, over which B rises from 0 to 1.
fn ramped() -> Model {
    abc(&grid(1, 1), ramp)
}

fn heat_map(document: &Document, view: &View, marks: &[Mark]) -> RgbImage {
    let joint = joint(document, "B");
    Scene::new(document.posed(), UPRIGHT).draw(view, SIZE, Look::Weight(joint), marks)
}

#[track_caller]
fn assert_near(found: [u8; 3], expected: [u8; 3]) {
    // The light adds a little white, which shows most in a channel that is 0.
    let is_near = |(found, expected): (&u8, u8)| found.abs_diff(expected) <= if expected == 0 { 45 } else { 25 };
    assert!(found.iter().zip(expected).all(is_near), "{found:?} is not {expected:?}");
}

/// The first and last column and row that show something.
fn extent(image: &RgbImage) -> [u32; 4] {
    let drawn = image.enumerate_pixels().filter(|(_, _, pixel)| pixel.0 != BACKDROP);
    drawn.fold([u32::MAX, 0, u32::MAX, 0], |[left, right, top, bottom], (x, y, _)| {
        [left.min(x), right.max(x), top.min(y), bottom.max(y)]
    })
}

#[test]
fn the_weight_is_interpolated_and_then_coloured_and_the_nearer_sheet_covers_the_other() {
    let image = heat_map(&ramped().open(), &HEAD_ON, &[]);
    for (x, expected) in [0, 50, 100, 150, 199].into_iter().zip(HEAT_RAMP) {
        assert_near(image[(x, 50)].0, expected);
    }
    for (depth, expected) in [(0.1, HEAT_RAMP[4]), (-0.1, HEAT_RAMP[2])] {
        let mut model = ramped();
        model.add_part("Other", &grid(1, 1).moved(|[x, y, _]| [x, y, depth]), |_| vec![0.0, 1.0]);
        assert_near(heat_map(&model.open(), &HEAD_ON, &[])[(100, 50)].0, expected);
    }
}

#[test]
fn edges_are_smooth_and_no_gap_opens_between_triangles_even_if_they_reach_behind_the_eye() {
    let document = abc(&grid(40, 20), |_| vec![0.0, 1.0]).open();
    let is_red = |pixel: &image::Rgb<u8>| pixel[0] > 150 && pixel[1] < 60;
    assert!(heat_map(&document, &HEAD_ON, &[]).pixels().all(is_red));
    // The sheet's edge now runs down the middle of column 99.
    let image = heat_map(&document, &View { target: Vec3::new(1.005, 0.5, 0.0), ..HEAD_ON }, &[]);
    let [inside, edge, outside] = [98, 99, 100].map(|x| image[(x, 50)][0]);
    assert!(inside > edge + 20 && edge > outside + 20 && outside == BACKDROP[0], "{inside} {edge} {outside}");

    let grazing = View { bearing: Bearing::degrees(50.0, 0.0), distance: 0.1, ..HEAD_ON };
    assert!(heat_map(&abc(&grid(1, 1), |_| vec![0.0, 1.0]).open(), &grazing, &[]).pixels().all(is_red));
}

#[test]
fn textures_show_the_right_way_up_with_their_holes() {
    let texels = image::RgbaImage::from_fn(16, 16, |x, y| match (x < 8, y < 8) {
        (true, true) => [200, 0, 0, 255].into(),
        (true, false) => [0, 0, 200, 255].into(),
        _ => [0; 4].into(),
    });
    let mut file = Cursor::new(Vec::new());
    texels.write_to(&mut file, image::ImageFormat::Png).unwrap();
    let mut model = ramped();
    let (view, uvs) = (model.view(file.get_ref()), [0.0, 1.0, 1.0, 1.0, 0.0, 0.0, 1.0, 0.0]);
    model.push("images", json!({"bufferView": view, "mimeType": "image/png"}));
    model.push("textures", json!({"source": 0}));
    model.push("materials", json!({"alphaMode": "MASK", "pbrMetallicRoughness": {"baseColorTexture": {"index": 0}}}));
    model.primitive(0)["attributes"]["TEXCOORD_0"] = model.accessor(&uvs, "VEC2", F32).into();
    model.primitive(0)["material"] = 0.into();
    let document = model.open();
    let (textures, _) = decode_textures(document.character());
    let look = Look::Textured(&document.character().materials, &textures);
    let image = Scene::new(document.posed(), UPRIGHT).draw(&HEAD_ON, SIZE, look, &[]);
    assert_near(image[(50, 25)].0, [200, 0, 0]);
    assert_near(image[(50, 75)].0, [0, 0, 200]);
    assert_eq!(image[(150, 50)].0, BACKDROP);
}

#[test]
fn a_dot_is_white_on_the_skin_and_faint_behind_it() {
    let marks = [Mark::Dots(vec![Vec3::new(-0.9, 0.5, 0.0), Vec3::new(0.0, 0.5, -0.5)])];
    let image = heat_map(&ramped().open(), &HEAD_ON, &marks);
    assert_eq!(image[(10, 50)].0, [255; 3]);
    assert!((60..140).contains(&image[(100, 50)][0]), "{:?}", image[(100, 50)]);
}

#[test]
fn a_vantage_sees_its_point_from_wherever_that_is_possible_and_says_where_it_is_not() {
    let mut document = sample();
    run(&mut document, json!([{"op": "pose", "clip": "ROM", "time": 9.0}]));
    let (posed, orientation) = (document.posed(), document.anatomy().orientation);
    let points: Vec<PointId> = posed.surface.point_ids().step_by(posed.surface.point_count() / 60).collect();
    let is_seen = |&&point: &&PointId| {
        let place = posed.between([(point, 1.0)].into_iter()).unwrap();
        let origin = vantage(&posed, orientation, &[point]).unwrap().view.eye(orientation);
        let hit = posed.pick(&Ray { origin, direction: (place - origin).normalize() });
        hit.is_none_or(|hit| hit.position.distance(place) < 0.01)
    };
    assert!(points.iter().filter(is_seen).count() >= points.len() - 1);
    assert_eq!(vantage(&posed, orientation, &[]), None);

    // A roof over one side of a sheet, and then one over the other.
    let mut model = abc(&grid(4, 4), |_| vec![1.0]);
    let mut with_roof = |height: f32| {
        let bulge = |[x, y, _]: [f32; 3]| [x, y, if [x, y] == [0.0, 0.5] { height } else { 0.0 }];
        model.add_part("Roof", &grid(2, 2).moved(bulge), |_| vec![1.0]);
        let document = model.open();
        vantage(&document.posed(), UPRIGHT, &[point_at(&document, [0.0, 0.5, 0.0])]).unwrap()
    };
    let from_behind = with_roof(0.1);
    assert!(from_behind.seen == 1.0 && from_behind.view.eye(UPRIGHT).z < 0.0, "{from_behind:?}");
    assert_eq!(with_roof(-0.1).seen, 0.0);
}

#[test]
fn render_writes_the_same_picture_on_any_number_of_threads_and_obeys_its_options() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("a.glb"), sample_glb()).unwrap();
    let render = |threads: &str, more: &[&str]| {
        let mut command = sinew();
        command.current_dir(folder.path()).env("RAYON_NUM_THREADS", threads);
        let output = command.args(["render", "a.glb", "-o", "a.png", "--size", "160x120"]).args(more).output().unwrap();
        assert!(output.status.success(), "{output:?}");
        image::open(folder.path().join("a.png")).unwrap().into_rgb8()
    };
    let (front, side) = (render("1", &[]), render("1", &["--view", "side"]));
    assert!(front.dimensions() == (160, 120) && front == render("3", &[]));
    let ([left, right, top, bottom], [side_left, side_right, ..]) = (extent(&front), extent(&side));
    assert!(top > 0 && bottom < 119 && bottom - top > 100 && right - left > 2 * (side_right - side_left));
    let joint = sample().character().skeleton.joints[3].name.clone();
    for more in [&["--time", "9"][..], &["--joint", &joint], &["--look", "joints"]] {
        assert!(render("1", more) != front, "{more:?}");
    }

    for (arguments, cause) in [
        (&["-o", "b.jpg"][..], ".png or .gif"),
        (&["-o", "b.png", "--joint", &format!("{joint}x")], "did you mean"),
        (&["-o", "b.png", "--clip", "Nothing"], "no clip is named"),
        (&["-o", "b.png", "--time", "-1"], "from 0 up"),
        (&["-o", "b.png", "--size", "99999"], "4096"),
        (&["-o", "b.gif", "--time", "9999"], "the clip ends"),
    ] {
        let message = complaint(&sinew_in(folder.path(), &[&["render", "a.glb"], arguments].concat()));
        assert!(message.contains(cause), "{message}");
    }
    assert_eq!(std::fs::read_dir(folder.path()).unwrap().count(), 2);
}

fn frames(gif: Vec<u8>) -> Vec<RgbImage> {
    let frames = GifDecoder::new(Cursor::new(gif)).unwrap().into_frames();
    frames.map(|frame| image::DynamicImage::from(frame.unwrap().into_buffer()).into_rgb8()).collect()
}

#[test]
fn a_gif_holds_the_whole_motion_with_a_still_camera_and_a_bare_mesh_turns_round() {
    let (folder, mut model) = (tempfile::tempdir().unwrap(), ramped());
    let render = |model: &Model, more: &[&str]| {
        let mut document = model.open();
        run(&mut document, json!([{"op": "orient", "up": "y", "front": "z"}]));
        document.snapshot().export(&folder.path().join("a.glb")).unwrap();
        let arguments = [&["render", "a.glb", "-o", "a.gif", "--size", "96", "--fps", "5"], more].concat();
        assert!(sinew_in(folder.path(), &arguments).status.success());
        frames(std::fs::read(folder.path().join("a.gif")).unwrap()).iter().map(extent).collect::<Vec<_>>()
    };
    model.add_clip("Reach", 1, "translation", "VEC3", &[1.0, 0.0, 0.0, 5.0, 0.0, 0.0]);
    let extents = render(&model, &["--clip", "Reach"]);
    assert!(extents.len() == 5 && extents[0][0] > 0 && (85..95).contains(&extents[4][1]), "{extents:?}");
    assert!(extents.windows(2).all(|pair| pair[0][0] == pair[1][0] && pair[0][1] < pair[1][1]), "{extents:?}");

    let mut bare = ramped();
    bare.json["nodes"][3].as_object_mut().unwrap().remove("skin");
    bare.json.as_object_mut().unwrap().remove("skins");
    let widths: Vec<u32> = render(&bare, &[]).iter().map(|extent| extent[1].saturating_sub(extent[0])).collect();
    assert!(widths.len() == 20 && widths[4] < widths[0] / 2 && widths[10] == widths[0], "{widths:?}");
}

#[test]
fn a_gif_keeps_its_frames_colours_and_can_be_cancelled() {
    let (image, progress) = (heat_map(&ramped().open(), &HEAD_ON, &[]), Progress::default());
    let flipped = image::imageops::flip_horizontal(&image);
    let draw = |frame: usize| [&image, &flipped][frame].clone();
    let decoded = frames(encode::gif(2, 10.0, draw, &progress).unwrap());
    assert_eq!(decoded.len(), 2);
    for (found, drawn) in decoded.iter().zip([&image, &flipped]) {
        let error: usize = found.iter().zip(drawn.iter()).map(|(a, b)| usize::from(a.abs_diff(*b))).sum();
        assert!(error < 3 * drawn.len(), "{error}");
    }
    progress.cancel();
    assert!(matches!(encode::gif(2, 10.0, draw, &progress), Err(Error::Cancelled)));
}
