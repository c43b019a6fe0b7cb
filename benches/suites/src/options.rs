//! The command line.

use std::fmt;
use std::num::NonZeroUsize;
use std::path::PathBuf;

use clap::error::ErrorKind;
use clap::{Parser, ValueEnum};

use crate::Case;

/// Race our code against the fastest other libraries, on this machine.
#[derive(Debug, Parser)]
pub struct Options {
    /// The suites to run [default: `drawn` and a sample of the others or, with --len, a race at
    /// those lengths]
    #[arg(value_name = "SUITE")]
    pub suites: Vec<SuiteName>,

    /// Time a sample of the cases, briefly. With no suite named, it takes `drawn` and `pow2`, in about a minute
    #[arg(long)]
    pub quick: bool,

    /// Race these lengths, in place of the suites' own
    #[arg(long, value_delimiter = ',', value_parser = count, allow_negative_numbers = true)]
    pub len: Vec<NonZeroUsize>,

    /// The rows in each call [default: the suite's own or, with --len alone, 1]
    #[arg(long, value_parser = count, allow_negative_numbers = true)]
    pub rows: Option<NonZeroUsize>,

    /// Race this call, as the verdict writes it, such as 'real 13 rows=5 inverse'. It may be repeated
    #[arg(long, value_name = "CALL", conflicts_with_all = ["suites", "len", "rows"])]
    pub case: Vec<Case>,

    /// The draw [default: for `drawn`, the baseline's or else a new one; for `everyday` and `rows`, 1]
    #[arg(long)]
    pub seed: Option<u64>,

    /// What `drawn` takes in place of a seed. It is new in each run, so that nothing can be tuned to it.
    #[arg(skip = u64::from(fastrand::u32(..)))]
    pub unasked_seed: u64,

    /// Race our code at this commit too, as one more contender. Needs git and tar
    #[arg(long, value_name = "COMMIT")]
    pub against: Option<String>,

    /// What calls our code, which the task decides.
    #[arg(skip)]
    pub interface: Interface,

    /// Race in this precision only
    #[arg(long)]
    pub precision: Option<Precision>,

    /// Hold our code to this instruction set. The peers still use the best that they have
    #[arg(long)]
    pub isa: Option<IsaName>,

    /// Keep the contenders whose names contain one of these, such as ours,fftw. A peer that is
    /// slow to compile is built if it is named here
    #[arg(long, value_name = "NAME", value_delimiter = ',')]
    pub contender: Vec<String>,

    /// The FFTW to race [default: the installed one if there is one]
    #[arg(long)]
    pub fftw: Option<Fftw>,

    /// List what changed since this saved baseline, or this record
    #[arg(long, value_name = "NAME")]
    pub baseline: Option<String>,

    /// Keep the record as the baseline of this name
    #[arg(long, value_name = "NAME")]
    pub save_baseline: Option<String>,

    /// The folder for the record, the page and the baselines [default: target/bench]
    #[arg(long, value_name = "FOLDER")]
    pub out: Option<PathBuf>,

    /// Also print where the benchmark's own time went
    #[arg(long)]
    pub profile: bool,

    /// Time with criterion: one contender after another, and no record
    #[arg(long, conflicts_with_all = ["baseline", "save_baseline", "out", "profile", "against"])]
    pub criterion: bool,
}

impl Options {
    /// Whether this suite is in the race.
    pub fn runs(&self, suite: SuiteName) -> bool {
        let is_own_race = !(self.len.is_empty() && self.case.is_empty());
        // FFTW's planning takes most of a quick race. `pow2` is short, and brings in any GPU.
        let is_usual = !self.quick || matches!(suite, SuiteName::Drawn | SuiteName::Pow2);
        self.suites.contains(&suite) || self.suites.is_empty() && !is_own_race && is_usual
    }

    /// The draw of `drawn`. Criterion compares each id with its last run, so it gets the same cases.
    pub fn drawn_seed(&self) -> u64 {
        if self.criterion { self.fixed_seed() } else { self.seed.unwrap_or(self.unasked_seed) }
    }

    /// The draw of the other suites.
    pub fn fixed_seed(&self) -> u64 {
        self.seed.unwrap_or(1)
    }

