//! From keys and the mouse to an input for each step.

use macroquad::prelude::*;

use crate::{Button, Input, view};

const KEYS: [(Button, &[KeyCode]); 13] = [
    (Button::Left, &[KeyCode::Left, KeyCode::A]),
    (Button::Right, &[KeyCode::Right, KeyCode::D]),
    (Button::Up, &[KeyCode::Up, KeyCode::W]),
    (Button::Down, &[KeyCode::Down, KeyCode::S]),
    (Button::Jump, &[KeyCode::Space, KeyCode::Z]),
    (Button::Attack, &[KeyCode::X, KeyCode::J]),
    (Button::Dash, &[KeyCode::C, KeyCode::K]),
    (Button::Confirm, &[KeyCode::Enter, KeyCode::KpEnter]),
    (Button::Escape, &[KeyCode::Escape]),
    (Button::Help, &[KeyCode::H, KeyCode::F1]),
    (Button::Labels, &[KeyCode::Tab]),
    (Button::Save, &[KeyCode::F5]),
    (Button::Load, &[KeyCode::F9]),
];

/// Frames and steps do not line up, so it keeps each press until a step has seen it.
#[derive(Default)]
pub struct Keyboard {
    presses: Vec<Button>,
    last: Input,
}

impl Keyboard {
    /// Call it once a frame.
    pub fn listen(&mut self) {
        self.presses.extend(buttons(is_key_pressed, is_mouse_button_pressed));
    }

    pub fn next_input(&mut self) -> Input {
        // A button that the last step saw down is let go for one step, or two quick presses would be one.
        let (again, fresh): (Vec<_>, Vec<_>) = self.presses.drain(..).partition(|&button| self.last.holds(button));
        let held = buttons(is_key_down, is_mouse_button_down).filter(|button| !again.contains(button));
        self.last = held.chain(fresh).fold(Input::default(), Input::with);
        self.last.pointer = view::to_picture(mouse_position().into()).round();
        self.presses = again;
        self.last
    }
}

fn buttons(key: fn(KeyCode) -> bool, mouse: fn(MouseButton) -> bool) -> impl Iterator<Item = Button> {
    let by_key = KEYS.into_iter().filter(move |(_, codes)| codes.iter().copied().any(key)).map(|(button, _)| button);
    by_key.chain(mouse(MouseButton::Left).then_some(Button::Attack))
}
