//! Reads the humanoid map of a VRM.

use serde_json::Value;

use super::Source;
use crate::base::{JointId, NodeId};
use crate::skeleton::Skeleton;

/// The joints that the file names as parts of a body, with those names. What is malformed is passed over.
pub fn humanoid(source: &Source, skeleton: &Skeleton) -> Vec<(JointId, String)> {
    let members = source.is_vrm().then(|| source.members().ok()).flatten();
    let extensions = members.and_then(|members| serde_json::from_str::<Value>(members.get("extensions")?.get()).ok());
    let extensions = extensions.unwrap_or_default();
    let bones = |extension: &str| &extensions[extension]["humanoid"]["humanBones"];
    let named: Vec<(&str, &Value)> = match (bones("VRMC_vrm"), bones("VRM")) {
        (Value::Object(bones), _) => bones.iter().map(|(name, bone)| (name.as_str(), bone)).collect(),
        (_, Value::Array(bones)) => bones.iter().filter_map(|bone| Some((bone["bone"].as_str()?, bone))).collect(),
        _ => Vec::new(),
    };
    let mut humanoid: Vec<(JointId, String)> = Vec::new();
    for (name, bone) in named {
        let node = bone["node"].as_f64().filter(|node| (0.0..skeleton.nodes.len() as f64).contains(node));
        let joint = node.and_then(|node| skeleton.joint_at(NodeId::new(node as usize)));
        if let Some(joint) = joint.filter(|&joint| humanoid.iter().all(|known| known.0 != joint && known.1 != name)) {
            humanoid.push((joint, name.to_owned()));
        }
    }
    humanoid
}
