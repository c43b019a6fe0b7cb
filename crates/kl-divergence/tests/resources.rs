//! What a call costs besides time. The global pool belongs to the process, so this is one test in a
//! process of its own.

use kl_divergence::{self as kl, logits, scaled};

#[test]
fn one_thread_allocates_nothing_and_short_inputs_start_no_other() {
    let allocations = |len: usize| {
        let (p, q): (Vec<_>, Vec<_>) = (1..=len).map(|i| (i as f64, (len + 1 - i) as f64)).unzip();
        let (halves, mut gradient) = (vec![kl::half::bf16::ONE; len], vec![0.0_f32; len]);
        let counts = allocation_counter::measure(|| {
            for measure in
                [kl::kl_divergence, scaled::kl_divergence, scaled::hellinger, logits::kl_divergence]
            {
                assert!(measure(&p, &q).unwrap() > 0.0);
            }
            let (a, b) = (kl::Rows::new(&p, len).unwrap(), kl::Rows::new(&halves, len).unwrap());
            logits::compare_rows(a, b, Some(&[0]), 2.0, &mut [Default::default()]).unwrap();
            logits::kl_gradient_rows(a, b, 1.0, None, &mut [0.0], &mut gradient).unwrap();
            let (a, b) = (kl::Rows::new(&p, 4).unwrap(), kl::Rows::new(&q, 4).unwrap());
            scaled::kl_divergence_rows(a, b, &mut gradient[..len / 4]).unwrap();
            scaled::js_distance_columns(a, b, &mut [0.0; 4]).unwrap();
        });
        counts.count_total
    };
    assert_eq!(allocations(1000), 0);

    // Only a pool that has not been started can be built.
    rayon::ThreadPoolBuilder::new()
        .num_threads(1)
        .build_global()
        .expect("a short input started the pool");
    // A process asks about the pool once, from a new thread, since a fork may have left rayon's lock held.
    assert_eq!(fourier_threads::available(), 1);
    assert_eq!(allocations(1 << 20), 0);
}
