//! The name of the best plan for each problem that has been planned, and the wisdom that is kept for FFTW.
//!
//! A name only chooses among the engine's own plans, so no text can make a transform wrong. FFTW's wisdom is of no use
//! to us, but programs read a file, plan, and write it back, and that must not lose what FFTW had put there.

mod stages;
mod text;

use std::collections::BTreeSet;
use std::sync::Arc;

use rpds::RedBlackTreeMapSync;

pub use text::{Found, Source};

/// It stands for the name of a plan that was not timed.
pub const ESTIMATED: &str = "estimated";

/// A clone shares nearly everything with its original, so each change can be made to one.
#[derive(Clone, Default)]
pub struct Wisdom {
    names: RedBlackTreeMapSync<String, String>,
    /// One for each build of FFTW, with the latest import last.
    fftw: Vec<Arc<FftwWisdom>>,
}

/// What one build of FFTW exported. Any other refuses it whole, so entries under two headings are never mixed.
#[derive(Clone)]
pub struct FftwWisdom {
    heading: String,
    entries: BTreeSet<String>,
}

impl Wisdom {
    pub fn find(&self, problem: &str) -> Option<&str> {
        self.names.get(problem).map(String::as_str)
    }

    /// An estimate never displaces what was timed.
    pub fn learn(&mut self, problem: &str, name: &str) {
        if name != ESTIMATED || !self.names.contains_key(problem) {
            self.names.insert_mut(problem.into(), name.into());
        }
    }

    pub fn import(&mut self, found: &Found) {
        found.ours.iter().flatten().for_each(|[problem, name]| self.learn(problem, name));
        if let Some(mut new) = found.fftw.clone() {
            if let Some(old) = self.fftw.iter().position(|old| old.heading == new.heading) {
                new.entries.extend(self.fftw.remove(old).entries.iter().cloned());
            }
            self.fftw.push(Arc::new(new));
        }
    }

    /// FFTW reads only the first block of a text. That goes to the build that had the text which this
    /// replaces, or else to the one that was imported last.
    fn for_fftw(&self, replaced: &Found) -> Option<&FftwWisdom> {
        let heading = replaced.fftw.as_ref().map(|fftw| &fftw.heading);
        let same = self.fftw.iter().find(|fftw| Some(&fftw.heading) == heading);
        same.or(self.fftw.last()).map(Arc::as_ref)
    }

    pub fn has_several_fftws(&self) -> bool {
        self.fftw.len() > 1
    }
}
