//! Lists solutions in order, on any number of threads.
