//! The fuzzers' targets, on every truncation of their seeds and on a fixed run of mutations.

#[path = "../fuzz/mutate.rs"]
pub mod mutate;
#[path = "../fuzz/seeds.rs"]
mod seeds;
#[path = "../fuzz/targets.rs"]
mod targets;

use mutate::{Mutator, Random};
use targets::TARGETS;

const MUTATIONS: u64 = 600;

fn scramble(bytes: &mut Vec<u8>, random: &mut Random) {
    let at = random.below(bytes.len());
    match random.below(3) {
        0 => bytes.insert(at, random.below(256) as u8),
        _ if bytes.is_empty() => {}
        1 => drop(bytes.remove(at)),
        _ => bytes[at] ^= 1 << random.below(8),
    }
}

#[test]
fn every_seed_is_accepted_and_every_truncation_of_it_refused() {
    for target in &TARGETS {
        for (number, seed) in (target.seeds)().iter().enumerate() {
            assert!((target.run)(seed), "{}, seed {number}", target.name);
            let content = if seed.starts_with(b"{") { seed.trim_ascii_end() } else { seed };
            let accepted = (0..content.len()).find(|&length| (target.run)(&content[..length]));
            assert_eq!(accepted, None, "{}, seed {number}", target.name);
        }
    }
}

#[test]
fn no_mutation_panics_or_gives_an_export_that_does_not_open() {
    for target in &TARGETS {
        let seeds = (target.seeds)();
        let is_accepted = |&number: &u64| {
            let mut mutator = Mutator { random: Random(number), focus: target.focus, scramble };
            let seed = seeds[number as usize % seeds.len()].clone();
            let input = (0..=mutator.random.below(3)).fold(seed, |input, _| mutator.mutate(&input));
            std::panic::catch_unwind(|| (target.run)(&input))
                .unwrap_or_else(|_| panic!("{}, mutation {number}", target.name))
        };
        let accepted = (0..MUTATIONS).filter(is_accepted).count() as u64;
        assert!((MUTATIONS / 20..MUTATIONS).contains(&accepted), "{}: {accepted} were accepted", target.name);
    }
}

/// What the fuzzers have found.
mod finds {
    use serde_json::json;
    use sinew::document::Document;

    use crate::support::{Model, abc, everywhere, grid, run};

    fn sheet() -> Model {
        abc(&grid(2, 2), |_| vec![1.0])
    }

    #[test]
    fn vertices_that_no_triangle_uses_are_not_counted_as_paired() {
        let mut mesh = grid(2, 2);
        mesh.positions.extend(mesh.positions.clone().iter().map(|&[x, y, _]| [x, y, 1e-4]));
        let document = abc(&mesh, |_| vec![1.0]).open();
        let map = document.subject().mirror_map();
        assert_eq!(map.exact + map.near + map.unpaired, 9);
    }

    #[test]
    fn a_joint_that_a_meshs_second_skin_lacks_cannot_be_painted() {
        let mut model = sheet();
        let skin = model.push("skins", json!({"joints": [1]}));
        model.add_node(json!({"mesh": 0, "skin": skin}), None);
        let mut document = model.open();
        assert!(run(&mut document, json!([everywhere("C", json!({}))])).obstacle.is_some());
        Document::from_bytes(document.snapshot().to_glb().unwrap()).unwrap();
    }

    fn export_of(model: &Model) -> sinew::base::Result<Vec<u8>> {
        let mut document = model.open();
        run(&mut document, json!([everywhere("C", json!({"weight": 0.5}))]));
        document.snapshot().to_glb()
    }

    #[test]
    fn a_meshopt_view_that_lies_over_compressed_data_or_past_the_limit_is_not_written() {
        for (buffer, offset, cause) in [(0, 0, "lies over compressed data"), (1, u64::MAX, "past the limit")] {
            let mut model = sheet().meshopt(crate::support::packing::KHR_MESHOPT);
            let view = model.attribute_accessor(0, "WEIGHTS_0")["bufferView"].as_u64().unwrap() as usize;
            let view = &mut model.json["bufferViews"][view];
            (view["buffer"], view["byteOffset"]) = (buffer.into(), offset.into());
            assert!(export_of(&model).unwrap_err().to_string().contains(cause));
        }
    }

    #[test]
    fn a_draco_stream_that_an_accessor_also_reads_keeps_its_view() {
        let mut model = sheet().draco(0);
        let stream = model.primitive(0)["extensions"][crate::support::packing::DRACO]["bufferView"].as_u64().unwrap();
        model.push("accessors", json!({"bufferView": stream, "componentType": 5121, "count": 4, "type": "SCALAR"}));
        let output = crate::support::Glb::parse(&export_of(&model).unwrap());
        let length = |file: &serde_json::Value| file["bufferViews"][stream as usize]["byteLength"].clone();
        assert_eq!(length(&output.json), length(&model.json));
    }

    #[test]
    fn weights_are_not_written_over_sparse_data_that_shares_their_bytes() {
        let mut model = sheet();
        let [joints, places] =
            ["JOINTS_0", "POSITION"].map(|name| model.attribute_accessor(0, name)["bufferView"].clone());
        let indices = json!({"bufferView": joints, "componentType": 5123});
        let sparse = json!({"count": 1, "indices": indices, "values": {"bufferView": places}});
        let morph =
            model.push("accessors", json!({"componentType": 5126, "count": 9, "type": "VEC3", "sparse": sparse}));
        model.primitive(0)["targets"] = json!([{"POSITION": morph}]);
        let morphs = |document: Document| Vec::from_iter(document.character().surface.morphs.iter().map(<[_]>::len));
        assert_eq!(morphs(Document::from_bytes(export_of(&model).unwrap()).unwrap()), morphs(model.open()));
    }

    #[test]
    fn weight_on_a_joint_that_would_throw_the_mesh_out_of_bounds_is_not_written() {
        let mut model = Model::new(&["A", "B", "C", "D"].map(|name| (name, (name != "A").then_some(0), [0.0; 3])));
        model.add_part("Sheet", &grid(2, 2), |_| vec![0.5, 0.5]);
        (2..4).for_each(|node| model.json["nodes"][node]["scale"] = json!([2e12, 2e12, 2e12]));
        let (mut document, folder) = (model.open(), tempfile::tempdir().unwrap());
        run(&mut document, json!([everywhere("C", json!({})), everywhere("D", json!({"weight": 0.5}))]));
        for name in ["out.glb", "out.gltf"] {
            let message = document.snapshot().export(&folder.path().join(name)).unwrap_err().to_string();
            assert!(message.contains("would not open again") && message.contains("too far out"), "{message}");
        }
        assert_eq!(std::fs::read_dir(folder.path()).unwrap().count(), 0);
    }

    #[test]
    fn draco_indices_of_an_unknown_type_are_refused() {
        let mut model = sheet().draco(0);
        let indices = model.primitive(0)["indices"].as_u64().unwrap() as usize;
        model.json["accessors"][indices]["type"] = "STEP".into();
        assert!(Document::from_bytes(model.glb()).err().unwrap().to_string().contains("is not SCALAR"));
    }
}
