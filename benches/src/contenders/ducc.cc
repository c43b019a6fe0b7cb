// The C interface that `ducc.rs` calls ducc0 through. `cargo xtask peers` compiles it.

#include "ducc0/fft/fftnd_impl.h"
#include "ducc0/infra/mav.cc"
#include "ducc0/infra/string_utils.cc"
#include "ducc0/infra/threading.cc"

// An unscaled transform along so many `axes`, from axis 1 on. Each pair is for the input and the output.
struct Call {
    const size_t *shapes[2], *strides[2];
    size_t rank, axes;
    // −1 for a complex transform, 0 for a real one, or the type of a cosine one.
    int kind;
    bool forward;
    size_t threads;
};

template <class T>
bool run(const T* from, T* to, const Call& call) try {
    using namespace ducc0;
    using Complex = std::complex<T>;
    const auto layout = [&](int side) {
        return fmav_info({call.shapes[side], call.shapes[side] + call.rank},
                         {call.strides[side], call.strides[side] + call.rank});
    };
    fmav_info::shape_t axes;
    for (size_t axis = 1; axis <= call.axes; axis++) axes.push_back(axis);

    const auto reals_in = [&] { return cfmav<T>(from, layout(0)); };
    const auto reals_out = [&] { return vfmav<T>(to, layout(1)); };
    const auto bins_in = [&] { return cfmav<Complex>(reinterpret_cast<const Complex*>(from), layout(0)); };
    const auto bins_out = [&] { return vfmav<Complex>(reinterpret_cast<Complex*>(to), layout(1)); };
    if (call.kind < 0) c2c(bins_in(), bins_out(), axes, call.forward, T(1), call.threads);
    else if (call.kind > 0) dct(reals_in(), reals_out(), axes, call.kind, T(1), false, call.threads);
    else if (call.forward) r2c(reals_in(), bins_out(), axes, true, T(1), call.threads);
    else if (from != to) c2r(bins_in(), reals_out(), axes, false, T(1), call.threads);
    else c2r_mut(vfmav<Complex>(reinterpret_cast<Complex*>(to), layout(0)), reals_out(), axes, false, T(1), call.threads);
    return true;
} catch (...) {
    return false;
}

#define EXPORT extern "C" __attribute__((visibility("default")))

EXPORT bool run_32(const float* from, float* to, const Call* call) { return run(from, to, *call); }
EXPORT bool run_64(const double* from, double* to, const Call* call) { return run(from, to, *call); }

EXPORT const char* version() { return VERSION; }
