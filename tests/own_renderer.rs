//! Our sea in a host's own pass.

use deepswell::glam::camera::rh::proj::directx;
use deepswell::glam::{DVec2, DVec3, UVec2, Vec3Swizzles};
use deepswell::gpu::Ocean;
use deepswell::render::{DepthDirection, Quality, Renderer, Targets};
use deepswell::{Camera, Sea, SeaSettings, Waves, wgpu};
use wgpu::TextureFormat::{Bgra8Unorm, Depth16Unorm, Depth24PlusStencil8, Depth32Float, Rgba8UnormSrgb};

use crate::common::studio::{SIDE, Studio, apart, camera, ray, target};
use crate::common::{gpu, sea, sea_of};

const RED: [u8; 4] = [255, 0, 0, 255];

/// A host whose whole world is a red wall across the view. It has its own projection.
struct Host {
    renderer: Renderer,
    targets: Targets,
    picture: wgpu::TextureView,
}

impl Host {
    fn new(targets: Targets) -> Self {
        let renderer = Renderer::hosted(&gpu().device, &gpu().queue, targets, Quality::Medium).unwrap();
        Self { renderer, targets, picture: target(targets.colour, SIDE as u32, SIDE as u32) }
    }

    fn record(&mut self, encoder: &mut wgpu::CommandEncoder, ocean: &Ocean, camera: &Camera, wall_m: Option<f32>) {
        let Targets { colour, depth, direction, samples, .. } = self.targets;
        let [multisampled, depth] = [colour, depth].map(|format| {
            let (size, usage) = (self.picture.texture().size(), wgpu::TextureUsages::RENDER_ATTACHMENT);
            let descriptor = wgpu::TextureDescriptor {
                label: None,
                size,
                mip_level_count: 1,
                sample_count: samples,
                dimension: wgpu::TextureDimension::D2,
                format,
                usage,
                view_formats: &[],
            };
            gpu().device.create_texture(&descriptor).create_view(&Default::default())
        });
        let wall = wall_m.map_or(direction.farthest(), |wall_m| {
            let (near_m, far_m) = (camera.near_m as f32, camera.far_m as f32);
            let (start_m, end_m) = if direction == DepthDirection::Forward { (near_m, far_m) } else { (far_m, near_m) };
            directx::perspective(1.0, 1.0, start_m, end_m).project_point3([0.0, 0.0, -wall_m].into()).z
        });
        self.renderer.prepare_hosted(encoder, UVec2::splat(SIDE as u32), ocean, camera, &[]).unwrap();
        let (view, resolve_target) =
            if samples > 1 { (&multisampled, Some(&self.picture)) } else { (&self.picture, None) };
        let ops = wgpu::Operations { load: wgpu::LoadOp::Clear(wgpu::Color::RED), ..Default::default() };
        let depth_ops = Some(wgpu::Operations { load: wgpu::LoadOp::Clear(wall), ..Default::default() });
        let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            color_attachments: &[Some(wgpu::RenderPassColorAttachment {
                view,
                depth_slice: None,
                resolve_target,
                ops,
            })],
            depth_stencil_attachment: Some(wgpu::RenderPassDepthStencilAttachment {
                view: &depth,
                depth_ops,
                stencil_ops: None,
            }),
            ..Default::default()
        });
        self.renderer.draw_hosted(&mut pass, ocean);
    }

    fn pixels(&self) -> Vec<[u8; 4]> {
        bytemuck::pod_collect_to_vec(&gpu().read_texture(self.picture.texture(), 0).unwrap())
    }
}

fn ocean(sea: &Sea, camera: &Camera) -> Ocean {
    let mut ocean = Ocean::new(&gpu().device, &gpu().queue, sea, Quality::Medium.ocean_settings()).unwrap();
    gpu().run(|encoder| ocean.update(encoder, 7.0, camera.position_m.xz())).unwrap().unwrap();
    ocean
}

