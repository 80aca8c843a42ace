//! Maps made on the CPU, for the host to upload.

use std::mem::MaybeUninit;

use deepswell::{Bake, Tile};

use crate::pointers::{Growing, blank_array, given, put};
use crate::{DsSea, DsStatus, Failure, choose, guard};

/// How far the water has moved (m). The cascades' add up, each times its shelter weight.
pub const DS_MAP_DISPLACEMENT: u32 = 0;
/// Unit normals, of one cascade alone. Their slopes, -x/y and -z/y, add up.
pub const DS_MAP_NORMAL: u32 = 1;
/// The share of the water that foam covers, how hard it is breaking, and its Jacobian.
pub const DS_MAP_FOAM: u32 = 2;

/// A sea as a few repeating squares, its cascades.
pub struct DsMaps {
    bake: Bake,
    /// With each one's shelter weight.
    tiles: Vec<(Tile, usize)>,
}

/// Where a cascade lies. With b its bearing, a world (x, z) is at u = (x cos b + z sin b) / length_m and
/// v = (z cos b - x sin b) / length_m. Rows run along u.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub struct DsCascade {
    /// Its sizeof.
    pub size: u32,
    /// Along each side.
    pub texels: u32,
    /// Its side.
    pub length_m: f64,
    /// Of its first axis.
    pub bearing_rad: f64,
    /// Which of the shelter's four weights scales it.
    pub shelter_weight: u64,
}

unsafe impl Growing for DsCascade {}

/// Makes maps of 128, 256, 512 or 1,024 texels a side. With zero, each gets what bilinear sampling needs to be within
/// 7 mm RMS. They are all zero until a time is set.
#[unsafe(no_mangle)]
pub extern "C" fn ds_maps_new(
    sea: Option<&DsSea>,
    texels: u32,
    maps: Option<&mut MaybeUninit<Box<DsMaps>>>,
) -> DsStatus {
    guard(|| {
        let sea = &given("sea", sea)?.0;
        let tiles = sea.cascades().iter().map(|it| (it.tile(), it.shelter_weight())).collect();
        put(
            "maps",
            maps,
            || Ok(DsMaps { bake: Bake::new(sea, (texels > 0).then_some(texels as usize))?, tiles }.into()),
        )
    })
}

/// Frees maps.
#[unsafe(no_mangle)]
pub extern "C" fn ds_maps_free(maps: Option<Box<DsMaps>>) {
    drop(maps);
}

/// Gives the number of cascades, which is at most 8.
#[unsafe(no_mangle)]
pub extern "C" fn ds_maps_count(maps: Option<&DsMaps>, count: Option<&mut MaybeUninit<u32>>) -> DsStatus {
    guard(|| put("count", count, || Ok(given("maps", maps)?.tiles.len() as u32)))
}

/// Describes one cascade.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ds_maps_cascade(maps: Option<&DsMaps>, cascade: u32, info: *mut DsCascade) -> DsStatus {
    guard(|| {
        let maps = given("maps", maps)?;
        let &(Tile { length_m, bearing_rad, .. }, weight) = choose("cascade", cascade, &maps.tiles)?;
        let texels = maps.bake.maps()[cascade as usize].size as u32;
        unsafe {
            DsCascade { size: 0, texels, length_m, bearing_rad, shelter_weight: weight as u64 }.write("info", info)
        }
    })
}

/// Works out every map at a time. Foam has a memory, so the first call, and one after a leap, takes a second or so.
#[unsafe(no_mangle)]
pub extern "C" fn ds_maps_set_time(maps: Option<&mut DsMaps>, time_s: f64) -> DsStatus {
    guard(|| Ok(given("maps", maps)?.bake.maps_at(time_s).map(drop)?))
}

/// Copies the map that a `DS_MAP_` constant names as RGBA floats: x, y, z and 1. `count` is 4 * texels * texels.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ds_maps_copy(
    maps: Option<&DsMaps>,
    cascade: u32,
    map: u32,
    rgba: *mut f32,
    count: usize,
) -> DsStatus {
    guard(|| {
        let all = choose("cascade", cascade, given("maps", maps)?.bake.maps())?;
        let texels = *choose("map", map, &[&all.displacement_m, &all.normal, &all.foam])?;
        if count != 4 * texels.len() {
            return Err(Failure(DsStatus::DsErrorRange, format!("count is {count}; give {}", 4 * texels.len())));
        }
        let places = unsafe { blank_array("rgba", rgba.cast::<[f32; 4]>(), texels.len()) }?;
        places.iter_mut().zip(texels).for_each(|(place, it)| _ = place.write([it.x, it.y, it.z, 1.0]));
        Ok(())
    })
}
