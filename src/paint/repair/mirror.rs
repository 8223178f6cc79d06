//! Copies one side's weights onto the other.

use std::collections::BTreeMap;
use std::fmt;

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::cracks;
use super::fill::fill;
use crate::anatomy::{MirrorMap, Side, piece_numbers};
use crate::base::{JointId, PointId};
use crate::paint::settle::{gather, settle};
use crate::paint::{Canvas, Edit, Touches};
use crate::surface::{Character, Posed};
use crate::weights::{Influence, Row, WeightTable, row};

/// As a share of the character's size: how far a mesh's own centre line may wander from the plane.
const CENTRE_BAND: f32 = 2e-3;
/// Surroundings that the mirror changes by this much were wrecked. On the centre line, only half of them change.
const WRECKED: f32 = 0.5;
/// A point may have this many times the weight that its surroundings have on a joint.
const PLAUSIBLE: f32 = 2.0;
/// On a coarse mesh, the centre line differs more than that from what lies beside it.
const PLAUSIBLE_ON_CENTRE: f32 = 8.0;

/// What became of the points that have no twin to copy from.
#[derive(Debug, Default)]
pub struct Untwinned {
    kept: usize,
    refilled: usize,
}

struct Mirror<'a> {
    canvas: &'a Canvas<'a>,
    character: &'a Character,
    map: &'a MirrorMap,
    from: Side,
}

/// A pair is mirrored if either of its points is selected.
pub fn mirror(
    canvas: &Canvas,
    character: &Character,
    map: &MirrorMap,
    weights: &WeightTable,
    from: Side,
) -> (Edit, Untwinned) {
    let canvas = &Canvas { mirror: Some(map), ..*canvas };
    let (mirror, touches) = (Mirror { canvas, character, map, from }, Touches::whole(canvas, 1.0, 1.0));
    let touched: Vec<(PointId, f32)> = touches.merged().map(|(point, touch)| (point, touch.amount)).collect();
    let refills = mirror.refills(touched.iter().map(|touch| touch.0), weights);
    let mut mended = weights.clone();
    mended.set_rows(&refills);
    let is_refilled = |point: PointId| refills.binary_search_by_key(&point, |refill| refill.0).is_ok();
    let outcomes = touched.par_iter().map(|&(point, amount)| {
        let image = Some(mirror.image(point, &mended, |_| true)).filter(|image| !image.is_empty());
        let wanted = image.or_else(|| is_refilled(point).then(|| Row::from_slice(mended.row(point))));
        (point, settle(canvas, point, weights.row(point), &wanted.unwrap_or_default(), amount))
    });
    let unpaired =
        touched.iter().filter(|&&(point, _)| mirror.is_target(point) && map.twin(point).shares().next().is_none());
    let untwinned = Untwinned { kept: unpaired.filter(|touch| !is_refilled(touch.0)).count(), refilled: refills.len() };
    (gather(touches.obstacle(), outcomes).or_say("the two sides match already"), untwinned)
}

