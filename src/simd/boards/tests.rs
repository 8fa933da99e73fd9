use std::array::from_fn;

use rand_xoshiro::SplitMix64;
use rand_xoshiro::rand_core::{Rng, SeedableRng};

use super::{Boards, Grid};
use crate::simd::{Isa, Job};

struct Check<const C: usize>(SplitMix64);

impl<S: Boards, const C: usize> Job<S, ()> for Check<C> {
    fn run(mut self, simd: S) {
        // A line has no columns, but may be spread like one.
        let side = if C == 64 { 8 } else { 16 };
        let mut draw = |bound: usize| self.0.next_u32() as usize % bound;
        let [a, b]: [[u8; C]; 2] = from_fn(|_| from_fn(|_| draw(128) as u8));
        let each = |f: fn(u8, u8) -> u8| Grid(from_fn(|cell| f(a[cell], b[cell])));
        assert_eq!(simd.add(Grid(a), Grid(b)), each(u8::wrapping_add));
        assert_eq!(simd.sub(each(u8::wrapping_add), Grid(b)), Grid(a));
        assert_eq!(simd.and(Grid(a), Grid(b)), each(|a, b| a & b));
        assert_eq!(simd.min(Grid(a), Grid(b)), each(u8::min));
        let below = simd.count_below(Grid(a), Grid(a), Grid(b));
        assert_eq!(below, each(|a, b| a + u8::from(a < b)));
        // These differ in their top bits, their bottom bits, both or neither.
        let equal = simd.count_equal(
            Grid(a),
            each(|a, _| a.rotate_right(1) & 0x81),
            each(|_, b| b.rotate_right(1) & 0x81),
        );
        assert_eq!(equal, each(|a, b| a + u8::from(a % 4 == b % 4)));
        let sums = a
            .chunks(8)
            .map(|eight| eight.iter().copied().map(u64::from).sum());
        assert!(
            sums.flat_map(u64::to_le_bytes)
                .eq(simd.sum_eights(Grid(a)).0)
        );
        assert_eq!(simd.lowest(Grid(a)), simd.splat(*a.iter().min().unwrap()));

        let chosen: Vec<usize> = (0..C / side)
            .map(|column| column * side + draw(side))
            .collect();
        let pointers = from_fn(|cell| Grid::<C>::pointer(chosen[cell / side]) + 16 * draw(8) as u8);
        let spread = from_fn(|cell| a[chosen[cell / side]]);
        assert_eq!(simd.spread(Grid(a), Grid(pointers)), Grid(spread));

        let mut grid = Grid::<C>::ZERO;
        assert!(simd.is_zero(grid) && simd.at_most(simd.splat(1), grid).is_empty());
        grid.0[draw(C)] = 1;
        assert!(!simd.is_zero(grid) && !simd.at_most(simd.splat(1), grid).is_empty());

        let set = simd.at_most(Grid(a), Grid(b));
        let listed = (0..set.len()).map(|index| set.nth(simd, index));
        assert!(listed.eq((0..C).filter(|&cell| a[cell] <= b[cell])));
    }
}

#[test]
fn every_instruction_set_agrees_with_the_definitions() {
    for isa in Isa::available() {
        for seed in 0..1000 {
            let stream = SplitMix64::seed_from_u64(seed);
            isa.run(Check::<32>(stream.clone()));
            isa.run(Check::<64>(stream.clone()));
            isa.run(Check::<256>(stream));
        }
    }
}
