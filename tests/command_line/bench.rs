//! `deepswell bench`. No test asserts a speed.

use super::column;
use crate::common::shell::Shell;

const ERROR_COLUMN: usize = 4;

#[test]
fn bench_prints_a_row_for_each_kernel_and_size() {
    let shell = Shell::new();
    let csv = shell.succeeds("bench --csv --sizes 128");
    assert!(csv.starts_with("kernel,size,batch,ms,error\n"));
    let rows_without_figures: Vec<_> = csv.lines().skip(1).map(|line| line.rsplitn(3, ',').last().unwrap()).collect();
    assert_eq!(
        rows_without_figures,
        ["fused,128,16", "butterfly,128,16", "rustfft,128,16", "ocean-step,128,16", "ocean-update,128,16"]
    );
    let transform_errors = &column(&csv, ERROR_COLUMN)[..3];
    assert!(transform_errors.iter().all(|error| (1e-8..1e-6).contains(error)), "they are the rounding of f32");

    let table = shell.succeeds("bench --sizes 16,32 --kernels fused --shape radix4");
    assert!(
        ["Adapter:", "Driver:", "fused is radix4", "Timing:", "p95", "memory"].iter().all(|word| table.contains(word)),
        "{table}"
    );
    assert!(shell.read("fft.svg").starts_with(b"<svg"));
}

#[test]
fn the_report_has_the_adapter_the_errors_each_shape_and_each_pass() {
    let page = Shell::new().succeeds("bench --report --sizes 16,128 --scene calm --wind 6");
    let figures_after = |start: &str| -> Vec<f64> {
        let words_of = |line: &str| line.split_whitespace().collect::<Vec<_>>().join(" ");
        let line = page.lines().map(words_of).rfind(|line| line.starts_with(start)).expect(start);
        line[start.len()..].split([' ', '*']).filter_map(|word| word.parse().ok()).collect()
    };
    assert!(["Adapter:", "Driver:", "Limits:", "within its limit"].iter().all(|word| page.contains(word)), "{page}");
    for shape in ["128 radix4", "128 radix16"] {
        let [rms_mm, max_mm, step_ms, update_ms] = figures_after(shape)[..] else { panic!("{page}") };
        assert!(0.0 < rms_mm && rms_mm < max_mm && rms_mm < 10.0 && step_ms > 0.0 && update_ms > 0.0, "{page}");
    }
    for size in ["16 ", "128 "] {
        assert_eq!(figures_after(size).len(), 6, "a time and an error for each of three kernels: {page}");
    }
    for pass in deepswell::viewer::Screenshot::pass_names() {
        assert_eq!(figures_after(&format!("{pass} ")).len(), 1, "{page}");
    }
}
