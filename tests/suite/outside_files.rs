//! Images and buffers in other files, in and out.

use std::collections::BTreeSet;
use std::fs;
use std::io::Cursor;
use std::path::Path;

use base64::Engine;
use image::{ImageFormat, RgbImage};
use serde_json::{Value, json};
use sinew::document::Document;

use crate::support::judges::{assert_as_valid, assert_nothing_new, validator_findings};
use crate::support::*;

fn picture(width: u32, format: ImageFormat) -> Vec<u8> {
    let mut bytes = Cursor::new(Vec::new());
    RgbImage::new(width, 2).write_to(&mut bytes, format).unwrap();
    bytes.into_inner()
}

fn sheet() -> Model {
    abc(&grid(4, 2), |_| vec![0.2, 0.8])
}

fn put(path: &Path, bytes: impl AsRef<[u8]>) {
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    fs::write(path, bytes).unwrap();
}

/// `hero.gltf`, with `data.bin` beside it.
fn put_hero(folder: &Path, images: Value) {
    let buffers = json!([{"uri": "data.bin", "byteLength": sheet().binary.len()}]);
    put(&folder.join("hero.gltf"), with(sheet().json, json!({"buffers": buffers, "images": images})).to_string());
    put(&folder.join("data.bin"), sheet().binary);
}

fn listing(folder: &Path) -> BTreeSet<String> {
    fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect()
}

fn export_painted(input: &Path, output: &Path, weight: f32) {
    let mut document = Document::open(input).unwrap();
    run(&mut document, json!([everywhere("C", json!({"weight": weight}))]));
    assert_eq!(document.snapshot().export(output).unwrap().warnings, [""; 0]);
    assert!((weight_at(&Document::open(output).unwrap(), [0.0; 3], "C") - weight).abs() < 1e-6);
}

#[test]
fn a_gltf_goes_out_with_its_files_and_takes_no_one_elses_name() {
    let top = tempfile::tempdir().unwrap();
    let [from, to] = ["in/model", "out/deep"].map(|name| top.path().join(name));
    let uris = ["maps/sk%C3%ADn%201.png", "../shared.png", "taken.png", ".profile"];
    put_hero(&from, uris.map(|uri| json!({"uri": uri})).into());
    let pictures = [1, 2, 3, 4].map(|width| picture(width, ImageFormat::Png));
    for (name, bytes) in ["maps/skín 1.png", "../shared.png", "taken.png", ".profile"].into_iter().zip(&pictures) {
        put(&from.join(name), bytes);
    }
    ["taken.png", "my #1.bin"].into_iter().for_each(|name| put(&to.join(name), "someone's"));
    let output = to.join("my #1.gltf");
    for weight in [0.5, 0.25] {
        export_painted(&from.join("hero.gltf"), &output, weight);
        let own =
            [".gltf", ".bin", ".2.bin", ".image1.png", ".image2.png", ".image3.png"].map(|end| format!("my #1{end}"));
        assert_eq!(listing(&to), own.into_iter().chain(["maps".into(), "taken.png".into()]).collect());
    }
    assert!(["taken.png", "my #1.bin"].into_iter().all(|name| fs::read(to.join(name)).unwrap() == b"someone's"));
    assert_eq!(listing(&top.path().join("out")), ["deep".to_owned()].into());
    assert_nothing_new(&validator_findings(&from.join("hero.gltf")), &output);
    fs::remove_dir_all(top.path().join("in")).unwrap();
    let images = Document::open(&output).unwrap().character().images.clone();
    assert!(images.iter().map(Option::as_deref).eq(pictures.iter().map(|given| Some(&given[..]))));
}

#[test]
fn an_inputs_buffer_is_replaced_only_when_the_input_is() {
    let folder = tempfile::tempdir().unwrap();
    let [hero, copy, data] = ["hero.gltf", "copy.gltf", "data.bin"].map(|name| folder.path().join(name));
    put_hero(folder.path(), json!([]));
    fs::copy(&hero, &copy).unwrap();
    export_painted(&hero, &copy, 0.5);
    assert!(fs::read(&data).unwrap() == sheet().binary);
    export_painted(&hero, &hero, 0.25);
    assert!(fs::read(&data).unwrap() != sheet().binary);
    assert_eq!(listing(folder.path()), ["copy.bin", "copy.gltf", "data.bin", "hero.gltf"].map(String::from).into());
}

