//! `deepswell float`: one hull's motion, tick by tick.

use std::io::{BufWriter, Write};
use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use deepswell::glam::{DVec2, DVec3, EulerRot};
use deepswell::{Berth, BodyState, Controls, Strength, World};

use crate::flags::Flags;
use crate::hull_flags::{HullFlags, MESH_HELP};
use crate::output::warn;

#[derive(clap::Args)]
pub struct Arguments {
    #[arg(help = MESH_HELP)]
    mesh: PathBuf,
    /// What floats it
    #[arg(long, value_enum, ignore_case = true, default_value_t = Model::Hull)]
    model: Model,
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
    /// Set this share of its sails
    #[arg(long, allow_hyphen_values = true, default_value_t = 0.0, value_name = "SHARE")]
    sail: f64,
    #[command(flatten)]
    hull: HullFlags,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Model {
    /// Pressure, added mass and damping on its panels
    Hull,
    /// Eight probes, or a ship file's own
    Probes,
}

/// Roll, pitch and yaw (rad): about +X, +Z and +Y, in that order.
pub fn angles_rad(state: &BodyState) -> DVec3 {
    let (yaw, pitch, roll) = state.world_from_body.to_euler(EulerRot::YZX);
    DVec3::new(roll, pitch, yaw)
}

pub fn run(arguments: &Arguments, flags: &Flags) -> Result<()> {
    ensure!(
        (0.0..=1e6).contains(&arguments.seconds),
        "--seconds is {}; give a number from 0 to 1000000",
        arguments.seconds
    );
    let mut scene = flags.scene()?;
    let sea = &mut scene.sea;
    // Waves that are given by their height say nothing of the wind, and it would blow the hull round.
    if (matches!(sea.waves.strength, Strength::Height { .. }) || sea.measured.is_some()) && arguments.sail == 0.0 {
        sea.air_m_s.get_or_insert(DVec2::ZERO);
    }
    let site = scene.site()?;
    let mut world = World::new(&site.sea);
    world.add_land(&site.land)?;
    world.set_rate(arguments.rate)?;

    let settings = arguments.hull.load(&arguments.mesh, &scene.sea)?.settings;
    let berth =
        Berth::default().dropped_from(arguments.drop).heeled(arguments.heel.to_radians()).moving_at(arguments.speed);
    let id = match arguments.model {
        Model::Hull => world.add_ship(&settings, berth)?,
        Model::Probes => world.add_hulk(&settings, berth)?,
    };
    for separation in world.separate_bodies() {
        let ground = if separation.obstacle == World::SEABED { "seabed" } else { "land" };
        let start_m = world.state(id).context("the hull is gone")?.position_m;
        warn(&format!("the hull would be inside the {ground} at the origin, so it starts at {start_m:.1}"));
    }
    let orders =
        Controls::default().with_throttle(arguments.throttle).with_helm(arguments.helm).with_sail(arguments.sail);
    if orders != Controls::default() {
        let is_fitted = !(settings.propellers.is_empty() && settings.fins.is_empty() && settings.sails.is_empty());
        let ship = world.ship_mut(id).filter(|_| is_fitted);
        ship.context(
            "--throttle, --helm and --sail need --model hull and a ship file; make one with `deepswell hull --save`",
        )?
        .set_controls(orders)?;
    }

    let mut out = BufWriter::new(std::io::stdout().lock());
    writeln!(out, "t,x,y,z,roll,pitch,yaw,vx,vy,vz")?;
    for tick in 0..=(arguments.seconds * arguments.rate).round() as u64 {
        if tick > 0 {
            world.step()?;
        }
        let state = world.state(id).context("the hull is gone")?;
        write!(out, "{:.9}", world.time_s())?;
        for vector in [state.position_m, angles_rad(&state).map(f64::to_degrees), state.velocity_m_s] {
            // Adding zero turns −0 into 0.
            let DVec3 { x, y, z } = (vector * 1e9).round() / 1e9 + 0.0;
            write!(out, ",{x:.9},{y:.9},{z:.9}")?;
        }
        writeln!(out)?;
    }
    Ok(out.flush()?)
}
