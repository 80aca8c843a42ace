//! Decodes a heightmap from a TIFF or a GeoTIFF, which is how surveys of the seabed come.

use std::io::Cursor;

use tiff::decoder::{Decoder, DecodingResult};
use tiff::tags::Tag;
use tiff::{ColorType, TiffError};

use super::checked_size;
use super::heightmap::{Heightmap, IS_COLOURED};
use crate::error::require_or;
use crate::import::read::damaged;
use crate::{Error, ErrorKind, Result};

/// The first bytes of a TIFF and of a BigTIFF, in either byte order.
pub(super) const SIGNATURES: [&[u8]; 4] = [b"II*\0", b"MM\0*", b"II+\0", b"MM\0+"];

/// Floats and signed integers are heights as they stand. Unsigned integers run from black to white, as in a PNG.
pub(super) fn decode(bytes: &[u8]) -> Result<Heightmap> {
    let mut decoder = Decoder::new(Cursor::new(bytes)).map_err(explain)?;
    let (width, height) = decoder.dimensions().map_err(explain)?;
    let size = checked_size(width as usize, height as usize)?;
    let is_rgb = matches!(decoder.colortype().map_err(explain)?, ColorType::RGB(_) | ColorType::RGBA(_));
    let (samples, white) = samples_and_white(decoder.read_image().map_err(explain)?)?;

    // A survey's later bands hold such things as its uncertainty.
    let pixel_count = size.element_product() as usize;
    require_or(samples.len() >= pixel_count, ErrorKind::Unsupported, "it has under 8 bits a pixel; save it as floats")?;
    let pixels = samples.chunks_exact(samples.len() / pixel_count);
    let is_grey = |pixel: &[f32]| pixel.iter().take(3).all(|&sample| sample == pixel[0]);
    require_or(!is_rgb || pixels.clone().all(is_grey), ErrorKind::Unsupported, IS_COLOURED)?;
    let mut values: Vec<f32> = pixels.map(|pixel| pixel[0]).collect();

    let no_data = decoder.get_tag_ascii_string(Tag::GdalNodata).ok().and_then(|text| text.trim().parse::<f32>().ok());
    let gaps = values.iter().filter(|&&value| !value.is_finite() || Some(value) == no_data).count();
    let message =
        format!("{gaps} of its pixels have no data, and could be land or sea; fill them, as gdal_fillnodata does");
    require_or(gaps == 0, ErrorKind::Malformed, &message)?;

    if is_south_up(&mut decoder) {
        values = values.chunks(width as usize).rev().flatten().copied().collect();
    }
    for value in &mut values {
        *value /= white.unwrap_or(1.0);
    }
    Ok(Heightmap { size, values, may_be_in_metres: white.is_none() })
}

fn samples_and_white(image: DecodingResult) -> Result<(Vec<f32>, Option<f32>)> {
    Ok(match image {
        DecodingResult::F32(samples) => (samples, None),
        DecodingResult::F64(samples) => (samples.into_iter().map(|sample| sample as f32).collect(), None),
        DecodingResult::F16(samples) => (samples.into_iter().map(f32::from).collect(), None),
        DecodingResult::I16(samples) => (samples.into_iter().map(f32::from).collect(), None),
        DecodingResult::I32(samples) => (samples.into_iter().map(|sample| sample as f32).collect(), None),
        DecodingResult::U8(samples) => (samples.into_iter().map(f32::from).collect(), Some(u8::MAX.into())),
        DecodingResult::U16(samples) => (samples.into_iter().map(f32::from).collect(), Some(u16::MAX.into())),
        _ => {
            return Err(Error::new(
                ErrorKind::Unsupported,
                "its kind of integer is not read; save it as 32-bit floats",
            ));
        }
    })
}

/// Whether the georeference says that the first row is the southern one, as in a grid that came from NetCDF.
fn is_south_up(decoder: &mut Decoder<Cursor<&[u8]>>) -> bool {
    let mut number = |tag: Tag, index: usize| decoder.get_tag_f64_vec(tag).ok()?.get(index).copied();
    let north_per_row =
        number(Tag::ModelTransformationTag, 5).or(number(Tag::ModelPixelScaleTag, 1).map(|scale| -scale));
    north_per_row.is_some_and(|step| step > 0.0)
}

fn explain(error: TiffError) -> Error {
    match error {
        TiffError::UnsupportedError(cause) => Error::new(
            ErrorKind::Unsupported,
            format!("{cause}; save it as one band, with Deflate, LZW or no compression"),
        ),
        other => damaged(other),
    }
}
