//! The suite that every back end runs, on each instruction set.
//!
//! A cap above what the processor has gives the widest that it does have.

use fourier::internal::Isa;
use fourier::{Error, Float, Norm, Transform, adhoc, planned};
use fourier_testkit::conformance::{ArrayBackend, Backend};
use fourier_testkit::{array_backend, array_conformance_tests, conformance_tests};

struct Planned(Isa);

impl Backend for Planned {
    fn make<T: Float>(&self, len: usize, norm: Norm) -> Result<Box<dyn Transform<T>>, Error> {
        Ok(Box::new(self.0.cap(|| planned::transform(len))?.with_norm(norm)))
    }
}

impl ArrayBackend for Planned {
    array_backend!(fourier, |this, make| this.0.cap(make));
}

struct Adhoc;

impl Backend for Adhoc {
    fn make<T: Float>(&self, len: usize, norm: Norm) -> Result<Box<dyn Transform<T>>, Error> {
        Ok(Box::new(adhoc::transform(len)?.with_norm(norm)))
    }
}

mod widest {
    super::conformance_tests!(super::Planned(super::Isa::Avx512));
    super::array_conformance_tests!(super::Planned(super::Isa::Avx512));
}

mod at_most_avx2 {
    super::conformance_tests!(super::Planned(super::Isa::Avx2));
    super::array_conformance_tests!(super::Planned(super::Isa::Avx2));
}

mod baseline {
    super::conformance_tests!(super::Planned(super::Isa::Baseline));
    super::array_conformance_tests!(super::Planned(super::Isa::Baseline));
}

mod without_tables {
    super::conformance_tests!(super::Adhoc);
}
