//! Sorts a figure's branches into trunk, arms, legs, wings and tails.

use glam::Vec3;

use super::figure::Figure;
use super::hands::Hand;
use super::hints::Word;
use super::limbs::{Chain, Kind, Limb};
use super::orientation::{Orientation, find_front, find_up};
use super::{Reading, Side};
use crate::base::geometry::Plane;
use crate::base::{JointId, clearly_greatest, clearly_least};

/// A branch shorter than this share of the figure's size is no limb, unless it is named as one.
const SHORTEST_LIMB: f32 = 0.1;

#[derive(Debug, Default)]
pub struct Trunk {
    pub hips: Option<JointId>,
    /// The top of a hind leg.
    pub haunch: Option<JointId>,
    /// From above the hips up to the chest.
    pub spine: Vec<JointId>,
    pub neck: Vec<JointId>,
    pub head: Option<JointId>,
}

#[derive(Debug)]
pub struct Body {
    pub orientation: Orientation,
    pub trunk: Trunk,
    /// Arms and legs are those of an upright body; any other's legs are `beast_legs`.
    pub arms: Vec<Limb>,
    pub legs: Vec<Limb>,
    pub hands: Vec<Hand>,
    pub beast_legs: Vec<Chain>,
    pub wings: Vec<Chain>,
    pub tails: Vec<Chain>,
}

impl Body {
    /// Also moves twist joints to their limbs, and arms off the neck.
    pub(super) fn recognise(figure: &mut Figure, plane: &Plane, known: Option<Orientation>, reading: Reading) -> Self {
        let chains = limb_chains(figure);
        let up = known.map_or_else(|| find_up(figure, plane, &chains, reading), |known| known.up);
        let (mut legs, mut others): (Vec<Chain>, Vec<Chain>) =
            chains.iter().cloned().partition(|chain| is_leg(figure, &chains, chain, up));
        let mut trunk = find_trunk(figure, &legs, &others, up);
        // A beast's chains can fork in the middle of its back, or at its shoulders, so its hips say less than its legs.
        let span = trunk.haunch.or(trunk.hips).zip(trunk.spine.last().or(trunk.head.as_ref()));
        let span = span.map_or(up, |(rear, &top)| figure[top].position - figure[rear].position);
        let span = span.reject_from_normalized(plane.normal);
        let is_upright = figure.direction_of(span).unwrap_or(up).dot(up) > 0.7;
        if is_upright {
            // Long arms reach the floor too, and so does a skirt.
            let best = best_pair(figure, plane, &legs, |leg| {
                10.0 * f32::from(leg.is_named_leg(figure)) - figure[leg.top()].position.dot(up) / figure.size
                    + area_share(figure, leg)
            });
            others.extend(legs.into_iter().filter(|leg| best.iter().all(|kept| kept.top() != leg.top())));
            legs = best;
            trunk = find_trunk(figure, &legs, &others, up);
        }
        let orientation =
            known.unwrap_or_else(|| Orientation { up, front: find_front(figure, plane, up, &legs, span) });
        let is_wing = |chain: &Chain| {
            let spreads = chain.direction(figure).dot(plane.normal).abs() > 0.6 && chain.length > 0.2 * figure.size;
            chain.has_word(figure, Word::Wing) || !is_upright && spreads && !chain.is_named_arm(figure)
        };
        let (wings, mut others): (Vec<Chain>, Vec<Chain>) = others.into_iter().partition(is_wing);
        let on_trunk = |chain: &Chain| trunk.head.is_none_or(|head| !figure.is_in_branch(chain.top(), head));
        others.retain(|chain| {
            on_trunk(chain)
                && (chain.is_named_arm(figure) || figure[chain.top()].parent != trunk.hips || legs.is_empty())
        });
        let mut arms = best_pair(figure, plane, &others, |arm| arm_score(figure, arm));
        others.retain(|other| {
            other.is_named_arm(figure) && other.joints.len() > 2 && arms.iter().all(|arm| arm.top() != other.top())
        });
        arms.extend(others);

        let limbs = |chains: &[Chain], kind| {
            chains.iter().map(|chain| Limb::find(figure, plane, chain, kind)).collect::<Vec<_>>()
        };
        let mut body = Self {
            arms: limbs(&arms, Kind::Arm),
            legs: if is_upright { limbs(&legs, Kind::Leg) } else { Vec::new() },
            tails: find_tails(figure, &trunk, &legs, &orientation),
            beast_legs: if is_upright { Vec::new() } else { legs },
            hands: Vec::new(),
            orientation,
            trunk,
            wings,
        };
        body.hands = body.find_hands(figure, plane);
        figure.reparent(body.corrections(figure));
        body
    }

    /// How far to the character's left of the hips a place is.
    pub fn leftward(&self, figure: &Figure, place: Vec3) -> f32 {
        (place - self.trunk.hips.map_or(Vec3::ZERO, |hips| figure[hips].position)).dot(self.orientation.left())
    }

