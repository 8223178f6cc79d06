//! A limb blend: a band across a joint, over which weight passes from the bone above to the joint's own.

use glam::Vec3;

use super::share_out;
use crate::anatomy::Role;
use crate::base::geometry::distance_to_segment;
use crate::base::{Error, JointId, PointId, Result, least, median};
use crate::paint::{Canvas, Edit, Falloff, Touches, replace};
use crate::surface::Character;
use crate::weights::{Row, WeightTable, row};

/// Without a selection, the blend fades out between these distances from the limb, in limb radii.
const REACH: [f32; 2] = [1.6, 2.4];

#[derive(Clone, Copy, Debug)]
pub struct LimbBlend {
    pub joint: JointId,
    pub width: f32,
    /// How far down the limb the band's middle lies from the joint.
    pub offset: f32,
    pub takes_all: bool,
}

struct Band {
    /// The bone above and the joint's own, each with its twist joints, the one nearest to the band first.
    sides: [Vec<JointId>; 2],
    /// The top of the bone above, the joint, and the end of its bone.
    line: [Vec3; 3],
    across: Vec3,
    radius: f32,
    /// The bone of the joint's twin, whose skin is out of reach.
    rival: Option<[Vec3; 2]>,
}

impl LimbBlend {
    pub fn edit(
        &self,
        canvas: &Canvas,
        character: &Character,
        touches: Touches,
        weights: &WeightTable,
    ) -> Result<Edit> {
        let band = |is_mirrored| Band::new(canvas, character, weights, canvas.sided(self.joint, is_mirrored));
        let mut bands = [band(false)?, band(canvas.mirror.is_some())?];
        let radius = bands[0].radius.midpoint(bands[1].radius);
        bands.iter_mut().for_each(|band| band.radius = radius);
        let place = |point: PointId| character.surface.position(point);
        let touches = touches.scaled(|point, is_mirrored| match canvas.selection {
            Some(_) => 1.0,
            None => bands[usize::from(is_mirrored)].reach(place(point)),
        });
        Ok(replace(canvas, &touches, weights, |point, is_mirrored| {
            let (band, before) = (&bands[usize::from(is_mirrored)], weights.row(point));
            let shares = || {
                let upper = Falloff::Smooth
                    .at((((place(point) - band.line[1]).dot(band.across) - self.offset) / self.width + 0.5).max(0.0));
                let mut shares = Row::new();
                for (joints, share) in band.sides.iter().zip([upper, 1.0 - upper]) {
                    let held = row::of(joints.iter().map(|&joint| (joint, row::weight(before, joint))));
                    row::add_scaled(
                        &mut shares,
                        &if held.is_empty() { row::of([(joints[0], 1.0)]) } else { row::normalized(&held) },
                        share,
                    );
                }
                shares
            };
            share_out(canvas, point, before, &band.sides.concat(), self.takes_all, shares)
        }))
    }
}

impl Band {
    fn new(canvas: &Canvas, character: &Character, weights: &WeightTable, joint: JointId) -> Result<Self> {
        let (anatomy, surface) = (canvas.anatomy, &character.surface);
        let is_twist = |joint: JointId| anatomy.role(joint) == Some(Role::Twist);
        let deforms = |joint: &JointId| canvas.rules.deform[joint.index()];
        let mains = || anatomy.ancestors(joint).filter(|&above| !is_twist(above));
        let above = mains().find(deforms).or_else(|| mains().next());
        let above = above.ok_or_else(|| {
            Error::invalid(format!("'{}' has no joint above it to blend with", character.skeleton.joint(joint).name))
        })?;
        let ([pivot, tail], top) = (anatomy.bone(character, joint), anatomy.bone(character, above)[0]);
        let with_twists = |main: JointId| {
            let twists = character
                .skeleton
                .joint_ids()
                .filter(|&other| other != joint && is_twist(other) && anatomy.served_by(other) == Some(main));
            let mut joints: Vec<JointId> = std::iter::once(main).chain(twists.filter(deforms)).collect();
            let nearest = least(0..joints.len(), |&at| anatomy.bone(character, joints[at])[0].distance(pivot));
            joints.swap(0, nearest.unwrap_or(0));
            joints
        };
        let sides = [with_twists(above), with_twists(joint)];
        let (upper, lower) = ((pivot - top).normalize_or_zero(), (tail - pivot).normalize_or_zero());
        // A thigh leaves the hips at an angle that says nothing about the band.
        let across =
            if upper.dot(lower) > 0.3 || lower == Vec3::ZERO { (upper + lower).normalize_or(Vec3::Y) } else { lower };
        let is_own =
            |&point: &PointId| sides[1].iter().map(|&own| row::weight(weights.row(point), own)).sum::<f32>() > 0.6;
        let radii =
            surface.point_ids().filter(is_own).map(|point| distance_to_segment(surface.position(point), pivot, tail));
        let nearest_skin = || surface.positions.iter().map(|place| place.distance(pivot)).fold(f32::INFINITY, f32::min);
        let radius = median(radii.collect()).unwrap_or(0.0).max(nearest_skin());
        Ok(Self {
            sides,
            line: [top, pivot, tail],
            across,
            radius,
            rival: canvas.rules.partner(joint).map(|twin| anatomy.bone(character, twin)),
        })
    }

    fn reach(&self, place: Vec3) -> f32 {
        let [top, pivot, tail] = self.line;
        let radii = distance_to_segment(place, top, pivot).min(distance_to_segment(place, pivot, tail)) / self.radius;
        let lead = self.rival.map_or(f32::INFINITY, |[head, end]| {
            distance_to_segment(place, head, end) - distance_to_segment(place, pivot, tail)
        });
        Falloff::Smooth.at(((radii - REACH[0]) / (REACH[1] - REACH[0])).max(0.0))
            * Falloff::Smooth.at((1.0 - lead / self.radius).max(0.0))
    }
}
