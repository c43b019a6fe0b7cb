//! The vectors of SSE2, which has no fused multiply-add.

use core::arch::x86_64::*;

use super::{Sse2, vector};

vector! {
    F32x4(__m128) of f32, Baseline with Sse2;
    _mm_set1_ps, _mm_add_ps, _mm_sub_ps, _mm_mul_ps, |a, b, c| _mm_add_ps(_mm_mul_ps(a, b), c);
    swap_pairs: |a| _mm_shuffle_ps::<0xb1>(a, a);
    zip_in_segments: _mm_unpacklo_ps, _mm_unpackhi_ps;
    unzip_in_segments: _mm_shuffle_ps::<0x88>, _mm_shuffle_ps::<0xdd>;
    zip_pairs: _mm_shuffle_ps::<0x44>, _mm_shuffle_ps::<0xee>;
    {}
}

vector! {
    F64x2(__m128d) of f64, Baseline with Sse2;
    _mm_set1_pd, _mm_add_pd, _mm_sub_pd, _mm_mul_pd, |a, b, c| _mm_add_pd(_mm_mul_pd(a, b), c);
    swap_pairs: |a| _mm_shuffle_pd::<0x1>(a, a);
    zip_in_segments: _mm_unpacklo_pd, _mm_unpackhi_pd;
    unzip_in_segments: _mm_unpacklo_pd, _mm_unpackhi_pd;
    {}
}
