//! The `deepswell` command keeps its contract.

use std::io::Write;
use std::process::{Child, Command, Output, Stdio};

use deepswell::glam::{DVec2, DVec4, UVec2, Vec4, Vec4Swizzles};
use tempfile::TempDir;

use crate::common::{assert_close, assert_one_sea, rms, scatter};

/// The command, in a folder of its own and with no desktop session.
struct Shell(TempDir);

impl Shell {
    fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_deepswell"));
        command
            .args(arguments.split_whitespace())
            .current_dir(&self.0)
            .env("XDG_CONFIG_HOME", self.0.path())
            .env_remove("DISPLAY")
            .env_remove("WAYLAND_DISPLAY")
            .env_remove("XDG_RUNTIME_DIR");
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        command
    }

    fn start(&self, arguments: &str, input: &str) -> Child {
        let mut child = self.command(arguments).spawn().unwrap();
        // A command that fails early will not read its input.
        let _ = child.stdin.take().unwrap().write_all(input.as_bytes());
        child
    }

    fn succeeds(&self, arguments: &str, input: &str) -> String {
        let output = self.start(arguments, input).wait_with_output().unwrap();
        assert!(output.status.success(), "{arguments}: {}", String::from_utf8_lossy(&output.stderr));
        String::from_utf8(output.stdout).unwrap()
    }

    fn fails(&self, arguments: &str, input: &str, cause: &str) {
        assert_one_line_error(&self.start(arguments, input).wait_with_output().unwrap(), arguments, cause);
    }

    fn figure(&self, flags: &str, name: &str) -> f64 {
        let figures: serde_json::Value =
            serde_json::from_str(&self.succeeds(&format!("sea --json {flags}"), "")).unwrap();
        figures[name].as_f64().unwrap()
    }

    fn read(&self, name: &str) -> Vec<u8> {
        std::fs::read(self.0.path().join(name)).unwrap()
    }
}

#[track_caller]
fn assert_one_line_error(output: &Output, arguments: &str, cause: &str) {
    let message = String::from_utf8_lossy(&output.stderr);
    assert!(matches!(output.status.code(), Some(1 | 2)) && output.stdout.is_empty(), "{arguments}: {output:?}");
    assert!(
        message.starts_with("error: ") && message.lines().count() == 1 && message.contains(cause),
        "{arguments}: {message}"
    );
}

fn column(csv: &str, index: usize) -> Vec<f64> {
    csv.lines().skip(1).map(|line| line.split(',').nth(index).unwrap().parse().unwrap()).collect()
}

#[test]
fn sea_gives_the_reference_figures_for_each_way_of_asking() {
    let shell = Shell::new();
    let cases = [
        ("--hs 3 --tp 8", [3.0, 7.991, 6.676, 6.231]),
        ("--hs 1.5 --tp 12 --gamma 7 --from -40 --seed 9", [1.5, 11.968, 10.530, 9.949]),
        ("--spectrum pm --hs 2 --tp 7 --size 1024", [2.0, 7.0, 5.405, 4.989]),
        ("--spectrum phillips --hs 2 --tp 7", [2.0, 7.0, 5.405, 4.989]),
        ("--wind 20 --fetch 200000 --chop 0", [5.816, 9.877, 8.255, 7.701]),
        ("--spectrum tma --wind 15 --fetch 1e5 --depth 5", [1.641, 7.049, 4.878, 4.396]),
        ("--spectrum regular --hs 2 --tp 9", [2.0 * 2_f64.sqrt(), 9.0, 9.0, 9.0]),
        ("--wind 0", [0.0; 4]),
    ];
    for (flags, expected) in cases {
        for (name, expected) in ["hs", "tp", "tm01", "tm02"].into_iter().zip(expected) {
            assert_close(shell.figure(flags, name), expected, 0.01, &format!("{name} of {flags}"));
        }
    }
}

#[test]
fn flags_change_a_scene_and_go_before_or_after_the_command() {
    let shell = Shell::new();
    std::fs::write(shell.0.path().join("bay.toml"), "version = 1\n[sea]\nbeaufort = 8\n[[sea.swell]]\nhs = 4\ntp = 14")
        .unwrap();
    assert_close(shell.figure("--scene bay.toml --hs 3 --tp 7", "hs"), 5.0, 0.005, "Hs");
    assert_close(shell.figure("--wind 0 --swell 3,12,-90 --swell 4,15,0", "hs"), 5.0, 0.005, "Hs");
    assert_eq!(shell.succeeds("--beaufort 7 sea", ""), shell.succeeds("sea --beaufort 7", ""));
    // With no command it takes the viewer's flags, and gets as far as finding no display.
    shell.fails("--quality high", "", "--screenshot");
}

