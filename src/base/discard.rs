/// Drops a value on another thread: freeing a dense character takes longer than a frame.
pub fn discard(value: impl Send + 'static) {
    rayon::spawn(move || drop(value));
}
