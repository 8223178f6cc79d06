//! A retargeting that is being set up: its choices, and the two characters in one pose.

use std::path::PathBuf;
use std::sync::Arc;

use sinew::document::command::Retarget;
use sinew::document::{Command, Document, RetargetPlan, Subject};

use super::Workspace;
use super::jobs::Kind;
use super::workspace::sentence;

pub struct Retargeting {
    pub command: Retarget,
    pub source: Document,
    /// The source's clip that is on show, and the time in it. None is the moment that bends it most.
    pub clip: usize,
    pub time: Option<f32>,
    pub takes_all: bool,
    pub plan: Result<RetargetPlan, String>,
    /// What the plan was made from.
    planned: (Retarget, Arc<Subject>),
}

impl Retargeting {
    fn new(file: PathBuf, source: Arc<Subject>, target: &Arc<Subject>) -> Self {
        let command = Retarget { file, ..Retarget::default() };
        // Libraries often begin with a still T pose, which would tell nothing.
        let clips = &source.character.clips;
        let clip = clips.iter().position(|clip| clip.seconds > 0.4).unwrap_or(0);
        Self {
            plan: plan(&source, target, &command),
            planned: (command.clone(), target.clone()),
            takes_all: clips.len() == 1,
            source: Document::new(source),
            command,
            clip,
            time: None,
        }
    }

    /// Plans again if a choice or the character has changed.
    pub fn follow(&mut self, target: &Arc<Subject>) {
        if (&self.command, target) != (&self.planned.0, &self.planned.1) {
            self.plan = plan(self.source.subject(), target, &self.command);
            self.planned = (self.command.clone(), target.clone());
        }
        if let (None, Ok(plan)) = (self.time, &self.plan) {
            self.time = Some(plan.diagnostic_time(&self.source.character().clips[self.clip]));
        }
    }
}

fn plan(source: &Arc<Subject>, target: &Arc<Subject>, command: &Retarget) -> Result<RetargetPlan, String> {
    RetargetPlan::between(source.clone(), target, command).map_err(|error| sentence(&error.to_string()))
}

impl Workspace {
    pub(super) fn begin_retargeting(&mut self, file: PathBuf) {
        self.keep_form();
        self.leave_skeleton_editor();
        let Some(target) = self.editor.as_ref().map(|editor| editor.document.subject().clone()) else { return };
        self.jobs.start(Kind::Compare, format!("Reading {}", file.display()), move || {
            let read = RetargetPlan::read_source(&file).map(|source| Retargeting::new(file.clone(), source, &target));
            Box::new(move |workspace, _| match (read, &mut workspace.editor) {
                (Ok(retargeting), Some(editor)) => {
                    (editor.retargeting, editor.playback.is_playing) = (Some(retargeting), false);
                    editor.viewpoint.look_from(0.6, 0.1);
                    workspace.notice = None;
                }
                (Ok(_), None) => {}
                (Err(error), _) => workspace.show_error("Cannot retarget", format!("{}: {error}", file.display())),
            })
        });
    }

    pub(super) fn end_retargeting(&mut self, bakes: bool) {
        let can_end = |retargeting: &mut Retargeting| !bakes || retargeting.plan.is_ok();
        let ended = self.editor.as_mut().and_then(|editor| editor.retargeting.take_if(can_end));
        if let Some(Retargeting { command, source, clip, takes_all, .. }) = ended.filter(|_| bakes) {
            let clips = Vec::from_iter((!takes_all).then(|| source.character().clips[clip].name.clone()));
            self.run(Command::Retarget(Retarget { clips, ..command }));
        }
    }
}
