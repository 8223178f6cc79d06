//! Soft thresholds. A step would let rounding change the result when a character is moved or turned.

/// How far `value` is from the first bound to the second, from 0 to 1.
pub fn ramp(value: f32, (low, high): (f32, f32)) -> f32 {
    ((value - low) / (high - low)).clamp(0.0, 1.0)
}
