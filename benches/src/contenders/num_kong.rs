//! NumKong, which has K-L and Jensen-Shannon as given, and adds an epsilon to every value.

use bytemuck::cast_slice;
use numkong::{JensenShannon, KullbackLeibler};
use suites::Measure;

use crate::jobs::{Divergences, Precise};
use crate::runner::Runner;

pub fn get_ready<T: Precise>() -> Runner<Divergences<T>> {
    let mut copies = [Vec::new(), Vec::new()];
    Box::new(move |job: &mut Divergences<T>| {
        let is_js = job.measure == Measure::Js;
        job.weights().each(&mut copies, |p, q| {
            let divergence = match (size_of::<T>(), is_js) {
                (4, false) => f32::kullbackleibler(cast_slice(p), cast_slice(q)),
                (4, true) => f32::jensenshannon(cast_slice(p), cast_slice(q)),
                (_, false) => f64::kullbackleibler(cast_slice(p), cast_slice(q)),
                (_, true) => f64::jensenshannon(cast_slice(p), cast_slice(q)),
            };
            Ok(divergence.unwrap_or(f64::NAN))
        })
    })
}
