//! Weighs a body's measures into a verdict on each question: which axis is the length, which is the height, which way
//! is up, and which end is the bow.
//!
//! The weights and thresholds are tuned values. They lean toward doubt, since a wrong answer that is called certain
//! costs the user far more than a question does.

use super::body::Body;
use super::ends::{End, measure_ends};
use super::measures::{self, Layout};

/// A boat is at least this many times longer than it is wide or deep.
pub(super) const MIN_ELONGATION: f64 = 1.25;

/// The best guess, and whether the shape settles it.
#[derive(Clone, Copy, Debug)]
pub(super) struct Verdict<T> {
    pub guess: T,
    pub is_settled: bool,
}

/// The longest of two or three axes.
pub(super) fn longest_axis(body: &Body, axes: impl Iterator<Item = usize>) -> Verdict<usize> {
    let mut extents: Vec<(usize, f64)> = axes.map(|axis| (axis, measures::prismatic_extent(body, axis))).collect();
    extents.sort_by(|(_, first), (_, second)| second.total_cmp(first));
    let (longest, extent) = extents[0];
    let (_, next_extent) = extents[1];
    Verdict { guess: longest, is_settled: extent >= MIN_ELONGATION * next_extent }
}

/// Of the two layouts with one length axis, the one whose top differs from its bottom and whose sides are alike.
pub(super) fn best_layout(body: &Body, layouts: [Layout; 2]) -> Verdict<Layout> {
    // An aircraft carrier is about this lopsided, and a boat that lies askew in its file is more so.
    const MAX_ASYMMETRY: f64 = 0.2;
    // The better layout must win by this ratio, and by this margin, which is about what rounding to cells leaves.
    const MIN_RATIO: f64 = 1.5;
    const MIN_MARGIN: f64 = 0.02;

    let scores = layouts.map(|layout| {
        let UpwardEvidence { hull_form, superstructure } = upward_evidence(body, layout);
        measures::asymmetry(body, layout.height) + (hull_form + superstructure).abs()
    });
    let [best, other] = if scores[0] >= scores[1] { [0, 1] } else { [1, 0] };
    let is_clear = scores[best] > MIN_RATIO * scores[other] + MIN_MARGIN;
    let has_mirror_plane = measures::asymmetry(body, layouts[best].beam) <= MAX_ASYMMETRY;
    Verdict { guess: layouts[best], is_settled: is_clear && has_mirror_plane }
}

/// Two independent scores, which are each positive if the height axis points up and negative if it points down.
struct UpwardEvidence {
    hull_form: f64,
    /// The score from what stands on the hull.
    superstructure: f64,
}

/// How much one measure counts. Its score is limited, so that no odd feature decides the question alone.
struct Weight {
    factor: f64,
    max_score: f64,
}

impl Weight {
    const END_FLARE: Self = Self { factor: 0.4, max_score: 0.2 };
    const OPENNESS: Self = Self { factor: 0.1, max_score: 0.1 };
    const TUNNEL: Self = Self { factor: 0.4, max_score: 0.1 };
    const CONCAVITY: Self = Self { factor: 1.0, max_score: 0.2 };
    const RIG_HEIGHT: Self = Self { factor: 0.3, max_score: 0.25 };

    fn score(&self, measure: f64) -> f64 {
        (self.factor * measure).clamp(-self.max_score, self.max_score)
    }
}

fn upward_evidence(body: &Body, layout: Layout) -> UpwardEvidence {
    UpwardEvidence {
        hull_form: measures::flare(body, layout.beam, layout.height)
            + Weight::END_FLARE.score(measures::flare(body, layout.length, layout.height))
            + Weight::OPENNESS.score(measures::openness(body, layout.height))
            + Weight::TUNNEL.score(measures::tunnel(body, layout)),
        superstructure: Weight::CONCAVITY.score(measures::concavity(body, layout))
            + Weight::RIG_HEIGHT.score(measures::rig_height(body, layout)),
    }
}

