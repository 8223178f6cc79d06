//! Rewrites a GLB so that it shows the same character in another way.

use glam::{Mat4, Vec3};
use serde_json::{Value, json};

use super::glb::items;
use super::{F32, Glb, Model, U16};

/// The character under a new root that scales, turns and moves it.
pub fn under_root(glb: &Glb, transform: Mat4) -> Vec<u8> {
    let mut model = Model::from(glb.clone());
    let roots = model.json["scenes"][0]["nodes"].take();
    model.add_node(json!({"children": roots, "matrix": transform.to_cols_array()}), None);
    model.glb()
}

/// The character with each primitive's vertices and triangles in reverse, and without its
/// other attributes. Its stored positions are put through `transform`, which its skins undo.
pub fn reordered(glb: &Glb, transform: Mat4) -> Vec<u8> {
    let mut model = Model::from(glb.clone());
    let backward = |accessor: &Value| -> Vec<f32> {
        glb.stored(accessor).into_iter().rev().flatten().map(|number| number as f32).collect()
    };
    for (mesh, entry) in items(&glb.json["meshes"]).enumerate() {
        for (number, primitive) in items(&entry["primitives"]).enumerate() {
            let old = &primitive["attributes"];
            let positions = backward(&old["POSITION"]);
            let count = positions.len() / 3;
            let moved: Vec<f32> = positions
                .chunks(3)
                .flat_map(|place| transform.transform_point3(Vec3::from_slice(place)).to_array())
                .collect();
            let mut attributes = json!({"POSITION": model.accessor(&moved, "VEC3", F32)});
            for (name, component) in
                [("JOINTS_0", U16), ("WEIGHTS_0", F32)].into_iter().filter(|(name, _)| old.get(name).is_some())
            {
                attributes[name] = model.accessor(&backward(&old[name]), "VEC4", component).into();
            }
            let corners = primitive
                .get("indices")
                .map_or_else(|| (0..count).rev().map(|vertex| vertex as f32).collect(), backward);
            let corners: Vec<f32> = corners
                .chunks(3)
                .flat_map(|three| [three[1], three[0], three[2]])
                .map(|vertex| (count - 1) as f32 - vertex)
                .collect();
            let mut new = json!({"attributes": attributes, "indices": model.accessor(&corners, "SCALAR", U16)});
            let target = |target: &Value| {
                let offsets = backward(&target["POSITION"]);
                let moved: Vec<f32> = offsets
                    .chunks(3)
                    .flat_map(|offset| transform.transform_vector3(Vec3::from_slice(offset)).to_array())
                    .collect();
                json!({"POSITION": model.accessor(&moved, "VEC3", F32)})
            };
            new["targets"] = items(&primitive["targets"]).map(target).collect();
            model.json["meshes"][mesh]["primitives"][number] = new;
        }
    }
    for (skin, entry) in items(&glb.json["skins"]).enumerate() {
        let undone = |matrix: Vec<f64>| {
            (glam::DMat4::from_cols_slice(&matrix) * transform.as_dmat4().inverse()).as_mat4().to_cols_array()
        };
        let numbers: Vec<f32> = glb.stored(&entry["inverseBindMatrices"]).into_iter().flat_map(undone).collect();
        model.json["skins"][skin]["inverseBindMatrices"] = model.accessor(&numbers, "MAT4", F32).into();
    }
    model.glb()
}
