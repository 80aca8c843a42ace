//! The header, and C and C++ programs that are built against it. They need gcc, g++, valgrind and Bullet.

#[path = "../../tests/common/voyage.rs"]
mod voyage;

use std::path::Path;

const HERE: &str = env!("CARGO_MANIFEST_DIR");

#[test]
fn the_header_is_current() {
    let config = cbindgen::Config::from_file(format!("{HERE}/cbindgen.toml")).unwrap();
    let (builder, mut made) = (cbindgen::Builder::new().with_config(config), Vec::new());
    builder.with_src(format!("{HERE}/src/lib.rs")).generate().unwrap().write(&mut made);
    let path = Path::new(HERE).join("include/deepswell.h");
    if std::env::var_os("UPDATE_HEADER").is_some() {
        std::fs::write(&path, &made).unwrap();
    }
    let [made, kept] = [String::from_utf8(made).unwrap(), std::fs::read_to_string(path).unwrap()];
    assert!(made.lines().eq(kept.lines()), "run this test with UPDATE_HEADER=1");
}

#[cfg(target_os = "linux")]
mod on_linux {
    use super::*;

    const VALGRIND: &str =
        "valgrind -q --error-exitcode=9 --leak-check=full --errors-for-leak-kinds=definite,indirect,possible";
    const BARGE: &str = "../assets/ships/barge.hull";

    /// `$LIB` is the folder of the libraries, and `$OUT` is one for programs.
    fn shell(script: &str) -> String {
        let mut shell = std::process::Command::new("sh");
        shell.args(["-ec", script]).current_dir(HERE).env("OUT", env!("CARGO_TARGET_TMPDIR"));
        let output = shell.env("LIB", std::env::current_exe().unwrap().parent().unwrap()).output().unwrap();
        assert!(output.status.success(), "{script}\n{}", String::from_utf8_lossy(&output.stderr));
        String::from_utf8(output.stdout).unwrap()
    }

    fn build(compiler: &str, source: &str, program: &str, libraries: &str) {
        shell(&format!(r#"{compiler} -O1 -Wall -Wextra -Werror -Iinclude {source} -o "$OUT/{program}" {libraries}"#));
    }

    const SHARED: &str = r#"-L"$LIB" -Wl,-rpath,"$LIB" -ldeepswell_c -lm -pthread"#;

    #[test]
    fn the_laws_hold_in_c_and_under_valgrind() {
        build("cc -std=c11", "tests/laws.c", "laws", SHARED);
        let said = shell(&format!(r#""$OUT/laws" {BARGE}; {VALGRIND} "$OUT/laws" {BARGE} quickly"#));
        assert_eq!(said, "every law holds\n".repeat(2));
    }

    #[test]
    fn the_c_example_is_short_links_statically_and_runs_clean_under_valgrind() {
        assert!(include_str!("../examples/float.c").lines().count() <= 40);
        build(
            "cc -std=c99 -pedantic",
            "examples/float.c",
            "float",
            r#""$LIB/libdeepswell_c.a" -Wl,--gc-sections -lm -pthread -ldl"#,
        );
        let said = shell(&format!(r#"{VALGRIND} "$OUT/float" {BARGE}"#));
        let heights_m = Vec::from_iter(said.lines().map(|it| it.split(' ').nth(2).unwrap().parse::<f64>().unwrap()));
        assert!(heights_m.len() == 4 && heights_m.iter().all(|it| it.abs() < 2.0) && heights_m[0] != heights_m[3]);
    }

    #[test]
    fn the_barge_moves_in_bullet_as_it_does_in_our_world() {
        let bullet = "$(pkg-config --cflags bullet | sed 's/-I/-isystem /g')";
        build(
            &format!("c++ -std=c++17 {bullet}"),
            "examples/bullet.cpp",
            "bullet",
            &format!("{SHARED} $(pkg-config --libs bullet)"),
        );
        let said = shell(&format!(r#""$OUT/bullet" {BARGE}"#));
        let numbers = Vec::from_iter(said.split_whitespace().map(|it| it.parse().unwrap()));
        voyage::assert_same_ship("Bullet", deepswell::glam::DVec3::from_slice(&numbers));
    }
}
