//! Local search for magic squares.

mod adaptive;
mod grid;
mod repair;
#[cfg(test)]
mod testing;
#[cfg(test)]
mod tests;

pub(crate) use adaptive::Adaptive;
pub(crate) use repair::Repair;
