// The logarithm of a ratio, as in simd/ln.rs: ln(x/y) = k·ln 2 + 2·atanh(u/2).

constexpr Bits OCTAVE = Bits(1) << FRACTION_BITS;
constexpr Work LN_2 = 0.6931471805599453;

INLINE u32 to_bits(float x) { return __float_as_uint(x); }
INLINE u64 to_bits(double x) { return __double_as_longlong(x); }
INLINE float from_bits(u32 bits) { return __uint_as_float(bits); }
INLINE double from_bits(u64 bits) { return __longlong_as_double(bits); }

INLINE Work least_normal() { return from_bits(OCTAVE); }
INLINE Work infinity() { return from_bits((2 * BIAS + 1) * OCTAVE); }

struct Ln {
    Work k, u;

    // Right for positive normal numbers, and finite for all others.
    static INLINE Ln of_normal_ratio(Work x, Work y) {
        constexpr Bits OFFSET = 2 * (BIAS + 1), FRACTION = OCTAVE - 1;
        const Bits distance = to_bits(x) - to_bits(y) + OFFSET * OCTAVE + OCTAVE / 2;
        const Bits x_bits = (to_bits(x) & FRACTION) | BIAS * OCTAVE;
        x = from_bits(x_bits);
        y = from_bits(x_bits + OCTAVE / 2 - (distance & FRACTION));
        return {Work(int(distance >> FRACTION_BITS) - int(OFFSET)), (x - y) / ((x + y) * Work(0.5))};
    }

    // For finite x > 0 and y ≥ 0. If the weight is 0 it is some finite number, whatever they are.
    static INLINE Ln of_ratio(Work x, Work y, Work weight) {
        Work octaves = 0;
        if ((x < least_normal() || y < least_normal()) && weight != 0) {
            if (x < least_normal()) x *= Work(OCTAVE), octaves -= FRACTION_BITS;
            if (y < least_normal()) y *= Work(OCTAVE), octaves += FRACTION_BITS;
            if (y == 0) octaves = infinity();
        }
        const Ln ln = of_normal_ratio(x, y);
        return {ln.k + octaves, ln.u};
    }

    // (2·atanh(u/2) − u)/u³
    INLINE Work series() const {
        Work sum = LN_SERIES[0];
#pragma unroll
        for (u32 i = 1; i < sizeof LN_SERIES / sizeof(Work); i++) sum = fma(sum, u * u, LN_SERIES[i]);
        return sum;
    }

    INLINE Work value() const { return fma(u, fma(u * u, series(), Work(1)), k * LN_2); }
    INLINE Work tail() const { return u * (u * u) * series(); }
};
