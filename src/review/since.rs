//! Compares the findings of two versions of a character.

use super::Finding;
use crate::base::places::{places, within};
use crate::surface::Character;

/// A point this near to an old finding lies in it. Places are compared, since the mesh may be numbered anew.
const SAME_PLACE: f32 = 0.002;
/// A finding that has grown by this factor is worse.
const WORSE: f32 = 1.1;

/// Those of the findings that reach where no earlier one of their kind was, or are graver or larger than it.
pub fn new_or_worse(
    (character, mut findings): (&Character, Vec<Finding>),
    (old_character, old_findings): (&Character, &[Finding]),
) -> Vec<Finding> {
    let old_points = old_findings.iter().flat_map(|old| old.points.iter().map(move |&point| (point, old)));
    let tree = places(old_points.map(|(point, old)| (old_character.surface.position(point), old)));
    let reach = SAME_PLACE * character.surface.size();
    findings.retain(|finding| {
        let was_as_bad = |old: &Finding| {
            (old.kind, old.is_repairable) == (finding.kind, finding.is_repairable)
                && old.severity >= finding.severity
                && WORSE * old.size >= finding.size
        };
        // Where a joint pinches or stretches shifts with every stroke, so its name is all that is compared.
        if finding.kind.needs_motion() {
            return !old_findings.iter().any(|old| old.id == finding.id && was_as_bad(old));
        }
        !finding.points.iter().all(|&point| within(&tree, character.surface.position(point), reach).any(was_as_bad))
    });
    findings
}
