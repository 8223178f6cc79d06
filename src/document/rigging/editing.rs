//! The commands that edit one joint, and its twin if they are mirrored.

use glam::Vec3;

use crate::base::geometry::Plane;
use crate::base::{Error, JointId, Result};
use crate::document::arguments::{finite, within};
use crate::document::command::{AddJoint, MoveJoint, RemoveJoint, RenameJoint, ReparentJoint, SetRoll};
use crate::document::{Command, Document, Report, clauses};
use crate::rig::edit::{Bone, Draft, limb_middle, mirrored_name};

/// As a share of the character's size: a place this near to the plane of symmetry is on it.
const ON_PLANE: f32 = 2e-3;
const DEGREES: std::ops::RangeInclusive<f32> = -720.0..=720.0;

impl Document {
    /// The bones as an edit of joints would leave them, removed ones left out. It changes nothing and is cheap
    /// enough for every frame of a drag.
    pub fn bones_after(&self, command: &Command) -> Result<Vec<Bone>> {
        Ok(self.drafted(command)?.bones())
    }

    /// The middle of the limb that runs `along` a direction at a place of the bind pose.
    pub fn limb_middle(&self, place: Vec3, along: Vec3) -> Option<Vec3> {
        limb_middle(&self.character().surface, place, along)
    }

    /// The plane in which edits of joints are mirrored: that of the skeleton if it has two sides, else the shape's.
    fn joint_mirror(&self) -> Plane {
        let is_paired = self.anatomy().twins.iter().enumerate().any(|(joint, twin)| twin.index() != joint);
        if is_paired { self.anatomy().plane } else { self.subject().shape_plane() }
    }

    pub(in crate::document) fn edit_joints(&mut self, command: &Command) -> Result<Report> {
        let (draft, known) = (self.drafted(command)?, self.bones().len());
        let had_skin = self.character().has_skin();
        self.redraft(&draft)?;
        if let [a, b] = &draft.joints[known..] {
            let (a, b) = (self.find_joint(&a.name)?, self.find_joint(&b.name)?);
            std::sync::Arc::make_mut(&mut self.state.rules).pair(a, b);
        }
        let heirs = draft.joints.iter().filter_map(|joint| Some((&joint.name, &draft.joints[joint.heir?].name)));
        let mut summary: Vec<String> =
            heirs.map(|(name, heir)| format!("'{heir}' has the weight of '{name}'")).collect();
        summary.extend((!had_skin).then(|| "the mesh has a skin now; bind it when the skeleton is done".to_owned()));
        Ok(Report { summary: clauses(summary), ..Report::default() })
    }

    fn drafted(&self, command: &Command) -> Result<Draft> {
        let mut editor = Editor { document: self, draft: self.draft() };
        match command {
            Command::AddJoint(command) => editor.add(command),
            Command::MoveJoint(command) => editor.move_ends(command),
            Command::RemoveJoint(command) => editor.remove(command),
            Command::RenameJoint(command) => editor.rename(command),
            Command::ReparentJoint(command) => editor.reparent(command),
            Command::SetRoll(command) => editor.set_roll(command),
            _ => Ok(()),
        }?;
        Ok(editor.draft)
    }
}

struct Editor<'a> {
    document: &'a Document,
    draft: Draft,
}

