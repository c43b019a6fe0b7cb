//! Solves ∇²u = f on a periodic grid of any rank, from one NumPy file of `float64` to another.
//!
//! `cargo run --release -p fourier --example poisson --features ndarray -- f.npy u.npy`
//!
//! With no files, it solves a problem whose exact answer is known, and prints its error.

use std::f64::consts::TAU;
use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use clap::Parser;
use fourier::ndarray::{ArrayD, Dimension, IxDyn};
use fourier::{RealFftNd, fftfreq};
use ndarray_npy::{read_npy, write_npy};

/// Solves Poisson's equation on a periodic box with sides of 1. The means of f and u are taken as 0.
#[derive(Parser)]
struct Options {
    #[arg(requires = "solution")]
    source: Option<PathBuf>,
    solution: Option<PathBuf>,
}

fn main() -> Result<()> {
    let Options { source: Some(source), solution: Some(solution) } = Options::parse() else {
        return check().map(|error| println!("The largest error is {error:.1e}."));
    };
    let f = read_npy(&source).with_context(|| format!("could not read {}", source.display()))?;
    write_npy(&solution, &solve(&f)?)
        .with_context(|| format!("could not write {}", solution.display()))
}

/// The Laplacian multiplies the wave of frequency k by −|2πk|².
fn solve(f: &ArrayD<f64>) -> Result<ArrayD<f64>> {
    let fft = RealFftNd::new(f.shape())?.parallel();
    let frequencies = f.shape().iter().map(|&len| fftfreq(len, 1.0 / len as f64));
    let frequencies = frequencies.collect::<Result<Vec<_>, _>>()?;
    let mut spectrum = fft.forward_array(f)?;
    for (index, bin) in spectrum.indexed_iter_mut() {
        let wave = index.slice().iter().zip(&frequencies).map(|(&k, axis)| TAU * axis[k]);
        let squared: f64 = wave.map(|part| part * part).sum();
        *bin *= if squared > 0.0 { -1.0 / squared } else { 0.0 };
    }
    Ok(fft.inverse_array(&spectrum)?)
}

/// The largest error for u = exp(sin 2πx)·cos 4πy·sin 2πz.
fn check() -> Result<f64> {
    let shape = [48, 25, 30];
    let angles =
        |index: &IxDyn| [0, 1, 2].map(|axis| TAU * index[axis] as f64 / shape[axis] as f64);
    let exact = ArrayD::from_shape_fn(&shape[..], |index| {
        let [x, y, z] = angles(&index);
        x.sin().exp() * (2.0 * y).cos() * z.sin()
    });
    let f = ArrayD::from_shape_fn(&shape[..], |index| {
        let x = angles(&index)[0];
        TAU * TAU * (x.cos().powi(2) - x.sin() - 5.0) * exact[index]
    });
    let error =
        (solve(&f)? - exact).into_iter().map(f64::abs).max_by(f64::total_cmp).context("no grid")?;
    ensure!(error < 1e-13, "the solution is off by {error:e}");
    Ok(error)
}

#[test]
fn the_solution_is_the_exact_one() {
    check().unwrap();
}
