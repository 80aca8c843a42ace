//! Gives a watertight shape its loading condition: a mass, a centre of mass and an inertia.
//!
//! By Archimedes' principle the mass and the displaced volume follow from each other. Whatever the settings leave out
//! is estimated from the shape by rules of thumb, and each estimate is reported as an assumption.

use glam::{DMat3, DVec3};

use super::{HullSettings, Loading};
use crate::hull::{LoadingCondition, Shape};
use crate::{Error, ErrorKind, Hydrostatics, MassProperties, Result};

/// The fraction of its volume that a hull displaces when neither its mass nor its waterline is given.
const DEFAULT_SUBMERGED_FRACTION: f64 = 0.4;
/// Ordinary ships have a metacentric height (GM) of about this fraction of their beam.
const TYPICAL_GM_OVER_BEAM: f64 = 0.08;
/// A waterline is off the hull unless the fraction of the volume under it lies between these two.
const MIN_SUBMERGED_FRACTION: f64 = 1e-5;
const MAX_SUBMERGED_FRACTION: f64 = 1.0 - 1e-4;
/// A neutral hull displaces this fraction of its volume, so that it has a waterline to be launched at.
const NEUTRAL_FRACTION: f64 = 1.0 - 2e-5;
/// A mass that is over the most that floats by less than this fraction is meant to be neutral. Closing a hull changes
/// its volume by about as much.
const NEUTRAL_TOLERANCE: f64 = 0.01;

/// Loads a shape as the settings say, moves its origin to its centre of mass, and finds how it floats at rest.
pub(super) fn loading_condition(
    mut shape: Shape,
    settings: &HullSettings,
    assumptions: &mut Vec<String>,
) -> Result<LoadingCondition> {
    let [min_m, max_m] = shape.bounds_m(DMat3::IDENTITY);
    let size_m = max_m - min_m;

    let volume_m3 = displaced_volume_m3(&shape, settings)?;
    let mass_kg = volume_m3 * settings.density_kg_m3;
    if settings.loading == Loading::Usual {
        let mass = format_mass(mass_kg);
        assumptions.push(format!("with no mass or waterline given, it floats 40% under water, at {mass}"));
    }

    if matches!(settings.loading, Loading::Mass(given_kg) if given_kg > (1.0 + 1e-9) * mass_kg) {
        assumptions.push(format!(
            "its mass is about what it displaces when dived, so it is neutral at {}",
            format_mass(mass_kg)
        ));
    }

    let centre_of_mass_m = if let Some(in_file_m) = settings.centre_of_mass_m {
        settings.hull_from_file() * in_file_m
    } else {
        let centre_m = stable_centre_of_mass_m(&shape, volume_m3, size_m.z.min(size_m.x));
        let in_file_m = settings.file_from_hull() * centre_m;
        assumptions.push(format!("its centre of mass is at {in_file_m:.3}, where it floats level and stable"));
        centre_m
    };

    let [roll_m, pitch_m, yaw_m] = if let Some(radii_m) = settings.gyration_m {
        radii_m
    } else {
        let radii_m = typical_radii_of_gyration_m(size_m);
        assumptions.push(format!("its radii of gyration are an ordinary ship's, {radii_m:.3?} m"));
        radii_m
    };
    // A hull rolls about x, yaws about y and pitches about z.
    let moments_kg_m2 = DVec3::new(roll_m, yaw_m, pitch_m).powf(2.0) * mass_kg;
    let mass = MassProperties::new(mass_kg, DMat3::from_diagonal(moments_kg_m2));
    mass.check()?;

    for vertex_m in &mut shape.vertices_m {
        *vertex_m -= centre_of_mass_m;
    }
    let upright = Hydrostatics::settle(&shape, volume_m3, 0.0);
    Ok(LoadingCondition { shape, mass, upright, origin_m: centre_of_mass_m })
}

fn displaced_volume_m3(shape: &Shape, settings: &HullSettings) -> Result<f64> {
    let [min_m, max_m] = shape.bounds_m(DMat3::IDENTITY);
    let (whole_m3, _) = shape.solid();
    match settings.loading {
        Loading::Usual => Ok(DEFAULT_SUBMERGED_FRACTION * whole_m3),
        Loading::Neutral => Ok(NEUTRAL_FRACTION * whole_m3),
        Loading::Mass(mass_kg) => {
            let max_mass_kg = whole_m3 * settings.density_kg_m3;
            if mass_kg < max_mass_kg {
                return Ok(mass_kg / settings.density_kg_m3);
            }
            if mass_kg < (1.0 + NEUTRAL_TOLERANCE) * max_mass_kg {
                return Ok(NEUTRAL_FRACTION * whole_m3);
            }
            let message = format!(
                "{} is more than this hull can float ({} fully sunk); \
                 lower the mass, or check the scale: the hull is {:.2} m long",
                format_mass(mass_kg),
                format_mass(max_mass_kg),
                max_m.x - min_m.x,
            );
            Err(Error::new(ErrorKind::TooHeavy, message))
        }
        Loading::Waterline(level_m) => {
            // The waterline is a coordinate in the file, so it falls as the water rises if up is a negative axis.
            let up_sign = settings.up.vector().element_sum();
            let volume_m3 = shape.immersion(DMat3::IDENTITY, -up_sign * level_m).volume_m3;
            if MIN_SUBMERGED_FRACTION * whole_m3 < volume_m3 && volume_m3 < MAX_SUBMERGED_FRACTION * whole_m3 {
                return Ok(volume_m3);
            }
            Err(Error::Invalid(format!(
                "the waterline {level_m} m is off the hull; \
                 give one between its keel at {:.3} m and its top at {:.3} m, or check the up axis",
                up_sign * min_m.y,
                up_sign * max_m.y,
            )))
        }
    }
}

/// A centre of mass at which the hull floats level and stable.
///
/// The point is over the centre of buoyancy. It is as high as the hull's centroid, or lower if the hull needs that to
/// have a typical metacentric height.
fn stable_centre_of_mass_m(shape: &Shape, volume_m3: f64, beam_m: f64) -> DVec3 {
    // The shape's origin stands in for the centre of mass here, so each GM is the y of a metacentre.
    let level = Hydrostatics::held(shape, volume_m3, 0.0, 0.0);
    let lower_metacentre_m = level.gm_transverse_m.min(level.gm_longitudinal_m);
    let (_, centroid_m) = shape.solid();
    level.centre_of_buoyancy_m.with_y(centroid_m.y.min(lower_metacentre_m - TYPICAL_GM_OVER_BEAM * beam_m))
}

/// An ordinary ship's radii of gyration in roll, pitch and yaw: 0.35 of the beam, and 0.25 and 0.26 of the length.
///
/// A shape that is tall or wide, as a buoy is, takes a radius from that dimension instead.
fn typical_radii_of_gyration_m(size_m: DVec3) -> [f64; 3] {
    let DVec3 { x: length_m, y: depth_m, z: beam_m } = size_m;
    let roll_m = (0.35 * beam_m).max(0.25 * depth_m);
    let pitch_m = 0.25 * length_m.max(depth_m);
    let yaw_m = (0.26 * length_m).max(0.35 * beam_m);
    [roll_m, pitch_m, yaw_m]
}

fn format_mass(mass_kg: f64) -> String {
    if mass_kg < 1000.0 { format!("{mass_kg:.3} kg") } else { format!("{:.1} t", mass_kg / 1000.0) }
}
