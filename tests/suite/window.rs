//! The real binary in a real window, worked with mouse and keys.

use std::path::Path;

use image::RgbImage;

use crate::support::desktop::{Desktop, wait_for};
use crate::support::{Glb, complaint, sample_glb, sinew};

/// Where things are in a window of 1280 by 720 that has just opened the sample.
const LEFT_THIGH: [u32; 2] = [560, 420];
const RIGHT_THIGH: [u32; 2] = [508, 420];
const LEFT_SHIN: [u32; 2] = [572, 520];
const RIGHT_SHIN: [u32; 2] = [497, 520];

const RECOVER: [u32; 2] = [71, 579];
const VIEWPORT: [std::ops::Range<u32>; 2] = [200..800, 130..640];

/// The weight that the heat map shows at a spot, whatever the light.
fn heat(picture: &RgbImage, [x, y]: [u32; 2]) -> f32 {
    let [red, green, blue] = picture.get_pixel(x, y).0.map(f32::from);
    let hue = (3.0_f32.sqrt() * (green - blue)).atan2(2.0 * red - green - blue).to_degrees();
    let hue = if hue < -60.0 { hue + 360.0 } else { hue };
    if red.max(green).max(blue) - red.min(green).min(blue) < 25.0 {
        f32::NAN
    } else {
        (1.0 - hue / 240.0).clamp(0.0, 1.0)
    }
}

fn differing_pixels(a: &RgbImage, b: &RgbImage) -> usize {
    let [columns, rows] = VIEWPORT;
    columns
        .flat_map(|x| rows.clone().map(move |y| (x, y)))
        .filter(|&(x, y)| a.get_pixel(x, y) != b.get_pixel(x, y))
        .count()
}

fn folder_with_sample() -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("hero.glb"), sample_glb()).unwrap();
    folder
}

fn export(desktop: &Desktop, path: &Path) -> Glb {
    let _ = std::fs::remove_file(path);
    desktop.xdotool("key ctrl+e");
    wait_for("the export", || path.exists().then_some(()));
    desktop.wait_for_title("hero.glb — sinew");
    Glb::read(path)
}

/// A joint's weights on a shin, on the side of `sign`.
fn on_shin(glb: &Glb, joint: &str, sign: f64) -> Vec<f64> {
    let node = glb.json["nodes"].as_array().unwrap().iter().position(|node| node["name"] == joint).unwrap();
    let vertices = glb
        .skinned_vertices()
        .into_iter()
        .filter(|(place, _)| place[0] * sign > 0.0 && (0.15..0.42).contains(&place[1]));
    vertices.map(|(_, weights)| weights.get(&node).copied().unwrap_or(0.0)).collect()
}

fn count_over(weights: &[f64], level: f64) -> usize {
    weights.iter().filter(|&&weight| weight > level).count()
}

