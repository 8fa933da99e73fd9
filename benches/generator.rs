//! The rate of the bare random generator.
fn main() {}
