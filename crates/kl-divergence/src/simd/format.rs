//! What `ln` and `exp` need to know about each precision.

pub trait Format {
    /// The number of stored bits in the significand.
    const FRACTION_BITS: u32;
    /// The stored exponent of 1.
    const BIAS: i32;
    /// (2·atanh(u/2) − u)/u³ as a polynomial in u², for |u| ≤ 2/5. Chebyshev fit, highest power first.
    const LN_SERIES: &[f64];
    /// The same for |u| ≤ 2/3.
    const EXCESS_SERIES: &[f64];
    /// (eʳ − 1 − r)/r² as a polynomial in r, for |r| ≤ 0.347. Chebyshev fit, highest power first.
    const EXP_SERIES: &[f64];
}

impl Format for f32 {
    const FRACTION_BITS: u32 = 23;
    const BIAS: i32 = 127;
    const LN_SERIES: &[f64] = &[0.0023402815859375, 0.01249344303125, 0.08333339175];
    const EXCESS_SERIES: &[f64] = &[0.000524453658, 0.00220598021, 0.0125023635, 0.0833333004];
    const EXP_SERIES: &[f64] = &[0.00139262681, 0.00836324667, 0.0416665541, 0.166665766, 0.5];
}

impl Format for f64 {
    const FRACTION_BITS: u32 = 52;
    const BIAS: i32 = 1023;
    const LN_SERIES: &[f64] = &[
        4.612329374246582e-06,
        1.8657510567749796e-05,
        8.879193654201386e-05,
        0.00043402701524768096,
        0.002232142877553104,
        0.012499999999795515,
        0.08333333333333366,
    ];
    const EXCESS_SERIES: &[f64] = &[
        3.2179891969195194e-7,
        7.87530808632115e-7,
        4.120605643129452e-6,
        1.8766198505662486e-5,
        8.878057300322623e-5,
        0.0004340275888995891,
        0.0022321428653703022,
        0.012499999999862423,
        0.08333333333333372,
    ];
    const EXP_SERIES: &[f64] = &[
        2.5100494788905042e-8,
        2.76202305675069e-7,
        2.7557268229963227e-6,
        2.4801520996825697e-5,
        0.00019841269863201828,
        0.0013888888917406447,
        0.008333333333330032,
        0.04166666666662374,
        0.16666666666666669,
        0.5000000000000001,
    ];
}
