//! A drawn case as words, which the verdict prints and `--case` reads.
//!
//! The first names the work and the second gives its size, as in `real 480x640 channels=3 inverse`.

use std::fmt;
use std::str::FromStr;

use crate::case::sides;
use crate::{Call, Case, Cosine, Kind, Logits, Measure, Pace, Work};

const TRANSFORMS: [(&str, Kind); 5] = [
    ("complex", Kind::Complex),
    ("real", Kind::Real),
    ("dct2", Kind::Cosine(Cosine::Two)),
    ("dct3", Kind::Cosine(Cosine::Three)),
    ("dct4", Kind::Cosine(Cosine::Four)),
];

const MEASURES: [(&str, Measure); 6] = [
    ("kl", Measure::Kl),
    ("scaled-kl", Measure::ScaledKl),
    ("entropy", Measure::ScaledEntropy),
    ("js", Measure::Js),
    ("logits", Measure::Logits(Logits::Independent)),
    ("js-pairs", Measure::Pairs),
];

fn name<T: PartialEq>(names: &[(&'static str, T)], value: T) -> &'static str {
    names.iter().find(|(_, known)| *known == value).map_or("unnamed", |(name, _)| name)
}

fn named<T: Copy>(names: &[(&str, T)], name: &str) -> Option<T> {
    names.iter().find(|(known, _)| *known == name).map(|&(_, value)| value)
}

impl fmt::Display for Case {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (size, call) = (sides(&self.shape[..self.rank()]), self.call());
        let mut words = vec![match self.work {
            Work::Transform(call) | Work::FirstResult(call) => {
                format!("{} {size}", name(&TRANSFORMS, call.kind))
            }
            Work::Frames { hop, .. } => format!("frames {size} hop={hop}"),
            Work::Resampling { to } => format!("resample {size} to={to}"),
            Work::Convolution(pace) => format!("convolve {} taps={size}", pace.samples()),
            Work::ArrayConvolution { .. } => {
                format!("convolve {} taps={size}", sides(&self.array()))
            }
            Work::Divergence(measure) => format!("{} {size}", name(&MEASURES, measure)),
        }];
        let Call { inverse, in_place, offset, channels, padding, .. } =
            call.unwrap_or(Call::COMPLEX);
        let options = [
            (self.rows > 1, format!("rows={}", self.rows)),
            (channels, format!("channels={}", self.shape[self.shape.len() - 1])),
            (padding > 0, format!("padding={padding}")),
            (inverse, "inverse".into()),
            (in_place, "in-place".into()),
            (offset > 0, "unaligned".into()),
            (self.columns, "columns".into()),
            (matches!(self.work, Work::Frames { power: true, .. }), "power".into()),
            (matches!(self.work, Work::Convolution(pace) if pace.is_kept()), "kept".into()),
            (matches!(self.work, Work::Convolution(pace) if pace.parts() == 2), "complex".into()),
        ];
        words.extend(options.into_iter().filter_map(|(has, word)| has.then_some(word)));
        words.extend(self.keywords.given().map(|(name, value)| format!("{name}={value}")));
        f.pad(&words.join(" "))
    }
}

/// The words after the size, each as a name and any value. What is understood is taken out.
struct Words<'a>(Vec<(&'a str, Option<&'a str>)>);

impl Words<'_> {
    fn has(&mut self, name: &str) -> bool {
        let at = self.0.iter().position(|&word| word == (name, None));
        at.map(|at| self.0.remove(at)).is_some()
    }

    /// The value of this name, which must have so many sides.
    fn sides(&mut self, name: &str, rank: usize) -> Result<Option<Vec<usize>>, String> {
        let at = self.0.iter().position(|&(word, value)| word == name && value.is_some());
        let Some((_, Some(text))) = at.map(|at| self.0.remove(at)) else { return Ok(None) };
        shape(text, rank..=rank).map(Some)
    }

    fn number(&mut self, name: &str) -> Result<Option<usize>, String> {
        Ok(self.sides(name, 1)?.map(|sides| sides[0]))
    }
}

fn shape(text: &str, ranks: std::ops::RangeInclusive<usize>) -> Result<Vec<usize>, String> {
    let side = |side: &str| side.parse().ok().filter(|&side| side > 0);
    let Some(shape) = text.split('x').map(side).collect::<Option<Vec<_>>>() else {
        return Err(format!("{text:?} is not a size such as 1000 or 480x640"));
    };
    match ranks.contains(&shape.len()) {
        true => Ok(shape),
        false => Err(format!("{text:?} has too many or too few sides")),
    }
}

impl FromStr for Case {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let mut words = text.split_whitespace();
        let (Some(work), Some(size)) = (words.next(), words.next()) else {
            return Err("expected the work and its size, such as 'real 13'".into());
        };
        let split = |word| str::split_once(word, '=').map_or((word, None), |(a, b)| (a, Some(b)));
        let words = &mut Words(words.map(split).collect());
        let lacks = |name| format!("{work} needs {name}=");

        let mut case = if let Some(kind) = named(&TRANSFORMS, work) {
            transform(kind, shape(size, 1..=3)?, words)?
        } else if let Some(measure) = named(&MEASURES, work) {
            let columns =
                !matches!(measure, Measure::Logits(_) | Measure::Pairs) && words.has("columns");
            Self { columns, ..Self::new(Work::Divergence(measure), &shape(size, 1..=1)?, 1) }
        } else if work == "frames" {
            let hop = words.number("hop")?.ok_or_else(|| lacks("hop"))?;
            Self::new(Work::Frames { hop, power: words.has("power") }, &shape(size, 1..=1)?, 1)
        } else if work == "resample" {
            let to = words.number("to")?.ok_or_else(|| lacks("to"))?;
            Self::new(Work::Resampling { to }, &shape(size, 1..=1)?, 1)
        } else if work == "convolve" {
            let signal = shape(size, 1..=3)?;
            convolution(
                &signal,
                &words.sides("taps", signal.len())?.ok_or_else(|| lacks("taps"))?,
                words,
            )?
        } else {
            let names = TRANSFORMS.map(|(name, _)| name).into_iter().chain(MEASURES.map(|it| it.0));
            let names = Vec::from_iter(names.chain(["frames", "resample", "convolve"])).join(", ");
            return Err(format!("the work is one of {names}"));
        };
        if work != "convolve" {
            case.rows = words.number("rows")?.unwrap_or(1);
        }
        for &(name, value) in &words.0 {
            let keywords = value.and_then(|value| case.keywords.clone().with(&case, name, value));
            let word = value.map_or(name.into(), |value| format!("{name}={value}"));
            case.keywords = keywords.ok_or_else(|| format!("this call cannot take {word:?}"))?;
        }
        Ok(case)
    }
}

