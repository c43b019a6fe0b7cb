//! One colour for each contender, all through a page.

use std::collections::BTreeMap;

use plotters::style::RGBColor;

use crate::record::Record;

pub const OURS: RGBColor = PALETTE[0].0;
pub const LOSS: RGBColor = PALETTE[3].0;
pub const FLOOR: RGBColor = RGBColor(170, 170, 170);

/// Okabe and Ito's colour-blind-safe set without its yellow, then three of Paul Tol's. A name
/// keeps its colour from one page to the next.
const PALETTE: [(RGBColor, &[&str]); 10] = [
    (RGBColor(0, 114, 178), &["ours auto planned", "ours one thread"]),
    (RGBColor(230, 159, 0), &["FFTW", "FFTW all threads", "FFTW estimate"]),
    (RGBColor(0, 158, 115), &["RustFFT", "RustFFT rayon", "realfft"]),
    (RGBColor(213, 94, 0), &["IPP"]),
    (RGBColor(204, 121, 167), &["MKL"]),
    (RGBColor(86, 180, 233), &["ours all threads", "ours split-radix planned"]),
    (RGBColor(0, 0, 0), &["PhastFT"]),
    (RGBColor(136, 34, 85), &[]),
    (RGBColor(153, 153, 51), &[]),
    (RGBColor(51, 34, 136), &[]),
];

/// The place in the palette of each contender.
pub struct Colours<'a>(BTreeMap<&'a str, usize>);

impl<'a> Colours<'a> {
    /// There are more names than safe colours, so two names share one if they never meet.
    pub fn of(record: &'a Record) -> Self {
        let mut rivals = BTreeMap::<&str, Vec<&str>>::new();
        for heat in &record.heats {
            let names = || heat.contenders.iter().map(|entrant| &*entrant.name);
            names().for_each(|name| rivals.entry(name).or_default().extend(names()));
        }
        let own = |name: &str| PALETTE.iter().position(|(_, names)| names.contains(&name));
        let mut names = Vec::from_iter(rivals);
        names.sort_by_key(|(name, _)| own(name).is_none());

        let mut places = BTreeMap::new();
        for (name, rivals) in names {
            let clashes = |place| rivals.iter().any(|rival| places.get(rival) == Some(&place));
            let best = (0..PALETTE.len()).min_by_key(|&place| {
                let is_reserved = place == 0;
                (clashes(place), own(name) != Some(place), is_reserved)
            });
            places.insert(name, best.unwrap_or_default());
        }
        Self(places)
    }

    pub fn get(&self, name: &str) -> RGBColor {
        PALETTE[self.0[name]].0
    }
}