#[test]
fn sea_plots_its_spectrum_even_when_flat() {
    let shell = Shell::new();
    for flags in ["", "--wind 0", "--spectrum regular --hs 1 --tp 5"] {
        shell.succeeds(&format!("sea --plot spectrum.svg {flags}"), "");
        let svg = String::from_utf8(shell.read("spectrum.svg")).unwrap();
        assert!(svg.contains("frequency (Hz)") && svg.contains("<polyline") && !svg.contains("NaN"));
    }
}

#[test]
fn every_backend_samples_the_same_sea_in_the_order_asked() {
    let shell = Shell::new();
    let rows = (0..120).map(|i| {
        format!("{},{},{}\n", 5e6 * f64::from(i % 2) + 37.1 * f64::from(i), -11 * i, [9.5, 3.2e7, -4.0][i as usize % 3])
    });
    let input = format!("x,z,t\n{}", rows.collect::<String>());
    let [cpu, gpu, exact] = ["", "--backend gpu --size 128", "--backend exact"].map(|backend| {
        let output = shell.succeeds(&format!("sample --hs 6 --tp 10 {backend}"), &input);
        assert!(
            output.starts_with("x,z,t,height,nx,ny,nz,vx,vy,vz\n")
                && output.lines().all(|it| it.split(',').count() == 10)
        );
        assert_eq!((column(&output, 1), column(&output, 2)), (column(&input, 1), column(&input, 2)));
        column(&output, 3)
    });
    assert_one_sea(&cpu, &exact, "cpu");
    assert_one_sea(&gpu, &exact, "gpu");
}

#[test]
fn a_regular_wave_from_the_east_has_its_crest_at_the_origin_and_moves_west() {
    let output =
        Shell::new().succeeds("sample --spectrum regular --hs 2 --tp 8 --from 90 --chop 0", "x,z,t\n0,0,0\n0,0,2");
    let omega = std::f64::consts::TAU / 8.0;
    assert_close(column(&output, 3)[0], 1.0, 1e-4, "the crest");
    assert_close(column(&output, 9)[0], -omega, 1e-4, "vz on the crest");
    assert_close(column(&output, 8)[1], -omega, 1e-4, "vy a quarter period later");
}

#[test]
fn points_as_people_save_them_read_like_clean_ones() {
    let shell = Shell::new();
    let clean = shell.succeeds("sample", "x,z,t\n1.5,-2,3\n4,5,6\n");
    let forms = [
        "\u{feff}x,z,t\r\n1.5,-2,3\r\n4,5,6\r\n",
        "\n\n x , z , t \n\n 1.5 , -2 , 3 \n   \n,,\n+4,5e0,6.",
        "T,name,X,Z\n3,\"a, b\",1.5,-2\n6,c,4,5,\n",
        "\u{feff}\"x\", \"z\", \"t\"\n\"1.5\", \"-2\", \"3\"\n4,5,6",
        "x;z;t\r1.5;-2;3\r4;5;6",
        "x\tz\tt\n1.5\t-2\t3\n4\t5\t6",
    ];
    for form in forms {
        std::fs::write(shell.0.path().join("été.csv"), form).unwrap();
        assert_eq!([shell.succeeds("sample", form), shell.succeeds("sample été.csv", "")], [&*clean; 2], "{form:?}");
    }
    assert_eq!(shell.succeeds("sample", "x,z,t").lines().count(), 1);
}

#[test]
fn a_bad_row_is_named() {
    let shell = Shell::new();
    let cases = [
        ("x,z,t\n1,2,3\n\n1,two,3", "line 4 (row 2): z is \"two\""),
        ("x,z,t\r\n1,2,3\r\n1,2\r\n", "line 3 (row 2): t is \"\""),
        ("x,z,t\r1,2,3\r1,2,inf", "line 3 (row 2): t is \"inf\""),
        ("x,z,t\nNaN,2,3", "line 2 (row 1): x is \"NaN\""),
        ("x,z,t\n1e300,2,3", "x is \"1e300\""),
        ("x,z,t\n1,5,2,3", "4 cells"),
        ("x;z;t\n1,5,0;2;3", "x is \"1,5,0\""),
        ("x,z,t\n\"a\n\u{1b}[31m\",2,3", "line 2"),
        ("x,y,t\n1,2,3", "no column z"),
        ("x,z,t,X\n1,2,3,4", "more than one column x"),
        ("", "empty"),
    ];
    for (input, cause) in cases {
        shell.fails("sample", input, cause);
    }
    shell.fails("sample nowhere.csv", "", "nowhere.csv: cannot read it");
}

