//! Which key asks for which verb: the usual keys, Maya's, and the user's own.

use std::sync::Arc;

use egui::{Context, Id, Key, KeyboardShortcut, Modifiers};
use serde::{Deserialize, Serialize};

use super::form_kinds::FormKind;
use super::settings::Tool;
use super::verbs::{Setting, Verb};

type Binding = (Verb, Modifiers, Key);

const PLAIN: Modifiers = Modifiers::NONE;
const SHIFT: Modifiers = Modifiers::SHIFT;
const ALT: Modifiers = Modifiers::ALT;
/// Ctrl, or Cmd on macOS.
const CTRL: Modifiers = Modifiers::COMMAND;

/// A verb's first entry is the one that menus show.
const USUAL: &[Binding] = &[
    (Verb::Use(Tool::Draw), PLAIN, Key::D),
    (Verb::Use(Tool::Blur), PLAIN, Key::B),
    (Verb::Use(Tool::Sharpen), PLAIN, Key::C),
    (Verb::Use(Tool::Gradient), PLAIN, Key::G),
    (Verb::Use(Tool::Erase), PLAIN, Key::E),
    (Verb::Use(Tool::Select), PLAIN, Key::S),
    (Verb::Use(Tool::Sample), PLAIN, Key::I),
    (Verb::Use(Tool::Pose), PLAIN, Key::P),
    (Verb::Use(Tool::Note), PLAIN, Key::O),
    (Verb::Use(Tool::Skeleton), PLAIN, Key::U),
    (Verb::RemoveJoint, PLAIN, Key::Delete),
    (Verb::Adjust(Setting::Radius), PLAIN, Key::F),
    (Verb::Adjust(Setting::Strength), SHIFT, Key::F),
    (Verb::Adjust(Setting::Weight), CTRL, Key::F),
    (Verb::Shrink, PLAIN, Key::OpenBracket),
    (Verb::Grow, PLAIN, Key::CloseBracket),
    (Verb::SampleWeight, SHIFT, Key::X),
    (Verb::ToggleNormalize, PLAIN, Key::N),
    (Verb::ToggleMirror, PLAIN, Key::M),
    (Verb::ToggleLock, PLAIN, Key::L),
    (Verb::LockOthers, SHIFT, Key::L),
    (Verb::UnlockAll, ALT, Key::L),
    (Verb::SelectAll, PLAIN, Key::A),
    (Verb::SelectNone, ALT, Key::A),
    (Verb::InvertSelection, CTRL, Key::I),
    (Verb::GrowSelection, PLAIN, Key::Plus),
    (Verb::GrowSelection, SHIFT, Key::Plus),
    (Verb::GrowSelection, PLAIN, Key::Equals),
    (Verb::ShrinkSelection, PLAIN, Key::Minus),
    (Verb::SelectConnected, CTRL, Key::L),
    (Verb::SelectJoint, SHIFT, Key::A),
    (Verb::Hide, PLAIN, Key::H),
    (Verb::Isolate, SHIFT, Key::H),
    (Verb::IsolateJoint, PLAIN, Key::J),
    (Verb::Flood, CTRL, Key::X),
    (Verb::Hammer, SHIFT, Key::D),
    (Verb::Start(FormKind::Smooth), SHIFT, Key::S),
    (Verb::Start(FormKind::Mirror), SHIFT, Key::M),
    (Verb::CopyWeights, CTRL, Key::C),
    (Verb::PasteWeights, CTRL, Key::V),
    (Verb::ToggleTable, PLAIN, Key::V),
    (Verb::AddLayer, SHIFT, Key::N),
    (Verb::TogglePaintMask, PLAIN, Key::K),
    (Verb::Parent, PLAIN, Key::ArrowUp),
    (Verb::Child, PLAIN, Key::ArrowDown),
    (Verb::Rotate, PLAIN, Key::R),
    (Verb::Move, SHIFT, Key::R),
    (Verb::AddKey, SHIFT, Key::K),
    (Verb::ResetPose, ALT, Key::R),
    (Verb::Play, PLAIN, Key::Space),
    (Verb::PlayJoint, SHIFT, Key::Space),
    (Verb::StepBack, PLAIN, Key::ArrowLeft),
    (Verb::StepForward, PLAIN, Key::ArrowRight),
    (Verb::Front, PLAIN, Key::Num1),
    (Verb::Side, PLAIN, Key::Num3),
    (Verb::Top, PLAIN, Key::Num7),
    (Verb::ToggleOrthographic, PLAIN, Key::Num5),
    (Verb::FrameJoint, PLAIN, Key::Period),
    (Verb::FrameAll, PLAIN, Key::Home),
    (Verb::ToggleWireframe, PLAIN, Key::W),
    (Verb::ToggleBones, SHIFT, Key::B),
    (Verb::ShowAll, ALT, Key::H),
    (Verb::NextItem, PLAIN, Key::PageDown),
    (Verb::PreviousItem, PLAIN, Key::PageUp),
    (Verb::Flip, PLAIN, Key::Y),
    (Verb::SideBySide, SHIFT, Key::Y),
    (Verb::ToggleDualQuaternions, PLAIN, Key::Q),
    (Verb::Undo, CTRL, Key::Z),
    (Verb::Redo, CTRL.plus(SHIFT), Key::Z),
    (Verb::Redo, CTRL, Key::Y),
    (Verb::Open, CTRL, Key::O),
    (Verb::Save, CTRL, Key::S),
    (Verb::SaveAs, CTRL.plus(SHIFT), Key::S),
    (Verb::Export, CTRL, Key::E),
    (Verb::ExportAs, CTRL.plus(SHIFT), Key::E),
    (Verb::Quit, CTRL, Key::Q),
    (Verb::Keys, PLAIN, Key::F1),
    (Verb::Search, PLAIN, Key::F3),
    (Verb::History, CTRL, Key::H),
    (Verb::Preferences, CTRL, Key::Comma),
];

