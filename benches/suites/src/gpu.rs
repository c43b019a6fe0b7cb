//! The GPU's heats: the CPU's own cases, and batches that are large enough to fill a device.

use crate::options::Precision;
use crate::{Algorithm::*, Contender, Contender::*, Tier::*};
use crate::{Call, Case, Heat, Place, Work};

const GENERIC: Contender = CudaFft(Planned, Fastest);
const SPLIT_RADIX: Contender = CudaFft(Planned, DitSplitRadix);

/// The counterparts of a suite's heats on the CPU. With the copies, the CPU is a rival too.
pub fn counterparts(heats: &[Heat]) -> Vec<Heat> {
    let of = |heat: &Heat| {
        let ours = heat.contenders.iter().filter_map(|contender| match *contender {
            OurFft(tier, algorithm) => Some(CudaFft(tier, algorithm)),
            _ => None,
        });
        let against =
            |peers: &[Contender]| Vec::from_iter(ours.clone().chain(peers.iter().copied()));
        match heat.suite {
            "pow2" | "any" | "custom" => vec![
                moved(heat, Place::Device, against(&[Cufft])),
                moved(heat, Place::WithCopies, against(&[Cufft, Fftw])),
            ],
            "algorithms" => vec![moved(heat, Place::Device, against(&[]))],
            "kl" => {
                let mut heat = Heat { family: "GPU", ..heat.clone() };
                heat.cases.retain(|case| !case.has_rows());
                vec![
                    moved(&heat, Place::Device, vec![CudaKl]),
                    moved(&heat, Place::WithCopies, vec![CudaKl, OurKl { parallel: true }]),
                ]
            }
            _ => Vec::new(),
        }
    };
    heats.iter().flat_map(of).collect()
}

/// About 1 GiB of rows in each call, since the other suites mostly measure the time to launch.
pub fn batches() -> Vec<Heat> {
    let heat = |precision, family, lengths: &[usize], contenders: &[Contender]| {
        let points: usize = (1 << 30) / if precision == Precision::F32 { 8 } else { 16 };
        // A count of six significant bits lets the job repeat a few rows.
        let rounded = |rows: usize| rows.next_multiple_of(1 << (rows.ilog2() - 5));
        let case =
            |&len: &usize| Case::new(Work::Transform(Call::COMPLEX), &[len], rounded(points / len));
        let cases = Vec::from_iter(lengths.iter().map(case));
        let heat = Heat { family, precision, ..Heat::new("batches", &cases, &[]) };
        moved(&heat, Place::Device, contenders.into())
    };
    let powers_of_two = [6, 8, 10, 12, 14, 16, 20].map(|bits| 1 << bits);
    let others = [67, 81, 100, 107, 122, 127, 1000, 4099];
    // A sample keeps the lengths up to its first, and this one takes five trips through device memory.
    let measured = [112_501, 1 << 16, 4099];
    let on_host = |precision, is_locked| {
        let case = Case::new(Work::Transform(Call::COMPLEX), &[1024], 8192);
        let heat = Heat { family: "host batches", precision, ..Heat::new("batches", &[case], &[]) };
        moved(&heat, Place::HostSlices { is_locked }, vec![GENERIC, Cufft])
    };
    let both = |precision| {
        [
            heat(precision, "2^n batches", &powers_of_two, &[GENERIC, SPLIT_RADIX, Cufft]),
            heat(precision, "any batches", &others, &[GENERIC, Cufft]),
            heat(precision, "measured batches", &measured, &[GENERIC, CudaMeasured, Cufft]),
            on_host(precision, false),
            on_host(precision, true),
        ]
    };
    [Precision::F32, Precision::F64].into_iter().flat_map(both).collect()
}

fn moved(heat: &Heat, place: Place, contenders: Vec<Contender>) -> Heat {
    let cases = heat.cases.iter().map(|case| Case { place, ..case.clone() }).collect();
    Heat { timed: place.name(), cases, contenders, ..heat.clone() }
}
