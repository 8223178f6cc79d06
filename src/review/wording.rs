//! Findings in plain words.

use super::Kind;
use super::exam::Exam;
use super::suspect::{Scope, Suspect};
use crate::anatomy::{Role, Side};
use crate::base::JointId;
use crate::weights::row;

pub fn joint_name<'a>(exam: &'a Exam, joint: Option<JointId>) -> &'a str {
    joint.map_or("", |joint| &exam.character.skeleton.joint(joint).name)
}

pub fn message(exam: &Exam, suspect: &Suspect, vertices: usize) -> String {
    let (count, have, follow) = match vertices {
        1 => ("1 vertex".to_owned(), "has", "follows"),
        _ => (format!("{vertices} vertices"), "have", "follow"),
    };
    let (name, has_both) = (joint_name(exam, suspect.joint), matches!(suspect.scope, Scope::BothSides));
    let twin = suspect.joint.and_then(|joint| exam.canvas.rules.partner(joint)).filter(|_| has_both);
    let joint = twin.map_or(name.to_owned(), |twin| format!("{name} or {}", joint_name(exam, Some(twin))));
    let place = host(suspect).map_or_else(String::new, |host| place(exam, host, has_both));
    match (&suspect.scope, suspect.kind) {
        (Scope::Mesh { message, .. } | Scope::Motion { message, .. }, _) => message.clone(),
        (Scope::Rule(fault), _) => format!("{count} {have} {fault}"),
        (_, Kind::Unbound) => format!("{count}{place} {have} no weights"),
        (_, Kind::Crack) => format!("a seam{place} opens when {joint} turns: its {count} are not weighted alike"),
        (_, Kind::Stray) => format!("{count}{place} {follow} {joint}"),
        (_, Kind::Opposite) => format!("{count}{place} {follow} {joint}, on the other side"),
        (_, Kind::Crease) => format!("the skin creases where {joint} bends: {count} {have} no blend"),
        _ => format!("{count}{place} {have} uneven weights, which show when {joint} turns"),
    }
}

/// The joint that names the place. A minor weight from the other side need not lie on its twin's skin.
fn host(suspect: &Suspect) -> Option<JointId> {
    let (point, [own, likelier]) = suspect.witness.as_ref()?;
    let is_sound = |&joint: &JointId| suspect.kind == Kind::Opposite && !suspect.culprits.contains(&(*point, joint));
    row::strongest(own).filter(is_sound).or_else(|| row::strongest(likelier))
}

/// Where the skin that follows a joint lies, with a space in front.
pub fn place(exam: &Exam, joint: JointId, has_both: bool) -> String {
    let anatomy = exam.canvas.anatomy;
    let limb = match anatomy.role(joint) {
        None | Some(Role::Twist) => {
            return format!(" near {}{}", joint_name(exam, Some(joint)), if has_both { " on both sides" } else { "" });
        }
        Some(Role::Hips) => "hips",
        Some(Role::Spine) => "trunk",
        Some(Role::Chest) => "chest",
        Some(Role::Neck) => "neck",
        Some(Role::Head) => "head",
        Some(Role::Shoulder) => "shoulder",
        Some(Role::UpperArm) => "upper arm",
        Some(Role::Forearm) => "forearm",
        Some(Role::Hand) => "hand",
        Some(Role::Thumb) => "thumb",
        Some(Role::Finger) => "fingers",
        Some(Role::Thigh) => "thigh",
        Some(Role::Shin) => "shin",
        Some(Role::Foot) => "foot",
        Some(Role::Toe) => "toes",
        Some(Role::Leg) => "leg",
        Some(Role::Wing) => "wing",
        Some(Role::Tail) => "tail",
    };
    match anatomy.sides[joint.index()] {
        None => format!(" on the {limb}"),
        Some(_) if has_both => format!(" on the left and right {limb}"),
        Some(Side::Left) => format!(" on the left {limb}"),
        Some(Side::Right) => format!(" on the right {limb}"),
    }
}