    fn find_hands(&self, figure: &Figure, plane: &Plane) -> Vec<Hand> {
        let front = self.orientation.front;
        let of_arm = |arm: &Limb| {
            let is_left = plane.height_of(arm.upper.start) * plane.normal.dot(self.orientation.left()) > 0.0;
            Some(Hand::find(figure, arm.end?, arm.lower.as_ref()?.direction(), Some(is_left), front))
        };
        if self.trunk.hips.is_some() {
            return self.arms.iter().filter_map(of_arm).collect();
        }
        let near_root = figure.root.map(|root| figure.main_chain(root)).unwrap_or_default().into_iter().take(4);
        let alone =
            near_root.filter(|&joint| figure[joint].children.len() > 1).find(|&joint| Hand::is_alone(figure, joint));
        let is_left = |wrist: JointId| figure[wrist].hint.side.map(|side| side == Side::Left);
        alone.map(|wrist| Hand::find(figure, wrist, front, is_left(wrist), front)).into_iter().collect()
    }

    fn corrections(&self, figure: &Figure) -> Vec<(JointId, JointId)> {
        let mut moves = Vec::new();
        for bone in self.arms.iter().chain(&self.legs).flat_map(Limb::bones) {
            let is_astray = |twist: &JointId| {
                figure[*twist].parent != Some(bone.joint)
                    && bone.twists.iter().all(|other| figure[*twist].parent != Some(other.joint))
            };
            moves
                .extend(bone.twists.iter().map(|twist| twist.joint).filter(is_astray).map(|twist| (twist, bone.joint)));
        }
        let on_neck = |arm: &&Limb| figure[arm.top].parent.is_some_and(|parent| self.trunk.neck.contains(&parent));
        moves.extend(self.arms.iter().filter(on_neck).filter_map(|arm| Some((arm.top, *self.trunk.spine.last()?))));
        moves
    }
}

/// The branches that leave the centre line and could be limbs.
fn limb_chains(figure: &Figure) -> Vec<Chain> {
    let is_top = |&joint: &JointId| {
        let from_centre = figure[joint].parent.is_some_and(|parent| figure[parent].in_body && !figure[parent].is_sided);
        figure[joint].is_main && figure[joint].is_sided && from_centre && figure[joint].branch_area > 0.0
    };
    let could_be_limb = |chain: &Chain| {
        let is_named = chain.is_named_arm(figure) || chain.is_named_leg(figure);
        let top = &figure[chain.top()].hint;
        let is_long = chain.length > SHORTEST_LIMB * figure.size && chain.joints.len() > 1;
        !matches!(top.word, Some(Word::Loose(_) | Word::Tail)) && !top.is_twist && (is_named || is_long)
    };
    figure.order.iter().copied().filter(is_top).map(|top| Chain::down_from(figure, top)).filter(could_be_limb).collect()
}

/// A leg ends near the floor, well below where it starts.
fn is_leg(figure: &Figure, all: &[Chain], chain: &Chain, up: Vec3) -> bool {
    let floor = all.iter().map(|chain| chain.end().dot(up)).fold(f32::INFINITY, f32::min);
    let drop = (figure[chain.top()].position - chain.end()).dot(up);
    let stands = drop > 0.3 * chain.length && chain.end().dot(up) - floor < 0.3 * drop;
    (stands || chain.is_named_leg(figure) && !chain.is_named_arm(figure)) && !chain.has_word(figure, Word::Wing)
}

fn area_share(figure: &Figure, chain: &Chain) -> f32 {
    figure.root.map_or(0.0, |root| figure[chain.top()].branch_area / figure[root].branch_area)
}

fn arm_score(figure: &Figure, chain: &Chain) -> f32 {
    let has_fingers = chain.joints.iter().any(|&joint| figure[joint].children.len() > 2);
    10.0 * f32::from(chain.is_named_arm(figure))
        + f32::from(has_fingers)
        + chain.length / figure.size
        + area_share(figure, chain)
}

/// The best chain on each side.
fn best_pair(figure: &Figure, plane: &Plane, chains: &[Chain], score: impl Fn(&Chain) -> f32) -> Vec<Chain> {
    let is_above = |chain: &Chain| plane.height_of(chain.end().midpoint(figure[chain.top()].position)) > 0.0;
    let best_on =
        |above: bool| clearly_greatest(chains.iter().filter(|chain| is_above(chain) == above), |chain| score(chain));
    [true, false].into_iter().filter_map(best_on).cloned().collect()
}

