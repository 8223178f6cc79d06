//! Hands egui the pointer and the keys in the order that they happened.
//!
//! `bevy_egui` sorts a frame's events by kind, and gives each the frame's last position and
//! modifiers. On a slow frame that would move the start of a stroke and drop the Ctrl of a quick
//! Ctrl+Z. Its other events (wheel, clipboard, input methods) are kept.

use std::collections::VecDeque;
use std::time::Instant;

use bevy::input::keyboard::{Key, KeyboardInput};
use bevy::input::touch::{ForceTouch, TouchPhase};
use bevy::prelude::*;
use bevy::window::{RequestRedraw, WindowEvent};
use bevy_egui::helpers::{bevy_to_egui_key, bevy_to_egui_physical_key};
use bevy_egui::{EguiInput, EguiPreUpdateSet, EguiZoomFactor, PrimaryEguiContext};
use egui::{Event, Modifiers, PointerButton, Pos2};

pub fn plugin(app: &mut App) {
    app.add_systems(PreUpdate, reorder.after(EguiPreUpdateSet::ProcessInput).before(EguiPreUpdateSet::BeginPass));
}

pub struct Translator {
    waiting: VecDeque<WindowEvent>,
    spot: Pos2,
    modifiers: Modifiers,
    started: Instant,
    /// The scale of the preferences, which the window knows nothing of.
    zoom: f32,
}

impl Default for Translator {
    fn default() -> Self {
        Self {
            waiting: VecDeque::new(),
            spot: Pos2::ZERO,
            modifiers: Modifiers::NONE,
            started: Instant::now(),
            zoom: 1.0,
        }
    }
}

pub fn reorder(
    mut events: MessageReader<WindowEvent>,
    context: Single<(&mut EguiInput, &EguiZoomFactor), With<PrimaryEguiContext>>,
    mut translator: Local<Translator>,
    work: Res<super::Work>,
    mut redraws: MessageWriter<RequestRedraw>,
) {
    let (mut input, zoom) = context.into_inner();
    translator.zoom = zoom.zoom_factor;
    translator.waiting.extend(events.read().cloned());
    let mut ordered = translator.next_frame(work.is_catching_up());
    if !translator.waiting.is_empty() {
        redraws.write(RequestRedraw);
    }
    let is_ours = |event: &Event| {
        use Event::{Key, PointerButton, PointerGone, PointerMoved, Text, Touch, WindowFocused};
        matches!(
            event,
            PointerMoved(_)
                | PointerButton { .. }
                | PointerGone
                | Touch { .. }
                | Key { .. }
                | Text(_)
                | WindowFocused(_)
        )
    };
    ordered.extend(input.events.drain(..).filter(|event| !is_ours(event)));
    input.events = ordered;
    input.modifiers = translator.modifiers;
    // Bevy's clock stands still while the window is idle, and then jumps.
    input.time = Some(translator.started.elapsed().as_secs_f64());
}

impl Translator {
    /// egui's widgets go by a frame's last position, so a press or a release ends its frame. Otherwise a slider would
    /// jump to where the pointer went after it was let go. While the window `is_busy`, clicks and keys but Esc wait.
    fn next_frame(&mut self, is_busy: bool) -> Vec<Event> {
        use WindowEvent::{KeyboardInput, MouseButtonInput, TouchInput};
        let is_escape = |event: &WindowEvent| matches!(event, KeyboardInput(key) if key.logical_key == Key::Escape);
        let waits =
            |event: &WindowEvent| is_busy && matches!(event, KeyboardInput(_) | MouseButtonInput(_) | TouchInput(_));
        let mut out = Vec::new();
        let escape = self.waiting.iter().position(is_escape).filter(|_| is_busy);
        if let Some(escape) = escape.and_then(|place| self.waiting.remove(place)) {
            self.translate(&escape, &mut out);
        }
        while let Some(event) = self.waiting.pop_front_if(|event| !waits(event)) {
            let known = out.len();
            self.translate(&event, &mut out);
            if out[known..].iter().any(|event| matches!(event, Event::PointerButton { .. })) {
                break;
            }
        }
        out
    }

    fn translate(&mut self, event: &WindowEvent, out: &mut Vec<Event>) {
        match event {
            WindowEvent::CursorMoved(moved) => self.move_to(moved.position, out),
            WindowEvent::CursorLeft(_) => out.push(Event::PointerGone),
            WindowEvent::MouseButtonInput(click) => {
                let button = match click.button {
                    MouseButton::Left => PointerButton::Primary,
                    MouseButton::Right => PointerButton::Secondary,
                    MouseButton::Middle => PointerButton::Middle,
                    _ => return,
                };
                out.push(self.button(button, click.state.is_pressed()));
            }
            WindowEvent::TouchInput(touch) => self.touch(touch, out),
            WindowEvent::KeyboardInput(key) => self.key(key, out),
            WindowEvent::WindowFocused(focus) => {
                // The release of an Alt+Tab goes to the other window.
                self.modifiers = if focus.focused { self.modifiers } else { Modifiers::NONE };
                out.push(Event::WindowFocused(focus.focused));
            }
            _ => {}
        }
    }

    fn move_to(&mut self, position: Vec2, out: &mut Vec<Event>) {
        self.spot = Pos2::new(position.x, position.y) / self.zoom;
        out.push(Event::PointerMoved(self.spot));
    }

