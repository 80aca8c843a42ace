//! The GPU's textures hold the same sea as the CPU's evaluators.

use deepswell::glam::{DVec2, Vec4};
use deepswell::gpu::{FftKernel, HeightReadback, Heights, Ocean, OceanMap, OceanSettings};
use deepswell::{Change, Depth, ExactWater, Sea, SeaSettings, Transition, Waves, wgpu};

use crate::common::{PLACES_AND_TIMES, PROMISED_SEAS, assert_close, assert_one_sea, gpu, rms, scatter, sea, sea_of};

const KERNELS: [FftKernel; 3] = [FftKernel::FusedRadix4, FftKernel::FusedRadix16, FftKernel::Butterfly];

pub fn ocean(sea: &Sea, settings: OceanSettings) -> Ocean {
    Ocean::new(&gpu().device, &gpu().queue, sea, settings).unwrap()
}

fn sized(size: u32) -> OceanSettings {
    OceanSettings::default().with_size(size)
}

/// Small enough to run for hundreds of frames on a software adapter.
fn small() -> OceanSettings {
    let mut settings = sized(128);
    settings.foam_size = 128;
    settings
}

pub fn read(ocean: &mut Ocean, time_s: f64, positions_m: &[DVec2]) -> Heights {
    let mut readback = HeightReadback::new(&gpu().device, &gpu().queue, positions_m.len()).unwrap();
    let recorded = gpu().run(|encoder| {
        ocean.update_waves(encoder, time_s)?;
        readback.request(encoder, ocean, positions_m)
    });
    assert!(recorded.unwrap().unwrap());
    eventually(|| readback.receive().cloned())
}

/// Another test's thread may be the one that delivers an answer, a moment after this one has stopped waiting.
fn eventually<T>(mut attempt: impl FnMut() -> Option<T>) -> T {
    for _ in 0..60_000 {
        if let Some(answer) = attempt() {
            return answer;
        }
        std::thread::sleep(std::time::Duration::from_millis(1));
    }
    panic!("no answer came");
}

fn texels(ocean: &Ocean, map: OceanMap, mip_level: u32) -> Vec<Vec4> {
    let halves: Vec<[u16; 4]> =
        bytemuck::pod_collect_to_vec(&gpu().read_texture(ocean.texture(map), mip_level).unwrap());
    halves.iter().map(|texel| Vec4::from(texel.map(|bits| half::f16::from_bits(bits).to_f32()))).collect()
}

fn foam(ocean: &Ocean) -> Vec<f64> {
    texels(ocean, OceanMap::Foam, 0).iter().map(|texel| texel.x.into()).collect()
}

fn mean(values: &[f64]) -> f64 {
    values.iter().sum::<f64>() / values.len() as f64
}

/// Runs from `start_s` for `seconds`.
fn run(ocean: &mut Ocean, start_s: f64, seconds: u32, rate_hz: u32, focus_m: DVec2) {
    for frame in 0..=seconds * rate_hz {
        let time_s = start_s + f64::from(frame) / f64::from(rate_hz);
        gpu()
            .run(|encoder| ocean.update_waves(encoder, time_s).and_then(|()| ocean.update_foam(encoder, focus_m)))
            .unwrap()
            .unwrap();
    }
}

#[test]
fn what_is_drawn_is_within_a_centimetre_of_the_direct_sum_at_every_size() {
    let mut oceans = [128, 256, 512].map(|size| ocean(&sea(&SeaSettings::calm()), sized(size)));
    for (hs_m, tp_s) in PROMISED_SEAS {
        let sea = sea_of(Waves::height(hs_m, tp_s));
        for ocean in &mut oceans {
            ocean.set_sea(&sea);
        }
        for (centre_m, time_s) in PLACES_AND_TIMES {
            let positions_m = scatter(1000, centre_m, 6000.0);
            let exact = ExactWater::new(&sea, time_s).unwrap();
            let expected_m: Vec<f64> = positions_m.iter().map(|&at| exact.height_m(at)).collect();
            let found = oceans.each_mut().map(|ocean| read(ocean, time_s, &positions_m).heights_m);
            let case = format!("Hs {hs_m} m, t {time_s:.0} s");
            for (ocean, found_m) in oceans.iter().zip(&found) {
                assert_one_sea(found_m, &expected_m, &format!("gpu {}, {case}", ocean.settings().size));
            }
            assert_one_sea(&found[0], &found[2], &format!("128 against 512, {case}"));
        }
    }
}

