//! One picture, with no window.

use std::path::Path;

use anyhow::Result;
use deepswell::glam::UVec2;
use deepswell::gpu::Gpu;
use deepswell::render::Pass::{Spray, Wakes};
use deepswell::{Scene, wgpu};

use super::Arguments;
use super::stage::Stage;
use crate::display::picture::{Look, Pass};
use crate::flags::Flags;

const FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Rgba8UnormSrgb;
/// Bodies are launched at time zero, or this long (s) before a picture that is later than that.
const LONGEST_FLOAT_S: f64 = 60.0;
/// Wakes, foam and spray have memories. They are run up to the picture for this long (s), in steps of this length (s).
const WAKE_RUN: (f64, f64) = (24.0, 0.2);
const FOAM_RUN_S: f64 = 6.0;
const SPRAY_RUN: (f64, f64) = (1.0, 1.0 / 24.0);

/// A stage at the picture's time, with all that has gone before on its sea, and the target that it has been drawn on.
pub fn staged(gpu: &Gpu, scene: Scene, arguments: &Arguments, flags: &Flags) -> Result<(Stage, wgpu::TextureView)> {
    let (time_s, size) = (arguments.time.unwrap_or(10.0), arguments.display.resolution());
    let quality = arguments.display.quality().unwrap_or_default();
    let launch_s = if (0.0..=LONGEST_FLOAT_S).contains(&time_s) { 0.0 } else { time_s - LONGEST_FLOAT_S };
    let mut stage = Stage::new(gpu, scene, launch_s, &Look { format: FORMAT, quality, size: flags.size })?;
    let target = target(&gpu.device, size, FORMAT, wgpu::TextureUsages::COPY_SRC);
    let is_under_way = stage
        .scene
        .ships
        .iter()
        .any(|it| it.berth.speed_m_s != 0.0 || it.controls.throttle != 0.0 || it.controls.sail > 0.0);
    let mut left_s = if is_under_way { WAKE_RUN.0 } else { FOAM_RUN_S };
    while left_s > 1e-6 {
        stage.advance_to(time_s - left_s)?;
        let remembering = [Pass::Waves, Pass::Foam, Pass::Prepare].into_iter().chain([Wakes, Spray].map(Pass::Render));
        let mut passes =
            remembering.filter(|&pass| left_s <= FOAM_RUN_S || ![Pass::Foam, Pass::Render(Spray)].contains(&pass));
        gpu.run(|encoder| passes.try_for_each(|pass| stage.record(pass, encoder, &target)))??;
        left_s -= if left_s > SPRAY_RUN.0 + 1e-6 { WAKE_RUN.1 } else { SPRAY_RUN.1 };
    }
    stage.advance_to(time_s)?;
    gpu.run(|encoder| Pass::all().try_for_each(|pass| stage.record(pass, encoder, &target)))??;
    Ok((stage, target))
}

pub fn save(path: &Path, scene: Scene, arguments: &Arguments, flags: &Flags) -> Result<()> {
    let (gpu, size) = (crate::graphics::open_headless(flags)?, arguments.display.resolution());
    let (_, target) = staged(&gpu, scene, arguments, flags)?;

    let pixels: Vec<u8> =
        gpu.read_texture(target.texture(), 0)?.chunks(4).flat_map(|rgba| &rgba[..3]).copied().collect();
    let mut file = std::io::Cursor::new(Vec::new());
    image::write_buffer_with_format(
        &mut file,
        &pixels,
        size.x,
        size.y,
        image::ColorType::Rgb8,
        image::ImageFormat::Png,
    )?;
    crate::output::save(path, file.get_ref())?;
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
