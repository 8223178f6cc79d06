//! Driven joints are no limbs of their own. The body is read without them, and they then join their owners.

use super::figure::{Figure, FigureJoint};
use super::hints::Hint;
use super::{Anatomy, Role};
use crate::skeleton::Driver;

/// Hands their skin to their owners, and leaves them loose and nameless.
pub fn set_aside(joints: &mut [FigureJoint], drivers: &[Driver]) {
    for driver in drivers {
        let driven = &mut joints[driver.joint.index()];
        let (area, centroid) = (std::mem::take(&mut driven.area), driven.centroid);
        (driven.parent, driven.hint, driven.driven_area) = (None, Hint::default(), Some(area));
        let owner = &mut joints[driver.owner.index()];
        owner.has_driven_twists |= driver.drive.is_twist;
        if area > 0.0 {
            owner.area += area;
            owner.centroid = owner.centroid.lerp(centroid, area / owner.area);
        }
    }
}

/// Hangs them from their owners again. They stay out of the body, so that no move turns them.
pub fn hang_back(figure: &mut Figure, drivers: &[Driver]) {
    if !drivers.is_empty() {
        figure.reparent(drivers.iter().map(|driver| (driver.joint, driver.owner)));
    }
}

/// Gives them the role of twist joints, their owners' sides, and their twins.
pub fn describe(anatomy: &mut Anatomy, figure: &Figure, drivers: &[Driver]) {
    for driver in drivers {
        let (joint, owner) = (driver.joint.index(), driver.owner.index());
        let is_twin = |other: &&Driver| {
            let (ours, theirs) = (driver.drive, other.drive);
            (other.owner, theirs.follows) == (anatomy.twins[owner], anatomy.twins[ours.follows.index()])
                && (ours.is_twist, ours.share) == (theirs.is_twist, theirs.share)
        };
        let twin = drivers.iter().find(is_twin).filter(|twin| twin.owner != driver.owner);
        anatomy.twins[joint] = twin.map_or(driver.joint, |twin| twin.joint);
        (anatomy.roles[joint], anatomy.sides[joint]) = (Some(Role::Twist), anatomy.sides[owner]);
        anatomy.areas[joint] = figure[driver.joint].driven_area.unwrap_or(0.0);
        // Long enough to pick, and short of the next twist joint.
        anatomy.tails[joint] =
            figure[driver.joint].position + (anatomy.tails[owner] - figure[driver.owner].position) * 0.2;
    }
}
