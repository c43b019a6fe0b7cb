//! The host's side of a call, on a stand-in driver. Its kernels compute nothing, so rows come back as they went.

use std::sync::Arc;
use std::thread;

use cuda_shim::stand_in::{Machine, count};
use cuda_shim::stand_in_tests;
use fourier_cuda::cuda_jit::{self, Device, Kernel, Profiler};
use fourier_cuda::cudarc::driver::{CudaContext, DevicePtr};
use fourier_cuda::{Complex, Direction, Error, Fft, cufft};

const USUAL: Machine = Machine::USUAL;

fn numbered(points: usize) -> Vec<Complex<f32>> {
    (0..points).map(|index| Complex::new((index % 4099) as f32, (index / 4099) as f32)).collect()
}

fn check_round_trip(fft: &Fft<f32>, rows: usize) {
    let input = numbered(rows * fft.len());
    let mut output = vec![Complex::from(f32::NAN); input.len()];
    fft.forward_into(&input, &mut output).unwrap();
    assert!(output == input);
    fft.inverse(&mut output).unwrap();
    assert!(output == input);
}

#[track_caller]
fn assert_refused<X>(result: Result<X, Error>, words: &str) {
    let error = result.err().expect("it should fail").to_string();
    assert!(error.contains(words), "{error}");
}

/// The major version of the CUDA whose cuFFT a transform has loaded.
fn loaded_cufft() -> Vec<u32> {
    cufft::Fft::<f32>::new(8).map(drop).unwrap();
    let maps = std::fs::read_to_string("/proc/self/maps").unwrap();
    [12, 13]
        .into_iter()
        .filter(|major| maps.contains(&format!("libcufft.so.{}", major - 1)))
        .collect()
}

