//! A host with its own device, pass, camera and shader draws our textures:
//! `cargo run --release --example own_renderer [FILE.png]`.

use deepswell::glam::{DVec3, IVec2, Mat4, Vec3, Vec3Swizzles};
use deepswell::gpu::{Ocean, OceanSettings};
use deepswell::wgpu::util::{BufferInitDescriptor, DeviceExt};
use deepswell::wgpu::{self, BufferUsages, TextureFormat, TextureUsages};
use deepswell::{Sea, SeaSettings, Waves};

const SIZE: wgpu::Extent3d = wgpu::Extent3d { width: 960, height: 540, depth_or_array_layers: 1 };
const COLOUR: TextureFormat = TextureFormat::Rgba8UnormSrgb;
const DEPTH: TextureFormat = TextureFormat::Depth32Float;
/// As in the shader.
const QUADS: u32 = 256;

fn pipeline(device: &wgpu::Device, view_layout: &wgpu::BindGroupLayout) -> wgpu::RenderPipeline {
    // Our functions and their bindings are group 1 of the host's shader.
    let source = wgpu::ShaderSource::Wgsl((Ocean::wgsl(1) + include_str!("own_renderer.wgsl")).into());
    let bind_group_layouts = &[Some(view_layout), Some(&Ocean::bind_group_layout(device))];

    let module = &device.create_shader_module(wgpu::ShaderModuleDescriptor { label: None, source });
    let layout =
        device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor { bind_group_layouts, ..Default::default() });
    let targets = &[Some(COLOUR.into())];
    device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
        label: None,
        layout: Some(&layout),
        vertex: wgpu::VertexState { module, entry_point: None, compilation_options: Default::default(), buffers: &[] },
        primitive: wgpu::PrimitiveState { topology: wgpu::PrimitiveTopology::TriangleStrip, ..Default::default() },
        depth_stencil: Some(wgpu::DepthStencilState {
            format: DEPTH,
            depth_write_enabled: Some(true),
            depth_compare: Some(wgpu::CompareFunction::Less),
            stencil: Default::default(),
            bias: Default::default(),
        }),
        multisample: Default::default(),
        fragment: Some(wgpu::FragmentState {
            module,
            entry_point: None,
            compilation_options: Default::default(),
            targets,
        }),
        multiview_mask: None,
        cache: None,
    })
}

/// The shader's `View`, for a camera that looks north and a little down.
fn view(device: &wgpu::Device, camera_m: DVec3) -> (wgpu::BindGroupLayout, wgpu::BindGroup) {
    use deepswell::glam::camera::rh::{proj::directx::perspective, view::look_to_mat4};
    let clip_from_relative: Mat4 =
        perspective(0.8, 16.0 / 9.0, 0.5, 1e4) * look_to_mat4(Vec3::ZERO, Vec3::new(1.0, -0.2, 0.0), Vec3::Y);
    let anchor: IVec2 = camera_m.xz().round().as_ivec2();
    let from_anchor_m = (camera_m - DVec3::new(anchor.x.into(), 0.0, anchor.y.into())).as_vec3().extend(0.0);
    let floats = clip_from_relative.to_cols_array().into_iter().chain(from_anchor_m.to_array()).map(f32::to_ne_bytes);
    let contents = &Vec::from_iter(floats.chain([anchor.x, anchor.y, 0, 0].map(i32::to_ne_bytes)).flatten());
    let buffer =
        device.create_buffer_init(&BufferInitDescriptor { label: None, contents, usage: BufferUsages::UNIFORM });

    let ty = wgpu::BindingType::Buffer { ty: Default::default(), has_dynamic_offset: false, min_binding_size: None };
    let entries =
        &[wgpu::BindGroupLayoutEntry { binding: 0, visibility: wgpu::ShaderStages::VERTEX_FRAGMENT, ty, count: None }];
    let layout = device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor { label: None, entries });
    let entries = &[wgpu::BindGroupEntry { binding: 0, resource: buffer.as_entire_binding() }];
    let group = device.create_bind_group(&wgpu::BindGroupDescriptor { label: None, layout: &layout, entries });
    (layout, group)
}

