use crate::algorithm::Kernel;
use crate::algorithm::testing::Rig;

#[test]
fn each_algorithm_finds_a_square() {
    for (entry, n) in super::entries().into_iter().zip([3, 3, 4]) {
        assert!(Rig::new(entry, n, &[], Kernel::Plain).trial(1).1.is_some());
    }
}
