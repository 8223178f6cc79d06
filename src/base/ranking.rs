//! Choosing by floats, which have no `Ord`.

/// The first item of the lowest cost.
pub fn least<T>(items: impl IntoIterator<Item = T>, cost: impl Fn(&T) -> f32) -> Option<T> {
    let costed = items.into_iter().map(|item| (cost(&item), item));
    costed.min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, item)| item)
}

/// The first item of the highest score.
pub fn greatest<T>(items: impl IntoIterator<Item = T>, score: impl Fn(&T) -> f32) -> Option<T> {
    least(items, |item| -score(item))
}

/// Like [`least`], but costs that differ by no more than rounding count as equal.
pub fn clearly_least<T>(items: impl IntoIterator<Item = T>, cost: impl Fn(&T) -> f32) -> Option<T> {
    const ROUNDING: f32 = 1e-4;
    let is_tie = |new: f32, old: f32| old - new <= ROUNDING * new.abs().min(old.abs());
    let is_clearly_less = |new: f32, old: f32| new.total_cmp(&old).is_lt() && !is_tie(new, old);
    let costed = items.into_iter().map(|item| (cost(&item), item));
    costed.reduce(|old, new| if is_clearly_less(new.0, old.0) { new } else { old }).map(|(_, item)| item)
}

pub fn clearly_greatest<T>(items: impl IntoIterator<Item = T>, score: impl Fn(&T) -> f32) -> Option<T> {
    clearly_least(items, |item| -score(item))
}

pub fn median(mut values: Vec<f32>) -> Option<f32> {
    let middle = values.len().checked_sub(1)? / 2;
    Some(*values.select_nth_unstable_by(middle, f32::total_cmp).1)
}