    /// Whether the filter keeps the contender of this name.
    pub fn wants(&self, contender: &str) -> bool {
        self.contender.is_empty() || self.contender.iter().any(|word| is_in_name(word, contender))
    }
}

pub(crate) fn is_in_name(word: &str, name: &str) -> bool {
    name.to_lowercase().contains(&word.trim().to_lowercase())
}

/// The language that calls our code.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Interface {
    #[default]
    Rust,
    C,
    Python,
}

/// A set of cases, and their contenders.
#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
pub enum SuiteName {
    /// Transforms, whole jobs and divergences, with every size and setting drawn anew in each run
    Drawn,
    /// One row, a few rows, small arrays and channels, as programs call them; partly drawn by --seed
    Everyday,
    /// 16 rows of each power of two from 1024 to 32768
    Pow2,
    /// 2048 rows of each length from 64 to 128
    Any,
    /// 4096 rows of each length from 2 to 63
    Short,
    /// One row of each power of two from 16 to 2^22, and of six other lengths
    Single,
    /// 3 to 1000 rows of 30 lengths from 129 to 4096, drawn by --seed
    Rows,
    /// The time to plan a transform and get its first result
    Planning,
    /// Real transforms, of many rows and of one
    Real,
    /// Images and volumes, complex and real. --len sets every side
    Nd,
    /// Cosine transforms of types II to IV: many rows, one row, and 8×8 blocks
    Cosine,
    /// Short-time transforms of windowed, overlapping frames
    Stft,
    /// Convolutions of a 1080p image and of a 128³ volume. --len sets the kernel's sides
    NdConvolve,
    /// Whole convolutions, and a streaming filter. --len sets the taps
    Convolve,
    /// Many rows, one long row and an image, with every contender on all cores
    Threads,
    /// Our named algorithms and tiers against one another
    Algorithms,
    /// Entropy and K-L divergence, of long distributions and of logits
    Kl,
    /// 1 GiB of rows in each call, on a GPU
    Batches,
}

/// The type of the numbers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
pub enum Precision {
    /// Single
    F32,
    /// Double
    F64,
}

impl fmt::Display for Precision {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(if *self == Self::F32 { "f32" } else { "f64" })
    }
}

/// An instruction set.
#[derive(Clone, Copy, Debug, ValueEnum)]
pub enum IsaName {
    /// 128-bit vectors: SSE2 or NEON
    #[value(aliases = ["sse2", "neon"])]
    Baseline,
    /// 256-bit vectors
    Avx2,
    /// 512-bit vectors
    Avx512,
}

impl IsaName {
    /// Whether this processor has it.
    pub fn is_present(self) -> bool {
        match self {
            Self::Baseline => true,
            #[cfg(target_arch = "x86_64")]
            Self::Avx2 => is_x86_feature_detected!("avx2"),
            #[cfg(target_arch = "x86_64")]
            Self::Avx512 => is_x86_feature_detected!("avx512f"),
            #[cfg(not(target_arch = "x86_64"))]
            _ => false,
        }
    }
}

/// Where FFTW comes from.
#[derive(Clone, Copy, Debug, ValueEnum)]
pub enum Fftw {
    /// Built from source, with SIMD
    Bundled,
    /// The installed one
    System,
    /// No FFTW, which is the default on Windows
    None,
}

fn count(text: &str) -> Result<NonZeroUsize, String> {
    text.trim().parse().map_err(|_| format!("expected a whole number from 1 to {}", usize::MAX))
}

/// Parses the command line. A bad one gets its error on one line, with no usage after it.
pub fn parse_or_exit<P: Parser>() -> P {
    P::try_parse().unwrap_or_else(|error| {
        if !error.use_stderr()
            || error.kind() == ErrorKind::DisplayHelpOnMissingArgumentOrSubcommand
        {
            error.exit();
        }
        let message = error.to_string();
        let cause: Vec<_> =
            message.lines().take_while(|line| !line.is_empty()).map(str::trim).collect();
        eprintln!("{}", cause.join(" "));
        std::process::exit(error.exit_code())
    })
}
