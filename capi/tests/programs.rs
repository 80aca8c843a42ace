//! Checks the header, and builds and runs C and C++ programs against it. They need gcc, g++, valgrind and Bullet.

#[path = "../../tests/common/voyage.rs"]
mod voyage;

use std::path::Path;

const CRATE_FOLDER: &str = env!("CARGO_MANIFEST_DIR");

#[test]
fn the_header_is_current() {
    let config = cbindgen::Config::from_file(format!("{CRATE_FOLDER}/cbindgen.toml")).unwrap();
    let builder = cbindgen::Builder::new().with_config(config).with_src(format!("{CRATE_FOLDER}/src/lib.rs"));
    let mut generated = Vec::new();
    builder.generate().unwrap().write(&mut generated);
    let generated = String::from_utf8(generated).unwrap();

    let path = Path::new(CRATE_FOLDER).join("include/deepswell.h");
    if std::env::var_os("UPDATE_HEADER").is_some() {
        std::fs::write(&path, &generated).unwrap();
    }
    let stored = std::fs::read_to_string(path).unwrap();
    assert!(generated.lines().eq(stored.lines()), "run this test with UPDATE_HEADER=1");
}

#[cfg(target_os = "linux")]
mod on_linux {
    use std::process::Command;

    use deepswell::glam::DVec3;

    use super::*;

    const VALGRIND: &str =
        "valgrind -q --error-exitcode=9 --leak-check=full --errors-for-leak-kinds=definite,indirect,possible";
    const BARGE: &str = "../assets/ships/barge.hull";
    const LINK_SHARED: &str = r#"-L"$LIB" -Wl,-rpath,"$LIB" -ldeepswell_c -lm -pthread"#;
    const LINK_STATIC: &str = r#""$LIB/libdeepswell_c.a" -Wl,--gc-sections -lm -pthread -ldl"#;

    /// Runs a script and gives its output. `$LIB` is the folder of the libraries, and `$OUT` is a folder for programs.
    fn shell(script: &str) -> String {
        let test_program = std::env::current_exe().unwrap();
        let output = Command::new("sh")
            .args(["-ec", script])
            .current_dir(CRATE_FOLDER)
            .env("OUT", env!("CARGO_TARGET_TMPDIR"))
            .env("LIB", test_program.parent().unwrap())
            .output()
            .unwrap();
        assert!(output.status.success(), "{script}\n{}", String::from_utf8_lossy(&output.stderr));
        String::from_utf8(output.stdout).unwrap()
    }

    fn build(compiler: &str, source: &str, program: &str, libraries: &str) {
        shell(&format!(r#"{compiler} -O1 -Wall -Wextra -Werror -Iinclude {source} -o "$OUT/{program}" {libraries}"#));
    }

    #[test]
    fn the_laws_hold_in_c_and_under_valgrind() {
        build("cc -std=c11", "tests/laws.c", "laws", LINK_SHARED);
        let output = shell(&format!(r#""$OUT/laws" {BARGE}; {VALGRIND} "$OUT/laws" {BARGE} quickly"#));
        assert_eq!(output, "every law holds\n".repeat(2));
    }

    #[test]
    fn the_c_example_is_short_links_statically_and_runs_clean_under_valgrind() {
        assert!(include_str!("../examples/float.c").lines().count() <= 40);
        build("cc -std=c99 -pedantic", "examples/float.c", "float", LINK_STATIC);
        let output = shell(&format!(r#"{VALGRIND} "$OUT/float" {BARGE}"#));

        // Each line is like "0.5 s: +0.123 m".
        let heights_m: Vec<f64> = output.lines().map(|line| line.split(' ').nth(2).unwrap().parse().unwrap()).collect();
        assert_eq!(heights_m.len(), 4);
        assert!(heights_m.iter().all(|height_m| height_m.abs() < 2.0));
        assert_ne!(heights_m[0], heights_m[3]);
    }

    #[test]
    fn the_barge_moves_in_bullet_as_it_does_in_our_world() {
        // Bullet's headers are system headers, so that their warnings are not ours.
        let compiler = "c++ -std=c++17 $(pkg-config --cflags bullet | sed 's/-I/-isystem /g')";
        build(compiler, "examples/bullet.cpp", "bullet", &format!("{LINK_SHARED} $(pkg-config --libs bullet)"));
        let output = shell(&format!(r#""$OUT/bullet" {BARGE}"#));
        let motions: Vec<f64> = output.split_whitespace().map(|number| number.parse().unwrap()).collect();
        voyage::assert_same_ship("Bullet", DVec3::from_slice(&motions));
    }
}
