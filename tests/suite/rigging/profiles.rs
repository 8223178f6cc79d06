//! Skeletons written down as JSON.

use sinew::rig::profile;

use super::*;

const FROZEN: &str = include_str!("../../frozen/profile-version-1.json");

#[test]
fn a_profile_of_version_1_reads_with_z_up_however_it_is_saved() {
    let bones = profile::parse(FROZEN.as_bytes()).unwrap();
    let (head, tail) = (Vec3::Y, Vec3::new(0.5, 1.0, 0.25));
    assert_eq!(bones[1], Bone { name: "Épaule".into(), parent: Some(0), head, tail, roll: 0.5 });
    for (number, bytes) in savings(&FROZEN.replace(r#""parent": null, "#, "")).iter().enumerate() {
        let other = profile::parse(bytes).unwrap_or_else(|cause| panic!("saving {number}: {cause}"));
        assert_eq!(Bone { name: bones[1].name.clone(), ..other[1].clone() }, bones[1]);
    }
}

#[test]
fn a_skeleton_comes_back_from_its_profile_in_either_coordinates() {
    let (folder, original) = (folder_with_sample(), sample());
    std::fs::write(folder.path().join("bare.glb"), bare(&skin_of(&original)).glb()).unwrap();
    for up in ["y", "z"] {
        succeed(folder.path(), &format!("profile hero.glb --up {up} -o p.json"));
        succeed(folder.path(), "rig bare.glb --profile p.json -o out.glb");
        let rigged = Document::open(&folder.path().join("out.glb")).unwrap();
        for old in original.bones() {
            let new = bone(&rigged, &old.name);
            let parents =
                [(&rigged, &new), (&original, old)].map(|(of, bone)| bone.parent.map(|it| &of.bones()[it].name));
            assert!(new.tail.distance(old.tail) < 1e-5 && new.frame().abs_diff_eq(old.frame(), 1e-3), "{}", old.name);
            assert_eq!(parents[0], parents[1]);
        }
    }
}

#[test]
fn cycles_unknown_parents_and_bones_of_no_length_are_named() {
    let folder = folder_with_sample();
    for (from, to, cause) in [
        (r#""parent": null"#, r#""parent": "Épaule""#, "form a cycle"),
        (r#""parent": "root""#, r#""parent": "rot""#, "bone 'Épaule': its parent: no bone is named 'rot'"),
        ("[0.5, -0.25, 1]", "[0, 0, 1]", "bone 'Épaule': it has zero length"),
        (r#""roll": 0.5"#, r#""rol": 0.5"#, "line 3"),
        (r#""version": 1"#, r#""version": 2"#, "version 2"),
    ] {
        std::fs::write(folder.path().join("p.json"), FROZEN.replace(from, to)).unwrap();
        let message = complaint(&sinew_line(folder.path(), "rig hero.glb --profile p.json -o out.glb"));
        assert!(message.contains(cause) && message.contains("p.json"), "{message}");
    }
}
