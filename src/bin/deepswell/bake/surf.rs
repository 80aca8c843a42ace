//! Encodes one frame's surf as OpenEXR images, which lie on the rectangles of the shelter's maps.

use std::io::Cursor;

use anyhow::Result;
use deepswell::glam::UVec2;
use deepswell::{Chart, Site, Water};
use exr::prelude::{Encoding, Image, SpecificChannels, WritableImage};

use super::folder::{OutputFile, padded_frame, surf_name};

/// Pixels are this wide, unless an image would then have more cells along a side than the limit.
const PIXEL_M: f64 = 1.0;
const MAX_CELLS: f64 = 4096.0;

pub struct SurfImages {
    /// Where each image lies. A sea with no land has none.
    pub charts: Vec<Chart>,
    water: Option<Water>,
}

impl SurfImages {
    pub fn new(site: &Site) -> Self {
        let has_land = !site.land.heightfields.is_empty() || !site.land.structures.is_empty();
        let shelter = site.sea.settings().shelter.as_ref().filter(|_| has_land);
        let refined = |chart: Chart| {
            let cells = (chart.size_m / PIXEL_M).ceil().map(|cells| cells.min(MAX_CELLS));
            // A chart's columns run along z, and its rows along x.
            Chart::new(chart.middle_m, chart.size_m, UVec2::new(cells.y as u32, cells.x as u32) + 1)
        };
        let charts = shelter.iter().flat_map(|shelter| shelter.charts()).map(refined).collect();
        Self { charts, water: shelter.map(|_| Water::new(&site.sea)) }
    }

    pub fn files(&mut self, time_s: f64, frame: u32) -> Result<Vec<OutputFile>> {
        let Some(water) = &mut self.water else { return Ok(Vec::new()) };
        water.set_time(time_s)?;
        let file = |(index, &chart): (usize, &Chart)| {
            Ok(OutputFile { name: surf_name(index, &padded_frame(frame)), contents: encode(water, chart)? })
        };
        self.charts.iter().enumerate().map(file).collect()
    }
}

/// Most of an image is zero, so it is run-length encoded.
fn encode(water: &Water, chart: Chart) -> Result<Vec<u8>> {
    let samples = chart.positions_m().map(|position_m| water.surf(position_m));
    let pixels: Vec<(f32, f32, f32)> = samples.map(|surf| (surf.height_m as f32, surf.breaking as f32, 0.0)).collect();
    let (width, height) = (chart.nodes.x as usize, chart.nodes.y as usize);
    let channels = SpecificChannels::rgb(|pixel: exr::math::Vec2<usize>| pixels[pixel.y() * width + pixel.x()]);
    let mut file = Cursor::new(Vec::new());
    Image::from_encoded_channels((width, height), Encoding::FAST_LOSSLESS, channels).write().to_buffered(&mut file)?;
    Ok(file.into_inner())
}