/// What Maya's hands expect, and then new places for what that displaces.
const MAYA: &[Binding] = &[
    (Verb::FrameJoint, PLAIN, Key::F),
    (Verb::FrameAll, PLAIN, Key::A),
    (Verb::Adjust(Setting::Radius), PLAIN, Key::B),
    (Verb::Adjust(Setting::Weight), PLAIN, Key::N),
    (Verb::Use(Tool::Select), PLAIN, Key::Q),
    (Verb::Move, PLAIN, Key::W),
    (Verb::Rotate, PLAIN, Key::E),
    (Verb::AddKey, PLAIN, Key::S),
    (Verb::ToggleWireframe, PLAIN, Key::Num4),
    (Verb::SelectAll, CTRL.plus(SHIFT), Key::A),
    (Verb::Use(Tool::Blur), ALT, Key::B),
    (Verb::Use(Tool::Erase), SHIFT, Key::E),
    (Verb::ToggleNormalize, ALT, Key::N),
    (Verb::ToggleDualQuaternions, SHIFT, Key::Q),
];

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum KeySet {
    #[default]
    Usual,
    Maya,
}

/// A key with the modifiers that are held, stored as `Ctrl+Shift+D` on every system.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize, Serialize)]
#[serde(try_from = "String", into = "String")]
pub struct Chord(Modifiers, Key);

const MODIFIERS: [(&str, Modifiers); 3] = [("Ctrl", CTRL), ("Alt", ALT), ("Shift", SHIFT)];

impl Chord {
    pub fn new(held: Modifiers, key: Key) -> Self {
        Self(Modifiers { command: held.command, alt: held.alt, shift: held.shift, ..PLAIN }, key)
    }
}

