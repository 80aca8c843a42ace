//! `deepswell float`: floats one hull on the sea, and writes its motion as CSV with a row for each tick.

use std::io::{self, BufWriter, Write};
use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use deepswell::glam::{DVec2, DVec3, EulerRot, Vec3Swizzles};
use deepswell::{Autopilot, Berth, BodyId, BodyState, Controls, Scene, SeaSettings, ShipSettings, Strength, World};

use crate::flags::Flags;
use crate::hull_flags::{HullFlags, MESH_HELP};
use crate::output::warn;

const MAX_DURATION_S: f64 = 1e6;

#[derive(clap::Args)]
pub struct Arguments {
    #[arg(help = MESH_HELP)]
    mesh: PathBuf,
    /// What floats it
    #[arg(long, value_enum, ignore_case = true, default_value_t = BuoyancyModel::Hull)]
    model: BuoyancyModel,
    /// For how long
    #[arg(long, allow_hyphen_values = true, value_name = "S")]
    seconds: f64,
    /// Ticks a second
    #[arg(long, allow_hyphen_values = true, default_value_t = 60.0, value_name = "HZ")]
    rate: f64,
    /// Start this far above its waterline
    #[arg(long, allow_hyphen_values = true, default_value_t = 0.0, value_name = "M")]
    drop: f64,
    /// Start heeled, starboard down
    #[arg(long, allow_hyphen_values = true, default_value_t = 0.0, value_name = "DEG")]
    heel: f64,
    /// Start moving along the bow
    #[arg(long, allow_hyphen_values = true, default_value_t = 0.0, value_name = "M/S")]
    speed: f64,
    /// Run a ship file's propellers, from -1 to 1
    #[arg(long, allow_hyphen_values = true, default_value_t = 0.0, value_name = "SHARE")]
    throttle: f64,
    /// Put its helm over, from -1 (port) to 1
    #[arg(long, allow_hyphen_values = true, default_value_t = 0.0, value_name = "SHARE")]
    helm: f64,
    /// Hold this bearing with the autopilot; the ship starts on a bearing of 0
    #[arg(long, allow_hyphen_values = true, value_name = "DEG", conflicts_with = "helm")]
    heading: Option<f64>,
    /// Set this share of its sails
    #[arg(long, allow_hyphen_values = true, default_value_t = 0.0, value_name = "SHARE")]
    sail: f64,
    #[command(flatten)]
    hull: HullFlags,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum BuoyancyModel {
    /// Pressure, added mass and damping on its panels
    Hull,
    /// Eight probes, or a ship file's own
    Probes,
}

pub fn run(arguments: &Arguments, flags: &Flags) -> Result<()> {
    let duration_s = arguments.seconds;
    ensure!(
        (0.0..=MAX_DURATION_S).contains(&duration_s),
        "--seconds is {duration_s}; give a number from 0 to {MAX_DURATION_S}"
    );
    let mut scene = flags.scene()?;
    if arguments.sail == 0.0 {
        remove_implied_wind(&mut scene.sea);
    }
    let mut world = empty_world(&scene, arguments.rate)?;
    let ship = arguments.hull.load(&arguments.mesh, &scene.sea)?.settings;
    let id = launch(&mut world, &ship, arguments)?;
    set_controls(&mut world, id, &ship, arguments)?;

    let mut out = BufWriter::new(io::stdout().lock());
    writeln!(out, "t,x,y,z,roll,pitch,yaw,vx,vy,vz,wave")?;
    write_row(&mut out, &world, id)?;
    for _ in 0..(duration_s * arguments.rate).round() as u64 {
        world.step()?;
        write_row(&mut out, &world, id)?;
    }
    Ok(out.flush()?)
}

/// Stills the air over waves that were given with no wind. The wind that they imply would blow the hull round.
fn remove_implied_wind(sea: &mut SeaSettings) {
    if matches!(sea.waves.strength, Strength::Height { .. }) || sea.measured.is_some() {
        sea.air_m_s.get_or_insert(DVec2::ZERO);
    }
}

/// A world with the scene's sea and land, and none of its ships or bodies.
fn empty_world(scene: &Scene, rate_hz: f64) -> Result<World> {
    let site = scene.site()?;
    site.bake_ahead(0.0..0.0, crate::output::note)?;
    let mut world = World::new(&site.sea);
    world.add_land(&site.land)?;
    world.set_rate(rate_hz)?;
    Ok(world)
}

/// Adds the hull at the origin, or with a warning at the nearest place that is clear of the ground.
fn launch(world: &mut World, ship: &ShipSettings, arguments: &Arguments) -> Result<BodyId> {
    let berth =
        Berth::default().dropped_from(arguments.drop).heeled(arguments.heel.to_radians()).moving_at(arguments.speed);
    let id = match arguments.model {
        BuoyancyModel::Hull => world.add_ship(ship, berth)?,
        BuoyancyModel::Probes => world.add_hulk(ship, berth)?,
    };
    for separation in world.separate_bodies() {
        let ground = if separation.obstacle == World::SEABED { "seabed" } else { "land" };
        let start_m = state_of(world, id)?.position_m;
        warn(&format!("the hull would be inside the {ground} at the origin, so it starts at {start_m:.1}"));
    }
    Ok(id)
}

fn set_controls(world: &mut World, id: BodyId, settings: &ShipSettings, arguments: &Arguments) -> Result<()> {
    let controls =
        Controls::default().with_throttle(arguments.throttle).with_helm(arguments.helm).with_sail(arguments.sail);
    if controls == Controls::default() && arguments.heading.is_none() {
        return Ok(());
    }
    let has_fittings = !(settings.propellers.is_empty() && settings.fins.is_empty() && settings.sails.is_empty());
    let ship = world.ship_mut(id).filter(|_| has_fittings).context(
        "--throttle, --helm, --heading and --sail need --model hull and a ship file; make one with `deepswell hull --save`",
    )?;
    ship.set_autopilot(arguments.heading.map(|heading_deg| Autopilot::heading(heading_deg.to_radians())))?;
    Ok(ship.set_controls(controls)?)
}

fn write_row(out: &mut impl Write, world: &World, id: BodyId) -> Result<()> {
    let state = state_of(world, id)?;
    write!(out, "{:.9}", world.time_s())?;
    for vector in [state.position_m, angles_rad(&state).map(f64::to_degrees), state.velocity_m_s] {
        // Rounding first and then adding zero prints a tiny negative number as 0, and not as −0.
        let DVec3 { x, y, z } = (vector * 1e9).round() / 1e9 + 0.0;
        write!(out, ",{x:.9},{y:.9},{z:.9}")?;
    }
    let incident = world.water_felt_by(id).expect("the body was launched");
    let wave_m = (incident.height_m(state.position_m.xz()) * 1e9).round() / 1e9 + 0.0;
    Ok(writeln!(out, ",{wave_m:.9}")?)
}

fn state_of(world: &World, id: BodyId) -> Result<BodyState> {
    world.state(id).context("the hull is gone")
}

/// A body's roll, pitch and yaw, which are its Euler angles about +X, +Z and +Y.
pub fn angles_rad(state: &BodyState) -> DVec3 {
    let (yaw, pitch, roll) = state.world_from_body.to_euler(EulerRot::YZX);
    DVec3::new(roll, pitch, yaw)
}
