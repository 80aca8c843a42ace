//! One picture, with no window.

use std::path::Path;

use anyhow::Result;
use deepswell::glam::UVec2;
use deepswell::{Scene, Sea, wgpu};

use super::Arguments;
use super::stage::{Look, Pass, Stage};
use crate::flags::Flags;

const FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Rgba8UnormSrgb;
/// Bodies are launched at time zero, or this long (s) before a picture that is later than that.
const LONGEST_FLOAT_S: f64 = 60.0;
/// Foam has a memory, so it is run up to the picture in this many steps of this length (s).
const FOAM_STEPS: u32 = 40;
const FOAM_STEP_S: f64 = 0.125;

pub fn save(path: &Path, scene: (Scene, Sea), arguments: &Arguments, flags: &Flags) -> Result<()> {
    let (time_s, size) = (arguments.time.unwrap_or(10.0), arguments.resolution());
    let gpu = crate::graphics::open_headless(flags)?;
    let look = Look { format: FORMAT, quality: arguments.quality().unwrap_or_default(), size: flags.size };
    let launch_s = if (0.0..=LONGEST_FLOAT_S).contains(&time_s) { 0.0 } else { time_s - LONGEST_FLOAT_S };
    let mut stage = Stage::new(&gpu, scene, launch_s, &look)?;
    stage.advance_to(time_s)?;

    let target = target(&gpu.device, size, FORMAT, wgpu::TextureUsages::COPY_SRC);
    for steps_left in (0..=FOAM_STEPS).rev() {
        stage.time_s = time_s - f64::from(steps_left) * FOAM_STEP_S;
        let passes = if steps_left == 0 { &Pass::ALL[..] } else { &[Pass::Waves, Pass::Foam] };
        gpu.run(|encoder| passes.iter().try_for_each(|&pass| stage.record(pass, encoder, &target)))??;
    }

    let pixels = gpu.read_texture(target.texture(), 0)?;
    let mut file = Vec::new();
    let mut encoder = png::Encoder::new(&mut file, size.x, size.y);
    encoder.set_color(png::ColorType::Rgb);
    let mut writer = encoder.write_header()?;
    writer.write_image_data(&pixels.chunks(4).flat_map(|rgba| &rgba[..3]).copied().collect::<Vec<_>>())?;
    writer.finish()?;
    crate::output::save(path, &file)?;
    crate::output::note(&format!("Wrote {}", path.display()));
    Ok(())
}

/// A texture to draw on, with one more use.
pub fn target(
    device: &wgpu::Device,
    size: UVec2,
    format: wgpu::TextureFormat,
    usage: wgpu::TextureUsages,
) -> wgpu::TextureView {
    let descriptor = wgpu::TextureDescriptor {
        label: Some("target"),
        size: wgpu::Extent3d { width: size.x, height: size.y, depth_or_array_layers: 1 },
        mip_level_count: 1,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format,
        usage: wgpu::TextureUsages::RENDER_ATTACHMENT | usage,
        view_formats: &[],
    };
    device.create_texture(&descriptor).create_view(&wgpu::TextureViewDescriptor::default())
}
