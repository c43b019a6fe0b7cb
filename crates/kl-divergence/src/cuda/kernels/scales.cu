// The factors of measures/scale.rs, which weights are multiplied by as they are read.

// shift/(high + low), where shift is 2^exponent.
struct Scale {
    double exponent, shift, high, low, reciprocal;

    INLINE double of(double weight) const { return weight * shift * reciprocal; }

    // What rounding took from that.
    INLINE double lost(double weight) const { return fma(weight * shift, reciprocal, -of(weight)); }
};

struct Scales {
    Scale p, q;
    double ln_ratio;
};
