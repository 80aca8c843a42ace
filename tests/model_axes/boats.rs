//! Boats of many kinds, lofted from a few numbers each. The bow is +X, up is +Y, and a seed varies the proportions.

use std::f64::consts::{PI, TAU};

use deepswell::glam::DVec3;

use crate::common::cuboid;

pub type Triangles = Vec<[DVec3; 3]>;

/// A surface over the unit square, cut into so many steps each way.
fn surface([columns, rows]: [u32; 2], point: impl Fn(f64, f64) -> DVec3) -> Triangles {
    let at =
        |(column, row): (u32, u32)| point(f64::from(column) / f64::from(columns), f64::from(row) / f64::from(rows));
    let cells = (0..columns).flat_map(|column| (0..rows).map(move |row| (column, row)));
    let quads = cells.map(|(i, j)| [(i, j), (i + 1, j), (i + 1, j + 1), (i, j + 1)].map(at));
    quads.flat_map(|[a, b, c, d]| [[a, b, c], [a, c, d]]).collect()
}

/// A box that stands on the middle of its bottom.
fn block(foot: [f64; 3], size: [f64; 3]) -> Triangles {
    let (foot, size) = (DVec3::from(foot), DVec3::from(size));
    cuboid(foot - 0.5 * size.with_y(0.0), foot + 0.5 * size.with_y(2.0 * size.y))
}

fn moved(triangles: &Triangles, offset: [f64; 3]) -> Triangles {
    triangles.iter().map(|triangle| triangle.map(|corner| corner + DVec3::from(offset))).collect()
}

/// The lines of a hull that runs from x = 0 to its length, with its keel at y = 0.
#[derive(Clone, Copy)]
struct Lines {
    /// The length, depth and beam.
    size: [f64; 3],
    /// The deck's breadth at the stern and at the bow, as fractions of the beam.
    end_breadths: [f64; 2],
    /// The fractions of the length over which the stern and the bow narrow.
    tapers: [f64; 2],
    /// The keel's rise at the stern and at the bow, as fractions of the depth.
    rocker: [f64; 2],
    /// The deck's rise at the stern and at the bow, as fractions of the depth.
    sheer: [f64; 2],
    /// The exponent of a section's superellipse: 1 is a V, 2 is round, and 8 is nearly a box.
    fullness: f64,
    /// The deck's crown as a fraction of the depth, or `None` for an open boat.
    camber: Option<f64>,
    /// The number of quads along the length and round the girth.
    steps: [u32; 2],
}

const LAUNCH: Lines = Lines {
    size: [8.0, 1.3, 2.6],
    end_breadths: [0.85, 0.0],
    tapers: [0.3, 0.45],
    rocker: [0.0, 0.7],
    sheer: [0.0, 0.2],
    fullness: 1.6,
    camber: Some(0.03),
    steps: [24, 12],
};

impl Lines {
    /// Changes each proportion at random by up to 15%.
    fn varied(mut self, random: &mut fastrand::Rng) -> Self {
        let pairs = [&mut self.end_breadths, &mut self.tapers, &mut self.rocker, &mut self.sheer];
        for number in pairs.into_iter().flatten().chain([&mut self.size[2], &mut self.fullness]) {
            *number *= 0.85 + 0.3 * random.f64();
        }
        self
    }

    fn triangles(self) -> Triangles {
        let [length, depth, beam] = self.size;
        // `across` runs from one rail at 0 to the other at 1.
        let point = move |along: f64, across: f64, is_deck: bool| {
            // The stern is end 0 and the bow is end 1. `nearness` rises from 0 where the taper starts to 1 at that end.
            let end = usize::from(along > 1.0 - self.tapers[1]);
            let nearness = (1.0 - [along, 1.0 - along][end] / self.tapers[end]).max(0.0).powi(2);
            let half_breadth = 0.5 * beam * (1.0 - nearness * (1.0 - self.end_breadths[end]).max(0.0));
            let keel = depth * self.rocker[end] * nearness * nearness;
            let rail = depth * (1.0 + self.sheer[end] * nearness);
            let (sin, cos) = (PI * across).sin_cos();
            let [out, down] = [cos, sin].map(|value| value.signum() * value.abs().powf(2.0 / self.fullness));
            let crown = self.camber.unwrap_or(0.0) * depth * (1.0 - nearness) * (1.0 - out * out);
            let height = if is_deck { rail + crown } else { rail - (rail - keel) * down };
            DVec3::new(along * length, height, half_breadth * out)
        };
        let end_plate = |along: f64| {
            surface([1, self.steps[1]], |up, across| point(along, across, false).lerp(point(along, across, true), up))
        };
        let deck = self.camber.map(|_| surface(self.steps, |along, across| point(along, across, true)));
        let shell = surface(self.steps, |along, across| point(along, across, false));
        [shell, deck.unwrap_or_default(), end_plate(0.0), end_plate(1.0)].concat()
    }
}

