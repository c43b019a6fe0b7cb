//! The cases, and what only hardware can show.

use cuda_shim::gpu_tests;
use kl_divergence::cuda::Gpu;
use kl_divergence::cuda::cuda_jit::Device;
use kl_divergence::cuda::cudarc::driver::CudaContext;
use kl_divergence::{Argument, Error};

use super::cases::{Backend, Measure, Value, all_cases};
use crate::support::{assert_close, weights};

impl Backend for Gpu {
    fn measure<T: Value>(&self, measure: Measure, p: &[T], q: &[T]) -> Result<f64, Error> {
        match measure {
            Measure::Kl => self.kl_divergence(p, q),
            Measure::ScaledKl => self.scaled_kl_divergence(p, q),
            Measure::Entropy => self.entropy(p),
            Measure::ScaledEntropy => self.scaled_entropy(p),
        }
    }
}

all_cases!(Gpu::new().unwrap(), with gpu_tests);

gpu_tests! {
    device_memory_on_the_callers_stream_gives_the_same_bits => {
        let stream = CudaContext::new(0).unwrap().new_stream().unwrap();
        let gpu = Gpu::on(&stream).unwrap();
        let values = weights::<f32>(&mut fastrand::Rng::with_seed(36), 5_000_001, 1);
        let expected = gpu.scaled_kl_divergence(&values[1..], &values[..5_000_000]);
        let resident = stream.clone_htod(&values).unwrap();
        let (w, v) = (resident.slice(1..), resident.slice(..5_000_000));
        for _ in 0..20 {
            assert_eq!(gpu.scaled_kl_divergence_device(&w, &v), expected);
        }
    };
    more_than_two_to_the_32_values => {
        let (gpu, index) = (Gpu::new().unwrap(), 1 << 32);
        let mut p = gpu.stream().alloc_zeros::<f32>(index + 1).expect("it needs 18 GB");
        gpu.stream().memcpy_htod(&[0.5], &mut p.slice_mut(index..)).unwrap();
        assert_close("entropy", gpu.entropy_device(&p), 0.5 * 2_f64.ln(), 1e-6);
        gpu.stream().memcpy_htod(&[-1.0], &mut p.slice_mut(index..)).unwrap();
        let expected = Error::BadWeight { argument: Argument::First, index, value: -1.0 };
        assert_eq!(gpu.entropy_device(&p), Err(expected));
    };
}

#[test]
fn without_a_device_there_is_its_error_and_no_fallback() {
    assert_eq!(Gpu::new().err(), Device::new().err().map(Error::Gpu));
}
