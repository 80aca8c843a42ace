//! Loads the images that are laid on the world: heightmaps, their colour textures, painted shelters and flow maps.
//!
//! Each image is laid north up on a rectangle, as a [`Chart`] describes. [`heightmap`] decodes the formats of heights.

mod heightmap;
mod tiff;

use std::io::Cursor;
use std::ops::RangeInclusive;
use std::path::Path;

use glam::{DVec2, UVec2, Vec4};
use heightmap::Heightmap;
use image::{DynamicImage, ImageDecoder, ImageFormat};

use super::FileSource;
use super::read::damaged;
use crate::error::{check, require};
use crate::{Chart, Error, ErrorKind, FlowMap, Heightfield, Result, Shelter};

impl Heightfield {
    /// Reads a heightmap of at most 4,097 pixels a side, and lays it north up on a rectangle.
    ///
    /// The file is a grey PNG, best of 16 bits, a TIFF, an OpenEXR file, or a 16-bit `.raw` or `.r16` file as Unity saves
    /// it. `heights_m` says what black and white, or 0 and 1, stand for. With `None`, an EXR file, or a TIFF of floats
    /// or signed integers, is taken to be in metres.
    ///
    /// # Errors
    /// - [`NotFound`](ErrorKind::NotFound) or [`Io`](ErrorKind::Io) if the file cannot be read.
    /// - [`Malformed`](ErrorKind::Malformed) if it is damaged or holds a NaN.
    /// - [`TooLarge`](ErrorKind::TooLarge) if it has too many pixels.
    /// - [`Unsupported`](ErrorKind::Unsupported) if it is in colour or in another format.
    /// - [`Invalid`](ErrorKind::Invalid) if it needs `heights_m` and that is `None`.
    pub fn load(
        path: impl AsRef<Path>,
        middle_m: DVec2,
        size_m: DVec2,
        heights_m: Option<RangeInclusive<f64>>,
    ) -> Result<Self> {
        Self::load_from(&FileSource::disk(), path, middle_m, size_m, heights_m)
    }

    /// Reads a heightmap as [`load`](Self::load) does, but takes its bytes from `files`.
    ///
    /// # Errors
    /// See [`load`](Self::load).
    #[doc(alias = "from_bytes")]
    pub fn load_from(
        files: &FileSource,
        path: impl AsRef<Path>,
        middle_m: DVec2,
        size_m: DVec2,
        heights_m: Option<RangeInclusive<f64>>,
    ) -> Result<Self> {
        let path = path.as_ref();
        let load = || {
            let heightmap = Heightmap::decode(path, &files.read_asset(path)?)?;
            let remedy = "say what its black and white stand for, as in heights = [-20, 80]";
            require(heightmap.may_be_in_metres || heights_m.is_some(), remedy)?;
            let (black_m, white_m) = heights_m.map_or((0.0, 1.0), RangeInclusive::into_inner);
            let height_m = |value: f32| (black_m + f64::from(value) * (white_m - black_m)) as f32;
            Self::new(Chart::new(middle_m, size_m, heightmap.size), heightmap.values.into_iter().map(height_m))
        };
        load().map_err(|error| error.in_file(path))
    }

    /// Drapes the ground with a PNG or JPEG file, as [`with_colours`](Self::with_colours) does with pixels.
    ///
    /// # Errors
    /// [`NotFound`](ErrorKind::NotFound) or [`Io`](ErrorKind::Io) if the file cannot be read, and
    /// [`Malformed`](ErrorKind::Malformed), [`TooLarge`](ErrorKind::TooLarge) or
    /// [`Unsupported`](ErrorKind::Unsupported) if its image cannot be used.
    pub fn with_texture(self, path: impl AsRef<Path>) -> Result<Self> {
        self.with_texture_from(&FileSource::disk(), path)
    }

    /// Drapes the ground as [`with_texture`](Self::with_texture) does, but takes the image's bytes from `files`.
    ///
    /// # Errors
    /// See [`with_texture`](Self::with_texture).
    pub fn with_texture_from(self, files: &FileSource, path: impl AsRef<Path>) -> Result<Self> {
        let image = load_image(files, path.as_ref())?.into_rgb8();
        let (pixels, _) = image.as_chunks();
        self.with_colours(image.dimensions().into(), pixels.to_vec())
    }
}

