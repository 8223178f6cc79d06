//! Carries out the commands on layers and masks, and keeps the final weights in step with them.

use std::sync::Arc;

use super::arguments::within;
use super::command::{FillMask, LayerJoints, SetLayer};
use super::state::State;
use super::{Document, Report};
use crate::base::{Error, JointId, PointId, Result};
use crate::layers::{Change, Finish, Flat, Layer, LayerStack, LiveMirror};
use crate::weights::{Field, WeightTable, row};

impl Document {
    /// Changes the stack, and then all that follows from it.
    pub(super) fn edit_stack<T>(&mut self, change: impl FnOnce(&mut LayerStack) -> T) -> T {
        let before = self.state.stack.clone();
        let outcome = change(&mut self.state.stack);
        self.state.stack.refollow(&before, &self.state.subject.character.surface);
        self.reflatten(|flat, stack, finish| flat.follow(stack, &before, finish));
        outcome
    }

    /// Works out these points again, after a change to the limit or to the rules.
    pub(super) fn refinish(&mut self, points: &[PointId]) {
        self.reflatten(|flat, stack, finish| flat.update(stack, points, finish));
    }

    pub(super) fn refinish_all(&mut self) {
        self.refinish(&self.character().surface.point_ids().collect::<Vec<_>>());
    }

    fn reflatten(&mut self, update: impl FnOnce(&mut Flat, &LayerStack, &Finish)) {
        let (subject, state) = (self.state.subject.clone(), &mut self.state);
        let character = &subject.character;
        let rules = State::row_rules(&state.rules, character);
        update(
            &mut state.flat,
            &state.stack,
            &Finish { source: &character.weights, limit: state.options.max_influences, rules: &rules },
        );
        if !self.tree_waits {
            state.update_tree();
        }
    }

    /// Changes one layer's content or settings, and derives its other side if it is mirrored.
    fn edit_layer(&mut self, place: usize, derives_all: bool, change: impl FnOnce(&mut LayerStack)) {
        let (subject, rules, old) =
            (self.state.subject.clone(), self.state.rules.clone(), self.layers().layers()[place].clone());
        self.edit_stack(|stack| {
            change(stack);
            let new = stack.layers()[place].clone();
            if new.mirror.is_none() {
                return;
            }
            let surface = &subject.character.surface;
            let mirror = LiveMirror { map: subject.mirror_map(), surface, rules: &rules };
            match derives_all || new.mirror != old.mirror {
                true => mirror.derive(stack.layer_mut(place), surface.point_ids()),
                false => mirror.derive(stack.layer_mut(place), new.points_apart_from(&old).into_iter()),
            }
        });
    }

    pub(super) fn edit_active_layer(&mut self, change: impl FnOnce(&mut Layer)) {
        let active = self.layers().active();
        self.edit_layer(active, false, |stack| change(stack.layer_mut(active)));
    }

    /// After joints were paired anew.
    pub(super) fn rederive_mirrored_layers(&mut self) {
        for place in 0..self.layers().layers().len() {
            self.edit_layer(place, true, |_| {});
        }
    }

    /// Takes a tool's changes. A `painted` joint that gets weight is marked as deforming.
    pub(super) fn store(&mut self, changes: &[Change], painted: impl Iterator<Item = JointId>) {
        for joint in painted {
            if !self.rules().deform[joint.index()]
                && changes.iter().any(|change| row::weight(&change.weights, joint) > 0.0)
            {
                Arc::make_mut(&mut self.state.rules).deform[joint.index()] = true;
            }
        }
        let before = self.layers().clone();
        self.edit_layer(before.active(), false, |stack| stack.store(changes));
        if before.active_layer().mirror.is_some() && self.rules().locked.contains(&true) {
            let rules = self.state.tool_rules(self.character());
            self.edit_stack(|stack| stack.hold_locks(&before, &rules));
        }
    }

    pub(super) fn add_layer(&mut self, name: Option<&str>) -> Result<()> {
        let name = name.map_or_else(|| self.layers().free_name("Layer"), str::to_owned);
        let layer = Layer::new(name, WeightTable::empty(self.weights().point_count()));
        self.edit_stack(|stack| stack.insert_above(stack.active(), layer))
    }

    /// Named after `stem`, with a number if that is taken.
    pub(super) fn add_top_layer(&mut self, stem: &str) -> Result<()> {
        self.edit_stack(|stack| stack.activate(stack.layers().len() - 1));
        let name = self.layers().check_name(stem).map_or_else(|_| self.layers().free_name(stem), |()| stem.to_owned());
        self.add_layer(Some(&name))
    }

