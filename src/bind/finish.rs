//! The last step of a row: few influences, and a sum of 1.

use crate::base::{Error, Result};
use crate::weights::{Influence, MAX_LIMIT, Row, row};

pub fn check_limit(limit: Option<usize>) -> Result<()> {
    match limit.filter(|limit| !(1..=MAX_LIMIT).contains(limit)) {
        Some(limit) => {
            Err(Error::invalid(format!("the influence limit is {limit}, and must be from 1 to {MAX_LIMIT}")))
        }
        None => Ok(()),
    }
}

/// Lowers every weight by `trim` of the largest, or by the first one over the limit if that is
/// more, and normalizes. So an influence fades out where cutting it off would leave a step, and
/// twins that tie for the last place both go. `weights::fade_to_limit` is for painted rows: it keeps
/// to locks, and leaves the large weights as they are.
pub fn capped(weights: &[Influence], limit: Option<usize>, trim: f32) -> Row {
    let ranked = row::ranked(weights);
    let Some(&largest) = ranked.first() else { return ranked };
    let first_over = limit.and_then(|limit| ranked.get(limit)).map_or(0.0, |entry| entry.weight);
    let floor = first_over.max(trim * largest.weight);
    let mut kept: Row = weights.iter().map(|entry| Influence { weight: entry.weight - floor, ..*entry }).collect();
    kept.retain(|entry| entry.weight > 0.0);
    if kept.is_empty() {
        kept.push(largest);
    }
    row::scale_to(&mut kept, 1.0, |_| true);
    kept
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::weights::row::testing::{assert_row, dense};

    #[test]
    fn an_influence_fades_out_at_the_limit_and_a_tie_leaves_no_row_empty() {
        assert_row(&capped(&dense(&[0.5, 0.3, 0.2]), Some(2), 0.0), &[0.75, 0.25]);
        assert_row(&capped(&dense(&[0.6, 0.2, 0.2]), Some(2), 0.0), &[1.0]);
        assert_row(&capped(&dense(&[0.5, 0.5]), Some(1), 0.0), &[1.0]);
        assert_row(&capped(&dense(&[1.0, 0.4, 0.05]), None, 0.1), &[0.75, 0.25]);
    }
}
