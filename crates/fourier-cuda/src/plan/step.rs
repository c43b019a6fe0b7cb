//! One kernel of a plan. `kernels/plan.cu` has the same words.

use std::fmt;

use super::Block;

/// A pass of Stockham's algorithm over rows of `len` points. It transforms lines of `radix` evenly
/// spaced points, and so makes transforms of length `done * radix` from those of length `done`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Pass {
    pub len: usize,
    pub radix: usize,
    pub done: usize,
}

impl Pass {
    /// The passes that transform a row, given those already `done`.
    pub fn series(len: usize, mut done: usize, radices: &[usize]) -> Vec<Self> {
        let pass = |&radix: &usize| {
            done *= radix;
            Self { len, radix, done: done / radix }
        };
        radices.iter().map(pass).collect()
    }

    pub fn whole(len: usize) -> Self {
        Self { len, radix: len, done: 1 }
    }

    /// The lines in a row.
    pub fn lines(self) -> usize {
        self.len / self.radix
    }
}

/// How an awkward length becomes a correlation of a smooth one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Wrap {
    None,
    Rader,
    Bluestein,
}

/// What a kernel reads or writes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Memory {
    /// Rows of the plan's own length.
    Signal,
    /// Padded rows.
    Scratch,
    /// Bluestein's filter, computed as it is read.
    Chirp,
}

/// A block's way in or out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Port {
    pub memory: Memory,
    /// Neighbouring threads take neighbouring lines, not neighbouring points.
    pub across: bool,
    /// The points pass through shared memory, so that the accesses coalesce.
    pub staged: bool,
}

/// A buffer of a call.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Place {
    Input,
    Output,
    /// Holds the signal between two passes, since only the last can work in place.
    Spare,
    /// One of the two that padded rows go back and forth between.
    Padded(usize),
    /// The filter that this call has made.
    Filter,
}

#[derive(Clone, Debug)]
pub struct Step {
    /// With a wrap, the pass whose lines are padded. Otherwise the whole row.
    pub outer: Pass,
    pub wrap: Wrap,
    pub read: Pass,
    /// The same as `read`, unless the block turns a correlation round.
    pub write: Pass,
    pub block: Block,
    /// Where the signal comes from, and goes to.
    pub signal: [Place; 2],
    /// Likewise for padded rows.
    pub padded: [Place; 2],
}

impl Step {
    /// The lines for each of the caller's rows.
    pub fn lines(&self) -> usize {
        self.outer.lines() * self.read.lines()
    }

    /// The points in those lines.
    pub fn points(&self) -> usize {
        self.outer.lines() * self.read.len
    }

    /// Whether it belongs to the last pass over the signal.
    pub fn completes(&self) -> bool {
        let pass = if self.wrap == Wrap::None { self.read } else { self.outer };
        pass.done * pass.radix == pass.len
    }

    /// The buffers of the kernel's first four parameters, where it uses them.
    pub fn places(&self) -> [Option<Place>; 4] {
        let [source, sink] = self.block.ports.map(|port| port.memory);
        // Rader's first point goes round the correlation.
        let bypass = self.wrap == Wrap::Rader && self.block.filters;
        [
            (source == Memory::Signal || bypass).then_some(self.signal[0]),
            (sink == Memory::Signal || bypass).then_some(self.signal[1]),
            (source == Memory::Scratch).then_some(self.padded[0]),
            (sink == Memory::Scratch).then_some(self.padded[1]),
        ]
    }
}

impl fmt::Display for Step {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.wrap {
            Wrap::None => {}
            _ if self.block.ports[0].memory == Memory::Chirp => f.write_str("the chirp for ")?,
            wrap => write!(f, "{wrap:?} {} by ", self.outer.radix)?,
        }
        if self.read.lines() > 1 {
            write!(f, "{}, a pass of ", self.read.len)?;
        }
        write!(f, "{}", self.block)
    }
}