#[test]
fn a_rigger_picks_plays_paints_undoes_and_exports() {
    let (folder, mut desktop) = (folder_with_sample(), Desktop::new());
    let (original, out) = (Glb::parse(&sample_glb()), folder.path().join("out.glb"));
    desktop.start(folder.path(), &["hero.glb", "-o", "out.glb"]);
    desktop.wait_for_title("hero.glb — sinew");
    desktop.xdotool("key shift+b");
    desktop.picture_when("cold legs", |picture| heat(picture, LEFT_THIGH) < 0.05 && heat(picture, LEFT_SHIN) < 0.05);

    desktop.xdotool(&format!(
        "mousemove {} {} keydown ctrl click 1 keyup ctrl mousemove 100 400",
        LEFT_THIGH[0], LEFT_THIGH[1]
    ));
    let still = desktop.picture_when("the thigh to be picked", |picture| {
        heat(picture, LEFT_THIGH) > 0.7 && heat(picture, LEFT_SHIN) < 0.3
    });
    assert!(heat(&still, RIGHT_THIGH) != heat(&still, LEFT_THIGH));

    desktop.xdotool("mousemove 100 400 key shift+f mousemove 400 400 click 1");

    // The spine moves first, so the legs stay under the pointer.
    desktop.xdotool("key space");
    desktop.picture_when("the clip to play", |picture| differing_pixels(picture, &still) > 3000);
    desktop.drag([LEFT_SHIN[0], LEFT_SHIN[1] - 12], [LEFT_SHIN[0], LEFT_SHIN[1] + 12]);
    desktop.wait_for_title("• hero.glb — sinew");
    desktop.xdotool("key space key alt+r mousemove 100 400");
    let drawn = desktop.picture_when("the stroke", |picture| heat(picture, LEFT_SHIN) > 0.9);
    assert_ne!(
        drawn.get_pixel(RIGHT_SHIN[0], RIGHT_SHIN[1]),
        still.get_pixel(RIGHT_SHIN[0], RIGHT_SHIN[1]),
        "the other leg follows"
    );
    let after_draw = export(&desktop, &out);
    let painted = count_over(&on_shin(&after_draw, "thigh.L", 1.0), 0.9);
    assert!(painted > 3 && count_over(&on_shin(&original, "thigh.L", 1.0), 0.9) == 0);
    assert_eq!(count_over(&on_shin(&after_draw, "thigh.R", -1.0), 0.9), painted);

    desktop.xdotool("key b");
    (0..3).for_each(|_| desktop.drag([LEFT_SHIN[0], LEFT_SHIN[1] - 20], [LEFT_SHIN[0], LEFT_SHIN[1] + 20]));
    desktop.xdotool("mousemove 100 400");
    desktop.picture_when("the blur", |picture| (0.1..0.8).contains(&heat(picture, LEFT_SHIN)));
    let after_blur = export(&desktop, &out);
    assert!(count_over(&on_shin(&after_blur, "thigh.L", 1.0), 0.9) < painted);

    desktop.xdotool("key g");
    desktop.drag([LEFT_SHIN[0], LEFT_SHIN[1] + 20], [LEFT_SHIN[0], LEFT_SHIN[1] + 60]);
    desktop.picture_when("the gradient", |picture| heat(picture, LEFT_SHIN) > 0.95);
    assert!(count_over(&on_shin(&export(&desktop, &out), "thigh.L", 1.0), 0.99) > 2 * painted);

    desktop.xdotool("key ctrl+z");
    desktop.picture_when("the gradient to be undone", |picture| heat(picture, LEFT_SHIN) < 0.8);
    let undone = export(&desktop, &out);
    assert_eq!(undone.weights(0), after_blur.weights(0));
    assert_eq!(undone.all_but_weights(), original.all_but_weights());
    assert_eq!(undone.opened_seams(&original), 0);

    desktop.xdotool("key ctrl+z ctrl+z ctrl+z ctrl+z");
    desktop.wait_for_title("• hero.glb — sinew");
    export(&desktop, &out);
    assert!(std::fs::read(&out).unwrap() == sample_glb());
    desktop.xdotool("key ctrl+q");
    assert!(wait_for("the window to close", || desktop.exit_status()).success());
}

#[test]
fn a_broken_file_is_told_in_the_window_and_a_typed_path_opens_another() {
    let (folder, mut desktop) = (folder_with_sample(), Desktop::new());
    std::fs::write(folder.path().join("broken.glb"), &sample_glb()[..5000]).unwrap();
    desktop.start(folder.path(), &["broken.glb"]);
    let brightness = |picture: &RgbImage| picture.get_pixel(100, 400).0[0];
    let dimmed = desktop.picture_when("the error", |picture| brightness(picture) < 30);
    desktop.xdotool("key Escape");
    desktop.picture_when("the error to close", |picture| brightness(picture) > brightness(&dimmed));
    desktop.xdotool("key ctrl+o");
    desktop.picture_when("the path field", |picture| brightness(picture) <= brightness(&dimmed));
    desktop.xdotool("type hero.glb");
    desktop.xdotool("key Return");
    desktop.wait_for_title("hero.glb — sinew");
}

