//! Hulls: prepared, from triangles, or from a ship file.

use std::ffi::{CStr, c_char};
use std::mem::MaybeUninit;

use deepswell::import::{HullSettings, Loading, Model, ShipFile};
use deepswell::{Berth, Hull, ShipSettings};

use crate::pointers::{Growing, array, blank_array, given, put};
use crate::{DsBodyState, DsMass, DsStatus, DsVec2, DsVec3, DsWater, Failure, Result, guard, triangles, unless_zero};

/// A closed hull with its mass and any fittings. Its origin is its centre of mass. Many ships can be made from one.
pub struct DsHull {
    pub(crate) settings: ShipSettings,
}

/// How triangles become a hull. Zero leaves a number to the library.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub struct DsHullSettings {
    /// Its sizeof.
    pub size: u32,
    /// The most that the closed hull may have, from 100 to 2,000.
    pub panels: u32,
    /// Whether it floats at `waterline_m`. With neither that nor a mass, 40% of it is under water.
    pub has_waterline: u32,
    /// Whether `centre_of_mass_m` is given. If not, it is put where the hull floats level and stable.
    pub has_centre_of_mass: u32,
    /// The triangles' y at the surface.
    pub waterline_m: f64,
    /// In place of a waterline.
    pub mass_kg: f64,
    /// Among the triangles.
    pub centre_of_mass_m: DsVec3,
    /// The radii of gyration about x, y and z.
    pub gyration_m: DsVec3,
    /// Of the water.
    pub density_kg_m3: f64,
    /// Of the sea that it will float on.
    pub gravity_m_s2: f64,
}

unsafe impl Growing for DsHullSettings {}

/// What a host needs to give a hull a body.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub struct DsHullInfo {
    /// Its sizeof.
    pub size: u32,
    /// For the host's body.
    pub mass: DsMass,
    /// Length, height and beam.
    pub size_m: DsVec3,
    /// Where its origin is among the triangles that it was made from, along its own axes.
    pub centre_in_model_m: DsVec3,
    /// From the surface down to its lowest point, at rest.
    pub draught_m: f64,
    /// Its natural period in heave, or zero if it is unstable in that.
    pub heave_s: f64,
    /// The same in pitch.
    pub pitch_s: f64,
    /// The same in roll.
    pub roll_s: f64,
}

unsafe impl Growing for DsHullInfo {}

impl DsHullSettings {
    fn settings(&self) -> Result<HullSettings> {
        let mut it = HullSettings::new(match (self.has_waterline != 0, unless_zero(self.mass_kg)) {
            (true, Some(_)) => return Err(Failure::invalid("give a hull either a waterline or a mass")),
            (true, None) => Loading::Waterline(self.waterline_m),
            (false, mass_kg) => mass_kg.map_or(Loading::Usual, Loading::Mass),
        });
        let DsVec3 { x: roll_m, y: yaw_m, z: pitch_m } = self.gyration_m;
        it.gyration_m = Some([roll_m, pitch_m, yaw_m]).filter(|it| *it != [0.0; 3]);
        it.centre_of_mass_m = (self.has_centre_of_mass != 0).then(|| self.centre_of_mass_m.into());
        it.panels = if self.panels == 0 { it.panels } else { self.panels };
        it.density_kg_m3 = unless_zero(self.density_kg_m3).unwrap_or(it.density_kg_m3);
        it.gravity_m_s2 = unless_zero(self.gravity_m_s2).unwrap_or(it.gravity_m_s2);
        Ok(it)
    }
}

fn bare(hull: impl Into<std::sync::Arc<Hull>>) -> Box<DsHull> {
    DsHull { settings: ShipSettings::new(hull) }.into()
}

fn fitted(file: ShipFile) -> Box<DsHull> {
    DsHull { settings: file.settings }.into()
}

/// Reads a prepared hull, as `deepswell hull --save` or `ds_hull_to_bytes` wrote it, in a few milliseconds.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ds_hull_from_bytes(
    bytes: *const u8,
    count: usize,
    hull: Option<&mut MaybeUninit<Box<DsHull>>>,
) -> DsStatus {
    guard(|| put("hull", hull, || Ok(bare(Hull::from_bytes(unsafe { array("bytes", bytes, count) }?)?))))
}

