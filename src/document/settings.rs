//! Carries out the commands on the joints' rules, the options and the parts.

use std::sync::Arc;

use super::Document;
use super::arguments::influence_limit;
use super::command::{Deform, Lock, Pair, SetOptions, SetParts};
use crate::base::Result;
use crate::weights::JointRules;

impl Document {
    pub(super) fn lock(&mut self, command: &Lock) -> Result<()> {
        let joints = self.find_joints(&command.joints)?;
        self.change_rules(|rules| {
            if command.only {
                rules.locked.fill(!command.locked);
            }
            joints.iter().for_each(|joint| rules.locked[joint.index()] = command.locked);
        });
        Ok(())
    }

    pub(super) fn set_deform(&mut self, command: &Deform) -> Result<()> {
        let joints = self.find_joints(&command.joints)?;
        let rules = Arc::make_mut(&mut self.state.rules);
        joints.iter().for_each(|joint| rules.deform[joint.index()] = command.deform);
        Ok(())
    }

    pub(super) fn pair(&mut self, command: &Pair) -> Result<()> {
        let joint = self.find_joint(&command.joint)?;
        let twin = command.mirror.as_deref().map_or(Ok(joint), |name| self.find_joint(name))?;
        self.change_rules(|rules| rules.pair(joint, twin));
        self.rederive_mirrored_layers();
        Ok(())
    }

    /// Locks and twins bear on the influence limit, so the rows that it has changed are redone.
    fn change_rules(&mut self, change: impl FnOnce(&mut JointRules)) {
        change(Arc::make_mut(&mut self.state.rules));
        let source = &self.character().weights;
        let mut points: Vec<_> = self.weights().points_apart_from(source).collect();
        points.extend(self.layers().layers()[0].rows.points_apart_from(source));
        points.extend(self.layers().layers()[1..].iter().flat_map(|layer| layer.rows.filled_points()));
        points.sort_unstable();
        points.dedup();
        self.refinish(&points);
    }

    pub(super) fn set_options(&mut self, command: &SetOptions) -> Result<Option<String>> {
        let receiver =
            command.receiver.as_ref().map(|name| name.as_deref().map(|name| self.find_joint(name)).transpose());
        let options = &mut self.state.options;
        options.receiver = receiver.transpose()?.unwrap_or(options.receiver);
        options.normalize = command.normalize.unwrap_or(options.normalize);
        options.symmetry = command.symmetry.unwrap_or(options.symmetry);
        if let Some(limit) = command.max_influences {
            options.max_influences = influence_limit(limit)?;
            self.refinish_all();
        }
        let is_lopsided = command.symmetry == Some(true) && !self.state.subject.mirror_map().is_symmetric();
        Ok(is_lopsided.then(|| "this character has no symmetry, so strokes are not mirrored".to_owned()))
    }

    pub(super) fn set_parts(&mut self, command: &SetParts) -> Result<()> {
        for name in &command.parts {
            let part = self.find_part(name)?.index();
            let state = &mut Arc::make_mut(&mut self.state.parts)[part];
            state.hidden = command.hidden.unwrap_or(state.hidden);
            state.locked = command.locked.unwrap_or(state.locked);
            state.ghost = command.ghost.unwrap_or(state.ghost);
        }
        Ok(())
    }
}