#[test]
fn every_kernel_draws_a_mixed_sea_with_the_most_cascades_at_the_smallest_and_largest_size() {
    let swells =
        [Waves::swell(3.0, 17.0), Waves::regular(1.0, 9.0), Waves::regular(0.3, 4.0), Waves::regular(0.1, 2.0)];
    let settings = swells
        .iter()
        .zip(1..)
        .fold(SeaSettings::default(), |settings, (swell, n)| settings.with_swell(swell.coming_from(n.into())));
    let sea = sea(&settings.with_depth(Depth::Metres(40.0)));
    assert_eq!(sea.cascades().len(), 8);
    let (positions_m, exact) = (scatter(300, DVec2::ZERO, 2e9), ExactWater::new(&sea, -7e9).unwrap());
    let expected_m: Vec<f64> = positions_m.iter().map(|&at| exact.height_m(at)).collect();
    let [radix4, radix16, butterfly] = KERNELS.map(|kernel| sized(128).with_kernel(kernel));
    for settings in [radix4, radix4.with_size(1024), radix16, radix16.with_size(1024), butterfly] {
        assert_one_sea(
            &read(&mut ocean(&sea, settings), -7e9, &positions_m).heights_m,
            &expected_m,
            &format!("{settings:?}"),
        );
    }
}

#[test]
fn every_kernel_writes_the_same_maps() {
    let [radix4, radix16, butterfly] = KERNELS.map(|kernel| {
        let mut ocean = ocean(&sea_of(Waves::default()), small().with_kernel(kernel));
        run(&mut ocean, 3.0, 0, 1, DVec2::ZERO);
        [OceanMap::Displacement, OceanMap::Normal, OceanMap::Jacobian].map(|map| texels(&ocean, map, 0))
    });
    for (a, b) in [radix4, radix16].iter().flat_map(|fused| fused.iter().flatten().zip(butterfly.iter().flatten())) {
        assert!(a.abs_diff_eq(*b, 1e-5 + 1e-3 * a.abs().max_element()), "{a} against {b}");
    }
}

#[test]
fn drawn_normals_are_the_surface_s_own() {
    for (waves, tolerance) in [(Waves::regular(3.0, 6.0).coming_from(0.8), 0.002), (Waves::default(), 0.03)] {
        // At size 128 the GPU holds exactly the sea's modes, with no extra ripples.
        let (sea, positions_m) = (sea_of(waves), scatter(200, DVec2::ZERO, 500.0));
        let found = read(&mut ocean(&sea, small()), 2.0, &positions_m);
        let exact = ExactWater::new(&sea, 2.0).unwrap();
        let error =
            rms(positions_m.iter().zip(&found.normals).map(|(&at, normal)| normal.distance(exact.sample(at).normal)));
        assert!(error < tolerance, "{waves:?}: {error}");
    }
}

#[test]
fn the_smallest_mip_level_keeps_the_mean_square_slope() {
    let sea = sea_of(Waves::default());
    let mut ocean = ocean(&sea, small());
    gpu().run(|encoder| ocean.update(encoder, 1.0, DVec2::ZERO)).unwrap().unwrap();
    for (cascade, texel) in sea.cascades().iter().zip(texels(&ocean, OceanMap::Normal, 7)) {
        let expected =
            cascade.modes().iter().map(|mode| mode.variance_m2() * mode.wavevector_rad_m.length_squared()).sum();
        assert_close((texel.z + texel.w).into(), expected, 0.03, "mean square slope");
        assert!(texel.x.abs() < 1e-3 && texel.y.abs() < 1e-3);
    }
}

