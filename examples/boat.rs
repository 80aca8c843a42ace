//! A boat to steer in a window. W and S work the engine, and A and D the rudder.

use deepswell::glam::DVec3;
use deepswell::viewer::{Frame, Key, Viewer};
use deepswell::{Controls, Result, Scene};

fn main() {
    if let Err(error) = run() {
        eprintln!("error: {error}");
        std::process::exit(1);
    }
}

fn run() -> Result<()> {
    let mut viewer = Viewer::new(Scene::load("bay.toml")?);
    viewer.shows_panel = false; // The panel of sea settings. The H key brings it back.
    viewer.run_with(steer)
}

/// The viewer calls this once in every frame.
fn steer(frame: &mut Frame) -> Result<()> {
    let throttle = frame.axis(Key::Char('s'), Key::Char('w'));
    let helm = frame.axis(Key::Char('a'), Key::Char('d'));
    let controls = Controls::default().with_throttle(throttle).with_helm(helm);
    frame.ship_mut("boat")?.set_controls(controls)?;

    let boat = frame.state("boat")?;
    // This rotation turns the boat's own axes into the world's. A heading of 0 is along +X, and 90 is along +Z.
    let bow = boat.world_from_body * DVec3::X;
    let speed_m_s = boat.velocity_m_s.dot(bow);
    let heading_deg = bow.z.atan2(bow.x).to_degrees().rem_euclid(360.0);
    let range_m = boat.position_m.distance(frame.state("buoy")?.position_m);
    frame.set_status(format!("{speed_m_s:.1} m/s, heading {heading_deg:03.0}, buoy {range_m:.0} m"));
    Ok(())
}
