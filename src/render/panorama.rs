//! The user's own sky: a high-dynamic-range environment map, for image-based lighting.
//!
//! The upper half of an equirectangular image is scaled down and normalised to a fixed irradiance. The sun is then cut
//! out of it and becomes a directional light, so that it can cast shadows and glitter on the sea.

use std::f64::consts::{FRAC_PI_2, PI, TAU};
use std::io::{BufRead, Cursor, Seek};
use std::path::Path;

use glam::{DVec2, DVec3, UVec2, Vec3};
use half::f16;
use image::{DynamicImage, ImageDecoder, ImageFormat, ImageReader};

use crate::error::{require, require_or};
use crate::{Error, ErrorKind, Result};

const MIN_WIDTH: u32 = 8;
const MAX_WIDTH: u32 = 16_384;
/// A wider image is scaled down to this width or less.
const MAX_STORED_WIDTH: u32 = 4096;
/// The brightest radiance that a stored texel may have, which keeps it well within half precision.
const MAX_STORED_RADIANCE: f64 = 1e3;
/// Light counts as the sun's if it is over this many times the sky's mean radiance, and within `SUN_RADIUS_RAD` of the
/// brightest texel.
const SUN_CONTRAST: f64 = 25.0;
const SUN_RADIUS_RAD: f64 = 0.1;
/// Every panorama is scaled to put this irradiance on level ground. The built-in sky at noon puts about 0.9.
const IRRADIANCE: f64 = 0.55;
/// The weights of red, green and blue in luminance, from Rec. 709.
const LUMINANCE_WEIGHTS: DVec3 = DVec3::new(0.2126, 0.7152, 0.0722);

/// The directional light that was cut out of a panorama.
#[derive(Clone, Copy, Debug)]
pub(super) struct PanoramaSun {
    /// Its bearing from the image's left edge, as a share of the image's width.
    pub bearing_turns: f64,
    pub elevation_rad: f64,
    pub irradiance: DVec3,
}

/// An environment map to use as the sky: the upper half of an equirectangular image, in any unit of radiance.
#[doc(alias = "HDRI", alias = "EnvironmentMap", alias = "Skybox")]
#[derive(Clone)]
pub struct Panorama {
    pub(super) size: UVec2,
    pub(super) texels: Vec<[f16; 4]>,
    pub(super) sun: PanoramaSun,
}

impl Panorama {
    /// Reads a Radiance `.hdr` or an OpenEXR file that is twice as wide as it is high, and at most 16,384 pixels wide.
    ///
    /// # Errors
    /// If the file cannot be read, or for any reason that [`from_bytes`](Self::from_bytes) gives.
    pub fn load(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        let reader = ImageReader::open(path).map_err(|error| Error::cannot_read(&error));
        reader.and_then(Self::decode).map_err(|error| error.in_file(path))
    }

    /// Reads a panorama as [`load`](Self::load) does, but takes its bytes from `files`.
    ///
    /// # Errors
    /// See [`load`](Self::load).
    #[cfg(feature = "import")]
    pub fn load_from(files: &crate::import::FileSource, path: impl AsRef<Path>) -> Result<Self> {
        use crate::import::Location;
        let path = path.as_ref();
        match files.locate(path) {
            Ok(Location::Disk) => Self::load(path),
            Ok(Location::Memory(bytes)) => Self::from_bytes(bytes).map_err(|error| error.in_file(path)),
            Err(error) => Err(Error::cannot_read(&error).in_file(path)),
        }
    }

    /// Decodes the contents of a Radiance `.hdr` or an OpenEXR file.
    ///
    /// # Errors
    /// [`ErrorKind::Unsupported`] for any other format, [`ErrorKind::Malformed`] if the image is damaged, or any error
    /// of [`new`](Self::new).
    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        Self::decode(ImageReader::new(Cursor::new(bytes)))
    }

    fn decode(reader: ImageReader<impl BufRead + Seek>) -> Result<Self> {
        let mut reader = reader.with_guessed_format().map_err(|error| Error::cannot_read(&error))?;
        require_or(
            matches!(reader.format(), Some(ImageFormat::Hdr | ImageFormat::OpenExr)),
            ErrorKind::Unsupported,
            "it is not a high-dynamic-range image; save it as .hdr or .exr",
        )?;
        // `check_shape` limits the size instead, before any pixels are decoded.
        reader.no_limits();
        let decoder = reader.into_decoder().map_err(damaged)?;
        let size = UVec2::from(decoder.dimensions());
        check_shape(size)?;
        let image = DynamicImage::from_decoder(decoder).map_err(damaged)?.into_rgb32f();
        Self::new(size, bytemuck::cast_slice(&image))
    }

    /// Makes a panorama from the linear colours of a whole equirectangular image, row by row from the zenith.
    ///
    /// # Errors
    /// [`ErrorKind::TooLarge`] if it is over 16,384 pixels wide. [`ErrorKind::Invalid`] if it is not twice as wide as
    /// it is high, or holds no light.
    pub fn new(size: UVec2, pixels: &[Vec3]) -> Result<Self> {
        check_shape(size)?;
        require(pixels.len() == size.element_product() as usize, "give as many pixels as the size says")?;
        let mut sky = Hemisphere::downsampled(size, pixels);
        let irradiance = sky.irradiance();
        require(irradiance > 0.0, "the sky in it is black; is it the right file?")?;

        let to_sun = sky.brightest_direction();
        for radiance in &mut sky.radiances {
            *radiance *= IRRADIANCE / irradiance;
        }
        let sun = PanoramaSun {
            bearing_turns: to_sun.z.atan2(to_sun.x) / TAU,
            elevation_rad: to_sun.y.asin(),
            irradiance: sky.remove_sun(to_sun),
        };
        Ok(Self { size: sky.size, texels: sky.radiances.into_iter().map(half_precision_texel).collect(), sun })
    }
}

