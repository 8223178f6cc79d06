//! The GPU's picture against the CPU's skinning. These need a GPU, or a software driver.

use glam::{Mat4, Quat, Vec3};
use serde_json::{Value, json};
use sinew::base::geometry::Ray;
use sinew::base::{Bounds, PartId};
use sinew::document::{Document, Script};
use sinew::weights::{CHUNK_POINTS, row};

use super::{Renderer, Target};
use crate::ui::{Picture, Shading};

const SIDE: u32 = 256;
const FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Rgba8UnormSrgb;
const CENTRE: Vec3 = Vec3::new(0.0, 0.95, 0.0);
const HALF: f32 = 1.1;

fn run(document: &mut Document, steps: Value) {
    Script::parse(json!({"version": 1, "steps": steps}).to_string().as_bytes()).unwrap().run(document).unwrap();
}

/// The sample, swollen by a morph target, with eight influences on most points, in a wild pose.
fn tangled() -> Document {
    let glb = sinew::sample::glb();
    let layout = sinew::gltf::container::layout(&glb).unwrap();
    let mut file: Value = serde_json::from_slice(&glb[layout.json]).unwrap();
    let mesh = &mut file["meshes"][0];
    mesh["primitives"][0]["targets"] = json!([{"POSITION": mesh["primitives"][0]["attributes"]["NORMAL"]}]);
    mesh["weights"] = json!([0.03]);
    let mut document = Document::from_bytes(sinew::gltf::container::assemble(
        file.to_string().as_bytes(),
        &glb[layout.binary.unwrap()],
    ))
    .unwrap();
    run(&mut document, json!([{"op": "options", "max_influences": 8}]));
    for (number, joint) in
        ["head", "hand.L", "foot.L", "forearm.L", "shin.R", "upper_arm.L", "thigh.R"].into_iter().enumerate()
    {
        let draw = json!({"op": "draw", "joint": joint, "weight": 0.07, "radius": 9, "falloff": "constant", "footprint": "sphere", "points": [[0, 1, 0]]});
        run(
            &mut document,
            json!([draw, {"op": "rotate", "joint": joint, "axis": [0.3, 0.2, 1], "degrees": 25 + 5 * number}]),
        );
    }
    document
}

fn picture(document: &Document) -> Picture {
    Picture {
        subject: document.subject().clone(),
        weights: document.weights().clone(),
        compared: document.character().weights.clone(),
        covered: None,
        layer: document.layers().layers()[document.layers().active()].clone(),
        selection: document.selection().cloned(),
        hidden: document.hidden().cloned(),
        unsure: document.unsure().cloned(),
        limit: document.options().max_influences,
        stance: document.stance().clone(),
        parts: document.part_states().to_vec(),
        textures: None,
        area: egui::Rect::from_min_size(egui::Pos2::ZERO, egui::Vec2::splat(SIDE as f32)),
        pixels_per_point: 1.0,
        clip_from_scene: Mat4::orthographic_rh(-HALF, HALF, -HALF, HALF, 5.0, -5.0) * Mat4::from_translation(-CENTRE),
        scene_from_view: Quat::IDENTITY,
        eye: None,
        scene_from_floor: None,
        active: document.character().skeleton.find_joint("chest").ok(),
        twin: None,
        shading: Shading::Heat,
        zero_is_black: false,
        dual_quaternions: false,
        wireframe: false,
        rings: [None; 2],
    }
}

fn renderer() -> Renderer {
    let adapter = crate::app::desktop::find_gpu().expect("use tests/run, which installs a software driver");
    let (device, queue) = bevy::tasks::block_on(adapter.request_device(&Default::default())).unwrap();
    Renderer::new(&device, &queue, FORMAT)
}