#[test]
fn each_mip_level_is_the_mean_of_the_one_above() {
    // These sizes leave one, two, three and four levels for the last dispatch.
    for (size, foam_size) in [(512, 64), (128, 128), (256, 256)] {
        let mut settings = sized(size);
        settings.foam_size = foam_size;
        let mut ocean = ocean(&sea_of(Waves::wind(20.0, Some(1e5))), settings);
        gpu().run(|encoder| ocean.update(encoder, 1.0, DVec2::ZERO)).unwrap().unwrap();
        for map in [OceanMap::Displacement, OceanMap::Normal, OceanMap::Jacobian, OceanMap::Foam] {
            let mut above = texels(&ocean, map, 0);
            // Levels that one dispatch makes are averaged before they are rounded, so they differ by that rounding.
            for level in 1..ocean.texture(map).mip_level_count() {
                let side = (ocean.texture(map).width() >> level) as usize;
                let found = texels(&ocean, map, level);
                for (index, texel) in found.iter().enumerate() {
                    let first = 4 * side * (index / side) + 2 * (index % side);
                    let four = [0, 1, 2 * side, 2 * side + 1].map(|offset| above[first + offset]);
                    let largest = four.iter().fold(Vec4::ZERO, |largest, texel| largest.max(texel.abs()));
                    let error = (*texel - four.iter().sum::<Vec4>() / 4.0).abs();
                    assert!(error.cmple(2e-3 * largest + 1e-4).all(), "{map:?} at {size}, level {level}: {error}");
                }
                above = found;
            }
        }
    }
}

#[test]
fn foam_builds_and_decays_at_the_same_rate_at_any_frame_rate() {
    let covers = [15, 30, 144].map(|rate_hz| {
        let mut ocean = ocean(&sea_of(Waves::wind(18.0, Some(1e5))), small());
        run(&mut ocean, 0.0, 2, rate_hz, DVec2::ZERO);
        let built = mean(&foam(&ocean));
        ocean.set_sea(&sea(&SeaSettings::calm()));
        run(&mut ocean, 2.0, 3, rate_hz, DVec2::ZERO);
        assert_close(mean(&foam(&ocean)) / built, (-1.0_f64).exp(), 0.005, "what is left after the decay time");
        built
    });
    assert!(covers[2] > 0.01);
    assert_close(covers[0], covers[2], 0.02, "cover at 15 Hz");
    assert_close(covers[1], covers[2], 0.01, "cover at 30 Hz");
}

#[test]
fn foam_covers_about_as_much_as_monahan_saw_and_none_in_a_light_breeze() {
    for (wind_m_s, size) in [(2.5, 128), (8.0, 128), (13.0, 128), (20.0, 128), (8.0, 256), (20.0, 512)] {
        let mut ocean = ocean(&sea_of(Waves::wind(wind_m_s, Some(2e5))), small().with_size(size));
        run(&mut ocean, 0.0, 10, 10, DVec2::ZERO);
        let (cover, observed) = (mean(&foam(&ocean)[128 * 128..]), 3.84e-6 * wind_m_s.powf(3.41));
        println!("{wind_m_s} m/s at {size}: {cover:.4}, against {observed:.4}");
        assert!(if wind_m_s < 3.0 { cover == 0.0 } else { (0.5..2.0).contains(&(cover / observed)) });
    }
}

#[test]
fn foam_stays_where_it_was_made_when_the_focus_moves() {
    let start_m = DVec2::new(5e6, -3e6);
    let [still, moved] = [0.0, 8.0].map(|step_m| {
        let mut ocean = ocean(&sea_of(Waves::wind(20.0, Some(1e5))), small());
        run(&mut ocean, 0.0, 2, 10, start_m);
        run(&mut ocean, 2.0, 1, 10, start_m + DVec2::X * step_m);
        foam(&ocean)
    });
    // 8 m is a quarter of the finest map, which starts afresh; the rest has the same history in the same texels.
    let changed = still.iter().zip(&moved).take(128 * 128).enumerate().filter(|(_, (a, b))| (*a - *b).abs() > 0.01);
    let columns: std::collections::BTreeSet<_> = changed.map(|(index, _)| index % 128).collect();
    assert!((1..=32).contains(&columns.len()), "{columns:?}");
}

#[test]
fn the_readback_keeps_two_requests_under_way_and_says_which_time_each_is_for() {
    let mut ocean = ocean(&sea(&SeaSettings::new(Waves::regular(2.0, 8.0)).with_chop(0.0)), small());
    let mut readback = HeightReadback::new(&gpu().device, &gpu().queue, 4).unwrap();
    let mut request = |readback: &mut HeightReadback, time_s| {
        let mut encoder = gpu().device.create_command_encoder(&wgpu::CommandEncoderDescriptor::default());
        ocean.update_waves(&mut encoder, time_s).unwrap();
        readback.request(&mut encoder, &ocean, &[DVec2::ZERO]).unwrap().then(|| encoder.finish())
    };

    let unsubmitted = request(&mut readback, 1.0);
    assert!(readback.receive().is_none(), "it must not wait for an answer that cannot come");
    drop(unsubmitted);

    for time_s in [0.0, 4.0] {
        gpu().queue.submit([request(&mut readback, time_s).expect("a free buffer")]);
    }
    assert!(request(&mut readback, 5.0).is_none());
    for (time_s, height_m) in [(0.0, 1.0), (4.0, -1.0)] {
        let answer = eventually(|| readback.receive().cloned());
        assert_eq!(answer.time_s, time_s);
        assert_close(answer.heights_m[0], height_m, 1e-3, "height");
    }
    assert!(request(&mut readback, 6.0).is_some());
}