impl std::fmt::Debug for Panorama {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Panorama").field("size", &self.size).field("sun", &self.sun).finish_non_exhaustive()
    }
}

/// The upper half of an equirectangular image, row by row from the zenith to the horizon.
struct Hemisphere {
    size: UVec2,
    radiances: Vec<DVec3>,
}

/// The part of the sky that one texel covers.
struct SkyPatch {
    direction: DVec3,
    solid_angle_sr: f64,
}

impl Hemisphere {
    /// Sums square blocks of a whole image's pixels. The scale does not matter, since the result is normalised later.
    fn downsampled(image_size: UVec2, pixels: &[Vec3]) -> Self {
        let block_side = image_size.x.div_ceil(MAX_STORED_WIDTH);
        let size = UVec2::new(image_size.x / block_side, image_size.y / 2 / block_side);
        let radiance = |pixel: UVec2| pixels[(pixel.y * image_size.x + pixel.x) as usize].as_dvec3().map(sanitised);
        let block_sum = |texel: UVec2| -> DVec3 {
            row_by_row(UVec2::splat(block_side)).map(|offset| radiance(texel * block_side + offset)).sum()
        };
        Self { size, radiances: row_by_row(size).map(block_sum).collect() }
    }

    /// The luminous irradiance that the sky puts on level ground.
    fn irradiance(&self) -> f64 {
        let texels = sky_patches(self.size).zip(&self.radiances);
        texels.map(|(patch, &radiance)| luminance(radiance) * patch.direction.y * patch.solid_angle_sr).sum()
    }

    fn brightest_direction(&self) -> DVec3 {
        let luminances = row_by_row(self.size).zip(self.radiances.iter().copied().map(luminance));
        let brightest = luminances.max_by(|(_, a), (_, b)| a.total_cmp(b)).map_or(UVec2::ZERO, |(texel, _)| texel);
        sky_patch(self.size, brightest).direction
    }

    /// Takes the sun's light out of the texels, and returns its irradiance. The sky must already be normalised.
    fn remove_sun(&mut self, to_sun: DVec3) -> DVec3 {
        let threshold = SUN_CONTRAST * IRRADIANCE / PI;
        let mut irradiance = DVec3::ZERO;
        for (patch, radiance) in sky_patches(self.size).zip(&mut self.radiances) {
            if patch.direction.distance(to_sun) < SUN_RADIUS_RAD {
                let excess = *radiance * (1.0 - threshold / luminance(*radiance)).max(0.0);
                *radiance -= excess;
                irradiance += excess * patch.solid_angle_sr;
            }
        }
        irradiance
    }
}

fn row_by_row(size: UVec2) -> impl Iterator<Item = UVec2> {
    (0..size.y).flat_map(move |y| (0..size.x).map(move |x| UVec2::new(x, y)))
}

fn sky_patches(size: UVec2) -> impl Iterator<Item = SkyPatch> {
    row_by_row(size).map(move |texel| sky_patch(size, texel))
}

fn sky_patch(size: UVec2, texel: UVec2) -> SkyPatch {
    let uv = (texel.as_dvec2() + 0.5) / size.as_dvec2();
    let bearing = DVec2::from_angle(TAU * uv.x);
    let (sin_zenith, cos_zenith) = (FRAC_PI_2 * uv.y).sin_cos();
    SkyPatch {
        direction: DVec3::new(bearing.x * sin_zenith, cos_zenith, bearing.y * sin_zenith),
        solid_angle_sr: sin_zenith * TAU * FRAC_PI_2 / f64::from(size.element_product()),
    }
}

/// Treats NaN and negative values as black, and an overflow as the brightest value that half precision holds.
fn sanitised(channel: f64) -> f64 {
    if channel == f64::INFINITY { f16::MAX.to_f64() } else { channel.max(0.0) }
}

fn luminance(colour: DVec3) -> f64 {
    colour.dot(LUMINANCE_WEIGHTS)
}

fn half_precision_texel(radiance: DVec3) -> [f16; 4] {
    radiance.min(DVec3::splat(MAX_STORED_RADIANCE)).extend(1.0).to_array().map(f16::from_f64)
}

fn check_shape(size: UVec2) -> Result<()> {
    require_or(size.x <= MAX_WIDTH, ErrorKind::TooLarge, "it is over 16,384 pixels wide; scale it down")?;
    require(
        size.x >= MIN_WIDTH && size.x / 2 == size.y,
        "it is not twice as wide as it is high; save it as an equirectangular panorama",
    )
}

fn damaged(error: image::ImageError) -> Error {
    let cause = error.to_string();
    Error::new(ErrorKind::Malformed, format!("it is damaged or cut short ({}); save it again", cause.escape_debug()))
}
