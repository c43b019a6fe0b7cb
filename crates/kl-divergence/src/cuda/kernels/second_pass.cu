// The twins of the sums in double precision, for when the first pass cancels or leaves its range.

// How far p is from q, as in measures/pair.rs.
struct Gap {
    double difference, weighted_ln, excess;
    bool near;

    INLINE Gap(double w, double v, const Scales& scales) {
        const double p = scales.p.of(w), q = scales.q.of(v);
        const double residue = scales.p.lost(w) - scales.q.lost(v);
        const bool normal = fmin(p, q) >= least_normal() && fmax(p, q) < infinity();
        const Ln parts = Ln::of_ratio(normal ? p : w, normal ? q : v, w);
        const double offset = normal ? 0 : scales.ln_ratio, ln = parts.value() + offset;

        difference = p - q;
        weighted_ln = v == 0 && w != 0 ? ln : p * ln;
        near = parts.k == 0 && offset == 0 && w != 0;
        const double series = fma(difference + (residue + residue), 0.5 * parts.u, p * parts.tail());
        excess = near ? fmax(series, 0.0) : weighted_ln - difference;
    }
};

struct Excess {
    static INLINE void terms(double w, double v, const Scales& scales, double* out) {
        out[0] = Gap(w, v, scales).excess;
    }
};

struct Split {
    static INLINE void terms(double w, double v, const Scales& scales, double* out) {
        const Gap gap(w, v, scales);
        out[0] = gap.near ? gap.excess : gap.weighted_ln;
        out[1] = gap.near ? gap.difference : 0;
    }
};

struct Careful {
    static INLINE void terms(double w, double v, const Scales& scales, double* out) {
        Ln parts = Ln::of_ratio(scales.q.high, v, w);
        parts.k -= scales.q.exponent;
        const double surprise = parts.value() + scales.q.low / scales.q.high;
        out[0] = surprise == infinity() ? surprise : scales.p.of(w) * surprise;
    }
};

struct Totals {
    static INLINE void terms(double w, double v, const Scales& scales, double* out) {
        out[M - 1] = v * scales.q.shift;
        out[0] = w * scales.p.shift;
    }
};
