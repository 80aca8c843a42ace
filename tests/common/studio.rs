//! Takes small square pictures, and reads back their radiance and their depth.

use deepswell::glam::{DVec2, DVec3, Vec3, Vec3Swizzles};
use deepswell::gpu::Ocean;
use deepswell::render::{Instance, Quality, Renderer};
use deepswell::{Camera, Result, Sea, Sky, wgpu};
use wgpu::TextureFormat;

use super::gpu;

pub const SIDE: usize = 256;

pub struct Studio {
    pub renderer: Renderer,
    pub ocean: Ocean,
    pub target: wgpu::TextureView,
    pub time_s: f64,
}

pub fn target(format: TextureFormat, width: u32, height: u32) -> wgpu::TextureView {
    target_on(&gpu().device, format, width, height)
}

pub fn target_on(device: &wgpu::Device, format: TextureFormat, width: u32, height: u32) -> wgpu::TextureView {
    let target = device.create_texture(&wgpu::TextureDescriptor {
        label: None,
        size: wgpu::Extent3d { width, height, depth_or_array_layers: 1 },
        mip_level_count: 1,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format,
        usage: wgpu::TextureUsages::RENDER_ATTACHMENT | wgpu::TextureUsages::COPY_SRC,
        view_formats: &[],
    });
    target.create_view(&wgpu::TextureViewDescriptor::default())
}

pub fn sky(elevation_deg: f64, clouds: f64) -> Sky {
    let mut sky = Sky::default();
    (sky.sun_bearing_rad, sky.sun_elevation_rad, sky.clouds) = (0.0, elevation_deg.to_radians(), clouds);
    sky
}

pub fn camera(position_m: DVec3, toward: DVec3, field_of_view_deg: f64) -> Camera {
    let mut camera = Camera::new(position_m, position_m + toward);
    camera.field_of_view_rad = field_of_view_deg.to_radians();
    camera
}

/// The ray through a place within a pixel, as long as it takes to go 1 m along the camera's axis.
pub fn ray(camera: &Camera, pixel: usize, within: DVec2) -> DVec3 {
    let place = (DVec2::new((pixel % SIDE) as f64, (pixel / SIDE) as f64) + within) / SIDE as f64 * 2.0 - 1.0;
    camera.axes() * (place * DVec2::new(1.0, -1.0) * (0.5 * camera.field_of_view_rad).tan()).extend(1.0)
}

impl Studio {
    /// For finished pictures.
    pub fn new(sea: &Sea, quality: Quality) -> Self {
        Self::with_format(sea, quality, TextureFormat::Rgba8UnormSrgb)
    }

    /// For radiance.
    pub fn linear(sea: &Sea, quality: Quality, sky: Sky) -> Self {
        let mut studio = Self::with_format(sea, quality, TextureFormat::Rgba16Float);
        studio.renderer.set_sky(sky).unwrap();
        studio
    }

    fn with_format(sea: &Sea, quality: Quality, format: TextureFormat) -> Self {
        Self {
            renderer: Renderer::new(&gpu().device, &gpu().queue, format, quality).unwrap(),
            ocean: Ocean::new(&gpu().device, &gpu().queue, sea, quality.ocean_settings()).unwrap(),
            target: target(format, SIDE as u32, SIDE as u32),
            time_s: 7.0,
        }
    }

    pub fn set_sea(&mut self, sea: &Sea) {
        self.ocean = Ocean::new(&gpu().device, &gpu().queue, sea, self.ocean.settings()).unwrap();
    }

    fn bytes(&mut self, camera: &Camera, instances: &[Instance]) -> Result<Vec<u8>> {
        gpu().run(|encoder| {
            self.ocean.update(encoder, self.time_s, camera.position_m.xz())?;
            self.renderer.draw(encoder, &self.target, &self.ocean, camera, instances)
        })??;
        gpu().read_texture(self.target.texture(), 0)
    }

    pub fn shoot(&mut self, camera: &Camera, instances: &[Instance]) -> Result<Vec<[u8; 4]>> {
        Ok(bytemuck::pod_collect_to_vec(&self.bytes(camera, instances)?))
    }

    pub fn radiance(&mut self, camera: &Camera, instances: &[Instance]) -> Vec<Vec3> {
        let halves: Vec<[u16; 4]> = bytemuck::pod_collect_to_vec(&self.bytes(camera, instances).unwrap());
        halves
            .into_iter()
            .map(|texel| Vec3::from_slice(&texel.map(|bits| half::f16::from_bits(bits).to_f32())))
            .collect()
    }

    /// The point of the world that each pixel's first sample shows. The sky is at infinity.
    pub fn points_m(&mut self, camera: &Camera, instances: &[Instance]) -> Vec<DVec3> {
        const SOURCE: &str = "
            @group(0) @binding(0) var depth: DEPTH;
            @group(0) @binding(1) var<storage, read_write> found: array<f32>;
            @compute @workgroup_size(8, 8)
            fn main(@builtin(global_invocation_id) at: vec3u) {
                found[at.y * SIDE + at.x] = textureLoad(depth, at.xy, 0);
            }";
        self.bytes(camera, instances).unwrap();
        let device = &gpu().device;
        let (depth, first_sample) = match self.renderer.depth().texture().sample_count() {
            1 => ("texture_depth_2d", DVec2::splat(0.5)),
            _ => ("texture_depth_multisampled_2d", DVec2::new(0.375, 0.125)),
        };
        let module = &device.create_shader_module(wgpu::ShaderModuleDescriptor {
            label: None,
            source: wgpu::ShaderSource::Wgsl(SOURCE.replace("DEPTH", depth).replace("SIDE", &SIDE.to_string()).into()),
        });
        let descriptor = wgpu::ComputePipelineDescriptor {
            label: None,
            layout: None,
            module,
            entry_point: None,
            compilation_options: Default::default(),
            cache: None,
        };
        let pipeline = device.create_compute_pipeline(&descriptor);
        let usage = wgpu::BufferUsages::STORAGE | wgpu::BufferUsages::COPY_SRC;
        let found = device.create_buffer(&wgpu::BufferDescriptor {
            label: None,
            size: 4 * (SIDE * SIDE) as u64,
            usage,
            mapped_at_creation: false,
        });
        let resources =
            [(0, wgpu::BindingResource::TextureView(self.renderer.depth())), (1, found.as_entire_binding())];
        let entries = &resources.map(|(binding, resource)| wgpu::BindGroupEntry { binding, resource });
        let group = device.create_bind_group(&wgpu::BindGroupDescriptor {
            label: None,
            layout: &pipeline.get_bind_group_layout(0),
            entries,
        });
        let read = |encoder: &mut wgpu::CommandEncoder| {
            let mut pass = encoder.begin_compute_pass(&Default::default());
            pass.set_pipeline(&pipeline);
            pass.set_bind_group(0, &group, &[]);
            pass.dispatch_workgroups(SIDE as u32 / 8, SIDE as u32 / 8, 1);
        };
        gpu().run(read).unwrap();

        let near_m = camera.clip_from_relative(1.0).w_axis.z;
        let depths: Vec<f32> = bytemuck::pod_collect_to_vec(&gpu().read_buffer(&found).unwrap());
        let point_m = |(pixel, depth)| camera.position_m + ray(camera, pixel, first_sample) * near_m / f64::from(depth);
        depths.into_iter().enumerate().map(point_m).collect()
    }
}

/// The RMS difference in two pictures' green.
pub fn apart(a: &[[u8; 4]], b: &[[u8; 4]]) -> f64 {
    super::rms(a.iter().zip(b).map(|(a, b)| f64::from(a[1]) - f64::from(b[1])))
}
