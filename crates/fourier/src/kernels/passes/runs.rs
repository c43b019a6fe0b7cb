//! Lists the sites of a schedule's butterflies as runs. Looking up each would take a fifth of their instructions.
//!
//! Plain Cooley-Tukey has a few long runs. Good-Thomas, Rader and pruned real passes just have more.

use alloc::vec::Vec;
use core::ops::Range;

use super::schedule::{ListedPass, Operation, Schedule, Site};
use crate::base::{Error, try_push, try_reserve};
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
    pub fn new(schedule: &Schedule, slot_len: usize, reads: bool) -> Result<Self, Error> {
        assert!(u32::try_from(schedule.span().saturating_mul(slot_len)).is_ok());
        let mut this = Self::default();
        try_reserve(&mut this.passes, schedule.passes().len() + 1)?;
        try_reserve(&mut this.runs, 4 * schedule.passes().len())?;
        for (index, pass) in
            schedule.passes().chain(schedule.passes().take(usize::from(reads))).enumerate()
        {
            let (ListedPass { operation, stride, sites, .. }, is_reading) =
                (pass, index == schedule.passes().len());
            let (first_run, first_site, mut apart) =
                (this.runs.len(), this.sites.len(), if is_reading { sites.len() } else { stride });
            if let Operation::Butterfly { family: Butterfly::Dit, twiddled, .. } = operation {
                this.add_runs(
                    sites,
                    slot_len as u32,
                    if is_reading { 2 } else { usize::from(twiddled) },
                )?;
            } else {
                try_reserve(&mut this.sites, sites.len() + 1)?;
                if let Operation::Direct { prime } = operation {
                    // Its kernel finds the spare slots at the head of its sites.
                    this.sites.push(Site::new(schedule.spare(), 0));
                    apart = prime;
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
    fn add_runs(&mut self, sites: &[Site], slot_len: u32, which: usize) -> Result<(), Error> {
        let mut run = Run { count: 0, slot: 0, slot_step: 0, index: 0, index_step: 0 };
        for (number, site) in sites.iter().enumerate() {
            let (slot, index) = (
                site.slot() as u32 * slot_len,
                [site.slot(), site.twiddles(), number][which] as u32,
            );
            if run.count == 1 && slot >= run.slot && index >= run.index {
                (run.slot_step, run.index_step) = (slot - run.slot, index - run.index);
            }
            let next =
                |first: u32, step: u32| u64::from(first) + u64::from(run.count) * u64::from(step);
            if run.count == 0
                || [next(run.slot, run.slot_step), next(run.index, run.index_step)]
                    != [slot, index].map(u64::from)
            {
                if run.count > 0 {
                    try_push(&mut self.runs, run)?;
                }
                run = Run { count: 0, slot, slot_step: 0, index, index_step: 0 };
            }
            run.count += 1;
        }
        try_push(&mut self.runs, run)
    }
}
