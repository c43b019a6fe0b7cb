//! Numbers of 16 bits, widened exactly.

use super::{Vector, power_of_two};
use crate::Float;

#[inline(always)]
pub fn from_bf16(bits: u16) -> f32 {
    f32::from_bits(u32::from(bits) << 16)
}

#[inline(always)]
pub fn from_f16(bits: u16) -> f32 {
    // In the places of an `f32`'s bits, they differ from it by the two biases, subnormal or not.
    let (sign, moved) = (u32::from(bits & 0x8000) << 16, u32::from(bits & 0x7fff) << 13);
    let finite = (f32::from_bits(moved) * power_of_two(127 - 15) as f32).to_bits();
    f32::from_bits(
        sign | if bits & 0x7c00 == 0x7c00 { moved | f32::INFINITY.to_bits() } else { finite },
    )
}

/// The compiler vectorises this with the instructions of its caller.
#[inline(always)]
pub fn convert<X: Copy, T: Float>(from: &[X], to: &mut [T], single: impl Fn(X) -> f32) {
    for (to, &from) in to.iter_mut().zip(from) {
        *to = T::kl_round(single(from).into());
    }
}

#[inline(always)]
pub fn widen_f16<V: Vector>(simd: V::Token, from: &[u16], to: &mut [V::Real]) {
    let mut done = 0;
    for (from, to) in from.chunks_exact(V::LANES).zip(to.chunks_exact_mut(V::LANES)) {
        let Some(mut vector) = V::read_halves(simd, from) else { break };
        to.copy_from_slice(vector.lanes());
        done += V::LANES;
    }
    convert(&from[done..], &mut to[done..], from_f16);
}
