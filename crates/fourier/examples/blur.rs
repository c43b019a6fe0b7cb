//! Blurs a PNG or JPEG image with a Gaussian, in about the same time however wide that is.
//!
//! `cargo run --release -p fourier --example blur -- photo.jpg blurred.png --sigma 12`

use std::f32::consts::PI;
use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use clap::Parser;
use fourier::{Complex, RealFftNd, fftfreq, next_fast_len, rfftfreq};
use image::{DynamicImage, Rgb32FImage};

/// Blurs an image.
#[derive(Parser)]
struct Options {
    input: PathBuf,
    output: PathBuf,
    /// The standard deviation, in pixels
    #[arg(long, default_value_t = 8.0)]
    sigma: f32,
}

fn main() -> Result<()> {
    let Options { input, output, sigma } = Options::parse();
    ensure!((0.0..=1000.0).contains(&sigma), "--sigma must be from 0 to 1000, not {sigma}");
    let image =
        image::open(&input).with_context(|| format!("could not read {}", input.display()))?;
    let blurred = DynamicImage::from(blur(&image.into_rgb32f(), sigma)?).into_rgb8();
    blurred.save(&output).with_context(|| format!("could not write {}", output.display()))
}

fn blur(image: &Rgb32FImage, sigma: f32) -> Result<Rgb32FImage> {
    // The transform wraps round, so the edges are extended beyond the Gaussian's reach.
    let (margin, (right, bottom)) =
        ((4.0 * sigma).ceil() as usize, (image.width() - 1, image.height() - 1));
    let width = next_fast_len(image.width() as usize + 2 * margin)?;
    let height = next_fast_len(image.height() as usize + 2 * margin)?;
    let extended = |index: usize| {
        let [x, y] =
            [index % width, index / width % height].map(|at| at.saturating_sub(margin) as u32);
        image[(x.min(right), y.min(bottom))][index / (width * height)]
    };
    let mut planes: Vec<_> = (0..3 * height * width).map(extended).collect();

    // The three planes are a batch.
    let fft = RealFftNd::new(&[height, width])?.parallel();
    let mut bins = vec![Complex::default(); 3 * fft.spectrum_len()];
    fft.forward_into(&planes, &mut bins)?;
    let gains = |frequencies: Vec<f32>| -> Vec<_> {
        frequencies.into_iter().map(|f| (-2.0 * (PI * sigma * f).powi(2)).exp()).collect()
    };
    let (down, across) = (gains(fftfreq(height, 1.0)?), gains(rfftfreq(width, 1.0)?));
    for (row, down) in bins.chunks_mut(across.len()).zip(down.iter().cycle()) {
        row.iter_mut().zip(&across).for_each(|(bin, across)| *bin *= down * across);
    }
    fft.inverse_overwriting(&mut bins, &mut planes)?;

    Ok(Rgb32FImage::from_fn(image.width(), image.height(), |x, y| {
        let at = (y as usize + margin) * width + x as usize + margin;
        [0, 1, 2].map(|plane| planes[plane * height * width + at]).into()
    }))
}

#[test]
fn a_dot_becomes_a_gaussian_and_a_flat_colour_stays() {
    let dot = Rgb32FImage::from_fn(40, 31, |x, y| [f32::from((x, y) == (20, 15)), 0.5, 0.0].into());
    for (x, y, pixel) in blur(&dot, 3.0).unwrap().enumerate_pixels() {
        let squared = (x as f32 - 20.0).powi(2) + (y as f32 - 15.0).powi(2);
        let expected = [(-squared / 18.0).exp() / (18.0 * PI), 0.5, 0.0];
        assert!(pixel.0.iter().zip(expected).all(|(a, e)| (a - e).abs() < 1e-6), "{x}, {y}");
    }
}