impl Shelter {
    /// Reads a painted shelter from a PNG or JPEG file, and lays it north up on a rectangle.
    ///
    /// White is open sea, and black is calm but for ripples. The values are taken as they are, with no gamma.
    ///
    /// # Errors
    /// [`NotFound`](ErrorKind::NotFound) or [`Io`](ErrorKind::Io) if the file cannot be read, and
    /// [`Malformed`](ErrorKind::Malformed), [`TooLarge`](ErrorKind::TooLarge) or
    /// [`Unsupported`](ErrorKind::Unsupported) if its image cannot be used.
    pub fn load(path: impl AsRef<Path>, middle_m: DVec2, size_m: DVec2) -> Result<Self> {
        Self::load_from(&FileSource::disk(), path, middle_m, size_m)
    }

    /// Reads a painted shelter as [`load`](Self::load) does, but takes the image's bytes from `files`.
    ///
    /// # Errors
    /// See [`load`](Self::load).
    #[doc(alias = "from_bytes")]
    pub fn load_from(files: &FileSource, path: impl AsRef<Path>, middle_m: DVec2, size_m: DVec2) -> Result<Self> {
        let path = path.as_ref();
        let image = load_image(files, path)?.into_rgba8();
        let weights = image.pixels().map(|&image::Rgba(channels)| Vec4::from(channels.map(f32::from)) / 255.0);
        Self::new(Chart::new(middle_m, size_m, image.dimensions().into()), weights).map_err(|error| error.in_file(path))
    }
}

impl FlowMap {
    /// Reads a flow map from a PNG or JPEG file, and lays it north up on a rectangle.
    ///
    /// Red is the current toward the east and green toward the north. Mid grey is still, white is `speed_m_s`, and
    /// black is that speed the other way. The values are taken as they are, with no gamma.
    ///
    /// # Errors
    /// Those of [`Shelter::load`], and [`OutOfRange`](ErrorKind::OutOfRange) if a speed is over 20 m/s.
    pub fn load(path: impl AsRef<Path>, middle_m: DVec2, size_m: DVec2, speed_m_s: f64) -> Result<Self> {
        Self::load_from(&FileSource::disk(), path, middle_m, size_m, speed_m_s)
    }

    /// Reads a flow map as [`load`](Self::load) does, but takes the image's bytes from `files`.
    ///
    /// # Errors
    /// See [`load`](Self::load).
    #[doc(alias = "from_bytes")]
    pub fn load_from(
        files: &FileSource,
        path: impl AsRef<Path>,
        middle_m: DVec2,
        size_m: DVec2,
        speed_m_s: f64,
    ) -> Result<Self> {
        /// Eight bits have no middle value, so both 127 and 128 are still.
        const STILL: f64 = 1.01 / 255.0;
        let path = path.as_ref();
        let image = load_image(files, path)?.into_rgba16();
        let velocity_m_s = |&image::Rgba([red, green, _, alpha]): &image::Rgba<u16>| {
            let signed = DVec2::new(green.into(), red.into()) * (2.0 / f64::from(u16::MAX)) - 1.0;
            let opacity = f64::from(alpha) / f64::from(u16::MAX);
            signed.map(|share| if share.abs() < STILL { 0.0 } else { share }) * opacity * speed_m_s
        };
        let chart = Chart::new(middle_m, size_m, image.dimensions().into());
        Self::new(chart, image.pixels().map(velocity_m_s)).map_err(|error| error.in_file(path))
    }
}

fn load_image(files: &FileSource, path: &Path) -> Result<DynamicImage> {
    files.read_asset(path).and_then(|bytes| decode_png_or_jpeg(&bytes)).map_err(|error| error.in_file(path))
}

/// Decodes an image. Its size is checked from its header, before any memory is taken for its pixels.
fn decode_png_or_jpeg(bytes: &[u8]) -> Result<DynamicImage> {
    let Ok(format @ (ImageFormat::Png | ImageFormat::Jpeg)) = image::guess_format(bytes) else {
        return Err(Error::new(ErrorKind::Unsupported, "its format is not known; save it as PNG"));
    };
    let decoder = image::ImageReader::with_format(Cursor::new(bytes), format).into_decoder().map_err(damaged)?;
    let (width, height) = decoder.dimensions();
    checked_size(width as usize, height as usize)?;
    DynamicImage::from_decoder(decoder).map_err(damaged)
}

/// An image's width and height, if a chart can have that many nodes.
fn checked_size(width: usize, height: usize) -> Result<UVec2> {
    for side in [width, height] {
        if let Err(error) = check("its side in pixels", side as f64, 2.0..=Chart::MAX_NODES.into()) {
            let kind = if side < 2 { ErrorKind::OutOfRange } else { ErrorKind::TooLarge };
            return Err(Error::new(kind, error.to_string()));
        }
    }
    Ok(UVec2::new(width as u32, height as u32))
}
