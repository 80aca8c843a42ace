//! The viewer's window, and one frame of it.

use std::time::Instant;

use anyhow::Result;
use deepswell::Scene;

use super::Arguments;
use super::controls::Controls;
use super::panel::Panel;
use super::stage::Stage;
use crate::display::app::{self, Frame, Show, Then};
use crate::display::picture::Pass;
use crate::flags::Flags;
use crate::hull_flags::is_ship_file;

pub fn open(scene: Scene, arguments: &Arguments, flags: &Flags) -> Result<()> {
    app::run(arguments.display.resolution(), flags, "use `deepswell view --screenshot ocean.png`", |screen, overlay| {
        let (look, notice) = screen.look(&arguments.display, flags);
        let stage = Stage::new(&screen.gpu, scene, arguments.time.unwrap_or(0.0), &look)?;
        let mut panel = Panel::new(&screen.gpu, overlay, &stage, flags.scene.as_deref(), notice);
        panel.can_save = arguments.own.ship.as_deref().is_none_or(is_ship_file);
        Ok(Viewer { stage, panel, controls: Controls::default() })
    })
}

struct Viewer {
    stage: Stage,
    panel: Panel,
    controls: Controls,
}

impl Show for Viewer {
    fn frame(&mut self, Frame { screen, overlay, encoder, target, seconds }: Frame) -> Result<Then> {
        let Self { stage, panel, controls } = self;
        let ticking = Instant::now();
        stage.advance_to(stage.time_s + seconds * controls.speed_of_time())?;
        panel.inspector.physics = ticking.elapsed();
        let mut steered = Ok(());
        overlay.run(&screen.window, |context| {
            steered = controls.steer(context, stage, seconds);
            panel.show(context, &screen.gpu, stage, controls);
        });
        steered?;

        panel.inspector.timer.begin(encoder);
        for pass in Pass::all() {
            stage.record(pass, encoder, target)?;
            if let Some(index) = Pass::timed().position(|it| it == pass) {
                panel.inspector.timer.end_of(index as u32, encoder);
            }
        }
        panel.inspector.record(&screen.gpu, encoder, stage);
        Ok(match (controls.wants_to_quit, std::mem::take(&mut controls.wants_a_new_surface)) {
            (true, _) => Then::Quit,
            (_, true) => Then::LoseTheSurface,
            _ => Then::GoOn,
        })
    }

    fn status(&self) -> String {
        format!("{:.1} s", self.stage.time_s)
    }
}
