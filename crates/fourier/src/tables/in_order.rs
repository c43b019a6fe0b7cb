//! Schedules Cooley-Tukey so that its outputs are in order, by passes of radices r₀, r₁, ….
//!
//! Site c of the first pass takes the inputs c + j·n/r₀, and puts their transform in r₀ neighbouring slots, at the
//! place that c has with its digits reversed. Each later pass joins rᵢ neighbouring transforms of s = r₀·…·rᵢ₋₁
//! points: its site k has legs s apart, and twiddles exp(−2πi·jk/(s·rᵢ)).

use alloc::vec::Vec;

use crate::base::{NoMemory, Roots, try_collect, try_reserve};
use crate::kernels::{Butterfly, Operation, Schedule, Site};
use crate::plan::{Factor, Product};

/// The product must be one chain of butterflies, and the roots of some multiple of its length.
pub fn schedule(product: &Product, roots: &Roots) -> Result<Schedule, NoMemory> {
    let (len, radices) = (product.len(), || product.chains[0].iter().map(Factor::len));
    let butterfly =
        |radix, twiddled| Operation::Butterfly { family: Butterfly::Dit, radix, twiddled };
    let (mut inputs, mut stride) = (Vec::new(), len);
    try_reserve(&mut inputs, len)?;
    inputs.push(0);
    for radix in radices().rev() {
        stride /= radix;
        let known = inputs.len();
        inputs.resize(known * radix, 0);
        (known..known * radix)
            .for_each(|input| inputs[input] = inputs[input - known] + stride as u32);
    }
    let first = product.chains[0][0].len();
    let mut schedule = Schedule::with_room(
        product.chains[0].len(),
        radices().map(|radix| len / radix).sum(),
        len - first,
    )?;
    schedule.add_pass(
        butterfly(first, false),
        1,
        inputs[..len / first].iter().map(|&slot| Site::new(slot as usize, 0)),
    )?;

    // Each later pass, as its radix, its stride and its first twiddle.
    let (mut later, mut stride) = (Vec::new(), first);
    for radix in radices().skip(1) {
        let unit = roots.len() / (stride * radix);
        later.push((radix, stride, schedule.add_twiddle_sets(roots, stride, radix, unit, None)?));
        stride *= radix;
    }
    // The passes whose transforms fit the cache finish a block before they start the next.
    let fitting =
        later.partition_point(|&(radix, stride, _)| radix * stride <= product.cached_slots);
    let (blocked, whole) = later.split_at(if fitting > 1 { fitting } else { 0 });
    for (passes, block) in
        [(blocked, blocked.last().map_or(len, |&(radix, stride, _)| radix * stride)), (whole, len)]
    {
        for start in (0..len).step_by(block) {
            for &(radix, stride, twiddles) in passes {
                let sites = (start..start + block).step_by(radix * stride).flat_map(|first| {
                    (0..stride).map(move |k| Site::new(first + k, twiddles + k * (radix - 1)))
                });
                schedule.add_pass(butterfly(radix, true), stride, sites)?;
            }
        }
    }
    Ok(schedule.with_slots(inputs, try_collect(0..len as u32)?))
}
