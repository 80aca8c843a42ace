//! Presses a bot's buttons with a person's timing: each is held for a while, and released for a while before the next.

/// One press, and the pause that follows it.
#[derive(Clone, Copy, Debug, Default, serde::Serialize, serde::Deserialize)]
pub(super) struct Press {
    pub buttons: u32,
    pub hold_s: f64,
    pub pause_s: f64,
}

#[derive(Debug, Default, Clone, serde::Serialize, serde::Deserialize)]
pub(super) struct ButtonTimer {
    /// The press that is under way. Its `hold_s` counts down, and goes below zero during the pause.
    current: Press,
}

impl ButtonTimer {
    /// Gives the buttons that are down in this tick. It calls `next_press` only when the last pause is over.
    pub fn tick(&mut self, tick_s: f64, next_press: impl FnOnce() -> Press) -> u32 {
        if self.current.hold_s + self.current.pause_s <= 0.0 {
            self.current = next_press();
        }
        self.current.hold_s -= tick_s;
        if self.current.hold_s > 0.0 { self.current.buttons } else { 0 }
    }
}
