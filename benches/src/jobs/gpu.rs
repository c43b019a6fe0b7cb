//! The transforms and the divergences on a GPU. Their floor is a copy within device memory.

use anyhow::Result;
use fourier_cuda::cuda_jit::Device;
use fourier_cuda::cudarc::driver::{CudaSlice, PinnedHostSlice};
use reports::record::Side;
use suites::{Call, Case, Measure, Place};

use super::{Accuracy, Divergences, Job, Precise, Transforms};
use crate::gpu::{Copies, OnGpu};
use crate::runner::Runner;

pub type GpuTransforms<T> = OnGpu<Transforms<T>, Rows<T>>;
pub type GpuDivergences<T> = OnGpu<Divergences<T>, Weights<T>>;

pub struct Rows<T> {
    pub input: CudaSlice<[T; 2]>,
    pub output: CudaSlice<[T; 2]>,
    /// The input and the output on the host, if copies from page-locked memory are timed.
    pub pinned: Option<[PinnedHostSlice<[T; 2]>; 2]>,
}

impl<T: Precise> GpuTransforms<T> {
    pub fn new(case: &Case) -> Result<Self> {
        let (device, distinct) = (Device::new()?, case.distinct_rows());
        let host = Transforms::new(Call::COMPLEX, &case.shape, distinct)?;
        let all = host.input().as_chunks().0.repeat(case.rows / distinct);
        let pinned = match case.place {
            Place::WithCopies | Place::HostSlices { is_locked: true } => {
                Some([device.pinned(&all)?, device.pinned(&all)?])
            }
            _ => None,
        };
        let buffers = Rows { input: device.upload(&all)?, output: device.upload(&all)?, pinned };
        Ok(Self { host, buffers, device, place: case.place })
    }
}

impl<T: Precise> Copies<Transforms<T>> for Rows<T> {
    fn upload(&mut self, device: &Device) -> Result<()> {
        Ok(self
            .pinned
            .iter()
            .try_for_each(|[input, _]| device.stream().memcpy_htod(input, &mut self.input))?)
    }

    fn download(&mut self, device: &Device) -> Result<()> {
        self.pinned
            .iter_mut()
            .try_for_each(|[_, output]| device.stream().memcpy_dtoh(&self.output, output))?;
        Ok(device.stream().synchronize()?)
    }

    fn deliver(&self, host: &mut Transforms<T>) -> Result<()> {
        if let Some([_, output]) = &self.pinned {
            let to = host.data().output;
            to.copy_from_slice(&output.as_slice()?.as_flattened()[..to.len()]);
        }
        Ok(())
    }
}

impl<T: Precise> Job for GpuTransforms<T> {
    fn reset(&mut self) {
        self.host.reset();
        // cudarc returns a recorded error from its next call.
        let stream = self.device.stream();
        stream.context().record_err(stream.memset_zeros(&mut self.buffers.output));
        // A call on these slices writes here directly, so the last contender's result must not stay.
        if let Some([_, output]) = &mut self.buffers.pinned {
            stream.context().record_err(output.as_mut_slice().map(|all| all.fill([T::zero(); 2])));
        }
    }

    fn check(&self, side: Side) -> Accuracy {
        if self.place != Place::Device {
            return self.host.check(side);
        }
        let mut output = vec![[T::zero(); 2]; self.buffers.output.len()];
        let mut worst = Accuracy { error: f64::NAN, acceptable: false };
        if self.device.download(&self.buffers.output, &mut output).is_ok() {
            let mut repeats = Vec::from_iter(output.as_flattened().chunks(self.host.input().len()));
            repeats.dedup();
            let judged = Vec::from_iter(repeats.iter().map(|repeat| self.host.judge(repeat, side)));
            worst.error =
                judged.iter().map(|each| each.error).max_by(f64::total_cmp).unwrap_or(f64::NAN);
            worst.acceptable = judged.iter().all(|each| each.acceptable);
        }
        worst
    }

    fn floor(&self) -> Result<Runner<Self>> {
        Ok(Self::runner(|Self { buffers, device, .. }| {
            Ok(device.stream().memcpy_dtod(&buffers.input, &mut buffers.output)?)
        }))
    }
}

pub struct Weights<T> {
    pub p: CudaSlice<T>,
    /// `None` for an entropy.
    pub q: Option<CudaSlice<T>>,
    /// Those on the host, if copies are timed.
    pinned: Vec<PinnedHostSlice<T>>,
}

impl<T: Precise> GpuDivergences<T> {
    pub fn new(measure: Measure, len: usize, place: Place) -> Result<Self> {
        let (device, host) = (Device::new()?, Divergences::new(measure, len, 1, false));
        let q = (!host.q.is_empty()).then(|| device.upload(&host.q)).transpose()?;
        let copied = [&host.p, &host.q]
            .into_iter()
            .filter(|all| place == Place::WithCopies && !all.is_empty());
        let pinned = copied.map(|all| device.pinned(all)).collect::<Result<_, _>>()?;
        let buffers = Weights { p: device.upload(&host.p)?, q, pinned };
        Ok(Self { host, buffers, device, place })
    }
}

impl<T: Precise> Copies<Divergences<T>> for Weights<T> {
    fn upload(&mut self, device: &Device) -> Result<()> {
        let mut pairs = self.pinned.iter().zip([&mut self.p].into_iter().chain(&mut self.q));
        Ok(pairs.try_for_each(|(from, to)| device.stream().memcpy_htod(from, to))?)
    }

    fn download(&mut self, device: &Device) -> Result<()> {
        Ok(device.stream().synchronize()?)
    }

    /// A measure returns its own result.
    fn deliver(&self, _host: &mut Divergences<T>) -> Result<()> {
        Ok(())
    }
}

impl<T: Precise> Job for GpuDivergences<T> {
    fn reset(&mut self) {
        self.host.reset();
    }

    fn check(&self, side: Side) -> Accuracy {
        self.host.check(side)
    }

    /// A copy both reads and writes, so one of half the values moves as many bytes as are read. Like a measure, it
    /// then waits for a result.
    fn floor(&self) -> Result<Runner<Self>> {
        let len = (self.host.p.len() + self.host.q.len()).div_ceil(2);
        let mut copy = self.device.upload(&self.host.p[..len])?;
        Ok(Self::runner(move |Self { buffers, device, .. }| {
            device.stream().memcpy_dtod(&buffers.p.slice(..len), &mut copy)?;
            Ok(device.download(&copy.slice(..1), &mut [T::zero()])?)
        }))
    }
}
