//! Laws of the drawn picture. None compares exact pixels.
#![cfg(all(feature = "render", feature = "backends"))]

mod common;

use common::{gpu, sea, sea_of};
use deepswell::glam::{DVec2, DVec3, Vec3Swizzles};
use deepswell::gpu::Ocean;
use deepswell::render::{Instance, Mesh, Quality, Renderer};
use deepswell::{BodyState, Camera, Sea, SeaSettings, Sky, Water, Waves, wgpu};

const SIDE: usize = 256;
const TIME_S: f64 = 7.0;

struct Studio {
    renderer: Renderer,
    ocean: Ocean,
    target: wgpu::TextureView,
}

impl Studio {
    fn new(sea: &Sea, quality: Quality) -> Self {
        let format = wgpu::TextureFormat::Rgba8UnormSrgb;
        let target = gpu().device.create_texture(&wgpu::TextureDescriptor {
            label: None,
            size: wgpu::Extent3d { width: SIDE as u32, height: SIDE as u32, depth_or_array_layers: 1 },
            mip_level_count: 1,
            sample_count: 1,
            dimension: wgpu::TextureDimension::D2,
            format,
            usage: wgpu::TextureUsages::RENDER_ATTACHMENT | wgpu::TextureUsages::COPY_SRC,
            view_formats: &[],
        });
        Self {
            renderer: Renderer::new(&gpu().device, &gpu().queue, format, quality),
            ocean: Ocean::new(&gpu().device, &gpu().queue, sea, quality.ocean_settings()).unwrap(),
            target: target.create_view(&wgpu::TextureViewDescriptor::default()),
        }
    }

    fn shoot(&mut self, camera: &Camera, instances: &[Instance]) -> deepswell::Result<Vec<[u8; 4]>> {
        gpu().run(|encoder| {
            self.ocean.update(encoder, TIME_S, camera.position_m.xz())?;
            self.renderer.draw(encoder, &self.target, &self.ocean, camera, instances)
        })??;
        Ok(bytemuck::pod_collect_to_vec(&gpu().read_texture(self.target.texture(), 0)?))
    }
}

fn brightness(pixels: &[[u8; 4]]) -> f64 {
    pixels.iter().map(|pixel| f64::from(pixel[1])).sum::<f64>() / pixels.len() as f64
}

#[test]
fn the_sea_has_no_holes_from_any_height_near_or_far_from_the_origin() {
    // With no wind there is no foam, and so anything bright below the horizon is sky through a crack.
    let swell = sea(&SeaSettings::calm().with_swell(Waves::height(4.0, 9.0)));
    for quality in [Quality::Low, Quality::Medium] {
        let mut studio = Studio::new(&swell, quality);
        for position_m in [DVec3::new(0.0, 5.0, 0.0), DVec3::new(5e6 + 0.3, 40.0, -3e6), DVec3::new(511.0, 900.0, 77.0)]
        {
            let camera = Camera::new(position_m, position_m + DVec3::new(-0.2, -1.3, -1.0));
            let pixels = studio.shoot(&camera, &[]).unwrap();
            let odd = pixels.iter().filter(|[_, green, blue, _]| *green > 175 || *blue < 20).count();
            assert_eq!(odd, 0, "{quality:?} from {position_m}");
        }
    }
}

#[test]
fn the_sea_reaches_the_horizon_and_mirrors_more_as_it_nears_it() {
    let mut studio = Studio::new(&sea(&SeaSettings::calm()), Quality::Low);
    let mut sky = Sky::default();
    sky.clouds = 1.0;
    studio.renderer.set_sky(sky).unwrap();
    let pixels = studio.shoot(&Camera::new(DVec3::Y * 3.0, DVec3::new(-9.0, 3.0, 0.0)), &[]).unwrap();
    let rows: Vec<f64> = pixels.chunks(SIDE).map(brightness).collect();
    let below = [2, 20, 60, 120].map(|row| rows[SIDE / 2 + row]);
    assert!(below.is_sorted_by(|a, b| a > b) && below[0] < rows[SIDE / 2 - 2], "{below:?}");
}

#[test]
fn the_drawn_water_meets_a_post_at_the_height_that_physics_gives() {
    let sea = sea_of(Waves::regular(3.0, 7.0).coming_from(0.4));
    let (mut studio, mut water) = (Studio::new(&sea, Quality::High), Water::new(&sea));
    water.set_time(TIME_S).unwrap();
    let post = studio.renderer.add_mesh(&Mesh::wooden_crate());
    for at_m in [DVec2::ZERO, DVec2::new(17.0, 4.0), DVec2::new(5e6 + 40.0, -2e6)] {
        // The camera aims at the waterline, so the post should end at the middle row. A pixel is 4 mm.
        let waterline_m = DVec3::new(at_m.x, water.height(at_m), at_m.y);
        let mut camera = Camera::new(waterline_m + DVec3::new(0.0, 2.0, 5.0), waterline_m);
        camera.field_of_view_rad = 10_f64.to_radians();
        let instance = Instance::new(post, BodyState::at(waterline_m + DVec3::Y * 0.3), DVec3::new(0.2, 3.0, 0.001));
        let [with, without] = [&[instance][..], &[]].map(|instances| studio.shoot(&camera, instances).unwrap());
        let last_row = (0..SIDE).rfind(|row| with[row * SIDE + SIDE / 2] != without[row * SIDE + SIDE / 2]).unwrap();
        assert!(last_row.abs_diff(SIDE / 2) <= 2, "at {at_m} the post ends at row {last_row}");
    }
}

#[test]
fn a_bad_camera_sky_or_mesh_is_refused() {
    let calm = sea(&SeaSettings::calm());
    let (mut studio, mut other) = (Studio::new(&calm, Quality::Low), Studio::new(&calm, Quality::Low));
    assert!(studio.shoot(&Camera::new(DVec3::NAN, DVec3::ZERO), &[]).is_err());
    let foreign = Instance::new(other.renderer.add_mesh(&Mesh::barrel()), BodyState::default(), DVec3::ONE);
    assert!(studio.shoot(&Camera::default(), &[foreign]).is_err());
    let mut sky = Sky::default();
    sky.clouds = f64::NAN;
    assert!(studio.renderer.set_sky(sky).is_err());
}