#[test]
fn the_default_ocean_fits_in_48_megabytes() {
    let bytes = ocean(&sea_of(Waves::default()), OceanSettings::default()).memory_bytes();
    println!("{bytes} bytes");
    assert!((3 * 4 * 256 * 256 * 8..48_000_000).contains(&bytes));
}

#[test]
fn no_wind_draws_a_flat_sea() {
    let found = read(&mut ocean(&sea(&SeaSettings::calm()), small()), 1.0, &[DVec2::ONE]);
    assert_eq!((found.heights_m[0], found.normals[0].y), (0.0, 1.0));
}

#[test]
fn bad_sizes_times_and_positions_are_refused() {
    let sea = sea_of(Waves::default());
    for size in [0, 64, 200, 2048] {
        assert!(
            Ocean::new(&gpu().device, &gpu().queue, &sea, sized(size))
                .unwrap_err()
                .to_string()
                .contains("power of two")
        );
    }
    let (mut ocean, mut readback) =
        (ocean(&sea, small()), HeightReadback::new(&gpu().device, &gpu().queue, 1).unwrap());
    let refused = gpu().run(|encoder| {
        ocean.update(encoder, f64::NAN, DVec2::ZERO).is_err()
            && ocean.update(encoder, 0.0, DVec2::NAN).is_err()
            && [&[][..], &[DVec2::NAN], &[DVec2::ZERO; 2]]
                .iter()
                .all(|bad| readback.request(encoder, &ocean, bad).is_err())
    });
    assert!(refused.unwrap());
}

#[test]
fn a_host_s_shader_finds_the_same_height() {
    const SOURCE: &str = "
        @group(0) @binding(0) var<storage, read_write> found: array<f32>;
        @compute @workgroup_size(256)
        fn main(@builtin(local_invocation_index) index: u32) {
            found[index] = ocean_height(vec2i(7 * i32(index), -40), vec2f(0.25, 0.5));
        }";
    let (sea, device) = (sea_of(Waves::height(6.0, 10.0)), &gpu().device);
    let mut ocean = ocean(&sea, small());
    let source = wgpu::ShaderSource::Wgsl((Ocean::wgsl(1) + SOURCE).into());
    let (visibility, min_binding_size) = (wgpu::ShaderStages::COMPUTE, None);
    let ty = wgpu::BufferBindingType::Storage { read_only: false };
    let ty = wgpu::BindingType::Buffer { ty, has_dynamic_offset: false, min_binding_size };
    let entries = &[wgpu::BindGroupLayoutEntry { binding: 0, visibility, ty, count: None }];
    let layout = &device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor { label: None, entries });
    let bind_group_layouts = &[Some(layout), Some(&Ocean::bind_group_layout(device))];
    let pipeline = device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
        label: None,
        layout: Some(
            &device
                .create_pipeline_layout(&wgpu::PipelineLayoutDescriptor { bind_group_layouts, ..Default::default() }),
        ),
        module: &device.create_shader_module(wgpu::ShaderModuleDescriptor { label: None, source }),
        entry_point: None,
        compilation_options: Default::default(),
        cache: None,
    });
    let usage = wgpu::BufferUsages::STORAGE | wgpu::BufferUsages::COPY_SRC;
    let found =
        device.create_buffer(&wgpu::BufferDescriptor { label: None, size: 1024, usage, mapped_at_creation: false });
    let entries = &[wgpu::BindGroupEntry { binding: 0, resource: found.as_entire_binding() }];
    let group = device.create_bind_group(&wgpu::BindGroupDescriptor { label: None, layout, entries });
    let record = |encoder: &mut wgpu::CommandEncoder| {
        ocean.update_waves(encoder, 3.0).unwrap();
        let mut pass = encoder.begin_compute_pass(&Default::default());
        pass.set_pipeline(&pipeline);
        pass.set_bind_group(0, &group, &[]);
        pass.set_bind_group(1, ocean.bind_group(), &[]);
        pass.dispatch_workgroups(1, 1, 1);
    };
    gpu().run(record).unwrap();
    let found: Vec<f32> = bytemuck::pod_collect_to_vec(&gpu().read_buffer(&found).unwrap());
    let exact = ExactWater::new(&sea, 3.0).unwrap();
    let expected_m =
        Vec::from_iter((0..256).map(|index| exact.height_m(DVec2::new(7.0 * f64::from(index) + 0.25, -39.5))));
    assert_one_sea(&Vec::from_iter(found.into_iter().map(f64::from)), &expected_m, "ocean_height");
}

