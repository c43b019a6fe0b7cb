//! The promises about memory, held by an allocator that counts, and can refuse, for each thread.

mod common;

use common::{functions, supports};
use fourier::convolve::{self, Convolver, Filter, Method, Mode};
use fourier::internal::Isa;
use fourier::ndarray::{Array2, s};
use fourier::{Axis, DctNd, Kind, Mdct, Parts, Placement, Request, Role, StridedFft};
use fourier::{Buffers, Complex, Direction, Error, Fft, FftNd, RealFft, RealFftNd, adhoc};
use fourier_testkit::memory::{Counting, LARGE_LEFT, USAGE, usage};
use fourier_testkit::{random_reals, random_signal};
use rayon::prelude::*;

#[global_allocator]
static ALLOCATOR: Counting = Counting;

/// Calls `check` with each function that keeps tables, and data for both drivers.
fn for_each_kept(check: impl Fn(&Fft<f32>, &mut [Complex<f32>])) {
    for (name, make) in functions().into_iter().filter(|(name, _)| !name.starts_with("adhoc")) {
        for len in [1, 64, 107, 1000, 4099, 16_384].into_iter().filter(|&len| supports(&name, len))
        {
            check(&make(len).unwrap(), &mut random_signal(17 * len, 1));
        }
    }
}

#[test]
fn a_repeated_call_allocates_nothing() {
    for_each_kept(|fft, data| {
        for len in [fft.len(), data.len()] {
            fft.forward(&mut data[..len]).unwrap();
            let repeat = usage(|| fft.clone().inverse(&mut data[..len]).unwrap());
            assert_eq!(repeat.allocations, 0, "{}", fft.plan());
        }
    });
}

#[test]
fn with_the_callers_scratch_not_even_a_threads_first_call_allocates() {
    for_each_kept(|fft, data| {
        let (mut scratch, mut expected) = (fft.make_scratch(), data.to_vec());
        let run = || {
            fft.run_with_scratch(Direction::Forward, Buffers::InPlace(data), &mut scratch).unwrap()
        };
        let first = std::thread::scope(|scope| scope.spawn(|| usage(run)).join().unwrap());
        assert_eq!(first.allocations, 0, "{}", fft.plan());
        fft.forward(&mut expected).unwrap();
        assert!(data == expected);
    });
}

#[test]
fn another_transforms_scratch_is_refused_if_it_is_too_small() {
    let mut scratch = Fft::<f64>::new(16).unwrap().make_scratch();
    let mut data = random_signal(4099, 2);
    let buffers = Buffers::InPlace(&mut data);
    let result =
        Fft::new(4099).unwrap().run_with_scratch(Direction::Forward, buffers, &mut scratch);
    assert!(matches!(result, Err(Error::WrongScratch { .. })));
    assert!(data == random_signal(4099, 2));
}

#[test]
fn adhoc_keeps_no_tables() {
    let mut data = random_signal::<f32>(1 << 16, 3);
    let mut fft = None;
    let made = usage(|| fft = adhoc::dit2(data.len()).ok());
    assert!(made.live_bytes < 4096, "{made:?}");
    let call = usage(|| fft.as_ref().unwrap().forward(&mut data).unwrap());
    assert!(call.peak_bytes > 1 << 16 && call.live_bytes == 0, "{call:?}");
}

#[test]
fn a_transform_for_one_row_has_only_the_tables_for_that() {
    let kept = |make: &dyn Fn() -> RealFft<f32>| usage(|| std::mem::forget(make())).live_bytes;
    for len in [127, 250, 2018] {
        let one = kept(&|| RealFft::for_rows(len, 1).unwrap());
        assert!(one < kept(&|| RealFft::new(len).unwrap()), "{len}");
    }
}

#[test]
fn large_scratch_is_freed_with_the_transform() {
    let mut data = random_signal::<f64>(100_003, 4);
    let whole_life = usage(|| Fft::new(data.len()).unwrap().forward(&mut data).unwrap());
    assert_eq!(whole_life.live_bytes, 0);
}

