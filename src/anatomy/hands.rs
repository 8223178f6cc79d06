//! Finds a hand's fingers and which way its palm faces.

use glam::Vec3;

use super::figure::Figure;
use super::hints::Word;
use crate::base::{JointId, clearly_greatest};

#[derive(Clone, Debug)]
pub struct Hand {
    pub wrist: JointId,
    /// Each from its knuckle down, without the bone in the palm.
    pub fingers: Vec<Vec<JointId>>,
    pub thumb: Vec<JointId>,
    /// The way the fingers point, and the way the palm faces.
    pub along: Vec3,
    pub palm: Vec3,
}

impl Hand {
    /// `is_left` is unknown for a hand without a body. `thumb_side` is where the thumb would be if
    /// there is none.
    pub fn find(figure: &Figure, wrist: JointId, forearm: Vec3, is_left: Option<bool>, thumb_side: Vec3) -> Self {
        let mut digits = digits(figure, wrist);
        let origin = figure[wrist].position;
        let end = |digit: &[JointId]| digit.last().map_or(origin, |&last| figure.tail(last));
        let named =
            digits.iter().position(|digit| digit.iter().any(|&joint| figure[joint].hint.word == Some(Word::Thumb)));
        let mean = digits.iter().map(|digit| end(digit) - origin).sum::<Vec3>().normalize_or(forearm);
        let most_like_thumb = clearly_greatest(0..digits.len(), |&digit| {
            -(end(&digits[digit]) - origin).normalize_or_zero().dot(mean)
                - (end(&digits[digit]) - origin).dot(mean) / figure[wrist].reach
        });
        let is_unnamed = digits.iter().flatten().all(|&joint| figure[joint].hint.word != Some(Word::Loose("fingers")));
        let thumb = named
            .or(most_like_thumb.filter(|_| digits.len() > 1 && is_unnamed))
            .map(|digit| digits.remove(digit))
            .unwrap_or_default();
        for finger in &mut digits {
            let is_in_palm =
                finger.len() > 2 && figure.distance(wrist, finger[0]) < figure.distance(finger[0], finger[1]);
            finger.drain(..usize::from(is_in_palm));
        }
        let knuckles: Vec3 = digits.iter().map(|finger| figure[finger[0]].position - origin).sum();
        let along = knuckles.normalize_or(forearm);

        let to_thumb = if thumb.is_empty() { thumb_side } else { end(&thumb) - origin };
        let bases = || digits.iter().map(|finger| figure[finger[0]].position);
        let outermost = |way: Vec3| clearly_greatest(bases(), |base| base.dot(way.reject_from_normalized(along)));
        let across = outermost(to_thumb).zip(outermost(-to_thumb)).map(|(index, little)| index - little);
        let across = across.filter(|_| digits.len() > 1).unwrap_or(to_thumb);
        let left_palm = along.cross(across).normalize_or(along.any_orthonormal_vector());
        let curl = || digits.iter().map(|finger| end(finger) - figure[finger[0]].position).sum::<Vec3>() + to_thumb;
        let is_left = is_left.unwrap_or_else(|| curl().dot(left_palm) > 0.0);
        Self { wrist, fingers: digits, thumb, along, palm: if is_left { left_palm } else { -left_palm } }
    }

    /// Whether a joint with no body around it is a hand.
    pub fn is_alone(figure: &Figure, joint: JointId) -> bool {
        let digits = digits(figure, joint);
        let directions = digits
            .iter()
            .map(|digit| (figure.tail(digit[digit.len() - 1]) - figure[joint].position).normalize_or_zero());
        let point_one_way = directions.sum::<Vec3>().length() > 0.8 * digits.len() as f32;
        (4..=6).contains(&digits.len()) && digits.iter().all(|digit| (2..=5).contains(&digit.len())) && point_one_way
    }
}

/// The unbranched chains below a wrist that move skin.
fn digits(figure: &Figure, wrist: JointId) -> Vec<Vec<JointId>> {
    let working =
        |joint: JointId| figure[joint].children.iter().copied().filter(|&child| figure[child].branch_area > 0.0);
    let mut digits = Vec::new();
    let mut pending: Vec<JointId> = working(wrist).collect();
    while let Some(top) = pending.pop() {
        let only_child = |&joint: &JointId| working(joint).next().filter(|_| working(joint).count() == 1);
        let mut chain: Vec<JointId> = std::iter::successors(Some(top), only_child).collect();
        let below: Vec<JointId> = working(chain[chain.len() - 1]).collect();
        chain.retain(|&joint| !figure[joint].hint.is_end);
        // A lone joint right at the wrist is the palm itself.
        let is_palm = chain.len() == 1 && figure[chain[0]].hint.word == Some(Word::Hand);
        // What only one hand has is something that it holds.
        let is_held = figure[wrist].is_sided && !figure[top].is_sided;
        if below.is_empty() && !chain.is_empty() && !is_palm && !is_held {
            digits.push(chain);
        }
        pending.extend(below);
    }
    digits
}
