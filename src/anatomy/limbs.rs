//! Finds the two long bones of an arm or a leg within a chain of joints.

use glam::Vec3;

use super::figure::Figure;
use super::hints::Word;
use crate::base::geometry::{Plane, distance_to_segment, nearest_on_segment};
use crate::base::{JointId, clearly_greatest, clearly_least};

/// Limbs have fewer joints than this above the hand or foot.
const MOST_SEARCHED: usize = 16;

/// The longest line of joints down a branch that leaves the centre line.
#[derive(Clone, Debug)]
pub struct Chain {
    pub joints: Vec<JointId>,
    /// The joints' positions, then the tip of the last bone.
    pub places: Vec<Vec3>,
    pub length: f32,
}

impl Chain {
    pub fn down_from(figure: &Figure, top: JointId) -> Self {
        let joints = figure.main_chain(top);
        let mut places: Vec<Vec3> = joints.iter().map(|&joint| figure[joint].position).collect();
        places.extend(joints.last().map(|&last| figure.tip(last)));
        Self { length: path_length(&places), joints, places }
    }

    pub fn top(&self) -> JointId {
        self.joints[0]
    }

    pub fn end(&self) -> Vec3 {
        self.places[self.joints.len()]
    }

    pub fn direction(&self, figure: &Figure) -> Vec3 {
        (self.end() - figure[self.top()].position).normalize_or_zero()
    }

    pub fn depth(&self, figure: &Figure) -> usize {
        figure.lineage(self.top()).count()
    }

    pub fn has_word(&self, figure: &Figure, word: Word) -> bool {
        self.joints.iter().any(|&joint| figure[joint].hint.word == Some(word))
    }

    pub fn is_named_leg(&self, figure: &Figure) -> bool {
        [Word::Thigh, Word::Shin, Word::Leg, Word::Foot].into_iter().any(|word| self.has_word(figure, word))
    }

    pub fn is_named_arm(&self, figure: &Figure) -> bool {
        [Word::UpperArm, Word::Forearm, Word::Arm, Word::Hand].into_iter().any(|word| self.has_word(figure, word))
    }

    /// From the ankle to the middle of the skin of the foot.
    pub fn foot_span(&self, figure: &Figure, up: Vec3) -> Vec3 {
        let is_low = |joint: &&JointId| (figure[**joint].position - self.end()).dot(up) < 0.33 * self.length;
        let foot = || self.joints.iter().filter(is_low).map(|&joint| &figure[joint]);
        let area: f32 = foot().map(|joint| joint.area).sum();
        let centre = foot().map(|joint| joint.centroid * joint.area).sum::<Vec3>() / area;
        // A foot that rolls on its toes has its joint there, so the shin tells where the ankle is.
        let shin = self.joints.iter().rfind(|joint| !is_low(joint) && figure[**joint].area > 0.0);
        shin.filter(|_| area > 0.0).map_or(Vec3::ZERO, |&shin| centre - figure.tip(shin))
    }
}

fn path_length(places: &[Vec3]) -> f32 {
    places.windows(2).map(|pair| pair[0].distance(pair[1])).sum()
}

/// A joint that takes a share of a long bone's twist.
#[derive(Clone, Copy, Debug)]
pub struct Twist {
    pub joint: JointId,
    /// Where it sits along the bone, from 0 to 1.
    pub along: f32,
}

#[derive(Clone, Debug)]
pub struct LongBone {
    pub joint: JointId,
    pub start: Vec3,
    pub end: Vec3,
    pub twists: Vec<Twist>,
}

impl LongBone {
    pub fn direction(&self) -> Vec3 {
        (self.end - self.start).normalize_or_zero()
    }
}

/// A human-like arm or leg.
#[derive(Clone, Debug)]
pub struct Limb {
    pub top: JointId,
    /// The collarbone or hip bone.
    pub girdle: Option<JointId>,
    pub upper: LongBone,
    pub lower: Option<LongBone>,
    /// The hand or foot.
    pub end: Option<JointId>,
    /// The rest of the chain, below the end.
    pub beyond: Vec<JointId>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Arm,
    Leg,
}

impl Limb {
    pub fn find(figure: &Figure, plane: &Plane, chain: &Chain, kind: Kind) -> Self {
        let last = chain.joints.len().min(MOST_SEARCHED);
        let triples = (0..last).flat_map(|a| (a + 1..last).flat_map(move |b| (b + 1..=last).map(move |c| [a, b, c])));
        let best = clearly_greatest(triples, |&triple| {
            shape_score(figure, plane, chain, kind, triple) + name_score(figure, chain, kind, triple)
        });
        let [a, b, c] = best.unwrap_or([0, 1, 1]);
        let bone = |from: usize, to: usize| LongBone {
            joint: chain.joints[from],
            start: chain.places[from],
            end: chain.places[to],
            twists: Vec::new(),
        };
        let mut limb = Self {
            top: chain.top(),
            girdle: chain.joints[..a]
                .iter()
                .rev()
                .copied()
                .find(|&joint| figure.distance(joint, chain.joints[a]) > 0.02 * chain.length),
            upper: bone(a, b),
            lower: (b < c).then(|| bone(b, c)),
            end: chain.joints.get(c).copied(),
            beyond: chain.joints.iter().skip(c + 1).copied().collect(),
        };
        limb.find_twists(figure, &chain.joints[a..c.min(chain.joints.len())]);
        limb
    }

