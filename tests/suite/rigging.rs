//! Fitting, editing and writing down skeletons, and correcting how a character stands.

mod editing;
mod fitting;
mod profiles;

use glam::{Mat4, Vec3};
use serde_json::json;
use sinew::document::Document;
use sinew::rig::edit::Bone;
use sinew::rig::orient::Units;

use crate::support::judges::assert_as_valid;
use crate::support::*;

fn bone(document: &Document, name: &str) -> Bone {
    document.bones()[joint(document, name).index()].clone()
}

#[test]
fn a_character_on_its_back_in_centimetres_is_told_so_and_stood_up() {
    let change = Mat4::from_rotation_x(std::f32::consts::FRAC_PI_2) * Mat4::from_scale(Vec3::splat(100.0));
    let unskinned = bare(&skin_of(&sample()).moved(|place| change.transform_point3(place.into()).into())).glb();
    for bytes in [remake::under_root(&Glb::parse(&sample_glb()), change), unskinned] {
        let mut document = Document::from_bytes(bytes.clone()).unwrap();
        let bearing = document.subject().measures();
        assert!(bearing.orientation.up.z > 0.999 && bearing.orientation.front.y < -0.999, "{bearing:?}");
        assert_eq!(bearing.units, Units::Centimetres);
        run(&mut document, json!([{"op": "orient", "units": "cm"}]));
        let [bounds, wanted] = [reopened(&document), sample()].map(|document| document.posed().bounds(false));
        assert!(bounds.min.distance(wanted.min).max(bounds.max.distance(wanted.max)) < 5e-3, "{bounds:?}");
        assert_as_valid(&bytes, &glb_of(&document));
        undo(&mut document, 1);
        assert!(glb_of(&document) == bytes);
    }
}

#[test]
fn the_users_word_on_up_and_front_outranks_what_was_found() {
    let mut document = sample();
    run(&mut document, json!([{"op": "orient", "front": "-z", "height": 1}]));
    let scale = 1.0 / sample().subject().measures().size.y;
    let turned: Vec<Vec3> = vertices(&sample()).iter().map(|&place| place * Vec3::new(-scale, scale, -scale)).collect();
    assert!(gaps(&turned, &vertices(&document))[1] < 1e-4);
    assert_eq!(reopened(&document).anatomy().orientation.front, Vec3::Z);
    let error = try_run(&mut document, json!([{"op": "orient", "up": "x", "front": "-x"}])).unwrap_err();
    assert!(error.to_string().contains("cannot be on one line"), "{error}");
}