/// Whether the height axis points up. `is_up_by_format` is true if the file's format says that it does.
pub(super) fn points_up(body: &Body, layout: Layout, is_up_by_format: bool) -> Verdict<bool> {
    const SETTLED_SCORE: f64 = 0.15;
    // Models break their format's rule often enough that it never settles the question alone.
    const FORMAT_PRIOR: f64 = 0.1;
    // In any format, few models have a negative axis up.
    const POSITIVE_AXIS_PRIOR: f64 = 0.025;
    // A score that disagrees with the total counts this many times more against certainty.
    const DISAGREEMENT_WEIGHT: f64 = 2.0;

    let UpwardEvidence { hull_form, superstructure } = upward_evidence(body, layout);
    let prior = if is_up_by_format { FORMAT_PRIOR } else { POSITIVE_AXIS_PRIOR };
    let total = hull_form + superstructure + prior;
    let disagreeing = [hull_form, superstructure].into_iter().filter(|score| score * total < 0.0);
    let disagreement: f64 = disagreeing.map(f64::abs).sum();
    let is_settled = total.abs() - DISAGREEMENT_WEIGHT * disagreement >= SETTLED_SCORE;
    Verdict { guess: total >= 0.0 || !is_settled, is_settled }
}

/// An end with less [sharpness](End::sharpness) than this is a transom.
const TRANSOM_SHARPNESS: f64 = 0.2;
/// An end with less sharpness than this is square.
const SQUARE_SHARPNESS: f64 = 0.4;
/// An end with more sharpness than this is at least rounded.
const ROUNDED_SHARPNESS: f64 = 0.5;
/// An end with more sharpness than this is pointed.
const POINTED_SHARPNESS: f64 = 0.7;

/// Whether the length axis points to the bow, which is the end that is sharper as seen from above.
pub(super) fn points_forward(body: &Body, layout: Layout, is_height_up: bool) -> Verdict<bool> {
    const SETTLED_SCORE: f64 = 0.3;
    // A smaller difference between the ends than this is not even worth a guess.
    const MIN_DIFFERENCE: f64 = 0.1;
    const TAPER_WEIGHT: f64 = 0.5;
    // This much taper, in beams, is added to the divisor so that two tiny tapers do not seem to differ.
    const SLIGHT_TAPER: f64 = 0.1;

    let [negative, positive] = measure_ends(body, layout);
    let extra_sharpness = positive.sharpness - negative.sharpness;
    let extra_taper = (positive.taper - negative.taper) / (positive.taper + negative.taper + SLIGHT_TAPER);
    let total = extra_sharpness + TAPER_WEIGHT * extra_taper;

    let [blunt, sharp] = if total >= 0.0 { [negative, positive] } else { [positive, negative] };
    let ends_differ = sharp.sharpness > SQUARE_SHARPNESS
        && blunt.sharpness < POINTED_SHARPNESS
        && sharp.sharpness > blunt.sharpness + MIN_DIFFERENCE;
    let may_mislead = may_lead_with_blunt_end(blunt, sharp, measures::roundness(body, layout), is_height_up);
    Verdict {
        guess: total > -MIN_DIFFERENCE || may_mislead,
        is_settled: total.abs() >= SETTLED_SCORE && ends_differ && !may_mislead,
    }
}

/// Whether the body may be one of the kinds of craft whose bow is the blunter end.
fn may_lead_with_blunt_end(blunt: End, sharp: End, roundness: f64, is_height_up: bool) -> bool {
    const MIN_SUBMARINE_ROUNDNESS: f64 = 0.14;
    const RAKE_TOLERANCE: f64 = 0.1;
    const SHEER_TOLERANCE: f64 = 0.04;

    // A submarine or a torpedo is round in section.
    let may_be_submarine = blunt.sharpness > TRANSOM_SHARPNESS && roundness > MIN_SUBMARINE_ROUNDNESS;
    // A landing craft or a scow has a square end that is raked, and another end that is at most rounded.
    let extra_rake = if is_height_up { blunt.rake - sharp.rake } else { sharp.rake - blunt.rake };
    let may_be_scow = sharp.sharpness < POINTED_SHARPNESS && extra_rake > RAKE_TOLERANCE;
    // A rounded end that stands higher than a pointed one may be a bluff bow, ahead of a canoe stern.
    let extra_height = if is_height_up { blunt.tip_max - sharp.tip_max } else { sharp.tip_min - blunt.tip_min };
    let may_have_bluff_bow = blunt.sharpness > ROUNDED_SHARPNESS && extra_height > SHEER_TOLERANCE;
    may_be_submarine || may_be_scow || may_have_bluff_bow
}
