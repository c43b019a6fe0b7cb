//! The named algorithms of `fourier`, as choices of plan over the same kernels.

macro_rules! tier {
    ($module:ident = $tier:ident $(, $name:ident = $algorithm:ident)*) => {
        tier!(@each $module $tier
            dit2 Dit2 dif2 Dif2 dit_split_radix DitSplitRadix chirp2 Chirp2 chirp235 Chirp235
            $($name $algorithm)*);
    };
    (@each $module:ident $tier:ident $($name:ident $algorithm:ident)*) => {$(
        #[doc = concat!("[`fourier::", stringify!($module), "::", stringify!($name), "`], on device 0.")]
        ///
        /// ```no_run
        #[doc = concat!("let fft = fourier_cuda::", stringify!($module), "::", stringify!($name), "::<f32>(64)?;")]
        /// fft.forward(&mut [fourier_cuda::Complex::ONE; 64])?;
        /// # Ok::<(), fourier_cuda::Error>(())
        /// ```
        ///
        /// # Errors
        /// If the algorithm cannot do this length, and as for [`Fft::new`](crate::Fft::new).
        pub fn $name<T: crate::Float>(len: usize) -> Result<crate::Fft<T>, crate::Error> {
            use fourier::internal::{Algorithm, Tier};
            crate::Fft::named(None, Tier::$tier, Algorithm::$algorithm, len)
        }
    )*};
}

/// Transforms that keep no tables: the kernels compute their twiddles, and each call its chirp.
pub mod adhoc {
    tier!(adhoc = Adhoc, dit235 = Dit235, transform = Fastest);
}

/// Transforms that read tables, with a barrier after each stage of the textbook's algorithm.
pub mod preprocessed {
    tier!(preprocessed = Preprocessed);
}

/// Transforms that read tables, with as many stages as fit fused in registers.
pub mod planned {
    tier!(planned = Planned, decompose = Decompose, transform = Fastest);
}