fn target(device: &wgpu::Device, format: TextureFormat) -> wgpu::TextureView {
    let texture = device.create_texture(&wgpu::TextureDescriptor {
        label: None,
        size: SIZE,
        mip_level_count: 1,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format,
        usage: TextureUsages::RENDER_ATTACHMENT | TextureUsages::COPY_SRC,
        view_formats: &[],
    });
    texture.create_view(&Default::default())
}

fn begin<'a>(encoder: &'a mut wgpu::CommandEncoder, [colour, depth]: &[wgpu::TextureView; 2]) -> wgpu::RenderPass<'a> {
    let (sky, store) = (wgpu::Color { r: 0.35, g: 0.55, b: 0.85, a: 1.0 }, wgpu::StoreOp::Store);
    let ops = wgpu::Operations { load: wgpu::LoadOp::Clear(sky), store };
    let depth_ops = Some(wgpu::Operations { load: wgpu::LoadOp::Clear(1.0), store });
    encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
        color_attachments: &[Some(wgpu::RenderPassColorAttachment {
            view: colour,
            depth_slice: None,
            resolve_target: None,
            ops,
        })],
        depth_stencil_attachment: Some(wgpu::RenderPassDepthStencilAttachment {
            view: depth,
            depth_ops,
            stencil_ops: None,
        }),
        ..Default::default()
    })
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let instance = wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle());
    let adapter = pollster::block_on(instance.request_adapter(&Default::default()))?;
    let (device, queue) = pollster::block_on(adapter.request_device(&Default::default()))?;
    let camera_m = DVec3::new(5e6, 9.0, -3e6);
    let (view_layout, view) = view(&device, camera_m);
    let targets = [COLOUR, DEPTH].map(|format| target(&device, format));
    let pipeline = pipeline(&device, &view_layout);

    let sea = Sea::new(&SeaSettings::new(Waves::beaufort(6)?))?;
    let mut ocean = Ocean::new(&device, &queue, &sea, OceanSettings::default())?;
    // A few frames, for the foam to build.
    for frame in 0..12 {
        let mut encoder = device.create_command_encoder(&Default::default());
        ocean.update(&mut encoder, 0.25 * f64::from(frame), camera_m.xz())?;
        let mut pass = begin(&mut encoder, &targets);
        pass.set_pipeline(&pipeline);
        pass.set_bind_group(0, &view, &[]);
        pass.set_bind_group(1, ocean.bind_group(), &[]);
        pass.draw(0..2 * (QUADS + 1), 0..QUADS);
        drop(pass);
        queue.submit([encoder.finish()]);
    }
    save(&device, &queue, targets[0].texture(), &std::env::args().nth(1).unwrap_or_else(|| "ocean.png".to_owned()))
}

fn save(
    device: &wgpu::Device,
    queue: &wgpu::Queue,
    picture: &wgpu::Texture,
    path: &str,
) -> Result<(), Box<dyn std::error::Error>> {
    let (size, usage) = ((4 * SIZE.width * SIZE.height).into(), BufferUsages::COPY_DST | BufferUsages::MAP_READ);
    let buffer = &device.create_buffer(&wgpu::BufferDescriptor { label: None, size, usage, mapped_at_creation: false });
    let layout = wgpu::TexelCopyBufferLayout { bytes_per_row: Some(4 * SIZE.width), ..Default::default() };
    let mut encoder = device.create_command_encoder(&Default::default());
    encoder.copy_texture_to_buffer(picture.as_image_copy(), wgpu::TexelCopyBufferInfo { buffer, layout }, SIZE);
    encoder.map_buffer_on_submit(buffer, wgpu::MapMode::Read, .., drop);
    queue.submit([encoder.finish()]);
    device.poll(wgpu::PollType::wait_indefinitely())?;

    let mut png = png::Encoder::new(std::fs::File::create(path)?, SIZE.width, SIZE.height);
    png.set_color(png::ColorType::Rgba);
    png.write_header()?.write_image_data(&buffer.get_mapped_range(..)?)?;
    println!("wrote {path}");
    Ok(())
}