#[test]
fn no_display_or_no_gpu_is_told_in_words() {
    let (folder, desktop) = (folder_with_sample(), Desktop::new());
    assert!(complaint(&sinew().env_remove("DISPLAY").output().unwrap()).contains("no display"));
    let mut dead_display = desktop.command(folder.path());
    assert!(complaint(&dead_display.env("DISPLAY", "not a display").output().unwrap()).contains("does not answer"));
    let mut no_driver = desktop.command(folder.path());
    no_driver
        .env("WGPU_BACKEND", "vulkan")
        .envs(["VK_DRIVER_FILES", "VK_ICD_FILENAMES"].map(|name| (name, folder.path().join("none.json"))));
    assert!(complaint(&no_driver.output().unwrap()).contains("no GPU"));
    let wrong_joint = desktop.command(folder.path()).args(["hero.glb", "--joint", "forearm_L"]).output().unwrap();
    assert!(complaint(&wrong_joint).contains("did you mean 'forearm.L'"));
}

#[test]
fn a_stroke_on_a_layer_survives_a_kill() {
    let (folder, mut desktop) = (folder_with_sample(), Desktop::new());
    desktop.start(folder.path(), &["hero.glb", "--joint", "head"]);
    desktop.xdotool("key shift+n");
    desktop.drag(LEFT_SHIN, [LEFT_SHIN[0], LEFT_SHIN[1] + 12]);
    desktop.xdotool("key shift+b mousemove 100 400");
    desktop.picture_when("the stroke", |picture| heat(picture, LEFT_SHIN) > 0.4);
    let slots = || std::fs::read_dir(folder.path().join("sinew/recovery")).into_iter().flatten().flatten();
    wait_for("the autosave", || slots().find(|slot| slot.path().join("work.sinew").exists()));
    desktop.kill();
    assert!(std::fs::read(folder.path().join("hero.glb")).unwrap() == sample_glb());

    desktop.start(folder.path(), &["-o", "out.glb"]);
    desktop.picture_when("the offer", |picture| {
        picture.get_pixel(RECOVER[0], RECOVER[1]).0[0] > picture.get_pixel(RECOVER[0], RECOVER[1]).0[2] + 20
    });
    desktop.xdotool(&format!("mousemove {} {} click 1", RECOVER[0], RECOVER[1]));
    desktop.wait_for_title("• hero.glb — sinew");
    desktop.xdotool("key ctrl+e");
    let out = folder.path().join("out.glb");
    wait_for("the export", || out.exists().then_some(()));
    assert!(count_over(&on_shin(&Glb::read(&out), "head", 1.0), 0.45) > 3);
}

/// Only a debug build can be asked to fail.
#[cfg(debug_assertions)]
#[test]
fn after_a_panic_or_the_loss_of_the_gpu_a_new_window_offers_the_last_stroke() {
    for fault in ["panic", "gpu"] {
        let (folder, mut desktop) = (folder_with_sample(), Desktop::new());
        let (mut command, told) = (desktop.command(folder.path()), folder.path().join("stderr"));
        command.args(["hero.glb", "--joint", "head", "-o", "out.glb"]).env("SINEW_FAULT", fault);
        desktop.start_with(command.stderr(std::fs::File::create(&told).unwrap()));
        desktop.drag(LEFT_SHIN, [LEFT_SHIN[0], LEFT_SHIN[1] + 12]);
        desktop.wait_for_title("• hero.glb — sinew");
        desktop.xdotool("key F12");
        // The title of a window with nothing open.
        wait_for("the new window", || {
            desktop.xdotool("mousemove_relative 1 1");
            Some(()).filter(|()| !desktop.xdotool("search --onlyvisible --name ^sinew$").is_empty())
        });
        desktop.find_window();
        let offer = |picture: &RgbImage| picture.get_pixel(RECOVER[0], RECOVER[1]).0;
        desktop.picture_when("the message", |picture| offer(picture)[0] > offer(picture)[2] + 10);
        desktop.xdotool("key Escape");
        desktop.picture_when("the offer", |picture| offer(picture)[0] > offer(picture)[2] + 40);
        desktop.xdotool(&format!("mousemove {} {} click 1", RECOVER[0], RECOVER[1]));
        desktop.wait_for_title("• hero.glb — sinew");
        assert!(count_over(&on_shin(&export(&desktop, &folder.path().join("out.glb")), "head", 1.0), 0.45) > 3);
        assert!(!std::fs::read_to_string(told).unwrap().contains("panicked"));
    }
}
