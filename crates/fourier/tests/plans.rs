//! Each function is the algorithm that it names, and says so.

mod common;

use common::{functions, supports};
use fourier::internal::Isa;
use fourier::{
    Error, Fft, FftNd, Layout, MAX_LEN, RealFft, RealFftNd, adhoc, planned, preprocessed,
};

fn text(fft: Result<Fft<f32>, Error>) -> String {
    fft.unwrap().plan().to_string()
}

#[track_caller]
fn assert_plan(fft: Result<Fft<f32>, Error>, has: &[&str], lacks: &[&str]) {
    let plan = text(fft);
    assert!(has.iter().all(|words| plan.contains(words)), "expected {has:?} in {plan}");
    assert!(!lacks.iter().any(|words| plan.contains(words)), "expected no {lacks:?} in {plan}");
}

#[test]
fn a_plan_opens_with_the_call_that_made_it() {
    for (name, make) in functions() {
        assert!(text(make(64)).starts_with(&format!("{name}(64), f32\n")));
    }
    assert_eq!(text(Fft::new(1000)), text(planned::transform(1000)));
}

#[test]
fn textbook_tiers_go_stage_by_stage_and_planned_fuses() {
    for len in [256, 1 << 16] {
        assert_plan(adhoc::dit2(len), &["in time", "radix 2, "], &["fused", "frequency"]);
        assert_plan(preprocessed::dit2(len), &["in time", "radix 2, "], &["fused", "frequency"]);
        assert_plan(preprocessed::dif2(len), &["in frequency", "radix 2, "], &["fused", "in time"]);
        assert_plan(planned::dit2(len), &["fused"], &["frequency", "split"]);
        assert_plan(planned::dif2(len), &["in frequency", "fused"], &["in time"]);
        assert_plan(preprocessed::dit_split_radix(len), &["split radix", "to 2 in"], &["radix 2,"]);
        assert_plan(planned::dit_split_radix(len), &["split radix", "to 16 in"], &["radix 2,"]);
    }
    assert_plan(adhoc::dit235(900), &["radix 2", "radix 3", "radix 5"], &["Good-Thomas", "fused"]);
}

#[test]
fn chirps_pad_to_the_least_length_that_they_name() {
    for (name, make) in functions().into_iter().filter(|(name, _)| name.contains("chirp")) {
        for (len, by_two, by_235) in
            [(64, 128, 128), (107, 256, 216), (113, 256, 225), (4099, 16_384, 8640)]
        {
            let padded = if name.ends_with("chirp2") { by_two } else { by_235 };
            assert_plan(
                make(len),
                &[&format!("Bluestein {len}, padded to {padded}\n")],
                &["Rader"],
            );
        }
    }
}

#[test]
fn decompose_uses_its_three_algorithms_and_never_bluestein() {
    assert_plan(planned::decompose(125), &["Cooley-Tukey 125"], &["Good-Thomas"]);
    assert_plan(planned::decompose(77), &["Good-Thomas 77"], &["Cooley-Tukey"]);
    for (len, prime) in
        [(37, 37), (107, 107), (2 * 2879, 2879), (65_537, 65_537), (112_501, 112_501)]
    {
        assert_plan(planned::decompose(len), &[&format!("Rader {prime}")], &["Bluestein"]);
    }
}

#[test]
fn a_length_that_an_algorithm_cannot_do_is_refused_by_name() {
    for (name, make) in functions::<f64>() {
        assert!(matches!(make(0), Err(Error::ZeroLength)));
        assert!(matches!(make(2 * MAX_LEN), Err(Error::TooLong { .. })));
        for len in [3, 14, 1000, 4099].into_iter().filter(|&len| !supports(&name, len)) {
            let message = make(len).unwrap_err().to_string();
            assert!(message.starts_with(name.split("::").last().unwrap()), "{message}");
            assert!(message.contains(&format!("not {len}")), "{message}");
        }
    }
}

#[test]
fn the_cap_holds_a_transform_to_an_instruction_set() {
    for cap in Isa::best().and_narrower() {
        let plan = text(cap.cap(|| Fft::new(4096)));
        assert!(
            Isa::ALL.iter().all(|&isa| plan.contains(&format!("on {isa}")) == (isa == cap)),
            "{plan}"
        );
    }
}

#[test]
fn a_transform_keeps_its_cap_when_it_plans_again() {
    let fft = Isa::Baseline.cap(|| FftNd::<f32>::new(&[64, 64])).unwrap();
    let plan =
        fft.with_layouts(Layout::new(&[1, 64]), Layout::packed()).unwrap().plan().to_string();
    assert!(plan.contains(&format!("on {}", Isa::Baseline)) && !plan.contains("avx"), "{plan}");
}