    fn button(&self, button: PointerButton, pressed: bool) -> Event {
        Event::PointerButton { pos: self.spot, button, pressed, modifiers: self.modifiers }
    }

    /// A pen comes as a touch, with its pressure.
    fn touch(&mut self, touch: &TouchInput, out: &mut Vec<Event>) {
        let force = touch.force.map(|force| match force {
            ForceTouch::Normalized(force) => force as f32,
            ForceTouch::Calibrated { force, max_possible_force, .. } => (force / max_possible_force) as f32,
        });
        let (phase, pressed) = match touch.phase {
            TouchPhase::Started => (egui::TouchPhase::Start, Some(true)),
            TouchPhase::Moved => (egui::TouchPhase::Move, None),
            TouchPhase::Ended => (egui::TouchPhase::End, Some(false)),
            TouchPhase::Canceled => (egui::TouchPhase::Cancel, Some(false)),
        };
        let pos = Pos2::new(touch.position.x, touch.position.y) / self.zoom;
        let report = Event::Touch { device_id: egui::TouchDeviceId(0), id: touch.id.into(), phase, pos, force };
        // A pen that lifts must not end its stroke as a mouse, at full pressure.
        if pressed == Some(false) {
            return out.extend([self.button(PointerButton::Primary, false), report]);
        }
        out.push(report);
        self.move_to(touch.position, out);
        out.extend(pressed.map(|pressed| self.button(PointerButton::Primary, pressed)));
    }

    fn key(&mut self, input: &KeyboardInput, out: &mut Vec<Event>) {
        let (pressed, held) = (input.state.is_pressed(), &mut self.modifiers);
        match (input.key_code, &input.logical_key) {
            (_, Key::Shift) | (KeyCode::ShiftLeft | KeyCode::ShiftRight, _) => held.shift = pressed,
            (_, Key::Control) => held.ctrl = pressed,
            (_, Key::Alt) | (KeyCode::AltLeft, _) => held.alt = pressed,
            (_, Key::Super) => held.mac_cmd = pressed && cfg!(target_os = "macos"),
            _ => {}
        }
        held.command = if cfg!(target_os = "macos") { held.mac_cmd } else { held.ctrl };
        let physical_key = bevy_to_egui_physical_key(&input.key_code);
        // On a layout without Latin letters, shortcuts go by the key's place.
        if let Some(key) = bevy_to_egui_key(&input.logical_key).or(physical_key) {
            out.push(Event::Key { key, physical_key, pressed, repeat: input.repeat, modifiers: *held });
        }
        let is_shortcut = held.command && !held.alt;
        let text = input.text.as_ref().filter(|text| pressed && !is_shortcut && !text.chars().any(char::is_control));
        out.extend(text.map(|text| Event::Text(text.to_string())));
    }
}

#[cfg(test)]
mod tests {
    use bevy::input::ButtonState;
    use bevy::input::mouse::MouseButtonInput;

    use super::*;

    const WINDOW: Entity = Entity::PLACEHOLDER;

    fn moved(x: f32) -> WindowEvent {
        WindowEvent::CursorMoved(CursorMoved { window: WINDOW, position: Vec2::new(x, 0.0), delta: None })
    }

    fn button(state: ButtonState) -> WindowEvent {
        WindowEvent::MouseButtonInput(MouseButtonInput { button: MouseButton::Left, state, window: WINDOW })
    }

    #[test]
    fn a_button_is_the_last_place_that_its_frame_knows_of() {
        let waiting = [moved(1.0), button(ButtonState::Pressed), moved(2.0), button(ButtonState::Released), moved(3.0)];
        let mut translator = Translator { waiting: waiting.into(), ..Translator::default() };
        let frames = [(); 4].map(|()| (translator.next_frame(false).len(), translator.spot.x));
        assert_eq!(frames, [(2, 1.0), (2, 2.0), (1, 3.0), (0, 3.0)]);
    }

    #[test]
    fn a_click_waits_for_a_busy_window_and_escape_does_not() {
        let escape = WindowEvent::KeyboardInput(KeyboardInput {
            key_code: KeyCode::Escape,
            logical_key: Key::Escape,
            state: ButtonState::Pressed,
            text: None,
            repeat: false,
            window: WINDOW,
        });
        let waiting = [moved(1.0), button(ButtonState::Pressed), escape];
        let mut translator = Translator { waiting: waiting.into(), ..Translator::default() };
        assert!(matches!(translator.next_frame(true)[..], [Event::Key { .. }, Event::PointerMoved(_)]));
        assert!(translator.next_frame(true).is_empty());
        assert!(matches!(translator.next_frame(false)[..], [Event::PointerButton { pressed: true, .. }]));
    }

    #[test]
    fn a_pen_gives_its_pressure_before_it_presses() {
        let force = Some(ForceTouch::Calibrated { force: 1.0, max_possible_force: 4.0, altitude_angle: None });
        let touch = TouchInput {
            phase: TouchPhase::Started,
            position: Vec2::new(3.0, 4.0),
            window: Entity::PLACEHOLDER,
            force,
            id: 1,
        };
        let mut out = Vec::new();
        Translator::default().translate(&WindowEvent::TouchInput(touch), &mut out);
        assert!(matches!(
            out[..],
            [
                Event::Touch { force: Some(0.25), .. },
                Event::PointerMoved(_),
                Event::PointerButton { pressed: true, .. }
            ]
        ));
    }
}
