//! A program, and the running of its schedules.

use std::cell::{Cell, RefCell};
use std::ops::Range;

use cuda_jit::{Arg, Launch, Limits, Program, Schedule};

use crate::compile::{Compiled, compile};
use crate::memory::{Memory, View};
use crate::{Fault, Traffic, block};

/// A [`Program`] that is ready to run on the CPU: the counterpart of [`cuda_jit::Loaded`].
#[derive(Debug)]
pub struct Emulator {
    program: Program,
    compiled: Vec<Compiled>,
}

impl Emulator {
    /// Compiles the kernels, or finds that this process already has.
    ///
    /// # Errors
    /// If a kernel does not compile, or a device with these limits could not launch it.
    pub fn new(program: Program, limits: Limits) -> Result<Self, Fault> {
        let compiled = program.kernels.iter().map(|kernel| {
            let (threads, bytes) = (kernel.threads, kernel.shared_bytes);
            let compiled = compile(&kernel.source)?;
            let fits = threads as usize <= limits.threads && bytes as usize <= limits.shared_bytes;
            (fits && threads == compiled.threads).then_some(compiled).ok_or_else(|| {
                let declared = compiled.threads;
                Fault::Launch(format!("{threads} of {declared} threads, {bytes} bytes, {limits:?}"))
            })
        });
        Ok(Self { compiled: compiled.collect::<Result<_, _>>()?, program })
    }

    /// Runs `schedule` on these buffers. Its scratch starts as NaN.
    ///
    /// # Errors
    /// The first fault. Blocks run from the last to the first, since most faults are at the end.
    pub fn run(&self, schedule: &Schedule, buffers: &mut [&mut [u8]]) -> Result<(), Fault> {
        self.execute(schedule, buffers, None)
    }

    /// Like [`Emulator::run`], and much slower.
    ///
    /// # Errors
    /// The first fault.
    pub fn count(&self, schedule: &Schedule, buffers: &mut [&mut [u8]]) -> Result<Traffic, Fault> {
        let mut traffic = Traffic::default();
        self.execute(schedule, buffers, Some(&mut traffic))?;
        Ok(traffic)
    }

    fn execute(
        &self,
        schedule: &Schedule,
        buffers: &mut [&mut [u8]],
        mut traffic: Option<&mut Traffic>,
    ) -> Result<(), Fault> {
        let buffers: Vec<_> = buffers.iter_mut().map(|buffer| cells(buffer)).collect();
        let scratch = vec![Cell::new(0xff); schedule.scratch_bytes];
        let mut tables = self.program.tables.clone();
        let tables: Vec<_> = tables.iter_mut().map(|table| cells(table)).collect();

        for launch in &schedule.launches {
            let view = |arg: &Arg| match arg {
                Arg::Buffer(index, bytes) => data(buffers[*index], bytes),
                Arg::Scratch(bytes) => data(&scratch, bytes),
                Arg::Table(index) => View { bytes: tables[*index], ..View::default() },
                Arg::Null | Arg::Bits(_) => View::default(),
            };
            let shared_bytes = self.program.kernels[launch.kernel].shared_bytes as usize;
            let mut memory = Memory::new(launch.args.iter().map(view).collect(), shared_bytes);
            memory.traffic = traffic.as_deref_mut();
            self.launch(launch, &RefCell::new(memory))?;
        }
        Ok(())
    }

    fn launch(&self, launch: &Launch, memory: &RefCell<Memory>) -> Result<(), Fault> {
        let (kernel, Launch { blocks, args, .. }) = (self.compiled[launch.kernel], launch);
        if args.len() != kernel.parameters || !(1..1 << 31).contains(blocks) {
            let (given, wanted) = (args.len(), kernel.parameters);
            return Err(Fault::Launch(format!("{blocks} blocks, {given} of {wanted} arguments")));
        }
        let word = |(arg, position): (&Arg, u64)| match arg {
            Arg::Bits(bits) => *bits,
            _ => position,
        };
        let words: Vec<_> = args.iter().zip(0..).map(word).collect();
        (0..*blocks).rev().try_for_each(|block| block::run(kernel, block, &words, memory))
    }
}

fn cells(bytes: &mut [u8]) -> &[Cell<u8>] {
    Cell::from_mut(bytes).as_slice_of_cells()
}

/// As much of `bytes` as `memory` has, so that an access to the rest is out of bounds.
fn data<'a>(memory: &'a [Cell<u8>], bytes: &Range<usize>) -> View<'a> {
    let within = bytes.start.min(memory.len())..bytes.end.min(memory.len());
    View { bytes: &memory[within], offset: bytes.start, data: true }
}
