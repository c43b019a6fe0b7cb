//! The problems that are timed: lines along one axis, drawn as the race draws its calls.

use anyhow::Result;
use fastrand::Rng;
use fourier::internal::{Candidate, VectorSet, Weights};
use fourier::{Axis, Direction, Kind, Placement, Request, Role};
use serde::{Deserialize, Serialize};
use suites::Dealer;

/// The most points in a batch, or in a matrix of columns.
const POINTS: usize = 200_000;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Line {
    Complex,
    Real,
    RealInverse,
    Dct2,
    Dct3,
    Dct4,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Lie {
    Rows,
    RowsInPlace,
    /// Those of two matrices, in place.
    Columns,
}

/// The bits of a real, the kind and the length of the lines, how they lie, and their number.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Problem(pub usize, pub Line, pub usize, pub Lie, pub usize);

/// A quarter each of one row, a few, batches and columns.
pub fn drawn(count: usize, seed: u64) -> Vec<Problem> {
    use Line::*;
    let dealer = &mut Dealer { rng: Rng::with_seed(seed), cases: count / 4 };
    let mut problems = Vec::new();
    for (class, end) in [1 << 20, 1 << 13, 1 << 13, 1 << 10].into_iter().enumerate() {
        let lines = dealer.cards(&[
            Complex,
            Complex,
            Complex,
            Complex,
            Real,
            Real,
            RealInverse,
            RealInverse,
            Dct2,
            Dct3,
            Dct4,
        ]);
        let (bits, lies) =
            (dealer.cards(&[32, 64]), dealer.cards(&[Lie::Rows, Lie::Rows, Lie::RowsInPlace]));
        for (at, len) in dealer.lengths(2..end).into_iter().enumerate() {
            let count = dealer
                .within([1..2, 2..25, 25..POINTS / len + 26, 5..POINTS / len + 6][class].clone());
            // Round widths crowd the cache, and are common.
            let count =
                if class == 3 && dealer.rng.u8(..3) == 0 { 1 << count.ilog2() } else { count };
            let (line, lie) = match (class, lines[at]) {
                (3, Real | RealInverse) => (Complex, Lie::Columns),
                (3, line) => (line, Lie::Columns),

                (_, line) => (line, lies[at]),
            };
            problems.push(Problem(bits[at], line, len, lie, count));
        }
    }
    problems
}

impl Problem {
    /// The reals that its longer side has.
    pub fn reals(self) -> usize {
        let Self(_, _, len, lie, count) = self;
        (2 * len + 2) * count * if lie == Lie::Columns { 2 } else { 1 }
    }

    /// With the number of its arrays.
    pub fn request(self) -> Result<(Request, usize)> {
        let Self(_, line, len, lie, count) = self;
        let (role, stored) = match line {
            Line::Complex => (Role::Complex, len),
            Line::Real | Line::RealInverse => (Role::Halved, len / 2 + 1),
            Line::Dct2 => (Role::Cosine(Kind::Dct2), len),
            Line::Dct3 => (Role::Cosine(Kind::Dct3), len),
            Line::Dct4 => (Role::Cosine(Kind::Dct4), len),
        };
        let along = |stride: usize| Axis { len, role, strides: [stride as isize; 2] };
        let axes = match lie {
            Lie::Columns => vec![
                Axis::batch(2, [(len * count) as isize; 2]),
                along(count),
                Axis::batch(count, [1; 2]),
            ],
            Lie::RowsInPlace if role == Role::Halved => {
                vec![Axis::batch(count, [2 * stored as isize, stored as isize]), along(1)]
            }
            _ => vec![Axis::batch(count, [len as isize, stored as isize]), along(1)],
        };
        let (request, count) = Request::new(
            &axes,
            if line == Line::RealInverse { Direction::Inverse } else { Direction::Forward },
        )?;
        Ok((
            request.with_placement(if lie == Lie::Rows {
                Placement::Kept
            } else {
                Placement::InPlace
            }),
            count,
        ))
    }

    pub fn chosen(self, isa: VectorSet, weights: &'static Weights) -> Result<Candidate> {
        let (request, count) = self.request()?;
        let chosen = if self.0 == 32 { Candidate::chosen::<f32> } else { Candidate::chosen::<f64> };
        Ok(chosen(&request, count, isa, weights))
    }

    /// The chosen plan, and then its rivals from the likeliest, each with its name.
    pub fn candidates(self, isa: VectorSet) -> Result<Vec<(String, Candidate)>> {
        let chosen = self.chosen(isa, &Weights::FITTED)?;
        let (rivals, mut named) = (chosen.rivals(), vec![(chosen.name(), chosen)]);
        for (name, rival) in rivals.into_iter().map(|rival| (rival.name(), rival)) {
            if named.iter().all(|(known, _)| *known != name) {
                named.push((name, rival));
            }
        }
        Ok(named)
    }
}
