//! The lines of the verdict: how our first contender did against its rivals.

use perf_cycles::Ratio;

use crate::ratios::{geometric_mean, is_loss};
use crate::record::{CaseRecord, HeatRecord, Record};

pub struct Standing<'a> {
    /// The number of its heat, or `None` if it pools several.
    pub heat: Option<usize>,
    pub suite: &'a str,
    /// Such as "f32, 16 rows".
    pub detail: String,
    /// "peers", or "others" of our own.
    pub rivals: String,
    pub mean: f64,
    /// Such as "2 of 9" or, of drawn cases, "22% of 9".
    pub lost: String,
    /// Such as "0.93 at 128".
    pub worst: String,
}

#[derive(Clone, Copy)]
struct Measure {
    /// A rival's time over ours at a case.
    ratio: fn(&HeatRecord, &CaseRecord) -> Option<Ratio>,
    is_loss: fn(f64) -> bool,
}

/// Against the best rival at each case.
pub fn standings(record: &Record) -> Vec<Standing<'_>> {
    by(record, Measure { ratio: HeatRecord::ratio, is_loss })
}

/// The name of our code at another commit, if that raced, and the standings against it.
pub fn against_earlier(record: &Record) -> Option<(&str, Vec<Standing<'_>>)> {
    let name = record.heats.iter().find_map(|heat| Some(&heat.contenders[heat.earlier()?].name))?;
    // Most calls run the same code in both, and half of those would be losses by the strict rule.
    // This is under 0.95 as printed.
    let measure = Measure { ratio: HeatRecord::ratio_to_earlier, is_loss: |ratio| ratio < 0.945 };
    Some((name, by(record, measure)))
}

/// One for each heat. Where a suite meets peers in several heats of one precision, one for all of
/// them together follows.
fn by(record: &Record, measure: Measure) -> Vec<Standing<'_>> {
    let (mut standings, mut numbers) = (Vec::new(), 0..);
    for suite in record.heats.chunk_by(|a, b| a.suite == b.suite) {
        for (heat, number) in suite.iter().zip(&mut numbers) {
            standings.extend(standing(&[heat], Some(number), heat.detail(), measure));
        }
        let mut parts = Vec::from_iter(suite.iter().filter(|heat| heat.rivals() == Some("peer")));
        parts.sort_by_key(|heat| contest(heat));
        for heats in parts.chunk_by(|a, b| contest(a) == contest(b)).filter(|heats| heats.len() > 1)
        {
            let detail = format!("{}, all together", heats[0].precision);
            standings.extend(standing(heats, None, detail, measure));
        }
    }
    standings
}

fn contest(heat: &HeatRecord) -> (&str, &str) {
    (&heat.precision, if heat.drawn { "" } else { &heat.contenders[0].name })
}

fn standing<'a>(
    heats: &[&'a HeatRecord],
    heat: Option<usize>,
    detail: String,
    measure: Measure,
) -> Option<Standing<'a>> {
    let ratios = Vec::from_iter(heats.iter().flat_map(|heat| {
        let cases = heat.cases.iter().zip(heat.labels());
        cases.filter_map(|(case, label)| Some(((measure.ratio)(heat, case)?.median, label)))
    }));
    let (worst, label) = ratios.iter().min_by(|a, b| a.0.total_cmp(&b.0))?;
    let lost = ratios.iter().filter(|(ratio, _)| (measure.is_loss)(*ratio)).count();
    Some(Standing {
        heat,
        suite: &heats[0].suite,
        detail,
        rivals: format!("{}s", heats[0].rivals()?),
        mean: geometric_mean(ratios.iter().map(|&(ratio, _)| ratio))?,
        lost: match heats[0].drawn {
            true => {
                format!("{:.0}% of {}", 100.0 * lost as f64 / ratios.len() as f64, ratios.len())
            }
            false => format!("{lost} of {}", ratios.len()),
        },
        worst: format!("{worst:.2} at {label}"),
    })
}