#[test]
fn bad_settings_get_one_line_on_every_command() {
    let shell = Shell::new();
    let cases = [
        ("--hs NaN --tp 8", "hs (m) is NaN"),
        ("--hs -1 --tp 8", "hs (m) is -1"),
        ("--hs 1 --tp 0", "tp (s) is 0"),
        ("--hs 1", "give both"),
        ("--hs 1 --tp 8 --wind 5", "only one of"),
        ("--hs 1 --tp 8 --fetch 5000", "fetch goes only with wind"),
        ("--wind inf", "wind (m/s) is inf"),
        ("--wind 5 --fetch 0", "fetch (m) is 0"),
        ("--from -inf", "from (degrees)"),
        ("--depth 0", "depth (m) is 0"),
        ("--chop -1", "chop is -1"),
        ("--spectrum tma", "needs a depth"),
        ("--spectrum regular --wind 5", "give hs and tp"),
        ("--spectrum pm --gamma 3", "gamma goes only"),
        ("--spectrum jonswop", "jonswap"),
        ("--seed -1", "--seed"),
        ("--size 300", "power of two"),
        ("--size 65536", "power of two"),
        ("--scene nowhere.toml", "nowhere.toml: cannot read it"),
        ("--hss 3", "--hs"),
    ];
    for command in ["sea", "sample", "bench", "view --screenshot a.png", ""] {
        for (flags, cause) in cases {
            shell.fails(&format!("{command} {flags}"), "x,z,t\n", cause);
        }
    }
    shell.fails("view --screenshot a.png --resolution 0x10", "", "1280x720");
    shell.fails("view --screenshot a.jpg", "", ".png");
    shell.fails("view --screenshot a.png --quality low --time NaN", "", "time (s) is NaN");
    shell.fails("view", "", "--screenshot");
    shell.fails("sea --plot missing/a.svg", "", "cannot write it");
    shell.fails("bench --sizes 64,100", "", "power of two");
    shell.fails("bench --adapter abacus", "", "choose among");
    assert_eq!(std::fs::read_dir(&shell.0).unwrap().count(), 0);
}

#[test]
#[cfg(target_os = "linux")]
fn with_no_adapter_the_message_says_what_to_install() {
    let shell = Shell::new();
    for arguments in ["view --screenshot a.png", "bench"] {
        let mut command = shell.command(arguments);
        command.env("VK_ICD_FILENAMES", "none.json").env("VK_DRIVER_FILES", "none.json");
        assert_one_line_error(&command.output().unwrap(), arguments, "mesa-vulkan-drivers");
    }
}

#[test]
fn a_closed_pipe_ends_quietly() {
    let shell = Shell::new();
    for arguments in ["sample", "sea", "bench --csv --sizes 16"] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let mut child = shell.command(arguments).stdout(writer).spawn().unwrap();
        let _ = child.stdin.take().unwrap().write_all(b"x,z,t\n1,2,3\n");
        let output = child.wait_with_output().unwrap();
        assert!(output.status.success() && output.stderr.is_empty(), "{arguments}: {output:?}");
    }
}

#[test]
fn a_screenshot_needs_no_display_and_shows_the_time_asked_for() {
    let shell = Shell::new();
    let [first, again, later] = ["2", "2", "3.2e7"].map(|time| {
        shell.succeeds(&format!("view --screenshot a.png --resolution 250x141 --quality low --time {time}"), "");
        let mut reader = png::Decoder::new(std::io::Cursor::new(shell.read("a.png"))).read_info().unwrap();
        let mut pixels = vec![0; 250 * 141 * 3];
        let info = reader.next_frame(&mut pixels).unwrap();
        assert_eq!((info.width, info.height), (250, 141));
        pixels
    });
    assert!(first == again && first != later);
    let sum = |pixels: &[u8]| pixels.iter().map(|&it| u32::from(it)).sum::<u32>();
    assert!(sum(&first[..30_000]) > sum(&first[first.len() - 30_000..]), "the sky is brighter than the sea");
}

