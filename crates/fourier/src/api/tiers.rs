//! The named algorithms. Each function only chooses an algorithm and a tier.

/// Defines the functions that every tier has, and then the listed ones.
macro_rules! tier {
    ($module:ident = $tier:ident $(, $extra:ident)*) => {
        tier!(@each $module $tier dit2 dif2 dit_split_radix chirp2 chirp235 $($extra)*);
    };
    (@each $module:ident $tier:ident $($name:ident)*) => {
        $(tier!(@one $module $tier $name);)*
    };
    (@one $m:ident $t:ident dit2) => {
        tier!(@define $m $t dit2 Dit2 1024 "Radix 2, by decimation in time, for a power of two.");
    };
    (@one $m:ident $t:ident dif2) => {
        tier!(@define $m $t dif2 Dif2 1024 "Radix 2, by decimation in frequency, for a power of two.");
    };
    (@one $m:ident $t:ident dit_split_radix) => {
        tier!(@define $m $t dit_split_radix DitSplitRadix 1024
            "Split radix, by decimation in time, for a power of two.");
    };
    (@one $m:ident $t:ident dit235) => {
        tier!(@define $m $t dit235 Dit235 1000
            "Mixed radix, by decimation in time, for a length with no prime factor above 5.");
    };
    (@one $m:ident $t:ident chirp2) => {
        tier!(@define $m $t chirp2 Chirp2 107
            "Bluestein's algorithm for any length n, padded to the least power of two from 2n − 1.");
    };
    (@one $m:ident $t:ident chirp235) => {
        tier!(@define $m $t chirp235 Chirp235 107
            "Bluestein's algorithm for any length n, padded to the least 2ᵃ·3ᵇ·5ᶜ from 2n − 1.");
    };
    (@one $m:ident $t:ident decompose) => {
        tier!(@define $m $t decompose Decompose 1001
            "Any length by Cooley-Tukey, Good-Thomas and, for its prime factors above 31, Rader; never Bluestein.");
    };
    (@one $m:ident $t:ident transform) => {
        tier!(@define $m $t transform Fastest 1001 "Any length, by whatever the cost model finds fastest.");
    };
    (@define $module:ident $tier:ident $name:ident $algorithm:ident $example:literal $summary:literal) => {
        #[doc = $summary]
        ///
        /// ```
        #[doc = concat!("let fft = fourier::", stringify!($module), "::", stringify!($name), "::<f64>(", $example, ")?;")]
        /// let mut data = vec![fourier::Complex::from(1.0); fft.len()];
        /// fft.forward(&mut data)?;
        #[doc = concat!("assert!((data[0].re - ", $example, ".0).abs() < 1e-9);")]
        /// # Ok::<(), fourier::Error>(())
        /// ```
        ///
        /// # Errors
        /// If `len` is 0, is over [`MAX_LEN`](crate::MAX_LEN) or does not suit the algorithm, or
        /// there is no memory for the tables.
        pub fn $name<T: crate::Float>(len: usize) -> Result<crate::Fft<T>, crate::Error> {
            crate::Fft::named(crate::plan::Tier::$tier, crate::plan::Algorithm::$algorithm, len)
        }
    };
}

/// Transforms that keep no tables: each call makes its own, and allocates to do so.
///
/// The named algorithms run stage by stage, and `transform` counts the cost of making the tables.
pub mod adhoc {
    tier!(adhoc = Adhoc, dit235, transform);
}

/// Transforms that keep their tables, and run the algorithm stage by stage as the textbook gives it.
pub mod preprocessed {
    tier!(preprocessed = Preprocessed);
}

/// Transforms that keep their tables, with stages fused and the best inner transform for a chirp.
pub mod planned {
    tier!(planned = Planned, decompose, transform);
}
