//! Races `fourier-mpi` against FFTW-MPI. `cargo xtask mpi-bench` starts it on each rank.
//!
//! Every rank runs every case, in step, and the first keeps the record.

mod fftw;
mod job;

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Context, Result, ensure};
use bytemuck::{cast_slice, cast_slice_mut};
use clap::Parser;
use fourier_mpi::fourier::internal::{Aligned, Isa};
use fourier_mpi::mpi::collective::SystemOperation;
use fourier_mpi::mpi::topology::SimpleCommunicator;
use fourier_mpi::mpi::traits::{Communicator, CommunicatorCollectives};
use fourier_mpi::{Block, Error, Fft, Float, Norm, RealFft, mpi};
use fourier_testkit::{error_bound, unit_roundoff};
use perf_cycles::turns;
use reports::files::Folder;
use reports::record::{
    CaseRecord, Entrant, HeatRecord, Outcome, Record, Setting, Side, Timing, Unit,
};
use reports::recorder::Recorder;

use job::{Case, Job};

const SHAPES: [[usize; 3]; 3] = [[128; 3], [256; 3], [192, 200, 216]];
const ROUNDS: usize = 15;
const CONTENDERS: [(&str, Side); 2] = [("ours", Side::Ours), ("FFTW-MPI", Side::Peer)];

#[derive(Parser)]
struct Options {
    #[arg(long)]
    out: PathBuf,
}

fn main() -> ExitCode {
    let Some(universe) = mpi::initialize() else { return ExitCode::FAILURE };
    let world = universe.world();
    if reports::exit_code(run(&world, &Options::parse())) == ExitCode::FAILURE {
        // The other ranks may be waiting for this one.
        world.abort(1);
    }
    ExitCode::SUCCESS
}

fn run(world: &SimpleCommunicator, options: &Options) -> Result<()> {
    let ranks = world.size() as usize;
    ensure!(
        SHAPES.iter().all(|shape| shape[..2].iter().all(|len| len.is_multiple_of(ranks))),
        "the race needs 1, 2, 4 or 8 ranks, so that both libraries have the same blocks"
    );
    let kinds = [(false, false), (false, true), (true, false), (true, true)];
    let cases =
        SHAPES.map(|shape| kinds.map(|(is_real, inverse)| Case { shape, is_real, inverse }));
    let cases = cases.as_flattened();
    let races = [("f32", race::<f32> as fn(&_, _) -> _), ("f64", race::<f64>)];
    if world.rank() > 0 {
        let every = |(_, race): (_, fn(&_, _) -> Result<_>)| {
            cases.iter().try_for_each(|&case| race(world, case).map(drop))
        };
        return races.into_iter().try_for_each(every);
    }

    let mut setting = Setting::here(1, format!("{}, on {ranks} ranks", Isa::best()));
    let mpi = mpi::environment::library_version()?;
    let mpi = mpi.split([',', '\n']).next().context("MPI has no name")?;
    setting.libraries.extend([("FFTW-MPI".into(), fftw::version()), ("MPI".into(), mpi.into())]);
    let record = Record { task: Some("mpi-bench".into()), ..Record::new(setting) };
    let mut recorder = Recorder::start(record, Folder::new(Some(&options.out))?, 2 * cases.len())?;
    for (precision, race) in races {
        let heat = HeatRecord {
            suite: "mpi".into(),
            precision: precision.into(),
            timed: Some(format!("on {ranks} ranks")),
            unit: Unit::NanosecondsPerPoint,
            one_job: false,
            drawn: false,
            contenders: CONTENDERS.map(|(name, side)| Entrant::new(name, side)).into(),
            cases: Vec::new(),
        };
        recorder.heat(heat, cases.iter().map(|&case| (case.label(), case)), |_, case| {
            race(world, case)
        })?;
    }
    recorder.finish(None, None, None)
}

/// Our transform, with its blocks of the signal and of the spectrum.
type Ours<'a, T> = (Box<dyn Fn(&[T], &mut [T]) -> Result<(), Error> + 'a>, [Block; 2]);