impl Mirror<'_> {
    fn side(&self, point: PointId) -> Option<Side> {
        self.map.side_of(&self.character.surface, point)
    }

    fn is_target(&self, point: PointId) -> bool {
        self.side(point).is_some_and(|side| side != self.from)
    }

    fn is_central(&self, place: glam::Vec3) -> bool {
        self.map.plane.height_of(place).abs() < CENTRE_BAND * self.character.surface.size()
    }

    /// Empty on the side that is copied, and where there is nothing to copy. The centre line is made even.
    fn image(&self, point: PointId, weights: &WeightTable, is_trusted: impl Fn(PointId) -> bool) -> Row {
        let sources = self.map.twin(point).shares().filter(|&(image, _)| !self.is_target(image) && is_trusted(image));
        let source = row::mean(sources.map(|(image, share)| (weights.row(image), share)));
        let mirrored = self.canvas.rules.mirrored(&source);
        match self.side(point) {
            None => row::mean([(source.as_slice(), 1.0), (mirrored.as_slice(), 1.0)]),
            Some(side) if side == self.from => Row::new(),
            Some(_) => mirrored,
        }
    }

    /// The centre line and the points with no twin have nothing to copy, yet a wrecked side takes them
    /// along. One is refilled if its surroundings were wrecked and its weights are foreign to the new ones.
    fn refills(&self, touched: impl Iterator<Item = PointId>, weights: &WeightTable) -> Vec<(PointId, Row)> {
        let is_off_centre =
            |point: PointId| self.side(point).is_some() && !self.is_central(self.character.surface.position(point));
        let doubtful = touched.filter(|&point| !is_off_centre(point) || self.is_target(point));
        let images = doubtful.map(|point| {
            (point, if is_off_centre(point) { self.image(point, weights, is_off_centre) } else { Row::new() })
        });
        let (doubtful, copied): (Vec<_>, Vec<_>) = images.partition(|(_, image)| image.is_empty());
        if copied.iter().all(|(point, image)| row::moved(image, weights.row(*point)) < WRECKED / 2.0) {
            return Vec::new();
        }
        let (doubtful, mut mirrored): (Vec<PointId>, _) =
            (doubtful.into_iter().map(|(point, _)| point).collect(), weights.clone());
        mirrored.set_rows(&copied);
        // The damage may have cracked their seams, which the refill must not keep open.
        let (surface, posed) = (&self.character.surface, self.canvas.posed);
        let cracks = cracks::find(surface, weights, |pair| {
            pair.iter().all(|point| doubtful.binary_search(point).is_ok()) && !cracks::morph_apart(surface, pair)
        });
        let joins = posed.joins.with(cracks.groups().iter().cloned());
        let canvas = Canvas { posed: Posed { joins: &joins, ..posed }, ..*self.canvas };
        let [before, after] = [weights, &mirrored].map(|table| fill(&canvas, &doubtful, table));
        let is_spoiled = |point: PointId, before: &[Influence], after: &[Influence]| {
            let factor = if is_off_centre(point) { PLAUSIBLE } else { PLAUSIBLE_ON_CENTRE };
            let plausible = |entry: &Influence| {
                if self.is_one_sided(entry.joint) {
                    entry.weight
                } else {
                    entry.weight.min(factor * row::weight(after, entry.joint))
                }
            };
            let sound: f32 = row::normalized(weights.row(point)).iter().map(plausible).sum();
            let mut wreck = Row::from_slice(before);
            row::add_scaled(&mut wreck, after, -1.0);
            let is_foreign = sound < 0.5 || row::moved(weights.row(point), &row::normalized(&wreck)) < WRECKED / 2.0;
            let was_wrecked = row::moved(before, after) > if is_off_centre(point) { WRECKED } else { WRECKED / 2.0 };
            weights.row(point).is_empty() || was_wrecked && is_foreign
        };
        let verdicts: Vec<bool> =
            (0..doubtful.len()).map(|at| is_spoiled(doubtful[at], &before[at], &after[at])).collect();
        // Off the centre line a piece goes by the majority, or it would come out speckled.
        let (piece, mut votes) = (piece_numbers(surface), FxHashMap::<usize, i32>::default());
        for (&point, &is_spoiled) in doubtful.iter().zip(&verdicts).filter(|(point, _)| is_off_centre(**point)) {
            *votes.entry(piece[point.index()]).or_default() += if is_spoiled { 1 } else { -1 };
        }
        let found = doubtful.into_iter().zip(after).zip(verdicts).filter(|((point, after), is_spoiled)| {
            !after.is_empty()
                && if is_off_centre(*point) && !weights.row(*point).is_empty() {
                    votes[&piece[point.index()]] > 0
                } else {
                    *is_spoiled
                }
        });
        let mut refills: BTreeMap<PointId, Row> = found.map(|(refill, _)| refill).collect();
        for group in cracks.groups() {
            let mean = row::mean(group.iter().filter_map(|point| Some((refills.get(point)?.as_slice(), 1.0))));
            refills.extend(group.iter().filter(|_| !mean.is_empty()).map(|&point| (point, mean.clone())));
        }
        refills.into_iter().collect()
    }

    /// Such as a satchel's own joint, which its surroundings never have.
    fn is_one_sided(&self, joint: JointId) -> bool {
        self.canvas.rules.partner(joint).is_none() && {
            let pivot = self.canvas.anatomy.bone(self.character, joint)[0];
            self.map.plane.height_of(pivot).abs() > 5.0 * CENTRE_BAND * self.character.surface.size()
        }
    }
}

impl fmt::Display for Untwinned {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let counts = [(self.kept, "keep their weights"), (self.refilled, "were refilled from their surroundings")];
        let told =
            counts.iter().filter(|count| count.0 > 0).map(|(points, fate)| format!("{points} with no twin {fate}"));
        formatter.write_str(&told.collect::<Vec<_>>().join(", "))
    }
}
