//! `cargo xtask fit`: judges the planner's choices by timing their rivals, and fits its weights to those timings.

mod options;
mod problem;
mod regret;
mod search;
mod timings;

use std::fs;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use clap::Parser;
use fourier::internal::{VectorSet, Weights};

use options::Options;
use regret::Regrets;
use timings::Timings;

/// So many of the worst choices are listed, for each set of timings.
const LISTED: usize = 5;

fn main() -> Result<()> {
    let Options { problems, seed, store, write } = Options::parse();
    let processor = store.as_deref().unwrap_or("here");
    ensure!(
        !processor.is_empty()
            && processor.chars().all(|it| it.is_ascii_alphanumeric() || it == '-'),
        "a processor's name has only letters, digits and hyphens"
    );
    let (mut all, seed) = (Timings::stored()?, seed.unwrap_or_else(|| fastrand::u32(..).into()));
    // SSE2 is a last resort, and is not worth bending the weights for.
    let sets = VectorSet::best().and_narrower().filter(|isa| isa.has_fma() && problems > 0);
    for isa in sets {
        eprintln!("Timing {problems} problems on {isa}, drawn by seed {seed}");
        let timings = Timings::measured(processor, isa, &problem::drawn(problems, seed))?;
        if store.is_some() {
            timings.store()?;
        }
        all.retain(|stored| stored.label() != timings.label());
        all.push(timings);
    }
    for timings in &all {
        let regrets = Regrets::of(timings, &Weights::FITTED)?;
        println!("{}: {regrets}", timings.label());
        for (ratio, problem, [chosen, best]) in regrets.each.iter().take(LISTED) {
            println!("  {ratio:.2} {}: {chosen}, for {best}", serde_json::to_string(problem)?);
        }
    }
    if write {
        let weights = search::fitted(&all, &Weights::FITTED)?;
        println!("With the new weights:");
        all.iter().try_for_each(|timings| {
            Regrets::of(timings, weights).map(|regrets| println!("{}: {regrets}", timings.label()))
        })?;
        let path = Path::new(env!("CARGO_MANIFEST_DIR"))
            .join("../../crates/fourier/src/plan/cost/weights.rs");
        fs::write(&path, rewritten(&fs::read_to_string(&path)?, weights)?)?;
    }
    Ok(())
}

/// The source of the fitted weights, with these in their place.
fn rewritten(source: &str, weights: &Weights) -> Result<String> {
    let mut pairs = search::values(&Weights::FITTED).into_iter().zip(search::values(weights));
    pairs.try_fold(source.into(), |source: String, ((name, old), (_, new))| {
        let (before, after) = source
            .split_once(&format!(" {name} = {old},"))
            .with_context(|| format!("the source no longer has {name} = {old}"))?;
        Ok(format!("{before} {name} = {new},{after}"))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_weights_suit_every_processor_whose_timings_are_stored() {
        let stored = Timings::stored().unwrap();
        assert!(!stored.is_empty());
        for timings in stored {
            let regrets = Regrets::of(&timings, &Weights::FITTED).unwrap();
            assert!(
                regrets.mean() < 1.04 && 10 * regrets.each.len() > 9 * timings.problems.len(),
                "{}: {regrets}",
                timings.label()
            );
        }
    }

    #[test]
    fn a_fit_mends_a_spoilt_weight_and_writes_just_what_changed() {
        let mut timings = Timings::stored().unwrap().remove(0);
        timings.problems = timings.problems.into_iter().step_by(8).collect();
        let spoilt = &*Box::leak(Box::new(Weights {
            tiles_start: 10 * Weights::FITTED.tiles_start,
            dense_product: 8 * Weights::FITTED.dense_product,
            ..Weights::FITTED
        }));
        let mended = search::fitted(std::slice::from_ref(&timings), spoilt).unwrap();
        let [before, after] =
            [spoilt, mended].map(|weights| Regrets::of(&timings, weights).unwrap().mean() - 1.0);
        assert!(after < 0.8 * before, "{before} became {after}");

        let source = include_str!("../../../crates/fourier/src/plan/cost/weights.rs");
        let written = rewritten(source, spoilt).unwrap();
        let changed = written.lines().zip(source.lines()).filter(|(new, old)| new != old);
        let names = changed.map(|(new, _)| new.split_whitespace().next().unwrap());
        assert_eq!(Vec::from_iter(names), ["tiles_start", "dense_product"]);
    }
}
