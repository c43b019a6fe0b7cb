//! Our CUDA kernels and cuFFT, on device memory. The job adds the copies where they are timed.

use anyhow::{Result, bail};
use fourier_cuda::{Fft, cufft};
use kl_divergence::cuda::Gpu;
use suites::{Contender, Measure};

use super::{for_divergences, for_transforms, ours};
use crate::gpu::OnGpu;
use crate::jobs::{GpuDivergences, GpuTransforms, Precise};
use crate::runner::Runner;

pub fn for_gpu_transforms<T: Precise>(
    who: Contender,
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
    let len = job.host.shape[0];
    Ok(match who {
        Contender::CudaFft(tier, algorithm) => {
            // Like cuFFT, it plans for the number of rows.
            let (name, rows) = (ours::in_its_terms(tier, algorithm), job.buffers.input.len() / len);
            runner!(Fft::<T>::named_for(None, name, len, Some(rows))?)
        }
        Contender::Cufft => runner!(cufft::Fft::<T>::new(len)?),
        _ => OnGpu::on_cpu(for_transforms(who, &mut job.host)?),
    })
}

pub fn for_gpu_divergences<T: Precise>(
    who: Contender,
    job: &mut GpuDivergences<T>,
) -> Result<Runner<GpuDivergences<T>>> {
    if who != Contender::CudaKl {
        return Ok(OnGpu::on_cpu(for_divergences(who, &mut job.host)?));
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
