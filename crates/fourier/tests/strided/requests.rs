//! The simplest forms of requests, and what is refused.

use fourier::Direction::{Forward, Inverse};
use fourier::{Axis, Error, Kind, MAX_LEN, Parts, Placement, Request, Role, StridedFft};

fn plan(axes: &[Axis], placement: Placement) -> StridedFft<f32> {
    StridedFft::new(&Request::new(axes, Forward).unwrap().0.with_placement(placement)).unwrap()
}

#[test]
fn large_batches_of_the_same_rows_are_one_request() {
    let row = Axis::complex(8, [1, 1]);
    let flat = Request::new(&[Axis::batch(50, [8, 8]), row], Forward).unwrap();
    let nested = [row, Axis::batch(1, [99, 0]), Axis::batch(7, [8, 8]), Axis::batch(9, [56, 56])];
    let nested = Request::new(&nested, Forward).unwrap();
    assert_eq!((&flat.0, flat.1, nested.1), (&nested.0, 50, 63));
    assert_eq!(flat.0.to_string(), "64,complex:8");
}

#[test]
fn batch_axes_with_a_gap_between_them_stay_apart() {
    let axes = [Axis::batch(2, [100, 24]), Axis::batch(3, [8, 8]), Axis::complex(8, [1, 1])];
    assert_eq!(Request::new(&axes, Forward).unwrap().0.to_string(), "2,3,complex:8");
}

#[test]
fn only_a_call_in_place_that_moves_its_lines_copies_them() {
    for (distances, is_copied) in
        [([6, 4], true), ([8, 4], false), ([10, 4], true), ([10, 5], false)]
    {
        let text =
            plan(&[Axis::complex(3, distances), Axis::halved(6, [1, 1])], Placement::InPlace)
                .to_string();
        assert_eq!(text.contains("copy of the input"), is_copied, "{distances:?}: {text}");
    }
}

#[test]
fn only_an_output_that_does_not_nest_is_made_in_a_copy() {
    for (outer, is_copied) in [(6, false), (-5, false), (3, true), (0, true)] {
        let text = plan(&[Axis::batch(4, [0, outer]), Axis::complex(3, [1, 2])], Placement::Kept)
            .to_string();
        assert_eq!(text.contains("copy of the output"), is_copied, "{outer}: {text}");
    }
}

#[test]
fn axes_that_make_no_transform_are_refused() {
    let with = |role, len| Axis { len, role, strides: [1, 1] };
    let (complex, halved) = (with(Role::Complex, 4), with(Role::Halved, 4));
    let cases: [(&[Axis], &str); 9] = [
        (&[], "none of them"),
        (&[with(Role::Batch, 4)], "none of them"),
        (&[halved, halved], "only one"),
        (&[complex, with(Role::Hartley, 4)], "cannot be mixed"),
        (&[halved, with(Role::Cosine(Kind::Dct2), 4)], "cannot be mixed"),
        (&[Axis::complex(4, [1, isize::MIN])], "further than memory"),
        (&[complex, with(Role::Batch, 0)], &Error::ZeroLength.to_string()),
        (&[with(Role::Cosine(Kind::Dct1), 1)], "DCT-I"),
        (&[with(Role::ToHalfcomplex, MAX_LEN + 1)], "limit"),
    ];
    for (axes, words) in cases {
        let message = Request::new(axes, Inverse).unwrap_err().to_string();
        assert!(message.contains(words), "{axes:?}: {message}");
    }
}

#[test]
fn a_call_that_does_not_fit_is_refused_and_writes_nothing() {
    let axes = [Axis::batch(2, [4, 4]), Axis::complex(4, [-1, 1])];
    let (kept, single) = (plan(&axes, Placement::Kept), plan(&axes[1..], Placement::Kept));
    let split =
        Request::new(&axes, Forward).unwrap().0.with_parts([Parts::Interleaved, Parts::Split]);
    let (split, input, mut output) = (StridedFft::new(&split).unwrap(), [1.0; 16], [7.0; 16]);
    let refusals = [
        (kept.run(&input, 5, &mut output, 0, 2), "before the buffer"),
        (kept.run(&input, 7, &mut output, 0, 2), "needs 17"),
        (kept.run(&input, 6, &mut output, 1, 2), "needs 17"),
        (kept.run(&input, 6, &mut output, 0, usize::MAX), "needs"),
        (split.run(&input, 6, &mut output, 1, 2), "needs 18"),
        (single.run(&input, 6, &mut output, 0, 2), "for one array"),
        (kept.run_in_place(&mut output, 6, 1), "is in place"),
        (plan(&axes, Placement::Overwritten).run(&input, 6, &mut output, 0, 2), "is kept"),
    ];
    for (result, words) in refusals {
        let message = result.unwrap_err().to_string();
        assert!(message.contains(words), "expected {words:?} in {message}");
    }
    kept.run(&[], 0, &mut output, 99, 0).unwrap();
    assert_eq!(output, [7.0; 16]);
    kept.run(&input, 6, &mut output, 0, 2).unwrap();
    assert_eq!(output[..3], [4.0, 4.0, 0.0]);
}

#[test]
fn a_measured_name_is_recalled_by_a_request_with_other_strides() {
    let measured = plan(&[Axis::batch(3, [360, 360]), Axis::complex(360, [1, 1])], Placement::Kept)
        .measured(3)
        .unwrap();
    let other = plan(&[Axis::batch(3, [1, 400]), Axis::complex(360, [3, 1])], Placement::Kept);
    assert_eq!(
        other.clone().with_plan_named(3, &measured.plan_name()).unwrap().plan_name(),
        measured.plan_name()
    );
    assert_ne!(other.with_plan_named(3, "no-such-plan").unwrap().plan_name(), "no-such-plan");
}
