//! Arguments in a device's memory, as a [`Source`] for the CPU's own measures.

use cuda_jit::Schedule;

use super::reduction::Reduction;
use crate::Error;
use crate::input::common_length;
use crate::measures::form::Form;
use crate::measures::{entropy, kl};
use crate::reduce::{Kernel, Source, Total, Work};

/// Runs a schedule of the reduction's program on the arguments, and returns the result's bytes.
pub type Run<'a> = &'a dyn Fn(Reduction, &Schedule) -> Result<Vec<u8>, Error>;

/// `M` arguments of one length, which only `run` can reach: a GPU, or an emulator.
#[derive(Clone, Copy)]
pub struct Resident<'a, const M: usize> {
    len: usize,
    value_bytes: usize,
    run: Run<'a>,
}

impl<'a, const M: usize> Resident<'a, M> {
    /// Refuses arguments that are empty or unequally long.
    pub fn new<T>(lengths: [usize; M], run: Run<'a>) -> Result<Self, Error> {
        Ok(Self { len: common_length(lengths)?, value_bytes: size_of::<T>(), run })
    }
}

impl Resident<'_, 1> {
    /// The entropy of the argument.
    pub fn entropy(self, form: Form) -> Result<f64, Error> {
        entropy::mean_surprise(self, form)
    }
}

impl Resident<'_, 2> {
    /// The divergence of the first argument from the second.
    pub fn kl_divergence(self, form: Form) -> Result<f64, Error> {
        kl::divergence_of(self, form)
    }
}

impl<const M: usize> Source<M> for Resident<'_, M> {
    fn is_f32(self) -> bool {
        self.value_bytes == size_of::<f32>()
    }

    fn offers_f32(self) -> bool {
        false
    }

    fn sum<K: Kernel<M, N, P>, const N: usize, const P: usize>(
        self,
        kernel: &K,
    ) -> Result<[Total; N], Error> {
        let reduction = Reduction {
            terms: const { K::TWIN.expect("this sum has no CUDA kernel") },
            arguments: M,
            sums: N,
            value_bytes: self.value_bytes,
            native: K::WORK == Work::Native,
            exact: K::EXACT,
        };
        Reduction::decode(&(self.run)(reduction, &reduction.schedule(self.len, kernel.scales()))?)
    }
}
