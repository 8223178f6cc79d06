//! The influence limit: the last step before preview and export.

use super::{Influence, JointRules, Row, row};

/// The highest limit that a user can set.
pub const MAX_LIMIT: usize = 12;

/// Weights this close are tied, and a sum this close to 1 needs no scaling.
const ROUNDING: f32 = 1e-6;

/// Keeps the `most` largest weights, then normalizes. Locked weights stay as they are while the
/// limit and the sum leave any way to keep them.
pub fn limit(weights: &[Influence], most: usize, rules: &JointRules) -> Row {
    let is_locked = |entry: &Influence| rules.is_locked(entry.joint);
    if !weights.iter().any(is_locked)
        && let Some(kept) = without_weakest(weights, most, rules)
    {
        return kept;
    }
    let ranked = row::ranked(weights);
    let (mut fixed, mut free): (Row, Row) = ranked.iter().copied().partition(is_locked);
    let locked_sum = row::sum(&fixed);
    let locks_are_whole = (locked_sum - 1.0).abs() <= ROUNDING && fixed.len() <= most;
    if locks_are_whole {
        free.clear();
    } else if locked_sum > 1.0 || free.is_empty() && fixed.len() <= most {
        (fixed, free) = (Row::new(), ranked);
    } else if fixed.len() >= most {
        // One place must stay free to make up the sum.
        fixed.truncate(most - 1);
        free = ranked.into_iter().filter(|entry| !fixed.contains(entry)).collect();
    }
    cut(&mut free, most - fixed.len(), rules);
    let rest = 1.0 - row::sum(&fixed);
    if (row::sum(&free) - rest).abs() > f32::EPSILON {
        row::scale_to(&mut free, rest, |_| true);
    }
    fixed.extend(free);
    fixed.sort_unstable_by_key(|entry| entry.joint);
    fixed
}

/// The usual case, which needs no sorting: at most one weight too many, and that one tied with no twin.
fn without_weakest(weights: &[Influence], most: usize, rules: &JointRules) -> Option<Row> {
    let mut kept = Row::from_slice(weights);
    if weights.len() > most {
        let weaker = |weakest: usize, place: usize| {
            if weights[place].weight <= weights[weakest].weight { place } else { weakest }
        };
        let weakest = kept.remove((0..weights.len()).fold(0, weaker));
        let is_tied =
            |entry: &Influence| rules.twin(entry.joint) == weakest.joint && entry.weight - weakest.weight <= ROUNDING;
        (kept.len() == most && !kept.iter().any(is_tied)).then_some(())?;
    }
    if (row::sum(&kept) - 1.0).abs() > f32::EPSILON {
        row::scale_to(&mut kept, 1.0, |_| true);
    }
    Some(kept)
}

/// Brings a row within the limit so that near rows stay near: a weight fades to nothing as it sinks to
/// the cut. Cutting at full weight leaves a step wherever two joints change places. The sum is not kept.
pub fn fade_to_limit(weights: &mut Row, most: usize, rules: &JointRules) {
    if weights.len() <= most {
        return;
    }
    let (mut kept, mut free): (Row, Row) =
        row::ranked(weights).into_iter().partition(|entry| rules.is_locked(entry.joint));
    let room = most.saturating_sub(kept.len()).max(1);
    let floor = free.get(room).map_or(0.0, |dropped| dropped.weight);
    if free.first().is_some_and(|largest| largest.weight - floor > ROUNDING) {
        free.iter_mut().for_each(|entry| entry.weight = entry.weight.min(2.0 * (entry.weight - floor)));
        free.retain(|entry| entry.weight > ROUNDING);
    }
    cut(&mut free, room, rules);
    kept.extend(free);
    kept.sort_unstable_by_key(|entry| entry.joint);
    *weights = kept;
}

/// Shortens a ranked row to `most` entries. Keeping one of two tied twins would break symmetry.
fn cut(ranked: &mut Row, most: usize, rules: &JointRules) {
    if ranked.len() <= most {
        return;
    }
    let (kept, dropped) = ranked.split_at(most);
    let twin_is_dropped = |entry: &Influence| {
        let tied_twin =
            |other: &Influence| other.joint == rules.twin(entry.joint) && entry.weight - other.weight <= ROUNDING;
        dropped.iter().any(tied_twin)
    };
    let even: Row = kept.iter().filter(|entry| !twin_is_dropped(entry)).copied().collect();
    if even.is_empty() {
        ranked.truncate(most);
    } else {
        *ranked = even;
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::JointId;
    use crate::weights::row::testing::{assert_row, dense};

    #[test]
    fn keeps_the_largest_then_normalizes() {
        let row = limit(&dense(&[0.1, 0.4, 0.1, 0.4]), 2, &JointRules::new(4));
        assert_row(&row, &[0.0, 0.5, 0.0, 0.5]);
    }

    #[test]
    fn ties_go_by_joint_order() {
        assert_row(&limit(&dense(&[0.2, 0.2, 0.6]), 2, &JointRules::new(3)), &[0.25, 0.0, 0.75]);
    }

    #[test]
    fn twins_tied_at_the_cut_are_both_dropped_unless_nothing_is_left() {
        let mut rules = JointRules::new(3);
        rules.pair(JointId(0), JointId(1));
        assert_row(&limit(&dense(&[0.2, 0.2, 0.6]), 2, &rules), &[0.0, 0.0, 1.0]);
        assert_row(&limit(&dense(&[0.5, 0.5]), 1, &rules), &[1.0]);
    }

    #[test]
    fn locked_weights_are_kept_as_they_are() {
        let mut rules = JointRules::new(3);
        rules.locked[0] = true;
        assert_row(&limit(&dense(&[0.1, 0.5, 0.4]), 2, &rules), &[0.1, 0.9]);
    }

    #[test]
    fn the_limit_and_the_sum_hold_even_against_too_many_locks() {
        let mut rules = JointRules::new(3);
        rules.locked.fill(true);
        assert_row(&limit(&dense(&[0.5, 0.3, 0.2]), 2, &rules), &[0.5, 0.5]);
        assert_row(&limit(&dense(&[0.3, 0.2]), 2, &rules), &[0.6, 0.4]);
    }
}
