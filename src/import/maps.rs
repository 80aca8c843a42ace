//! Images that lie on the world: heightfields, their colours, and painted shelters.

use std::io::Cursor;
use std::ops::RangeInclusive;
use std::path::Path;

use exr::prelude::{ReadChannels, ReadLayers};
use glam::{DVec2, UVec2, Vec4};
use image::{DynamicImage, ImageDecoder, ImageFormat};

use super::read::{contents, damaged};
use crate::error::{check, require};
use crate::text::in_file;
use crate::{Chart, Heightfield, Result, Shelter};

impl Heightfield {
    /// Reads a grey PNG, best of 16 bits, or an OpenEXR file, of at most 4,097 pixels a side. It is laid north up on a
    /// rectangle. `heights_m` says what black and white, or 0 and 1, stand for. An EXR file with none is in metres.
    ///
    /// # Errors
    /// If it cannot be read, is damaged, too large or coloured, or holds a NaN; or if a PNG is given no heights.
    pub fn load(
        path: impl AsRef<Path>,
        middle_m: DVec2,
        size_m: DVec2,
        heights_m: Option<RangeInclusive<f64>>,
    ) -> Result<Self> {
        let read = |bytes: Vec<u8>| {
            let is_exr = image::guess_format(&bytes).is_ok_and(|it| it == ImageFormat::OpenExr);
            let (nodes, values) = if is_exr { exr_values(&bytes) } else { grey_values(&bytes) }?;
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

fn grey_values(bytes: &[u8]) -> Result<(UVec2, Vec<f32>)> {
    let image = decoded(bytes)?.into_rgb16();
    require(image.pixels().all(|it| it[0] == it[1] && it[1] == it[2]), COLOURED)?;
    Ok((image.dimensions().into(), image.pixels().map(|it| f32::from(it[0]) / 65535.0).collect()))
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
