//! Our CUDA kernels and cuFFT, on device memory or on host slices. The job adds any other copies that are timed.

use anyhow::{Context, Result, bail};
use bytemuck::{cast_slice, cast_slice_mut};
use fourier_cuda::{Fft, cufft};
use kl_divergence::cuda::Gpu;
use suites::{Contender, Measure, Place};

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
            GpuTransforms::runner(move |OnGpu { host, buffers, place, .. }| {
                let (input, output) = match (place, &mut buffers.pinned) {
                    (Place::HostSlices { .. }, Some([input, output])) => (
                        input.as_slice()?.as_flattened(),
                        output.as_mut_slice()?.as_flattened_mut(),
                    ),
                    (Place::HostSlices { .. }, None) => {
                        let data = host.data();
                        (data.separate_input.context("a GPU's case is out of place")?, data.output)
                    }
                    _ => return Ok(fft.forward_device_into(&buffers.input, &mut buffers.output)?),
                };
                Ok(fft.forward_into(cast_slice(input), cast_slice_mut(output))?)
            })
        }};
    }
    let len = job.host.shape[0];
    let rows = job.buffers.input.len() / len;
    Ok(match who {
        Contender::CudaFft(tier, algorithm) => {
            // Like cuFFT, it plans for the number of rows.
            runner!(Fft::<T>::named_for(
                None,
                ours::in_its_terms(tier, algorithm),
                len,
                Some(rows)
            )?)
        }
        Contender::CudaMeasured => runner!(Fft::<T>::for_rows(len, rows)?.measured(rows)?),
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
