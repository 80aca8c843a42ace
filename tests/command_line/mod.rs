//! The `deepswell` command keeps its contract. This file tests what all commands share, and the others test one each.

mod bake;
mod bench;
mod hull;
mod play;
mod race;
mod sample;
mod sea;
mod under_way;
mod view;

use deepswell::glam::DVec2;

use crate::common::shell::{Shell, run_with_input};

/// The index of `height` among the columns that `sample` writes.
const HEIGHT_COLUMN: usize = 3;

/// The numbers in one column of a CSV text, under its header.
fn column(csv: &str, index: usize) -> Vec<f64> {
    csv.lines().skip(1).map(|line| line.split(',').nth(index).unwrap().parse().unwrap()).collect()
}

/// The heights that `sample` gives with these flags, at these positions and one time.
fn sampled_heights_m(shell: &Shell, flags: &str, positions_m: &[DVec2], time_s: f64) -> Vec<f64> {
    let mut input = "x,z,t\n".to_owned();
    for position_m in positions_m {
        input += &format!("{},{},{time_s}\n", position_m.x, position_m.y);
    }
    column(&shell.succeeds_with_input(&format!("sample {flags}"), &input), HEIGHT_COLUMN)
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
            shell.fails_with_input(&format!("{command} {flags}"), "x,z,t\n", cause);
        }
    }
    shell.fails("view --screenshot a.png --resolution 0x10", "1280x720");
    shell.fails("view --screenshot a.jpg", ".png");
    shell.fails("view --screenshot a.png --quality low --time NaN", "time (s) is NaN");
    shell.fails("view", "--screenshot");
    shell.fails("sea --plot missing/a.svg", "cannot write it");
    shell.fails("bench --sizes 64,100", "power of two");
    shell.fails("bench --adapter abacus", "choose among");
    assert_eq!(std::fs::read_dir(shell.path("")).unwrap().count(), 0, "a refused command writes no file");
}

#[test]
fn a_flag_that_would_do_nothing_is_refused() {
    let shell = Shell::new();
    shell.write_stored_ship();
    for (arguments, cause) in [
        ("--swell 3,12,0 sea --swell 1,10,90", "same side"),
        ("--quality low sea", "after it"),
        ("sea --record 2", "--buoy"),
        ("play --headless --key a.key", "--host"),
        ("play --headless --quality low", "--quality"),
        ("play --replay a.replay --bots 3", "--bots"),
        ("play --headless --ship ship-v1.toml --roll-damping 0.9", "roll_damping"),
        ("serve --advertise nonsense", "HOST:PORT, such as"),
        ("combo missing/a.toml", "folder"),
    ] {
        shell.fails(arguments, cause);
    }
}

#[test]
#[cfg(target_os = "linux")]
fn with_no_adapter_the_message_says_what_to_install() {
    let shell = Shell::new();
    for arguments in ["view --screenshot a.png", "bench"] {
        let mut command = shell.command(arguments);
        command.env("VK_ICD_FILENAMES", "none.json").env("VK_DRIVER_FILES", "none.json");
        crate::common::shell::assert_one_line_error(&command.output().unwrap(), arguments, "mesa-vulkan-drivers");
    }
}

#[test]
fn a_closed_pipe_ends_quietly() {
    let shell = Shell::new();
    for arguments in ["sample", "sea", "bench --csv --sizes 16"] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let output = run_with_input(shell.command(arguments).stdout(writer), "x,z,t\n1,2,3\n");
        assert!(output.status.success() && output.stderr.is_empty(), "{arguments}: {output:?}");
    }
}
