//! What the options make of the suites.

use std::collections::BTreeSet;

use anyhow::{Result, ensure};
use clap::ValueEnum;

use crate::cpu::{custom, suite};
use crate::limits::check_lengths;
use crate::options::{Interface, Options, Precision, SuiteName, is_in_name};
use crate::{Case, Contender, Heat, OURS, Work, drawn, gpu};

/// The heats that the options ask for, whether or not this machine has their contenders.
pub fn select(options: &Options) -> Result<Vec<Heat>> {
    let mut heats = if !options.case.is_empty() {
        drawn::chosen(options)?
    } else if options.suites.is_empty() && !options.len.is_empty() {
        custom()
    } else {
        let named = SuiteName::value_variants().iter().filter(|&&name| options.runs(name));
        named.flat_map(|&name| suite(name, options)).collect()
    };
    match options.interface {
        Interface::Rust => heats.extend(gpu::counterparts(&heats)),
        Interface::C => keep_for_c(&mut heats)?,
        Interface::Python => {}
    }
    heats.retain(|heat| options.precision.is_none_or(|only| only == heat.precision));
    keep_contenders(&mut heats, options)?;
    for heat in &mut heats {
        if options.against.is_some() && heat.suite != "algorithms" {
            heat.contenders.extend(heat.contenders[0].entry().map(Contender::Earlier));
        }
        // `drawn` is the verdict, and a run of every suite has the others only to explain it.
        let is_sampled = options.quick || options.suites.is_empty() && !options.criterion;
        if is_sampled && options.len.is_empty() && !heat.is_drawn {
            heat.cases = sample(&heat.cases);
        }
        for case in heat.cases.iter_mut().filter(|case| case.has_rows()) {
            case.rows = options.rows.map_or(case.rows, usize::from);
        }
        if !options.len.is_empty() {
            heat.cases = at_lengths(&heat.cases, options);
        }
        heat.cases.iter().try_for_each(check_lengths)?;
    }
    Ok(heats)
}

/// Keeps the transforms on one thread, and puts the C library before the crate that it calls.
fn keep_for_c(heats: &mut Vec<Heat>) -> Result<()> {
    heats.retain(|heat| {
        let are_transforms = heat.cases.iter().all(|case| matches!(case.work, Work::Transform(_)));
        are_transforms && heat.contenders[0] == OURS && heat.suite != "algorithms"
    });
    ensure!(!heats.is_empty(), "the C library has only transforms, and this race has none");
    for heat in heats {
        heat.contenders.retain(|&contender| contender == OURS || !contender.is_ours());
        heat.contenders.insert(0, Contender::OurC);
    }
    Ok(())
}

fn keep_contenders(heats: &mut Vec<Heat>, options: &Options) -> Result<()> {
    let entered = heats.iter().flat_map(|heat| &heat.contenders);
    let names = Vec::from_iter(BTreeSet::from_iter(entered.map(|contender| contender.name())));
    for word in &options.contender {
        let found = names.iter().any(|name| is_in_name(word, name));
        ensure!(found, "no contender's name contains {word:?}; this race has {}", names.join(", "));
    }
    for heat in heats.iter_mut() {
        let lacks_precision =
            |contender| contender == Contender::TfheFft && heat.precision == Precision::F32;
        heat.contenders
            .retain(|&contender| options.wants(&contender.name()) && !lacks_precision(contender));
    }
    heats.retain(|heat| !heat.contenders.is_empty());
    ensure!(!heats.is_empty(), "none of those contenders races in this precision");
    Ok(())
}

/// Each kind of case once, at each of the user's lengths.
fn at_lengths(cases: &[Case], options: &Options) -> Vec<Case> {
    let mut resized = Vec::new();
    for len in &options.len {
        for case in cases {
            let (mut case, rank) = (case.clone(), case.rank());
            case.shape[..rank].fill(len.get());
            if !resized.contains(&case) {
                resized.push(case);
            }
        }
    }
    resized
}

/// Beyond this size, FFTW takes seconds to plan.
const SAMPLED_SIZE: usize = 1 << 16;
const SAMPLED_CASES: usize = 6;

