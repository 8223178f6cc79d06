//! What a draft comes to: the nodes, each in the place that leaves the surface where it is.

use glam::{Affine3A, Vec3};

use super::Draft;
use super::reframe::Reframe;
use crate::base::{Error, NodeId, Result};
use crate::skeleton::{Node, Transform, parents_first};
use crate::surface::Character;

/// A new node that holds a skeleton's roots, which glTF wants under one node.
const HOLDER: &str = "Skeleton";

pub struct Reshaped<'a> {
    pub character: &'a Character,
    pub draft: &'a Draft,
    /// The file's nodes, those that go included, and then the new ones.
    pub nodes: Vec<Node>,
    pub is_deleted: Vec<bool>,
    /// The node of each of the draft's joints.
    pub joint_nodes: Vec<NodeId>,
    /// For each of the draft's joints, from its new space to its old one; None if it is new or as it was.
    pub old_from_new: Vec<Option<Affine3A>>,
    /// Where each of the draft's joints is at the bind pose.
    pub frames: Vec<Affine3A>,
    /// By the file's nodes; None where keys mean what they did.
    pub(super) reframes: Vec<Option<Reframe>>,
}

impl<'a> Reshaped<'a> {
    /// The node of a removed joint goes too if it `is_disposable`. Otherwise it stays where it is, as a plain node.
    pub fn new(character: &'a Character, draft: &'a Draft, is_disposable: impl Fn(NodeId) -> bool) -> Result<Self> {
        let skeleton = &character.skeleton;
        let mut reshaped = Self {
            character,
            draft,
            nodes: skeleton.nodes.clone(),
            is_deleted: Vec::new(),
            joint_nodes: skeleton.joints.iter().map(|joint| joint.node).collect(),
            old_from_new: vec![None; draft.joints.len()],
            frames: draft.joints.iter().map(|joint| joint.frame).collect(),
            reframes: vec![None; skeleton.nodes.len()],
        };
        for joint in &draft.joints[draft.before.len()..] {
            let node = reshaped.add_node(&joint.name);
            reshaped.joint_nodes.push(node);
        }
        reshaped.link();
        let handed = reshaped.drop_removed(is_disposable);
        reshaped.place(&handed)?;
        Ok(reshaped)
    }

    /// The joint's tail in its own space, if the file should state it.
    pub fn tail_to_state(&self, joint: usize) -> Option<Vec3> {
        let now = &self.draft.joints[joint];
        let is_same = self.draft.before.get(joint).is_some_and(|old| (old.frame, old.tail) == (now.frame, now.tail));
        (!is_same).then(|| self.frames[joint].inverse().transform_point3(now.tail))
    }

    pub fn lineage(&self, node: NodeId) -> impl Iterator<Item = NodeId> {
        std::iter::successors(Some(node), |node| self.nodes[node.index()].parent)
    }

    fn add_node(&mut self, name: &str) -> NodeId {
        self.nodes.push(Node { name: Some(name.to_owned()), parent: None, rest: Transform::IDENTITY, morphs: vec![] });
        NodeId::new(self.nodes.len() - 1)
    }

    fn link(&mut self) {
        let (draft, mut roots) = (self.draft, Vec::new());
        for joint in draft.kept() {
            let (now, node) = (&draft.joints[joint], self.joint_nodes[joint].index());
            if let Some(old) = draft.before.get(joint) {
                if old.name != now.name {
                    self.nodes[node].name = Some(now.name.clone());
                }
                let mut above = std::iter::successors(old.parent, |&above| draft.before[above].parent);
                if above.find(|&above| draft.joints[above].heir.is_none()) == now.parent {
                    continue;
                }
            }
            match now.parent {
                Some(parent) => self.nodes[node].parent = Some(self.joint_nodes[parent]),
                None => roots.push(joint),
            }
        }
        let mut holder = None;
        for root in roots {
            // A new root stands beside the old one.
            let member = Some(root).filter(|&root| root < draft.before.len());
            let member = member.or_else(|| draft.kept().find(|&joint| joint < draft.before.len()));
            let top =
                member.and_then(|member| std::iter::successors(Some(member), |&up| draft.before[up].parent).last());
            let top = top.map(|top| self.joint_nodes[top].index());
            let parent = top.and_then(|top| self.character.skeleton.nodes[top].parent).unwrap_or_else(|| {
                let holder = *holder.get_or_insert_with(|| self.add_node(HOLDER));
                top.into_iter().for_each(|top| _ = self.nodes[top].parent.get_or_insert(holder));
                holder
            });
            self.nodes[self.joint_nodes[root].index()].parent = Some(parent);
        }
    }

