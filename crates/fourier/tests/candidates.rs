//! Whichever plan timing or a count of rows chooses, it keeps the promises.

mod common;

use common::assert_close;
use fourier::internal::Isa;
use fourier::{
    DctNd, Direction, Fft, FftNd, Float, Kind, Layout, Norm, Plan, RealFft, RealFftNd, adhoc,
    planned,
};
use fourier_testkit::conformance::{Sample, check_real};
use fourier_testkit::random_signal;
use fourier_testkit::reference::Spectra;

const LENGTHS: [usize; 16] = [1, 2, 4, 7, 12, 16, 18, 24, 37, 60, 64, 96, 127, 360, 1024, 2000];

fn every_candidate_is_accurate<T: Float>() {
    let mut count = 0;
    for len in LENGTHS {
        let sample = Sample::<T>::new(len);
        for isa in Isa::best().and_narrower() {
            for fft in isa.cap(|| Fft::<T>::new(len)?.candidates(19)).unwrap() {
                // Some of these do not wait for a large prime to take a convolution.
                sample.check(&fft, fft.plan().to_string().contains("Bluestein"));
                count += 1;
            }
            for fft in isa.cap(|| RealFft::<T>::new(len)?.candidates(19)).unwrap() {
                check_real(&fft, &[len], &[0]);
            }
        }
    }
    assert!(count > 3 * LENGTHS.len());
}

#[test]
fn every_candidate_is_accurate_in_f32() {
    every_candidate_is_accurate::<f32>();
}

#[test]
fn every_candidate_is_accurate_in_f64() {
    every_candidate_is_accurate::<f64>();
}

#[test]
fn every_candidate_for_an_array_is_accurate_and_differs() {
    for shape in [&[8, 8][..], &[24, 35], &[64, 20], &[6, 18, 16]] {
        let (axes, len) = (Vec::from_iter(0..shape.len()), shape.iter().product());
        let (fft, input) = (FftNd::<f32>::new(shape).unwrap(), random_signal(2 * len, 1));
        let (exact, candidates) =
            (Spectra::along(&input, shape, &axes), fft.candidates(2).unwrap());
        assert!(candidates.len() >= shape.len());
        for candidate in candidates {
            let mut data = input.clone();
            candidate.forward(&mut data).unwrap();
            assert_close::<f32>(exact.deviations(&data, Direction::Forward, 1.0), len, false);
            assert!(candidate.plan() != fft.plan());
        }
        for candidate in RealFftNd::<f32>::new(shape).unwrap().candidates(2).unwrap() {
            check_real(&candidate, shape, &axes);
        }
    }
}

#[test]
fn a_transform_for_some_rows_takes_any_other_number() {
    for len in LENGTHS {
        let sample = Sample::<f32>::new(len);
        for rows in [0, 1, 3, 16, 19, usize::MAX] {
            sample.check(&Fft::for_rows(len, rows).unwrap(), false);
            check_real(&RealFft::<f64>::for_rows(len, rows).unwrap(), &[len], &[0]);
        }
    }
    assert!(Fft::<f32>::for_rows(0, 1).is_err() && RealFft::<f32>::for_rows(0, 1).is_err());
}

#[test]
fn a_transform_for_some_rows_has_one_way_to_take_them() {
    let plan = |rows| Fft::<f32>::for_rows(127, rows).unwrap().plan().to_string();
    assert!(plan(1).contains("one row") && !plan(1).contains("many rows"));
    assert!(plan(64).contains("many rows") && !plan(64).contains("one row"));
}