impl TryFrom<String> for Chord {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        let unknown = || format!("'{text}' is no key");
        let mut words = text.rsplit('+').map(str::trim);
        let name = words.next().unwrap_or_default();
        let key = Key::ALL.iter().copied().find(|key| key.name().eq_ignore_ascii_case(name)).ok_or_else(unknown)?;
        let modifier = |word: &str| MODIFIERS.iter().find(|known| known.0.eq_ignore_ascii_case(word));
        let held = words.try_fold(PLAIN, |held, word| Some(held.plus(modifier(word)?.1)));
        Ok(Self(held.ok_or_else(unknown)?, key))
    }
}

impl From<Chord> for String {
    fn from(Chord(held, key): Chord) -> Self {
        let held = MODIFIERS.iter().filter(|known| held.contains(known.1)).map(|known| known.0);
        held.chain([key.name()]).collect::<Vec<_>>().join("+")
    }
}

/// One of the user's own choices. With no keys, the verb has none.
#[derive(Clone, Debug, PartialEq, Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub struct Rebinding {
    pub command: Verb,
    pub keys: Option<Chord>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Keymap(Arc<[Binding]>);

impl Default for Keymap {
    fn default() -> Self {
        Self(USUAL.into())
    }
}

impl Keymap {
    /// A later choice takes its key from whatever had it.
    pub fn new(set: KeySet, own: &[Rebinding]) -> Self {
        let of_set =
            MAYA.iter().filter(|_| set == KeySet::Maya).map(|&(verb, held, key)| (verb, Some(Chord(held, key))));
        let mut bindings = USUAL.to_vec();
        for (verb, chord) in of_set.chain(own.iter().map(|own| (own.command, own.keys))) {
            let place = bindings.iter().position(|binding| binding.0 == verb).unwrap_or(bindings.len());
            bindings.retain(|&(other, held, key)| other != verb && Some(Chord(held, key)) != chord);
            chord
                .into_iter()
                .for_each(|Chord(held, key)| bindings.insert(place.min(bindings.len()), (verb, held, key)));
        }
        Self(bindings.into())
    }

    pub fn verb(&self, key: Key, held: Modifiers) -> Option<Verb> {
        self.0.iter().find(|&&(_, modifiers, bound)| bound == key && held.matches_exact(modifiers)).map(|entry| entry.0)
    }

    /// Those that have a key, each once.
    pub fn verbs(&self) -> Vec<Verb> {
        let mut verbs: Vec<Verb> = self.0.iter().map(|binding| binding.0).collect();
        verbs.dedup();
        verbs
    }

    /// As this system writes them.
    pub fn keys(&self, verb: Verb) -> Option<String> {
        let &(_, modifiers, key) = self.0.iter().find(|entry| entry.0 == verb)?;
        let text = KeyboardShortcut::new(modifiers, key).format(&egui::ModifierNames::NAMES, cfg!(target_os = "macos"));
        let is_sign =
            matches!(key, Key::OpenBracket | Key::CloseBracket | Key::Period | Key::Comma | Key::Plus | Key::Minus);
        Some(if is_sign { text.replace(key.name(), key.symbol_or_name()) } else { text })
    }

    /// Lets every tooltip and menu of this frame name the right keys.
    pub fn publish(&self, context: &Context) {
        context.data_mut(|data| data.insert_temp(Id::NULL, self.clone()));
    }
}

impl Verb {
    /// Empty if it has none.
    pub fn keys(self, context: &Context) -> String {
        context.data(|data| data.get_temp::<Keymap>(Id::NULL)).and_then(|keymap| keymap.keys(self)).unwrap_or_default()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn in_either_set_no_key_has_two_verbs_and_no_verb_loses_its_key() {
        for Keymap(bindings) in [KeySet::Usual, KeySet::Maya].map(|set| Keymap::new(set, &[])) {
            let keymap = Keymap(bindings.clone());
            assert!(bindings.iter().all(|&(verb, held, key)| keymap.verb(key, held) == Some(verb)));
            assert!(USUAL.iter().all(|binding| keymap.keys(binding.0).is_some()));
        }
    }
}
