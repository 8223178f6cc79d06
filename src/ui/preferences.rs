//! What is kept from one run to the next. `docs/window.md` describes the file.

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use sinew::base::text::{self, Json};
use sinew::base::{Error, Result, files};
use sinew::paint::{Falloff, Footprint, Mode};

use super::Workspace;
use super::jobs::Kind;
use super::keys::{KeySet, Keymap, Rebinding};
use super::settings::{Settings, Shading};
use super::workspace::Notice;

const VERSION: u32 = 1;
const MOST_RECENT: usize = 8;

#[derive(Clone, Debug, PartialEq, Deserialize, Serialize)]
#[serde(default, deny_unknown_fields)]
pub struct Preferences {
    version: u32,
    pub scale: f32,
    /// The view that weights are shown in: heat or colour-blind.
    pub ramp: Shading,
    pub key_set: KeySet,
    pub keys: Vec<Rebinding>,
    brush: Brush,
    /// The newest first.
    pub recent: Vec<PathBuf>,
    pub shows_hint: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Deserialize, Serialize)]
#[serde(default, deny_unknown_fields)]
struct Brush {
    mode: Mode,
    weight: f32,
    strength: f32,
    radius: f32,
    falloff: Falloff,
    footprint: Footprint,
    accumulate: bool,
}

/// The file that holds them, and what it holds.
pub struct Store {
    path: PathBuf,
    held: Preferences,
}

impl Brush {
    fn of(&Settings { mode, weight, strength, radius, falloff, footprint, accumulate, .. }: &Settings) -> Self {
        Self { mode, weight, strength, radius, falloff, footprint, accumulate }
    }

    fn put_in(self, settings: &mut Settings) {
        let Self { mode, weight, strength, radius, falloff, footprint, accumulate } = self;
        *settings = Settings { mode, falloff, footprint, accumulate, ..settings.clone() };
        (settings.weight, settings.strength) = (settings.usable(weight), strength.clamp(0.0, 1.0));
        settings.set_radius(radius);
    }
}

impl Default for Brush {
    fn default() -> Self {
        Self::of(&Settings::default())
    }
}

impl Default for Preferences {
    fn default() -> Self {
        Self {
            version: VERSION,
            scale: 1.0,
            ramp: Shading::Heat,
            key_set: KeySet::Usual,
            keys: Vec::new(),
            brush: Brush::default(),
            recent: Vec::new(),
            shows_hint: true,
        }
    }
}

pub fn usual_file() -> Option<PathBuf> {
    Some(directories::ProjectDirs::from("", "", "sinew")?.config_dir().join("preferences.json"))
}

impl Preferences {
    pub const SCALES: std::ops::RangeInclusive<f32> = 0.75..=2.0;

    fn read(path: &Path) -> Result<Self> {
        #[derive(Deserialize)]
        struct Heading {
            version: u32,
        }
        let json = Json::new(&text::read(path)?, &[])?;
        let Heading { version } = json.parse()?;
        if version != VERSION {
            return Err(Error::unsupported(format!(
                "it is of version {version}, and this sinew reads version {VERSION}"
            )));
        }
        let read: Self = json.parse()?;
        Ok(Self { scale: read.scale.clamp(*Self::SCALES.start(), *Self::SCALES.end()), ..read })
    }

    fn write(&self, path: &Path) -> Result<()> {
        path.parent().map_or(Ok(()), std::fs::create_dir_all).map_err(Error::io("make its folder"))?;
        let text = serde_json::to_string_pretty(self).map_err(|cause| Error::invalid(cause.to_string()))?;
        files::replace_with(path, format!("{text}\n").as_bytes())
    }

    pub fn keymap(&self) -> Keymap {
        Keymap::new(self.key_set, &self.keys)
    }

    /// JSON has no way to write a path that is not Unicode.
    pub fn remember(&mut self, path: &Path) {
        if let Some(path) = path.canonicalize().ok().filter(|path| path.to_str().is_some()) {
            self.recent.retain(|known| *known != path);
            self.recent.insert(0, path);
            self.recent.truncate(MOST_RECENT);
        }
    }
}

impl Workspace {
    /// A file that cannot be read is left as it is, and nothing is kept for this run.
    pub fn use_preferences(&mut self, path: PathBuf) {
        match if path.exists() { Preferences::read(&path) } else { Ok(Preferences::default()) } {
            Ok(held) => {
                held.brush.put_in(&mut self.settings);
                (self.settings.shading, self.preferences) = (held.ramp, held.clone());
                self.store = Some(Store { path, held });
            }
            Err(error) => self.show_error(
                "Cannot read the preferences",
                format!("{}: {error}. Until it is mended or removed, the usual ones hold.", path.display()),
            ),
        }
    }

    /// Writes them when they have changed, and are not still being dragged.
    pub(super) fn keep_preferences(&mut self, context: &egui::Context) {
        let (preferences, editor) = (&mut self.preferences, self.editor.as_ref());
        if context.dragged_id().is_some() || editor.is_some_and(|editor| !editor.pointer.is_idle()) {
            return;
        }
        if context.zoom_factor() != preferences.scale {
            context.set_zoom_factor(preferences.scale);
        }
        preferences.brush = Brush::of(&self.settings);
        preferences.shows_hint &=
            editor.is_none_or(|editor| !matches!(editor.document.undo_label(), Some("Draw" | "Blur")));
        if matches!(self.settings.shading, Shading::Heat | Shading::ColourBlind) {
            preferences.ramp = self.settings.shading;
        }
        let Some(store) = self.store.as_mut().filter(|store| store.held != *preferences) else { return };
        store.held = preferences.clone();
        let (path, held) = (store.path.clone(), store.held.clone());
        self.jobs.start_in_turn(Kind::Remember, "Keeping the preferences".to_owned(), move || {
            let failure = held.write(&path).err().map(|error| format!("{}: {error}", path.display()));
            Box::new(|workspace, _| {
                if let Some(text) = failure {
                    (workspace.notice, workspace.store) = (Some(Notice { text, is_warning: true }), None);
                }
            })
        });
    }
}
