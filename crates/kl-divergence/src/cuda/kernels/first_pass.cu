// The twins of measures/first_pass.rs, in the input's own precision.

template <bool RELATIVE> struct FirstPass {
    static INLINE void terms(Work w, Work v, const Scales&, Work* out) {
        out[0] = w * Ln::of_ratio(RELATIVE ? w : 1, v, w).value();
    }
};

template <bool RELATIVE> struct WithTotals {
    static INLINE void terms(Work w, Work v, const Scales& scales, Work* out) {
        FirstPass<RELATIVE>::terms(w, v, scales, out);
        out[1] = w, out[2] = v;
    }
};
