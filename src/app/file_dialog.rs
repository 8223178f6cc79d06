//! The system's file dialogs, which never block a frame.

use std::pin::Pin;
use std::time::{Duration, Instant};

use bevy::ecs::system::NonSendMarker;
use bevy::prelude::*;
use rfd::{AsyncFileDialog, FileHandle};

use super::Work;
use crate::ui::FileRequest;

/// `rfd` tells no difference between a cancel and a desktop with no dialogs. Nobody cancels this fast.
const QUICKEST_CANCEL: Duration = Duration::from_millis(800);

pub fn plugin(app: &mut App) {
    app.add_systems(Update, ask);
}

/// macOS opens dialogs on the main thread only.
fn ask(mut work: ResMut<Work>, _main_thread: NonSendMarker) {
    let Some(request) = work.take_file_request() else { return };
    let dialog = open(&request);
    work.await_file_dialog(request.purpose, move || {
        let asked = Instant::now();
        let path = bevy::tasks::block_on(dialog).map(|file| file.path().to_owned());
        (path.is_some() || asked.elapsed() > QUICKEST_CANCEL).then_some(path)
    });
}

fn open(FileRequest { purpose, suggestion }: &FileRequest) -> Pin<Box<dyn Future<Output = Option<FileHandle>> + Send>> {
    let (dialog, (kind, endings)) = (AsyncFileDialog::new().set_title(purpose.words()[0]), purpose.filter());
    if purpose.reads() {
        let endings: Vec<String> = endings.iter().flat_map(|known| [known.to_string(), known.to_uppercase()]).collect();
        return Box::pin(
            dialog.set_directory(suggestion).add_filter(kind, &endings).add_filter("All files", &["*"]).pick_file(),
        );
    }
    let name = suggestion.file_name().unwrap_or_default().to_string_lossy();
    Box::pin(
        dialog.set_directory(suggestion.with_file_name("")).set_file_name(name).add_filter(kind, endings).save_file(),
    )
}