fn render(renderer: &mut Renderer, picture: &Picture) -> Vec<[u8; 4]> {
    let (device, size) =
        (renderer.gpu.device.clone(), wgpu::Extent3d { width: SIDE, height: SIDE, depth_or_array_layers: 1 });
    let texture = device.create_texture(&wgpu::TextureDescriptor {
        label: None,
        size,
        mip_level_count: 1,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format: FORMAT,
        usage: wgpu::TextureUsages::RENDER_ATTACHMENT | wgpu::TextureUsages::COPY_SRC,
        view_formats: &[],
    });
    let usage = wgpu::BufferUsages::COPY_DST | wgpu::BufferUsages::MAP_READ;
    let buffer = device.create_buffer(&wgpu::BufferDescriptor {
        label: None,
        size: u64::from(4 * SIDE * SIDE),
        usage,
        mapped_at_creation: false,
    });
    let mut encoder = device.create_command_encoder(&Default::default());
    let target = Target { view: &texture.create_view(&Default::default()), size };
    renderer.draw(&mut encoder, &target, std::slice::from_ref(picture)).unwrap();
    let layout = wgpu::TexelCopyBufferLayout { bytes_per_row: Some(4 * SIDE), ..Default::default() };
    encoder.copy_texture_to_buffer(
        texture.as_image_copy(),
        wgpu::TexelCopyBufferInfo { buffer: &buffer, layout },
        size,
    );
    renderer.gpu.queue.submit([encoder.finish()]);
    buffer.map_async(wgpu::MapMode::Read, .., Result::unwrap);
    device.poll(wgpu::PollType::wait_indefinitely()).unwrap();
    bytemuck::cast_slice(&buffer.get_mapped_range(..)).to_vec()
}

/// The weight that a pixel of the heat map shows, by its hue. The backdrop is grey.
fn shown_weight([red, green, blue, _]: [u8; 4]) -> Option<f32> {
    let [red, green, blue] = [red, green, blue].map(f32::from);
    let hue = (3.0_f32.sqrt() * (green - blue)).atan2(2.0 * red - green - blue).to_degrees();
    let is_grey = red.max(green).max(blue) - red.min(green).min(blue) < 12.0;
    (!is_grey).then(|| 1.0 - if hue < -60.0 { hue + 360.0 } else { hue } / 240.0)
}

/// The chest's weight in each pixel, from skinning every triangle on the CPU.
fn rasterize(document: &Document) -> Vec<Option<f32>> {
    let (posed, chest) = (document.posed(), document.character().skeleton.find_joint("chest").unwrap());
    let to_pixels = |place: Vec3| ((place - CENTRE) * Vec3::new(1.0, -1.0, 1.0) / HALF + 1.0) * SIDE as f32 / 2.0 - 0.5;
    let mut nearest: Vec<Option<(f32, f32)>> = vec![None; (SIDE * SIDE) as usize];
    for corners in &posed.surface.triangles {
        let places = corners.map(|corner| to_pixels(posed.position(corner, PartId(0))));
        let weights = Vec3::from(corners.map(|corner| row::weight(posed.weights.row(corner), chest)));
        let bounds = Bounds::of(places);
        let span = |axis: usize| bounds.min[axis] as u32..SIDE.min(bounds.max[axis] as u32 + 1);
        for (x, y) in span(0).flat_map(|x| span(1).map(move |y| (x, y))) {
            let ray = Ray { origin: Vec3::new(x as f32, y as f32, 1000.0), direction: Vec3::NEG_Z };
            let pixel = &mut nearest[(y * SIDE + x) as usize];
            if let Some((depth, shares)) = ray.meets(places).filter(|met| pixel.is_none_or(|held| met.0 < held.0)) {
                *pixel = Some((depth, shares.dot(weights)));
            }
        }
    }
    nearest.into_iter().map(|pixel| pixel.map(|(_, weight)| weight)).collect()
}

/// The share of the character's pixels in which the GPU and the CPU disagree.
fn disagreement(pixels: &[[u8; 4]], document: &Document) -> f32 {
    let cast = rasterize(document);
    // Pixels on the outline are partly backdrop.
    let is_clear = |pixel: &usize| {
        [1, SIDE as usize]
            .iter()
            .flat_map(|step| [pixel - step, pixel + step])
            .all(|next| cast[next].is_some() == cast[*pixel].is_some())
    };
    let differs = |&pixel: &usize| match (cast[pixel], shown_weight(pixels[pixel])) {
        (Some(meant), Some(shown)) => (meant - shown).abs() > 0.1,
        (meant, shown) => meant.is_some() != shown.is_some(),
    };
    let covered = cast.iter().flatten().count();
    assert!(covered > 4000);
    (SIDE as usize..pixels.len() - SIDE as usize).filter(is_clear).filter(differs).count() as f32 / covered as f32
}

