//! Rigid, weight by distance, the limb blend and the chain ramp.

use crate::base::{Error, JointId, Result};
use crate::document::arguments::{not_negative, positive, within};
use crate::document::command::{ChainRamp, LimbBlend, Rigid, Target, WeightByDistance};
use crate::document::{Document, Report};
use crate::paint::{Canvas, Touches, block_in};
use crate::weights::row;

impl Document {
    pub(in crate::document) fn rigid(&mut self, command: &Rigid) -> Result<Report> {
        let subject = self.subject().clone();
        match (&command.joint, command.pieces) {
            (Some(joint), None) => self.give_row(&row::of([(self.find_joint(joint)?, 1.0)])),
            (None, Some(choice)) => self.retouch(&[], |canvas, seen| {
                Ok(block_in::rigid_pieces(canvas, &subject.character, &Touches::whole(canvas, 1.0, 1.0), seen, choice))
            }),
            _ => Err(Error::invalid("give one of joint and pieces")),
        }
    }

    pub(in crate::document) fn weight_by_distance(&mut self, command: &WeightByDistance) -> Result<Report> {
        let outer = positive("outer", command.outer)?;
        let inner = within("inner", not_negative("inner", command.inner)?, 0.0..=outer)?;
        let (joint, subject) = (self.find_joint(&command.joint)?, self.subject().clone());
        let (mode, weight) = self.brush_weight(command.mode, command.weight, false)?;
        let shape = |canvas: &Canvas, touches| {
            block_in::by_distance(canvas, &subject.character, touches, joint, [inner, outer], command.falloff)
        };
        self.draw_on_all(Target::Weights, Some(&command.joint), mode, weight, shape, 1.0)
    }

    pub(in crate::document) fn limb_blend(&mut self, command: &LimbBlend) -> Result<Report> {
        let (joint, subject) = (self.find_joint(&command.joint)?, self.subject().clone());
        let (width, offset) =
            (positive("width", command.width)?, within("offset", command.offset, f32::MIN..=f32::MAX)?);
        let (blend, lead) =
            (block_in::LimbBlend { joint, width, offset, takes_all: command.replace }, self.lead_side(joint));
        self.retouch(&[joint], |canvas, seen| {
            blend.edit(canvas, &subject.character, Touches::whole(canvas, 1.0, 1.0).keep_to_sides(canvas, lead), seen)
        })
    }

    pub(in crate::document) fn chain_ramp(&mut self, command: &ChainRamp) -> Result<Report> {
        let ends = [self.find_joint(&command.from)?, self.find_joint(&command.to)?];
        let chain = self.chain(ends).ok_or_else(|| {
            Error::invalid(format!("'{}' and '{}' are not two joints of one chain", command.from, command.to))
        })?;
        let (subject, lead) = (self.subject().clone(), chain.iter().rev().find_map(|&joint| self.lead_side(joint)));
        self.retouch(&chain, |canvas, seen| {
            let touches = Touches::whole(canvas, 1.0, 1.0).keep_to_sides(canvas, lead);
            Ok(block_in::chain_ramp(canvas, &subject.character, &touches, seen, &chain, command.replace))
        })
    }

    /// From the upper of two joints down to the lower, without the joints between them that have no length.
    fn chain(&self, [a, b]: [JointId; 2]) -> Option<Vec<JointId>> {
        let anatomy = self.anatomy();
        let [top, end] =
            [[a, b], [b, a]].into_iter().find(|&[top, end]| anatomy.ancestors(end).any(|above| above == top))?;
        let between = anatomy.ancestors(end).take_while(|&above| above != top);
        let mut chain: Vec<JointId> = between.collect();
        chain.push(top);
        chain.reverse();
        let pivot = |joint: &mut JointId| anatomy.bone(self.character(), *joint)[0];
        chain.dedup_by_key(pivot);
        chain.push(end);
        Some(chain)
    }
}
