//! What one block does, and its size. The constants here are the ones to tune.

use std::fmt;

use super::{Memory, Port, Target};

const WARP: usize = 32;
/// Small blocks let a multiprocessor overlap the loads of one with the arithmetic of another.
const USUAL_THREADS: usize = 128;
const MOST_THREADS: usize = 512;
/// A thread with smaller butterflies than this takes several, to have enough loads in flight.
const LEAST_POINTS_PER_THREAD: usize = 8;
/// What a thread is allowed beyond its butterfly's points.
const WORKING_REGISTERS: usize = 64;
/// In a correlation, the compiler keeps some of each stage's values for the way back.
const KEPT_REGISTERS: usize = 12;
/// A tile grows to this size in order to take whole cache lines across a strided pass.
const COMFORTABLE_TILE_BYTES: usize = 64 << 10;

const SECTOR_BYTES: usize = 32;
const CACHE_LINE_BYTES: usize = 128;

/// Where a stage's twiddles go: before its butterflies, after them, or inside them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Method {
    Time,
    Frequency,
    SplitRadix,
}

/// A transform along one digit of the index.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Stage {
    pub radix: usize,
    /// The product of the earlier radices.
    pub done: usize,
    /// The product of the later ones.
    pub rest: usize,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Block {
    pub method: Method,
    pub stages: Vec<Stage>,
    /// Whether it goes on to multiply by a filter and transform again.
    pub filters: bool,
    pub ports: [Port; 2],
    pub lines: usize,
    pub threads: usize,
    /// The blocks that a multiprocessor must have registers for.
    pub resident: usize,
    /// Like [`Port::across`], for the stages that touch only shared memory.
    pub across: bool,
}

impl Target {
    /// The points that a tile can hold, with room left to pad it.
    pub fn capacity(self) -> usize {
        self.limits.shared_bytes / self.point_bytes * 15 / 16
    }

    /// The longest line of a strided pass, which needs a sector's worth of lines side by side.
    pub fn longest_strided(self) -> usize {
        self.capacity() / (SECTOR_BYTES / self.point_bytes)
    }

    /// The points in a cache line, which is also the width of shared memory's banks.
    pub fn width(self) -> usize {
        CACHE_LINE_BYTES / self.point_bytes
    }

    fn lines(self, len: usize, points_per_thread: usize, strided: bool) -> usize {
        let (width, room) = (self.width(), self.capacity() / len);
        let mut lines = (USUAL_THREADS * points_per_thread).div_ceil(len);
        if strided {
            let comfortable = COMFORTABLE_TILE_BYTES / self.point_bytes / len;
            lines = lines.max(comfortable.clamp(width / 2, width));
        }
        match lines.min(room) {
            lines if lines >= width => lines / width * width,
            lines if strided => 1 << lines.ilog2(),
            lines => lines,
        }
    }
}

impl Block {
    /// A port is staged if it asks to be, or if its own stage would not coalesce.
    pub fn new(
        target: Target,
        method: Method,
        radices: &[usize],
        filters: bool,
        mut ports: [Port; 2],
    ) -> Self {
        let len: usize = radices.iter().product();
        let stage = |(index, &radix): (usize, &usize)| {
            let done = radices[..index].iter().product();
            Stage { radix, done, rest: len / done / radix }
        };
        let stages: Vec<_> = radices.iter().enumerate().map(stage).collect();

        // Neighbouring threads of an outermost stage reach runs of this many bytes. The cache makes
        // up for longer loads that straddle sectors, but not for stores.
        let last = if filters { 0 } else { radices.len() - 1 };
        let [loaded, stored] = [0, last].map(|end| len / radices[end] * target.point_bytes);
        let scatters = |run: usize, may_straddle| {
            run < if run.is_multiple_of(SECTOR_BYTES) { 2 * SECTOR_BYTES } else { may_straddle }
        };
        let scattered =
            [scatters(loaded, 3 * SECTOR_BYTES), scatters(stored, 2 * CACHE_LINE_BYTES)];
        for (port, scattered) in ports.iter_mut().zip(scattered) {
            port.staged |= scattered && !port.across && port.memory != Memory::Chirp && len > 1;
        }

        let points_per_thread = radices.iter().copied().fold(LEAST_POINTS_PER_THREAD, usize::max);
        let strided = ports[0].across;
        let lines = target.lines(len, points_per_thread, strided);

        // Registers are handed out eight at a time, from four banks that each serve whole warps.
        let kept = if filters { KEPT_REGISTERS * (stages.len() - 1) } else { 0 };
        let registers = points_per_thread * target.point_bytes / 4 + WORKING_REGISTERS + kept;
        let resident_threads = target.limits.registers / registers.next_multiple_of(8);
        let resident_threads = resident_threads / (4 * WARP) * (4 * WARP);
        let most = resident_threads.min(MOST_THREADS).min(target.limits.threads);
        let butterflies = (lines * len).div_ceil(points_per_thread);
        let threads = butterflies.div_ceil(butterflies.div_ceil(most)).next_multiple_of(WARP);
        let tiles = target.capacity() / (lines * len);

        let resident = (resident_threads / threads).min(tiles);
        let across = strided || lines >= target.width();
        Self { method, stages, filters, ports, lines, threads, resident, across }
    }

    /// The points in a line.
    pub fn len(&self) -> usize {
        self.stages[0].radix * self.stages[0].rest
    }

    pub fn needs_tile(&self) -> bool {
        self.stages.len() > 1 || self.ports.iter().any(|port| port.staged)
    }
}

impl fmt::Display for Block {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let radices: Vec<_> = self.stages.iter().map(|stage| stage.radix.to_string()).collect();
        let method = match self.method {
            Method::Time => "in time",
            Method::Frequency => "in frequency",
            Method::SplitRadix => "by split radix",
        };
        let twice = if self.filters { ", twice" } else { "" };
        write!(
            f,
            "{} = {} {method}{twice}, {} to a block",
            self.len(),
            radices.join("×"),
            self.lines
        )
    }
}