#[test]
fn a_current_carries_what_is_drawn_through_a_change_of_weather() {
    let current_m_s = DVec2::new(-11.0, 16.0);
    for (centre_m, time_s) in PLACES_AND_TIMES {
        let change = Change::new(Transition::new(time_s - 5.0, 10.0), &SeaSettings::new(Waves::height(4.0, 8.0)));
        let still = SeaSettings::default().with_change(change);
        let (positions_m, still_sea) = (scatter(200, centre_m, 3000.0), sea(&still));
        let exact = ExactWater::new(&still_sea, time_s).unwrap();
        let expected_m: Vec<f64> =
            positions_m.iter().map(|&at_m| exact.height_m(at_m - current_m_s * time_s)).collect();
        let found = read(&mut ocean(&sea(&still.with_current(current_m_s)), small()), time_s, &positions_m);
        assert_one_sea(&found.heights_m, &expected_m, &format!("gpu on a current, t {time_s:.0} s"));
    }
}

#[test]
fn foam_drifts_with_the_current() {
    let [still, carried] = [DVec2::ZERO, DVec2::new(2.0, -4.0)].map(|current_m_s| {
        let settings = SeaSettings::new(Waves::wind(20.0, Some(1e5))).with_current(current_m_s);
        let mut ocean = ocean(&sea(&settings), small().with_size(256));
        run(&mut ocean, 0.0, 2, 10, DVec2::ZERO);
        foam(&ocean).split_off(2 * 128 * 128)
    });
    // The texels drift too, so each has the same history, but for where between the waves' own texels it is sampled.
    let unlike = |offset: usize| rms(still.iter().zip(&carried[offset..]).map(|(a, b)| a - b));
    println!("{} in the same texels, and {} a texel along", unlike(0), unlike(1));
    assert!(unlike(0) < 0.35 * unlike(1));
}

#[test]
fn a_flow_map_carries_the_foam() {
    let chart = deepswell::Chart::new(DVec2::ZERO, DVec2::splat(5000.0), [9, 9].into());
    let stream = deepswell::FlowMap::new(chart, [DVec2::X * 8.0; 81]).unwrap();
    let mut ocean = ocean(&sea_of(Waves::wind(20.0, Some(1e5))), small());
    run(&mut ocean, 0.0, 1, 4, DVec2::ZERO);
    let before = foam(&ocean).split_off(2 * 128 * 128);
    ocean.set_sea(&sea(&SeaSettings::calm().with_flow_map(stream)));
    run(&mut ocean, 1.0, 1, 2, DVec2::ZERO);
    let after = foam(&ocean).split_off(2 * 128 * 128);
    // In a second it has gone two of the coarsest texels, and decayed for a third of its time constant.
    let moved = |index: usize| after[index / 128 * 128 + (index + 2) % 128] * (1.0_f64 / 3.0).exp();
    assert!(rms((0..before.len()).map(|index| moved(index) - before[index])) < 0.01 * rms(before));
}

#[test]
fn steep_seas_are_drawn_within_a_centimetre_of_the_direct_sum() {
    let mut ocean = ocean(&sea(&SeaSettings::calm()), sized(256));
    for settings in crate::steep_seas::too_steep() {
        let (sea, positions_m) = (sea(&settings), scatter(150, DVec2::ZERO, 3000.0));
        ocean.set_sea(&sea);
        let exact = ExactWater::new(&sea, 7.0).unwrap();
        let expected_m: Vec<f64> = positions_m.iter().map(|&at_m| exact.height_m(at_m)).collect();
        let case = format!("gpu, {:?}", settings.waves.strength);
        assert_one_sea(&read(&mut ocean, 7.0, &positions_m).heights_m, &expected_m, &case);
    }
}
