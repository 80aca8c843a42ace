//! The sky moves through the day, its clouds drift and cast shadows, and rain and lamps do what they should.

use deepswell::glam::{DVec3, Vec3};
use deepswell::render::{Instance, Lamp, Mesh, Quality};
use deepswell::{BodyState, SeaSettings, Sky, Waves};

use crate::common::studio::{SIDE, Studio, camera, sky};
use crate::common::{assert_close, cuboid, sea, sea_of};

fn mean(radiance: &[Vec3]) -> f32 {
    radiance.iter().map(|pixel| pixel.y).sum::<f32>() / radiance.len() as f32
}

#[test]
fn the_sun_rises_in_the_east_and_at_an_equinox_culminates_at_the_colatitude() {
    let mut dawn = Sky::default();
    (dawn.sun_bearing_rad, dawn.sun_elevation_rad, dawn.day_s) = (90_f64.to_radians(), 0.0, 400.0);
    let noon = dawn.at(100.0);
    assert_close(noon.sun_elevation_rad.to_degrees(), 55.0, 1e-9, "the sun at noon");
    assert!(noon.sun_direction().x < 0.0 && dawn.at(200.0).sun_direction().abs_diff_eq(DVec3::NEG_Z, 1e-9));
}

#[test]
fn dusk_falls_without_a_step_and_lamps_light_what_is_near_them() {
    let mut studio = Studio::linear(&sea_of(Waves::wind(5.0, None)), Quality::Low, Sky::default());
    let view = camera(DVec3::Y * 6.0, DVec3::new(1.0, -0.1, 0.0), 60.0);
    let mut brightnesses = Vec::new();
    for elevation_deg in [0.01, -0.01, -2.99, -3.01, -30.0] {
        studio.renderer.set_sky(sky(elevation_deg, 0.0)).unwrap();
        let radiance = studio.radiance(&view, &[]);
        assert!(radiance.iter().all(|pixel| pixel.is_finite()));
        brightnesses.push(mean(&radiance));
    }
    println!("{brightnesses:?}");
    for pair in brightnesses.as_chunks::<2>().0 {
        assert_close(pair[1].into(), pair[0].into(), 0.03, "the light a moment later");
    }
    assert!((0.02..0.5).contains(&(brightnesses[4] / brightnesses[0])));

    let wall = Mesh::from_triangles(cuboid(DVec3::new(5.0, 2.0, -4.0), DVec3::new(6.0, 9.0, 4.0)), Vec3::splat(0.5));
    let lit = studio.renderer.add_mesh(&wall.with_lamp(Lamp::new(DVec3::new(4.0, 7.0, 0.0), Vec3::X)));
    let middle = studio.radiance(&view, &[Instance::new(lit, BodyState::default(), DVec3::ONE)])[SIDE * (SIDE + 1) / 2];
    assert!(middle.x > 2.0 * middle.z, "{middle}");
}

#[test]
fn the_shadows_of_clouds_move_downwind_and_rain_hides_what_is_far() {
    // A wind that is too light for whitecaps blows from the north, and the clouds go at 1.4 times its speed.
    let mut studio = Studio::linear(&sea_of(Waves::wind(2.5, None)), Quality::Low, sky(80.0, 0.5));
    let ground = Mesh::from_triangles(cuboid(DVec3::new(-3e3, 1.0, -3e3), DVec3::new(3e3, 2.0, 3e3)), Vec3::splat(0.5));
    let ground = [Instance::new(studio.renderer.add_mesh(&ground), BodyState::default(), DVec3::ONE)];
    let mut shadows = |time_s: f64, north_m: f64| {
        studio.time_s = time_s;
        studio.radiance(&camera(DVec3::new(north_m, 2000.0, 0.0), DVec3::NEG_Y, 80.0), &ground)
    };
    let (first, stayed, followed) = (shadows(0.0, 0.0), shadows(100.0, 0.0), shadows(100.0, -350.0));
    let apart = |other: &[Vec3]| crate::common::rms(first.iter().zip(other).map(|(a, b)| f64::from(a.y - b.y)));
    println!("{} and {} of {}", apart(&stayed), apart(&followed), mean(&first));
    assert!(apart(&stayed) > 0.1 * f64::from(mean(&first)) && apart(&followed) < 0.2 * apart(&stayed));

    studio.set_sea(&sea(&SeaSettings::calm()));
    let rock = Mesh::from_triangles(cuboid(DVec3::new(2e3, 0.0, -900.0), DVec3::new(3e3, 500.0, 900.0)), Vec3::ZERO);
    let rock = [Instance::new(studio.renderer.add_mesh(&rock), BodyState::default(), DVec3::ONE)];
    let [dry, wet] = [0.0, 100.0].map(|rain_mm_h| {
        let mut weather = sky(40.0, 1.0);
        weather.rain_mm_h = rain_mm_h;
        studio.renderer.set_sky(weather).unwrap();
        let view = camera(DVec3::Y * 5.0, DVec3::new(1.0, 0.03, 0.0), 2.0);
        mean(&studio.radiance(&view, &rock)) / mean(&studio.radiance(&view, &[]))
    });
    assert!(dry < 0.4 && wet > 0.8, "{dry} {wet}");
}
