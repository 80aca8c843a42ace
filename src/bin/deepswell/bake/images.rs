//! Encodes one frame's images: each cascade's maps as OpenEXR, and the shelter as PNG.

use std::io::Cursor;

use anyhow::Result;
use deepswell::glam::Vec3;
use deepswell::{BakedMaps, Chart, Sea, Shelter};
use exr::prelude::{Encoding, Image, SpecificChannels, WritableImage};

use super::folder::{MapKind, OutputFile, map_name, padded_frame, shelter_name};

/// The files of every map of every cascade.
pub fn map_files(cascades: &[BakedMaps], frame: u32) -> Result<Vec<OutputFile>> {
    let mut files = Vec::new();
    for (cascade_index, maps) in cascades.iter().enumerate() {
        for kind in MapKind::ALL {
            let texels = match kind {
                MapKind::Displacement => &maps.displacement_m,
                MapKind::Normal => &maps.normal,
                MapKind::Foam => &maps.foam,
            };
            let name = map_name(kind, cascade_index, &padded_frame(frame));
            files.push(OutputFile { name, contents: encode_exr(texels, maps.size)? });
        }
    }
    Ok(files)
}

/// The size of one frame's map files. They are not compressed, and their headers add under 1%.
pub fn map_bytes(cascades: &[BakedMaps]) -> usize {
    cascades.iter().map(|maps| MapKind::ALL.len() * maps.size * maps.size * size_of::<Vec3>()).sum()
}

fn encode_exr(texels: &[Vec3], size: usize) -> Result<Vec<u8>> {
    let channels = SpecificChannels::rgb(|pixel: exr::math::Vec2<usize>| {
        <(f32, f32, f32)>::from(texels[pixel.y() * size + pixel.x()])
    });
    let mut file = Cursor::new(Vec::new());
    Image::from_encoded_channels((size, size), Encoding::UNCOMPRESSED, channels).write().to_buffered(&mut file)?;
    Ok(file.into_inner())
}

/// One of the images that a shelter is written as.
pub struct ShelterImage {
    /// Which of the shelter's maps the image shows, or `None` for the overview of them all.
    pub map_index: Option<usize>,
    pub chart: Chart,
}

impl ShelterImage {
    /// The image that covers the whole shelter.
    pub fn overview(shelter: &Shelter) -> Self {
        Self { map_index: None, chart: shelter.chart() }
    }

    /// An image for each map of a shelter that has several. A single map is the overview already.
    pub fn finer_maps(shelter: &Shelter) -> Vec<Self> {
        if shelter.charts().len() <= 1 {
            return Vec::new();
        }
        shelter.charts().enumerate().map(|(index, chart)| Self { map_index: Some(index), chart }).collect()
    }
}

/// The files of the sea's shelter, of which an open sea has none.
pub fn shelter_files(sea: &Sea, frame: u32) -> Result<Vec<OutputFile>> {
    let Some(shelter) = &sea.settings().shelter else { return Ok(Vec::new()) };
    let mut files = Vec::new();
    for image in [ShelterImage::overview(shelter)].into_iter().chain(ShelterImage::finer_maps(shelter)) {
        let name = shelter_name(image.map_index, &padded_frame(frame));
        files.push(OutputFile { name, contents: encode_shelter_png(sea, image.chart)? });
    }
    Ok(files)
}

/// Encodes the shelter's four weights at each node of a chart as red, green, blue and alpha.
fn encode_shelter_png(sea: &Sea, chart: Chart) -> Result<Vec<u8>> {
    let all_weights = sea.shelter(chart.positions_m());
    let pixels: Vec<u8> = all_weights.flat_map(|weights| (255.0 * weights + 0.5).as_u8vec4().to_array()).collect();
    let mut file = Cursor::new(Vec::new());
    let [width, height] = chart.nodes.to_array();
    image::write_buffer_with_format(
        &mut file,
        &pixels,
        width,
        height,
        image::ColorType::Rgba8,
        image::ImageFormat::Png,
    )?;
    Ok(file.into_inner())
}
