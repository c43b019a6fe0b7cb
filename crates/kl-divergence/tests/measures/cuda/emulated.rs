//! The cases, through the emulator.

use std::cell::RefCell;
use std::collections::HashMap;

use cuda_shim::{Emulator, Traffic, emulated_tests};
use kl_divergence::Error;
use kl_divergence::cuda::cuda_jit::{Limits, Schedule};
use kl_divergence::cuda::internal::{Form, Reduction, Resident};

use super::cases::{Backend, Measure, Value, all_cases};

#[derive(Default)]
pub struct Emulated {
    pub loaded: RefCell<HashMap<Reduction, Emulator>>,
    /// If it is counted, the traffic of each pass.
    traffic: Option<RefCell<Vec<Traffic>>>,
}

impl Emulated {
    fn run<T: Value>(
        &self,
        reduction: Reduction,
        schedule: &Schedule,
        arguments: &[&[T]],
    ) -> Vec<u8> {
        let mut loaded = self.loaded.borrow_mut();
        let load = || Emulator::new(reduction.program(), Limits::SM_75);
        let emulator =
            loaded.entry(reduction).or_insert_with(|| load().unwrap_or_else(|e| panic!("{e}")));

        let mut memory: Vec<_> =
            arguments.iter().map(|values| bytemuck::cast_slice(values).to_vec()).collect();
        memory.push(vec![0xee; reduction.result_bytes()]);
        let mut buffers: Vec<_> = memory.iter_mut().map(Vec::as_mut_slice).collect();
        match &self.traffic {
            Some(passes) => {
                passes.borrow_mut().push(emulator.count(schedule, &mut buffers).unwrap())
            }
            None => emulator.run(schedule, &mut buffers).unwrap(),
        }
        memory.pop().unwrap()
    }
}

impl Backend for Emulated {
    fn measure<T: Value>(&self, measure: Measure, p: &[T], q: &[T]) -> Result<f64, Error> {
        let of_one = |reduction, schedule: &_| Ok(self.run(reduction, schedule, &[p]));
        let of_two = |reduction, schedule: &_| Ok(self.run(reduction, schedule, &[p, q]));
        let one = || Resident::new::<T>([p.len()], &of_one);
        let two = || Resident::new::<T>([p.len(), q.len()], &of_two);
        match measure {
            Measure::Kl => two()?.kl_divergence(Form::AsGiven),
            Measure::ScaledKl => two()?.kl_divergence(Form::Scaled),
            Measure::Entropy => one()?.entropy(Form::AsGiven),
            Measure::ScaledEntropy => one()?.entropy(Form::Scaled),
        }
    }
}

all_cases!(Emulated::default(), with emulated_tests);

emulated_tests! {
    each_argument_is_read_once_in_whole_sectors => {
        let mut rng = fastrand::Rng::with_seed(35);
        let [p, q] = [(); 2].map(|()| crate::support::distribution::<f32>(&mut rng, 20_000, 1));
        for (measure, arguments) in
            [(Measure::Kl, 2), (Measure::ScaledKl, 2), (Measure::Entropy, 1), (Measure::ScaledEntropy, 1)]
        {
            let gpu = Emulated { traffic: Some(RefCell::default()), ..Emulated::default() };
            gpu.measure(measure, &p, &q).unwrap();
            let [pass] = &gpu.traffic.unwrap().into_inner()[..] else { panic!("{measure:?} took two passes") };
            let trips = (pass.bytes_read + pass.bytes_written) as f64 / (arguments * size_of_val(&p[..])) as f64;
            assert!((1.0..1.02).contains(&trips) && pass.sectors.ratio() < 1.02, "{measure:?}: {pass:?}");
        }
    };
}
