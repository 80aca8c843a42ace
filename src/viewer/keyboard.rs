//! The keys that a program can ask about, and the keyboard as the viewer's own controls see it.

use std::collections::HashSet;

/// A key of the keyboard.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Key {
    /// The up arrow.
    Up,
    /// The down arrow.
    Down,
    /// The left arrow.
    Left,
    /// The right arrow.
    Right,
    /// The space bar.
    Space,
    /// Enter, or Return.
    Enter,
    /// The key of an ASCII letter in either case, or of a digit. Most other characters have no key, and are never down.
    Char(char),
    /// A function key, from F1.
    Function(u8),
}

impl Key {
    pub(super) fn to_egui(self) -> Option<egui::Key> {
        match self {
            Self::Up => Some(egui::Key::ArrowUp),
            Self::Down => Some(egui::Key::ArrowDown),
            Self::Left => Some(egui::Key::ArrowLeft),
            Self::Right => Some(egui::Key::ArrowRight),
            Self::Space => Some(egui::Key::Space),
            Self::Enter => Some(egui::Key::Enter),
            Self::Char(character) => egui::Key::from_name(character.encode_utf8(&mut [0; 4])),
            Self::Function(number) => egui::Key::from_name(&format!("F{number}")),
        }
    }

    pub(super) fn is_held(self, input: &egui::InputState) -> bool {
        self.to_egui().is_some_and(|key| input.key_down(key) || input.key_pressed(key))
    }

    /// The system's auto-repeat does not count.
    pub(super) fn was_pressed(self, input: &egui::InputState) -> bool {
        let is_press = |event: &egui::Event| matches!(event, egui::Event::Key { key, pressed: true, repeat: false, .. } if Some(*key) == self.to_egui());
        input.events.iter().any(is_press)
    }
}

/// This frame's keys, less those that the program's own code has claimed.
pub struct Keyboard<'a> {
    pub input: &'a egui::InputState,
    pub claimed_keys: &'a HashSet<egui::Key>,
}

impl Keyboard<'_> {
    pub fn is_down(&self, key: egui::Key) -> bool {
        self.input.key_down(key) && !self.claimed_keys.contains(&key)
    }

    pub fn was_pressed(&self, key: egui::Key) -> bool {
        self.input.key_pressed(key) && !self.claimed_keys.contains(&key)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_letter_names_its_key_in_either_case() {
        assert_eq!(Key::Char('w').to_egui(), Some(egui::Key::W));
        assert_eq!(Key::Char('W').to_egui(), Some(egui::Key::W));
        assert_eq!(Key::Char('7').to_egui(), Some(egui::Key::Num7));
        assert_eq!(Key::Char('é').to_egui(), None);
    }
}
