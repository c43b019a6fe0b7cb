//! Our CUDA kernels and cuFFT, on device memory. The job adds the copies where they are timed.

use anyhow::{Result, bail};
use fourier_cuda::{Fft, cufft};
use kl_divergence::cuda::Gpu;

use super::{Algorithm, Contender, Tier, our_fft};
use crate::gpu::OnGpu;
use crate::jobs::{GpuDivergences, GpuTransforms, Measure, Precise};
use crate::runner::Runner;

pub fn name(tier: Tier, algorithm: Algorithm) -> String {
    match (tier, algorithm) {
        (Tier::Planned, Algorithm::Fastest) => "CUDA generic".into(),
        (Tier::Planned, Algorithm::DitSplitRadix) => "CUDA split-radix".into(),
        _ => our_fft::name(tier, algorithm).replace("ours", "CUDA"),
    }
}

impl Contender {
    pub fn for_gpu_transforms<T: Precise>(
        self,
        job: &mut GpuTransforms<T>,
    ) -> Result<Runner<GpuTransforms<T>>> {
        // The two types have the same methods, and no trait for those on device memory.
        macro_rules! runner {
            ($fft:expr) => {{
                let fft = $fft;
                GpuTransforms::runner(move |OnGpu { buffers, .. }| {
                    Ok(fft.forward_device_into(&buffers.input, &mut buffers.output)?)
                })
            }};
        }
        Ok(match self {
            Self::CudaFft(tier, algorithm) => {
                runner!(Fft::<T>::named(None, tier, algorithm, job.host.len)?)
            }
            Self::Cufft => runner!(cufft::Fft::<T>::new(job.host.len)?),
            _ => OnGpu::on_cpu(self.for_transforms(&mut job.host)?),
        })
    }

    pub fn for_gpu_divergences<T: Precise>(
        self,
        job: &mut GpuDivergences<T>,
    ) -> Result<Runner<GpuDivergences<T>>> {
        if self != Self::CudaKl {
            return Ok(OnGpu::on_cpu(self.for_divergences(&mut job.host)?));
        }
        let gpu = Gpu::new()?;
        Ok(GpuDivergences::runner(move |OnGpu { host, buffers, .. }| {
            let p = &buffers.p;
            host.results[0] = match (host.measure, &buffers.q) {
                (Measure::Kl | Measure::SparseKl, Some(q)) => gpu.kl_divergence_device(p, q)?,
                (Measure::ScaledKl, Some(q)) => gpu.scaled_kl_divergence_device(p, q)?,
                (Measure::Entropy, _) => gpu.entropy_device(p)?,
                (Measure::ScaledEntropy, _) => gpu.scaled_entropy_device(p)?,
                _ => bail!("it has only K-L divergence and entropy"),
            };
            Ok(())
        }))
    }
}