#[test]
fn measuring_keeps_the_norm_the_layouts_and_the_algorithm() {
    let (len, input) = (360, random_signal::<f64>(720, 2));
    let every_other = Layout::new(&[2]);
    let fft = Fft::new(len)
        .unwrap()
        .with_norm(Norm::Ortho)
        .with_layouts(every_other, Layout::packed())
        .unwrap();
    for rows in [0, 1, usize::MAX] {
        let mut output = input[..len].to_vec();
        fft.clone().measured(rows).unwrap().forward_into(&input[..719], &mut output).unwrap();
        let exact = Spectra::of(&Vec::from_iter(input.iter().step_by(2).copied()), len);
        let scale = (len as f64).sqrt().recip();
        assert_close::<f64>(exact.deviations(&output, Direction::Forward, scale), len, false);
    }
    let chirp = planned::chirp2::<f32>(100).unwrap().measured(1).unwrap();
    assert!(chirp.plan().to_string().contains("Bluestein 100, padded to 256"));
    let once = adhoc::transform::<f32>(100).unwrap();
    assert!(once.clone().measured(1).unwrap().plan() == once.plan());
}

#[test]
fn every_candidate_is_recalled_by_its_name_and_other_text_changes_nothing() {
    let fft = RealFftNd::<f32>::new(&[24, 360]).unwrap();
    let candidates = fft.candidates(3).unwrap();
    assert!(candidates.len() > 2);
    for candidate in candidates {
        let recalled = fft.clone().with_plan_named(3, &candidate.plan_name()).unwrap();
        assert!(recalled.plan() == candidate.plan());
    }
    for text in ["", "...", "00000000.ffffffff.1", "Rader"] {
        assert!(fft.clone().with_plan_named(3, text).unwrap().plan() == fft.plan());
    }
}

/// Two plans have the same name just if they are the same, and a name is one word that wisdom can hold.
fn assert_distinct(named: &[(Plan, String)]) {
    for (plan, name) in named {
        assert!(name.chars().all(|c| c.is_ascii_alphanumeric() || ".,+-[]".contains(c)), "{name}");
        for (other, other_name) in named {
            assert_eq!(plan == other, name == other_name, "{name}, {other_name}");
        }
    }
}

#[test]
fn distinct_candidates_have_distinct_names_that_recall_them() {
    macro_rules! named {
        ($fft:expr, $rows:expr) => {{
            let fft = $fft.unwrap();
            let mut all = fft.candidates($rows).unwrap();
            if let Some(name) = all.last().map(|fft| fft.plan_name()) {
                assert_eq!(fft.clone().with_plan_named($rows, &name).unwrap().plan_name(), name);
            }
            all.push(fft);
            Vec::from_iter(all.iter().map(|fft| (fft.plan().clone(), fft.plan_name())))
        }};
    }
    for isa in Isa::best().and_narrower() {
        for len in (1..70).chain([96, 127, 289, 360, 1009, 1024, 2000]) {
            isa.cap(|| {
                for rows in [1, 5, 19, 64] {
                    assert_distinct(&named!(Fft::<f32>::new(len), rows));
                    assert_distinct(&named!(Fft::<f64>::for_rows(len, rows), rows));
                    assert_distinct(&named!(RealFft::<f32>::for_rows(len, rows), rows));
                }
                assert_distinct(&named!(FftNd::<f32>::new(&[len, 24]), 1));
                assert_distinct(&named!(DctNd::<f64>::new(&[len, 8], Kind::Dct2), 3));
            });
        }
    }
}

/// Users store names, so a change to one of these makes them measure again.
#[test]
#[cfg(target_arch = "x86_64")]
fn stored_names_still_choose_their_plans() {
    let stored: [(&[usize], &str); 5] = [
        (&[4], "butterflies[sse2]"),
        (&[4], "alone[four-step[sse2,dit[4],dit[]]]"),
        (&[37], "tiles[sse2,2,dit[sum37]]"),
        (&[512], "alone[interleaved[sse2,4x8x8,2]]"),
        (&[19, 24], "alone[one-tile[sse2,in-order[2x3],4]].panels[sse2,dit[sum19]]"),
    ];
    for (shape, name) in stored {
        let fft = Isa::Baseline.cap(|| FftNd::<f32>::new(shape)).unwrap();
        assert_eq!(fft.with_plan_named(1, name).unwrap().plan_name(), name);
    }
}
