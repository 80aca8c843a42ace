//! `deepswell sample`: its three backends agree, and it reads and refuses rows as documented.

use std::f64::consts::TAU;

use deepswell::Land;
use deepswell::glam::DVec2;

use super::{HEIGHT_COLUMN, column, sampled_heights_m};
use crate::common::shell::Shell;
use crate::common::{assert_close, assert_one_sea, rms, scatter};

const Z_COLUMN: usize = 1;
const TIME_COLUMN: usize = 2;
const VY_COLUMN: usize = 8;
const VZ_COLUMN: usize = 9;

#[test]
fn every_backend_samples_the_same_sea_in_the_order_asked() {
    // The rows jump between the origin and 5,000 km out, and between times that are out of order.
    const TIMES_S: [f64; 3] = [9.5, 3.2e7, -4.0];
    let mut input = "x,z,t\n".to_owned();
    for row in 0..120 {
        let x_m = 5e6 * f64::from(row % 2) + 37.1 * f64::from(row);
        input += &format!("{x_m},{},{}\n", -11 * row, TIMES_S[row as usize % TIMES_S.len()]);
    }

    let shell = Shell::new();
    let [cpu, gpu, exact] = ["", "--backend gpu --size 128", "--backend exact"].map(|backend| {
        let output = shell.succeeds_with_input(&format!("sample --hs 6 --tp 10 {backend}"), &input);
        assert!(output.starts_with("x,z,t,height,nx,ny,nz,vx,vy,vz\n"));
        assert!(output.lines().all(|line| line.split(',').count() == 10));
        for index in [Z_COLUMN, TIME_COLUMN] {
            assert_eq!(column(&output, index), column(&input, index));
        }
        column(&output, HEIGHT_COLUMN)
    });
    assert_one_sea(&cpu, &exact, "cpu");
    assert_one_sea(&gpu, &exact, "gpu");
}

#[test]
fn every_backend_agrees_near_a_shore_and_in_the_middle_of_a_squall() {
    let island = Land::island();
    let is_near_shore =
        |position_m: &DVec2| island.height_m(*position_m).is_some_and(|height_m| (-9.0..0.5).contains(&height_m));
    let positions_m: Vec<_> = scatter(9000, DVec2::ZERO, 800.0).into_iter().filter(is_near_shore).take(600).collect();

    let shell = Shell::new();
    for (scene, time_s) in [("island", 31.7), ("squall", 70.0)] {
        let [cpu, gpu, exact] = ["cpu", "gpu", "exact"].map(|backend| {
            sampled_heights_m(&shell, &format!("--scene {scene} --backend {backend}"), &positions_m, time_s)
        });
        assert!(rms(exact.iter().copied()) > 0.2, "there must be waves to compare");
        assert_one_sea(&cpu, &exact, &format!("{scene}, cpu"));
        assert_one_sea(&gpu, &exact, &format!("{scene}, gpu"));
    }
}

#[test]
fn a_regular_wave_from_the_east_has_its_crest_at_the_origin_and_moves_west() {
    let arguments = "sample --spectrum regular --hs 2 --tp 8 --from 90 --chop 0";
    let output = Shell::new().succeeds_with_input(arguments, "x,z,t\n0,0,0\n0,0,2");
    // The amplitude is 1 m, so the water's orbital speed is ω.
    let speed_m_s = TAU / 8.0;
    assert_close(column(&output, HEIGHT_COLUMN)[0], 1.0, 1e-4, "the crest");
    assert_close(column(&output, VZ_COLUMN)[0], -speed_m_s, 1e-4, "vz on the crest");
    assert_close(column(&output, VY_COLUMN)[1], -speed_m_s, 1e-4, "vy a quarter period later");
}

#[test]
fn points_as_people_save_them_read_like_clean_ones() {
    let shell = Shell::new();
    let clean = shell.succeeds_with_input("sample", "x,z,t\n1.5,-2,3\n4,5,6\n");
    let forms = [
        "\u{feff}x,z,t\r\n1.5,-2,3\r\n4,5,6\r\n",
        "\n\n x , z , t \n\n 1.5 , -2 , 3 \n   \n,,\n+4,5e0,6.",
        "T,name,X,Z\n3,\"a, b\",1.5,-2\n6,c,4,5,\n",
        "\u{feff}\"x\", \"z\", \"t\"\n\"1.5\", \"-2\", \"3\"\n4,5,6",
        "x;z;t\r1.5;-2;3\r4;5;6",
        "x\tz\tt\n1.5\t-2\t3\n4\t5\t6",
    ];
    for form in forms {
        assert_eq!(shell.succeeds_with_input("sample", form), clean, "{form:?}");
        assert_eq!(shell.write("été.csv", form).succeeds("sample été.csv"), clean, "{form:?}");
    }
    assert_eq!(shell.succeeds_with_input("sample", "x,z,t").lines().count(), 1, "no rows give only a header");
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
        shell.fails_with_input("sample", input, cause);
    }
    shell.fails("sample nowhere.csv", "nowhere.csv: cannot read it");
}
