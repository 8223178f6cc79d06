//! Which way the character stands and faces.

use glam::{Mat3, Quat, Vec3};

use super::figure::{Figure, FigureJoint};
use super::hints::Word;
use super::limbs::Chain;
use super::plane::nearest_axis;
use super::{Reading, Side};
use crate::base::clearly_least;
use crate::base::geometry::Plane;

/// The sines by which a leg may point to the side.
const STRAIGHT: f32 = 0.4;
const SPLAYED: f32 = 0.75;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Orientation {
    pub up: Vec3,
    pub front: Vec3,
}

impl Orientation {
    pub const GLTF: Self = Self { up: Vec3::Y, front: Vec3::Z };

    /// The character's own left.
    pub fn left(&self) -> Vec3 {
        self.up.cross(self.front)
    }

    /// From the character's own left, up and front to the scene.
    pub fn axes(&self) -> Mat3 {
        Mat3::from_cols(self.left(), self.up, self.front)
    }

    /// The turn that brings glTF's up and front to these.
    pub fn turn(&self) -> Quat {
        Quat::from_mat3(&self.axes()).normalize()
    }
}

pub(super) fn find_up(figure: &Figure, plane: &Plane, chains: &[Chain], reading: Reading) -> Vec3 {
    match reading {
        Reading::Standing => up_in_scene(figure, plane, chains),
        Reading::ByShape => up_by_shape(figure, plane, chains),
    }
}

/// glTF says that +Y is up. Only straight legs that point another way, below a trunk in line with
/// them, overrule that.
fn up_in_scene(figure: &Figure, plane: &Plane, chains: &[Chain]) -> Vec3 {
    let in_plane = |direction: Vec3| direction.reject_from_normalized(plane.normal).try_normalize();
    let usual = in_plane(Vec3::Y).filter(|up| up.y > 0.7);
    let Some(leg) = likeliest_leg(figure, plane, chains, STRAIGHT) else {
        return usual.or(in_plane(Vec3::Z)).unwrap_or(Vec3::Y);
    };
    let Some(against_leg) = in_plane(-leg.direction(figure)) else { return usual.unwrap_or(Vec3::Y) };
    let trunk = chains.iter().map(|chain| figure[chain.top()].position - figure[leg.top()].position);
    let trunk = trunk.map(|span| span.reject_from_normalized(plane.normal)).sum::<Vec3>().normalize_or_zero();
    let has_wings = chains.iter().any(|chain| chain.has_word(figure, Word::Wing));
    let is_lying = against_leg.y < 0.5 && trunk.dot(against_leg) > 0.85 && !has_wings;
    usual.filter(|_| !is_lying).unwrap_or_else(|| in_plane(nearest_axis(against_leg)).unwrap_or(against_leg))
}

/// With no help from the scene: away from the floor that four legs stand on, or else along the body.
fn up_by_shape(figure: &Figure, plane: &Plane, chains: &[Chain]) -> Vec3 {
    let flat = |way: Vec3| way.reject_from_normalized(plane.normal);
    let any = flat(Vec3::Y).try_normalize().or(flat(Vec3::Z).try_normalize()).unwrap_or(Vec3::Y);
    let is_leg = |chain: &&Chain| chain.is_named_leg(figure) || !chain.is_named_arm(figure);
    let leg =
        [STRAIGHT, SPLAYED].into_iter().find_map(|most| likeliest_leg(figure, plane, chains, most).filter(is_leg));
    let is_head = |joint: &&FigureJoint| joint.is_main && !joint.is_sided && joint.hint.word == Some(Word::Head);
    let head = figure.order.iter().map(|&joint| &figure[joint]).find(is_head).map(|head| head.position);
    let Some(leg) = leg else {
        let spine = head.zip(figure.root).map(|(head, root)| flat(head - figure[root].position));
        return spine.and_then(|spine| figure.direction_of(spine)).unwrap_or(any);
    };
    let (hip, against_leg) = (figure[leg.top()].position, flat(-leg.direction(figure)).normalize_or(any));
    let from_hip = |chain: &Chain| flat(figure[chain.top()].position - hip);
    let trunk = head.map_or_else(|| chains.iter().map(from_hip).sum(), |head| flat(head - hip));
    let trunk = figure.direction_of(trunk).unwrap_or(against_leg);
    let stands_too = |chain: &&Chain| {
        let stride = flat(chain.end() - leg.end());
        from_hip(chain).length() > 0.3 * leg.length
            && from_hip(chain).normalize_or_zero().dot(against_leg).abs() < 0.7
            && chain.direction(figure).dot(against_leg) < -0.3
            && stride.normalize_or_zero().dot(against_leg).abs() < 0.7
    };
    let floor = clearly_least(chains.iter().filter(stands_too), |chain| chain.end().dot(against_leg));
    let has_wings = chains.iter().any(|chain| chain.has_word(figure, Word::Wing));
    let up = match floor {
        Some(fore) => against_leg.reject_from(flat(fore.end() - leg.end())),
        None if has_wings => against_leg,
        // It sits.
        None if trunk.dot(against_leg) < 0.5 => trunk,
        None => against_leg + trunk,
    };
    up.normalize_or(against_leg)
}

fn likeliest_leg<'a>(figure: &Figure, plane: &Plane, chains: &'a [Chain], most_sideways: f32) -> Option<&'a Chain> {
    let along_plane = chains.iter().filter(|chain| chain.direction(figure).dot(plane.normal).abs() < most_sideways);
    let rank = |chain: &&Chain| {
        chain.depth(figure) as f32 - 100.0 * f32::from(chain.is_named_leg(figure)) - chain.length / figure.size
    };
    clearly_least(along_plane, rank)
}

/// Weighs the signs of which of the two level directions in the plane is the front. `trunk` runs
/// from the hips toward the head.
pub fn find_front(figure: &Figure, plane: &Plane, up: Vec3, legs: &[Chain], trunk: Vec3) -> Vec3 {
    let guess = plane.normal.cross(up).normalize_or(Vec3::Z);
    let lean = |span: Vec3| span.normalize_or_zero().dot(guess);
    let named_side = |joint: &FigureJoint| match joint.hint.side? {
        Side::Left => Some(plane.height_of(joint.position)),
        Side::Right => Some(-plane.height_of(joint.position)),
    };
    let heights = || figure.joints.iter().filter(|joint| joint.is_main).filter_map(named_side);
    let names = heights().sum::<f32>() / heights().map(f32::abs).sum::<f32>().max(1e-3 * figure.size);
    let level_trunk = if lean(trunk).abs() > 0.7 { lean(trunk).signum() } else { 0.0 };
    let toes: f32 = legs.iter().map(|leg| lean(leg.foot_span(figure, up))).sum::<f32>() / legs.len().max(1) as f32;
    let ends = lean(named_span(figure, Word::Loose("face"))) - lean(named_span(figure, Word::Tail));
    let votes = 3.0 * (level_trunk + ends) + 2.5 * toes + 1.5 * names + 0.3 * guess.z + 0.01 * guess.x;
    // Adding zero turns -0 into 0.
    guess * votes.signum() + Vec3::ZERO
}

/// Which way the joints with this word in their names lie from those that they hang from.
fn named_span(figure: &Figure, word: Word) -> Vec3 {
    let named = figure.joints.iter().filter(|joint| joint.is_main && joint.hint.word == Some(word));
    named.filter_map(|joint| Some(joint.position - figure[joint.parent?].position)).sum()
}
