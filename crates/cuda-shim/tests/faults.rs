//! The emulator runs a sound kernel, and catches each way of spoiling it.

use cuda_jit::{Arg, Kernel, Launch, Limits, Program, Schedule};
use cuda_shim::{Emulator, Fault, Traffic, emulated_tests};

const REVERSE: &str = "KERNEL(32)(Global<u32> data) {
    Shared<u32> tile = shared_memory<u32>();
    const u32 i = threadIdx.x, STRIDE = 1;
    tile[STRIDE * i] = data[STRIDE * i];
    __syncthreads();
    data[STRIDE * i] = tile[STRIDE * (31 - i)];
}";

/// Runs the kernel with one edit, on the numbers from 0 to 63.
fn run(from: &str, to: &str) -> Result<(Vec<u8>, Traffic), Fault> {
    assert!(REVERSE.contains(from));
    let source = REVERSE.replace(from, to);
    let kernels = vec![Kernel { name: "reverse".into(), source, threads: 32, shared_bytes: 256 }];
    let launches = vec![Launch { kernel: 0, blocks: 1, args: vec![Arg::Buffer(0, 0..256)] }];
    let mut data: Vec<_> = (0..64_u32).flat_map(u32::to_le_bytes).collect();
    let emulator = Emulator::new(Program { kernels, tables: vec![] }, Limits::SM_75)?;
    let traffic = emulator.count(&Schedule { scratch_bytes: 0, launches }, &mut [&mut data])?;
    Ok((data.into_iter().step_by(4).collect(), traffic))
}

#[track_caller]
fn caught(from: &str, to: &str, message: &str) {
    let fault = run(from, to).unwrap_err().to_string();
    assert!(fault.contains(message), "{fault}");
}

emulated_tests! {
    a_sound_kernel_runs => {
        let (data, traffic) = run("", "").unwrap();
        assert!(data.into_iter().eq((0..32).rev().chain(32..64)));
        assert_eq!((traffic.bytes_read, traffic.bytes_written), (128, 128));
        assert_eq!((traffic.sectors.ratio(), traffic.bank_cycles.ratio()), (1.0, 1.0));
    };
    a_stride_wastes_sectors_and_banks => {
        let (_, traffic) = run("STRIDE = 1", "STRIDE = 2").unwrap();
        assert_eq!((traffic.sectors.ratio(), traffic.bank_cycles.ratio()), (2.0, 2.0));
    };
    a_read_before_the_barrier => caught("__syncthreads();", "", "which nothing had written");
    a_write_that_needs_a_second_barrier => caught(")];\n}", ")]; tile[i] = 0; }", "race on byte");
    a_barrier_in_a_branch => caught("__sync", "__syncthreads(); if (i) __sync", "31 of 32 threads wait");
    a_load_past_a_buffer => caught("= data[", "= data[33 + ", "element 64 of parameter 0");
    a_load_past_shared_memory => caught("= tile[", "= tile[33 + ", "element 64 of shared memory");
    a_missing_argument => caught("data) {", "data, u64) {", "1 of 2 arguments");
    bad_source => caught("threadIdx", "misspelt", "misspelt");
}