#[test]
fn hull_reports_how_a_model_floats() {
    let shell = Shell::new();
    std::fs::write(shell.0.path().join("barge.obj"), include_str!("reference/barge.obj")).unwrap();
    let flags = "hull barge.obj --up -y --bow -x --waterline -0.5 --com -0,0.5,0 --gyration 2.8,5,5.2 --panels 200";
    let report: serde_json::Value =
        serde_json::from_str(&shell.succeeds(&format!("{flags} --json --plot gz.svg"), "")).unwrap();
    let (gm_m, figure) = (64.0 / 30.0 - 0.25, |name: &str| report[name].as_f64().unwrap());
    for (name, expected) in
        [("mass", 410_000.0), ("volume", 400.0), ("waterplane_area", 160.0), ("gm_transverse", gm_m)]
    {
        assert_close(figure(name), expected, 0.005, name);
    }
    assert!(["gm_longitudinal", "period_heave", "period_pitch", "period_roll"].iter().all(|name| figure(name) > 3.0));
    assert_eq!((report["gz"][36][0].as_f64(), report["repairs"].as_array().map(Vec::len)), (Some(180.0), Some(0)));
    assert_close(report["gz"][1][1].as_f64().unwrap(), gm_m * 5_f64.to_radians().sin(), 0.01, "the righting arm at 5°");
    assert!(shell.read("gz.svg").starts_with(b"<svg") && shell.succeeds(flags, "").contains("period_roll"));

    shell.fails("hull barge.obj --mass 1e6", "", "barge.obj: 1000.0 t is more than this hull can float");
    shell.fails("hull barge.obj --mass 1 --waterline 0", "", "--waterline");
    shell.fails("hull barge.obj --com 1,2", "", "three numbers");
    shell.fails("hull nowhere.stl", "", "cannot read it");
}

#[test]
fn bench_prints_a_row_for_each_kernel_and_size() {
    let shell = Shell::new();
    let csv = shell.succeeds("bench --csv --sizes 128", "");
    let starts: Vec<_> = csv.lines().map(|line| line.rsplitn(3, ',').last().unwrap()).collect();
    assert_eq!(
        starts,
        ["kernel,size,batch", "fused,128,16", "butterfly,128,16", "rustfft,128,16", "ocean-step,128,16"]
    );
    assert!(
        csv.starts_with("kernel,size,batch,ms,error\n")
            && column(&csv, 4)[..3].iter().all(|it| (1e-8..1e-6).contains(it))
    );

    let table = shell.succeeds("bench --sizes 16,32 --kernels fused", "");
    assert!(["Adapter:", "Driver:", "Timing:", "p95", "memory"].iter().all(|word| table.contains(word)), "{table}");
    assert!(shell.read("fft.svg").starts_with(b"<svg"));
}

fn rows(positions_m: &[DVec2], time_s: f64) -> String {
    positions_m.iter().fold("x,z,t\n".to_owned(), |text, at| text + &format!("{},{},{time_s}\n", at.x, at.y))
}

#[test]
fn the_island_s_shore_and_the_squall_s_middle_are_one_sea_on_every_backend() {
    let (shell, land) = (Shell::new(), deepswell::Land::island());
    let is_shallow = |at: &DVec2| land.height_m(*at).is_some_and(|it| (-9.0..0.5).contains(&it));
    let positions_m: Vec<_> = scatter(9000, DVec2::ZERO, 800.0).into_iter().filter(is_shallow).take(600).collect();
    for (scene, time_s) in [("island", 31.7), ("squall", 70.0)] {
        let [cpu, gpu, exact] = ["cpu", "gpu", "exact"].map(|backend| {
            column(
                &shell.succeeds(&format!("sample --scene {scene} --backend {backend}"), &rows(&positions_m, time_s)),
                3,
            )
        });
        assert!(rms(exact.iter().copied()) > 0.2);
        assert_one_sea(&cpu, &exact, &format!("{scene}, cpu"));
        assert_one_sea(&gpu, &exact, &format!("{scene}, gpu"));
    }
}

