//! Prepared hulls, which come from stored bytes, from triangles or from a ship file.

use std::ffi::c_char;
use std::mem::MaybeUninit;

use deepswell::import::{BuiltInShip, HullSettings, Loading, Model, ShipFile};
use deepswell::{Berth, Hull, ShipSettings};

use crate::pointers::{fill, input_array, input_text, non_null, output_array};
use crate::sized_struct::SizedStruct;
use crate::{DsBodyState, DsMass, DsStatus, DsVec2, DsVec3, DsWater, Failure, Result, guard, non_zero, read_triangles};

/// A closed hull with its mass and any fittings. Its origin is its centre of mass. Many ships can be made from one.
pub struct DsHull {
    pub(crate) settings: ShipSettings,
}

/// How triangles become a hull. A number that is left at zero takes the library's default.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub struct DsHullSettings {
    /// Set this to the `sizeof` of the struct.
    pub size: u32,
    /// The most panels that the closed hull may have, from 100 to 2,000.
    pub panels: u32,
    /// Whether it floats at `waterline_m`. With neither that nor a mass, 40% of it is under water.
    pub has_waterline: u32,
    /// Whether `centre_of_mass_m` is given. If not, it is put where the hull floats level and stable.
    pub has_centre_of_mass: u32,
    /// The height of the water's surface, in the triangles' coordinates.
    pub waterline_m: f64,
    /// The hull's mass. Give either this or a waterline.
    pub mass_kg: f64,
    /// The centre of mass, in the triangles' coordinates.
    pub centre_of_mass_m: DsVec3,
    /// The radii of gyration about x, y and z.
    pub gyration_m: DsVec3,
    /// The density of the water.
    pub density_kg_m3: f64,
    /// The gravity of the sea that it will float on.
    pub gravity_m_s2: f64,
}

unsafe impl SizedStruct for DsHullSettings {}

/// What a host needs to give a hull a body.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub struct DsHullInfo {
    /// Set this to the `sizeof` of the struct.
    pub size: u32,
    /// The mass and inertia that the host's body must have.
    pub mass: DsMass,
    /// Its length, height and beam.
    pub size_m: DsVec3,
    /// The position of its origin in the model that it was made from, along its own axes.
    pub centre_in_model_m: DsVec3,
    /// The depth of its lowest point when it is at rest.
    pub draught_m: f64,
    /// Its natural period in heave, or zero if it is unstable in heave.
    pub heave_s: f64,
    /// Its natural period in pitch, or zero if it is unstable in pitch.
    pub pitch_s: f64,
    /// Its natural period in roll, or zero if it is unstable in roll.
    pub roll_s: f64,
}

unsafe impl SizedStruct for DsHullInfo {}

impl DsHullSettings {
    fn to_settings(self) -> Result<HullSettings> {
        let loading = match (self.has_waterline != 0, non_zero(self.mass_kg)) {
            (true, Some(_)) => return Err(Failure::invalid("give a hull either a waterline or a mass")),
            (true, None) => Loading::Waterline(self.waterline_m),
            (false, Some(mass_kg)) => Loading::Mass(mass_kg),
            (false, None) => Loading::Usual,
        };
        let mut settings = HullSettings::new(loading);
        if self.gyration_m != DsVec3::default() {
            let DsVec3 { x: roll_m, y: yaw_m, z: pitch_m } = self.gyration_m;
            settings.gyration_m = Some([roll_m, pitch_m, yaw_m]);
        }
        if self.has_centre_of_mass != 0 {
            settings.centre_of_mass_m = Some(self.centre_of_mass_m.into());
        }
        if self.panels != 0 {
            settings.panels = self.panels;
        }
        settings.density_kg_m3 = non_zero(self.density_kg_m3).unwrap_or(settings.density_kg_m3);
        settings.gravity_m_s2 = non_zero(self.gravity_m_s2).unwrap_or(settings.gravity_m_s2);
        Ok(settings)
    }
}

/// Reads a prepared hull, as `deepswell hull --save` or `ds_hull_to_bytes` wrote it, in a few milliseconds.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ds_hull_from_bytes(
    bytes: *const u8,
    count: usize,
    hull: Option<&mut MaybeUninit<Box<DsHull>>>,
) -> DsStatus {
    guard(|| {
        let output = non_null("hull", hull)?;
        let bytes = unsafe { input_array("bytes", bytes, count) }?;
        output.write(Box::new(DsHull { settings: ShipSettings::new(Hull::from_bytes(bytes)?) }));
        Ok(())
    })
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
        let settings = unsafe { DsHullSettings::read("settings", settings) }?.to_settings()?;
        let model = Model::from_triangles(unsafe { read_triangles(corners_m, count) }?)?;
        let output = non_null("hull", hull)?;
        let prepared = model.prepare(&settings)?;
        output.write(Box::new(DsHull { settings: ShipSettings::new(prepared.hull) }));
        Ok(())
    })
}

