//! Images that lie on the world: heightfields, their colours, and painted shelters.

use std::io::Cursor;
use std::ops::RangeInclusive;
use std::path::Path;

use exr::prelude::{ReadChannels, ReadLayers};
use glam::{DVec2, UVec2, Vec3, Vec4};
use image::{DynamicImage, ImageDecoder, ImageFormat};

use super::read::{contents, damaged};
use crate::error::{check, require};
use crate::text::in_file;
use crate::{Chart, Heightfield, Result, Shelter};

impl Heightfield {
    /// Reads a grey PNG, best of 16 bits, an OpenEXR file, or a 16-bit `.raw` or `.r16` heightmap as Unity saves it, of
    /// at most 4,097 pixels a side. It is laid north up on a rectangle. `heights_m` says what black and white, or 0
    /// and 1, stand for. An EXR file with none is in metres.
    ///
    /// # Errors
    /// If it cannot be read, is damaged, too large or coloured, or holds a NaN; or if it needs heights and has none.
    pub fn load(
        path: impl AsRef<Path>,
        middle_m: DVec2,
        size_m: DVec2,
        heights_m: Option<RangeInclusive<f64>>,
    ) -> Result<Self> {
        // A RAW file has no header to know it by.
        let extension = path.as_ref().extension().unwrap_or_default().to_ascii_lowercase();
        let is_raw = extension == "raw" || extension == "r16";
        let read = |bytes: Vec<u8>| {
            let is_exr = !is_raw && image::guess_format(&bytes).is_ok_and(|format| format == ImageFormat::OpenExr);
            let (nodes, values) = match (is_raw, is_exr) {
                (true, _) => raw_values(&bytes)?,
                (_, true) => exr_values(&bytes)?,
                _ => grey_values(&bytes)?,
            };
            require(
                is_exr || heights_m.is_some(),
                "say what its black and white stand for, as in heights = [-20, 80]",
            )?;
            let (black_m, white_m) = heights_m.map_or((0.0, 1.0), RangeInclusive::into_inner);
            let height_m = |value: f32| (black_m + f64::from(value) * (white_m - black_m)) as f32;
            Self::new(Chart::new(middle_m, size_m, nodes), values.into_iter().map(height_m))
        };
        contents(path.as_ref()).and_then(read).map_err(|error| in_file(path.as_ref(), &error))
    }

    /// As [`with_colours`](Self::with_colours), from a PNG or JPEG file.
    ///
    /// # Errors
    /// If it cannot be read, or is damaged or too large.
    pub fn with_texture(self, path: impl AsRef<Path>) -> Result<Self> {
        let image = contents(path.as_ref()).and_then(|it| decoded(&it)).map_err(|it| in_file(path.as_ref(), &it))?;
        let image = image.into_rgb8();
        self.with_colours(image.dimensions().into(), image.as_chunks().0.to_vec())
    }
}

impl Shelter {
    /// Reads a painted PNG or JPEG, laid north up on a rectangle. White is open sea, and black is calm but for ripples.
    /// Its values are taken as they are, with no gamma.
    ///
    /// # Errors
    /// If it cannot be read, or is damaged or too large.
    pub fn load(path: impl AsRef<Path>, middle_m: DVec2, size_m: DVec2) -> Result<Self> {
        let read = |bytes: Vec<u8>| {
            let image = decoded(&bytes)?.into_rgba8();
            let weights = image.pixels().map(|it| Vec4::from(it.0.map(f32::from)) / 255.0);
            Self::new(Chart::new(middle_m, size_m, image.dimensions().into()), weights)
        };
        contents(path.as_ref()).and_then(read).map_err(|error| in_file(path.as_ref(), &error))
    }
}

fn check_sides(sides: [usize; 2]) -> Result<UVec2> {
    for side in sides {
        check("its side in pixels", side as f64, 2.0..=Chart::MOST_NODES.into())?;
    }
    Ok(sides.map(|side| side as u32).into())
}

fn decoded(bytes: &[u8]) -> Result<DynamicImage> {
    let format = image::guess_format(bytes).ok().filter(|it| [ImageFormat::Png, ImageFormat::Jpeg].contains(it));
    require(format.is_some(), "its format is not known; save it as PNG")?;
    let mut reader = image::ImageReader::new(Cursor::new(bytes));
    format.into_iter().for_each(|format| reader.set_format(format));
    let decoder = reader.into_decoder().map_err(damaged)?;
    check_sides(<[u32; 2]>::from(decoder.dimensions()).map(|side| side as usize))?;
    DynamicImage::from_decoder(decoder).map_err(damaged)
}

