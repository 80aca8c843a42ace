//! `deepswell rao`: how far a hull moves in regular waves, measured by floating it in them.

use std::f64::consts::{PI, TAU};
use std::io::Write;
use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use deepswell::glam::{DVec2, DVec3};
use deepswell::{Berth, BodyId, NaturalPeriods, Sea, SeaSettings, ShipSettings, Waves, World};

use crate::flags::Flags;
use crate::float::angles_rad;
use crate::hull_flags::{HullFlags, MESH_HELP};
use crate::output::{file_ending_in, note};
use crate::plot;

const SLOPE: f64 = 0.01;

#[derive(clap::Args)]
pub struct Arguments {
    #[arg(help = MESH_HELP)]
    mesh: PathBuf,
    /// The way the waves travel: 180 is head seas, and 90 is from starboard
    #[arg(long, allow_hyphen_values = true, value_name = "DEG")]
    heading: f64,
    /// From 0.1 to 20000 m each
    #[arg(long, required = true, allow_hyphen_values = true, value_delimiter = ',', value_name = "M,M,...", value_parser = wavelength)]
    wavelengths: Vec<f64>,
    /// Also plot them
    #[arg(long, value_name = "FILE.svg", value_parser = file_ending_in("svg"))]
    plot: Option<PathBuf>,
    #[command(flatten)]
    hull: HullFlags,
}

fn wavelength(text: &str) -> Result<f64, &'static str> {
    text.trim()
        .parse()
        .ok()
        .filter(|it| (0.1..=2e4).contains(it))
        .ok_or("give lengths from 0.1 to 20000, with commas between")
}

pub fn run(arguments: &Arguments, flags: &Flags) -> Result<()> {
    ensure!(arguments.heading.abs() <= 720.0, "--heading is {}; give a number from -720 to 720", arguments.heading);
    ensure!(arguments.wavelengths.len() <= 1000, "that is over 1000 wavelengths; give fewer");
    let water = flags.scene()?.sea;
    let ship = arguments.hull.load(&arguments.mesh, &water)?.settings;
    let upright = ship.hull.hydrostatics();
    let is_stable = upright.gm_transverse_m.min(upright.gm_longitudinal_m) > -1e-3 * ship.hull.size_m().z;
    ensure!(is_stable, "a hull that capsizes has no steady response; lower its centre of mass with --com");

    let mut out = std::io::stdout().lock();
    let mut lines = ["heave (m/m)", "pitch (rad/rad)", "roll (rad/rad)"].map(|name| (name.to_owned(), Vec::new()));
    writeln!(out, "wavelength,heave,pitch,roll")?;
    for &wavelength_m in &arguments.wavelengths {
        let response = Tank::new(&ship, &water, wavelength_m, arguments.heading.to_radians())?.measure()?;
        writeln!(out, "{wavelength_m},{:.4},{:.4},{:.4}", response.x, response.y, response.z)?;
        lines.iter_mut().zip(response.to_array()).for_each(|(line, value)| line.1.push((wavelength_m, value)));
    }
    if let Some(path) = &arguments.plot {
        lines.iter_mut().for_each(|line| line.1.sort_by(|a, b| a.0.total_cmp(&b.0)));
        let [x_axis, y_axis] = [plot::Axis::linear("wavelength (m)"), plot::Axis::linear("response")];
        plot::save(
            path,
            &format!("Response at a heading of {}°", arguments.heading),
            x_axis,
            y_axis,
            &lines.map(|(name, points)| plot::Line::new(name, points)),
        )?;
    }
    Ok(())
}

/// A hull in one regular wave, on a mooring too soft to change its motion.
struct Tank {
    world: World,
    id: BodyId,
    wave_response: f64,
    wavelength_m: f64,
    ticks_per_wave: u32,
    /// The waves in one reading: enough to span two of the slowest natural periods.
    waves_per_reading: u32,
    mooring_rad_s: f64,
}