/// The cases for `--quick`, and for a run of every suite.
fn sample(cases: &[Case]) -> Vec<Case> {
    if let Work::Divergence(_) = cases[0].work {
        // Divergences are long, so they get fewer cases and fewer rows.
        let kept = cases.iter().filter(|case| case.work == cases[0].work || case.has_rows());
        return kept.map(|case| Case { rows: case.rows.min(8), ..case.clone() }).collect();
    }
    let limit = SAMPLED_SIZE.max(cases[0].size());
    let small = Vec::from_iter(cases.iter().filter(|case| case.size() <= limit));
    // An odd step meets odd and even lengths alike.
    let step = small.len().div_ceil(SAMPLED_CASES) | 1;
    small.into_iter().step_by(step).cloned().collect()
}

#[cfg(test)]
mod tests {
    use clap::Parser;

    use super::*;

    fn selected(words: &str, interface: Interface) -> Vec<Heat> {
        select(&Options { interface, ..Options::parse_from(words.split(' ')) }).unwrap()
    }

    #[test]
    fn no_case_is_raced_twice() {
        let heats = selected("bench rows real --len 16,16 --rows 3", Interface::Rust);
        assert!(heats.iter().all(|heat| heat.cases.len() == 1));
    }

    #[test]
    fn a_run_of_every_suite_leads_with_all_of_drawn_and_samples_the_rest() {
        let [all, alone] = ["bench --seed 7", "bench drawn --seed 7"]
            .map(|words| selected(words, Interface::Rust));
        let (first, rest) = all.split_at(alone.len());
        assert!(first.iter().zip(&alone).all(|(a, b)| a.is_drawn && a.cases == b.cases));
        assert!(rest.iter().all(|heat| !heat.is_drawn && heat.cases.len() <= SAMPLED_CASES));
        assert_eq!(selected("bench any", Interface::Rust)[0].cases.len(), 65);
    }

    #[test]
    fn a_quick_run_has_the_verdict_and_one_suite_unless_others_are_named() {
        let suites = |words| {
            BTreeSet::from_iter(selected(words, Interface::Rust).iter().map(|heat| heat.suite))
        };
        assert_eq!(
            [suites("bench --quick"), suites("bench real --quick")],
            [["drawn", "pow2"].into(), ["real"].into()]
        );
    }

    #[test]
    fn each_run_draws_anew_unless_it_has_a_seed() {
        let cases = |words| selected(words, Interface::Rust).remove(0).cases;
        assert_ne!(cases("bench"), cases("bench"));
        assert_eq!(cases("bench --seed 5"), cases("bench --seed 5"));
        assert_eq!(cases("bench everyday"), cases("bench everyday --seed 1"));
    }

    #[test]
    fn every_interface_gets_the_same_draws() {
        let cases = |interface| {
            let heats = selected("bench drawn --seed 3", interface).into_iter();
            Vec::from_iter(heats.flat_map(|heat| heat.cases))
        };
        let [rust, c, python] = [Interface::Rust, Interface::C, Interface::Python].map(cases);
        assert!(rust.iter().filter(|case| case.call().is_some()).eq(&c));
        let plain = |case: &Case| Case { keywords: Default::default(), ..case.clone() };
        let in_python = rust.iter().filter_map(|case| match case.work {
            Work::Convolution(pace) if pace.is_kept() => None,
            Work::Frames { hop, .. } => {
                Some(Case { work: Work::Frames { hop, power: false }, ..case.clone() })
            }
            _ => Some(case.clone()),
        });
        assert!(python != rust && python.iter().map(plain).eq(in_python));
    }

    #[test]
    fn another_commit_joins_each_heat_of_our_default_code() {
        for heat in selected("bench --against HEAD", Interface::Rust) {
            let has_it = matches!(heat.contenders.last(), Some(Contender::Earlier(_)));
            let is_on_cpu = heat.cases[0].place == crate::Place::Cpu;
            assert_eq!(has_it, is_on_cpu && heat.suite != "algorithms", "{heat:?}");
        }
    }
}
