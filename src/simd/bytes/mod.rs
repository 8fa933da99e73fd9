//! Byte lanes, for tries side by side.