#[test]
fn memory_is_proportional_to_the_length_whatever_the_rows() {
    for isa in Isa::ALL {
        for len in [3959, 5000, 8135, 16_087, 1 << 16, 2 * 50_021, 1_000_003] {
            let make = || isa.cap(|| Fft::<f32>::new(len).unwrap());
            let peak = |rows: usize| {
                let mut data = random_signal(rows * len, 5);
                usage(|| make().forward(&mut data).unwrap()).peak_bytes as usize
            };
            // The first call may also grow the thread's own scratch.
            let (one_row, many_rows) = (peak(1), peak(20));
            assert!(many_rows <= one_row, "{isa:?} {len}: {many_rows} bytes against {one_row}");
            // A tile has a padded row in every lane, but only short rows get one.
            let has_tile = len <= 1 << 14 && make().plan().to_string().contains("many rows");
            let most = if has_tile { 6_000_000 } else { 10 * len * size_of::<Complex<f32>>() };
            assert!(one_row <= most, "{isa:?} {len}: {one_row} bytes");
        }
    }
}

#[test]
fn running_out_of_memory_at_any_point_is_an_error_that_leaves_the_data_alone() {
    for (name, make) in functions::<f32>() {
        for len in [1 << 15, 2 * 10_007, 20_011].into_iter().filter(|&len| supports(&name, len)) {
            let original = random_signal(len, 6);
            let mut data = original.clone();
            for allowed in 0.. {
                LARGE_LEFT.set(allowed);
                let result = make(len).and_then(|fft| fft.forward(&mut data));
                LARGE_LEFT.set(usize::MAX);
                match result {
                    Ok(()) if allowed > 0 => break,
                    Err(Error::OutOfMemory { .. }) => assert!(data == original),
                    other => panic!("{name}({len}) with {allowed} allocations: {other:?}"),
                }
            }
        }
    }
}

#[test]
fn the_real_and_array_types_keep_the_same_promises() {
    macro_rules! check_real {
        ($fft:expr) => {
            let fft = $fft.unwrap();
            let (mut samples, mut scratch) =
                (random_reals::<f32>(17 * fft.len(), 1), fft.make_scratch());
            let mut bins = vec![Complex::default(); 17 * fft.spectrum_len()];
            let first = usage(|| {
                fft.forward_with_scratch(&samples, &mut bins, &mut scratch).unwrap();
                fft.inverse_with_scratch(&bins, &mut samples, &mut scratch).unwrap();
            });
            let mut round_trip = || {
                fft.forward_into(&samples, &mut bins)
                    .and(fft.inverse_into(&bins, &mut samples))
                    .unwrap()
            };
            round_trip();
            assert_eq!((first.allocations, usage(round_trip).allocations), (0, 0), "{fft:?}");
        };
    }
    for len in [1, 400, 441, 4099, 20_000] {
        check_real!(RealFft::new(len));
    }
    for shape in [&[6, 10][..], &[30, 31, 32]] {
        check_real!(RealFftNd::new(shape));
        let fft = FftNd::<f64>::new(shape).unwrap();
        let (mut data, mut scratch) = (random_signal(fft.len(), 2), fft.make_scratch());
        let first = usage(|| {
            fft.run_with_scratch(Direction::Inverse, Buffers::InPlace(&mut data), &mut scratch)
                .unwrap()
        });
        fft.forward(&mut data).unwrap();
        assert_eq!(
            (first.allocations, usage(|| fft.forward(&mut data).unwrap()).allocations),
            (0, 0)
        );
    }
}

/// Run it with `--nocapture` to see the figure.
#[test]
fn an_array_in_place_takes_a_panel_of_lines_and_no_more() {
    let mut volume = vec![Complex::<f32>::default(); 1 << 24];
    let complex = usage(|| FftNd::new(&[256; 3]).unwrap().forward(&mut volume).unwrap()).peak_bytes;
    println!("256³ in f32 takes {complex} bytes, tables included");
    let (fft, mut samples) = (RealFftNd::new(&[128; 3]).unwrap(), vec![0.0; 1 << 21]);
    let bins = &mut volume[..fft.spectrum_len()];
    let real = usage(|| fft.inverse_overwriting(bins, &mut samples).unwrap()).peak_bytes;
    // A panel has 1 KiB of each of the 256 rows.
    assert!(complex.max(real) < 320 << 10, "{complex} and {real} bytes");
}

