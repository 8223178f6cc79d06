//! Finding a document's joints, parts and points.

use glam::Vec3;
use serde_json::{Value, json};
use sinew::anatomy::{Role, Side};
use sinew::base::{JointId, PartId, PointId, least};
use sinew::document::Document;
use sinew::surface::Character;

pub fn joint(document: &Document, name: &str) -> JointId {
    document.character().skeleton.find_joint(name).unwrap()
}

pub fn name_of(document: &Document, joint: JointId) -> String {
    document.character().skeleton.joint(joint).name.clone()
}

pub fn find(document: &Document, role: Role, side: Option<Side>) -> Option<JointId> {
    let anatomy = document.anatomy();
    document
        .character()
        .skeleton
        .joint_ids()
        .find(|&joint| anatomy.role(joint) == Some(role) && anatomy.sides[joint.index()] == side)
}

/// Where a joint is at the bind pose.
pub fn pivot(character: &Character, joint: JointId) -> Vec3 {
    character.bind.scene_from_node[character.skeleton.joint(joint).node.index()].translation.into()
}

/// Where a joint is as it is posed.
pub fn joint_position(document: &Document, name: &str) -> Vec3 {
    document.stance().joint_position(&document.character().skeleton, joint(document, name))
}

pub fn part(document: &Document, name: &str) -> PartId {
    PartId::new(document.character().surface.parts.iter().position(|part| part.name == name).unwrap())
}

/// The point of each of a part's vertices.
pub fn points_in(document: &Document, part: PartId) -> &[PointId] {
    let surface = &document.character().surface;
    &surface.pools[surface.part(part).pool].points
}

/// The point nearest to a place of the bind pose.
pub fn point_at(document: &Document, place: impl Into<Vec3>) -> PointId {
    let (surface, place) = (&document.character().surface, place.into());
    least(surface.point_ids(), |&point| surface.position(point).distance(place)).unwrap()
}

/// The vertices of the points that lie somewhere at the bind pose, as scripts name them.
pub fn vertices_where(document: &Document, is_there: impl Fn(Vec3) -> bool) -> Value {
    let surface = &document.character().surface;
    let of_part = |part: &sinew::surface::Part| {
        let points = &surface.pools[part.pool].points;
        let indices: Vec<usize> =
            (0..points.len()).filter(|&vertex| is_there(surface.position(points[vertex]))).collect();
        json!({"mesh": part.mesh, "primitive": part.primitive, "indices": indices})
    };
    surface.pool_owners().map(of_part).collect()
}

pub fn selected(document: &Document) -> Vec<PointId> {
    document.selection().into_iter().flat_map(|selection| selection.table().filled_points()).collect()
}

pub fn layer_names(document: &Document) -> Vec<&str> {
    document.layers().layers().iter().map(|layer| layer.name.as_str()).collect()
}
