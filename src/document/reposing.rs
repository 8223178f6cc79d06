//! Carries out Repose.

use std::sync::Arc;

use super::arguments::within;
use super::command::{Repose, RestPose};
use super::{Document, Playhead, Report};
use crate::base::{Error, Result, counted};
use crate::gltf::{self, Revision};

use crate::rig::rest_pose::Posture;
use crate::skeleton::Pose;

impl Document {
    /// The pose that the command would make the rest pose.
    fn rest_pose_of(&self, command: &Repose) -> Result<Pose> {
        if !self.character().has_skin() {
            return Err(Error::invalid("the character has no skeleton to pose; rig it first"));
        }
        let arms = match (command.to, command.degrees) {
            (Some(RestPose::A), degrees) => {
                Some(within("degrees", degrees.unwrap_or(Repose::USUAL_DEGREES), 0.0..=90.0)?)
            }
            (_, Some(_)) => return Err(Error::invalid("degrees are for an A pose")),
            (to, None) => (to == Some(RestPose::T)).then_some(0.0),
        };
        let stance = command.stance.map(|width| within("stance", width, 0.0..=10.0)).transpose()?;
        let mut pose = match (command.to, stance) {
            (None, None) => return Err(Error::invalid("give a pose to go to, a stance, or both")),
            (Some(RestPose::Pose), Some(_)) => {
                return Err(Error::invalid("give the pose on show or a stance, not both"));
            }
            (Some(RestPose::Pose), None) => self.pose(),
            _ => Posture { arms, stance }.pose(self.subject().rigged())?,
        };
        self.character().drive(&mut pose);
        // Driving a joint that has not turned must not count as a change.
        for driver in &self.character().drivers {
            let node = self.character().skeleton.joint(driver.joint).node.index();
            let (own, rest) = (&mut pose.locals[node].rotation, self.character().skeleton.rest.locals[node].rotation);
            *own = if own.abs_diff_eq(rest, 1e-5) { rest } else { *own };
        }
        Ok(pose)
    }

    pub(super) fn repose(&mut self, command: &Repose) -> Result<Report> {
        let (pose, subject) = (self.rest_pose_of(command)?, self.subject().clone());
        let (character, rest) = (&subject.character, &subject.character.skeleton.rest);
        let moved = pose.locals.iter().zip(&rest.locals).filter(|(new, old)| new != old).count();
        if moved == 0 && character.bind.is_rest_pose {
            return Ok(Report::nothing_to_do("that is the rest pose already"));
        }
        let bytes = gltf::with_rest_pose(&subject.source, character, self.weights(), &pose)?;
        for added in &mut self.state.added_clips {
            let holds = added.clip.holds(rest, &pose);
            Arc::make_mut(&mut added.clip).channels.extend(holds);
        }
        (self.state.hand_pose, self.playhead) = (Arc::default(), Playhead::Rest);
        self.revise(Revision::of(bytes))?;
        let remark = subject.source.is_vrm().then(|| {
            "programs that read VRM expect a T pose, and those of VRM 0 joints that are not turned".to_owned()
        });
        let summary = format!("the rest pose is new: {} moved", counted(moved, "joint"));
        Ok(Report { summary: Some(summary), remark, ..Report::default() })
    }
}