#[test]
fn the_sea_hides_a_host_s_wall_just_where_it_is_nearer_and_reaches_past_the_far_plane() {
    let mut camera = camera(DVec3::Y * 8.0, DVec3::new(1.0, -0.2, 0.3), 50.0);
    (camera.up, camera.near_m, camera.far_m) = (DVec3::new(0.0, 1.0, 0.4), 0.5, 60.0);
    let ocean = ocean(&sea(&SeaSettings::calm()), &camera);
    for (depth, direction, samples) in
        [(Depth24PlusStencil8, DepthDirection::Forward, 4), (Depth32Float, DepthDirection::Reversed, 1)]
    {
        let mut host = Host::new(
            Targets::new(Rgba8UnormSrgb, depth).with_direction(direction).with_samples(samples).with_sky(false),
        );
        for wall_m in [Some(30.0), None] {
            gpu().run(|encoder| host.record(encoder, &ocean, &camera, wall_m)).unwrap();
            let (pixels, reach_m) = (host.pixels(), wall_m.map_or(f64::INFINITY, f64::from));
            // By how much the ray has passed the surface at the wall, for each metre of its length.
            let sinking = |pixel| -ray(&camera, pixel, 0.5 * DVec2::ONE).y - 8.0 / reach_m;
            let clear = (0..SIDE * SIDE).filter(|&index| sinking(index).abs() > 0.005);
            assert_eq!(
                clear.filter(|&index| (sinking(index) < 0.0) != (pixels[index] == RED)).count(),
                0,
                "{direction:?} {wall_m:?}"
            );
            let blended = pixels
                .iter()
                .filter(|pixel| (170..250).contains(&pixel[0]) && pixel[0] > pixel[2].saturating_add(30))
                .count();
            assert_eq!(blended > 20, samples > 1, "{blended}");
        }
    }
}

#[test]
fn two_oceans_and_three_cameras_in_one_submission_give_the_pictures_that_each_gives_alone() {
    let seas = [sea_of(Waves::height(1.0, 5.0)), sea_of(Waves::height(3.0, 9.0))];
    let [low, high] = [3.0, 30.0].map(|height_m| camera(DVec3::Y * height_m, DVec3::new(1.0, -0.2, 0.0), 50.0));
    let (oceans, shots) = (seas.each_ref().map(|sea| ocean(sea, &low)), [(0, low), (0, high), (1, low)]);
    let targets = Targets::new(Rgba8UnormSrgb, Depth32Float).with_direction(DepthDirection::Forward).with_samples(4);
    let mut hosts = shots.map(|_| Host::new(targets));
    let record = |encoder: &mut _| {
        for (host, (sea, camera)) in hosts.iter_mut().zip(shots) {
            host.record(encoder, &oceans[sea], &camera, None);
        }
    };
    gpu().run(record).unwrap();

    let mut studio = Studio::new(&seas[0], Quality::Medium);
    for (index, (sea, camera)) in shots.into_iter().enumerate() {
        studio.set_sea(&seas[sea]);
        let alone = studio.shoot(&camera, &[]).unwrap();
        let gaps = hosts.each_ref().map(|host| apart(&host.pixels(), &alone));
        assert!((0..3).all(|other| if other == index { gaps[other] < 1.0 } else { gaps[other] > 5.0 }), "{gaps:?}");
    }
}

#[test]
fn targets_that_cannot_be_used_get_a_message() {
    let usual = Targets::new(Rgba8UnormSrgb, Depth32Float);
    for (targets, words) in [
        (Targets::new(Bgra8Unorm, Depth32Float), "colour format"),
        (Targets::new(Rgba8UnormSrgb, Depth16Unorm), "depth format"),
        (usual.with_samples(3), "samples"),
    ] {
        let error = Renderer::hosted(&gpu().device, &gpu().queue, targets, Quality::Low).unwrap_err();
        assert!(error.to_string().contains(words), "{error}");
    }
}

fn attachment(format: wgpu::TextureFormat) -> wgpu::TextureView {
    let descriptor = wgpu::TextureDescriptor {
        label: None,
        size: wgpu::Extent3d { width: SIDE as u32, height: SIDE as u32, depth_or_array_layers: 1 },
        mip_level_count: 1,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format,
        usage: wgpu::TextureUsages::RENDER_ATTACHMENT
            | wgpu::TextureUsages::TEXTURE_BINDING
            | wgpu::TextureUsages::COPY_SRC,
        view_formats: &[],
    };
    gpu().device.create_texture(&descriptor).create_view(&Default::default())
}

