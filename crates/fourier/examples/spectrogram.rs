//! Draws the spectrogram of a WAV file as a PNG, with time to the right and frequency upwards.
//!
//! `cargo run --release -p fourier --example spectrogram -- speech.wav speech.png`

use std::f32::consts::TAU;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use clap::Parser;
use fourier::{Complex, RealFft};
use hound::{SampleFormat, WavReader};
use image::{Rgb, RgbImage};

/// A longer recording has several frames averaged into each column.
const MOST_COLUMNS: usize = 4000;
/// The range of the colours, down from the loudest bin.
const DECIBELS: f32 = 90.0;

/// Draws the spectrogram of a WAV file.
#[derive(Parser)]
struct Options {
    wav: PathBuf,
    png: PathBuf,
    /// The samples in a frame
    #[arg(long, default_value_t = 1024, value_parser = clap::value_parser!(u16).range(4..))]
    frame: u16,
}

fn main() -> Result<()> {
    let Options { wav, png, frame } = Options::parse();
    let samples = read_mono(&wav).with_context(|| format!("could not read {}", wav.display()))?;
    let picture = draw(&power(&samples, frame.into())?);
    picture.save(&png).with_context(|| format!("could not write {}", png.display()))
}

/// The sum of the channels, at any scale.
fn read_mono(path: &Path) -> Result<Vec<f32>> {
    let reader = WavReader::open(path)?;
    let spec = reader.spec();
    let samples: Result<Vec<_>, _> = match spec.sample_format {
        SampleFormat::Float => reader.into_samples::<f32>().collect(),
        SampleFormat::Int => reader.into_samples::<i32>().map(|x| x.map(|x| x as f32)).collect(),
    };
    Ok(samples?.chunks(spec.channels.into()).map(|channels| channels.iter().sum()).collect())
}

/// The power in each bin, for each column of the picture.
fn power(samples: &[f32], frame: usize) -> Result<Vec<Vec<f32>>> {
    ensure!(samples.len() >= frame, "{} samples do not fill a frame of {frame}", samples.len());
    let fft = RealFft::new(frame)?;
    let hann: Vec<_> = (0..frame).map(|j| 1.0 - (TAU * j as f32 / frame as f32).cos()).collect();
    let frames: Vec<_> = samples.windows(frame).step_by(frame / 4).collect();
    let column = |frames: &[&[f32]]| {
        let windowed = frames.iter().flat_map(|frame| frame.iter().zip(&hann).map(|(x, w)| x * w));
        let mut bins = vec![Complex::default(); frames.len() * fft.spectrum_len()];
        fft.forward_into(&windowed.collect::<Vec<_>>(), &mut bins)?;
        let total = |k: usize| {
            bins[k..].iter().step_by(fft.spectrum_len()).map(Complex::norm_sqr).sum::<f32>()
        };
        Ok((0..fft.spectrum_len()).map(|k| total(k) / frames.len() as f32).collect())
    };
    frames.chunks(frames.len().div_ceil(MOST_COLUMNS)).map(column).collect()
}

fn draw(power: &[Vec<f32>]) -> RgbImage {
    let (height, peak) =
        (power[0].len(), power.iter().flatten().fold(f32::MIN_POSITIVE, |a, &b| a.max(b)));
    RgbImage::from_fn(power.len() as u32, height as u32, |x, y| {
        let decibels = 10.0 * (power[x as usize][height - 1 - y as usize] / peak).log10();
        let level = (1.0 + decibels / DECIBELS).max(0.0);
        Rgb(colorous::MAGMA.eval_continuous(level.into()).into_array())
    })
}

#[test]
fn a_tone_is_brightest_at_its_frequency() {
    let file = tempfile::NamedTempFile::new().unwrap();
    let spec = hound::WavSpec {
        channels: 2,
        sample_rate: 8000,
        bits_per_sample: 16,
        sample_format: SampleFormat::Int,
    };
    let mut writer = hound::WavWriter::create(&file, spec).unwrap();
    for j in 0..2 * 4000 {
        let time = (j / 2) as f32 / 8000.0;
        writer.write_sample((9000.0 * (TAU * 1000.0 * time).sin()) as i16).unwrap();
    }
    writer.finalize().unwrap();

    let picture = draw(&power(&read_mono(file.path()).unwrap(), 256).unwrap());
    let brightness = |&y: &u32| picture[(5, y)].0.map(u32::from).iter().sum::<u32>();
    assert_eq!((0..picture.height()).max_by_key(brightness), Some(128 - 256 * 1000 / 8000));
    assert!(power(&[0.0; 255], 256).is_err());
}
