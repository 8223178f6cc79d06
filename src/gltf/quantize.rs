//! Rounds a row's weights to what a file stores, keeping their sum exact.

use super::accessor::Component;

/// `weights` fall from the largest and add up to about 1. So do the stored numbers that come back,
/// to exactly 255 or 65,535 for integers.
pub fn quantize(weights: &[f32], component: Component) -> Vec<f32> {
    let sum: f64 = weights.iter().copied().map(f64::from).sum();
    let unit = component.unit();
    let exact: Vec<f64> = weights.iter().map(|&weight| f64::from(weight) / sum * unit).collect();
    if component == Component::F32 {
        // Within rounding of 1 the weights stay as they are, so that locked ones keep every bit.
        let is_whole = (sum - 1.0).abs() <= f64::from(f32::EPSILON);
        return if is_whole { weights.to_vec() } else { exact.iter().map(|&weight| weight as f32).collect() };
    }
    let mut stored: Vec<f32> = exact.iter().map(|share| share.floor() as f32).collect();
    let missing = unit as usize - (stored.iter().sum::<f32>() as usize).min(unit as usize);
    let mut by_loss: Vec<usize> = (0..exact.len()).collect();
    by_loss.sort_by(|&a, &b| exact[b].fract().total_cmp(&exact[a].fract()));
    by_loss.into_iter().take(missing).for_each(|place| stored[place] += 1.0);
    stored
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #[test]
        fn sums_are_exact_and_the_order_holds(mut weights in prop::collection::vec(1e-4_f32..1.0, 1..12)) {
            let sum: f32 = weights.iter().sum();
            weights.iter_mut().for_each(|weight| *weight /= sum);
            weights.sort_by(|a, b| b.total_cmp(a));
            for component in [Component::U8, Component::U16, Component::F32] {
                let stored = quantize(&weights, component);
                let total: f64 = stored.iter().copied().map(f64::from).sum();
                prop_assert!((total - component.unit()).abs() <= 1.2e-7);
                prop_assert!(stored.is_sorted_by(|a, b| a >= b));
            }
        }
    }
}
