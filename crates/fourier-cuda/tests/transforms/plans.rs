//! What can be told from a plan without running it.

use fourier::internal::Algorithm::*;
use fourier::internal::Tier::*;
use fourier_cuda::cuda_jit::{Arg, Kernel, Limits};
use fourier_cuda::{Direction, Error, Fft, Float, MAX_LEN, Plan, cufft, planned};

use crate::kinds::{self, Kind};

fn text(kind: Kind) -> String {
    kind.plan::<f32>(Limits::SM_90).to_string()
}

#[test]
fn a_name_chooses_its_algorithm() {
    for (kind, expected) in [
        (Kind(Preprocessed, Dit2, 16), "16 = 2×2×2×2 in time"),
        (Kind(Adhoc, Dif2, 16), "16 = 2×2×2×2 in frequency"),
        (Kind(Planned, Dit2, 256), "256 = 16×16 in time"),
        (Kind(Planned, DitSplitRadix, 256), "256 = 16×16 by split radix"),
        (Kind(Adhoc, Dit235, 60), "60 = 5×3×2×2 in time"),
        (Kind(Planned, Chirp2, 107), "Bluestein 107 by 256 ="),
        (Kind(Planned, Chirp235, 107), "Bluestein 107 by 216 ="),
        (Kind(Planned, Decompose, 37), "Rader 37 by 36 ="),
        (Kind(Planned, Fastest, 97), "Rader 97 by 96 ="),
    ] {
        assert!(text(kind).starts_with(expected), "{kind:?}: {}", text(kind));
    }
    for len in (1..2000).chain([112_501, 2 * 100_003]) {
        assert!(!text(Kind(Planned, Decompose, len)).contains("Bluestein"), "{len}");
    }
}

#[test]
fn only_adhoc_has_no_tables() {
    for kind in kinds::named() {
        let program = kind.plan::<f32>(Limits::SM_90).program::<f32>().unwrap();
        assert_eq!(program.tables.is_empty(), kind.0 == Adhoc, "{kind:?}");
    }
}

#[test]
fn every_kernel_fits_its_device() {
    fn check<T: Float>(kind: Kind, limits: Limits) {
        for kernel in kind.plan::<T>(limits).kernels() {
            assert!(kernel.shared_bytes as usize <= limits.shared_bytes, "{}", kernel.name);
            assert!(kernel.threads as usize <= limits.threads, "{}", kernel.name);
        }
    }
    let growing = std::iter::successors(Some(1_usize), |len| Some(len + len / 4 + 1));
    let powers = (0..=MAX_LEN.ilog2()).map(|bits| 1 << bits);
    for len in growing.take_while(|&len| len < MAX_LEN).chain(powers).chain([MAX_LEN - 1]) {
        for (tier, algorithm) in [(Planned, Fastest), (Planned, Decompose), (Adhoc, Fastest)] {
            check::<f32>(Kind(tier, algorithm, len), Limits::SM_90);
            check::<f64>(Kind(tier, algorithm, len), Limits::SM_75);
        }
    }
}

/// 2³³ points, so that neither offsets nor line counts fit 32 bits.
#[test]
fn a_huge_call_is_cut_into_batches_that_cover_it() {
    for len in [2, 1 << 20] {
        let plan = Kind(Planned, Fastest, len).plan::<f32>(Limits::SM_90);
        let schedule = plan.schedule(Direction::Forward, 1.0, (1 << 33) / len, 1);
        assert!(schedule.scratch_bytes <= 256 << 20);
        let mut covered = [0; 2];
        for arg in schedule.launches.iter().flat_map(|launch| &launch.args) {
            match arg {
                Arg::Buffer(index, bytes) => {
                    assert_eq!(bytes.start, covered[*index]);
                    covered[*index] = bytes.end;
                }
                Arg::Bits(bits) => assert!(*bits < 1 << 31),
                _ => {}
            }
        }
        assert_eq!(covered, [8 << 33; 2]);
    }
}

#[test]
fn a_long_row_has_short_tables() {
    let program =
        Kind(Planned, Fastest, 1 << 24).plan::<f32>(Limits::SM_90).program::<f32>().unwrap();
    assert!(program.tables.iter().map(Vec::len).sum::<usize>() < 1 << 20);
}

#[test]
fn each_launch_fills_the_device_and_a_rival_fits_the_cache() {
    for len in [1 << 16, 112_501, 1 << 20] {
        let plan = Kind(Planned, Fastest, len).plan::<f32>(Limits::SM_90);
        let schedule = |plan: &Plan| plan.schedule(Direction::Forward, 1.0, (1 << 27) / len, 1);
        let (launches, kernels) = (schedule(&plan).launches, plan.kernels().len());
        let blocks = Vec::from_iter(launches[..kernels].iter().map(|launch| launch.blocks));
        assert!(
            blocks.iter().all(|&blocks| blocks >= 8 * 132) && launches.len() <= 20 * kernels,
            "{len}: {blocks:?} in {}",
            launches.len()
        );
        let mut rivals = (0..).map_while(|index| plan.rival(index));
        assert!(
            rivals.any(|rival| (8 << 20..=17 << 20).contains(&schedule(&rival).scratch_bytes)),
            "{len}"
        );
    }
}

#[test]
fn a_kernel_that_spills_is_asked_for_fewer_blocks() {
    let plan = Kind(Planned, Fastest, 1024).plan::<f32>(Limits::SM_90);
    let blocks = |kernel: &Kernel| {
        kernel.source.split_once("RESIDENT_BLOCKS = ").unwrap().1[..1].parse::<usize>().unwrap()
    };
    let hoped = blocks(&plan.kernels()[0]);
    let fitted =
        plan.fitted(|kernel| Ok::<_, ()>(8 * usize::from(blocks(kernel) == hoped))).unwrap();
    assert_eq!(blocks(&fitted.kernels()[0]), hoped - 1);
}

#[test]
fn a_bad_length_is_named_with_or_without_a_gpu() {
    assert!(matches!(Fft::<f32>::new(0), Err(Error::ZeroLength)));
    assert!(matches!(cufft::Fft::<f32>::new(usize::MAX), Err(Error::TooLong { .. })));
    assert!(matches!(planned::dit2::<f64>(12), Err(Error::UnsupportedLength { .. })));
}

#[test]
fn without_a_device_there_is_its_error_and_no_fallback() {
    let missing = fourier_cuda::cuda_jit::Device::new().err().map(|error| error.to_string());
    for made in [Fft::<f32>::new(8).map(drop), cufft::Fft::<f32>::new(8).map(drop)] {
        match (&missing, made) {
            (Some(missing), made) => assert_eq!(&made.unwrap_err().to_string(), missing),
            (None, Err(error)) => assert!(error.to_string().contains("install"), "{error}"),
            (None, Ok(())) => {}
        }
    }
}
