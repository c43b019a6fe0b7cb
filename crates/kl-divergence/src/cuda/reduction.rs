//! One sum on a GPU, as plain data: its kernels, its launches and the meaning of its result.

use cuda_jit::{Arg, Kernel, Launch, Program, Schedule};

use crate::reduce::{Scale, Sum, Total};
use crate::simd::format::Format;
use crate::simd::power_of_two;
use crate::{Argument, Error};

const THREADS: usize = 256;
/// What a thread loads of each argument before it computes.
const RUN_BYTES: usize = 64;
/// Enough to fill any card. It is not asked of the device, so that every card gives the same bits.
const MOST_BLOCKS: usize = 1024;

/// Everything that the source of a sum's kernels depends on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Reduction {
    pub(super) terms: &'static str,
    pub(super) arguments: usize,
    pub(super) sums: usize,
    pub(super) value_bytes: usize,
    pub(super) native: bool,
    pub(super) exact: bool,
}

impl Reduction {
    /// A kernel that sums in each block, and one that merges the blocks.
    pub fn program(self) -> Program {
        let Self { terms, arguments, sums, value_bytes, native, exact } = self;
        let real = if value_bytes == 4 { "float" } else { "double" };
        let work = match native && value_bytes == 4 {
            true => precision::<f32>("float", "u32"),
            false => precision::<f64>("double", "u64"),
        };
        let shape = format!("constexpr u32 THREADS = {THREADS}, N = {sums};");
        let sum: [&str; _] = [
            &format!("using Real = {real};\nconstexpr bool EXACT = {exact};"),
            &format!("constexpr u32 M = {arguments}, RUN = {};", self.run()),
            &work,
            include_str!("kernels/ln.cu"),
            include_str!("kernels/scales.cu"),
            match native {
                true => include_str!("kernels/first_pass.cu"),
                false => include_str!("kernels/second_pass.cu"),
            },
            &format!("using Terms = {terms};"),
            include_str!("kernels/sum.cu"),
        ];
        let kernel = |name, body: &str| Kernel {
            name,
            source: [&shape, include_str!("kernels/partial.cu"), body].join("\n"),
            threads: THREADS as u32,
            shared_bytes: (THREADS * self.result_bytes()) as u32,
        };
        let kernels = vec![
            kernel(format!("{terms} of {arguments} {real}"), &sum.join("\n")),
            kernel("merge".into(), include_str!("kernels/merge.cu")),
        ];
        Program { kernels, tables: Vec::new() }
    }

    /// The size of a `Partial`.
    pub const fn result_bytes(self) -> usize {
        (3 * self.sums + 2) * 8
    }

    fn run(self) -> usize {
        RUN_BYTES / self.value_bytes
    }

    /// Sums over `len` values of the first buffers, into the buffer that follows them.
    pub(super) fn schedule(self, len: usize, [p, q]: [Scale; 2]) -> Schedule {
        let blocks = len.div_ceil(THREADS * self.run()).min(MOST_BLOCKS);
        let scratch_bytes = blocks * self.result_bytes();
        let (partials, count) = (Arg::Scratch(0..scratch_bytes), Arg::Bits(blocks as u64));

        let values = |index| Arg::Buffer(index, 0..len * self.value_bytes);
        let fields = |Scale { exponent, total, reciprocal }| {
            [exponent.into(), power_of_two(exponent), total.high, total.low, reciprocal]
        };
        let scales = fields(p).into_iter().chain(fields(q)).chain([p.ln_over(q)]);
        let mut args = vec![values(0), values(self.arguments - 1), Arg::Bits(len as u64)];
        args.extend([count.clone(), partials.clone()]);
        args.extend(scales.map(|field| Arg::Bits(field.to_bits())));

        let result = Arg::Buffer(self.arguments, 0..self.result_bytes());
        let launches = vec![
            Launch { kernel: 0, blocks: blocks as u32, args },
            Launch { kernel: 1, blocks: 1, args: vec![partials, count, result] },
        ];
        Schedule { scratch_bytes, launches }
    }

    /// Reads the `Partial` that the schedule leaves.
    pub(super) fn decode<const N: usize>(result: &[u8]) -> Result<[Total; N], Error> {
        let (words, _) = result.as_chunks();
        let real = |word: usize| f64::from_ne_bytes(words[word]);
        match u64::from_ne_bytes(words[3 * N]) {
            u64::MAX => Ok(std::array::from_fn(|i| Total {
                sum: Sum { high: real(3 * i), low: real(3 * i + 1) },
                squares: real(3 * i + 2),
            })),
            place => Err(Error::BadWeight {
                argument: Argument::ALL[(place % 2) as usize],
                index: (place / 2) as usize,
                value: real(3 * N + 1),
            }),
        }
    }
}

/// Declares the type that terms are made in, with the CPU's own series.
fn precision<T: Format>(work: &str, bits: &str) -> String {
    let series: Vec<_> = T::LN_SERIES.iter().map(f64::to_string).collect();
    format!(
        "using Work = {work};\nusing Bits = {bits};\n\
         constexpr u32 FRACTION_BITS = {}, BIAS = {};\n\
         constexpr __device__ Work LN_SERIES[] = {{{}}};",
        T::FRACTION_BITS,
        T::BIAS,
        series.join(", ")
    )
}
