//! Runs a [`Schedule`] on a tile: each pass loads the legs of a site, applies its kernel with
//! twiddles that are the same in every lane, and stores the results where the legs were.

use num_complex::Complex;

use super::schedule::Pass;
use super::tile::Tile;
use super::{Butterfly, Kernel, Prefetch, Schedule, butterflies, direct, mirror};
use crate::simd::{ComplexVector, Vector};

/// Evaluates `$body` with the constant `$name` equal to `$radix`, which must be one of the list.
macro_rules! with_radix {
    ($name:ident = $radix:expr => $body:expr) => {
        with_radix!($name = $radix, in [2, 3, 4, 5, 7, 8, 9, 11, 13, 16] => $body)
    };
    ($name:ident = $radix:expr, untwiddled => $body:expr) => {
        with_radix!($name = $radix, in [2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16] => $body)
    };
    ($name:ident = $radix:expr, in [$($value:literal),*] => $body:expr) => {
        match $radix {
            $($value => {
                const $name: usize = $value;
                $body
            })*
            radix => unreachable!("the planner chose radix {radix}, which has no such butterfly"),
        }
    };
}
pub(super) use with_radix;

/// Runs the passes of `schedule` from number `first` on.
pub fn run<V: Vector>(
    token: V::Token,
    schedule: &Schedule<V::Real>,
    first: usize,
    tile: &mut [V::Real],
    mut ahead: Prefetch,
) {
    let ahead = &mut ahead;
    let tile = Tile::<V>::for_writing(token, tile, schedule.span());
    for pass in schedule.passes().skip(first) {
        /// Applies the closure, with `$legs` legs, at each site of the pass.
        macro_rules! at_sites {
            ($legs:expr, |$x:pat_param, $w:pat_param| $body:expr) => {
                // SAFETY: the tile has the schedule's span, and each arm below passes the number
                // of legs, and reads the number of twiddles, that its kernel declares.
                unsafe {
                    apply::<V, $legs>(
                        tile,
                        &pass,
                        ahead,
                        #[inline(always)]
                        |$x, twiddles| {
                            let $w = twiddles.lookup();
                            $body
                        },
                    )
                }
            };
        }
        match pass.kernel {
            Kernel::Butterfly { family, radix, twiddled } => match (family, twiddled) {
                (Butterfly::Dit, false) => {
                    with_radix!(R = radix, untwiddled => at_sites!(R, |x, _| butterflies::untwiddled(x)))
                }
                (Butterfly::Dit, true) => {
                    with_radix!(R = radix => at_sites!(R, |x, w| butterflies::dit(x, w)))
                }
                (Butterfly::Dif, true) => {
                    with_radix!(R = radix, in [2, 4, 8] => at_sites!(R, |x, w| butterflies::dif(x, w)))
                }
                (Butterfly::SplitRadix, false) => with_radix!(
                    R = radix, in [2, 4, 8, 16] => at_sites!(R, |x, _| butterflies::split_radix(x))
                ),
                _ => unreachable!("no such kernel: {:?}", pass.kernel),
            },
            Kernel::SplitRadixStep => {
                at_sites!(4, |x, w| butterflies::split_radix_step(x, Some([w(0), w(1)])))
            }
            Kernel::Multiply => at_sites!(1, |[x], w| [x * w(0)]),
            Kernel::Zero => at_sites!(1, |_, _| [ComplexVector::zero(token)]),
            Kernel::RaderSum => at_sites!(2, |[sum, x0], w| [sum.mul_add(w(0), x0), sum + x0]),
            Kernel::Copy => at_sites!(2, |[x, _], _| [x, x]),
            Kernel::Conjugate => at_sites!(1, |[x], _| [x.conjugate()]),
            Kernel::RealPart => at_sites!(1, |[x], w| [ComplexVector {
                re: x.re * w(0).re,
                ..ComplexVector::zero(token)
            }]),
            // SAFETY: the tile has the schedule's span.
            Kernel::Mirror => unsafe { mirror::in_tile(tile, &pass, ahead) },
            // SAFETY: the tile has the schedule's span, which includes the spare slots.
            Kernel::Direct { .. } => unsafe { direct::run(tile, &pass, schedule.spare(), ahead) },
        }
    }
}

/// The twiddles of one site.
#[derive(Clone, Copy)]
struct SiteTwiddles<V: Vector>(V::Token, *const Complex<V::Real>);

impl<V: Vector> SiteTwiddles<V> {
    /// # Safety
    /// The result may be called only with indices below the kernel's twiddle count.
    #[inline(always)]
    unsafe fn lookup(self) -> impl Fn(usize) -> ComplexVector<V> + Copy {
        #[inline(always)]
        // SAFETY: the schedule checked that each site has that many twiddles.
        move |index| ComplexVector::splat(self.0, unsafe { self.1.add(index).read() })
    }
}

/// # Safety
/// The pass's kernel must have `R` legs, and `tile` the span of its schedule.
#[inline(never)]
unsafe fn apply<V: Vector, const R: usize>(
    tile: Tile<'_, V>,
    pass: &Pass<'_, V::Real>,
    ahead: &mut Prefetch,
    kernel: impl Fn([ComplexVector<V>; R], SiteTwiddles<V>) -> [ComplexVector<V>; R],
) {
    V::vectorize(
        tile.token,
        #[inline(always)]
        move || {
            // Copies, so that the stores to the tile cannot be taken to change them.
            let (pass, mut progress) = (*pass, *ahead);
            for site in pass.sites {
                let first_twiddle = pass.twiddles.as_ptr().wrapping_add(site.twiddles());
                // SAFETY: the schedule's span covers every leg of every site.
                unsafe {
                    let legs = tile.load_legs(site.slot(), pass.stride);
                    let legs = kernel(legs, SiteTwiddles(tile.token, first_twiddle));
                    tile.store_legs(site.slot(), pass.stride, legs);
                }
                progress.advance::<V, R>();
            }
            *ahead = progress;
        },
    );
}
