//! Draws the spectrogram of a WAV file as a PNG, with time to the right and frequency upwards.
//!
//! `cargo run --release -p fourier --example spectrogram -- speech.wav speech.png --mel 80`
//!
//! With `--whisper --npy speech.npy`, it also saves the log-mel spectrogram that Whisper listens to.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use clap::Parser;
use fourier_signal::{Mel, Pad, Polyphase, Stft, to_decibels, window};
use hound::{SampleFormat, WavReader};
use image::{Rgb, RgbImage};
use ndarray::{Array2, Axis};

/// A longer recording has several frames averaged into each column.
const MOST_COLUMNS: usize = 4000;
/// The range of the colours, down from the loudest bin.
const DECIBELS: f32 = 90.0;
/// The same for Whisper's levels, whose unit is 40 decibels.
const WHISPER_RANGE: f32 = 2.0;

/// Draws the spectrogram of a WAV file.
#[derive(Parser)]
struct Options {
    wav: PathBuf,
    png: PathBuf,
    /// The samples in a frame, which starts a quarter of that after the last
    #[arg(long, default_value_t = 1024, value_parser = clap::value_parser!(u16).range(4..))]
    frame: u16,
    /// Sum the bins into so many mel bands
    #[arg(long, value_name = "BANDS")]
    mel: Option<usize>,
    /// Make Whisper's input: 80 log-mel bands of the sound at 16 kHz, for each 10 ms
    #[arg(long, conflicts_with_all = ["frame", "mel"])]
    whisper: bool,
    /// Also save the levels for NumPy, with a row for each column of the picture
    #[arg(long)]
    npy: Option<PathBuf>,
}

fn main() -> Result<()> {
    let Options { wav, png, frame, mel, whisper, npy } = Options::parse();
    let (samples, rate) = read_mono(&wav).with_context(|| format!("could not read {wav:?}"))?;
    let (levels, range) = if whisper {
        (whisper_input(&samples, rate)?, WHISPER_RANGE)
    } else {
        (decibels(&samples, rate.into(), frame.into(), mel)?, DECIBELS)
    };
    let (peak, top) = (levels.fold(-100.0, |a, &b| b.max(a)), levels.ncols() - 1);
    let picture = RgbImage::from_fn(levels.nrows() as u32, top as u32 + 1, |x, y| {
        let level = 1.0 + (levels[[x as usize, top - y as usize]] - peak) / range;
        Rgb(colorous::MAGMA.eval_continuous(level.max(0.0).into()).into_array())
    });
    picture.save(&png).with_context(|| format!("could not write {png:?}"))?;
    npy.map_or(Ok(()), |npy| ndarray_npy::write_npy(npy, &levels).context("could not write --npy"))
}

/// The mean of the channels, from −1 to 1, and the sample rate.
fn read_mono(path: &Path) -> Result<(Vec<f32>, u32)> {
    let reader = WavReader::open(path)?;
    let (spec, unit) = (reader.spec(), 0.5_f32.powi(i32::from(reader.spec().bits_per_sample) - 1));
    let samples: Result<Vec<_>, _> = match spec.sample_format {
        SampleFormat::Float => reader.into_samples::<f32>().collect(),
        SampleFormat::Int => {
            reader.into_samples::<i32>().map(|x| x.map(|x| x as f32 * unit)).collect()
        }
    };
    let mean = |channels: &[f32]| channels.iter().sum::<f32>() / channels.len() as f32;
    Ok((samples?.chunks(spec.channels.into()).map(mean).collect(), spec.sample_rate))
}

fn decibels(samples: &[f32], rate: f64, frame: usize, bands: Option<usize>) -> Result<Array2<f32>> {
    let (stft, mut levels) = (Stft::new(&window::hann(frame), frame / 4)?, Vec::new());
    let mel = bands.map(|bands| Mel::new(rate, frame, bands)).transpose()?;
    let (frames, height) = (stft.frame_count(samples.len()).max(1), bands.unwrap_or(stft.bins()));
    let step = frames.div_ceil(MOST_COLUMNS) * (frame / 4);
    for start in (0..frames * (frame / 4)).step_by(step) {
        let part = &samples[start..samples.len().min(start + step + frame - 1)];
        let mut power = vec![0.0; stft.frame_count(part.len()) * height];
        match &mel {
            Some(mel) => mel.power_into(&stft, part, &mut power)?,
            None => stft.power_into(part, &mut power)?,
        }
        let power = Array2::from_shape_vec([power.len() / height, height], power)?;
        levels.extend(power.mean_axis(Axis(0)).unwrap_or_default());
    }
    to_decibels(&mut levels);
    Ok(Array2::from_shape_vec([levels.len() / height, height], levels)?)
}

/// A row for each frame. Whisper's own array is the transpose.
fn whisper_input(samples: &[f32], rate: u32) -> Result<Array2<f32>> {
    let samples = Polyphase::new(16_000, rate as usize)?.apply(samples)?;
    let stft = Stft::new(&window::hann(400), 160)?.centred(Pad::Reflect);
    let mut levels = vec![0.0; stft.frame_count(samples.len()) * 80];
    // These are 10·log₁₀ of the power, which is taken to be at least 10⁻¹⁰.
    Mel::new(16_000.0, 400, 80)?.decibels_into(&stft, &samples, &mut levels)?;
    // Whisper drops the last frame.
    levels.truncate(levels.len().saturating_sub(80));
    let levels = Array2::from_shape_vec([levels.len() / 80, 80], levels)? / 10.0;
    let floor = levels.fold(f32::MIN, |a, &b| b.max(a)) - 8.0;
    Ok(levels.mapv(|level| (level.max(floor) + 4.0) / 4.0))
}

#[test]
fn a_stereo_file_gives_the_levels_that_scipy_and_librosa_do() {
    let file = tempfile::NamedTempFile::new().unwrap();
    let (channels, sample_rate, sample_format) = (2, 44_100, SampleFormat::Int);
    let spec = hound::WavSpec { channels, sample_rate, bits_per_sample: 16, sample_format };
    let mut writer = hound::WavWriter::create(file.path(), spec).unwrap();
    for j in 0..22_050_i32 {
        // A sawtooth on the left, and a rising one on the right.
        writer.write_sample(j % 100 * 200 - 10_000).unwrap();
        writer.write_sample(j * j / 50 % 8000 - 4000).unwrap();
    }
    writer.finalize().unwrap();
    let (samples, rate) = read_mono(file.path()).unwrap();
    let levels = whisper_input(&samples, rate).unwrap();
    assert_eq!(levels.dim(), (50, 80));
    for (at, expected) in [
        ([0, 0], 1.05633),
        ([3, 11], 1.08369),
        ([20, 40], 0.67495),
        ([31, 2], -0.19604),
        ([49, 79], 0.20167),
    ] {
        assert!((levels[at] - expected).abs() < 1e-4, "{at:?}: {}", levels[at]);
    }
}

#[test]
fn a_tone_is_loudest_at_its_frequency() {
    let tone = [0.0, 1.0, 0.0, -1.0].repeat(100_000);
    let levels = decibels(&tone, 8000.0, 256, None).unwrap();
    assert!(levels.nrows() == 3124 && levels.column(64).iter().all(|x| (x - 36.1236).abs() < 1e-3));
}
