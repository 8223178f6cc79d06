//! Which joint of the source moves each joint of the target.

use super::Pair;
use crate::anatomy::Role;
use crate::base::JointId;
use crate::bind::{Rigged, match_joints, mutually_nearest};
use crate::rig::body_pose::with_role;

/// With this share of the target's working joints named as in the source, the two are one rig.
const SAME_RIG: f32 = 0.9;
const BACK: [Role; 2] = [Role::Spine, Role::Chest];
const COLUMN: [Role; 5] = [Role::Hips, Role::Spine, Role::Chest, Role::Neck, Role::Head];
const LIMBS: [Role; 8] =
    [Role::Shoulder, Role::UpperArm, Role::Forearm, Role::Hand, Role::Thigh, Role::Shin, Role::Foot, Role::Toe];

#[derive(Clone, Debug, PartialEq)]
pub struct JointMap {
    /// By joint of the target.
    sources: Vec<Option<JointId>>,
    pub(super) blends: Vec<Blend>,
}

/// A joint of the spine or neck that has no source, and turns between two that have.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Blend {
    pub joint: JointId,
    pub between: [JointId; 2],
    pub share: f32,
}

impl JointMap {
    /// Each of the `choices` gives a joint of the target its source, or none, whatever was found for it.
    pub fn new(pair: Pair, choices: &[(JointId, Option<JointId>)]) -> Self {
        let mut sources = by_name(pair).unwrap_or_else(|| by_anatomy(pair));
        pair.target.character.drivers.iter().for_each(|driver| sources[driver.joint.index()] = None);
        choices.iter().for_each(|&(joint, source)| sources[joint.index()] = source);
        let column = chain(pair.target, &COLUMN);
        let mapped: Vec<usize> = (0..column.len()).filter(|&at| sources[column[at].index()].is_some()).collect();
        let mut blends = Vec::new();
        for &[low, high] in mapped.array_windows() {
            let between = [column[low], column[high]];
            let blend =
                |at: usize| Blend { joint: column[at], between, share: (at - low) as f32 / (high - low) as f32 };
            blends.extend((low + 1..high).map(blend));
        }
        blends.retain(|blend| choices.iter().all(|choice| choice.0 != blend.joint));
        Self { sources, blends }
    }

    pub fn source_of(&self, joint: JointId) -> Option<JointId> {
        self.sources[joint.index()]
    }

    /// Each joint of the target that has a source, and that source.
    pub fn pairs(&self) -> impl Iterator<Item = (JointId, JointId)> + Clone {
        JointId::range(self.sources.len()).filter_map(|joint| Some((joint, self.source_of(joint)?)))
    }

    /// Whether a joint with no source turns between its neighbours in the spine.
    pub fn is_blended(&self, joint: JointId) -> bool {
        self.blends.iter().any(|blend| blend.joint == joint)
    }

    /// The target's body parts that the source has nothing for. They go with their parents.
    pub fn missing(&self, pair: Pair) -> Vec<JointId> {
        body_parts(pair.target).filter(|&joint| self.source_of(joint).is_none() && !self.is_blended(joint)).collect()
    }

    /// The source's body parts that move nothing. The turns of its spine and neck are never lost.
    pub fn unused(&self, pair: Pair) -> Vec<JointId> {
        let is_passed_on = |joint: JointId| matches!(pair.source.anatomy.role(joint), Some(Role::Spine | Role::Neck));
        body_parts(pair.source).filter(|&joint| !is_passed_on(joint) && !self.sources.contains(&Some(joint))).collect()
    }
}

fn body_parts(rig: Rigged<'_>) -> impl Iterator<Item = JointId> {
    rig.anatomy
        .body_order()
        .into_iter()
        .filter(move |&joint| rig.anatomy.role(joint).is_some_and(|role| role != Role::Twist))
}

/// The joints of these roles, from the hips up.
fn chain(rig: Rigged, roles: &[Role]) -> Vec<JointId> {
    let has_role = |joint: &JointId| rig.anatomy.role(*joint).is_some_and(|role| roles.contains(&role));
    rig.anatomy.body_order().into_iter().filter(has_role).collect()
}