#[test]
fn a_long_row_in_place_takes_a_small_part_of_its_own_size() {
    let mut row = vec![Complex::<f32>::default(); 6 << 20];
    let peak = usage(|| Fft::new(row.len()).unwrap().forward(&mut row).unwrap()).peak_bytes;
    assert!((peak as usize) < size_of_val(&row[..]) / 8, "{peak} bytes");
}

#[test]
fn the_turns_of_a_long_cosine_row_take_next_to_no_memory() {
    for (kind, len) in [(Kind::Dct2, 1 << 20), (Kind::Dct4, 3_usize.pow(12))] {
        let cosine = usage(|| drop(DctNd::<f64>::new(&[len], kind))).peak_bytes;
        let real = usage(|| drop(RealFft::<f64>::new(len))).peak_bytes;
        assert!(cosine < real + (256 << 10), "{cosine} bytes, against {real}");
    }
}

#[test]
fn measuring_a_large_array_takes_only_a_sample() {
    let peak =
        usage(|| drop(FftNd::<f64>::new(&[512; 3]).unwrap().measured(1).unwrap())).peak_bytes;
    assert!((64 << 20..72 << 20).contains(&peak), "{peak} bytes");
}

#[test]
fn a_few_long_channels_take_little_more_than_one_such_row() {
    let len = 1_000_003;
    let (samples, mut bins) = (vec![0.0_f32; 2 * len], vec![Complex::default(); 2 * (len / 2 + 1)]);
    let row = usage(|| {
        RealFft::new(len).unwrap().forward_into(&samples[..len], &mut bins[..=len / 2]).unwrap()
    });
    let stereo = usage(|| {
        RealFftNd::along(&[len, 2], &[0]).unwrap().forward_into(&samples, &mut bins).unwrap()
    });
    println!("one row takes {} bytes, and two channels {}", row.peak_bytes, stereo.peak_bytes);
    // A copy of one channel's samples, and of its bins.
    assert!(stereo.peak_bytes <= row.peak_bytes + 8 * len as isize + 4096);
}

#[test]
fn channels_take_the_same_memory_as_a_layout_or_as_an_axis() {
    let (len, channels) = (1 << 15, fourier::Layout::new(&[5]).every(1));
    let mut data = vec![Complex::<f32>::ONE; 5 * len];
    let by_layout = Fft::new(len).unwrap().with_layouts(channels.clone(), channels).unwrap();
    let by_axis = FftNd::along(&[len, 5], &[0]).unwrap();
    let scratch = usage(|| by_axis.forward(&mut data).unwrap()).peak_bytes;
    let other = usage(|| by_layout.forward(&mut data).unwrap()).peak_bytes;
    assert!(other <= scratch.max(10 * 8 * len as isize), "{other} bytes against {scratch}");
}

#[test]
fn repeating_a_call_on_a_view_on_split_parts_or_in_place_allocates_nothing() {
    let (complex, real) =
        (FftNd::<f32>::new(&[8, 12]).unwrap(), RealFftNd::<f32>::new(&[8, 12]).unwrap());
    let (mut column_major, mut wide) =
        (Array2::zeros([12, 8]).reversed_axes(), Array2::zeros([8, 14]));
    let (image, mut re, mut im) = (Array2::zeros([16, 12]), [0.0; 112], [0.0; 96]);
    let mut calls = || {
        complex.forward_array(&mut column_major).unwrap();
        complex.inverse_split(&mut re[..96], &mut im).unwrap();
        real.forward_array_into(&image.slice(s![..;-2, ..]), &mut wide.slice_mut(s![.., ..;2]))
            .unwrap();
        real.forward_in_place(&mut re).unwrap();
    };
    calls();
    assert_eq!(usage(calls).allocations, 0);
}

