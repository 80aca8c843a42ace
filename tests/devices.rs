//! A device that is small or lost gives an error, and never a panic.

use deepswell::glam::{DVec2, DVec3};
use deepswell::gpu::{Fft, FftKernel, FftSettings, Gpu, HeightReadback, Ocean, Readback};
use deepswell::render::{Instance, Mesh, Quality, Renderer};
use deepswell::{BodyState, Camera, ErrorKind, Land, Result, Waves, wgpu};

use crate::common::studio::target_on;
use crate::common::{gpu_with_limits, sea_of};

const FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Rgba8UnormSrgb;

fn new_ocean(gpu: &Gpu) -> Result<Ocean> {
    Ocean::new(&gpu.device, &gpu.queue, &sea_of(Waves::regular(1.0, 6.0)), Quality::Low.ocean_settings())
}

fn new_renderer(gpu: &Gpu) -> Result<Renderer> {
    Renderer::new(&gpu.device, &gpu.queue, FORMAT, Quality::Medium)
}

#[track_caller]
fn assert_lost<T>(result: Result<T>) {
    let error = result.err().expect("an error");
    assert!(error.kind() == ErrorKind::Gpu && error.to_string().contains("was lost"), "{error}");
}

#[test]
fn every_call_that_can_fail_says_so_once_the_device_is_lost() {
    // This device keeps wgpu's own error handler, as a host's may.
    let gpu = gpu_with_limits(wgpu::Limits::default());
    let (mut ocean, mut renderer) = (new_ocean(&gpu).unwrap(), new_renderer(&gpu).unwrap());
    let mut heights = HeightReadback::new(&gpu.device, &gpu.queue, 1).unwrap();
    let target = target_on(&gpu.device, FORMAT, 16, 16);
    let mut encoder = gpu.device.create_command_encoder(&wgpu::CommandEncoderDescriptor::default());
    let copy = Readback::of_texture(&gpu.device, &mut encoder, target.texture(), 0);
    gpu.queue.submit([encoder.finish()]);

    gpu.device.destroy();

    let mut encoder = gpu.device.create_command_encoder(&wgpu::CommandEncoderDescriptor::default());
    assert_lost(copy.receive());
    assert_lost(gpu.wait());
    assert_lost(gpu.run(|_| ()));
    assert_lost(gpu.read_texture(target.texture(), 0));
    assert_lost(ocean.update(&mut encoder, 1.0, DVec2::ZERO));
    assert_lost(renderer.draw(&mut encoder, &target, &ocean, &Camera::new(DVec3::Y, DVec3::X), &[]));
    assert_lost(renderer.set_land(&Land::default()));
    assert_lost(heights.request(&mut encoder, &ocean, &[DVec2::ZERO]));
    assert!(heights.receive().is_none());
    assert_lost(Fft::new(&gpu.device, FftSettings::new(64)));
    assert_lost(HeightReadback::new(&gpu.device, &gpu.queue, 1));
    assert_lost(new_ocean(&gpu));
    assert_lost(new_renderer(&gpu));

    // These cannot fail, and leave the error to the next frame.
    ocean.set_sea(&sea_of(Waves::regular(2.0, 8.0)));
    renderer.add_mesh(&Mesh::brig());
    renderer.set_panorama(None);
    assert_lost(ocean.update(&mut encoder, 2.0, DVec2::ZERO));
    assert_lost(renderer.draw(&mut encoder, &target, &ocean, &Camera::new(DVec3::Y, DVec3::X), &[]));
}

#[test]
#[ignore = "scripts/test-drivers runs it on a driver that loses the device"]
fn a_loss_in_the_driver_is_an_error() {
    let gpu = Gpu::open().unwrap();
    let mut ocean = new_ocean(&gpu).unwrap();
    let mut frames = (0..100).map(|frame| gpu.run(|encoder| ocean.update(encoder, frame.into(), DVec2::ZERO))?);
    assert_lost(frames.find(Result::is_err).expect("a loss within a hundred frames"));
    assert_lost(gpu.wait());
}

/// Starts from far too little, and raises each limit that an error names to what it asks for.
fn least_limits(try_on: impl Fn(&Gpu) -> Result<()>) -> wgpu::Limits {
    let mut limits = wgpu::Limits::default();
    macro_rules! negotiate {
        ($($name:ident),+) => {{
            $(limits.$name = 1;)+
            // wgpu compiles kernels of its own when it opens a device, which need these.
            limits.max_compute_invocations_per_workgroup = 64;
            limits.max_compute_workgroup_size_x = 64;
            limits.max_storage_buffers_per_shader_stage = 3;
            while let Err(error) = try_on(&gpu_with_limits(limits.clone())) {
                let (message, before) = (error.to_string(), limits.clone());
                assert!(error.kind() == ErrorKind::Gpu && message.contains("adapter"), "{message}");
                $(if let Some((_, rest)) = message.split_once(concat!(stringify!($name), " of ")) {
                    limits.$name = rest.split([' ', ',']).next().unwrap().parse().unwrap();
                })+
                assert_ne!(limits, before, "{message}");
            }
        }};
    }
    negotiate!(
        max_texture_dimension_2d,
        max_texture_dimension_3d,
        max_texture_array_layers,
        max_sampled_textures_per_shader_stage,
        max_samplers_per_shader_stage,
        max_storage_buffers_per_shader_stage,
        max_storage_textures_per_shader_stage,
        max_uniform_buffers_per_shader_stage,
        max_vertex_attributes,
        max_vertex_buffers,
        max_inter_stage_shader_variables,
        max_compute_workgroup_storage_size,
        max_compute_invocations_per_workgroup,
        max_compute_workgroup_size_x,
        max_compute_workgroup_size_y,
        max_compute_workgroup_size_z
    );
    limits
}

#[test]
fn a_small_device_is_told_which_limits_it_lacks_and_those_are_enough() {
    let transform = |gpu: &Gpu| {
        for kernel in [FftKernel::FusedRadix4, FftKernel::FusedRadix16, FftKernel::Butterfly] {
            Fft::new(&gpu.device, FftSettings::new(512).with_kernel(kernel))?;
        }
        Ok(())
    };
    let update = |gpu: &Gpu| {
        let mut ocean = new_ocean(gpu)?;
        HeightReadback::new(&gpu.device, &gpu.queue, 1)?;
        gpu.run(|encoder| ocean.update(encoder, 1.0, DVec2::ZERO))?
    };
    let draw = |gpu: &Gpu| {
        let (mut renderer, ocean) = (new_renderer(gpu)?, new_ocean(gpu)?);
        renderer.set_land(&Land::island())?;
        let ship = Instance::new(renderer.add_mesh(&Mesh::brig()), BodyState::at(DVec3::X * 30.0), DVec3::ONE);
        let (target, camera) = (target_on(&gpu.device, FORMAT, 16, 16), Camera::new(DVec3::Y, DVec3::X));
        gpu.run(|encoder| renderer.draw(encoder, &target, &ocean, &camera, &[ship]))?
    };
    for limits in [least_limits(transform), least_limits(update), least_limits(draw)] {
        assert!(limits.check_limits(&wgpu::Limits::default()), "{limits:?}");
    }
}
