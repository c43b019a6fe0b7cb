//! One run, from the options to the last line of the report.

use std::io::{Write, stdout};

use anyhow::{Result, bail};
use fourier::internal::Isa;
use perf_cycles::futhark::Document;
use perf_cycles::profile::{Profiler, Scope};
use reports::files::Folder;
use reports::profile;
use reports::record::{CaseRecord, Entrant, HeatRecord, NOT_ENTERED, Record, Unit};
use reports::recorder::Recorder;
use suites::options::{Interface, Options};
use suites::{Case, Contender, Heat};

use crate::contenders::{ours, side};
use crate::jobs::Job;
use crate::machine;
use crate::race::{Budget, race};
use crate::visit::{GetReady, Visitor, visit};

/// Races what the options ask for, prints the tables, and writes the record and its page.
pub fn run(mut options: Options) -> Result<()> {
    // Whatever can be refused is refused before the first case.
    let folder = Folder::new(options.out.as_deref())?;
    let baseline = options.baseline.as_ref().map(|name| folder.baseline(name)).transpose()?;
    let new_baseline =
        options.save_baseline.as_ref().map(|name| folder.baseline_path(name)).transpose()?;
    // Only the same draw can be compared with it.
    options.unasked_seed = baseline.as_ref().and_then(|it| it.seed).unwrap_or(options.unasked_seed);
    let (heats, isa) = (machine::heats(&options)?, machine::isa(options.isa)?);
    let commit = options.against.as_ref().map(|_| ours::earlier_commit()).transpose()?;
    let is_from_c = options.interface == Interface::C;
    let earlier = commit.as_ref().filter(|_| !is_from_c).map(|_| ours::earlier()).transpose()?;

    let record = Record {
        task: is_from_c.then(|| "c-bench".into()),
        seed: heats.iter().any(|heat| heat.suite == "drawn").then(|| options.drawn_seed()),
        ..Record::new(isa.cap(machine::setting))
    };
    let cases = heats.iter().map(|heat| heat.cases.len()).sum();
    let (mut recorder, profiler) = (Recorder::start(record, folder, cases)?, &Profiler::new());
    let budget = if options.quick { Budget::QUICK } else { Budget::FULL };
    for heat in &heats {
        let cases = heat.cases.iter().map(|case| (heat.label(case), case));
        recorder.heat(empty_record(heat, commit.as_deref()), cases, |label, case| {
            let preparing = profiler.scope("input and right answer");
            let visitor = InTurns { heat, case, label, budget, profiler, preparing };
            capped(isa, earlier, || visit(case, heat.precision, visitor))
        })?;
    }

    let mut profile = None;
    if options.profile {
        let (events, mut json) = (profiler.take(), Vec::new());
        writeln!(stdout(), "The benchmark's own phases: {}", profile::table(&events))?;
        Document::Report(events).write(&mut json)?;
        profile = Some(("Profile", recorder.add("profile.json", &json)?));
    }
    recorder.finish(options.baseline.as_deref().zip(baseline.as_ref()), new_baseline, profile)
}

/// Holds our code to an instruction set. That of an earlier commit has a cap of its own.
fn capped<R>(isa: Isa, earlier: Option<&entry::Entries>, work: impl FnOnce() -> R) -> R {
    let Some(earlier) = earlier else { return isa.cap(work) };
    let (mut work, mut result) = (Some(work), None);
    (earlier.cap)(isa.vector_bytes(), &mut || result = work.take().map(|work| isa.cap(work)));
    result.expect("a cap runs its work")
}

fn empty_record(heat: &Heat, commit: Option<&str>) -> HeatRecord {
    let entrant = |&contender: &Contender| match (contender, commit) {
        (Contender::Earlier(_), Some(commit)) => Entrant::earlier(commit),
        _ => Entrant::new(contender.name(), side(contender)),
    };
    HeatRecord {
        suite: heat.suite.into(),
        precision: heat.precision.to_string(),
        timed: heat.timed.map(String::from),
        unit: if heat.per_call { Unit::MicrosecondsPerCall } else { Unit::NanosecondsPerPoint },
        one_job: heat.one_job(),
        drawn: heat.is_drawn,
        contenders: heat.contenders.iter().map(entrant).collect(),
        cases: Vec::new(),
    }
}

/// Races a heat's contenders at one case.
struct InTurns<'a> {
    heat: &'a Heat,
    case: &'a Case,
    label: String,
    budget: Budget,
    profiler: &'a Profiler,
    /// Ends once the job is made.
    preparing: Scope<'a>,
}

impl Visitor for InTurns<'_> {
    type Output = CaseRecord;

    fn visit<J: Job>(self, mut job: J, get_ready: GetReady<J>) -> Result<CaseRecord> {
        let Self { heat, case, label, budget, profiler, preparing } = self;
        drop(preparing);
        let sides = heat.contenders.iter().map(|&contender| (contender, side(contender)));
        let get_ready = |contender: Contender, job: &mut J| match contender.excuse(case) {
            _ if !heat.enters(contender, case) => bail!(NOT_ENTERED),
            Some(excuse) => bail!(excuse),
            None => get_ready(contender, job),
        };
        let (floor, outcomes) = race(&mut job, sides, get_ready, budget, profiler)?;
        let shape = case.shape.iter().map(|&side| side as u64).collect();
        Ok(CaseRecord { label, shape, rows: case.rows as u64, floor, outcomes })
    }
}
