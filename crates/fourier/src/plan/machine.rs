//! All that the planner knows of the processor.

use crate::simd::VectorSet;

/// Lines of the first cache that are this far apart share a set, which holds so many of them.
pub const PAGE_BYTES: usize = 4096;
pub const WAYS: usize = 8;

/// It is a plain value, so the plan for any machine can be made on any other.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Machine {
    /// The widest vectors to use.
    pub isa: VectorSet,
    /// How much of each cache a tile can count on.
    pub(super) l1_bytes: usize,
    pub(super) l2_bytes: usize,
}

impl Machine {
    /// This processor, as far as `Isa::cap` and this build allow.
    pub fn current() -> Self {
        Self::with(VectorSet::best())
    }

    /// The caches are the smallest that are common, so that results depend only on the vectors.
    pub fn with(isa: VectorSet) -> Self {
        Self { isa, l1_bytes: 32 << 10, l2_bytes: 512 << 10 }
    }

    /// A convolution of a longer signal than this fetches it ahead, unless a block is as long.
    pub fn streaming_bytes(self) -> usize {
        self.l2_bytes / 2
    }

    /// Data of up to this size is taken to be in some cache, whichever core last had it.
    pub(super) fn cached_bytes(self) -> usize {
        4 * self.l2_bytes
    }

    /// Data of up to this size is taken to be in the last cache, so that nothing need fetch it ahead.
    pub(super) fn last_cache_bytes(self) -> usize {
        16 * self.l2_bytes
    }
}

#[test]
fn every_machine_gets_plans_for_just_its_own_vectors() {
    use alloc::string::ToString;

    use super::{Approach, Plan};
    use crate::base::Direction;
    use crate::problem::{Geometry, Problem};

    let problem =
        Problem::packed(&Geometry::real(&[1080, 1920], None).unwrap(), Direction::Inverse);
    let all = [VectorSet::Neon, VectorSet::Sse2, VectorSet::Avx2, VectorSet::Avx512];
    for isa in all {
        let plan = Plan::new(problem.clone(), Approach::FASTEST, Machine::with(isa), 4).to_string();
        assert!(all.iter().all(|&any| plan.contains(&any.to_string()) == (any == isa)), "{plan}");
    }
}