    /// Runs a tool on a new top layer, which goes again if the tool leaves it empty.
    pub(super) fn on_new_layer(
        &mut self,
        name: &str,
        tool: impl FnOnce(&mut Self) -> Result<Report>,
    ) -> Result<Report> {
        let before = self.state.clone();
        self.add_top_layer(name)?;
        let report = tool(self)?;
        if report.obstacle.is_some() {
            self.restore(before);
        }
        Ok(report)
    }

    /// Does something to the stack about the layer of this name, or else the active one.
    pub(super) fn on_layer(
        &mut self,
        name: Option<&str>,
        change: impl FnOnce(&mut LayerStack, usize) -> Result<()>,
    ) -> Result<()> {
        let place = self.layers().find(name)?;
        self.edit_stack(|stack| change(stack, place))
    }

    pub(super) fn set_layer(&mut self, command: &SetLayer) -> Result<()> {
        let place = self.layers().find(command.name.as_deref())?;
        let old = &self.layers().layers()[place];
        let opacity = within("opacity", command.opacity.unwrap_or(old.opacity), 0.0..=1.0)?;
        if place == 0 && (opacity < 1.0 || command.visible == Some(false)) {
            return Err(Error::invalid("the base layer is always fully shown: there is nothing beneath it"));
        }
        if let Some(name) = command.rename.as_ref().filter(|name| **name != old.name) {
            self.layers().check_name(name)?;
        }
        if command.mirror.flatten().is_some_and(|side| Some(side) != old.mirror) {
            self.layers().check_unlocked(place)?;
            if !self.state.subject.mirror_map().is_symmetric() {
                return Err(Error::invalid("this character has no symmetry, so a layer cannot be mirrored"));
            }
        }
        self.edit_layer(place, false, |stack| {
            command.solo.into_iter().for_each(|solo| stack.set_solo(place, solo));
            let layer = stack.layer_mut(place);
            layer.name = command.rename.clone().unwrap_or(std::mem::take(&mut layer.name));
            layer.opacity = opacity;
            layer.visible = command.visible.unwrap_or(layer.visible);
            layer.locked = command.locked.unwrap_or(layer.locked);
            layer.mirror = command.mirror.unwrap_or(layer.mirror);
            layer.restricted = command.restrict.unwrap_or(layer.restricted);
        });
        Ok(())
    }

    pub(super) fn set_layer_joints(&mut self, command: &LayerJoints) -> Result<()> {
        let joints = self.find_joints(&command.joints)?;
        let place = self.layers().find(command.name.as_deref())?;
        let layer = self.state.stack.layer_mut(place);
        if command.held {
            layer.joints.extend(joints);
            return Ok(());
        }
        let weighted = layer.weighted_joints();
        if let Some(at) = joints.iter().position(|joint| weighted.contains(joint)) {
            return Err(Error::invalid(format!(
                "layer '{}' has weights for '{}'; erase them first",
                layer.name, command.joints[at]
            )));
        }
        layer.joints.retain(|joint| !joints.contains(joint));
        Ok(())
    }

    pub(super) fn fill_mask(&mut self, command: &FillMask) -> Result<()> {
        let name = command.name.as_deref();
        match (command.value, &command.joint, command.selection) {
            (value, None, false) => {
                let value = within("value", value.unwrap_or(1.0), 0.0..=1.0)?;
                self.remask(name, |_, _| value)
            }
            (None, Some(joint), false) => {
                // What lies below, or the layer's own paint would feed back into its mask.
                let (joint, stack, place) = (self.find_joint(joint)?, self.layers().clone(), self.layers().find(name)?);
                self.remask(name, |_, point| row::weight(&stack.composite(point, place), joint))
            }
            (None, None, true) => {
                let selection = self.state.selection.clone().ok_or_else(|| Error::invalid("nothing is selected"))?;
                self.remask(name, |_, point| selection.get(point))
            }
            _ => Err(Error::invalid("give one of value, joint and selection")),
        }
    }

    /// Replaces a layer's whole mask.
    pub(super) fn remask(&mut self, name: Option<&str>, mask: impl Fn(&Layer, PointId) -> f32 + Sync) -> Result<()> {
        let place = self.layers().find(name)?;
        self.need_mask(place)?;
        self.layers().check_unlocked(place)?;
        self.edit_layer(place, false, |stack| {
            let layer = stack.layer_mut(place);
            layer.masked = Field::from_fn(layer.rows.point_count(), |point| 1.0 - mask(layer, point));
        });
        Ok(())
    }

    pub(super) fn need_mask(&self, place: usize) -> Result<()> {
        if place == 0 { Err(Error::invalid("the base layer has no mask; add a layer first")) } else { Ok(()) }
    }
}
