//! Who races, by name.

use crate::{Case, Cosine, Kind, Measure, Work};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Contender {
    OurFft(Tier, Algorithm),
    OurParallelFft,
    /// Our C library, called as FFTW is.
    OurC,
    /// Our code at the commit that `--against` names.
    Earlier(Entry),
    Fftw,
    /// The release that `cargo xtask peers` installs.
    NewFftw,
    FftwEstimate,
    FftwThreads,
    RustFft {
        parallel: bool,
    },
    RealFft,
    NdRustFft {
        parallel: bool,
    },
    PhastFt,
    Zaft {
        parallel: bool,
    },
    TfheFft,
    Ducc {
        parallel: bool,
    },
    Ipp {
        parallel: bool,
    },
    Mkl {
        parallel: bool,
    },
    RustDct,
    PxDct,
    FftConvolver,
    OurKl {
        parallel: bool,
    },
    PlainLoop {
        parallel: bool,
    },
    NumKong,
    CudaFft(Tier, Algorithm),
    CudaMeasured,
    Cufft,
    CudaKl,
}

/// The ways in which a commit of ours enters the race.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Entry {
    Crates { parallel: bool },
    C,
}

/// The tiers of `fourier`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tier {
    Adhoc,
    Preprocessed,
    Planned,
}

/// Those of its named algorithms that a suite enters.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Algorithm {
    Fastest,
    Dit2,
    Dif2,
    DitSplitRadix,
    Chirp2,
    Chirp235,
    Decompose,
}

/// What `fourier` does unless it is told otherwise.
pub const OURS: Contender = Contender::OurFft(Tier::Planned, Algorithm::Fastest);

/// The version of [`Contender::NewFftw`].
pub const NEW_FFTW: &str = "3.3.11";

impl Contender {
    /// One for each [feature](Self::feature).
    pub const SLOW_TO_BUILD: [Self; 4] =
        [Self::NumKong, Self::PxDct, Self::Zaft { parallel: false }, Self::TfheFft];

    pub fn name(self) -> String {
        let named = |tier: Tier, algorithm: Algorithm| {
            let name = format!("{algorithm:?} {tier:?}").to_lowercase();
            name.replace("fastest", "auto").replace("ditsplitradix", "split-radix")
        };
        match self {
            Self::OurFft(tier, algorithm) => return format!("ours {}", named(tier, algorithm)),
            Self::OurParallelFft | Self::OurKl { parallel: true } => "ours all threads",
            Self::OurC => "ours from C",
            Self::Earlier(_) => "ours earlier",
            Self::Fftw => "FFTW",
            Self::NewFftw => return format!("FFTW {NEW_FFTW}"),
            Self::FftwEstimate => "FFTW estimate",
            Self::FftwThreads => "FFTW all threads",
            Self::RustFft { parallel: false } => "RustFFT",
            Self::RustFft { parallel: true } => "RustFFT rayon",
            Self::RealFft => "realfft",
            Self::NdRustFft { parallel: false } => "ndrustfft",
            Self::NdRustFft { parallel: true } => "ndrustfft rayon",
            Self::PhastFt => "PhastFT",
            Self::Zaft { parallel: false } => "zaft",
            Self::Zaft { parallel: true } => "zaft rayon",
            Self::TfheFft => "tfhe-fft",
            Self::Ducc { parallel: false } => "ducc0",
            Self::Ducc { parallel: true } => "ducc0 all threads",
            Self::Ipp { parallel: false } => "IPP",
            Self::Ipp { parallel: true } => "IPP rayon",
            Self::Mkl { parallel: false } => "MKL",
            Self::Mkl { parallel: true } => "MKL all threads",
            Self::RustDct => "rustdct",
            Self::PxDct => "pxdct",
            Self::FftConvolver => "fft-convolver",
            Self::OurKl { parallel: false } => "ours one thread",
            Self::PlainLoop { parallel: false } => "plain loop",
            Self::PlainLoop { parallel: true } => "rayon loop",
            Self::NumKong => "NumKong",
            Self::CudaFft(Tier::Planned, Algorithm::Fastest) => "CUDA generic",
            Self::CudaFft(Tier::Planned, Algorithm::DitSplitRadix) => "CUDA split-radix",
            Self::CudaFft(tier, algorithm) => return format!("CUDA {}", named(tier, algorithm)),
            Self::CudaMeasured => "CUDA measured",
            Self::Cufft => "CUFFT",
            Self::CudaKl => "CUDA",
        }
        .into()
    }

    pub fn is_ours(self) -> bool {
        use Contender::*;
        self.entry().is_some()
            || matches!(self, OurFft(..) | Earlier(_) | CudaFft(..) | CudaMeasured | CudaKl)
    }

    /// How it enters, if it is our default code on the CPU, which another commit has too.
    pub fn entry(self) -> Option<Entry> {
        match self {
            OURS => Some(Entry::Crates { parallel: false }),
            Self::OurParallelFft => Some(Entry::Crates { parallel: true }),
            Self::OurKl { parallel } => Some(Entry::Crates { parallel }),
            Self::OurC => Some(Entry::C),
            _ => None,
        }
    }

    /// The feature of the race's package that builds it, for a peer that is slow to compile.
    pub fn feature(self) -> Option<&'static str> {
        match self {
            Self::NumKong => Some("numkong"),
            Self::Zaft { .. } => Some("zaft"),
            Self::PxDct => Some("pxdct"),
            Self::TfheFft => Some("tfhe-fft"),
            _ => None,
        }
    }

    /// Why it cannot do this case, if that is known without asking it to get ready.
    pub fn excuse(self, case: &Case) -> Option<&'static str> {
        let (sides, last) = (&case.shape[..case.rank()], case.shape[case.rank() - 1]);
        let other = if let Work::Resampling { to } = case.work { to } else { last };
        let powers_of_two = sides.iter().chain([&other]).all(|side| side.is_power_of_two());
        let is_real = case.call().is_none_or(|call| call.kind == Kind::Real);
        match (self, case.work) {
            (Self::NumKong, Work::Divergence(Measure::Kl | Measure::SparseKl | Measure::Js)) => {
                None
            }
            (Self::NumKong, _) => {
                Some("it has no entropy or pairs, and takes no weights to scale and no logits")
            }
            (Self::Ipp { .. }, Work::Transform(call))
                if call.kind == Kind::Cosine(Cosine::Four) =>
            {
                Some("it has no DCT-IV")
            }
            (Self::PhastFt, _) if !powers_of_two || is_real && last.min(other) < 4 => {
                Some("it has only powers of two, and real ones from 4")
            }
            (Self::TfheFft, _) if !powers_of_two || sides.iter().any(|&side| side > 1024) => {
                Some("it has only powers of two up to 1024")
            }
            _ => None,
        }
    }
}