/// The bytes that each of a new pool's threads has kept, once `work` is done.
fn kept_by_each(threads: usize, work: impl FnOnce() + Send) -> Vec<isize> {
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
    pool.broadcast(|_| USAGE.take());
    pool.install(work);
    pool.broadcast(|_| USAGE.get().live_bytes)
}

#[test]
fn a_second_thread_takes_part_in_parallel_work() {
    // A thread takes scratch only to work in, and it may wake too late for as long as other tests hold the cores.
    let shared_in = |tries, make: &(dyn Fn() -> Box<dyn fourier::Transform<f32>> + Sync)| {
        let mut data = vec![Complex::ONE; 1 << 21];
        (0..tries).any(|_| {
            let fft = make();
            kept_by_each(2, || fft.forward(&mut data).unwrap()).iter().all(|&bytes| bytes > 4000)
        })
    };
    assert!(shared_in(5000, &|| Box::new(Fft::new(4096).unwrap().parallel())));
    assert!(shared_in(5000, &|| Box::new(Fft::new(1 << 16).unwrap().parallel())));
    assert!(shared_in(5000, &|| Box::new(FftNd::along(&[1024, 2048], &[0]).unwrap().parallel())));
    assert!(shared_in(5000, &|| Box::new(FftNd::new(&[128; 3]).unwrap().parallel())));
    assert!(!shared_in(50, &|| Box::new(FftNd::along(&[512, 4096], &[0]).unwrap())));
}

#[test]
fn parallel_calls_inside_parallel_work_keep_a_few_rows_for_each_thread() {
    let (len, threads) = (20_011, 32);
    let (fft, mut data) =
        (Fft::<f32>::new(len).unwrap().parallel(), vec![Complex::ONE; 1024 * len]);
    let kept = kept_by_each(threads, || {
        data.par_chunks_mut(32 * len).for_each(|rows| fft.forward(rows).unwrap())
    });
    let rows = kept.iter().sum::<isize>() as usize / size_of_val(&data[..len]);
    println!("{threads} threads keep {rows} rows");
    assert!(rows <= 10 * threads);
}

#[test]
fn a_filter_never_allocates() {
    let (block, mut filtered) = (random_reals::<f32>(64, 1), [0.0; 64]);
    let mut filter = Filter::new(&random_reals(40_000, 2), 64).unwrap();
    let stream = || {
        (0..=64)
            .cycle()
            .take(1000)
            .for_each(|len| filter.process(&block[..len], &mut filtered[..len]).unwrap());
        filter.reset();
    };
    assert_eq!(
        std::thread::scope(|scope| scope.spawn(|| usage(stream)).join().unwrap()).allocations,
        0
    );
}

#[test]
fn changing_a_filters_kernel_neither_allocates_nor_frees() {
    let mut filter = Filter::new(&random_reals::<f32>(40_000, 2), 64).unwrap();
    let mut kernels =
        [9, 40_000, 700].map(|taps| filter.preparer().prepare(&random_reals(taps, 3)).unwrap());
    let used = usage(|| {
        for kernel in &mut kernels {
            filter.swap(kernel, 500).unwrap();
            (0..200).for_each(|_| filter.process_in_place(&mut [0.5; 64]).unwrap());
        }
    });
    assert_eq!((used.allocations, used.live_bytes), (0, 0));
}

#[test]
fn cosine_transforms_with_scratch_and_repeated_convolutions_allocate_nothing() {
    let (input, mut output) = (random_reals::<f32>(24_000, 1), vec![0.0; 24_000]);
    for (kind, shape) in
        Kind::ALL.into_iter().zip([&[100][..], &[8, 8], &[24_000], &[30, 40]].repeat(2))
    {
        let dct = DctNd::new(shape, kind).unwrap();
        let mut scratch = dct.make_scratch();
        let call = || {
            dct.run_with_scratch(Direction::Inverse, Some(&input), &mut output, &mut scratch)
                .unwrap()
        };
        assert_eq!(usage(call).allocations, 0, "{dct:?}");
    }
    let mdct = Mdct::new(120).unwrap();
    let mut scratch = mdct.make_scratch();
    let call = || {
        mdct.run_with_scratch(Direction::Forward, &input, &mut output[..12_000], &mut scratch)
            .unwrap()
    };
    assert_eq!(usage(call).allocations, 0);
    for method in [Method::Direct, Method::Fft] {
        let blur = Convolver::new(&input[..49], &[7, 7], &[120, 200], Mode::Same)
            .unwrap()
            .with_method(method)
            .unwrap();
        let mut with_nan = input.clone();
        with_nan[5000] = f32::NAN;
        for input in [&input, &with_nan] {
            blur.apply_into(input, &mut output).unwrap();
            assert_eq!(usage(|| blur.apply_into(input, &mut output).unwrap()).allocations, 0);
        }
    }
}

