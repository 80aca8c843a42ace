//! Weighs a body's measures into a verdict on each question: which axis is the length, which is the height, which way
//! is up, and which end is the bow.
//!
//! The weights and thresholds are empirical. They lean toward doubt, since a wrong answer that is called certain costs
//! the user far more than a question does.

use super::body::Body;
use super::measures::{self, Layout};

/// The best guess, and whether the shape settles it.
#[derive(Clone, Copy, Debug)]
pub(super) struct Verdict<T> {
    pub guess: T,
    pub is_settled: bool,
}

/// A boat is at least this many times longer than it is wide or deep.
pub(super) const CLEARLY_LONGER: f64 = 1.25;

/// The longest of these axes.
pub(super) fn length_axis(body: &Body, candidates: impl Iterator<Item = usize>) -> Verdict<usize> {
    let mut extents: Vec<(usize, f64)> =
        candidates.map(|axis| (axis, measures::prismatic_extent(body, axis))).collect();
    extents.sort_by(|a, b| b.1.total_cmp(&a.1));
    let [(longest, extent), (_, next_extent)] = [extents[0], extents[1]];
    Verdict { guess: longest, is_settled: extent >= CLEARLY_LONGER * next_extent }
}

/// Of the two layouts with one length axis, the one whose beam lies across the mirror plane.
pub(super) fn layout(body: &Body, layouts: [Layout; 2]) -> Verdict<Layout> {
    // An aircraft carrier is about this lopsided, and a boat that lies askew in its file is more so.
    const MOST_ASYMMETRY: f64 = 0.2;
    // Rounding to cells leaves about this much.
    const LEAST_DIFFERENCE: f64 = 0.02;
    const CLEARLY_MORE: f64 = 1.5;
    let differences = layouts.map(|layout| {
        let signs = upward_signs(body, layout);
        measures::asymmetry(body, layout.height) + signs.iter().sum::<f64>().abs()
    });
    let [best, other] = if differences[0] >= differences[1] { [0, 1] } else { [1, 0] };
    let is_clear = differences[best] > CLEARLY_MORE * differences[other] + LEAST_DIFFERENCE;
    let is_mirrored = measures::asymmetry(body, layouts[best].beam) <= MOST_ASYMMETRY;
    Verdict { guess: layouts[best], is_settled: is_clear && is_mirrored }
}

/// Independent signs that the height axis points up rather than down: the hull's lines, and what stands on it.
fn upward_signs(body: &Body, layout: Layout) -> [f64; 2] {
    let weighted = |measure: f64, weight: f64, most: f64| (weight * measure).clamp(-most, most);
    let sides = measures::flare(body, layout.beam, layout.height);
    let ends = weighted(measures::flare(body, layout.length, layout.height), 0.4, 0.2);
    let hollow = weighted(measures::openness(body, layout.height), 0.1, 0.1);
    let tunnel = weighted(measures::tunnel(body, layout), 0.4, 0.1);
    let clutter = weighted(measures::clutter(body, layout), 1.0, 0.2);
    let rig = weighted(measures::rig(body, layout), 0.3, 0.25);
    [sides + ends + hollow + tunnel, clutter + rig]
}

/// Whether the height axis points up. `is_up_by_format` says that the file's format has it so.
pub(super) fn points_up(body: &Body, layout: Layout, is_up_by_format: bool) -> Verdict<bool> {
    const SETTLED: f64 = 0.15;
    // Models break their format's rule often enough that it never settles the question alone.
    const FORMAT_WEIGHT: f64 = 0.1;
    // In any format, few models have a negative axis up.
    const HABIT_WEIGHT: f64 = 0.025;
    // A sign that disagrees counts this many times more against certainty.
    const DISSENT_WEIGHT: f64 = 2.0;
    let [lines, topsides] = upward_signs(body, layout);
    let signs = [lines, topsides, if is_up_by_format { FORMAT_WEIGHT } else { HABIT_WEIGHT }];
    let total: f64 = signs.iter().sum();
    let dissent: f64 = signs[..2].iter().filter(|&&sign| sign * total < 0.0).map(|sign| sign.abs()).sum();
    let is_settled = total.abs() - DISSENT_WEIGHT * dissent >= SETTLED;
    Verdict { guess: total >= 0.0 || !is_settled, is_settled }
}

/// Whether the length axis points to the bow, which is the end that is sharper as seen from above.
pub(super) fn points_forward(body: &Body, layout: Layout, is_height_up: bool) -> Verdict<bool> {
    const SETTLED: f64 = 0.3;
    const WORTH_A_GUESS: f64 = 0.1;
    const TAPER_WEIGHT: f64 = 0.5;
    // In beams. It keeps two tapers that are both tiny from seeming to differ.
    const SLIGHT_TAPER: f64 = 0.1;
    // An end's sharpness is below the first two of these, or above the last two, if it has that shape.
    const TRANSOM: f64 = 0.2;
    const SQUARE: f64 = 0.4;
    const ROUNDED: f64 = 0.5;
    const POINTED: f64 = 0.7;
    const ROUND_SECTION: f64 = 0.14;
    const RAKE_TOLERANCE: f64 = 0.1;
    const SHEER_TOLERANCE: f64 = 0.04;

    let [back, front] = measures::ends(body, layout);
    let sharper = front.sharpness - back.sharpness;
    let finer = (front.taper - back.taper) / (front.taper + back.taper + SLIGHT_TAPER);
    let total = sharper + TAPER_WEIGHT * finer;
    let [stern, bow] = if total >= 0.0 { [back, front] } else { [front, back] };

    // A submarine or a torpedo leads with its blunt end.
    let may_be_submarine = stern.sharpness > TRANSOM && measures::roundness(body, layout) > ROUND_SECTION;
    // So does a landing craft or a scow, whose square end is raked and whose other end is at most rounded.
    let extra_stern_rake = if is_height_up { stern.rake - bow.rake } else { bow.rake - stern.rake };
    let may_be_scow = bow.sharpness < POINTED && extra_stern_rake > RAKE_TOLERANCE;
    // A rounded end that stands higher than a pointed one may be a bluff bow, ahead of a canoe stern.
    let extra_stern_height = if is_height_up { stern.reach[1] - bow.reach[1] } else { bow.reach[0] - stern.reach[0] };
    let may_be_bluff = stern.sharpness > ROUNDED && extra_stern_height > SHEER_TOLERANCE;
    let ends_differ =
        bow.sharpness > SQUARE && stern.sharpness < POINTED && bow.sharpness > stern.sharpness + WORTH_A_GUESS;
    let is_misleading = may_be_submarine || may_be_scow || may_be_bluff;
    Verdict {
        guess: total > -WORTH_A_GUESS || is_misleading,
        is_settled: total.abs() >= SETTLED && ends_differ && !is_misleading,
    }
}