fn find_trunk(figure: &Figure, legs: &[Chain], others: &[Chain], up: Vec3) -> Trunk {
    let host = |chain: &Chain| figure[chain.top()].parent;
    let named = |word: Word| {
        let is_it = |joint: &JointId| figure[*joint].hint.word == Some(word) && !figure[*joint].is_sided;
        figure.root.and_then(|root| figure.branch(root).into_iter().find(is_it))
    };
    let named_head = named(Word::Head);
    // Hind legs are those farthest from the head, nearest to the tail or, lacking those names, nearest to the root.
    let hind = match (named_head.or_else(|| named(Word::Neck)), named(Word::Tail)) {
        (Some(head), _) => clearly_greatest(legs, |leg| figure.distance(leg.top(), head)),
        (None, Some(tail)) => clearly_least(legs, |leg| figure.distance(leg.top(), tail)),
        (None, None) => clearly_least(legs, |leg| leg.depth(figure) as f32),
    };
    let Some(seat) = hind.and_then(host).or(figure.root.filter(|_| !others.is_empty())) else {
        return Trunk::default();
    };
    let below_head = |chain: &&Chain| named_head.is_none_or(|head| !figure.is_in_branch(chain.top(), head));
    let fore_legs = legs.iter().filter(|leg| host(leg) != Some(seat));
    let upper = clearly_greatest(fore_legs, |leg| figure.distance(leg.top(), seat));
    let upper = upper.or_else(|| clearly_greatest(others.iter().filter(below_head), |chain| arm_score(figure, chain)));
    let chest = upper.and_then(host).unwrap_or(seat);
    let head = named_head.or_else(|| find_head(figure, seat, chest, up));

    let above_seat: Vec<JointId> = figure.lineage(seat).collect();
    let mut path: Vec<JointId> =
        figure.lineage(head.unwrap_or(chest)).take_while(|joint| !above_seat.contains(joint)).collect();
    let fork = path.last().and_then(|&lowest| figure[lowest].parent).unwrap_or(seat);
    let is_named_hips = |joint: &JointId| figure[*joint].hint.word == Some(Word::Hips) && figure[*joint].in_body;
    path.reverse();
    path.retain(|&joint| Some(joint) != head);
    let named_neck = path.iter().position(|&joint| figure[joint].hint.word == Some(Word::Neck));
    let past_chest = path.iter().position(|&joint| joint == chest).map(|chest| chest + 1);
    let neck = path.split_off(named_neck.or(past_chest).unwrap_or(path.len()));
    let hips = figure.lineage(fork).take(2).find(is_named_hips).unwrap_or(fork);
    Trunk { hips: Some(hips), haunch: hind.map(Chain::top), spine: path, neck, head }
}

/// Follows the centre line onward from the chest, to where it forks or swells.
fn find_head(figure: &Figure, hips: JointId, chest: JointId, up: Vec3) -> Option<JointId> {
    let onward = figure.direction_of(figure[chest].position - figure[hips].position).unwrap_or(up);
    let next = |&joint: &JointId| {
        let central = figure[joint]
            .children
            .iter()
            .copied()
            .filter(|&child| !figure[child].is_sided && figure[child].branch_area > 0.0);
        let ahead = central.filter(|&child| (figure[child].centroid - figure[chest].position).dot(onward) >= 0.0);
        clearly_greatest(ahead, |&child| figure[child].branch_area)
    };
    let path: Vec<JointId> = std::iter::successors(next(&chest), next).collect();
    let forks =
        |&joint: &JointId| figure[joint].children.iter().filter(|&&child| figure[child].branch_area > 0.0).count() > 1;
    let largest = path.iter().map(|&joint| figure[joint].area).fold(0.0, f32::max);
    let is_level = onward.dot(up).abs() < 0.7;
    let swelling = if is_level {
        path.last().copied()
    } else {
        path.iter().copied().find(|&joint| figure[joint].area >= 0.6 * largest)
    };
    path.iter().copied().find(forks).or(swelling)
}

/// Central chains that are named tails, or that leave the hips backward and bear no legs.
fn find_tails(figure: &Figure, trunk: &Trunk, legs: &[Chain], orientation: &Orientation) -> Vec<Chain> {
    let is_named = |joint: JointId| figure[joint].hint.word == Some(Word::Tail);
    let is_tail = |&joint: &JointId| {
        let found = &figure[joint];
        let Some(parent) = found.parent.filter(|_| found.in_body && found.branch_area > 0.0) else { return false };
        let trails = || {
            let chain = Chain::down_from(figure, joint);
            chain.joints.len() > 1 && chain.direction(figure).dot(orientation.front) < -0.3
        };
        let could_be =
            Some(parent) == trunk.hips && found.hint.word.is_none() && !found.is_sided && !trunk.spine.contains(&joint);
        let bears_legs = || legs.iter().any(|leg| figure.is_in_branch(leg.top(), joint));
        is_named(joint) && !is_named(parent) || could_be && trails() && !bears_legs()
    };
    figure.order.iter().copied().filter(is_tail).map(|top| Chain::down_from(figure, top)).collect()
}
