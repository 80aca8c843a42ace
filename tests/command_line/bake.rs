//! `deepswell bake`: its maps add up to the sea, loop with no seam, and survive a failure.

use deepswell::glam::{DVec2, DVec4, UVec2, Vec4, Vec4Swizzles};
use image::Rgba32FImage;
use serde_json::Value;

use super::sampled_heights_m;
use crate::common::shell::Shell;
use crate::common::{rms, scatter};

/// One frame of a bake in `maps/`, read as another program would read it: by the instructions in `ocean.json` alone.
struct BakedFrame {
    cascades: Vec<BakedCascade>,
    shelter: Option<ChartedImage>,
    surf: Option<ChartedImage>,
}

struct BakedCascade {
    displacement_m: Rgba32FImage,
    length_m: f64,
    rotation_rad: f64,
    shelter_channel: usize,
}

struct ChartedImage {
    pixels: Rgba32FImage,
    middle_m: DVec2,
    size_m: DVec2,
}

impl BakedFrame {
    fn open(shell: &Shell, frame: &str) -> Self {
        let description: Value = serde_json::from_slice(&shell.read("maps/ocean.json")).unwrap();
        let open_image = |name: &Value| {
            let name = name.as_str().unwrap().replace("{frame}", frame);
            image::open(shell.path("maps").join(name)).unwrap().into_rgba32f()
        };
        let pair = |value: &Value| DVec2::new(value[0].as_f64().unwrap(), value[1].as_f64().unwrap());

        let cascades = description["cascades"].as_array().unwrap().iter().map(|cascade| BakedCascade {
            displacement_m: open_image(&cascade["displacement"]),
            length_m: cascade["length_m"].as_f64().unwrap(),
            rotation_rad: cascade["rotation_deg"].as_f64().unwrap().to_radians(),
            shelter_channel: "RGBA".find(cascade["shelter_channel"].as_str().unwrap()).unwrap(),
        });
        let charted = |map: &Value| {
            let map = map.as_object()?;
            let (middle_m, size_m) = (pair(&map["position_xz_m"]), pair(&map["size_xz_m"]));
            Some(ChartedImage { pixels: open_image(&map["image"]), middle_m, size_m })
        };
        let (shelter, surf) = (charted(&description["shelter"]), charted(&description["surf"]["maps"][0]));
        Self { cascades: cascades.collect(), shelter, surf }
    }

    /// Finds the water that is displaced to this position, by ten fixed-point steps, and gives its height.
    fn height_m(&self, position_m: DVec2) -> f64 {
        let weights = self.shelter.as_ref().map_or(DVec4::ONE, |shelter| shelter.value_at(position_m));
        let displacement_m = |source_m: DVec2| -> DVec4 {
            self.cascades.iter().map(|cascade| weights[cascade.shelter_channel] * cascade.sample_m(source_m)).sum()
        };
        let mut source_m = position_m;
        for _ in 0..10 {
            source_m = position_m - displacement_m(source_m).xz();
        }
        displacement_m(source_m).y + self.surf.as_ref().map_or(0.0, |surf| surf.value_at(position_m).x)
    }
}

impl BakedCascade {
    fn sample_m(&self, source_m: DVec2) -> DVec4 {
        let uv = DVec2::from_angle(-self.rotation_rad).rotate(source_m) / self.length_m;
        bilinear(&self.displacement_m, uv * f64::from(self.displacement_m.width()) - 0.5)
    }
}

impl ChartedImage {
    fn value_at(&self, position_m: DVec2) -> DVec4 {
        // The image is north up, so its columns run along +Z and its rows along −X.
        let uv = 0.5 - ((position_m - self.middle_m) / self.size_m).perp();
        let last_pixel = (UVec2::from(self.pixels.dimensions()) - 1).as_dvec2();
        bilinear(&self.pixels, uv * last_pixel)
    }
}

/// Samples an image that repeats, at a position in pixels.
fn bilinear(image: &Rgba32FImage, position_px: DVec2) -> DVec4 {
    let size_px = UVec2::from(image.dimensions()).as_dvec2();
    let mut sum = DVec4::ZERO;
    for corner in [DVec2::ZERO, DVec2::X, DVec2::Y, DVec2::ONE] {
        let pixel = (position_px.floor() + corner).rem_euclid(size_px).as_uvec2();
        let weight = (1.0 - (position_px.fract_gl() - corner).abs()).element_product();
        sum += Vec4::from(image[(pixel.x, pixel.y)].0).as_dvec4() * weight;
    }
    sum
}

#[test]
fn baked_maps_add_up_to_the_heights_on_the_cpu() {
    let positions_m = scatter(1000, DVec2::ZERO, 900.0);
    for flags in ["--hs 12 --tp 14 --from 40", "--scene island", "--loop 20"] {
        let shell = Shell::new();
        shell.succeeds(&format!("bake --out maps --frames 2 --fps 4 {flags}"));
        let frame = BakedFrame::open(&shell, "0001");
        let expected_m = sampled_heights_m(&shell, flags, &positions_m, 0.25);

        let errors_m =
            positions_m.iter().zip(expected_m).map(|(&position_m, height_m)| frame.height_m(position_m) - height_m);
        let rms_error_m = rms(errors_m);
        println!("{flags}: {:.2} cm RMS", 100.0 * rms_error_m);
        assert!(rms_error_m < 0.02);
    }
}

#[test]
fn a_looped_bake_repeats_its_first_frame_after_one_loop() {
    let shell = Shell::new();
    shell.succeeds("bake --out maps --loop 8 --frames 5 --fps 0.5 --wind 15 --size 128");
    for name in ["displacement_0", "displacement_2", "normal_1", "foam_1"] {
        let open = |frame: u32| image::open(shell.path(&format!("maps/{name}.{frame:04}.exr"))).unwrap().into_rgb32f();
        let first = open(0);
        let [after_one_frame, after_one_loop] = [1, 4]
            .map(|frame| rms(first.iter().zip(open(frame).iter()).map(|(before, after)| f64::from(before - after))));
        assert!(after_one_loop < 1e-3 * after_one_frame, "{name}: {after_one_loop} and {after_one_frame}");
    }
}

#[test]
fn a_failed_bake_leaves_only_whole_frames() {
    // A folder is in the way of one file of the second frame.
    let shell = Shell::new();
    std::fs::create_dir_all(shell.path("maps/foam_2.0001.exr")).unwrap();
    shell.fails_with_each("bake --out maps --frames 3 --size 128", &["cannot write frame 1"]);

    let names = std::fs::read_dir(shell.path("maps")).unwrap().map(|entry| entry.unwrap().file_name());
    let mut besides_first_frame: Vec<_> = names.filter(|name| !name.to_string_lossy().ends_with(".0000.exr")).collect();
    besides_first_frame.sort();
    assert_eq!(besides_first_frame, ["foam_2.0001.exr", "ocean.json"]);
    let description: Value = serde_json::from_slice(&shell.read("maps/ocean.json")).unwrap();
    assert_eq!(description["frames"], 1);
}

#[test]
fn a_loop_that_cannot_be_baked_is_refused() {
    let shell = Shell::new();
    shell.fails("bake --out maps --loop 1.01 --fps 30", "whole number");
    shell.fails("bake --out maps --scene squall --loop 9", "cannot loop");
}