/// Reads a ship file, with its propellers, rudders, sails, compartments and deck; or a prepared `.hull` file. The path
/// is in UTF-8.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ds_hull_load(path: *const c_char, hull: Option<&mut MaybeUninit<Box<DsHull>>>) -> DsStatus {
    guard(|| {
        let path = unsafe { input_text("path", path) }?;
        let output = non_null("hull", hull)?;
        let is_stored_hull = path.to_lowercase().ends_with(".hull");
        let settings =
            if is_stored_hull { ShipSettings::new(Hull::load(path)?) } else { ShipFile::load(path)?.settings };
        output.write(Box::new(DsHull { settings }));
        Ok(())
    })
}

/// Makes the built-in sailing ship. The first call takes about a second.
#[unsafe(no_mangle)]
pub extern "C" fn ds_hull_brig(hull: Option<&mut MaybeUninit<Box<DsHull>>>) -> DsStatus {
    guard(|| {
        let output = non_null("hull", hull)?;
        output.write(Box::new(DsHull { settings: ShipFile::brig().settings }));
        Ok(())
    })
}

/// Makes a built-in ship by its name: "brig", "speedboat", "tug" or "sloop". The first call for each takes about a second.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ds_hull_built_in(
    name: *const c_char,
    hull: Option<&mut MaybeUninit<Box<DsHull>>>,
) -> DsStatus {
    guard(|| {
        let name = unsafe { input_text("name", name) }?;
        let output = non_null("hull", hull)?;
        let unknown =
            || Failure::invalid(format!("there is no built-in ship {name:?}; give brig, speedboat, tug or sloop"));
        let ship = BuiltInShip::named(name).ok_or_else(unknown)?;
        output.write(Box::new(DsHull { settings: ShipFile::built_in(ship).settings }));
        Ok(())
    })
}

/// Frees a hull.
#[unsafe(no_mangle)]
pub extern "C" fn ds_hull_free(hull: Option<Box<DsHull>>) {
    drop(hull);
}

/// Writes a hull, without its fittings, as bytes for `ds_hull_from_bytes`, and gives their number. With a capacity of
/// zero, it only gives the number.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ds_hull_to_bytes(
    hull: Option<&DsHull>,
    bytes: *mut u8,
    capacity: usize,
    count: Option<&mut MaybeUninit<usize>>,
) -> DsStatus {
    guard(|| {
        let stored = non_null("hull", hull)?.settings.hull.to_bytes();
        let count = non_null("count", count)?;
        if capacity != 0 && capacity < stored.len() {
            return Err(Failure::out_of_range(format!("capacity is {capacity}; give {}", stored.len())));
        }
        fill(unsafe { output_array("bytes", bytes, capacity) }?, stored.iter().copied());
        count.write(stored.len());
        Ok(())
    })
}

/// Describes a hull.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ds_hull_info(hull: Option<&DsHull>, info: *mut DsHullInfo) -> DsStatus {
    guard(|| {
        let hull = &non_null("hull", hull)?.settings.hull;
        let periods = hull.natural_periods();
        let description = DsHullInfo {
            size: 0,
            mass: hull.mass().into(),
            size_m: hull.size_m().into(),
            centre_in_model_m: hull.centre_in_model_m().into(),
            draught_m: hull.hydrostatics().draught_m,
            heave_s: periods.heave_s.unwrap_or_default(),
            pitch_s: periods.pitch_s.unwrap_or_default(),
            roll_s: periods.roll_s.unwrap_or_default(),
        };
        unsafe { description.write("info", info) }
    })
}

/// Gives a spawn pose: the state in which a hull floats at rest at a position, with its bow on a bearing.
#[unsafe(no_mangle)]
pub extern "C" fn ds_hull_berth(
    hull: Option<&DsHull>,
    water: Option<&DsWater>,
    position_m: DsVec2,
    heading_rad: f64,
    state: Option<&mut MaybeUninit<DsBodyState>>,
) -> DsStatus {
    guard(|| {
        let hull = &non_null("hull", hull)?.settings.hull;
        let water = &non_null("water", water)?.0;
        let output = non_null("state", state)?;
        let berth = Berth::at(position_m.into()).heading(heading_rad);
        output.write(berth.state(hull, water)?.into());
        Ok(())
    })
}
