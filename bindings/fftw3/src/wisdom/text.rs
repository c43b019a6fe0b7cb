//! Wisdom as text: a block in round brackets for FFTW's, if there is any, and then one for ours.
//!
//! ```text
//! (fftw-3.3.10 fftw_wisdom #x458a31c8 #x92381c4c #x4f974889 #xcd46f97e
//!   (fftw_codelet_n1_4 0 #x11bdd #x11bdd #x0 #x18632cdd #x116e2500 #x5371f9bb #x1d9863fa)
//! )
//! (fourier-wisdom 1 double
//!   1,complex:512 alone[one-tile[avx2,in-order[8x16],4]]
//! )
//! ```

use super::{FftwWisdom, Wisdom};
use crate::planner::Precision;

const HEADING: [&str; 2] = ["fourier-wisdom", "1"];
const MOST_BYTES: usize = 64 << 20;
const BYTE_ORDER_MARK: &[u8] = "\u{feff}".as_bytes();

#[derive(Clone, Copy, PartialEq)]
pub enum Source {
    /// A named file or a string, which has nothing but wisdom.
    Whole,
    /// A stream or a callback, which may go on with the caller's other data.
    Stream,
}

/// What a text has for one precision. A block with any fault counts for nothing.
#[derive(Default)]
pub struct Found {
    pub(super) fftw: Option<FftwWisdom>,
    /// Each problem, with its plan's name.
    pub(super) ours: Option<Vec<[String; 2]>>,
}

impl Found {
    /// Takes no byte past the bracket that ends ours or, from a stream, FFTW's.
    pub fn read<T: Precision>(bytes: impl Iterator<Item = u8>, source: Source) -> Self {
        let mut bytes = bytes.take(MOST_BYTES).take_while(|&byte| byte != 0);
        let mut found = Self::default();
        while let Some(block) = take_block(&mut bytes) {
            let words = Vec::from_iter(block.split_ascii_whitespace());
            match words.strip_prefix(&HEADING) {
                Some([precision, entries @ ..]) if *precision == T::NAME => {
                    found.ours = our_entries(entries);
                    break;
                }
                // In a stream with both precisions, the import of the other one may have left this unread.
                Some(_) => {}
                None => {
                    found.fftw = found.fftw.or_else(|| FftwWisdom::parse::<T>(&block));
                    if source == Source::Stream {
                        break;
                    }
                }
            }
        }
        found
    }

    pub fn has_ours(&self) -> bool {
        self.ours.is_some()
    }
}

/// What is inside the round brackets that come next.
fn take_block(bytes: &mut impl Iterator<Item = u8>) -> Option<String> {
    let first =
        bytes.find(|byte| !byte.is_ascii_whitespace() && !BYTE_ORDER_MARK.contains(byte))?;
    (first == b'(').then_some(())?;
    let (mut text, mut is_in_entry) = (Vec::new(), false);
    loop {
        let byte = bytes.next()?;
        match (byte, is_in_entry) {
            (b')', false) => return String::from_utf8(text).ok(),
            (b'(', true) => return None,
            (b'(' | b')', _) => is_in_entry = !is_in_entry,
            _ => {}
        }
        text.push(byte);
    }
}

fn our_entries(words: &[&str]) -> Option<Vec<[String; 2]>> {
    let (entries, []) = words.as_chunks() else { return None };
    let is_made_of = |word: &str, marks: &str| {
        word.chars().all(|letter| letter.is_ascii_alphanumeric() || marks.contains(letter))
    };
    let is_sound = |&[problem, name]: &[&str; 2]| {
        problem.contains(':') && is_made_of(problem, ",:-") && is_made_of(name, ".,+-[]")
    };
    entries
        .iter()
        .all(is_sound)
        .then(|| entries.iter().map(|entry| entry.map(String::from)).collect())
}

impl FftwWisdom {
    /// One bad entry would make FFTW refuse all those that it was exported with, so their form is checked.
    fn parse<T: Precision>(block: &str) -> Option<Self> {
        let mut parts = block.split('(');
        let heading = line(parts.next()?, |version, precision| {
            version.starts_with("fftw-") && precision == T::FFTW_NAME
        })?;
        let entry = |part: &str| {
            line(part.trim_end().strip_suffix(')')?, |_solver, index| index.parse::<u32>().is_ok())
        };
        Some(Self { heading, entries: parts.map(entry).collect::<Option<_>>()? })
    }
}

/// The same with single spaces, if it is two good words and then hexadecimal numbers.
fn line(text: &str, are_good: impl Fn(&str, &str) -> bool) -> Option<String> {
    let words = Vec::from_iter(text.split_ascii_whitespace());
    let [first, second, numbers @ ..] = &words[..] else { return None };
    let is_number = |word: &&str| {
        word.strip_prefix("#x").is_some_and(|digits| u64::from_str_radix(digits, 16).is_ok())
    };
    (are_good(first, second) && numbers.iter().all(is_number)).then(|| words.join(" "))
}

impl Wisdom {
    /// `replaced` is what the text will be written over, as far as that is known.
    pub fn text<T: Precision>(&self, replaced: &Found) -> String {
        let mut text = String::new();
        if let Some(FftwWisdom { heading, entries }) = self.for_fftw(replaced) {
            push_block(&mut text, heading, entries.iter().map(|entry| format!("({entry})")));
        }
        let entries = self.names.iter().map(|(problem, name)| format!("{problem} {name}"));
        push_block(&mut text, &format!("{} {}", HEADING.join(" "), T::NAME), entries);
        text
    }
}

fn push_block(text: &mut String, heading: &str, entries: impl Iterator<Item = String>) {
    text.extend(["(", heading, "\n"]);
    entries.for_each(|entry| text.extend(["  ", &entry, "\n"]));
    text.push_str(")\n");
}
