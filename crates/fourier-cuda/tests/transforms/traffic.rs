//! Speed, as far as it can be counted: trips to device memory, coalescing and bank conflicts.

use cuda_shim::{Emulator, emulated_tests};
use fourier::internal::{Algorithm, Tier};
use fourier_cuda::cuda_jit::Limits;
use fourier_cuda::{Complex, Direction, Float};

use crate::kinds::Kind;

/// Holds a plan to its `trips`, and to the sectors and bank cycles that it may use for each needed.
#[track_caller]
fn check<T: Float>(len: usize, trips: f64, sectors: f64, bank_cycles: f64) {
    let plan = Kind(Tier::Planned, Algorithm::Fastest, len).plan::<T>(Limits::SM_90);
    let emulator = Emulator::new(plan.program::<T>().unwrap(), Limits::SM_90).unwrap();
    // Only whole blocks are counted, since the idle lines of the last repeat its loads.
    let blocks = |rows| plan.schedule(Direction::Forward, 1.0, rows, 0).launches[0].blocks;
    let rows = (1..).find(|&rows| blocks(rows + 1) > blocks(rows)).unwrap();

    let mut data = vec![0; rows * len * size_of::<Complex<T>>()];
    let schedule = plan.schedule(Direction::Forward, 1.0, rows, 0);
    let traffic = emulator.count(&schedule, &mut [&mut data]).unwrap();
    let made = (traffic.bytes_read + traffic.bytes_written) as f64 / (2 * data.len()) as f64;
    let found = [made, traffic.sectors.ratio(), traffic.bank_cycles.ratio()];
    let within =
        found.iter().zip([trips, sectors, bank_cycles]).all(|(&found, most)| found <= most);
    assert!(made >= 1.0 && within, "{plan}: trips, sectors and bank cycles are {found:.2?}");
}

emulated_tests! {
    a_power_of_two_wastes_nothing => {
        for len in [16, 32, 64, 128, 256, 512, 1024, 2048, 4096, 8192, 16_384] {
            check::<f32>(len, 1.0, 1.0, 1.0);
        }
        for len in [64, 1024, 8192] {
            check::<f64>(len, 1.0, 1.0, 1.0);
        }
    };
    beyond_shared_memory_there_are_two_trips => {
        check::<f32>(32_768, 2.0, 1.0, 1.0);
        check::<f64>(32_768, 2.0, 1.0, 1.0);
        check::<f32>(46_500, 2.1, 1.3, 1.3);
    };
    other_lengths_in_a_tile_take_one_trip => {
        for len in (64..=128).chain([1000, 4099, 6000]) {
            check::<f32>(len, 1.0, 1.4, 2.0);
        }
    };
    a_long_chirp_takes_three_kernels => check::<f32>(112_501, 5.5, 1.2, 1.3);
}
