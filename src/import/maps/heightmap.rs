//! Decodes a heightmap from a grey PNG or JPEG, an OpenEXR file, a TIFF, or a headerless 16-bit RAW file.

use std::io::Cursor;
use std::path::Path;

use exr::prelude::{ReadChannels, ReadLayers};
use glam::{UVec2, Vec3};
use image::ImageFormat;

use super::{checked_size, decode_png_or_jpeg, tiff};
use crate::error::{check, require_or};
use crate::import::read::damaged;
use crate::{Error, ErrorKind, Result};

/// The value of white in a 16-bit image.
const WHITE: f32 = u16::MAX as f32;
/// Dithering, colour profiles and JPEG compression leave a grey image's channels slightly apart. They may differ by
/// this much on average, where white is 1.
const MAX_MEAN_CHANNEL_SPREAD: f64 = 5.0 / 255.0;
/// A grey image's channels may differ by this much in any one pixel.
const MAX_CHANNEL_SPREAD: f64 = 32.0 / 255.0;
/// Swapping a terrain's bytes turns it into noise, which is rougher by far more than this factor.
const WRONG_BYTE_ORDER_ROUGHNESS: f64 = 4.0;

pub(super) const IS_COLOURED: &str = "it is in colour, so its heights are not clear; save it as one grey channel";

/// An image of one channel.
pub(super) struct Heightmap {
    /// The width and the height in pixels.
    pub size: UVec2,
    /// The pixels, row by row from the north-west corner. In an image of integers, black is 0 and white is 1.
    pub values: Vec<f32>,
    /// Whether the format holds floating-point numbers, which can be heights as they stand.
    pub may_be_in_metres: bool,
}

impl Heightmap {
    /// Decodes a file's bytes. A RAW file has no header, so it is known by the extension of its `path`.
    pub fn decode(path: &Path, bytes: &[u8]) -> Result<Self> {
        let extension = path.extension().unwrap_or_default().to_ascii_lowercase();
        if extension == "raw" || extension == "r16" {
            decode_raw(bytes)
        } else if matches!(image::guess_format(bytes), Ok(ImageFormat::OpenExr)) {
            decode_exr(bytes)
        } else if tiff::SIGNATURES.iter().any(|signature| bytes.starts_with(signature)) {
            tiff::decode(bytes)
        } else {
            decode_grey_image(bytes)
        }
    }
}

/// Takes the mean of each pixel's channels, after checking that the image is nearly grey.
fn decode_grey_image(bytes: &[u8]) -> Result<Heightmap> {
    let image = decode_png_or_jpeg(bytes)?.into_rgb16();
    let pixels = image.pixels().map(|&image::Rgb(channels)| Vec3::from(channels.map(f32::from)));

    let spreads = pixels.clone().map(|rgb| f64::from((rgb.max_element() - rgb.min_element()) / WHITE));
    let mean_spread = spreads.clone().sum::<f64>() / spreads.len() as f64;
    let max_spread = spreads.fold(0.0, f64::max);
    let is_grey = mean_spread <= MAX_MEAN_CHANNEL_SPREAD && max_spread <= MAX_CHANNEL_SPREAD;
    require_or(is_grey, ErrorKind::Unsupported, IS_COLOURED)?;

    let values = pixels.map(|rgb| rgb.element_sum() / 3.0 / WHITE).collect();
    Ok(Heightmap { size: image.dimensions().into(), values, may_be_in_metres: false })
}

/// Decodes a square of 16-bit heights as Unity writes it, with the southern row first.
///
/// The file does not state its byte order. It is taken as little-endian unless that makes the terrain far rougher.
fn decode_raw(bytes: &[u8]) -> Result<Heightmap> {
    let side = (bytes.len() / 2).isqrt();
    if 2 * side * side != bytes.len() {
        let remedy = "export it as a square with a depth of 16 bits, or as a PNG";
        let message = format!("its {} bytes are no square of heights; {remedy}", bytes.len());
        return Err(Error::new(ErrorKind::Malformed, message));
    }
    let size = checked_size(side, side)?;

    let (byte_pairs, _) = bytes.as_chunks();
    let north_first = byte_pairs.chunks(side).rev().flatten().copied();
    let little_endian: Vec<u16> = north_first.clone().map(u16::from_le_bytes).collect();
    let big_endian: Vec<u16> = north_first.map(u16::from_be_bytes).collect();
    let is_big_endian = roughness(&little_endian, side) > WRONG_BYTE_ORDER_ROUGHNESS * roughness(&big_endian, side);
    let heights = if is_big_endian { big_endian } else { little_endian };

    let values = heights.into_iter().map(|height| f32::from(height) / WHITE).collect();
    Ok(Heightmap { size, values, may_be_in_metres: false })
}

/// The total variation of a square of heights, which is the sum of the steps between neighbours, over their range.
fn roughness(heights: &[u16], side: usize) -> f64 {
    let along_rows = heights.chunks(side).flat_map(|row| row.iter().zip(&row[1..]));
    let along_columns = heights.iter().zip(&heights[side..]);
    let steps = along_rows.chain(along_columns).map(|(&height, &neighbour)| f64::from(height.abs_diff(neighbour)));
    let highest = heights.iter().max().unwrap_or(&0);
    let lowest = heights.iter().min().unwrap_or(&0);
    steps.sum::<f64>() / f64::from((highest - lowest).max(1))
}

/// Decodes the first layer of an OpenEXR file.
///
/// Programs call the height channel Y, R or Z, repeat it in three channels, or leave the other two black. So the
/// heights are those of the first channel, other than alpha, that is not all zero.
fn decode_exr(bytes: &[u8]) -> Result<Heightmap> {
    // The headers are checked before any memory is taken for pixels.
    for header in exr::meta::MetaData::read_from_buffered(bytes, false).map_err(damaged)?.headers {
        checked_size(header.layer_size.width(), header.layer_size.height())?;
        check("its number of channels", header.channels.list.len() as f64, 1.0..=4.0)?;
    }
    let reader = exr::prelude::read().no_deep_data().largest_resolution_level().all_channels().first_valid_layer();
    let layer = reader.all_attributes().pedantic().from_buffered(Cursor::new(bytes)).map_err(damaged)?.layer_data;

    let channels = layer.channel_data.list.iter().filter(|channel| !channel.name.eq_case_insensitive("A"));
    let mut used_channels = channels
        .map(|channel| channel.sample_data.values_as_f32().collect::<Vec<f32>>())
        .filter(|values| values.iter().any(|&value| value != 0.0));
    let values = used_channels.next().unwrap_or_else(|| vec![0.0; layer.size.area()]);
    let is_finite = values.iter().all(|value| value.is_finite());
    require_or(is_finite, ErrorKind::Malformed, "it holds a NaN or an infinity; fill its gaps")?;
    require_or(used_channels.all(|other| other == values), ErrorKind::Unsupported, IS_COLOURED)?;

    let size = checked_size(layer.size.width(), layer.size.height())?;
    Ok(Heightmap { size, values, may_be_in_metres: true })
}