impl Editor<'_> {
    fn find(&self, name: &str) -> Result<usize> {
        self.document.find_joint(name).map(JointId::index)
    }

    fn mirrors(&self, mirror: Option<bool>) -> bool {
        mirror.unwrap_or(self.document.options().symmetry)
    }

    /// By its pairing, or else by its name.
    fn twin(&self, joint: usize, mirror: Option<bool>) -> Option<usize> {
        let paired = self.document.rules().partner(JointId::new(joint)).map(JointId::index);
        let named = || self.draft.named(&mirrored_name(&self.draft.joints[joint].name)?);
        paired.or_else(named).filter(|_| self.mirrors(mirror))
    }

    fn is_on_plane(&self, place: Vec3) -> bool {
        self.document.joint_mirror().height_of(place).abs() <= ON_PLANE * self.document.character().surface.size()
    }

    fn snapped(&self, name: &str, place: Vec3, along: Vec3, snaps: bool) -> Result<Vec3> {
        let place = finite(name, place)?;
        let none = || Error::invalid(format!("there is no limb beside the {name} to snap it to"));
        if snaps { self.document.limb_middle(place, along).ok_or_else(none) } else { Ok(place) }
    }

    fn add(&mut self, command: &AddJoint) -> Result<()> {
        let parent = command.parent.as_deref().map(|name| self.find(name)).transpose()?;
        let start = command.head.or(parent.map(|parent| self.draft.joints[parent].tail));
        let start = start.ok_or_else(|| Error::invalid("a joint with no parent needs a head"))?;
        let head = self.snapped("head", start, command.tail - start, command.snap && command.head.is_some())?;
        let tail = self.snapped("tail", command.tail, command.tail - start, command.snap)?;
        let roll = within("roll", command.roll, DEGREES)?.to_radians();
        let bone = Bone { name: command.name.clone(), parent, head, tail, roll };
        if !self.mirrors(command.mirror) || self.is_on_plane(head) && self.is_on_plane(tail) {
            return self.draft.add_bone(&bone).map(drop);
        }
        let plane = self.document.joint_mirror();
        let leftward = plane.normal.dot(self.document.anatomy().orientation.left()) + 1e-3 * plane.normal.element_sum();
        let is_left = plane.height_of(head.midpoint(tail)) * leftward > 0.0;
        let (name, other) = match mirrored_name(&bone.name) {
            Some(other) => (bone.name.clone(), other),
            None if bone.name.trim().is_empty() => return self.draft.add_bone(&bone).map(drop),
            None => [is_left, !is_left].map(|left| format!("{}.{}", bone.name, if left { 'L' } else { 'R' })).into(),
        };
        let facing = Plane { offset: 0.0, ..plane }.reflect(bone.frame().transform_vector3(Vec3::Z));
        let parent = parent.map(|parent| self.twin(parent, command.mirror).unwrap_or(parent));
        let image = Bone { name: other, parent, head: plane.reflect(head), tail: plane.reflect(tail), roll };
        self.draft.add_bone(&Bone { name, ..bone })?;
        self.draft.add_bone(&image.facing(facing)).map(drop)
    }

    fn move_ends(&mut self, command: &MoveJoint) -> Result<()> {
        let joint = self.find(&command.joint)?;
        let old = self.document.bones()[joint].clone();
        let head = command.head.or((command.snap && command.tail.is_none()).then_some(old.head));
        if head.or(command.tail).is_none() {
            return Err(Error::invalid("give a head, a tail, or snap"));
        }
        let twin = self.twin(joint, command.mirror);
        let place = |name: &str, new: Option<Vec3>, was: Vec3| -> Result<Option<Vec3>> {
            let new = new.map(|new| self.snapped(name, new, old.tail - old.head, command.snap)).transpose()?;
            // A joint in the middle is its own image, and so stays there.
            let stays = twin.is_none() && self.mirrors(command.mirror) && self.is_on_plane(was);
            Ok(new.map(|new| if stays { new.midpoint(self.document.joint_mirror().reflect(new)) } else { new }))
        };
        let (head, tail) = (place("head", head, old.head)?, place("tail", command.tail, old.tail)?);
        self.draft.move_ends(joint, head, tail)?;
        let image = |place: Vec3| self.document.joint_mirror().reflect(place);
        twin.map_or(Ok(()), |twin| self.draft.move_ends(twin, head.map(image), tail.map(image)))
    }

    fn remove(&mut self, command: &RemoveJoint) -> Result<()> {
        let joint = self.find(&command.joint)?;
        std::iter::once(joint).chain(self.twin(joint, command.mirror)).try_for_each(|joint| self.draft.remove(joint))
    }

    fn rename(&mut self, command: &RenameJoint) -> Result<()> {
        let joint = self.find(&command.joint)?;
        let other = self.twin(joint, command.mirror).zip(mirrored_name(&command.name));
        // The two may be swapping names.
        other.iter().for_each(|(twin, _)| self.draft.joints[*twin].name.clear());
        self.draft.rename(joint, &command.name)?;
        other.map_or(Ok(()), |(twin, name)| self.draft.rename(twin, &name))
    }

    fn reparent(&mut self, command: &ReparentJoint) -> Result<()> {
        let (joint, parent) =
            (self.find(&command.joint)?, command.parent.as_deref().map(|name| self.find(name)).transpose()?);
        self.draft.reparent(joint, parent)?;
        let image = parent.map(|parent| self.twin(parent, command.mirror).unwrap_or(parent));
        let twin = self.twin(joint, command.mirror).filter(|&twin| Some(twin) != parent);
        twin.map_or(Ok(()), |twin| self.draft.reparent(twin, image))
    }

    /// The twin turns as far the other way, whatever its rig's way of mirroring axes.
    fn set_roll(&mut self, command: &SetRoll) -> Result<()> {
        let (joint, bones) = (self.find(&command.joint)?, self.document.bones());
        let roll = within("degrees", command.degrees, DEGREES)?.to_radians();
        self.draft.set_roll(joint, roll)?;
        let twin = self.twin(joint, command.mirror);
        twin.map_or(Ok(()), |twin| self.draft.set_roll(twin, bones[twin].roll - (roll - bones[joint].roll)))
    }
}
