//! A rank's share of a volume and of its spectrum.
//!
//! The volume is a sum of a few products of random lines, one along each axis. Its spectrum is then the
//! same sum of the lines' spectra, which each rank can work out alone.

use fourier_mpi::{Block, Complex, Float};
use fourier_testkit::reference::Spectra;

const PRODUCTS: usize = 3;

/// Neither direction scales.
#[derive(Clone, Copy)]
pub struct Case {
    pub shape: [usize; 3],
    pub is_real: bool,
    pub inverse: bool,
}

impl Case {
    /// Along the last axis.
    pub fn bins(self) -> usize {
        if self.is_real { self.shape[2] / 2 + 1 } else { self.shape[2] }
    }

    pub fn points(self) -> usize {
        self.shape.iter().product()
    }

    pub fn label(self) -> String {
        let ([x, y, z], kind) = (self.shape, if self.is_real { "real" } else { "complex" });
        format!("{kind} {x}x{y}x{z}{}", if self.inverse { " inverse" } else { "" })
    }
}

pub struct Job<T> {
    /// Both are reals, in the order of our blocks.
    pub input: Vec<T>,
    pub exact: Vec<f64>,
}

impl<T: Float> Job<T> {
    /// The blocks are of the signal and of the spectrum.
    pub fn new(case: Case, blocks: [&Block; 2]) -> Self {
        // Small integers, so that the volume is exact in `f32`.
        let mut rng = fastrand::Rng::with_seed(1);
        let mut part = |is_zero| if is_zero { 0.0 } else { f64::from(rng.i8(-31..=31)) };
        let mut line =
            |len| Vec::from_iter((0..len).map(|_| Complex::new(part(false), part(case.is_real))));
        let lines = [(); PRODUCTS].map(|()| case.shape.map(&mut line));
        let spectra = (lines.each_ref())
            .map(|lines| lines.each_ref().map(|line| Spectra::of(line, line.len()).rounded()));

        let reals = |products: &[[Vec<Complex<f64>>; 3]], block: &Block, parts: usize| {
            let value =
                |[i, j, k]: [usize; 3]| products.iter().map(|[a, b, c]| a[i] * b[j] * c[k]).sum();
            let values = block.indices().map(value);
            Vec::from_iter(values.flat_map(|z: Complex<f64>| [z.re, z.im].into_iter().take(parts)))
        };
        let signal = reals(&lines, blocks[0], if case.is_real { 1 } else { 2 });
        let (input, exact) = match (reals(&spectra, blocks[1], 2), case.inverse) {
            (spectrum, false) => (signal, spectrum),
            (spectrum, true) => {
                (spectrum, signal.iter().map(|x| x * case.points() as f64).collect())
            }
        };
        Self { input: input.into_iter().map(|x| T::from(x).unwrap_or(T::nan())).collect(), exact }
    }

    /// The squares of the error of an output, and of its right size.
    pub fn squares<'a>(&self, output: impl Iterator<Item = &'a T>) -> [f64; 2] {
        output.zip(&self.exact).fold([0.0; 2], |[error, size], (found, exact)| {
            [error + (found.to_f64().unwrap_or(f64::NAN) - exact).powi(2), size + exact * exact]
        })
    }
}
