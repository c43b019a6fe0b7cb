//! What a call from Python has besides: its keywords, its dtype and its memory order.

use crate::dealer::Dealer;
use crate::{Case, Measure, Work};

/// Each keyword, and the values that it takes. `bindings/python/race` says what they mean.
const KEYWORDS: [(&str, &[&str]); 6] = [
    ("norm", &["ortho", "forward"]),
    ("n", &["given", "padded", "cut"]),
    ("axis", &["0"]),
    ("mode", &["same", "valid"]),
    ("dtype", &["int16", "real"]),
    ("order", &["F", "strided"]),
];

/// A value or none for each keyword.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Keywords([Option<&'static str>; KEYWORDS.len()]);

impl Keywords {
    /// A third of the calls have no keyword. Each of the others has half of those that it takes.
    pub(crate) fn drawn(case: &Case, Dealer { rng, .. }: &mut Dealer) -> Self {
        let (mut this, is_plain) = (Self::default(), rng.u8(..3) == 0);
        for (slot, (name, values)) in this.0.iter_mut().zip(KEYWORDS) {
            let value = values[rng.usize(..values.len())];
            *slot = (!is_plain && rng.bool() && suits(case, name, value)).then_some(value);
        }
        this
    }

    /// Takes a word such as `norm=ortho`, if it is a keyword that the case's function has.
    pub(crate) fn with(mut self, case: &Case, name: &str, value: &str) -> Option<Self> {
        let index = KEYWORDS.iter().position(|&(known, _)| known == name)?;
        self.0[index] = Some(KEYWORDS[index].1.iter().find(|&&known| known == value)?);
        suits(case, name, value).then_some(self)
    }

    pub fn given(&self) -> impl Iterator<Item = (&'static str, &'static str)> {
        KEYWORDS.into_iter().zip(self.0).filter_map(|((name, _), value)| Some((name, value?)))
    }
}

fn suits(case: &Case, name: &str, value: &str) -> bool {
    let (call, has_two_axes) = (case.call(), case.rows > 1 || case.shape.len() > 1);
    let is_complex = call.is_some_and(|call| call.kind == crate::Kind::Complex);
    let has_complex_input = is_complex || call.is_some_and(|call| call.inverse);
    match (name, value, case.work) {
        ("norm" | "n", ..) => call.is_some(),
        ("axis", _, Work::Transform(_) | Work::Resampling { .. }) => case.rows > 1,
        (.., Work::Frames { power: true, .. }) => false,
        (.., Work::Convolution(pace)) if pace.is_kept() => false,
        ("mode", _, Work::Convolution(_)) => true,
        ("dtype", "real", _) => is_complex,
        // librosa refuses integers, and nobody has logits in them.
        ("dtype", _, Work::Frames { .. } | Work::Divergence(Measure::Logits(_))) => false,
        ("dtype", ..) => !has_complex_input,
        ("order", "F", Work::Frames { .. }) => false,
        ("order", "F", _) => has_two_axes,
        ("order", ..) => true,
        _ => false,
    }
}
