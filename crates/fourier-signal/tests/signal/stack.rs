//! Every call fits a small stack. One that does not aborts the test.

use fourier_simd::Isa;

use super::calls::every_call;

#[test]
fn every_call_fits_64_kib() {
    let calls = || {
        for len in [4, 30, 64, 400, 1009, 2048, 4374, 1 << 15] {
            for (name, call) in every_call::<f32>(len).into_iter().chain(every_call::<f64>(len)) {
                println!("{name} of {len}");
                call().unwrap();
            }
        }
    };
    for isa in Isa::best().and_narrower() {
        let thread = std::thread::Builder::new().stack_size(64 << 10);
        thread.spawn(move || isa.cap(calls)).unwrap().join().unwrap();
    }
}