/// Only for two copies of one rig: across rigs, `spine` may be the hips and `shoulder` the upper arm.
fn by_name(Pair { source, target }: Pair) -> Option<Vec<Option<JointId>>> {
    let name = |rig: Rigged, joint: JointId| {
        let skeleton = &rig.character.skeleton;
        let given = skeleton.nodes[skeleton.joint(joint).node.index()].name.as_deref();
        given.filter(|name| !name.is_empty()).map(|_| crate::base::names::bare(&skeleton.joint(joint).name))
    };
    let theirs: std::collections::HashMap<String, JointId> =
        source.character.skeleton.joint_ids().filter_map(|joint| Some((name(source, joint)?, joint))).collect();
    let all = target.character.skeleton.joint_ids();
    let sources: Vec<Option<JointId>> = all.clone().map(|joint| theirs.get(&name(target, joint)?).copied()).collect();
    let share_named = |rig: Rigged, is_named: &dyn Fn(JointId) -> bool| {
        let parts: Vec<JointId> = body_parts(rig).collect();
        parts.iter().filter(|&&joint| is_named(joint)).count() as f32 >= SAME_RIG * parts.len() as f32
    };
    // Numbered names agree by chance.
    let contradicts = |joint: JointId| {
        let (ours, theirs) =
            (target.anatomy.role(joint), sources[joint.index()].and_then(|from| source.anatomy.role(from)));
        ours.is_some_and(Role::is_long_bone) && ours != theirs
    };
    let is_one_rig = sources.iter().any(Option::is_some)
        && share_named(target, &|joint| sources[joint.index()].is_some())
        && share_named(source, &|joint| sources.contains(&Some(joint)))
        && !all.clone().any(contradicts);
    is_one_rig.then_some(sources)
}

/// The trunk and the limbs go by role. Fingers, tails and the rest go by name, then role, then place.
fn by_anatomy(pair: Pair) -> Vec<Option<JointId>> {
    let Pair { source, target } = pair;
    let mut sources = vec![None; target.anatomy.roles.len()];
    for role in [Role::Hips, Role::Head].into_iter().chain(LIMBS) {
        for joint in with_role(target, role) {
            let is_alike = |from: &JointId| {
                !LIMBS.contains(&role) || source.anatomy.sides[from.index()] == target.anatomy.sides[joint.index()]
            };
            sources[joint.index()] = with_role(source, role).find(is_alike);
        }
    }
    pair_chains(pair, &[Role::Neck], &mut sources);
    pair_chains(pair, &BACK, &mut sources);
    // The arms hang from the last joint of the back, however many there are.
    let [ours, theirs] = [target, source].map(|rig| chain(rig, &BACK));
    if let Some((chest, from)) = ours.last().zip(theirs.last()) {
        sources.iter_mut().filter(|known| **known == Some(*from)).for_each(|known| *known = None);
        sources[chest.index()] = Some(*from);
    }

    let goes_by_role = |role: Role| role == Role::Twist || COLUMN.contains(&role) || LIMBS.contains(&role);
    let is_open = |rig: Rigged, joint: JointId| {
        let is_in_body = rig.anatomy.ancestors(joint).any(|above| rig.anatomy.role(above).is_some());
        let has_body = with_role(rig, Role::Hips).next().is_some();
        (is_in_body || !has_body) && !rig.anatomy.role(joint).is_some_and(goes_by_role)
    };
    let has_bodies = [source, target].iter().all(|&rig| with_role(rig, Role::Hips).next().is_some());
    for (joint, like) in target.character.skeleton.joint_ids().zip(match_joints(target, source).likes) {
        let fits = |like: &JointId| !has_bodies || is_open(target, joint) && is_open(source, *like);
        sources[joint.index()] = sources[joint.index()].or(like.filter(fits));
    }
    sources
}

/// Pairs the bones of two chains that are each other's nearest, by how far along their middles lie.
fn pair_chains(Pair { source, target }: Pair, roles: &[Role], sources: &mut [Option<JointId>]) {
    let [ours, theirs] = [target, source].map(|rig| chain(rig, roles));
    if ours.len() == theirs.len() {
        return ours.iter().zip(theirs).for_each(|(joint, from)| sources[joint.index()] = Some(from));
    }
    let middles = |rig: Rigged, chain: &[JointId]| -> Vec<f32> {
        let starts = rig.stations(chain);
        starts.iter().zip(starts.iter().skip(1).chain(&[1.0])).map(|(start, end)| start.midpoint(*end)).collect()
    };
    let (to, from) = (middles(target, &ours), middles(source, &theirs));
    for (joint, like) in ours.iter().zip(mutually_nearest(&to, &from)) {
        sources[joint.index()] = like.map(|like| theirs[like]);
    }
}