fn transform(kind: Kind, mut shape: Vec<usize>, words: &mut Words<'_>) -> Result<Case, String> {
    let (channels, padding) = (words.number("channels")?, words.number("padding")?);
    let call = Call {
        kind,
        inverse: !matches!(kind, Kind::Cosine(_)) && words.has("inverse"),
        in_place: words.has("in-place"),
        offset: if words.has("unaligned") { Call::UNALIGNED } else { 0 },
        channels: channels.is_some(),
        padding: padding.unwrap_or(0),
    };
    let layouts = [call.channels, padding.is_some(), call.is_real() && call.in_place];
    if layouts.into_iter().filter(|&has| has).count() > 1 {
        return Err("channels, padding and reals in place exclude one another".into());
    }
    shape.extend(channels);
    Ok(Case::new(Work::Transform(call), &shape, 1))
}

fn convolution(signal: &[usize], taps: &[usize], words: &mut Words<'_>) -> Result<Case, String> {
    if signal.iter().zip(taps).any(|(side, taps)| taps > side) {
        return Err("the kernel must be no larger than the signal".into());
    }
    let mut sides = [1; 3];
    sides[..signal.len()].copy_from_slice(signal);
    let work = match *signal {
        [samples] if words.has("kept") => {
            Work::Convolution(Pace::Kept { samples, is_complex: words.has("complex") })
        }
        [samples] => Work::Convolution(Pace::Whole(samples)),
        _ => Work::ArrayConvolution { sides },
    };
    Ok(Case::new(work, taps, 1))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn words_come_in_any_order_and_none_is_ignored() {
        let case: Case = " real 4x6  inverse rows=2 channels=3".parse().unwrap();
        let call = Call { inverse: true, channels: true, ..Call::REAL };
        assert_eq!(case, Case::new(Work::Transform(call), &[4, 6, 3], 2));
        assert_eq!(case.to_string(), "real 4x6 rows=2 channels=3 inverse");

        for (text, cause) in [
            ("real", "the work and its size"),
            ("fft 8", "one of complex, real"),
            ("real 0", "\"0\" is not a size"),
            ("frames 8x8 hop=2", "too many or too few sides"),
            ("frames 8", "frames needs hop="),
            ("dct2 8 inverse", "cannot take \"inverse\""),
            ("real 8 rows=2 rows=3", "cannot take \"rows=3\""),
            ("real 8 mode=same", "cannot take \"mode=same\""),
            ("real 8 in-place padding=1", "exclude one another"),
            ("convolve 8 taps=9", "no larger than the signal"),
            ("convolve 8 taps=2 rows=2", "cannot take \"rows=2\""),
        ] {
            let error = text.parse::<Case>().unwrap_err();
            assert!(error.contains(cause), "{text}: {error}");
        }
    }
}
