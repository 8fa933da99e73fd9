//! Times the program beside its baselines.
fn main() {}