/// A mast with a yard and a bellied square sail.
fn square_rig(x: f64, deck: f64, height: f64, width: f64) -> Triangles {
    let sail = surface([6, 6], |across, up| {
        let belly = 0.15 * width * (PI * across).sin() * (PI * up).sin();
        DVec3::new(x + 0.2 + belly, deck + height * (0.3 + 0.6 * up), width * (across - 0.5))
    });
    [block([x, deck, 0.0], [0.3, height, 0.3]), block([x, deck + 0.9 * height, 0.0], [0.2, 0.2, width]), sail].concat()
}

/// A mast, and a mainsail that is sheeted out to one side.
fn sloop_rig(x: f64, deck: f64, height: f64) -> Triangles {
    let sail = surface([4, 4], |aft, up| {
        let chord = 0.35 * height * aft * (1.0 - up);
        DVec3::new(x - chord, deck + height * (0.1 + 0.9 * up), 0.5 * chord + 0.3 * (1.0 - up) * (PI * aft).sin())
    });
    [block([x, deck, 0.0], [0.15, height, 0.15]), sail].concat()
}

/// A body of revolution with a blunt nose and a long tail.
fn teardrop(length: f64, radius: f64) -> Triangles {
    surface([40, 16], |along, round| {
        let nose = (1.0 - ((along - 0.85) / 0.15).max(0.0).powi(2)).max(0.0).sqrt();
        let tail = 1.0 - (1.0 - along / 0.35).max(0.0).powi(2);
        DVec3::new(along * length, 0.0, 0.0)
            + radius * nose * tail * DVec3::new(0.0, (TAU * round).cos(), (TAU * round).sin())
    })
}

/// Boats whose shape says which way is up and which end leads.
pub fn ordinary(seed: u64) -> Vec<(&'static str, Triangles)> {
    let mut random = fastrand::Rng::with_seed(seed);
    let mut hull = |lines: Lines| lines.varied(&mut random).triangles();
    let dinghy = Lines { size: [4.0, 0.6, 1.5], end_breadths: [0.7, 0.0], fullness: 2.5, camber: None, ..LAUNCH };
    let yacht = Lines {
        size: [11.0, 1.6, 3.4],
        end_breadths: [0.65, 0.0],
        tapers: [0.4, 0.55],
        rocker: [0.5, 0.8],
        fullness: 2.2,
        ..LAUNCH
    };
    let galleon = Lines {
        size: [24.0, 4.5, 7.0],
        end_breadths: [0.6, 0.0],
        tapers: [0.35, 0.3],
        rocker: [0.3, 0.6],
        sheer: [0.5, 0.3],
        fullness: 2.6,
        ..LAUNCH
    };
    let tug = Lines {
        size: [20.0, 3.5, 7.5],
        end_breadths: [0.6, 0.0],
        tapers: [0.15, 0.35],
        rocker: [0.6, 0.4],
        sheer: [0.05, 0.45],
        fullness: 3.5,
        ..LAUNCH
    };
    let tanker = Lines {
        size: [200.0, 18.0, 32.0],
        end_breadths: [0.6, 0.0],
        tapers: [0.15, 0.14],
        rocker: [0.65, 0.15],
        fullness: 8.0,
        steps: [60, 12],
        ..LAUNCH
    };
    let demihull =
        hull(Lines { size: [12.0, 1.6, 1.4], end_breadths: [0.7, 0.0], rocker: [0.3, 0.3], fullness: 2.4, ..LAUNCH });
    let twin_hulls = [moved(&demihull, [0.0, 0.0, -2.6]), moved(&demihull, [0.0, 0.0, 2.6])].concat();
    let outrigger = hull(Lines { size: [7.0, 0.7, 0.6], end_breadths: [0.3, 0.0], ..LAUNCH });
    let outriggers = [moved(&outrigger, [2.0, 0.8, -4.0]), moved(&outrigger, [2.0, 0.8, 4.0])].concat();
    let fin_and_rudder =
        [block([5.5, -1.7, 0.0], [1.6, 1.8, 0.25]), block([0.9, -1.0, 0.0], [0.5, 1.7, 0.08])].concat();
    let oars = [block([2.0, 0.62, 0.0], [0.06, 0.05, 5.0]), block([1.8, 0.4, 0.0], [0.25, 0.04, 1.2])].concat();
    let water = surface([1, 1], |x, z| DVec3::new(30.0 * x - 15.0, 0.5, 30.0 * z - 15.0));
    let mut bottomless = hull(Lines { size: [30.0, 5.0, 7.0], fullness: 3.0, ..LAUNCH });
    bottomless.retain(|triangle| triangle.iter().any(|corner| corner.y > 1.0));
    let boats = [
        ("launch", vec![hull(LAUNCH)]),
        ("launch on a plane of water", vec![hull(LAUNCH), water]),
        (
            "launch with an outboard",
            vec![hull(LAUNCH), block([-0.3, -0.3, 0.0], [0.6, 2.0, 0.4]), block([4.0, 1.3, 0.0], [0.8, 0.8, 0.9])],
        ),
        ("dinghy", vec![hull(dinghy)]),
        ("rowing boat with its oars out", vec![hull(dinghy), oars]),
        ("low-poly skiff", vec![hull(Lines { fullness: 5.0, rocker: [0.0, 0.2], steps: [4, 4], ..dinghy })]),
        (
            "toy steamer",
            vec![
                hull(Lines { size: [6.0, 1.6, 3.1], fullness: 4.0, steps: [6, 4], ..LAUNCH }),
                block([2.6, 1.6, 0.0], [2.0, 2.0, 1.8]),
                block([2.0, 3.6, 0.0], [0.6, 1.0, 0.6]),
            ],
        ),
        ("yacht's bare hull", vec![hull(yacht), fin_and_rudder.clone()]),
        (
            "sloop",
            vec![hull(yacht), fin_and_rudder, block([5.0, 1.6, 0.0], [3.5, 0.5, 1.8]), sloop_rig(6.5, 1.6, 14.0)],
        ),
        (
            "galleon",
            vec![
                hull(galleon),
                block([3.0, 4.5, 0.0], [5.0, 4.0, 4.2]),
                block([26.0, 5.8, 0.0], [8.0, 0.3, 0.3]),
                square_rig(7.0, 4.5, 16.0, 9.0),
                square_rig(13.0, 4.5, 22.0, 13.0),
                square_rig(19.0, 4.5, 18.0, 10.0),
            ],
        ),
        ("tug", vec![hull(tug), block([12.0, 3.5, 0.0], [7.0, 2.5, 4.5]), block([13.0, 6.0, 0.0], [3.0, 2.5, 3.2])]),
        ("tanker", vec![hull(tanker), block([25.0, 18.0, 0.0], [18.0, 20.0, 26.0])]),
        ("ship with no bottom", vec![bottomless, block([12.0, 5.0, 0.0], [12.0, 4.0, 5.0])]),
        ("catamaran", vec![twin_hulls.clone(), block([5.0, 1.2, 0.0], [6.0, 1.6, 5.0]), sloop_rig(7.0, 2.8, 15.0)]),
        ("beach catamaran", vec![twin_hulls, block([5.0, 1.6, 0.0], [5.0, 0.03, 5.2])]),
        ("trimaran", vec![demihull, outriggers, block([5.5, 1.5, 0.0], [0.4, 0.2, 8.0]), sloop_rig(7.0, 1.6, 14.0)]),
    ];
    boats.into_iter().map(|(name, parts)| (name, parts.concat())).collect()
}