/// Begins a pass that clears its colour to red, and its depth if one is given.
fn begin<'a>(
    encoder: &'a mut wgpu::CommandEncoder,
    [view, depth]: [&wgpu::TextureView; 2],
    clear_depth: Option<f32>,
) -> wgpu::RenderPass<'a> {
    let ops = wgpu::Operations { load: wgpu::LoadOp::Clear(wgpu::Color::RED), ..Default::default() };
    let depth_ops = Some(wgpu::Operations {
        load: clear_depth.map_or(wgpu::LoadOp::Load, wgpu::LoadOp::Clear),
        ..Default::default()
    });
    encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
        color_attachments: &[Some(wgpu::RenderPassColorAttachment {
            view,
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

#[test]
fn a_host_s_wall_is_mirrored_in_the_sea_and_shows_through_it() {
    let mut renderer =
        Renderer::hosted(&gpu().device, &gpu().queue, Targets::new(Rgba8UnormSrgb, Depth32Float), Quality::Low)
            .unwrap();
    let [colour, depth] = [Rgba8UnormSrgb, Depth32Float].map(attachment);
    let camera = camera(DVec3::Y * 1.5, DVec3::X, 60.0);
    let ocean = ocean(&sea(&SeaSettings::calm()), &camera);
    // The wall is 5 m away, and so meets the water at row 194.
    let [without, with] = [None, Some([colour.texture(), depth.texture()])].map(|backdrop| {
        renderer.set_backdrop(backdrop).unwrap();
        let frame = |encoder: &mut wgpu::CommandEncoder| {
            drop(begin(encoder, [&colour, &depth], Some(0.1 / 5.0)));
            renderer.prepare_hosted(encoder, UVec2::splat(SIDE as u32), &ocean, &camera, &[]).unwrap();
            renderer.draw_hosted(&mut begin(encoder, [&colour, &depth], None), &ocean);
        };
        gpu().run(frame).unwrap();
        let pixels: Vec<[u8; 4]> = bytemuck::pod_collect_to_vec(&gpu().read_texture(colour.texture(), 0).unwrap());
        pixels[202 * SIDE + SIDE / 2]
    });
    assert!(without[0] < without[2] && with[0] > with[2].saturating_mul(2), "{without:?} {with:?}");
    assert!(renderer.set_backdrop(Some([depth.texture(), colour.texture()])).is_err());
}

#[test]
fn motion_vectors_follow_the_water_under_a_moving_off_centre_and_jittered_camera() {
    const STEP_S: f64 = 0.05;
    let targets = Targets::new(Rgba8UnormSrgb, Depth32Float).with_motion(true);
    let mut renderer = Renderer::hosted(&gpu().device, &gpu().queue, targets, Quality::Low).unwrap();
    let [colour, depth, motion] = [Rgba8UnormSrgb, Depth32Float, wgpu::TextureFormat::Rg16Float].map(attachment);
    let sea = sea_of(Waves::regular(1.5, 5.0));
    let mut before = camera(DVec3::Y * 12.0, DVec3::new(1.0, -1.2, 0.0), 40.0);
    before.shift = [0.3, -0.2].into();
    let mut now = before;
    (now.position_m.z, now.jitter) = (0.05, [0.01, 0.01].into());
    let mut ocean = ocean(&sea, &now);
    for (camera, time_s) in [(before, 7.0 - STEP_S), (now, 7.0)] {
        let frame = |encoder: &mut wgpu::CommandEncoder| {
            ocean.update(encoder, time_s, camera.position_m.xz()).unwrap();
            renderer.prepare_hosted(encoder, UVec2::splat(SIDE as u32), &ocean, &camera, &[]).unwrap();
            renderer.draw_hosted(&mut begin(encoder, [&colour, &depth], Some(0.0)), &ocean);
            renderer.draw_motion(&mut begin(encoder, [&motion, &depth], None), &ocean);
        };
        gpu().run(frame).unwrap();
    }
    let found: Vec<[u16; 2]> = bytemuck::pod_collect_to_vec(&gpu().read_texture(motion.texture(), 0).unwrap());

    let water = crate::common::water_at(&sea, 7.0);
    let (mut errors, mut sizes) = (Vec::new(), Vec::new());
    for pixel in (0..SIDE * SIDE).step_by(331) {
        let within = 0.5 + (now.shift + now.jitter) * DVec2::new(-0.5, 0.5) * SIDE as f64;
        let hit = water.cast_ray(deepswell::Ray::new(now.position_m, ray(&now, pixel, within))).unwrap();
        let uv = |camera: &Camera, point_m: DVec3| {
            camera.clip_from_relative(1.0).project_point3(point_m - camera.position_m).truncate()
                * DVec2::new(0.5, -0.5)
        };
        let expected = uv(&now, hit.position_m)
            - now.jitter * DVec2::new(0.5, -0.5)
            - uv(&before, hit.position_m - hit.water.velocity_m_s * STEP_S);
        errors.push(expected.distance(found[pixel].map(|bits| half::f16::from_bits(bits).to_f64()).into()));
        sizes.push(expected.length());
    }
    let error = crate::common::rms(errors) / crate::common::rms(sizes);
    println!("motion vectors are within {:.1}%", 100.0 * error);
    assert!(error < 0.1);
}