const COLOURED: &str = "it is in colour, so its heights are not clear; save it as one grey channel";

/// Dithering, colour profiles and a spell as a JPEG leave a grey image's channels slightly apart. These are the most
/// that they may differ by, on average and in any one pixel, where white is 1.
const GREY_MEAN_SPREAD: f64 = 5.0 / 255.0;
const GREY_WORST_SPREAD: f64 = 32.0 / 255.0;
const WHITE: f32 = u16::MAX as f32;

fn grey_values(bytes: &[u8]) -> Result<(UVec2, Vec<f32>)> {
    let image = decoded(bytes)?.into_rgb16();
    let pixels = image.pixels().map(|pixel| Vec3::from(pixel.0.map(f32::from)));
    let spreads = pixels.clone().map(|rgb| f64::from((rgb.max_element() - rgb.min_element()) / WHITE));
    let mean_spread = spreads.clone().sum::<f64>() / spreads.len() as f64;
    require(mean_spread <= GREY_MEAN_SPREAD && spreads.fold(0.0, f64::max) <= GREY_WORST_SPREAD, COLOURED)?;
    Ok((image.dimensions().into(), pixels.map(|rgb| rgb.element_sum() / 3.0 / WHITE).collect()))
}

/// A square of 16-bit heights with no header. Unity writes the southern row first, in either byte order.
fn raw_values(bytes: &[u8]) -> Result<(UVec2, Vec<f32>)> {
    // Swapping a terrain's bytes turns it into noise, which is rougher by far more than this.
    const CLEARLY_ROUGHER: f64 = 4.0;
    let side = (bytes.len() / 2).isqrt();
    let remedy = "export it as a square with a depth of 16 bits, or as a PNG";
    require(2 * side * side == bytes.len(), &format!("its {} bytes are no square of heights; {remedy}", bytes.len()))?;
    let nodes = check_sides([side, side])?;
    let [little_endian, big_endian] = [u16::from_le_bytes, u16::from_be_bytes].map(|height_of| {
        let north_first = bytes.as_chunks().0.chunks(side).rev().flatten();
        north_first.map(|&pair| height_of(pair)).collect::<Vec<u16>>()
    });
    let is_big_endian = roughness(&little_endian, side) > CLEARLY_ROUGHER * roughness(&big_endian, side);
    let heights = if is_big_endian { big_endian } else { little_endian };
    Ok((nodes, heights.into_iter().map(|height| f32::from(height) / WHITE).collect()))
}

/// The sum of the steps between neighbours in a square of heights, over the heights' whole range.
fn roughness(heights: &[u16], side: usize) -> f64 {
    let along_rows = heights.chunks(side).flat_map(|row| row.iter().zip(&row[1..]));
    let along_columns = heights.iter().zip(&heights[side..]);
    let steps: f64 = along_rows.chain(along_columns).map(|(&a, &b)| f64::from(a.abs_diff(b))).sum();
    let range = heights.iter().max().zip(heights.iter().min()).map_or(0, |(highest, lowest)| highest - lowest);
    steps / f64::from(range.max(1))
}

/// Programs call the one channel Y, R or Z, repeat it in three, or leave the other two black.
fn exr_values(bytes: &[u8]) -> Result<(UVec2, Vec<f32>)> {
    for header in exr::meta::MetaData::read_from_buffered(bytes, false).map_err(damaged)?.headers {
        check_sides([header.layer_size.width(), header.layer_size.height()])?;
        check("its number of channels", header.channels.list.len() as f64, 1.0..=4.0)?;
    }
    let reader = exr::prelude::read().no_deep_data().largest_resolution_level().all_channels().first_valid_layer();
    let layer = reader.all_attributes().pedantic().from_buffered(Cursor::new(bytes)).map_err(damaged)?.layer_data;
    let channels = layer.channel_data.list.iter().filter(|it| !it.name.eq_case_insensitive("A"));
    let all = channels.map(|it| it.sample_data.values_as_f32().collect::<Vec<_>>());
    let mut used = all.filter(|values| values.iter().any(|&it| it != 0.0));
    let values = used.next().unwrap_or_else(|| vec![0.0; layer.size.area()]);
    require(values.iter().all(|it| it.is_finite()), "it holds a NaN or an infinity; fill its gaps")?;
    require(used.all(|other| other == values), COLOURED)?;
    Ok((check_sides([layer.size.width(), layer.size.height()])?, values))
}
