//! The user's own sky: a high-dynamic-range panorama, with its sun taken out to be a light.

use std::f64::consts::{FRAC_PI_2, PI, TAU};
use std::path::Path;

use glam::{DVec2, DVec3, UVec2, Vec3};
use half::f16;

use crate::error::require;
use crate::{Error, Result};

const MOST_WIDTH: u32 = 16_384;
const KEPT_WIDTH: u32 = 4096;
/// Whatever is this many times as bright as the sky's mean, and this near (rad) its brightest point, is the sun.
const SUN_CONTRAST: f64 = 25.0;
const SUN_REACH_RAD: f64 = 0.1;
/// Any panorama is scaled to put this much light on level ground, where the built-in noon puts about 0.9.
const IRRADIANCE: f64 = 0.55;

#[derive(Clone, Copy, Debug)]
pub(super) struct Sun {
    /// How far along the image it is.
    pub turns: f64,
    pub elevation_rad: f64,
    pub irradiance: DVec3,
}

/// The upper half of an equirectangular panorama, in any unit of radiance.
#[derive(Clone)]
pub struct Panorama {
    pub(super) size: UVec2,
    pub(super) texels: Vec<[f16; 4]>,
    pub(super) sun: Sun,
}

fn luminance(colour: DVec3) -> f64 {
    colour.dot(DVec3::new(0.2126, 0.7152, 0.0722))
}

impl Panorama {
    /// Reads a Radiance `.hdr` or an OpenEXR file that is twice as wide as it is high, and at most 16,384 pixels wide.
    ///
    /// # Errors
    /// If it cannot be read, is damaged, has another shape or holds no light.
    pub fn load(path: impl AsRef<Path>) -> Result<Self> {
        Self::read(path.as_ref()).map_err(|error| error.in_file(path.as_ref()))
    }

    fn read(path: &Path) -> Result<Self> {
        use image::{ImageDecoder, ImageFormat};
        let reader = image::ImageReader::open(path).and_then(image::ImageReader::with_guessed_format);
        let mut reader = reader.map_err(|error| Error::Invalid(format!("cannot read it ({error}); check the path")))?;
        let is_radiance = matches!(reader.format(), Some(ImageFormat::Hdr | ImageFormat::OpenExr));
        require(is_radiance, "it is not a high-dynamic-range image; save it as .hdr or .exr")?;
        reader.no_limits();
        let damaged = |error| {
            Error::Invalid(format!("it is damaged or cut short ({}); save it again", format!("{error}").escape_debug()))
        };
        let decoder = reader.into_decoder().map_err(damaged)?;
        let size = UVec2::from(decoder.dimensions());
        check_shape(size)?;
        let image = image::DynamicImage::from_decoder(decoder).map_err(damaged)?.into_rgb32f();
        Self::new(size, bytemuck::cast_slice(&image))
    }

    /// From the linear colours of a whole panorama, row by row from the zenith.
    ///
    /// # Errors
    /// If it is not twice as wide as it is high, is over 16,384 pixels wide, or holds no light.
    pub fn new(size: UVec2, pixels: &[Vec3]) -> Result<Self> {
        check_shape(size)?;
        require(pixels.len() == size.element_product() as usize, "give as many pixels as the size says")?;
        let step = size.x.div_ceil(KEPT_WIDTH);
        let kept = UVec2::new(size.x / step, size.y / 2 / step);
        let places = || (0..kept.y).flat_map(|y| (0..kept.x).map(move |x| UVec2::new(x, y)));
        // A NaN is taken for black, and an overflow for the brightest that half precision holds.
        let pixel = |at: UVec2| {
            pixels[(at.y * size.x + at.x) as usize]
                .as_dvec3()
                .map(|it| if it.is_infinite() { 65504.0_f64.copysign(it) } else { it }.max(0.0))
        };
        let block =
            |at: UVec2| (0..step * step).map(|it| pixel(at * step + UVec2::new(it % step, it / step))).sum::<DVec3>();
        let mut colours: Vec<DVec3> = places().map(block).collect();

        let direction = |at: UVec2| {
            let share = (at.as_dvec2() + 0.5) / kept.as_dvec2();
            let (round, (level, up)) = (DVec2::from_angle(TAU * share.x), (FRAC_PI_2 * share.y).sin_cos());
            (
                DVec3::new(round.x * level, up, round.y * level),
                level * TAU * FRAC_PI_2 / f64::from(kept.element_product()),
            )
        };
        let level: f64 =
            places().map(direction).zip(&colours).map(|((to, angle), &it)| luminance(it) * to.y * angle).sum();
        require(level > 0.0, "the sky in it is black; is it the right file?")?;
        let brightest = places().zip(&colours).max_by(|a, b| luminance(*a.1).total_cmp(&luminance(*b.1)));
        let (toward, mut irradiance) = (direction(brightest.map_or(UVec2::ZERO, |it| it.0)).0, DVec3::ZERO);
        for ((to, angle), colour) in places().map(direction).zip(&mut colours) {
            *colour *= IRRADIANCE / level;
            if to.distance(toward) < SUN_REACH_RAD {
                let excess = *colour * (1.0 - SUN_CONTRAST * IRRADIANCE / PI / luminance(*colour)).max(0.0);
                (*colour, irradiance) = (*colour - excess, irradiance + excess * angle);
            }
        }
        let sun = Sun { turns: toward.z.atan2(toward.x) / TAU, elevation_rad: toward.y.asin(), irradiance };
        let texels =
            colours.into_iter().map(|it| it.min(DVec3::splat(1e3)).extend(1.0).to_array().map(f16::from_f64)).collect();
        Ok(Self { size: kept, texels, sun })
    }
}

fn check_shape(size: UVec2) -> Result<()> {
    require(size.x <= MOST_WIDTH, "it is over 16,384 pixels wide; scale it down")?;
    require(
        size.x >= 8 && size.x / 2 == size.y,
        "it is not twice as wide as it is high; save it as an equirectangular panorama",
    )
}

impl std::fmt::Debug for Panorama {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Panorama").field("size", &self.size).field("sun", &self.sun).finish_non_exhaustive()
    }
}