    /// Gives, for each node that a removed joint carried, the joint that it is handed to.
    fn drop_removed(&mut self, is_disposable: impl Fn(NodeId) -> bool) -> Vec<Option<usize>> {
        let (draft, count) = (self.draft, self.nodes.len());
        let holding = |nodes: &mut dyn Iterator<Item = NodeId>| {
            let mut holds = vec![false; count];
            for node in nodes {
                self.lineage(node).any(|above| std::mem::replace(&mut holds[above.index()], true));
            }
            holds
        };
        let holds_joint = holding(&mut draft.kept().map(|joint| self.joint_nodes[joint]));
        let props = self.character.surface.parts.iter().filter(|part| !part.is_skinned);
        let holds_prop = holding(&mut props.map(|part| part.node));
        let mut heirs = vec![None; count];
        self.is_deleted = vec![false; count];
        for joint in (0..draft.joints.len()).filter(|&joint| draft.joints[joint].heir.is_some()) {
            let node = self.joint_nodes[joint];
            let is_needed_root = self.nodes[node.index()].parent.is_none() && holds_joint[node.index()];
            heirs[node.index()] = Some(draft.heir(joint));
            self.is_deleted[node.index()] = is_disposable(node) && !is_needed_root;
        }
        let mut handed = vec![None; count];
        for node in (0..count).filter(|&node| !self.is_deleted[node]) {
            let Some(parent) = self.nodes[node].parent else { continue };
            let Some(heir) = heirs[parent.index()] else { continue };
            if holds_joint[node] {
                let parent = self.lineage(parent).find(|above| !self.is_deleted[above.index()]);
                self.nodes[node].parent = parent;
            } else if self.is_deleted[parent.index()] || holds_prop[node] && heirs[node].is_none() {
                (self.nodes[node].parent, handed[node]) = (Some(self.joint_nodes[heir]), Some(heir));
            }
        }
        handed
    }

    /// Gives each node its place in its parent at the rest pose, parents first.
    fn place(&mut self, handed: &[Option<usize>]) -> Result<()> {
        let (draft, old, bind) = (self.draft, &self.character.skeleton, &self.character.bind.scene_from_node);
        let rested = old.scene_from_nodes(&old.rest);
        let mut joint_at = vec![None; self.nodes.len()];
        draft.kept().for_each(|joint| joint_at[self.joint_nodes[joint].index()] = Some(joint));
        let mut places = vec![Affine3A::IDENTITY; self.nodes.len()];
        let parents: Vec<Option<usize>> = self.nodes.iter().map(|node| node.parent.map(NodeId::index)).collect();
        for node in parents_first(&parents) {
            let (joint, was) = (joint_at[node], old.nodes.get(node));
            let above = parents[node].map_or(Affine3A::IDENTITY, |parent| places[parent]);
            let posing = |joint: usize| places[self.joint_nodes[joint].index()] * self.frames[joint].inverse();
            let moved =
                joint.filter(|&joint| draft.before.get(joint).is_some_and(|old| old.frame != self.frames[joint]));
            let is_disturbed = was.is_some_and(|was| was.parent != self.nodes[node].parent)
                || parents[node].and_then(|parent| joint_at[parent]).is_some_and(|up| self.old_from_new[up].is_some());
            let wanted = match (was, joint, handed[node]) {
                _ if self.is_deleted[node] => None,
                (None, Some(joint), _) => {
                    Some(draft.joints[joint].parent.map_or(Affine3A::IDENTITY, posing) * self.frames[joint])
                }
                (_, _, Some(heir)) => Some(posing(heir) * bind[node]),
                (_, Some(joint), _) if moved.is_some() => {
                    Some(rested[node] * bind[node].inverse() * self.frames[joint])
                }
                _ => is_disturbed.then(|| rested[node]),
            };
            if let Some(local) = wanted.map(|wanted| above.inverse() * wanted) {
                if !local.is_finite() {
                    let name = self.nodes[node].name.clone().unwrap_or_else(|| format!("node{node}"));
                    return Err(Error::invalid(format!("'{name}' or its parent is scaled to nothing")));
                }
                self.nodes[node].rest = Transform::from_matrix_like(&local, &self.nodes[node].rest);
            }
            let place = above * self.nodes[node].rest.matrix();
            // A node cannot hold a shear, so it is the place that it got which the skin must know.
            let own = wanted.zip(joint).map(|(wanted, joint)| {
                self.frames[joint] = Some(self.frames[joint] * wanted.inverse() * place)
                    .filter(Affine3A::is_finite)
                    .unwrap_or(self.frames[joint]);
                was.map(|_| rested[node].inverse() * place).filter(Affine3A::is_finite)
            });
            let own =
                own.flatten().filter(|own| moved.is_some() || !own.matrix3.abs_diff_eq(glam::Mat3A::IDENTITY, 1e-5));
            joint.into_iter().for_each(|joint| self.old_from_new[joint] = own);
            if wanted.is_some() && was.is_some() {
                let above = old.lineage(NodeId::new(node)).skip(1);
                let is_spliced = |up: &NodeId| self.is_deleted[up.index()] && handed[node].is_none();
                let spliced = above.take_while(is_spliced).collect();
                self.reframes[node] = Some(Reframe::new(old, NodeId::new(node), spliced, self.nodes[node].rest, own));
            }
            places[node] = place;
        }
        Ok(())
    }
}
