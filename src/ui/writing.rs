//! Saving and exporting.

use std::path::{Path, PathBuf};

use sinew::document::{Snapshot, is_project_name};

use super::Workspace;
use super::dialogs::Dialog;
use super::editor::Editor;
use super::jobs::Kind;
use super::purpose::{Departure, Purpose};
use super::stamp::Stamp;
use super::workspace::Notice;

impl Workspace {
    /// Saves to the project that is open, or asks where.
    pub(super) fn save(&mut self, then: Option<Departure>) {
        let file = self.editor.as_ref().and_then(|editor| editor.file.as_ref());
        self.write_or_ask(Purpose::Save(then), file.map(|file| file.path.clone()).filter(|path| is_project_name(path)));
    }

    /// Exports to where the last export went, or asks where.
    pub(super) fn export(&mut self, then: Option<Departure>) {
        let last = self.editor.as_ref().and_then(|editor| editor.last_export.clone());
        self.write_or_ask(Purpose::Export(then), last.or_else(|| self.fixed_output.clone()));
    }

    fn write_or_ask(&mut self, purpose: Purpose, path: Option<PathBuf>) {
        match path {
            Some(path) => self.ask_to_write(purpose, path),
            None => self.ask_for_path(purpose),
        }
    }

    /// Asks first if someone else has written the file since we last read or wrote it.
    pub(super) fn ask_to_write(&mut self, purpose: Purpose, path: PathBuf) {
        let Some(editor) = &self.editor else { return };
        let is_ours = self.jobs.is_running(Kind::Write) && editor.last_target.as_ref() == Some(&path);
        let is_changed = Stamp::of(&path)
            .is_some_and(|now| editor.stamps.iter().any(|known| known.path == now.path && *known != now));
        match is_changed && !is_ours {
            true => self.dialog = Some(Dialog::ChangedOnDisk(purpose, path)),
            false => self.write(purpose, path),
        }
    }

    pub(super) fn write(&mut self, purpose: Purpose, path: PathBuf) {
        self.keep_form();
        let Some(editor) = &mut self.editor else { return };
        let snapshot = editor.snapshot();
        editor.last_target = Some(path.clone());
        let saves = is_project_name(&path) && purpose != Purpose::ExportWithRangeOfMotion;
        self.jobs.start_in_turn(Kind::Write, format!("Writing {}", path.display()), move || {
            let outcome = write(&snapshot, &purpose, &path, saves);
            let stamp = Stamp::of(&path);
            Box::new(move |workspace, _| match outcome {
                Ok(notice) => {
                    workspace.notice = Some(notice);
                    if saves {
                        workspace.preferences.remember(&path);
                    }
                    if let Some(editor) = workspace.editor.as_mut().filter(|editor| snapshot.is_of(&editor.document)) {
                        editor.note_written(&snapshot, &purpose, path, stamp, saves);
                    }
                    if let Purpose::Save(Some(departure)) | Purpose::Export(Some(departure)) = purpose {
                        workspace.ask_to_depart(departure);
                    }
                }
                Err(error) => {
                    workspace.is_quitting = false;
                    workspace.show_error(
                        if saves { "Cannot save" } else { "Cannot export" },
                        format!("{}: {error}", path.display()),
                    );
                }
            })
        });
    }
}

fn write(snapshot: &Snapshot, purpose: &Purpose, path: &Path, saves: bool) -> sinew::base::Result<Notice> {
    let exported = match purpose {
        _ if saves => {
            return snapshot
                .save(path)
                .map(|()| Notice { text: format!("Saved {}", path.display()), is_warning: false });
        }
        Purpose::SaveProfile(up) => {
            return snapshot
                .save_profile(path, *up)
                .map(|()| Notice { text: format!("Saved {}", path.display()), is_warning: false });
        }
        Purpose::ExportWithRangeOfMotion => snapshot.export_with_range_of_motion(path)?,
        _ => snapshot.export(path)?,
    };
    let done = format!("Exported {}: {} vertices have new weights", path.display(), exported.changed_vertices);
    Ok(Notice { is_warning: !exported.warnings.is_empty(), text: [vec![done], exported.warnings].concat().join("; ") })
}

impl Editor {
    fn note_written(
        &mut self,
        snapshot: &Snapshot,
        purpose: &Purpose,
        path: PathBuf,
        stamp: Option<Stamp>,
        saved: bool,
    ) {
        if let Some(stamp) = &stamp {
            self.stamps.retain(|known| known.path != stamp.path);
            self.stamps.push(stamp.clone());
        }
        if saved {
            self.document.mark_saved(snapshot);
            self.set_file(stamp);
        } else if !matches!(purpose, Purpose::SaveProfile(_)) {
            if *purpose != Purpose::ExportWeights {
                self.document.mark_exported(snapshot);
            }
            self.review.has_exported = true;
            self.last_export = Some(path).filter(|_| matches!(purpose, Purpose::Export(_))).or(self.last_export.take());
        }
    }
}