/// Reads a bake as another program would: by its note alone.
fn baked_heights_m(shell: &Shell, frame: &str, positions_m: &[DVec2]) -> Vec<f64> {
    let note: serde_json::Value = serde_json::from_slice(&shell.read("maps/ocean.json")).unwrap();
    let pair = |value: &serde_json::Value| DVec2::new(value[0].as_f64().unwrap(), value[1].as_f64().unwrap());
    let open = |name: &serde_json::Value| {
        let name = name.as_str().unwrap().replace("{frame}", frame);
        image::open(shell.0.path().join("maps").join(name)).unwrap().into_rgba32f()
    };
    let bilinear = |map: &image::Rgba32FImage, place: DVec2| -> DVec4 {
        let corner = |offset: DVec2| {
            let pixel = (place.floor() + offset).rem_euclid(UVec2::from(map.dimensions()).as_dvec2()).as_uvec2();
            Vec4::from(map[(pixel.x, pixel.y)].0).as_dvec4()
                * (1.0 - (place.fract_gl() - offset).abs()).element_product()
        };
        [DVec2::ZERO, DVec2::X, DVec2::Y, DVec2::ONE].map(corner).into_iter().sum()
    };
    let cascades: Vec<_> =
        note["cascades"].as_array().unwrap().iter().map(|it| (it, open(&it["displacement"]))).collect();
    let shelter = note["shelter"].is_object().then(|| open(&note["shelter"]["image"]));
    let height_m = |&position_m: &DVec2| {
        let weights = shelter.as_ref().map_or(DVec4::ONE, |map| {
            let share = (position_m - pair(&note["shelter"]["position_xz_m"])) / pair(&note["shelter"]["size_xz_m"]);
            bilinear(map, (0.5 - share.perp()) * (UVec2::from(map.dimensions()) - 1).as_dvec2())
        });
        let sum = |source_m: DVec2| -> DVec4 {
            let term = |(cascade, map): &(&serde_json::Value, image::Rgba32FImage)| {
                let along = DVec2::from_angle(-cascade["rotation_deg"].as_f64().unwrap().to_radians()).rotate(source_m);
                let weight = weights["RGBA".find(cascade["shelter_channel"].as_str().unwrap()).unwrap()];
                weight * bilinear(map, along / cascade["length_m"].as_f64().unwrap() * f64::from(map.width()) - 0.5)
            };
            cascades.iter().map(term).sum()
        };
        sum((0..10).fold(position_m, |source_m, _| position_m - sum(source_m).xz())).y
    };
    positions_m.iter().map(height_m).collect()
}

#[test]
fn baked_maps_add_up_to_the_cpu_s_heights() {
    for flags in ["--hs 12 --tp 14 --from 40", "--scene island", "--loop 20"] {
        let (shell, positions_m) = (Shell::new(), scatter(1000, DVec2::ZERO, 900.0));
        shell.succeeds(&format!("bake --out maps --frames 2 --fps 4 {flags}"), "");
        let expected_m = column(&shell.succeeds(&format!("sample {flags}"), &rows(&positions_m, 0.25)), 3);
        let error_m =
            rms(baked_heights_m(&shell, "0001", &positions_m).into_iter().zip(expected_m).map(|(a, b)| a - b));
        println!("{flags}: {:.2} cm RMS", 100.0 * error_m);
        assert!(error_m < 0.02);
    }
}

#[test]
fn a_looped_bake_s_next_frame_would_be_its_first() {
    let shell = Shell::new();
    shell.succeeds("bake --out maps --loop 8 --frames 5 --fps 0.5 --wind 15 --size 128", "");
    for name in ["displacement_0", "displacement_2", "normal_1", "foam_1"] {
        let open =
            |frame| image::open(shell.0.path().join(format!("maps/{name}.000{frame}.exr"))).unwrap().into_rgb32f();
        let from_first = |frame| rms(open(0).iter().zip(open(frame).iter()).map(|(a, b)| f64::from(a - b)));
        assert!(from_first(4) < 1e-3 * from_first(1), "{name}: {} and {}", from_first(4), from_first(1));
    }
}

#[test]
fn a_failed_bake_leaves_only_whole_frames() {
    let (shell, arguments) = (Shell::new(), "bake --out maps --frames 3 --size 128");
    std::fs::create_dir_all(shell.0.path().join("maps/foam_2.0001.exr")).unwrap();
    let output = shell.start(arguments, "").wait_with_output().unwrap();
    assert!(!output.status.success() && String::from_utf8_lossy(&output.stderr).contains("cannot write frame 1"));
    let names = std::fs::read_dir(shell.0.path().join("maps")).unwrap().map(|it| it.unwrap().file_name());
    let mut others: Vec<_> = names.filter(|name| !name.to_string_lossy().ends_with(".0000.exr")).collect();
    others.sort();
    assert_eq!(others, ["foam_2.0001.exr", "ocean.json"]);
    assert_eq!(serde_json::from_slice::<serde_json::Value>(&shell.read("maps/ocean.json")).unwrap()["frames"], 1);
    shell.fails("bake --out maps --loop 1.01 --fps 30", "", "whole number");
    shell.fails("bake --out maps --scene squall --loop 9", "", "cannot loop");
    shell.fails("sea --record 2", "", "--buoy");
}

