//! The flags of `cargo xtask fit`.

/// Time the candidates of drawn problems, print how far the chosen plans are from the best, and fit the cost model.
#[derive(clap::Parser)]
#[command(bin_name = "cargo xtask fit")]
pub struct Options {
    /// The problems to time on each of this processor's sets of vectors. With 0, only the stored timings are used
    #[arg(long, default_value_t = 1200)]
    pub problems: usize,
    /// The draw [default: a new one]
    #[arg(long)]
    pub seed: Option<u64>,
    /// Store the timings under this name, such as zen5, in place of any that have it
    #[arg(long, value_name = "PROCESSOR")]
    pub store: Option<String>,
    /// Fit the weights to these timings and to all the stored ones, and write them to the source
    #[arg(long)]
    pub write: bool,
}