#[test]
fn a_convolution_that_runs_out_of_memory_at_any_point_is_an_error() {
    let [mut signal, mut kernel] = [100_000, 70_000].map(|len| random_reals::<f32>(len, 1));
    (signal[5], signal[9], kernel[7]) = (f32::NAN, 3e38, f32::INFINITY);
    let calls: [&dyn Fn() -> Result<Vec<f32>, Error>; 3] = [
        &|| convolve::correlate(&signal, &kernel, Mode::Full),
        &|| Convolver::new(&kernel, &[70, 1000], &[100, 1000], Mode::Full)?.apply(&signal),
        &|| Filter::new(&kernel, 64).map(|_| Vec::new()),
    ];
    for call in calls {
        for allowed in 0.. {
            LARGE_LEFT.set(allowed);
            let result = call().map(drop);
            LARGE_LEFT.set(usize::MAX);
            match result {
                Ok(()) if allowed > 0 => break,
                other => assert!(matches!(other, Err(Error::OutOfMemory { .. })), "{other:?}"),
            }
        }
    }
}

#[test]
fn small_parallel_work_stays_on_the_calling_thread() {
    // Handing work to the pool would allocate.
    let (fft, mut data) = (Fft::<f32>::new(1000).unwrap().parallel(), random_signal(20_000, 1));
    fft.forward(&mut data).unwrap();
    assert_eq!(usage(|| fft.inverse(&mut data).unwrap()).allocations, 0);
}

#[test]
fn even_adhoc_work_stays_on_the_thread_that_brings_scratch() {
    let (alone, mut data) = (adhoc::dit2::<f32>(256).unwrap(), random_signal(1 << 17, 1));
    let mut allocations = |fft: Fft<f32>| {
        let (buffers, mut scratch) = (Buffers::InPlace(&mut data), fft.make_scratch().clone());
        usage(|| fft.run_with_scratch(Direction::Inverse, buffers, &mut scratch).unwrap())
            .allocations
    };
    let pool = rayon::ThreadPoolBuilder::new().num_threads(2).build().unwrap();
    pool.install(|| {
        allocations(alone.clone());
        assert_eq!(allocations(alone.clone().parallel()), allocations(alone));
    });
}

#[test]
fn a_convolution_of_many_axes_takes_little_memory_and_none_when_it_is_repeated() {
    let (ones, mut output) = (vec![1.0_f32; 1 << 12], vec![0.0; 3_usize.pow(12)]);
    let mut convolver = None;
    let first = usage(|| {
        let kept = convolver.insert(Convolver::new(&ones, &[2; 12], &[2; 12], Mode::Full).unwrap());
        kept.apply_into(&ones, &mut output).unwrap();
    });
    assert!(first.peak_bytes < 5 * size_of_val(&output[..]) as isize, "{first:?}");
    assert!((output[output.len() / 2] - 4096.0).abs() < 0.01 && (output[0] - 1.0).abs() < 0.01);
    for method in [Method::Direct, Method::Fft] {
        let convolver = Convolver::new(&ones[..32], &[2; 5], &[5; 5], Mode::Same)
            .unwrap()
            .with_method(method)
            .unwrap();
        let mut call = || convolver.apply_into(&ones[..3125], &mut output[..3125]).unwrap();
        call();
        assert_eq!(usage(call).allocations, 0);
    }
}

