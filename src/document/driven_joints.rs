//! Adds twist and helper joints. Their weights land on a new top layer.

use glam::Affine3A;

use super::arguments::within;
use super::command::{AddHelper, AddTwist};
use super::hiding::all_shown;
use super::{Document, Report};
use crate::anatomy::Role;
use crate::base::{Context, Error, JointId, Result, names};
use crate::bind::Rigged;
use crate::gltf::{self, Revision};
use crate::paint::{Canvas, Touches, replace};
use crate::rig::drivers::Addition;
use crate::surface::Posed;
use crate::weights::Row;

impl Document {
    pub(super) fn add_twist(&mut self, command: &AddTwist) -> Result<Report> {
        within("count", command.count as f32, 1.0..=AddTwist::MOST as f32)?;
        let owners = self.owners(&command.joints, &[Role::Forearm])?;
        self.add_driven("Twist joints", &owners, |rig, owner| Addition::twists(rig, owner, command.count, command.from))
    }

    pub(super) fn add_helper(&mut self, command: &AddHelper) -> Result<Report> {
        let share = within("share", command.share, AddHelper::SHARES)?;
        let owners = self.owners(&command.joints, &[Role::UpperArm, Role::Forearm, Role::Shin])?;
        self.add_driven("Helper joints", &owners, |rig, owner| Addition::helper(rig, owner, share))
    }

    /// The named joints, with their twins under symmetry; or else those of the usual roles.
    fn owners(&self, names: &[String], usual: &[Role]) -> Result<Vec<JointId>> {
        self.need_skin()?;
        let named = self.find_joints(names)?;
        let is_owner = |&joint: &JointId| match named.is_empty() {
            true => self.anatomy().role(joint).is_some_and(|role| usual.contains(&role)),
            false => named.contains(&joint) || self.options().symmetry && named.contains(&self.rules().twin(joint)),
        };
        let owners: Vec<JointId> = self.character().skeleton.joints_in_order().filter(is_owner).collect();
        match owners.is_empty() {
            true => Err(Error::invalid("the character has no arms to go by; name the joints")),
            false => Ok(owners),
        }
    }

    fn add_driven(
        &mut self,
        layer: &str,
        owners: &[JointId],
        plan: impl Fn(Rigged, JointId) -> Result<Addition>,
    ) -> Result<Report> {
        let subject = self.subject().clone();
        let of_owner = |&owner: &JointId| {
            let is_locked = self.rules().is_locked(owner);
            let planned = if is_locked { Err(Error::invalid("it is locked")) } else { plan(subject.rigged(), owner) };
            planned.at(|| format!("joint '{}'", subject.character.skeleton.joint(owner).name))
        };
        let additions: Vec<Addition> = owners.iter().map(of_owner).collect::<Result<_>>()?;
        let added = self.add_driven_joints(&additions)?;
        let all = added.concat();
        let report = self.on_new_layer(layer, |document| {
            document.retouch(&all, |canvas, seen| {
                // The joints turn for the whole limb, so all of it gets their weights, whatever is selected or hidden.
                let shown = Posed { hidden: None, part_states: &all_shown(canvas.posed.part_states), ..canvas.posed };
                let canvas = Canvas { posed: shown, mirror: None, selection: None, ..*canvas };
                Ok(replace(&canvas, &Touches::whole(&canvas, 1.0, 1.0), seen, |point, _| {
                    let (mut row, place) = (Row::from_slice(seen.row(point)), shown.surface.position(point));
                    additions
                        .iter()
                        .zip(&added)
                        .for_each(|(addition, added)| addition.share_out(&mut row, place, added));
                    if row.as_slice() == seen.row(point) { Row::new() } else { row }
                }))
            })
        })?;
        let names = all.iter().map(|&joint| self.character().skeleton.joint(joint).name.as_str());
        Ok(Report {
            changed_points: report.changed_points,
            summary: Some(format!("added {}", names::some_of(names))),
            remark: report.obstacle.map(|_| "they found no weight to take over; paint them some".to_owned()),
            ..Report::default()
        })
    }

    /// Gives each addition's new joints. They come after all others, which keep their numbers.
    fn add_driven_joints(&mut self, additions: &[Addition]) -> Result<Vec<Vec<JointId>>> {
        let (mut draft, mut added, mut drives) = (self.draft(), Vec::new(), Vec::new());
        for addition in additions {
            let (owner, first) = (draft.joints[addition.owner.index()].clone(), drives.len());
            for joint in &addition.joints {
                let frame = Affine3A { translation: joint.position.into(), ..owner.frame };
                let tail = joint.position + (owner.tail - owner.head()) * 0.2;
                let id = draft.add_joint(&joint.name, Some(addition.owner.index()), frame, tail)?;
                drives.push((JointId::new(id), joint.drive));
            }
            added.push(drives[first..].iter().map(|drive| drive.0).collect());
        }
        self.redraft(&draft)?;
        self.revise(Revision::of(gltf::with_drivers(&self.subject().source, self.character(), &drives)?))?;
        for &(joint, _) in &drives {
            let twin = self.anatomy().twins[joint.index()];
            std::sync::Arc::make_mut(&mut self.state.rules).pair(joint, twin);
        }
        Ok(added)
    }

    pub(super) fn refuse_driven(&self, joint: JointId) -> Result<()> {
        let Some(driver) = self.character().driver_of(joint) else { return Ok(()) };
        let posed = if self.anatomy().ancestors(driver.owner).any(|above| above == driver.drive.follows) {
            driver.owner
        } else {
            driver.drive.follows
        };
        let [name, posed] = [joint, posed].map(|joint| &self.character().skeleton.joint(joint).name);
        Err(Error::invalid(format!("'{name}' is driven; turn '{posed}' instead")))
    }
}