fn ours<T: Float>(world: &SimpleCommunicator, case: Case) -> Result<Ours<'_, T>> {
    macro_rules! plan {
        ($type:ident) => {{
            let fft = $type::<T>::new(world, &case.shape)?.with_norm(Norm::None);
            let blocks = [fft.input_block().clone(), fft.output_block().clone()];
            let run = move |from: &[T], to: &mut [T]| match case.inverse {
                false => fft.forward_into(cast_slice(from), cast_slice_mut(to)),
                true => fft.inverse_into(cast_slice(from), cast_slice_mut(to)),
            };
            (Box::new(run), blocks)
        }};
    }
    Ok(if case.is_real { plan!(RealFft) } else { plan!(Fft) })
}

fn race<T: Float>(world: &SimpleCommunicator, case: Case) -> Result<CaseRecord> {
    let (our_planning, ours) = slowest(world, || ours::<T>(world, case));
    let (their_planning, theirs) = slowest(world, || fftw::Plan::<T>::new(world, case));
    let ((ours, blocks), mut theirs) = (ours?, theirs?);
    let job = Job::<T>::new(case, blocks.each_ref());

    // Where each of our rows lies in FFTW's arrays, which pad real rows and swap the spectrum's first two axes.
    let ([x, _, z], stride, own_y) = (case.shape, 2 * case.bins(), blocks[1].ranges()[1].len());
    let (row_lens, from) =
        ([if case.is_real { z } else { stride }, stride], usize::from(case.inverse));
    let place = |side: usize, row: usize| {
        let start = stride * if side == 0 { row } else { row % own_y * x + row / own_y };
        start..start + row_lens[side]
    };
    let (mut input, mut output) =
        (Aligned::zeros(job.input.len())?, Aligned::zeros(job.exact.len())?);

    // Each turn starts by writing its input afresh. The last entrant is the floor.
    let mut turn = |index: usize, is_checked: bool| -> Result<_> {
        if index == 1 {
            for (row, reals) in job.input.chunks(row_lens[from]).enumerate() {
                theirs.arrays[0][place(from, row)].copy_from_slice(reals);
            }
            let (seconds, ()) = slowest(world, || theirs.run());
            let rows = (0..x * own_y).flat_map(|row| &theirs.arrays[1][place(1 - from, row)]);
            return Ok((seconds, if is_checked { job.squares(rows) } else { [0.0; 2] }));
        }
        input.copy_from_slice(&job.input);
        let len = input.len().min(output.len());
        let (seconds, result) = slowest(world, || match index {
            0 => ours(&input, &mut output),
            _ => {
                output[..len].copy_from_slice(&input[..len]);
                Ok(())
            }
        });
        Ok(result
            .map(|()| (seconds, if is_checked { job.squares(output.iter()) } else { [0.0; 2] }))?)
    };
    let checks = [turn(0, true)?, turn(1, true)?];
    let mut entrants =
        [(); 3].map(|()| turns::Entrant { calls: 1, is_slow: true, rounds: Vec::new() });
    for _ in 0..ROUNDS {
        turns::round(&mut entrants, |index, _| turn(index, false).map(|(seconds, _)| seconds))?;
    }

    let outcome = |index: usize| {
        let ((first, squares), mut sums) = (checks[index], [0.0_f64; 2]);
        world.all_reduce_into(&squares[..], &mut sums[..], SystemOperation::sum());
        let (unit, planning) =
            (unit_roundoff::<T>(), [our_planning, their_planning][index] + first);
        let bound = CONTENDERS[index].1.bound(3.0 * error_bound::<T>(case.points(), false), unit);
        match (sums[0] / sums[1]).sqrt() / unit {
            error if error * unit <= bound => {
                Outcome::Timed(Timing { rounds: entrants[index].rounds.clone(), planning, error })
            }
            error => Outcome::Wrong(error.is_finite().then_some(error)),
        }
    };
    Ok(CaseRecord {
        label: case.label(),
        shape: case.shape.map(|side| side as u64).into(),
        rows: 1,
        outcomes: vec![outcome(0), outcome(1)],
        floor: entrants[2].rounds.clone(),
    })
}

/// The seconds until the last rank is done.
fn slowest<X>(world: &SimpleCommunicator, work: impl FnOnce() -> X) -> (f64, X) {
    world.barrier();
    let ((cycles, result), mut seconds) = (perf_cycles::tick_action(work), 0.0);
    world.all_reduce_into(
        &cycles.to_duration().as_secs_f64(),
        &mut seconds,
        SystemOperation::max(),
    );
    (seconds, result)
}
