//! Gives a shape its mass, centre of mass and inertia, and checks that they make sense.

use glam::{DMat3, DVec3};

use super::{HullSettings, Loading};
use crate::hull::{Afloat, Shape};
use crate::{Error, Hydrostatics, MassProperties, Result};

const USUAL_SHARE_UNDER_WATER: f64 = 0.4;
/// Ordinary ships have a metacentric height of about this share of their beam.
const USUAL_GM_OVER_BEAM: f64 = 0.08;

pub(super) fn float(mut shape: Shape, settings: &HullSettings, assumptions: &mut Vec<String>) -> Result<Afloat> {
    let [least_m, greatest_m] = shape.bounds_m(DMat3::IDENTITY);
    let size_m = greatest_m - least_m;
    let file_from_hull = settings.hull_from_file().transpose();

    let volume_m3 = displacement_m3(&shape, settings)?;
    let mass_kg = volume_m3 * settings.density_kg_m3;
    if settings.loading == Loading::Usual {
        assumptions.push(format!("with no mass or waterline given, it floats 40% under water, at {}", weight(mass_kg)));
    }
    let centre_m = settings.centre_of_mass_m.map(|it| settings.hull_from_file() * it).unwrap_or_else(|| {
        let centre_m = stable_centre_m(&shape, volume_m3, size_m.z.min(size_m.x));
        assumptions.push(format!(
            "its centre of mass is at {:.3}, where it floats level and stable",
            file_from_hull * centre_m
        ));
        centre_m
    });
    let [roll_m, pitch_m, yaw_m] = settings.gyration_m.unwrap_or_else(|| {
        let DVec3 { x: length, y: depth, z: beam } = size_m;
        let radii_m = [(0.35 * beam).max(0.25 * depth), 0.25 * length.max(depth), (0.26 * length).max(0.35 * beam)];
        assumptions.push(format!("its radii of gyration are an ordinary ship's, {radii_m:.3?} m"));
        radii_m
    });
    let mass =
        MassProperties::new(mass_kg, DMat3::from_diagonal(DVec3::new(roll_m, yaw_m, pitch_m).powf(2.0) * mass_kg));
    mass.check()?;

    shape.vertices_m.iter_mut().for_each(|vertex_m| *vertex_m -= centre_m);
    let upright = Hydrostatics::settle(&shape, volume_m3, 0.0);
    Ok(Afloat { shape, mass, upright, origin_m: centre_m })
}

fn weight(mass_kg: f64) -> String {
    if mass_kg < 1000.0 { format!("{mass_kg:.3} kg") } else { format!("{:.1} t", mass_kg / 1000.0) }
}

fn displacement_m3(shape: &Shape, settings: &HullSettings) -> Result<f64> {
    let ([least_m, greatest_m], (whole_m3, _)) = (shape.bounds_m(DMat3::IDENTITY), shape.solid());
    match settings.loading {
        Loading::Usual => Ok(USUAL_SHARE_UNDER_WATER * whole_m3),
        Loading::Mass(mass_kg) if mass_kg < whole_m3 * settings.density_kg_m3 => Ok(mass_kg / settings.density_kg_m3),
        Loading::Mass(mass_kg) => Err(Error::Invalid(format!(
            "{} is more than this hull can float ({} fully sunk); \
             lower the mass, or check the scale: the hull is {:.2} m long",
            weight(mass_kg),
            weight(whole_m3 * settings.density_kg_m3),
            greatest_m.x - least_m.x,
        ))),
        Loading::Waterline(level_m) => {
            let sign = settings.up.vector().element_sum();
            let volume_m3 = shape.immersion(DMat3::IDENTITY, -sign * level_m).volume_m3;
            if 1e-5 * whole_m3 < volume_m3 && volume_m3 < (1.0 - 1e-4) * whole_m3 {
                return Ok(volume_m3);
            }
            Err(Error::Invalid(format!(
                "the waterline {level_m} m is off the hull; \
                 give one between its keel at {:.3} m and its top at {:.3} m, or check the up axis",
                sign * least_m.y,
                sign * greatest_m.y,
            )))
        }
    }
}

/// Over the centre of buoyancy, and as high as the hull's own centroid if that leaves it stiff enough.
fn stable_centre_m(shape: &Shape, volume_m3: f64, beam_m: f64) -> DVec3 {
    // With the shape's origin standing in for the centre of mass, these are the metacentres' heights.
    let level = Hydrostatics::held(shape, volume_m3, 0.0, 0.0);
    let metacentre_m = level.gm_transverse_m.min(level.gm_longitudinal_m);
    level.centre_of_buoyancy_m.with_y(shape.solid().1.y.min(metacentre_m - USUAL_GM_OVER_BEAM * beam_m))
}

pub(super) fn warnings(upright: &Hydrostatics, size_m: DVec3) -> Vec<String> {
    let DVec3 { x: length, y: depth, z: beam } = size_m;
    let gm_m = upright.gm_transverse_m.min(upright.gm_longitudinal_m);
    let list_deg = (-upright.righting_arm_m() / upright.gm_transverse_m).atan().to_degrees();
    let trim_deg = upright.trim_rad.to_degrees();
    let found = [
        (gm_m <= 0.0, format!("it will capsize: its metacentric height is {gm_m:.3} m; lower the centre of mass")),
        (gm_m > 0.0 && list_deg.abs() > 2.0, format!("it will list by about {list_deg:.0}°; centre its mass")),
        (trim_deg.abs() > 5.0, format!("it trims by {trim_deg:.0}°; move the centre of mass along the hull")),
        (
            size_m.max_element() > 500.0,
            format!("it is {:.0} m long; if the file is in centimetres, give a scale of 0.01", size_m.max_element()),
        ),
        (
            depth > 1.5 * length.max(beam),
            format!("it is {depth:.2} m tall and only {length:.2} m long; check the up axis"),
        ),
        (
            beam > 1.5 * length.max(depth),
            format!("it is {beam:.2} m wide and only {length:.2} m long; check the bow axis"),
        ),
        (
            length > 2.0 * beam && depth > 1.4 * beam && depth <= length,
            format!("it is {depth:.2} m tall and only {beam:.2} m wide, as if on its side; check the up axis"),
        ),
    ];
    found.into_iter().filter_map(|(is_so, line)| is_so.then_some(line)).collect()
}
