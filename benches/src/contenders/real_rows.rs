//! Each peer's unscaled transforms on aligned buffers, which we make whole jobs from.

use anyhow::{Result, bail};
use fourier::Direction;
use fourier::internal::Data;
use suites::Contender::{self, *};
use suites::Kind;

use super::lines::{Line, Rows};
use super::{ducc, fftw, ipp, mkl, phast_ft, rust_fft};
use crate::jobs::Precise;

/// A transform that may overwrite its input.
pub type Overwriting<T> = Box<dyn FnMut(&mut [T], &mut [T]) -> Result<()> + Send>;

/// For calls on exactly so many rows.
pub fn keeping<T: Precise>(who: Contender, line: Line, rows: usize) -> Result<Box<dyn Rows<T>>> {
    Ok(match who {
        Fftw | NewFftw => {
            let plan = fftw::planner(who)?.plan(line.call(), &[line.len], rows, false)?;
            Box::new(move |rows: Data<'_, T>| plan.run(rows))
        }
        RealFft if line.kind == Kind::Complex => Box::new(rust_fft::complex(line, false)?),
        RealFft => Box::new(rust_fft::real(line)?),
        PhastFt => phast_ft::plan(line)?,
        #[cfg(feature = "zaft")]
        Zaft { .. } => super::zaft::plan(line)?,
        Ducc { .. } => Box::new(ducc::plan(line.call(), &[line.len], rows, 1)?),
        Ipp { .. } => Box::new(ipp::plan(line)?),
        Mkl { .. } => Box::new(mkl::plan(line.call(), &[line.len], rows)?),
        _ => bail!("it has no real transforms"),
    })
}

/// For calls on one row or array.
pub fn overwriting<T: Precise>(
    who: Contender,
    kind: Kind,
    shape: &[usize],
    direction: Direction,
) -> Result<Overwriting<T>> {
    let line = Line { kind, ..Line::real(shape[0], direction) };
    let mut kept = match (who, shape) {
        (Fftw | NewFftw, _) => {
            let plan = fftw::planner(who)?.plan(line.call(), shape, 1, true)?;
            return Ok(Box::new(move |input, output| plan.run_overwriting(input, output)));
        }
        (RealFft, [_]) if kind == Kind::Real => return rust_fft::overwriting(line),
        (_, [_]) => keeping(who, line, 1)?,
        (Mkl { .. }, _) => Box::new(mkl::plan(line.call(), shape, 1)?),
        _ => bail!("it has no real transforms of arrays"),
    };
    Ok(Box::new(move |input, output| kept(Data::new(input, output))))
}
