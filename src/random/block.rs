//! The random words of a block of drawing tries.
