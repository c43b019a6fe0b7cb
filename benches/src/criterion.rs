//! The same suites, timed by criterion. Nothing is made or planned until criterion asks for a time.

use std::time::Duration;

use anyhow::{Error, Result, bail};
use criterion::Criterion;
use perf_cycles::profile::Profiler;
use reports::record::Outcome;
use suites::options::{Options, Precision};
use suites::{Case, Contender, Heat, Place, Work};

use crate::contenders::side;
use crate::jobs::Job;
use crate::race::admit;
use crate::visit::{GetReady, Visitor, visit};
use crate::{gpu, machine};

/// Hands each contender at each case to `criterion`.
pub fn run(options: &Options, mut criterion: Criterion) -> Result<()> {
    let (heats, isa) = (machine::heats(options)?, machine::isa(options.isa)?);
    if let Some(line) = gpu::absence() {
        eprintln!("{line}");
    }
    for heat in &heats {
        let mut group = criterion.benchmark_group(group(heat));
        if options.quick {
            let moment = Duration::from_millis(50);
            group.warm_up_time(moment).measurement_time(moment).sample_size(10).nresamples(2000);
        }
        for case in &heat.cases {
            let can_run = |who: &&Contender| heat.enters(**who, case) && who.excuse(case).is_none();
            for &contender in heat.contenders.iter().filter(can_run) {
                let (id, mut timer) = (id(heat, case, contender), None);
                group.bench_function(&id, |bencher| {
                    let timer = timer.get_or_insert_with(|| {
                        isa.cap(|| visit(case, heat.precision, Alone(contender)))
                    });
                    let timer = timer.as_mut().unwrap_or_else(|error| fail(&id, error));
                    bencher.iter_custom(|calls| {
                        isa.cap(|| timer(calls)).unwrap_or_else(|error| fail(&id, &error))
                    });
                });
            }
        }
        group.finish();
    }
    criterion.final_summary();
    Ok(())
}

/// Criterion can neither skip a function that it has begun nor take an error from one.
fn fail(id: &str, error: &Error) -> ! {
    eprintln!("\nerror: {id}: {error:#}");
    std::process::exit(1)
}

/// Such as `float/2^n`. A family's usual precision, and the GPU's usual timing, go without saying.
fn group(heat: &Heat) -> String {
    let precision = match (heat.suite, heat.precision) {
        ("algorithms", Precision::F32) | ("kl", Precision::F64) => None,
        (_, Precision::F32) => Some("float"),
        (_, Precision::F64) => Some("double"),
    };
    let timed = heat.timed.filter(|_| heat.timed != Place::Device.name());
    Vec::from_iter([precision, Some(heat.family), timed].into_iter().flatten()).join("/")
}

/// Such as `FFTW/1024`, or `K-L (1e7)/plain loop` where the case is the subject.
fn id(heat: &Heat, case: &Case, contender: Contender) -> String {
    let (name, label) = (contender.name(), heat.label(case));
    let name = name.trim_start_matches("ours ");
    let is_only_one_of_its_shape =
        heat.cases.iter().all(|its| its == case || its.shape != case.shape);
    match case.work {
        Work::Divergence(_)
            if matches!(contender, Contender::OurKl { parallel: false } | Contender::CudaKl) =>
        {
            label
        }
        Work::Divergence(_) => format!("{label}/{name}"),
        _ if case.rows == 1 || heat.is_drawn || heat.one_job() && is_only_one_of_its_shape => {
            format!("{name}/{label}")
        }
        _ => format!("{name}/{label} ({} rows)", case.rows),
    }
}

/// Checks one contender, and gives a function that times so many of its calls.
struct Alone(Contender);

impl Visitor for Alone {
    type Output = Box<dyn FnMut(u64) -> Result<Duration>>;

    fn visit<J: Job>(self, mut job: J, get_ready: GetReady<J>) -> Result<Self::Output> {
        let get_ready = |job: &mut J| get_ready(self.0, job);
        let mut runner = match admit(&mut job, side(self.0), get_ready, &Profiler::new())? {
            (_, Some(runner)) => runner,
            (Outcome::CannotRun(reason), None) => bail!("{reason}"),
            _ => bail!("its result is wrong"),
        };
        Ok(Box::new(move |calls| {
            Ok(Duration::from_secs_f64(runner.time(&mut job, calls)? * calls as f64))
        }))
    }
}
