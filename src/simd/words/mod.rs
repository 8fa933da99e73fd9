//! 32-bit lanes, for sets held as bit masks.
