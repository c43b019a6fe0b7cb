//! Where a GPU's job is timed, and the clock for each place.

use anyhow::Result;
use fourier_cuda::cuda_jit::Device;
use suites::Place;

use crate::runner::{Run, Runner};

/// The one line for a machine that has none.
pub fn absence() -> Option<String> {
    Device::new().err().map(|error| format!("No GPU: {error}"))
}

/// A job of the CPU's, with its buffers on the device too.
pub struct OnGpu<J, B> {
    pub host: J,
    pub buffers: B,
    pub device: Device,
    pub place: Place,
}

/// The copies that [`Place::WithCopies`] times. They are from page-locked memory and to it, as in a program that
/// cares for their speed.
pub trait Copies<J> {
    fn upload(&mut self, device: &Device) -> Result<()>;
    /// Waits for the device.
    fn download(&mut self, device: &Device) -> Result<()>;
    /// Hands what was downloaded to the host's job, to be checked. This is not timed.
    fn deliver(&self, host: &mut J) -> Result<()>;
}

impl<J: 'static, B: Copies<J>> OnGpu<J, B> {
    /// A runner for `call`, which queues its work on the device's stream.
    pub fn runner(call: impl FnMut(&mut Self) -> Result<()> + 'static) -> Runner<Self> {
        Box::new(Queued(call))
    }

    /// Lets a contender on the CPU join a race with copies, which is its own job.
    pub fn on_cpu(runner: Runner<J>) -> Runner<Self> {
        Box::new(OnCpu(runner))
    }
}

struct Queued<F>(F);

impl<J, B: Copies<J>, F: FnMut(&mut OnGpu<J, B>) -> Result<()>> Run<OnGpu<J, B>> for Queued<F> {
    fn run(&mut self, job: &mut OnGpu<J, B>, calls: u64) -> Result<()> {
        self.time(job, calls)?;
        job.buffers.deliver(&mut job.host)
    }

    fn time(&mut self, job: &mut OnGpu<J, B>, calls: u64) -> Result<f64> {
        let device = job.device.clone();
        let mut call = || {
            if job.place != Place::WithCopies {
                return self.0(job);
            }
            job.buffers.upload(&device)?;
            self.0(job)?;
            job.buffers.download(&device)
        };
        let (time, result) = device.time(|| (0..calls).try_for_each(|_| call()))?;
        result.map(|()| time.as_secs_f64() / calls as f64)
    }
}

struct OnCpu<J>(Runner<J>);

impl<J, B> Run<OnGpu<J, B>> for OnCpu<J> {
    fn run(&mut self, job: &mut OnGpu<J, B>, calls: u64) -> Result<()> {
        self.0.run(&mut job.host, calls)
    }

    fn tune(&mut self, job: &mut OnGpu<J, B>) -> Result<()> {
        self.0.tune(&mut job.host)
    }
}
