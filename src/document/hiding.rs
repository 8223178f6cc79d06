//! Hides points, to reach what lies behind them. No tool touches what is hidden.

use std::sync::Arc;

use super::Document;
use super::command::Hide;
use crate::base::{Error, PartId, PointId, Result};
use crate::paint::select;
use crate::surface::PartState;
use crate::weights::Field;

/// A joint is hidden with the points that it mostly moves, or its faint reach would take half the body along.
const MOSTLY: f32 = 0.5;

impl Document {
    pub fn hidden(&self) -> Option<&Field> {
        self.state.hidden.as_ref()
    }

    pub(super) fn hide(&mut self, command: &Hide) -> Result<()> {
        let shares = match (&command.joints[..], &command.parts[..]) {
            ([], []) if self.selection().is_none() => return Err(Error::invalid("nothing is selected")),
            ([], []) => self.selection_shares(),
            (joints, []) => {
                let mut joints = self.find_joints(joints)?;
                // Mirrored strokes cannot reach a side that is hidden.
                let twins: Vec<_> = joints
                    .iter()
                    .filter_map(|&joint| self.rules().partner(joint))
                    .filter(|twin| self.is_mirroring() && !joints.contains(twin))
                    .collect();
                joints.extend(twins);
                let weight = |point| joints.iter().map(|&joint| self.shown_weight(point, joint)).sum::<f32>();
                self.character()
                    .surface
                    .point_ids()
                    .map(weight)
                    .map(|weight| if command.isolate || weight >= MOSTLY { weight } else { 0.0 })
                    .collect()
            }
            ([], parts) => return self.hide_parts(parts, command.isolate),
            _ => return Err(Error::invalid("give joints or parts, not both")),
        };
        if shares.iter().all(|&share| share == 0.0) {
            return Err(Error::invalid(format!(
                "no point {}follows {}",
                if command.isolate { "" } else { "mostly " },
                command.joints.join(" or ")
            )));
        }
        // A triangle needs all its corners, so those that only touch the isolated points keep theirs.
        let shares = if command.isolate { select::grown(&self.posed(), &shares, false) } else { shares };
        let posed = self.posed();
        let is_hidden = |point: PointId| {
            posed.is_hidden(point)
                || posed.surface.is_skinned(point) && (shares[point.index()] > 0.0) != command.isolate
        };
        self.state.hidden =
            Some(Field::from_fn(shares.len(), |point| f32::from(is_hidden(point)))).filter(|hidden| !hidden.is_zero());
        self.reselect(|_, share| share);
        let subject = self.subject().clone();
        for (part, state) in subject.character.surface.parts.iter().zip(Arc::make_mut(&mut self.state.parts)) {
            state.hidden |= command.isolate && !part.is_skinned;
        }
        Ok(())
    }

    fn hide_parts(&mut self, names: &[String], isolate: bool) -> Result<()> {
        let parts = self.find_parts(names)?;
        for (part, state) in Arc::make_mut(&mut self.state.parts).iter_mut().enumerate() {
            let is_named = parts.contains(&PartId::new(part));
            state.hidden = if isolate { !is_named } else { state.hidden || is_named };
        }
        Ok(())
    }

    pub(super) fn reveal(&mut self) {
        self.state.hidden = None;
        Arc::make_mut(&mut self.state.parts).iter_mut().for_each(|state| state.hidden = false);
    }
}

/// The parts with their locks alone, for work that reaches them whether or not they are in view.
pub(super) fn all_shown(parts: &[PartState]) -> Vec<PartState> {
    parts.iter().map(|part| PartState { locked: part.locked, ..PartState::default() }).collect()
}
