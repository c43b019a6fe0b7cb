//! What both public types are inside. Each call checks with the other ranks, and then runs its steps.

use std::cell::RefCell;

use bytemuck::{Pod, cast_slice, cast_slice_mut};
use fourier::{Direction, Norm};
use mpi::Threading;
use mpi::topology::SimpleCommunicator;
use mpi::traits::Communicator;

use crate::agreement::{Fault, agree};
use crate::grid::Grid;
use crate::link::Link;
use crate::plan::{self, Options, Step};
use crate::run::{Local, Memory, Runner};
use crate::{Block, Error, Float};

const CACHE_LINE: usize = 64;

pub struct Distributed<T: Float> {
    pub grid: Grid,
    /// Of the signal, and of the spectrum.
    pub blocks: [Block; 2],
    pub norm: Norm,
    pub options: Options,
    /// A copy of the caller's, so that our messages cannot meet theirs.
    ranks: SimpleCommunicator,
    /// One for each stage, and one between each two.
    locals: Vec<Local<T>>,
    links: Vec<Link<T>>,
    /// Forward, and inverse.
    steps: [Vec<Step>; 2],
    work: RefCell<[Vec<T>; 2]>,
}

impl<T: Float> Distributed<T> {
    pub fn new(
        ranks: &SimpleCommunicator,
        shape: &[usize],
        is_real: bool,
        sides: Option<[usize; 2]>,
    ) -> Result<Self, Error> {
        let len = |axis| ("the shape", shape.get(axis).copied().unwrap_or(0));
        // One that was not given differs from any that was, good or bad.
        let [rows, columns] = sides.unwrap_or_default().map(|side| ("the grid", side));
        let settings = [
            ("whether the transform is real", is_real.into()),
            ("the precision", size_of::<T>()),
            ("the shape", shape.len()),
            len(0),
            len(1),
            len(2),
            ("the grid", sides.is_some().into()),
            rows,
            columns,
        ];
        agree(ranks, &settings, Ok(()))?;
        let grid =
            Grid::new(shape, is_real, sides, [ranks.rank() as usize, ranks.size() as usize])?;
        let stages = grid.stages();

        let largest = stages.iter().fold(0, |len, stage| len.max(2 * stage.block.len()));
        let reals = if stages.len() > 1 { largest } else { 0 };
        let allocate = || {
            let work = [zeros(reals)?, zeros(reals)?];
            Ok((
                work,
                stages.iter().map(|stage| Local::new(&grid, stage)).collect::<Result<_, _>>()?,
            ))
        };
        let (work, locals) = agree(ranks, &[], allocate())?;

        let links = stages.windows(2).map(|pair| {
            // The ranks of an exchange differ along one side of the grid, and share their place on the other.
            let other_side = 1 - (pair[0].axes.start - 1);
            Link::new(ranks, grid.place[other_side], &grid.cuts([&pair[0], &pair[1]]))
        });
        let this = Self {
            blocks: [grid.block(shape, shape.len() - 1), grid.block(&grid.spectrum_shape, 0)],
            norm: Norm::default(),
            options: Options { natural_order: false, parallel: false, real_bytes: size_of::<T>() },
            links: links.collect(),
            ranks: ranks.duplicate(),
            locals,
            steps: Default::default(),
            work: RefCell::new(work),
            grid,
        };
        Ok(this.planned())
    }

    pub fn with_norm(self, norm: Norm) -> Self {
        Self {
            norm,
            locals: self.locals.into_iter().map(|local| local.with_norm(norm)).collect(),
            ..self
        }
    }

    pub fn parallel(mut self) -> Self {
        // At this level MPI may count on there being no other thread, even one that never calls it.
        if mpi::environment::threading_support() == Threading::Single {
            return self;
        }
        self.options.parallel = true;
        Self { locals: self.locals.into_iter().map(Local::parallel).collect(), ..self }.planned()
    }

    pub fn in_natural_order(mut self) -> Self {
        self.options.natural_order = true;
        self.blocks[1] = self.grid.stages().swap_remove(0).block;
        self.planned()
    }

    fn planned(self) -> Self {
        let steps = |direction| plan::steps(&self.grid, direction, self.options);
        Self { steps: [Direction::Forward, Direction::Inverse].map(steps), ..self }
    }

    /// The elements are `T` or `Complex<T>`.
    pub fn run(
        &self,
        direction: Direction,
        input: &[impl Pod],
        output: &mut [impl Pod],
    ) -> Result<(), Error> {
        let inverse = usize::from(direction == Direction::Inverse);
        let lengths =
            [input.len(), output.len()].into_iter().enumerate().try_for_each(|(side, len)| {
                let needed = self.blocks[side ^ inverse].len();
                if len == needed { Ok(()) } else { Err(Fault::Length { side, len, needed }) }
            });
        let settings = [
            ("the direction", inverse),
            ("the order of the spectrum", self.options.natural_order.into()),
            ("the norm", self.norm as usize),
        ];
        agree(&self.ranks, &settings, lengths)?;

        let mut work = self.work.borrow_mut();
        let [first, second] = work.each_mut().map(|reals| aligned(reals));
        let memory =
            Memory { input: cast_slice(input), writable: [first, second, cast_slice_mut(output)] };
        let has_threads = self.options.parallel && fourier_threads::available() > 1;
        let runner = Runner { locals: &self.locals, direction, has_threads };
        // `fourier` takes its scratch as it runs, which can fail.
        agree(&self.ranks, &[], runner.run(&self.steps[inverse], &self.links, memory))
    }
}

/// With room to be [`aligned`].
fn zeros<T: Float>(len: usize) -> Result<Vec<T>, Fault> {
    let (mut reals, len) = (Vec::new(), len + CACHE_LINE / size_of::<T>());
    reals.try_reserve_exact(len).map_err(|_| Fault::Memory { bytes: len * size_of::<T>() })?;
    reals.resize(len, T::zero());
    Ok(reals)
}

fn aligned<T>(reals: &mut [T]) -> &mut [T] {
    let skipped = reals.as_ptr().align_offset(CACHE_LINE);
    &mut reals[skipped..]
}
