//! `deepswell view --timings`: what each pass of a frame costs.

use std::io::Write;

use anyhow::Result;
use deepswell::Scene;
use deepswell::render::Pass::Picture;

use super::{Arguments, screenshot};
use crate::bench::timing::{METHOD, on_device};
use crate::display::picture::Pass;
use crate::flags::Flags;
use crate::output::note;

pub fn print(scene: Scene, arguments: &Arguments, flags: &Flags) -> Result<()> {
    let (gpu, size) = (crate::graphics::open_headless(flags)?, arguments.display.resolution());
    let quality = arguments.display.quality().unwrap_or_default();
    let (mut stage, target) = screenshot::staged(&gpu, scene, arguments, flags)?;
    let megabytes =
        [stage.picture.renderer.memory_bytes(), stage.picture.ocean.memory_bytes()].map(|bytes| bytes as f64 / 1e6);
    note(&format!("{}, {quality:?} quality at {} × {}: {METHOD}", gpu.adapter.get_info().name, size.x, size.y));
    note(&format!("memory: {:.0} MB for the renderer, and {:.0} MB for the ocean", megabytes[0], megabytes[1]));

    let mut out = std::io::stdout().lock();
    writeln!(out, "pass,ms")?;
    for (pass, is_flat) in Pass::timed().map(|pass| (pass, false)).chain([(Pass::Render(Picture), true)]) {
        stage.picture.renderer.set_flat(is_flat);
        // The picture is not prepared again, so that wakes and spray go on taking its step of time.
        let times = on_device(&gpu, |encoder| stage.record(pass, encoder, &target))?;
        writeln!(out, "{}{},{:.4}", pass.name(), if is_flat { "-flat" } else { "" }, times.median_ms)?;
    }
    Ok(())
}
