//! Lists the sites of a schedule's butterflies as runs. Looking up each would take a fifth of their instructions.
//!
//! Plain Cooley-Tukey has a few long runs. Good-Thomas, Rader and pruned real passes just have more.

use alloc::vec::Vec;
use core::ops::Range;

use super::schedule::{ListedPass, Operation, Schedule, Site};
use crate::base::{NoMemory, try_push, try_reserve};
use crate::kernels::Butterfly;

/// Sites of a butterfly whose slots, and whose places in a table, each move by a fixed step. It has one or more.
#[derive(Clone, Copy, Debug)]
pub struct Run {
    pub count: u32,
    /// The reals before the first slot, and from each to the next.
    pub slot: u32,
    pub slot_step: u32,
    /// The number of the first twiddle or, in a pass that has none, of the first input.
    pub index: u32,
    pub index_step: u32,
}

impl Run {
    /// # Safety
    /// It must be a schedule's, or part of one, which has some sites.
    #[inline(always)]
    pub unsafe fn sites(&self) -> Range<u32> {
        // SAFETY: that is the condition above.
        unsafe { core::hint::assert_unchecked(self.count > 0) };
        0..self.count
    }

    /// At most `count` of its sites, from number `first` on. Panics if that is none.
    pub fn some(&self, first: usize, count: usize) -> Self {
        assert!(first < self.count as usize && count > 0);
        let (count, first) = (count.min(self.count as usize - first) as u32, first as u32);
        Self {
            count,
            slot: self.slot + first * self.slot_step,
            index: self.index + first * self.index_step,
            ..*self
        }
    }
}

/// The runs and the other sites of all a schedule's passes.
#[derive(Default)]
pub struct Lists {
    pub runs: Vec<Run>,
    pub sites: Vec<Site>,
    pub passes: Vec<Listed>,
}

/// The fields of a `Pass`, as places in those.
pub struct Listed {
    pub operation: Operation,
    pub runs: Range<usize>,
    pub sites: Range<usize>,
    pub stride: usize,
    pub apart: usize,
}

impl Lists {
    /// If it `reads`, the first pass comes again at the end, with the caller's inputs in place of its slots.
    pub fn new(schedule: &Schedule, slot_len: usize, reads: bool) -> Result<Self, NoMemory> {
        assert!(u32::try_from(schedule.span().saturating_mul(slot_len)).is_ok());
        let mut this = Self::default();
        try_reserve(&mut this.passes, schedule.passes().len() + 1)?;
        try_reserve(&mut this.runs, 4 * schedule.passes().len())?;
        for (index, pass) in
            schedule.passes().chain(schedule.passes().take(usize::from(reads))).enumerate()
        {
            let ListedPass { operation, stride, sites, .. } = pass;
            let is_reading = index == schedule.passes().len();
            let (first_run, first_site, apart) =
                (this.runs.len(), this.sites.len(), if is_reading { sites.len() } else { stride });
            if let Operation::Butterfly { family: Butterfly::Dit, twiddled, .. } = operation {
                this.add_runs(
                    sites,
                    slot_len as u32,
                    if is_reading { 2 } else { usize::from(twiddled) },
                )?;
            } else {
                try_reserve(&mut this.sites, sites.len() + 2)?;
                if let Operation::Direct { prime, roots, twiddled } = operation {
                    // Its kernel finds the rest of what it needs at the head of its sites.
                    this.sites.extend([
                        Site::new(schedule.spare(), roots as usize),
                        Site::new(prime, usize::from(twiddled)),
                    ]);
                }
                this.sites.extend_from_slice(sites);
            }
            this.passes.push(Listed {
                operation,
                runs: first_run..this.runs.len(),
                sites: first_site..this.sites.len(),
                stride,
                apart,
            });
        }
        Ok(this)
    }

    /// Appends the fewest runs that list these sites in their order. Their index is that one of a site's slot, its
    /// first twiddle, and its number.
    fn add_runs(&mut self, sites: &[Site], slot_len: u32, which: usize) -> Result<(), NoMemory> {
        let place = |number: usize| {
            let site = sites[number];
            [site.slot() as u32 * slot_len, [site.slot(), site.twiddles(), number][which] as u32]
        };
        let mut first = 0;
        while first < sites.len() {
            let ([slot, index], mut end) = (place(first), first + 1);
            let mut steps = [0; 2];
            if end < sites.len() && place(end)[0] >= slot && place(end)[1] >= index {
                let mut last = place(end);
                (steps, end) = ([last[0] - slot, last[1] - index], end + 1);
                while end < sites.len()
                    && place(end).map(u64::from)
                        == [0, 1].map(|part| u64::from(last[part]) + u64::from(steps[part]))
                {
                    (last, end) = (place(end), end + 1);
                }
            }
            try_push(
                &mut self.runs,
                Run {
                    count: (end - first) as u32,
                    slot,
                    slot_step: steps[0],
                    index,
                    index_step: steps[1],
                },
            )?;
            first = end;
        }
        Ok(())
    }
}