impl Tank {
    fn new(ship: &ShipSettings, water: &SeaSettings, wavelength_m: f64, heading_rad: f64) -> Result<Self> {
        let k = TAU / wavelength_m;
        let period_s = TAU / water.dispersion().angular_frequency(k);
        let mut sea = water.clone().with_current(DVec2::ZERO).with_air(DVec2::ZERO);
        (sea.measured, sea.weather, sea.loop_s) = (None, Vec::new(), None);
        (sea.waves, sea.swells) = (Waves::regular(2.0 * SLOPE / k, period_s).coming_from(PI - heading_rad), Vec::new());

        let NaturalPeriods { heave_s, pitch_s, roll_s, .. } = ship.hull.natural_periods();
        let natural_s = [heave_s, pitch_s, roll_s].into_iter().flatten();
        let quickest_s = natural_s.clone().reduce(f64::min).unwrap_or(period_s);
        let slowest_s = natural_s.map(|it| it.min(10.0 * quickest_s)).fold(period_s, f64::max);
        let ticks_per_wave = (period_s * (200.0 / quickest_s).clamp(10.0, 5000.0)).ceil().max(16.0);

        let mut world = World::new(&Sea::new(&SeaSettings::calm())?);
        let id = world.add_ship(ship, Berth::default())?;
        world.set_rate(ticks_per_wave / period_s)?;
        world.set_sea(&Sea::new(&sea)?);
        Ok(Self {
            id,
            wave_response: ship.handling.wave_response,
            world,
            wavelength_m,
            ticks_per_wave: ticks_per_wave as u32,
            waves_per_reading: (2.0 * slowest_s / period_s).ceil() as u32,
            mooring_rad_s: TAU / (30.0 * slowest_s),
        })
    }

    /// Raises the wave gently, so as to start no drift, and then reads until two readings agree.
    fn measure(mut self) -> Result<DVec3> {
        const RISING: u32 = 2;
        let mut last = [DVec2::NAN; 3];
        for index in 0..200 {
            let reading = self.read(|share| ((f64::from(index) + share) / f64::from(RISING)).min(1.0))?;
            let is_steady =
                reading.iter().zip(last).all(|(now, last)| now.distance(last) < 2e-3 * now.length().max(1.0));
            last = reading;
            if is_steady && index > RISING {
                return Ok(last.map(DVec2::length).into());
            }
        }
        note(&format!("warning: the motion in {} m waves did not settle; add some --roll-damping", self.wavelength_m));
        Ok(last.map(DVec2::length).into())
    }

    /// The parts of heave, pitch and roll that keep time with the wave. `rise` is how far it has been raised.
    fn read(&mut self, rise: impl Fn(f64) -> f64) -> Result<[DVec2; 3]> {
        let (ticks, mut sums) = (self.ticks_per_wave * self.waves_per_reading, [DVec2::ZERO; 3]);
        for tick in 0..ticks {
            let (state, ship) =
                self.world.state(self.id).zip(self.world.ship_mut(self.id)).context("the hull is gone")?;
            let (mass, mut handling) = (ship.hull().mass(), ship.settings().handling);
            handling.wave_response =
                (0.5 * PI * rise(f64::from(tick) / f64::from(ticks))).sin().powi(2) * self.wave_response;
            ship.set_handling(handling)?;

            let angles_rad = angles_rad(&state);
            let phase_rad = TAU * f64::from(tick) / f64::from(self.ticks_per_wave);
            let motions = [state.position_m.y * TAU / self.wavelength_m, angles_rad.y, angles_rad.x];
            for (sum, motion) in sums.iter_mut().zip(motions) {
                *sum += DVec2::from_angle(phase_rad) * motion;
            }

            let omega = self.mooring_rad_s;
            let pull_n = -mass.mass_kg * omega * (omega * state.position_m + 0.4 * state.velocity_m_s).with_y(0.0);
            let turn_n_m =
                -mass.inertia_kg_m2.y_axis.y * omega * (omega * angles_rad.z + 0.4 * state.angular_velocity_rad_s.y);
            self.world.push(self.id, state.position_m, pull_n)?;
            self.world.twist(self.id, DVec3::Y * turn_n_m)?;
            self.world.step()?;
        }
        Ok(sums.map(|sum| sum * 2.0 / (SLOPE * f64::from(ticks))))
    }
}