#[test]
fn a_gltf_that_cannot_be_written_leaves_no_files() {
    let folder = tempfile::tempdir().unwrap();
    fs::create_dir(folder.path().join("out.gltf")).unwrap();
    let message = sheet().open().snapshot().export(&folder.path().join("out.gltf")).unwrap_err().to_string();
    assert!(message.contains("cannot write it"), "{message}");
    assert_eq!(listing(folder.path()).len(), 1);
}

#[test]
fn several_buffers_become_one_and_embedded_data_stays_embedded() {
    let (mut model, folder) = (sheet(), tempfile::tempdir().unwrap());
    let start = model.json["bufferViews"][3]["byteOffset"].as_u64().unwrap();
    let buffer = |bytes: &[u8]| {
        let uri = format!("data:application/gltf-buffer;base64,{}", base64::prelude::BASE64_STANDARD.encode(bytes));
        json!({"uri": uri, "byteLength": bytes.len()})
    };
    model.json["buffers"] = json!([buffer(&model.binary[..start as usize]), buffer(&model.binary[start as usize..])]);
    for view in &mut model.json["bufferViews"].as_array_mut().unwrap()[3..] {
        (view["buffer"], view["byteOffset"]) = (1.into(), (view["byteOffset"].as_u64().unwrap() - start).into());
    }
    let [input, text, binary] = ["in.gltf", "out.GLTF", "out.glb"].map(|name| folder.path().join(name));
    put(&input, model.json.to_string());
    [&text, &binary].into_iter().for_each(|output| export_painted(&input, output, 0.5));
    assert_eq!(listing(folder.path()).len(), 3);
    assert_nothing_new(&validator_findings(&input), &text);
    assert_eq!(Glb::read(&binary).all_but_weights(), Glb::parse(&sheet().glb()).all_but_weights());
}

#[test]
fn files_are_found_in_another_letter_case_or_unicode_form() {
    let folder = tempfile::tempdir().unwrap();
    put_hero(folder.path(), json!([{"uri": "Maps\\Caf\u{e9}.PNG"}]));
    fs::rename(folder.path().join("data.bin"), folder.path().join("DATA.bin")).unwrap();
    put(&folder.path().join("maps/cafe\u{301}.png"), picture(1, ImageFormat::Png));
    assert!(Document::open(&folder.path().join("hero.gltf")).unwrap().character().images[0].is_some());
}

#[cfg(unix)]
#[test]
fn a_link_cannot_lead_a_buffer_out_of_the_folder() {
    let top = tempfile::tempdir().unwrap();
    let folder = top.path().join("model");
    put_hero(&folder, json!([]));
    fs::rename(folder.join("data.bin"), top.path().join("private.bin")).unwrap();
    std::os::unix::fs::symlink("../private.bin", folder.join("data.bin")).unwrap();
    let message = Document::open(&folder.join("hero.gltf")).err().unwrap().to_string();
    assert!(message.contains("'data.bin' lies outside the model's folder"), "{message}");
}

#[test]
fn webp_is_shown_and_ktx2_and_oversized_images_are_kept_and_drawn_plain() {
    let mut model = sheet();
    let ktx2 = [&b"\xabKTX 20\xbb\r\n\x1a\n"[..], &[0; 68]].concat();
    let images = [picture(2, ImageFormat::WebP), ktx2, picture(16_385, ImageFormat::Png)];
    let kinds = [("webp", Some("EXT_texture_webp")), ("ktx2", Some("KHR_texture_basisu")), ("png", None)];
    for (number, (bytes, (kind, extension))) in images.iter().zip(kinds).enumerate() {
        let (view, source) = (model.view(bytes), json!({"source": number}));
        model.push("images", json!({"bufferView": view, "mimeType": format!("image/{kind}")}));
        model.push("textures", extension.map_or(source.clone(), |name| json!({"extensions": {name: source}})));
        model.push("materials", json!({"pbrMetallicRoughness": {"baseColorTexture": {"index": number}}}));
        extension.into_iter().for_each(|name| model.require(name));
    }
    let mut document = model.open();
    let character = document.character();
    let shown = |material: usize| character.images[character.materials[material].image?].clone();
    assert_eq!(image::load_from_memory(&shown(0).unwrap()).unwrap().width(), 2);
    assert!(shown(1).is_none() && shown(2).is_none());
    assert!(character.warnings[0].contains("image 2 is drawn plain: it is 16385 by 2 pixels"));
    run(&mut document, json!([everywhere("C", json!({}))]));
    let after = glb_of(&document);
    assert_as_valid(&model.glb(), &after);
    assert!(after.windows(80).any(|bytes| bytes == images[1]));
    assert_eq!(Glb::parse(&after).json, Glb::parse(&model.glb()).json);
}
