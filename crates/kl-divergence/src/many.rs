//! The calls on rows and on columns, which the root and `scaled` both have.

/// Defines them for this form, in the module of this path.
macro_rules! rows_and_columns {
    ($form:expr, $path:literal) => {
        crate::many::rows_and_columns! {
            @each $form, $path;
            entropy: entropy_rows entropy_columns = Entropy(p), "2_f64.ln()";
            kl_divergence: kl_divergence_rows kl_divergence_columns = KlDivergence(p, q), "0.5 * (4.0_f64 / 3.0).ln()";
            js_distance: js_distance_rows js_distance_columns = JsDistance(p, q), "0.18390779094";
        }
    };
    (@each $form:expr, $path:literal; $($one:ident: $rows:ident $columns:ident = $measure:ident($p:ident $(, $q:ident)?), $value:literal;)*) => {$(
        #[doc = concat!("Writes the [`", stringify!($one), "()`] of each row to `out`, which has one place for each.")]
        ///
        /// Each result keeps the promises of that function, and no other row changes any bit of it.
        ///
        /// ```
        /// # use kl_divergence::Rows;
        /// let p = Rows::new(&[0.5, 0.5, 1.0, 0.0], 2)?;
        $(#[doc = concat!("let ", stringify!($q), " = Rows::new(&[0.25, 0.75, 0.5, 0.5], 2)?;")])?
        /// let mut out = [0.0_f64; 2];
        #[doc = concat!($path, "::", stringify!($rows), "(p, ", $(stringify!($q), ", ",)? "&mut out)?;")]
        #[doc = concat!("assert!((out[0] - ", $value, ").abs() < 1e-10);")]
        /// # Ok::<(), kl_divergence::Error>(())
        /// ```
        ///
        /// # Errors
        /// If the shapes or the length of `out` do not agree. The first row that cannot be measured is an
        /// [`Error::BadRow`], after which `out` may be partly written.
        pub fn $rows<T: Float, G: Float>($p: crate::Rows<T>, $($q: crate::Rows<T>,)? out: &mut [G]) -> Result<(), Error> {
            let measure = crate::measures::each::Measure::$measure;
            crate::many::measure(measure, $form, &[$p $(, $q)?], false, out)
        }

        #[doc = concat!("Likewise the [`", stringify!($one), "()`] of each column, with no copy.")]
        ///
        /// ```
        /// # use kl_divergence::Rows;
        /// let p = Rows::new(&[0.5, 1.0, 0.5, 0.0], 2)?;
        $(#[doc = concat!("let ", stringify!($q), " = Rows::new(&[0.25, 0.5, 0.75, 0.5], 2)?;")])?
        /// let mut out = [0.0_f64; 2];
        #[doc = concat!($path, "::", stringify!($columns), "(p, ", $(stringify!($q), ", ",)? "&mut out)?;")]
        #[doc = concat!("assert!((out[0] - ", $value, ").abs() < 1e-10);")]
        /// # Ok::<(), kl_divergence::Error>(())
        /// ```
        ///
        /// # Errors
        /// As for rows, with [`Error::BadColumn`]. A matrix of no rows is [`Error::Empty`].
        pub fn $columns<T: Float, G: Float>($p: crate::Rows<T>, $($q: crate::Rows<T>,)? out: &mut [G]) -> Result<(), Error> {
            let measure = crate::measures::each::Measure::$measure;
            crate::many::measure(measure, $form, &[$p $(, $q)?], true, out)
        }
    )*};
}
pub(crate) use rows_and_columns;

use crate::measures::each::{Each, Measure};
use crate::measures::form::Form;
use crate::short::Many;
use crate::{Error, Float, Rows};

pub fn measure<T: Float, G: Float>(
    measure: Measure,
    form: Form,
    arguments: &[Rows<T>],
    is_down: bool,
    out: &mut [G],
) -> Result<(), Error> {
    let rows = Many::two(arguments[0], arguments[arguments.len() - 1])?;
    Each { measure, form, many: if is_down { rows.down() } else { rows } }
        .write(G::kl_erase_mut(out))
}
