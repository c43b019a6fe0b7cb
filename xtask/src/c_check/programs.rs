//! Programs that were linked with FFTW, run on it and on our library.

use std::path::Path;

use anyhow::{Context, Result, ensure};
use xshell::{Shell, cmd};

const OCTAVE: [&str; 4] = ["octave-cli", "--quiet", "--no-history", "--eval"];
const SOUND: &str = "randn('seed', 1); t = (0:88199)' / 44100; \
                     audiowrite('sound.wav', (sin(2 * pi * (220 + 110 * floor(4 * t)) .* t) + randn(size(t)) / 20) / 2, 44100)";
const TRANSFORMS: &str = "randn('seed', 1); show = @(y) printf('%.17g\\n', real(y), imag(y)); \
                          x = cast(randn(30, 17, 8), TYPE); z = complex(x, flip(x)); \
                          for a = {x, z}, a = a{1}; show(fft(a(:))); show(fft(a)); show(fft(a, 23, 2)); show(ifft(a, [], 3)); \
                          show(fft2(a)); show(ifft2(a)); show(fftn(a)); show(ifftn(a)); end";

pub fn check(shell: &Shell, ours: &Path) -> Result<()> {
    let words = |line: &str| Vec::from_iter(line.split(' ').map(String::from));
    let octave = |code: String| Vec::from_iter(OCTAVE.map(String::from).into_iter().chain([code]));
    let (program, flags) = (OCTAVE[0], &OCTAVE[1..]);
    cmd!(shell, "{program} {flags...} {SOUND}")
        .quiet()
        .run()
        .context("this needs Octave (Debian: octave)")?;
    // Each has how far apart its numbers may be, as a share of the largest.
    let runs = [
        ("aubiomfcc", words("aubiomfcc -i sound.wav"), 1e-5),
        ("aubiopitch", words("aubiopitch -i sound.wav"), 1e-5),
        (
            "ImageMagick's -fft",
            words("convert rose: -fft -delete 1 -depth 16 -compress none ppm:-"),
            2e-5,
        ),
        (
            "ImageMagick's -fft -ift",
            words("convert rose: -fft -ift -depth 8 -compress none ppm:-"),
            4e-3,
        ),
        ("Octave in double precision", octave(TRANSFORMS.replace("TYPE", "'double'")), 1e-14),
        ("Octave in single precision", octave(TRANSFORMS.replace("TYPE", "'single'")), 1e-6),
    ];
    runs.iter().try_for_each(|(name, command, tolerance)| {
        compare(shell, ours, name, [&command[..]; 2], *tolerance)
    })
}

/// Runs the first command on FFTW and the second on our library.
pub fn compare(
    shell: &Shell,
    ours: &Path,
    name: &str,
    commands: [&[String]; 2],
    tolerance: f64,
) -> Result<()> {
    let (theirs, own) =
        (numbers(shell, commands[0], None)?, numbers(shell, commands[1], Some(&ours.join("lib")))?);
    ensure!(
        !own.is_empty() && own.len() == theirs.len(),
        "{name} gives {} numbers, and {} on FFTW",
        own.len(),
        theirs.len()
    );
    // Unlike `f64::max`, this order keeps a NaN, which then fails the check.
    let largest = theirs.iter().map(|number| number.abs()).max_by(f64::total_cmp).unwrap_or(0.0);
    let apart = own
        .iter()
        .zip(&theirs)
        .map(|(a, b)| ((a - b) / largest).abs())
        .max_by(f64::total_cmp)
        .unwrap_or(0.0);
    ensure!(apart <= tolerance, "{name} differs by {apart:e} of its largest number");
    println!("{name}: {} numbers agree to {apart:.1e} of the largest.", own.len());
    Ok(())
}

/// Those that it prints, with the libraries in `lib` if that is given.
fn numbers(shell: &Shell, command: &[String], lib: Option<&Path>) -> Result<Vec<f64>> {
    let (program, arguments) = (&command[0], &command[1..]);
    let loader = lib.into_iter().map(|lib| ("LD_LIBRARY_PATH", lib));
    let output =
        cmd!(shell, "{program} {arguments...}").envs(loader).env("LD_DEBUG", "libs").output()?;
    let log = String::from_utf8_lossy(&output.stderr);
    let loaded = Vec::from_iter(
        log.lines().filter(|line| line.contains("calling init:") && line.contains("/libfftw3")),
    );
    let is_ours = |line: &&str| lib.is_none_or(|lib| line.contains(&*lib.to_string_lossy()));
    ensure!(!loaded.is_empty() && loaded.iter().all(is_ours), "{program} loaded {loaded:?}");
    Ok(String::from_utf8(output.stdout)?
        .split_whitespace()
        .filter_map(|word| word.parse().ok())
        .collect())
}
