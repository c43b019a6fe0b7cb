//! The number of a vector's lanes, as a type.

/// It picks one of four closures. Unlike a `match` on a constant, it keeps the compiler from following the other three.
pub trait LaneCount {
    /// Calls the closure for this number of lanes.
    fn choose<A>(
        argument: A,
        two: impl FnOnce(A),
        four: impl FnOnce(A),
        eight: impl FnOnce(A),
        sixteen: impl FnOnce(A),
    );
}

/// `N` lanes.
pub struct Lanes<const N: usize>;

macro_rules! lane_count {
    ($lanes:literal: $chosen:ident among $($closure:tt)*) => {
        impl LaneCount for Lanes<$lanes> {
            #[inline(always)]
            fn choose<A>(argument: A, $($closure: impl FnOnce(A)),*) {
                $chosen(argument);
            }
        }
    };
}

lane_count!(2: two among two _ _ _);
lane_count!(4: four among _ four _ _);
lane_count!(8: eight among _ _ eight _);
lane_count!(16: sixteen among _ _ _ sixteen);