#[test]
fn a_headless_game_prints_what_it_measured() {
    let shell = Shell::new();
    let play = |flags: &str| -> serde_json::Value {
        serde_json::from_str(
            &shell.succeeds(&format!("play --headless --json --bots 6 --ships 3 --hs 4 --tp 9 {flags}"), ""),
        )
        .unwrap()
    };
    let [first, again, other] = ["--seed 1", "--seed 1", "--seed 2"].map(|it| play(&format!("--seconds 6 {it}")));
    assert!(first["ticks"] == 360 && first["fell_through"] == 0 && first["idle_slide_max_cm"] == 0.0);
    assert!(first["distance_walked_m"].as_f64().unwrap() > 10.0);
    assert!(first["state_hash"] == again["state_hash"] && first["state_hash"] != other["state_hash"]);
    assert!(["shots", "hits", "kills", "deaths", "boardings", "ships_sunk"].iter().all(|it| first[it].is_u64()));
    shell.fails("play --headless --bots 5000", "", "the number of bots");
    shell.fails("play --headless --data nowhere", "", "give a folder");
    shell.fails("play", "", "--headless");
}

#[test]
fn check_reads_scenes_ships_and_combat_files_and_names_a_fault() {
    let (shell, root) = (Shell::new(), std::path::Path::new(env!("CARGO_MANIFEST_DIR")));
    let write = |name: &str, text: &str| std::fs::write(shell.0.path().join(name), text).unwrap();
    for name in [
        "assets/scenes/calm.toml",
        "tests/files/ship-v1.toml",
        "tests/files/ship-v1.hull",
        "tests/files/combat-v1.toml",
    ] {
        std::fs::copy(root.join(name), shell.0.path().join(root.join(name).file_name().unwrap())).unwrap();
    }
    let report = shell.succeeds("check .", "");
    assert!(
        ["sound combat data: 3 weapons", "a sound scene", "a sound ship of 49.2 t"]
            .iter()
            .all(|it| report.contains(it)),
        "{report}"
    );
    write("more.toml", "version = 1\n[effect.a]\ncue = \"Cue.Roar\"");
    shell.succeeds("check more.toml", "");
    write("more.toml", "version = 1\n[effect.a]\ncue = \"Cue.Rore\"");
    ["check more.toml", "check .", "play --headless --data ."]
        .iter()
        .for_each(|it| shell.fails(it, "", "more.toml: line 3: unknown tag"));
    write("sea.toml", "version = 1\n[sea]\nwnid = 3");
    shell.fails("check sea.toml", "", "line 3: unknown key `wnid`");
    shell.fails("check nothing.toml", "", "check the path");
}

#[test]
fn a_flag_that_would_do_nothing_is_refused() {
    let (shell, files) = (Shell::new(), std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/files"));
    for name in ["ship-v1.toml", "ship-v1.hull"] {
        std::fs::copy(files.join(name), shell.0.path().join(name)).unwrap();
    }
    for (arguments, cause) in [
        ("--swell 3,12,0 sea --swell 1,10,90", "same side"),
        ("--quality low sea", "after it"),
        ("play --headless --key a.key", "--host"),
        ("play --headless --quality low", "--quality"),
        ("play --replay a.replay --bots 3", "--bots"),
        ("play --headless --ship ship-v1.toml --roll-damping 0.9", "roll_damping"),
        ("serve --advertise nonsense", "HOST:PORT, such as"),
        ("combo missing/a.toml", "folder"),
    ] {
        shell.fails(arguments, "", cause);
    }
}

#[test]
fn a_match_that_never_began_leaves_no_replay_and_a_keys_file_must_be_clear() {
    let shell = Shell::new();
    for (keys, cause) in [
        ("version = 2\nmore = 1", "upgrade"),
        ("version = 1\nkeys = { back = \"KeyK\", left = \"KeyK\" }", "Back and Left have the same key"),
        ("version = 1\nkeys.jump = \"Escape\"", "menu"),
        ("version = 1\nkeys = { back = \"KeyW\" }", "--headless"),
    ] {
        std::fs::write(shell.0.path().join("keys.toml"), keys).unwrap();
        shell.fails("play --bots 0 --keys keys.toml --save-replay a.replay", "", cause);
    }
    shell.succeeds("play --headless --bots 0 --seconds 0.1 --save-replay a.replay", "");
    assert!(shell.read("a.replay").starts_with(b"deepswell replay"));
}