    pub fn bones(&self) -> impl Iterator<Item = &LongBone> {
        std::iter::once(&self.upper).chain(&self.lower)
    }

    /// A twist joint lies on a long bone, and either is in the chain, hangs from it, or is named so.
    fn find_twists(&mut self, figure: &Figure, spanned: &[JointId]) {
        let beside_top = figure[self.top].parent.iter().flat_map(|&parent| &figure[parent].children);
        let named_beside = beside_top.filter(|&&joint| joint != self.top && figure[joint].hint.is_twist);
        let candidates =
            figure.branch(self.top).into_iter().chain(named_beside.flat_map(|&joint| figure.branch(joint)));
        let below_end = self.end.map(|end| figure.branch(end)).unwrap_or_default();
        let mains: Vec<JointId> = self.bones().map(|bone| bone.joint).chain(self.girdle).chain(self.end).collect();
        for joint in candidates.filter(|joint| !mains.contains(joint) && !below_end.contains(joint)) {
            let found = &figure[joint];
            // A twist joint often starts where its bone does, so its skin tells which bone that is.
            let middle = found.position.midpoint(found.centroid);
            let gap = |bone: &LongBone, place: Vec3| {
                distance_to_segment(place, bone.start, bone.end) / bone.start.distance(bone.end)
            };
            let is_on = |bone: &LongBone| gap(bone, found.position) < 0.12;
            let on_axis = self.bones().any(is_on);
            let bones = std::iter::once(&mut self.upper).chain(&mut self.lower).filter(|bone| is_on(bone) == on_axis);
            let Some(bone) = clearly_least(bones, |bone| gap(bone, middle)) else { continue };
            let along = nearest_on_segment(found.position, bone.start, bone.end);
            let hangs = found.hint.word.is_none_or(|word| !matches!(word, Word::Loose(_)))
                && found.area > 0.0
                && (0.1..0.95).contains(&along);
            let is_above = figure.is_in_branch(bone.joint, joint);
            if spanned.contains(&joint) || !is_above && on_axis && (found.hint.is_twist || hangs) {
                bone.twists
                    .push(Twist { joint, along: along.max(nearest_on_segment(found.centroid, bone.start, bone.end)) });
            }
        }
    }
}

/// The two bones are straight and of about one length, and make up most of the chain.
fn shape_score(figure: &Figure, plane: &Plane, chain: &Chain, kind: Kind, [a, b, c]: [usize; 3]) -> f32 {
    let places = &chain.places;
    let (upper, lower) = (places[a].distance(places[b]), places[b].distance(places[c]));
    if upper.min(lower) <= 0.02 * chain.length {
        return -100.0;
    }
    let unevenness = ((upper / lower).ln().abs() - 0.2).max(0.0);
    let skipped = |from: usize, to: usize| -> f32 {
        let penalty = |at: usize| {
            let length = places[from].distance(places[to]);
            let off_line = distance_to_segment(places[at], places[from], places[to]) / length;
            let off_step = (places[from].distance(places[at]) / length - (at - from) as f32 / (to - from) as f32).abs();
            let forks = figure[chain.joints[at]].children.len() > 2;
            if figure[chain.joints[at]].hint.is_twist {
                0.0
            } else {
                0.05 + 3.0 * off_line + 2.0 * off_step + 0.5 * f32::from(forks)
            }
        };
        (from + 1..to).map(penalty).sum()
    };
    let end = chain.joints.get(c).map(|&end| &figure[end]);
    let no_end = end.is_none_or(|end| end.branch_area == 0.0);
    let has_digits = end.is_some_and(|end| end.children.len() > 2);
    let is_collarbone = kind == Kind::Arm && plane.height_of(places[a]).abs() < 0.13 * (upper + lower);
    let follows_thigh =
        kind == Kind::Leg && (places[a] - places[0]).normalize_or_zero().dot((places[b] - places[a]) / upper) > 0.9;
    let is_hip_bone = kind == Kind::Leg && plane.height_of(places[a]).abs() < 0.25 * plane.height_of(places[b]).abs();
    (upper + lower) / chain.length - 1.2 * unevenness - skipped(a, b) - skipped(b, c) - 0.45 * f32::from(no_end)
        + 0.2 * f32::from(has_digits)
        - 0.5 * f32::from(is_collarbone || is_hip_bone || follows_thigh)
}

/// The first joint of each name counts for its place; a name for another place counts against.
fn name_score(figure: &Figure, chain: &Chain, kind: Kind, triple: [usize; 3]) -> f32 {
    let words = match kind {
        Kind::Arm => [Word::UpperArm, Word::Forearm, Word::Hand],
        Kind::Leg => [Word::Thigh, Word::Shin, Word::Foot],
    };
    let score = |(at, wanted): (usize, Word)| {
        let Some(hint) = chain.joints.get(at).map(|&joint| &figure[joint].hint) else { return 0.0 };
        let is_first = chain.joints[..at].iter().all(|&above| figure[above].hint.word != hint.word);
        match hint.word {
            _ if hint.is_twist => -1.0,
            Some(word) if word == wanted => {
                if is_first {
                    1.0
                } else {
                    -0.3
                }
            }
            Some(Word::Arm | Word::Leg | Word::Shoulder | Word::Hips) | None => 0.0,
            Some(_) => -1.0,
        }
    };
    triple.into_iter().zip(words).map(score).sum()
}
