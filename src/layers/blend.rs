//! Laying one row over another, and the way back.

use crate::weights::{Influence, Row, row};

/// A smaller share than this of what lies below is rounding.
const ROUNDING: f32 = 5e-7;

/// `below = m·L + (1 − m·ΣL)·below`, where `m` is the mask times the opacity.
/// Where the layer has no say, every bit stays as it is.
pub fn lay_over(below: &mut Row, layer: &[Influence], m: f32) {
    if layer.is_empty() || m <= 0.0 {
        return;
    }
    let total = |weights: &[Influence]| weights.iter().map(|entry| entry.weight).sum::<f32>();
    let kept = (1.0 - m * total(layer)) / total(below);
    if kept < ROUNDING {
        below.clear();
    }
    below.iter_mut().for_each(|entry| entry.weight *= kept);
    row::add_scaled(below, layer, m);
}

/// The layer row `L = W − (1 − s)·below` that shows `wanted` as `W`, with the least cover `s` that
/// can, and no less than `least_cover`.
pub fn layer_row(wanted: &[Influence], below: &[Influence], least_cover: f32) -> Row {
    let [mut wanted, below] = [wanted, below].map(row::normalized);
    let shares = below.iter().map(|entry| row::weight(&wanted, entry.joint) / entry.weight);
    let kept = shares.fold(1.0 - least_cover, f32::min).max(0.0);
    row::add_scaled(&mut wanted, &below, -kept);
    // Where the two all but cancel, what is left would list a joint that was never painted.
    wanted.retain(|entry| entry.weight > ROUNDING * kept * row::weight(&below, entry.joint));
    wanted
}

/// Two layer rows, each with its `m`, as one row that has the same effect.
pub fn merged(lower: (&[Influence], f32), upper: (&[Influence], f32)) -> Row {
    let kept = 1.0 - upper.1 * row::sum(upper.0);
    let mut merged = Row::new();
    row::add_scaled(&mut merged, lower.0, if kept < ROUNDING { 0.0 } else { lower.1 * kept });
    row::add_scaled(&mut merged, upper.0, upper.1);
    merged
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::weights::row::testing::{assert_row, dense};

    const BELOW: [f32; 2] = [0.8, 0.2];

    #[test]
    fn a_layer_lies_over_what_is_below() {
        for (layer, m, expected) in
            [(0.5, 1.0, [0.4, 0.1, 0.5]), (0.5, 0.5, [0.6, 0.15, 0.25]), (1.0, 1.0, [0.0, 0.0, 1.0])]
        {
            let mut result = dense(&BELOW);
            lay_over(&mut result, &dense(&[0.0, 0.0, layer]), m);
            assert_row(&result, &expected);
        }
    }

    #[test]
    fn a_layer_stores_the_least_that_shows_what_was_painted() {
        let stored = |wanted: &[f32], below: &[f32], cover| layer_row(&dense(wanted), &dense(below), cover);
        assert_row(&stored(&[0.4, 0.1, 0.5], &BELOW, 0.5), &[0.0, 0.0, 0.5]);
        assert_row(&stored(&[0.4, 0.6], &BELOW, 0.0), &[0.0, 0.5]);
        assert_row(&stored(&BELOW, &BELOW, 0.0), &[]);
        assert_row(&stored(&BELOW, &BELOW, 0.5), &[0.4, 0.1]);
        assert_row(&stored(&[0.0, 1.0], &BELOW, 0.0), &[0.0, 1.0]);
        assert_row(&stored(&[0.3, 0.7], &[], 0.0), &[0.3, 0.7]);
    }
}
