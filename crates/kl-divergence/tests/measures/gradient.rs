//! The loss for distillation, and its gradient.

use double_double::wide;
use fastrand::Rng;
use kl_divergence::half::bf16;
use kl_divergence::logits::kl_gradient_rows;
use kl_divergence::{Error, Isa, Logit, Rows};

use crate::reference::{self, tempered};
use crate::support::{Real, map, two_models};

fn of_one_row<A: Logit, B: Logit, G: Real>(
    teacher: &[A],
    student: &[B],
    temperature: f64,
) -> (f64, Vec<f64>) {
    let (len, mut loss) = (teacher.len(), [f64::NAN]);
    let (teacher, student, mut gradient) = (
        Rows::new(teacher, len).unwrap(),
        Rows::new(student, len).unwrap(),
        vec![G::of(f64::NAN); len],
    );
    kl_gradient_rows(teacher, student, temperature, None, &mut loss, &mut gradient).unwrap();
    (loss[0], map(&gradient, |x| x))
}

fn check<T: Real, G: Real>(rng: &mut Rng) {
    let temperature = [1.0, 2.0, 0.7][rng.usize(..3)];
    let [teacher, student] = two_models(rng, temperature).map(|row| map::<f64, T>(&row, |x| x));
    let [a, b] = [&teacher, &student].map(|row| map::<T, f64>(row, |x| x));
    let [p, q] = [&a, &b].map(|row| tempered(row, temperature).0);
    // By central differences, in wide arithmetic. The step is exact, and leaves an error of its square.
    let (at, step) = (rng.usize(..a.len().min(5)), 0.5_f64.powi(20));
    let [ahead, behind] = [step, -step].map(|step| {
        let mut moved = b.clone();
        moved[at] += step;
        tempered(&moved, temperature).0
    });
    let terms = p.iter().zip(ahead.iter().zip(&behind)).filter(|(p, _)| p.high > 0.0);
    let slope =
        terms.fold(wide(0), |sum, (&p, (&ahead, &behind))| sum + p * (behind / ahead).ln()).high
            / (2.0 * step);
    for isa in Isa::ALL {
        let (loss, gradient) = isa.cap(|| of_one_row::<T, T, G>(&teacher, &student, temperature));
        assert!((loss / reference::kl_divergence(&p, &q) - 1.0).abs() < 1e-5);
        let allowed =
            |j: usize, relative: f64| relative * p[j].high.max(q[j].high) / temperature + 1e-37;
        assert!(
            (gradient[at] - slope).abs() <= allowed(at, G::PROMISE.max(1e-6)),
            "{} for {slope}",
            gradient[at]
        );
        for (j, ours) in gradient.into_iter().enumerate() {
            let exact = (q[j] - p[j]).high / temperature;
            assert!(
                (ours - exact).abs() <= allowed(j, G::PROMISE),
                "{ours:e} for {exact:e} at {j}"
            );
        }
    }
}

#[test]
fn the_gradient_is_the_slope_of_the_loss() {
    for seed in 0..160 {
        println!("seed {seed}");
        [check::<f32, f32>, check::<f64, f64>, check::<f32, f64>, check::<f64, f32>][seed % 4](
            &mut Rng::with_seed(seed as u64),
        );
    }
}

#[test]
fn impossible_and_extreme_logits_give_no_nan() {
    let near = |ours: Vec<f64>, exact: &[f64]| {
        assert!(ours.iter().zip(exact).all(|(a, e)| (a - e).abs() < 1e-6), "{ours:?}")
    };
    let teacher = [0.0_f32, 0.4, 0.6, 0.0].map(f32::ln);
    near(of_one_row::<_, _, f32>(&teacher, &[bf16::ONE; 4], 1.0).1, &[0.25, -0.15, -0.35, 0.25]);
    let (loss, gradient) = of_one_row::<_, _, f32>(&[0.0_f32; 2], &[3.0, f32::NEG_INFINITY], 1.0);
    assert_eq!(loss, f64::INFINITY);
    near(gradient, &[0.5, -0.5]);
    for size in [1e9, 3e9, 1e20, f32::MAX] {
        near(
            of_one_row::<_, _, f32>(&[size, size.next_down(), -size], &[-size; 3], 0.5).1,
            &[-4.0 / 3.0, 2.0 / 3.0, 2.0 / 3.0],
        );
    }
    assert_eq!(of_one_row::<_, _, f32>(&teacher, &teacher, 3.0), (0.0, vec![0.0; 4]));
}

#[test]
fn skipped_rows_are_not_read_and_threads_change_no_bit() {
    let mut rng = Rng::with_seed(2);
    let [mut teacher, student] =
        [(); 2].map(|()| Vec::from_iter((0..300 * 500).map(|_| rng.f32())));
    teacher[500] = f32::NAN;
    let keep = Vec::from_iter((0..300).map(|row| row % 3 != 1));
    let (teacher_rows, student_rows) =
        (Rows::strided(&teacher, 490, 500).unwrap(), Rows::strided(&student, 490, 500).unwrap());
    let (mut loss, mut gradient) = (vec![f64::NAN; 300], vec![f32::NAN; 300 * 490]);
    kl_gradient_rows(teacher_rows, student_rows, 2.0, Some(&keep), &mut loss, &mut gradient)
        .unwrap();
    for (row, gradient) in gradient.chunks(490).enumerate() {
        let alone = keep[row].then(|| {
            // One row by itself would take the way of a long one.
            let [a, b] = [&teacher, &student].map(|all| all[row * 500..][..490].repeat(2));
            let (a, b) = (Rows::new(&a, 490).unwrap(), Rows::new(&b, 490).unwrap());
            let (mut loss, mut gradient) = ([f64::NAN; 2], [f32::NAN; 2 * 490]);
            kl_gradient_rows(a, b, 2.0, None, &mut loss, &mut gradient).unwrap();
            (loss[0], map::<f32, f64>(&gradient[..490], |x| x))
        });
        assert_eq!((loss[row], map(gradient, |x| x)), alone.unwrap_or((0.0, vec![0.0; 490])));
    }
    let result = kl_gradient_rows(teacher_rows, student_rows, 2.0, None, &mut loss, &mut gradient);
    assert!(matches!(result, Err(Error::BadLogit { row: Some(1), .. })));
    let result =
        kl_gradient_rows(teacher_rows, student_rows, 2.0, None, &mut loss, &mut gradient[1..]);
    assert!(matches!(result, Err(Error::WrongLength { name: "gradient", .. })));
}