#[test]
fn every_type_prints_how_it_takes_each_axis() {
    let (column_major, packed) = (Layout::new(&[1, 40]), Layout::packed());
    let image = FftNd::<f32>::new(&[40, 50]).unwrap();
    let with = |signal: &Layout, spectrum: &Layout| {
        image.clone().with_layouts(signal.clone(), spectrum.clone()).unwrap()
    };
    let cases: [(_, &[&str]); 6] = [
        (
            RealFft::<f64>::new(400).unwrap().plan().to_string(),
            &["real transform of [400], f64\n", "one row"],
        ),
        (
            image.plan().to_string(),
            &["of [40, 50], f32\n", "chunks", "axis 1, packed rows", "axis 0, columns"],
        ),
        (
            with(&column_major, &column_major).plan().to_string(),
            &["axis 0, packed rows", "axis 1, columns"],
        ),
        (
            with(&column_major, &packed).plan().to_string(),
            &["axis 1, copied as rows", "axis 0, columns"],
        ),
        (
            RealFftNd::<f32>::along(&[4096, 2], &[0]).unwrap().plan().to_string(),
            &["axis 0, copied as rows"],
        ),
        (
            FftNd::<f32>::along(&[108, 192, 3], &[0, 1]).unwrap().plan().to_string(),
            &["axis 1, copied as rows", "axis 0, columns"],
        ),
    ];
    for (plan, words) in cases {
        assert!(words.iter().all(|words| plan.contains(words)), "expected {words:?} in {plan}");
    }
    assert!(
        with(&packed, &packed).plan() == image.plan()
            && with(&column_major, &packed).plan() != image.plan()
    );
}

#[test]
fn a_very_long_row_is_transposed_in_place_or_cut_into_tiles() {
    for cap in Isa::best().and_narrower() {
        assert_plan(cap.cap(|| Fft::new(1 << 24)), &["transposed at the end"], &[]);
        assert_plan(
            cap.cap(|| Fft::new(16 * 15_015 * 17 * 19 / 2)),
            &["four-step"],
            &["finished in registers"],
        );
    }
}

#[test]
fn only_a_convolution_that_overflows_the_cache_is_a_matrix() {
    for cap in Isa::best().and_narrower() {
        assert_plan(cap.cap(|| Fft::new(65_537)), &[], &["in place"]);
        assert_plan(cap.cap(|| planned::chirp2(500_009)), &["Bluestein", "in place"], &[]);
        assert_plan(cap.cap(|| planned::decompose(786_433)), &["Rader", "in place"], &[]);
    }
}

/// The height and the width of a row's matrix, and the complex `f32` lanes of the vectors that take it.
fn matrix(plan: &str) -> [usize; 3] {
    let line = plan.split("one row\n").nth(1).unwrap().lines().next().unwrap();
    let words =
        Vec::from_iter(line.split([' ', ',']).skip_while(|word| word.parse::<usize>().is_err()));
    let [height, "x", width, "on", isa, ..] = words[..] else { panic!("no matrix in {plan}") };
    let lanes =
        [("avx512", 8), ("avx2", 4)].iter().find(|wide| wide.0 == isa).map_or(2, |wide| wide.1);
    [height.parse().unwrap(), width.parse().unwrap(), lanes]
}

#[test]
fn one_short_row_fills_its_vectors_whatever_its_length() {
    for cap in Isa::best().and_narrower() {
        for len in [75, 98, 250, 441] {
            let plan = text(cap.cap(|| Fft::new(len)));
            let [height, width, lanes] = matrix(&plan);
            // Passes down the matrix have its columns in their lanes, and the pass across it has its rows.
            for side in [width, height].into_iter().filter(|&side| side > 1) {
                assert!(
                    2 * side > side.next_multiple_of(lanes),
                    "half of the lanes are idle in {plan}"
                );
            }
            assert_eq!(height * width, len, "{plan}");
        }
    }
}

#[test]
fn a_short_row_with_a_codelet_takes_the_widest_vectors() {
    if Isa::best().to_string() != "avx512" {
        return common::skipped("this processor, or this build, has no AVX-512");
    }
    for (len, rows) in [(16, 2), (32, 1), (64, 1)] {
        assert_plan(Fft::for_rows(len, rows), &["codelet", "avx512"], &["avx2"]);
    }
    // A single row would wait for each of three stages there.
    assert_plan(Fft::for_rows(16, 1), &["codelet 4 x 4 on avx2"], &["avx512"]);
    assert_plan(
        Fft::new(16),
        &["codelet 2 x 8 on avx512", "a call on just one", "codelet 4 x 4 on avx2"],
        &[],
    );
}

#[test]
fn an_odd_real_row_takes_less_than_a_complex_transform() {
    for cap in Isa::best().and_narrower() {
        let plan = cap.cap(|| RealFft::<f32>::for_rows(10_007, 1)).unwrap().plan().to_string();
        let padded: usize =
            plan.split("padded to ").nth(1).unwrap().lines().next().unwrap().parse().unwrap();
        assert!(padded < 2 * 10_007 - 3, "{plan}");
        if cap > Isa::Baseline {
            let plan = cap.cap(|| RealFft::<f64>::for_rows(2205, 1)).unwrap().plan().to_string();
            assert!(plan.contains("reals in pairs"), "{plan}");
        }
    }
}
