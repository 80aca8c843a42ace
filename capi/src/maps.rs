//! Displacement, normal and foam maps that are made on the CPU, for the host to upload as textures.

use std::mem::MaybeUninit;

use deepswell::{Bake, Tile};

use crate::pointers::{fill, non_null, output_array};
use crate::sized_struct::SizedStruct;
use crate::{DsSea, DsStatus, Failure, guard, item_at};

const RGBA_CHANNELS: usize = 4;

/// The map of how far the water has moved (m). Add up the cascades' values, each times its shelter weight.
pub const DS_MAP_DISPLACEMENT: u32 = 0;
/// The map of one cascade's unit normals. Add up the cascades' slopes, which are -x/y and -z/y.
pub const DS_MAP_NORMAL: u32 = 1;
/// The map of foam: the share of the water that it covers, how hard the wave is breaking, and the Jacobian.
pub const DS_MAP_FOAM: u32 = 2;

/// A sea as a few repeating squares, its cascades.
pub struct DsMaps {
    bake: Bake,
    layouts: Vec<CascadeLayout>,
}

/// Where one cascade's maps lie in the world.
struct CascadeLayout {
    tile: Tile,
    /// The index of the shelter weight that scales it.
    shelter_weight: usize,
}

/// Where a cascade lies. With b its bearing, a world (x, z) is at u = (x cos b + z sin b) / length_m and
/// v = (z cos b - x sin b) / length_m. Rows run along u.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub struct DsCascade {
    /// Set this to the `sizeof` of the struct.
    pub size: u32,
    /// The number of texels along each side.
    pub texels: u32,
    /// The length of each side.
    pub length_m: f64,
    /// The bearing of its first axis.
    pub bearing_rad: f64,
    /// Which of the shelter's four weights scales it.
    pub shelter_weight: u64,
}

unsafe impl SizedStruct for DsCascade {}

/// Makes maps of 128, 256, 512 or 1,024 texels a side. With zero, each gets what bilinear sampling needs to be within
/// 7 mm RMS. They are all zero until a time is set.
#[unsafe(no_mangle)]
pub extern "C" fn ds_maps_new(
    sea: Option<&DsSea>,
    texels: u32,
    maps: Option<&mut MaybeUninit<Box<DsMaps>>>,
) -> DsStatus {
    guard(|| {
        let sea = &non_null("sea", sea)?.0;
        let output = non_null("maps", maps)?;
        let bake = Bake::new(sea, (texels > 0).then_some(texels as usize))?;
        let cascades = sea.cascades().iter();
        let layouts =
            cascades.map(|cascade| CascadeLayout { tile: cascade.tile(), shelter_weight: cascade.shelter_weight() });
        output.write(Box::new(DsMaps { bake, layouts: layouts.collect() }));
        Ok(())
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
    guard(|| {
        let output = non_null("count", count)?;
        output.write(non_null("maps", maps)?.layouts.len() as u32);
        Ok(())
    })
}

/// Describes one cascade.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ds_maps_cascade(maps: Option<&DsMaps>, cascade: u32, info: *mut DsCascade) -> DsStatus {
    guard(|| {
        let maps = non_null("maps", maps)?;
        let layout = item_at("cascade", cascade, &maps.layouts)?;
        let description = DsCascade {
            size: 0,
            texels: maps.bake.maps()[cascade as usize].size as u32,
            length_m: layout.tile.length_m,
            bearing_rad: layout.tile.bearing_rad,
            shelter_weight: layout.shelter_weight as u64,
        };
        unsafe { description.write("info", info) }
    })
}

/// Computes every map at a time. Foam depends on the past, so the first call, and one after a jump in time, takes a
/// second or so.
#[unsafe(no_mangle)]
pub extern "C" fn ds_maps_set_time(maps: Option<&mut DsMaps>, time_s: f64) -> DsStatus {
    guard(|| {
        non_null("maps", maps)?.bake.maps_at(time_s)?;
        Ok(())
    })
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
        let baked = item_at("cascade", cascade, non_null("maps", maps)?.bake.maps())?;
        let texels = *item_at("map", map, &[&baked.displacement_m, &baked.normal, &baked.foam])?;
        let float_count = RGBA_CHANNELS * texels.len();
        if count != float_count {
            return Err(Failure::out_of_range(format!("count is {count}; give {float_count}")));
        }
        let outputs = unsafe { output_array("rgba", rgba.cast::<[f32; RGBA_CHANNELS]>(), texels.len()) }?;
        fill(outputs, texels.iter().map(|texel| [texel.x, texel.y, texel.z, 1.0]));
        Ok(())
    })
}
