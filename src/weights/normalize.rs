//! Auto-normalize: the painted joints get what was asked, and the others make up the sum.

use super::{Influence, JointRules, Row, row};
use crate::base::JointId;

/// A weight under this takes no share of freed weight, or a stray would be blown up.
pub const MINOR_WEIGHT: f32 = 0.01;

/// Room this small is rounding, not weight to hand out.
const NEGLIGIBLE: f32 = 5e-7;

#[derive(Clone, Copy, Debug)]
pub struct Target {
    pub joint: JointId,
    pub weight: f32,
}

/// The part of a row that shares in weight freed from the `painted` joints.
pub fn sharers(weights: &[Influence], painted: impl Fn(JointId) -> bool, rules: &JointRules) -> Row {
    let shares =
        |entry: &&Influence| entry.weight >= MINOR_WEIGHT && rules.may_receive(entry.joint) && !painted(entry.joint);
    weights.iter().filter(shares).copied().collect()
}

/// Gives the unlocked `targets` their weights, scaled equally to fit beside the locked joints.
///
/// Freed weight goes to `receiver`, else to the row's [`sharers`], else to the joints that
/// `elsewhere` names, in its proportions. `None` means that nobody can take it.
pub fn assign(
    weights: &[Influence],
    targets: &[Target],
    rules: &JointRules,
    receiver: &[Influence],
    elsewhere: impl FnOnce() -> Row,
) -> Option<Row> {
    let painted = |joint: JointId| targets.iter().any(|target| target.joint == joint);
    let other = |entry: &Influence| !painted(entry.joint) && !rules.is_locked(entry.joint);
    let room = 1.0 - rules.locked_sum(weights);
    if room <= NEGLIGIBLE {
        return None;
    }
    let asked: f32 = targets.iter().map(|target| target.weight).sum();
    let fills_room = asked >= room - NEGLIGIBLE;
    let mut result = Row::from_slice(weights);
    for target in targets {
        let weight = if fills_room { target.weight / asked * room } else { target.weight };
        row::set(&mut result, target.joint, weight);
    }
    let rest = if fills_room { 0.0 } else { room - asked };
    let held: f32 = result.iter().filter(|entry| other(entry)).map(|entry| entry.weight).sum();
    if rest <= held + NEGLIGIBLE {
        row::scale_to(&mut result, rest, other);
        return Some(result);
    }
    let mut heirs: Row = receiver.iter().filter(|entry| other(entry)).copied().collect();
    if heirs.is_empty() {
        heirs = sharers(weights, painted, rules);
    }
    if heirs.is_empty() {
        heirs = elsewhere();
        heirs.retain(|entry| other(entry));
    }
    if heirs.is_empty() {
        // Raising a joint on an empty or short row: it alone can make up the sum.
        let had: f32 = targets.iter().map(|target| row::weight(weights, target.joint)).sum();
        row::scale_to(&mut result, room - held, |entry| painted(entry.joint));
        return (asked > had).then_some(result);
    }
    row::scale_to(&mut heirs, rest - held, |_| true);
    row::add_scaled(&mut result, &heirs, 1.0);
    Some(result)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::weights::row::testing::{assert_row, dense};

    fn paint_a(from: &[f32], weight: f32, locked: &[usize], receiver: &[f32], near: &[f32]) -> Option<Row> {
        let mut rules = JointRules::new(4);
        locked.iter().for_each(|&joint| rules.locked[joint] = true);
        let target = Target { joint: JointId(0), weight };
        assign(&dense(from), &[target], &rules, &dense(receiver), || dense(near))
    }

    const ABC: [f32; 3] = [0.5, 0.3, 0.2];

    #[test]
    fn others_share_the_rest_in_their_old_proportions() {
        assert_row(&paint_a(&ABC, 0.8, &[], &[], &[]).unwrap(), &[0.8, 0.12, 0.08]);
        assert_row(&paint_a(&ABC, 0.0, &[], &[], &[]).unwrap(), &[0.0, 0.6, 0.4]);
    }

    #[test]
    fn locks_hold_and_cap_the_painted_joint() {
        assert_row(&paint_a(&ABC, 0.6, &[2], &[], &[]).unwrap(), &[0.6, 0.2, 0.2]);
        assert_row(&paint_a(&ABC, 1.0, &[2], &[], &[]).unwrap(), &[0.8, 0.0, 0.2]);
    }

    #[test]
    fn nothing_changes_when_no_joint_may_give_or_take() {
        assert_row(&paint_a(&ABC, 0.9, &[1, 2], &[], &[]).unwrap(), &ABC);
        assert!(paint_a(&ABC, 0.1, &[1, 2], &[], &[0.0, 1.0]).is_none());
    }

    #[test]
    fn a_stray_is_not_blown_up() {
        let row = paint_a(&[0.999, 0.001], 0.5, &[], &[], &[0.0, 0.0, 1.0]).unwrap();
        assert_row(&row, &[0.5, 0.001, 0.499]);
    }

    #[test]
    fn the_chosen_receiver_comes_first_unless_locked() {
        let receiver = [0.0, 0.0, 0.0, 1.0];
        assert_row(&paint_a(&ABC, 0.1, &[], &receiver, &[]).unwrap(), &[0.1, 0.3, 0.2, 0.4]);
        assert_row(&paint_a(&ABC, 0.0, &[3], &receiver, &[]).unwrap(), &[0.0, 0.6, 0.4]);
    }

    #[test]
    fn two_targets_are_scaled_equally_to_fit() {
        let targets = [0, 1].map(|joint| Target { joint: JointId(joint), weight: 0.9 });
        let row = assign(&dense(&[0.0, 0.0, 1.0]), &targets, &JointRules::new(3), &[], Row::new);
        assert_row(&row.unwrap(), &[0.5, 0.5]);
    }

    #[test]
    fn a_joint_that_does_not_deform_takes_no_freed_weight() {
        let mut rules = JointRules::new(3);
        rules.deform[2] = false;
        let target = Target { joint: JointId(0), weight: 0.1 };
        assert_row(&assign(&dense(&ABC), &[target], &rules, &[], Row::new).unwrap(), &[0.1, 0.7, 0.2]);
    }
}