#[test]
fn the_gpu_skins_morphs_and_colours_as_the_cpu_does() {
    let mut document = tangled();
    assert!(document.weights().rows().filter(|weights| weights.len() == 8).count() > 5000);
    let pixels = render(&mut renderer(), &picture(&document));
    let with_eight = disagreement(&pixels, &document);
    assert!(with_eight < 0.005, "{with_eight}");
    // The check would notice a shader that stopped at four influences.
    run(&mut document, json!([{"op": "options", "max_influences": 4}]));
    assert!(disagreement(&pixels, &document) > 0.05);
}

#[test]
fn only_painted_chunks_are_uploaded_and_undo_shows_at_once() {
    let (mut document, mut renderer) = (tangled(), renderer());
    let mut frame =
        |document: &Document| (render(&mut renderer, &picture(document)), renderer.panes[0].0.weight_bytes_sent);
    frame(&document);
    run(&mut document, json!([{"op": "pose", "clip": "ROM", "time": 0.5}]));
    let (before, sent) = frame(&document);
    assert_eq!(sent, 0);
    run(&mut document, json!([{"op": "draw", "joint": "chest", "radius": 0.06, "points": [[0, 1, 1]]}]));
    let (painted, sent) = frame(&document);
    assert!(painted != before && (1..=4 * CHUNK_POINTS * 8 * 8).contains(&sent), "{sent}");
    run(&mut document, json!([{"op": "undo"}]));
    assert!(frame(&document).0 == before);
}

#[test]
fn the_layer_views_and_the_selection_show_what_they_say() {
    let (mut document, mut renderer) = (Document::sample().unwrap(), renderer());
    let belly = (SIDE / 2 - 20) * SIDE + SIDE / 2;
    let mut shown =
        |document: &Document, shading| render(&mut renderer, &Picture { shading, ..picture(document) })[belly as usize];
    let draw = |joint, weight| json!({"op": "draw", "joint": joint, "weight": weight, "radius": 9, "falloff": "constant", "points": [[0, 1, 0]]});
    run(
        &mut document,
        json!([draw("hips", 1.0), {"op": "add_layer"}, draw("chest", 0.5), draw("head", 0.5), {"op": "set_layer", "opacity": 0}]),
    );
    for (shading, expected) in [(Shading::Heat, 0.0), (Shading::LayerWeights, 0.25), (Shading::LayerCover, 0.75)] {
        assert!((shown_weight(shown(&document, shading)).unwrap() - expected).abs() < 0.05, "{shading:?}");
    }
    assert!(shown(&document, Shading::LayerMask)[0] > 180);
    run(&mut document, json!([{"op": "invert_mask"}]));
    assert!(shown(&document, Shading::LayerMask)[0] < 80);
    let unveiled = shown(&document, Shading::Heat);
    run(&mut document, json!([{"op": "select_brush", "radius": 0.1, "points": [[0, 0, 0]]}]));
    assert!(shown(&document, Shading::Heat)[0] > unveiled[0] + 30);
    run(&mut document, json!([{"op": "invert_selection"}]));
    assert_eq!(shown(&document, Shading::Heat), unveiled);
}

#[test]
fn hidden_points_are_not_drawn_until_undo_shows_them() {
    let (mut document, mut renderer) = (Document::sample().unwrap(), renderer());
    let mut skin = |document: &Document| {
        render(&mut renderer, &picture(document)).into_iter().filter(|&pixel| shown_weight(pixel).is_some()).count()
    };
    let whole = skin(&document);
    run(
        &mut document,
        json!([{"op": "select_box", "from": [0, -1, 0], "to": [9, 9, 0], "through": true}, {"op": "hide"}]),
    );
    assert!((0.45..0.52).contains(&(skin(&document) as f32 / whole as f32)));
    run(&mut document, json!([{"op": "undo"}, {"op": "undo"}]));
    assert_eq!(skin(&document), whole);
}

#[test]
fn the_heat_map_follows_a_change_of_joint_at_once() {
    let (document, mut renderer) = (Document::sample().unwrap(), renderer());
    let mut hot = |joint: &str| {
        let picture = Picture { active: document.character().skeleton.find_joint(joint).ok(), ..picture(&document) };
        render(&mut renderer, &picture)
            .into_iter()
            .map(|pixel| shown_weight(pixel).is_some_and(|weight| weight > 0.9))
            .collect::<Vec<_>>()
    };
    let [left, right] = ["thigh.L", "thigh.R"].map(&mut hot);
    assert!(left.contains(&true) && right.contains(&true) && !left.iter().zip(&right).any(|(a, b)| *a && *b));
}

