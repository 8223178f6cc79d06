//! Poses a plain GLB straight from the glTF specification, in double precision, and with no code of sinew's.

use glam::{DMat4, DQuat, DVec3};
use serde_json::Value;

use super::glb::{Glb, index, items};

/// Where the vertices that the scene's triangles use are, at a time of an animation or else at rest.
pub fn posed_vertices(file: &Glb, moment: Option<(usize, f64)>) -> Vec<DVec3> {
    let mut nodes: Vec<Value> = items(&file.json["nodes"]).cloned().collect();
    if let Some((animation, time)) = moment {
        let animation = &file.json["animations"][animation];
        for channel in items(&animation["channels"]).filter(|channel| channel["target"].get("node").is_some()) {
            let path = channel["target"]["path"].as_str().unwrap();
            let sampler = &animation["samplers"][index(&channel["sampler"])];
            nodes[index(&channel["target"]["node"])][path] = sample(file, sampler, time, path == "rotation").into();
        }
    }
    let mut world = vec![None; nodes.len()];
    let roots = items(&file.json["scenes"][index(&file.json["scene"])]["nodes"]);
    let mut pending: Vec<(usize, DMat4)> = roots.map(|root| (index(root), DMat4::IDENTITY)).collect();
    while let Some((node, above)) = pending.pop() {
        let own = above * local(&nodes[node]);
        world[node] = Some(own);
        pending.extend(items(&nodes[node]["children"]).map(|child| (index(child), own)));
    }
    let drawn = nodes.iter().zip(&world).filter(|(node, shown)| shown.is_some() && node.get("mesh").is_some());
    drawn.flat_map(|(node, own)| mesh_vertices(file, node, own.unwrap(), &world)).collect()
}

fn mesh_vertices(file: &Glb, node: &Value, own: DMat4, world: &[Option<DMat4>]) -> Vec<DVec3> {
    let mesh = &file.json["meshes"][index(&node["mesh"])];
    let morphs = numbers(node.get("weights").unwrap_or(&mesh["weights"]));
    let palette: Option<Vec<DMat4>> = node.get("skin").map(|skin| {
        let skin = &file.json["skins"][index(skin)];
        let binds = skin.get("inverseBindMatrices").map(|accessor| file.stored(accessor));
        let bind = |slot: usize| binds.as_ref().map_or(DMat4::IDENTITY, |binds| DMat4::from_cols_slice(&binds[slot]));
        items(&skin["joints"]).enumerate().map(|(slot, joint)| world[index(joint)].unwrap() * bind(slot)).collect()
    });
    let mut vertices = Vec::new();
    for primitive in items(&mesh["primitives"]).filter(|primitive| primitive["mode"].as_u64().unwrap_or(4) >= 4) {
        let places = |accessor: &Value| Vec::from_iter(file.stored(accessor).iter().map(|it| DVec3::from_slice(it)));
        let (attributes, mut positions) = (&primitive["attributes"], places(&primitive["attributes"]["POSITION"]));
        for (target, &weight) in items(&primitive["targets"]).zip(&morphs).filter(|(_, weight)| **weight != 0.0) {
            let offsets = target.get("POSITION").map(places).unwrap_or_default();
            positions.iter_mut().zip(offsets).for_each(|(position, offset)| *position += offset * weight);
        }
        let set = |set: usize| {
            let [joints, weights] = ["JOINTS", "WEIGHTS"].map(|name| attributes.get(format!("{name}_{set}")));
            Some((file.stored(joints?), fractions(file, weights?)))
        };
        let sets: Vec<_> = (0..).map_while(set).collect();
        let place = |vertex: usize| {
            let Some(palette) = &palette else { return own.transform_point3(positions[vertex]) };
            let influences = sets.iter().flat_map(|(joints, weights)| joints[vertex].iter().zip(&weights[vertex]));
            let influences = influences.filter(|(_, weight)| **weight > 0.0);
            influences.map(|(&slot, &weight)| palette[slot as usize].transform_point3(positions[vertex]) * weight).sum()
        };
        match primitive.get("indices") {
            Some(indices) => vertices.extend(file.stored(indices).iter().map(|vertex| place(vertex[0] as usize))),
            None => vertices.extend((0..positions.len()).map(place)),
        }
    }
    vertices
}

fn numbers(list: &Value) -> Vec<f64> {
    items(list).map(|number| number.as_f64().unwrap()).collect()
}

fn local(node: &Value) -> DMat4 {
    if let Some(matrix) = node.get("matrix") {
        return DMat4::from_cols_slice(&numbers(matrix));
    }
    let vector = |key: &str, usual: DVec3| node.get(key).map_or(usual, |list| DVec3::from_slice(&numbers(list)));
    let rotation = node.get("rotation").map_or(DQuat::IDENTITY, |list| DQuat::from_slice(&numbers(list)).normalize());
    DMat4::from_scale_rotation_translation(vector("scale", DVec3::ONE), rotation, vector("translation", DVec3::ZERO))
}

/// Unsigned integers as the fractions that they stand for.
fn fractions(file: &Glb, accessor: &Value) -> Vec<Vec<f64>> {
    let whole = match file.json["accessors"][index(accessor)]["componentType"].as_u64() {
        Some(5121) => 255.0,
        Some(5123) => 65535.0,
        _ => 1.0,
    };
    file.stored(accessor).iter().map(|element| element.iter().map(|number| number / whole).collect()).collect()
}

fn sample(file: &Glb, sampler: &Value, time: f64, is_rotation: bool) -> Vec<f64> {
    let (times, values) = (file.stored(&sampler["input"]).concat(), fractions(file, &sampler["output"]).concat());
    let kind = sampler["interpolation"].as_str().unwrap_or("LINEAR");
    let (each, own) = if kind == "CUBICSPLINE" { (3, 1) } else { (1, 0) };
    let width = values.len() / times.len() / each;
    let value = |key: usize, part: usize| &values[(key * each + part) * width..][..width];
    let next = times.partition_point(|&key| key <= time);
    if next == 0 || next == times.len() || kind == "STEP" {
        return value(next.saturating_sub(1), own).to_vec();
    }
    let span = times[next] - times[next - 1];
    let (t, from, to) = ((time - times[next - 1]) / span, value(next - 1, own), value(next, own));
    match kind {
        "CUBICSPLINE" => {
            let (leaving, arriving, eased) = (value(next - 1, 2), value(next, 0), t * t * (3.0 - 2.0 * t));
            let slopes = |at: usize| span * t * (1.0 - t) * ((1.0 - t) * leaving[at] - t * arriving[at]);
            (0..width).map(|at| from[at] + eased * (to[at] - from[at]) + slopes(at)).collect()
        }
        _ if is_rotation => DQuat::from_slice(from).slerp(DQuat::from_slice(to), t).to_array().to_vec(),
        _ => from.iter().zip(to).map(|(from, to)| from + t * (to - from)).collect(),
    }
}
