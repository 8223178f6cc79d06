//! What a VRM says its joints are. That outranks their names and their shapes.

use super::hints::{Hint, Word};
use super::{Role, Side};
use crate::base::JointId;

/// A part's name without its side, its role, and the word that a joint's name would have for it.
const PARTS: [(&str, Role, Option<Word>); 19] = [
    ("hips", Role::Hips, Some(Word::Hips)),
    ("spine", Role::Spine, None),
    ("chest", Role::Chest, None),
    ("upperChest", Role::Chest, None),
    ("neck", Role::Neck, Some(Word::Neck)),
    ("head", Role::Head, Some(Word::Head)),
    ("Shoulder", Role::Shoulder, Some(Word::Collar)),
    ("UpperArm", Role::UpperArm, Some(Word::UpperArm)),
    ("LowerArm", Role::Forearm, Some(Word::Forearm)),
    ("Hand", Role::Hand, Some(Word::Hand)),
    ("Thumb", Role::Thumb, Some(Word::Thumb)),
    ("Index", Role::Finger, Some(Word::Loose("fingers"))),
    ("Middle", Role::Finger, Some(Word::Loose("fingers"))),
    ("Ring", Role::Finger, Some(Word::Loose("fingers"))),
    ("Little", Role::Finger, Some(Word::Loose("fingers"))),
    ("UpperLeg", Role::Thigh, Some(Word::Thigh)),
    ("LowerLeg", Role::Shin, Some(Word::Shin)),
    ("Foot", Role::Foot, Some(Word::Foot)),
    ("Toes", Role::Toe, Some(Word::Toe)),
];

type Humanoid = [(JointId, String)];

fn sideless(name: &str) -> &str {
    name.strip_prefix("left").or_else(|| name.strip_prefix("right")).unwrap_or(name)
}

fn part(name: &str) -> Option<(Role, Option<Word>)> {
    PARTS.iter().find(|part| sideless(name).starts_with(part.0)).map(|part| (part.1, part.2))
}

/// Gives the stated joints the hints of their parts, and takes those from any other joint that is named so.
pub fn correct_hints(humanoid: &Humanoid, hints: &mut [&mut Hint]) {
    let is_taken = |word: &Word| {
        !matches!(word, Word::Loose(_)) && humanoid.iter().filter_map(|(_, name)| part(name)?.1).any(|it| it == *word)
    };
    hints
        .iter_mut()
        .filter(|hint| !hint.is_twist)
        .for_each(|hint| hint.word = hint.word.filter(|word| !is_taken(word)));
    for (joint, name) in humanoid {
        let own = Hint::of(Some(name));
        *hints[joint.index()] = Hint { word: part(name).map_or(own.word, |part| part.1), ..own };
    }
}

pub fn correct_twins(humanoid: &Humanoid, twins: &mut [JointId]) {
    for (joint, name) in humanoid {
        let other = humanoid.iter().find(|other| other.1 != *name && sideless(&other.1) == sideless(name));
        let twin = other.map(|other| other.0).or((sideless(name) == name).then_some(*joint));
        for (one, other) in twin.into_iter().flat_map(|twin| [(*joint, twin), (twin, *joint)]) {
            let former = std::mem::replace(&mut twins[one.index()], other);
            if former != other && twins[former.index()] == one && former != one {
                twins[former.index()] = former;
            }
        }
    }
}

pub fn correct_roles(humanoid: &Humanoid, roles: &mut [Option<Role>], sides: &mut [Option<Side>]) {
    let has_upper_chest = humanoid.iter().any(|(_, name)| name == "upperChest");
    let role_of = |name: &str| Some(if name == "chest" && has_upper_chest { Role::Spine } else { part(name)?.0 });
    let stated: Vec<Role> = humanoid.iter().filter_map(|(_, name)| role_of(name)).collect();
    for role in roles.iter_mut() {
        *role = match *role {
            Some(Role::Chest) if stated.contains(&Role::Chest) => Some(Role::Spine),
            // Chains may have more joints than a VRM has names for.
            Some(Role::Spine | Role::Neck | Role::Thumb | Role::Finger) => *role,
            other => other.filter(|role| !stated.contains(role)),
        };
    }
    for (joint, name) in humanoid {
        (roles[joint.index()], sides[joint.index()]) = (role_of(name), Hint::of(Some(name)).side);
    }
}