/// Boats whose ends are much alike, or whose finer end is the stern.
pub fn misleading(seed: u64) -> Vec<(&'static str, Triangles)> {
    let mut random = fastrand::Rng::with_seed(seed);
    let mut hull = |lines: Lines| lines.varied(&mut random).triangles();
    let kayak = Lines {
        size: [4.8, 0.25, 0.6],
        end_breadths: [0.0; 2],
        tapers: [0.42; 2],
        rocker: [0.5; 2],
        sheer: [0.3; 2],
        fullness: 2.3,
        camber: Some(0.35),
        ..LAUNCH
    };
    let barge = Lines {
        size: [40.0, 3.0, 10.0],
        end_breadths: [1.2; 2],
        tapers: [0.2; 2],
        rocker: [0.7; 2],
        sheer: [0.0; 2],
        fullness: 20.0,
        ..LAUNCH
    };
    let canoe_stern = Lines { size: [12.0, 2.0, 3.6], tapers: [0.48, 0.36], camber: Some(0.03), ..kayak };
    let tail_fins = [block([4.0, -4.5, 0.0], [3.0, 9.0, 0.3]), block([4.0, -0.15, 0.0], [3.0, 0.3, 9.0])].concat();
    let boats = [
        ("kayak", vec![hull(kayak)]),
        ("canoe", vec![hull(Lines { size: [5.0, 0.35, 0.9], camber: None, ..kayak })]),
        ("cutter with a pointed stern", vec![hull(canoe_stern), sloop_rig(7.0, 2.0, 13.0)]),
        ("raked barge", vec![hull(barge)]),
        ("submarine", vec![teardrop(70.0, 4.5), block([48.0, 4.0, 0.0], [8.0, 6.0, 2.0]), tail_fins]),
        ("torpedo", vec![teardrop(3.0, 0.2)]),
    ];
    boats.into_iter().map(|(name, parts)| (name, parts.concat())).collect()
}
