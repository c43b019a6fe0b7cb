//! The transform that suits the samples, for one row at a time.

use alloc::sync::Arc;

use num_complex::Complex;

use super::Sample;
use super::sample::internals;
use crate::base::{Aligned, Element, as_reals, as_reals_mut, nearest};
use crate::drive::{Data, Runnable};
use crate::kernels::Ends;
use crate::plan::{Approach, Machine, Plan};
use crate::problem::{Geometry, Problem, check};
use crate::{Direction, Error};

/// Only its inverse is scaled.
#[derive(Clone)]
pub struct Spectral<S: Sample> {
    program: Arc<dyn Runnable<S::FourierPart>>,
    len: usize,
    bins: usize,
    scale: S::FourierPart,
    scratch: Aligned<S::FourierPart>,
}

impl<S: Sample> Spectral<S> {
    pub fn new(len: usize, machine: Machine) -> Result<Self, Error> {
        check::length(len)?;
        let geometry = match S::FOURIER_PARTS.element {
            Element::Real => Geometry::real(&[len], None),
            Element::Complex => Geometry::complex(&[len], None),
        }?;
        let problem = Problem::packed(&geometry, Direction::Forward);
        let plan = Plan::new(problem, Approach::for_rows(1), machine, size_of::<S::FourierPart>());
        let program = (internals::<S>().prepare)(plan)?;
        let scratch = Aligned::zeros(program.scratch_len())?;
        Ok(Self {
            program,
            len,
            bins: geometry.spectrum_len(),
            scale: nearest(1.0 / len as f64),
            scratch,
        })
    }

    pub fn len(&self) -> usize {
        self.len
    }

    pub fn bins(&self) -> usize {
        self.bins
    }

    pub fn forward(&mut self, samples: &[S], bins: &mut [Complex<S::FourierPart>]) {
        let row = Data::new((S::FOURIER_PARTS.of)(samples), as_reals_mut(bins));
        self.program.run_row(row, Ends::plain(), &mut self.scratch);
    }

    pub fn inverse(
        &mut self,
        bins: &[Complex<S::FourierPart>],
        gain: S::FourierPart,
        samples: &mut [S],
    ) {
        let row = Data::new(as_reals(bins), (S::FOURIER_PARTS.of_mut)(samples));
        self.program.run_row(
            row,
            Ends::new(Direction::Inverse, self.scale * gain),
            &mut self.scratch,
        );
    }
}