/// Prepares a hull from `count` corners, three to a triangle, which need not be watertight. It takes about a second.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ds_hull_from_triangles(
    corners_m: *const DsVec3,
    count: usize,
    settings: *const DsHullSettings,
    hull: Option<&mut MaybeUninit<Box<DsHull>>>,
) -> DsStatus {
    guard(|| {
        let settings = unsafe { DsHullSettings::read("settings", settings) }?.settings()?;
        let model = Model::from_triangles(unsafe { triangles(corners_m, count) }?)?;
        put("hull", hull, || Ok(bare(model.prepare(&settings)?.hull)))
    })
}

/// Reads a ship file, with its propellers, rudders, sails, compartments and deck; or a prepared `.hull` file. The path
/// is in UTF-8.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ds_hull_load(path: *const c_char, hull: Option<&mut MaybeUninit<Box<DsHull>>>) -> DsStatus {
    guard(|| {
        let path = unsafe { CStr::from_ptr(given("path", (!path.is_null()).then_some(path))?) };
        let path = path.to_str().map_err(|_| Failure::invalid("give the path in UTF-8"))?;
        let is_prepared = path.to_lowercase().ends_with(".hull");
        put("hull", hull, || Ok(if is_prepared { bare(Hull::load(path)?) } else { fitted(ShipFile::load(path)?) }))
    })
}

/// Makes the built-in sailing ship. The first call takes about a second.
#[unsafe(no_mangle)]
pub extern "C" fn ds_hull_brig(hull: Option<&mut MaybeUninit<Box<DsHull>>>) -> DsStatus {
    guard(|| put("hull", hull, || Ok(fitted(ShipFile::brig()))))
}

/// Frees a hull.
#[unsafe(no_mangle)]
pub extern "C" fn ds_hull_free(hull: Option<Box<DsHull>>) {
    drop(hull);
}

/// Writes the bare hull for `ds_hull_from_bytes`, and gives its length. With a capacity of zero, it only gives that.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ds_hull_to_bytes(
    hull: Option<&DsHull>,
    bytes: *mut u8,
    capacity: usize,
    count: Option<&mut MaybeUninit<usize>>,
) -> DsStatus {
    guard(|| {
        let (stored, count) = (given("hull", hull)?.settings.hull.to_bytes(), given("count", count)?);
        if (1..stored.len()).contains(&capacity) {
            return Err(Failure(DsStatus::DsErrorRange, format!("capacity is {capacity}; give {}", stored.len())));
        }
        let places = unsafe { blank_array("bytes", bytes, capacity) }?;
        places.iter_mut().zip(&stored).for_each(|(place, &it)| _ = place.write(it));
        count.write(stored.len());
        Ok(())
    })
}

/// Describes a hull.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ds_hull_info(hull: Option<&DsHull>, info: *mut DsHullInfo) -> DsStatus {
    guard(|| {
        let hull = &given("hull", hull)?.settings.hull;
        let periods = hull.natural_periods();
        let [heave_s, pitch_s, roll_s] =
            [periods.heave_s, periods.pitch_s, periods.roll_s].map(Option::unwrap_or_default);
        let (mass, size_m, draught_m) = (hull.mass().into(), hull.size_m().into(), hull.hydrostatics().draught_m);
        let centre_in_model_m = hull.centre_in_model_m().into();
        unsafe {
            DsHullInfo { size: 0, mass, size_m, centre_in_model_m, draught_m, heave_s, pitch_s, roll_s }
                .write("info", info)
        }
    })
}

/// Gives the state in which a hull floats at rest at a position, with its bow on a bearing.
#[unsafe(no_mangle)]
pub extern "C" fn ds_hull_berth(
    hull: Option<&DsHull>,
    water: Option<&DsWater>,
    position_m: DsVec2,
    heading_rad: f64,
    state: Option<&mut MaybeUninit<DsBodyState>>,
) -> DsStatus {
    guard(|| {
        let (hull, water) = (&given("hull", hull)?.settings.hull, &given("water", water)?.0);
        put("state", state, || Ok(Berth::at(position_m.into()).heading(heading_rad).state(hull, water)?.into()))
    })
}
