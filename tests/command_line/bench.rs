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
    assert_eq!(rows_without_figures, ["fused,128,16", "butterfly,128,16", "rustfft,128,16", "ocean-step,128,16"]);
    let transform_errors = &column(&csv, ERROR_COLUMN)[..3];
    assert!(transform_errors.iter().all(|error| (1e-8..1e-6).contains(error)), "they are the rounding of f32");

    let table = shell.succeeds("bench --sizes 16,32 --kernels fused");
    assert!(["Adapter:", "Driver:", "Timing:", "p95", "memory"].iter().all(|word| table.contains(word)), "{table}");
    assert!(shell.read("fft.svg").starts_with(b"<svg"));
}
