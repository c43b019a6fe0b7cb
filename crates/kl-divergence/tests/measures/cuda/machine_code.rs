//! What NVRTC makes of the kernels.

use cuda_shim::check_machine_code;
use kl_divergence::cuda::cuda_jit::Limits;

use super::cases::extreme_weights;
use super::emulated::Emulated;

#[test]
#[ignore = "needs NVRTC: run `cargo xtask cuda-check`"]
fn every_sum_fits_both_devices_and_spills_nothing_on_hopper() {
    let gpu = Emulated::default();
    extreme_weights::<f32>(&gpu);
    extreme_weights::<f64>(&gpu);
    let reductions = gpu.loaded.into_inner();
    assert_eq!(reductions.len(), 2 * 9, "the cases no longer reach all nine sums");
    for kernel in reductions.keys().flat_map(|reduction| reduction.program().kernels) {
        check_machine_code(&kernel, Limits::SM_75);
        assert_eq!(check_machine_code(&kernel, Limits::SM_90), 0, "{} spills", kernel.name);
    }
}
