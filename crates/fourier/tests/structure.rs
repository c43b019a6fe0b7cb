//! The shape of the source, and of the machine code that it becomes.

mod common;

use std::path::Path;

/// From the lowest. Each may use only those before it.
const LAYERS: [&str; 9] =
    ["base", "simd", "kernels", "problem", "plan", "tables", "drive", "api", "convolve"];

/// Calls `check` with each line of code under `path`.
fn for_each_line(path: &Path, check: &mut dyn FnMut(&Path, &str)) {
    let Ok(entries) = path.read_dir() else {
        let text = std::fs::read_to_string(path).unwrap();
        return text
            .lines()
            .filter(|line| !line.trim().starts_with("//"))
            .for_each(|line| check(path, line));
    };
    entries.for_each(|entry| for_each_line(&entry.unwrap().path(), check));
}

#[test]
fn imports_run_one_way() {
    let source = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    assert_eq!(
        source.read_dir().unwrap().count(),
        LAYERS.len() + 1,
        "a new folder needs its layer"
    );
    let public = LAYERS.iter().position(|&layer| layer == "api").unwrap();
    for (height, layer) in LAYERS.into_iter().enumerate() {
        for_each_line(&source.join(layer), &mut |file, line| {
            let at_root =
                file == source.join(layer).join("mod.rs") && line.starts_with("use super::");
            assert!(!at_root && !line.contains("super::super"), "{file:?} hides its layer: {line}");
            for path in line.split("crate::").skip(1) {
                // Whatever is not named by its layer is one of the public names.
                let used = LAYERS.iter().position(|layer| {
                    ["::", ")"].iter().any(|end| path.starts_with(&format!("{layer}{end}")))
                });
                assert!(used.unwrap_or(public) <= height, "{file:?} looks upward: {line}");
            }
        });
    }
}

#[cfg(target_arch = "x86_64")]
mod machine_code {
    use std::arch::x86_64::{__m256, _mm256_rcp_ps};
    use std::hint::black_box;

    use fourier::Fft;
    use object::{Object, ObjectSymbol};

    use crate::common;

    #[test]
    fn a_transform_uses_the_widest_vectors_that_the_processor_has() {
        if cfg!(debug_assertions) && is_x86_feature_detected!("avx512bw") {
            return common::skipped("AVX-512 is only in an optimised build");
        }
        let widest = match (is_x86_feature_detected!("avx512bw"), is_x86_feature_detected!("avx2"))
        {
            (true, _) => "avx512",
            (_, true) => "avx2",
            _ => "sse2",
        };
        assert!(
            Fft::<f32>::new(4096).unwrap().plan().to_string().contains(&format!("on {widest}"))
        );
        if widest != "avx512" {
            common::skipped(&format!("no test here runs anything wider than {widest}"));
        }
    }

    /// Code that was not inlined into its kernel lacks the kernel's features, so it has to call each
    /// intrinsic, which then gets a symbol. This is such code.
    #[allow(unsafe_code, reason = "it is never called")]
    unsafe fn left_out_of_line(x: __m256) -> __m256 {
        // SAFETY: only its address is taken.
        unsafe { _mm256_rcp_ps(x) }
    }

    /// Those of this program, which has every kernel of both precisions.
    fn symbols() -> Vec<String> {
        black_box((
            left_out_of_line as unsafe fn(_) -> _,
            Fft::<f32>::new(1).unwrap(),
            Fft::<f64>::new(1).unwrap(),
        ));
        let program = std::fs::read(std::env::current_exe().unwrap()).unwrap();
        let program = object::File::parse(&*program).unwrap();
        program.symbols().filter_map(|symbol| symbol.name().ok().map(String::from)).collect()
    }

    /// Each one costs every user's build. A new one should replace an old one, or win on a whole class of calls.
    #[test]
    fn the_kernels_stay_few() {
        const MOST_KERNELS: usize = 935;
        // A `kernel_type!` has one of these functions for each of its kernels.
        let is_kernel = |name: &&String| {
            name.contains("7kernels")
                && ["4avx2", "6avx512", "8baseline"]
                    .iter()
                    .any(|own| name.contains(&format!("2of{own}")))
        };
        match symbols().iter().filter(is_kernel).count() {
            0 => common::skipped("this build has no symbols, or mangles them another way"),
            count => assert!(count <= MOST_KERNELS, "there are {count} kernels"),
        }
    }

    #[test]
    fn every_kernel_is_inlined_whole() {
        if cfg!(debug_assertions) {
            return common::skipped("only an optimised build inlines its kernels");
        }
        let names = symbols().into_iter();
        let intrinsics = names.filter(|name| name.contains("_mm256_") || name.contains("_mm512_"));
        let (known, others): (Vec<_>, Vec<_>) =
            intrinsics.partition(|name| name.contains("rcp_ps"));
        if known.is_empty() {
            return common::skipped("this build has no symbols, or has AVX throughout");
        }
        assert_eq!(others, [""; 0]);
    }
}