#[test]
fn a_convolvers_memory_does_not_grow_with_the_signal() {
    for (taps, method) in [(9, Method::Direct), (900, Method::Fft)] {
        let [short, long] = [200_000, 2_000_000].map(|len| {
            let (signal, mut output) = (vec![1.0_f32; len], vec![0.0; len]);
            let convolver = || {
                Convolver::new(&signal[..taps], &[taps], &[len], Mode::Same)?.with_method(method)
            };
            usage(|| convolver().unwrap().apply_into(&signal, &mut output).unwrap()).peak_bytes
        });
        assert!(long < short + (256 << 10), "{short} and {long}");
    }
}

#[test]
fn a_large_call_in_place_takes_little_memory_and_none_that_was_not_reserved() {
    let row = |role, len| Axis { len, role, strides: [1, 1] };
    let transposed = |rows: usize, columns: usize, role| {
        let (across, down) = ([columns as isize, 1], [1, rows as isize]);
        vec![
            Axis::batch(rows, across),
            Axis { len: columns, role, strides: down },
            Axis::complex(1, [1, 1]),
        ]
    };
    for (axes, parts) in [
        (transposed(1733, 1733, Role::Batch), Parts::Interleaved),
        (transposed(2003, 1499, Role::Batch), Parts::Split),
        (transposed(3, 1_000_003, Role::Batch), Parts::Interleaved),
        (transposed(2048, 1536, Role::Complex), Parts::Interleaved),
        (vec![Axis::batch(6000, [1024; 2]), row(Role::ToHalfcomplex, 1024)], Parts::Interleaved),
        (vec![Axis::batch(3000, [1024; 2]), row(Role::Complex, 1024)], Parts::Split),
        (vec![Axis::batch(30, [100_003; 2]), row(Role::Complex, 10_007)], Parts::Interleaved),
    ] {
        let (request, count) = Request::new(&axes, Direction::Forward).unwrap();
        let request = request.with_parts([parts; 2]).with_placement(Placement::InPlace);
        let mut data = vec![0.0; 6 << 20];
        let peak = usage(|| {
            let fft = StridedFft::<f32>::new(&request).unwrap();
            fft.reserve(count).unwrap();
            let before = USAGE.get().allocations;
            fft.run_in_place(&mut data, 0, count).unwrap();
            assert_eq!(USAGE.get().allocations, before, "{fft}");
        });
        assert!(peak.peak_bytes as usize <= size_of_val(&data[..]) / 10, "{peak:?} for {axes:?}");
    }
}

#[test]
fn measuring_a_call_in_place_takes_two_small_buffers() {
    let volume = [
        Axis::complex(192, [1 << 16; 2]),
        Axis::complex(256, [256; 2]),
        Axis::complex(256, [1; 2]),
    ];
    let rows = [Axis::batch(64, [196_608; 2]), Axis::complex(196_608, [1; 2])];
    for axes in [&volume[..], &rows] {
        let (request, count) = Request::new(axes, Direction::Forward).unwrap();
        let fft = StridedFft::<f32>::new(&request.with_placement(Placement::InPlace)).unwrap();
        let peak = usage(|| drop(fft.measured(count).unwrap())).peak_bytes;
        assert!(peak <= 24 << 20, "{peak} bytes beside 96 MiB, for {axes:?}");
    }
}

#[test]
fn a_transform_that_finds_no_memory_after_its_transpositions_undoes_them() {
    let axes =
        [Axis::batch(3, [1, 70_049]), Axis::complex(10_007, [21, 1]), Axis::batch(7, [3, 10_007])];
    let (request, count) = Request::new(&axes, Direction::Forward).unwrap();
    let (request, input) =
        (request.with_placement(Placement::InPlace), random_reals::<f32>(2 * 21 * 10_007, 1));
    let failures = (0..).take_while(|&allowed| {
        let (fft, mut data) = (StridedFft::new(&request).unwrap(), input.clone());
        LARGE_LEFT.set(allowed);
        let result = fft.run_in_place(&mut data, 0, count);
        LARGE_LEFT.set(usize::MAX);
        assert_eq!(result.is_err(), data == input);
        result.is_err()
    });
    // One is for the transpositions' room, and one for the program's scratch.
    assert_eq!(failures.count(), 2);
}
