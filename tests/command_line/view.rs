//! `deepswell view --screenshot`.

use std::io::Cursor;

use crate::common::shell::Shell;

const WIDTH: u32 = 250;
const HEIGHT: u32 = 141;
const ROW_BYTES: usize = 3 * WIDTH as usize;

/// The RGB bytes of a screenshot at this time, row by row from the top.
fn screenshot(shell: &Shell, time_s: f64) -> Vec<u8> {
    shell.succeeds(&format!("view --screenshot a.png --resolution {WIDTH}x{HEIGHT} --quality low --time {time_s}"));
    let mut reader = png::Decoder::new(Cursor::new(shell.read("a.png"))).read_info().unwrap();
    let mut pixels = vec![0; ROW_BYTES * HEIGHT as usize];
    let info = reader.next_frame(&mut pixels).unwrap();
    assert_eq!((info.width, info.height), (WIDTH, HEIGHT));
    pixels
}

#[test]
fn a_screenshot_needs_no_display_and_shows_the_time_asked_for() {
    let shell = Shell::new();
    let [first, again, a_year_later] = [2.0, 2.0, 3.2e7].map(|time_s| screenshot(&shell, time_s));
    assert!(first == again && first != a_year_later);

    let brightness = |pixels: &[u8]| pixels.iter().copied().map(u32::from).sum::<u32>();
    let band_bytes = 40 * ROW_BYTES;
    let top = brightness(&first[..band_bytes]);
    let bottom = brightness(&first[first.len() - band_bytes..]);
    assert!(top > bottom, "the sky is brighter than the sea");
}
