//! A loop that keeps vectors in registers.

/// Repeats a body for `$index` in `0..$count`, where `$count` is a constant of at most 16.
///
/// Arrays of vectors stay in registers only if every loop over them unrolls, and the optimiser
/// gives up on loops with large bodies.
#[macro_export]
macro_rules! unroll {
    ($index:ident in 0..$count:expr => $body:expr) => {{
        // One closure, or the compiler would see 16 types for each closure in the body.
        #[allow(unused_mut, reason = "only some closures change anything")]
        let mut body = core::convert::identity(#[inline(always)] |$index: usize| { $body; });
        $crate::unroll!(body for 0..$count)
    }};
    ($body:ident for 0..$count:expr) => {{
        // One constant, since evaluating those is much of the time to compile. It jumps to the right number of copies.
        let count: usize = $count;
        $crate::unroll!(
            @copies count, $body, const { assert!($count <= 16); $count },
            [0 'a 1 'b 2 'c 3 'd 4 'e 5 'f 6 'g 7 'h 8 'i 9 'j 10 'k 11 'l 12 'm 13 'n 14 'o 15 'p], []
        )
    }};
    (@copies $count:ident, $body:ident, $constant:expr, [$left:literal $label:lifetime $($rest:tt)*], [$($arms:tt)*]) => {
        $label: {
            $crate::unroll!(@copies $count, $body, $constant, [$($rest)*], [$($arms)* $left => break $label,]);
            $body($count.wrapping_sub($left + 1));
        }
    };
    (@copies $count:ident, $body:ident, $constant:expr, [], [$($arms:tt)*]) => {
        match $constant {
            $($arms)*
            _ => {}
        }
    };
}