/// The left leg alone, with a wide blend at the knee, after one more step.
fn leg(step: Value) -> Document {
    let mut document = Document::sample().unwrap();
    let blend = json!({"op": "limb_blend", "joint": "shin.L", "width": 0.2, "replace": true});
    run(&mut document, json!([blend, {"op": "hide", "joints": ["thigh.L", "shin.L"], "isolate": true}, step]));
    document
}

#[test]
fn dual_quaternions_keep_the_width_that_a_twist_takes_away() {
    let mut renderer = renderer();
    let mut width_at_knee = |degrees: f32, dual_quaternions: bool| {
        let document = leg(json!({"op": "rotate", "joint": "shin.L", "axis": [0, 1, 0], "degrees": degrees}));
        let skeleton = &document.character().skeleton;
        let knee = document.stance().joint_position(skeleton, skeleton.find_joint("shin.L").unwrap());
        let clip_from_scene = Mat4::orthographic_rh(-0.2, 0.2, -0.2, 0.2, 5.0, -5.0) * Mat4::from_translation(-knee);
        let pixels = render(&mut renderer, &Picture { dual_quaternions, clip_from_scene, ..picture(&document) });
        pixels.chunks(SIDE as usize).nth(SIDE as usize / 2).unwrap().iter().filter_map(|&it| shown_weight(it)).count()
            as f32
    };
    let still = width_at_knee(0.0, false);
    let [linear, dual] = [false, true].map(|dual_quaternions| width_at_knee(150.0, dual_quaternions) / still);
    assert!(linear < 0.5 && (0.8..1.25).contains(&dual), "{linear} {dual}");
}

#[test]
fn the_review_views_colour_only_what_is_stretched_squeezed_changed_or_covered() {
    let mut renderer = renderer();
    let mut reds_and_blues = |picture: Picture| {
        let pixels = render(&mut renderer, &picture);
        [[0, 2], [2, 0]].map(|[own, other]| pixels.iter().filter(|it| it[own] > it[other].saturating_add(50)).count())
    };
    let moved = |by: f32| leg(json!({"op": "translate", "joint": "shin.L", "offset": [0, by, 0]}));
    let [pulled, still, pushed] =
        [-0.2, 0.0, 0.09].map(|by| reds_and_blues(Picture { shading: Shading::Stretch, ..picture(&moved(by)) }));
    assert!(
        still == [0, 0] && pulled[0] > 100 + pulled[1] && pushed[1] > 30 + pushed[0],
        "{pulled:?} {still:?} {pushed:?}"
    );

    let document = moved(0.0);
    let changed = |compared| Picture { shading: Shading::Difference, compared, ..picture(&document) };
    assert_eq!(reds_and_blues(changed(document.weights().clone())), [0, 0]);
    assert_ne!(reds_and_blues(changed(document.character().weights.clone())), [0, 0]);
    let covered = |value: f32| Some(sinew::weights::Field::from_fn(document.weights().point_count(), |_| value));
    let [bare, dressed] = [0.0, 1.0].map(|value| {
        reds_and_blues(Picture { shading: Shading::Poke, covered: covered(value), ..picture(&document) })[0]
    });
    assert!(bare == 0 && dressed > 100, "{bare} {dressed}");
}

#[test]
fn a_character_too_large_for_the_gpus_buffers_is_told_once() {
    let adapter = crate::app::desktop::find_gpu().unwrap();
    let required_limits = wgpu::Limits { max_storage_buffer_binding_size: 1 << 16, ..Default::default() };
    let wanted = wgpu::DeviceDescriptor { required_limits, ..Default::default() };
    let (device, queue) = bevy::tasks::block_on(adapter.request_device(&wanted)).unwrap();
    let (mut renderer, size) = (Renderer::new(&device, &queue, FORMAT), wgpu::Extent3d::default());
    let ([view, _], pictures) = (renderer.attachments(size), [picture(&tangled())]);
    let mut draw = || {
        renderer.draw(&mut device.create_command_encoder(&Default::default()), &Target { view: &view, size }, &pictures)
    };
    assert!(draw().unwrap_err().contains("Scripts and export still work") && draw().is_ok());
}