stand_in_tests! {
    rows_of_any_number_and_length_go_through_in_order on USUAL => {
        let fft = Fft::new(1000).unwrap();
        for rows in [0, 1, 1048, 1049, 7000, 3] {
            check_round_trip(&fft, rows);
        }
        // Several kernels; rows longer than a part; and rows too long for a kept buffer.
        for (len, rows) in [(112_501, 30), (1 << 21, 4), (1 << 24, 1)] {
            check_round_trip(&Fft::new(len).unwrap(), rows);
        }
    };
    repeating_a_call_allocates_nothing_and_page_locked_slices_are_copied_once on USUAL => {
        let (fft, rows) = (Fft::new(1 << 16).unwrap(), numbered(80 << 16));
        let (device, pairs) = (Device::new().unwrap(), Vec::from_iter(rows.iter().map(|z| [z.re, z.im])));
        let mut locked = [&pairs, &vec![[0.0; 2]; pairs.len()]].map(|pairs| device.pinned(pairs).unwrap());
        let [input, output] = locked.each_mut().map(|pairs| bytemuck::cast_slice_mut(pairs.as_mut_slice().unwrap()));
        check_round_trip(&fft, 80);
        let (allocations, copies) = (count("allocations"), count("page-locked copies"));
        fft.forward_into(input, output).unwrap();
        assert!(*output == rows);
        fft.inverse(output).unwrap();
        assert!(*output == rows);
        assert_eq!((count("allocations"), copies, count("page-locked copies")), (allocations, 0, 2 * 5 * 2));
    };
    threads_share_a_plan_and_its_scratch_on_their_own_default_streams on USUAL => {
        let before = count("bytes in use");
        let fft = Fft::<f32>::on(&CudaContext::new(0).unwrap().per_thread_stream(), 1 << 16).unwrap();
        let work = || {
            let mut rows = fft.stream().alloc_zeros(3 << 16).unwrap();
            (0..5).for_each(|_| fft.forward_device(&mut rows).unwrap());
            check_round_trip(&fft, 40);
        };
        thread::scope(|scope| (0..4).for_each(|_| drop(scope.spawn(work))));
        drop(fft);
        assert_eq!(count("bytes in use"), before);
    };
    a_buffer_of_another_stream_is_waited_for on USUAL => {
        let context = CudaContext::new(0).unwrap();
        let [ours, theirs] = [(); 2].map(|()| context.new_stream().unwrap());
        let mut rows = theirs.clone_htod(&[[1.0_f32, 2.0]; 64]).unwrap();
        let fft = Fft::<f32>::on(&ours, 64).unwrap();
        fft.forward_device(&mut rows).unwrap();
        let mut back = [[0.0; 2]; 64];
        Device::on(&theirs).unwrap().download(&rows, &mut back).unwrap();
        assert_eq!(back, [[1.0, 2.0]; 64]);
    };
    #[should_panic(expected = "nothing orders two uses")]
    one_that_is_not_waited_for_is_caught on USUAL => {
        let theirs = CudaContext::new(0).unwrap().new_stream().unwrap();
        let (fft, rows) = (Fft::<f32>::new(64).unwrap(), theirs.alloc_zeros::<[f32; 2]>(64).unwrap());
        let address = rows.device_ptr(&theirs).0;
        #[allow(unsafe_code, reason = "it is the mistake to be caught")]
        // SAFETY: the stand-in runs nothing.
        unsafe { fft.run_raw(Direction::Forward, address, address, 1) }.unwrap();
    };
    few_rows_are_spread_over_more_blocks on USUAL => {
        let blocks = |fft: Fft<f32>| {
            let before = count("blocks");
            fft.forward(&mut numbered(16 * 1024)).unwrap();
            count("blocks") - before
        };
        assert_eq!([Fft::new(1024), Fft::for_rows(1024, 16)].map(|fft| blocks(fft.unwrap())), [4, 16]);
    };
    measuring_keeps_the_plan_with_the_least_time_and_the_profiler on USUAL => {
        // The stand-in's clock counts launches, so the largest batches win.
        let profiler = Arc::new(Profiler::new());
        let launches = |fft: &Fft<f32>| {
            fft.forward_device(&mut fft.stream().alloc_zeros(512 << 16).unwrap()).unwrap();
            profiler.take().events.len()
        };
        let fft = Fft::new(1 << 16).unwrap().with_profiler(profiler.clone());
        assert_eq!([launches(&fft), launches(&fft.measured(512).unwrap())], [6, 2]);
    };

    a_full_device_is_an_error_that_loses_nothing on Machine { memory_bytes: 4 << 20, ..USUAL } => {
        let (fft, mut rows) = (Fft::new(1000).unwrap(), numbered(1_000_000));
        assert_refused(fft.forward(&mut rows), "could not allocate");
        assert!(rows == numbered(1_000_000));
        check_round_trip(&fft, 10);
    };
    a_failed_launch_is_an_error_and_leaves_nothing_under_way on Machine { failing_launch: Some(3), ..USUAL } => {
        let fft = Fft::new(1000).unwrap();
        assert_refused(fft.forward(&mut numbered(5_000_000)), "LAUNCH_FAILED");
        check_round_trip(&fft, 5000);
    };

    the_newest_driver_gets_the_newest_libraries on USUAL => {
        check_round_trip(&Fft::new(64).unwrap(), 1);
        assert!(count("cubin from NVRTC 13") > 0 && loaded_cufft() == [13]);
    };
    an_old_driver_gets_its_own_libraries_and_keeps_time on Machine { driver: 12_010, ..USUAL } => {
        let fft = Fft::new(64).unwrap();
        assert!(!Device::new().unwrap().time(|| check_round_trip(&fft, 1)).unwrap().0.is_zero());
        assert!(count("cubin from NVRTC 12") > 0 && loaded_cufft() == [12]);
    };
    an_old_driver_is_told_its_own_wheels on Machine { driver: 12_040, toolkits: &[13], ..USUAL } => {
        assert_refused(Fft::<f32>::new(64), "wheel nvidia-cuda-nvrtc-cu12,");
        assert_refused(cufft::Fft::<f32>::new(64), "wheel nvidia-cufft-cu12,");
    };
    a_new_driver_is_told_its_own_wheels on Machine { toolkits: &[], ..USUAL } => {
        assert_refused(Fft::<f32>::new(64), "wheel nvidia-cuda-nvrtc,");
        assert_refused(cufft::Fft::<f32>::new(64), "wheel nvidia-cufft,");
    };
    a_driver_before_cuda_12_is_refused on Machine { driver: 11_080, ..USUAL } => {
        assert_refused(Fft::<f32>::new(64), "this one is for 11.8");
    };
    an_old_gpu_gets_the_libraries_that_know_it on Machine { architecture: 70, ..USUAL } => {
        check_round_trip(&Fft::new(64).unwrap(), 1);
        assert!(count("cubin from NVRTC 12") > 0 && loaded_cufft() == [12]);
    };
    an_old_gpu_is_told_what_to_install on Machine { architecture: 70, toolkits: &[13], ..USUAL } => {
        assert_refused(Fft::<f32>::new(64), "NVRTC 13.0 cannot compile for sm_70: install the CUDA 12 toolkit");
    };
    a_gpu_that_is_newer_than_the_compiler_gets_ptx on Machine { architecture: 110, toolkits: &[12], ..USUAL } => {
        check_round_trip(&Fft::new(64).unwrap(), 1);
        assert!(count("ptx from NVRTC 12") > 0);
    };
    the_checks_get_a_report_from_a_compiler_with_a_cache_and_from_one_without on USUAL => {
        let kernel = Kernel { name: "none".into(), source: "KERNEL(32)() {}".into(), threads: 32, shared_bytes: 0 };
        for architecture in [90, 70] {
            assert_eq!(cuda_jit::compile_with_ptx(&kernel, architecture).unwrap().0.registers(), Some(32));
        }
    };
}
