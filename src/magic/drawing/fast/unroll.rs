//! Loops that are written out, so that their counters are constants.

/// A loop from 0 to a small end, written out: the compiler will not unroll a long body by itself.
/// It stays a loop under overflow checks, where its copies would take a minute to compile.
macro_rules! unroll {
    ($at:ident in [$($index:literal),*] if < $end:expr, $body:block) => {
        if cfg!(debug_assertions) {
            for &$at in std::hint::black_box::<&[usize]>(&[$($index),*]) {
                if $at < $end $body
            }
        } else {$(
            let $at: usize = $index;
            if $at < $end $body
        )*}
    };
}
pub(super) use unroll;
