//! The poses that a character can be given as its new rest pose.

use glam::Quat;

use super::body_pose::{BodyPose, Limb, arc, span, with_role};
use crate::anatomy::Role;
use crate::base::{Error, Result};
use crate::bind::Rigged;
use crate::skeleton::Pose;

/// What is left out stays as at the bind pose.
#[derive(Clone, Copy, Debug, Default)]
pub struct Posture {
    /// How far below the level the straight arms point, in degrees: 0 is a T.
    pub arms: Option<f32>,
    /// How far apart the ankles are, over how far apart the hip joints are.
    pub stance: Option<f32>,
}

impl Posture {
    pub fn pose(&self, rig: Rigged) -> Result<Pose> {
        let mut body = BodyPose::still(rig);
        self.arms.map_or(Ok(()), |degrees| hold_arms(&mut body, rig, degrees))?;
        self.stance.map_or(Ok(()), |width| set_feet(&mut body, rig, width))?;
        Ok(body.pose(rig))
    }
}

/// Each bone takes the shortest way, which twists no skin. The hands go with the forearms.
fn hold_arms(body: &mut BodyPose, rig: Rigged, degrees: f32) -> Result<()> {
    let arms = Limb::all(rig, Role::UpperArm);
    if arms.is_empty() || with_role(rig, Role::Leg).next().is_some() {
        return Err(Error::invalid("it is no upright figure with arms; pose it, and take that pose as the rest pose"));
    }
    let (down, level) = degrees.to_radians().sin_cos();
    for arm in arms {
        let (aim, mut turn) = (arm.outward * level - rig.anatomy.orientation.up * down, Quat::IDENTITY);
        for joint in arm.bones() {
            turn = arc(turn * span(rig, joint), aim) * turn;
            body.turns[joint.index()] = Some(turn);
        }
    }
    Ok(())
}

/// Swings each leg sideways from the hip. The feet stay flat and on the floor.
fn set_feet(body: &mut BodyPose, rig: Rigged, width: f32) -> Result<()> {
    let (legs, orientation) = (Limb::all(rig, Role::Thigh), rig.anatomy.orientation);
    let (Some(hips), [first, second]) = (with_role(rig, Role::Hips).next(), &legs[..]) else {
        return Err(Error::invalid("it does not stand on two legs, so it has no stance"));
    };
    let middle = rig.pivot(first.upper).midpoint(rig.pivot(second.upper));
    for leg in &legs {
        let whole = leg.bones().map(|joint| span(rig, joint)).sum::<glam::Vec3>();
        let whole = whole.reject_from_normalized(orientation.front);
        let sideways = (rig.pivot(leg.upper) - middle).dot(leg.outward) * (width - 1.0);
        if sideways.abs() >= whole.length() {
            return Err(Error::invalid(format!("its legs are too short for a stance of {width}")));
        }
        let drop = (whole.length_squared() - sideways * sideways).sqrt();
        body.turns[leg.upper.index()] = Some(arc(whole, leg.outward * sideways - orientation.up * drop));
        leg.end.into_iter().for_each(|foot| body.turns[foot.index()] = Some(Quat::IDENTITY));
    }
    body.shifts[hips.index()] = -orientation.up * body.ankle_rise(rig);
    Ok(())
}
