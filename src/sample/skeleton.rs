//! The joints: their numbering, names, hierarchy and rest pose.

use glam::{Quat, Vec3, vec3};

use super::frame::{Frame, mirrored};

/// An index into the skin's joints: the centre line first, then the left side, then the right.
pub type Joint = usize;

pub const HIPS: Joint = 0;
pub const SPINE: Joint = 1;
pub const CHEST: Joint = 2;
pub const NECK: Joint = 3;
pub const HEAD: Joint = 4;
pub const SHOULDER: Joint = 5;
pub const UPPER_ARM: Joint = 6;
pub const FOREARM: Joint = 7;
pub const HAND: Joint = 8;
pub const THIGH: Joint = 9;
pub const SHIN: Joint = 10;
pub const FOOT: Joint = 11;
pub const TOE: Joint = 12;
const FIRST_DIGIT: Joint = 13;

const JOINTS_PER_SIDE: usize = FIRST_DIGIT - SHOULDER + 3 * DIGITS.len();
pub const JOINT_COUNT: usize = SHOULDER + 2 * JOINTS_PER_SIDE;

/// The same joint on the other side of the body.
pub fn opposite(joint: Joint) -> Joint {
    if joint < SHOULDER {
        joint
    } else if joint < SHOULDER + JOINTS_PER_SIDE {
        joint + JOINTS_PER_SIDE
    } else {
        joint - JOINTS_PER_SIDE
    }
}

pub fn upper_arm() -> Frame {
    Frame::new(vec3(0.178, 1.398, -0.018), vec3(1.0, -0.55, -0.04), Vec3::Y)
}

pub fn forearm() -> Frame {
    upper_arm().child([0.28, 0.0, 0.0], [1.0, 0.0, 0.16], [0.0, 1.0, 0.0])
}

pub fn hand() -> Frame {
    forearm().advanced(0.25, -0.06)
}

pub fn thigh() -> Frame {
    let hip = vec3(0.086, 0.925, -0.002);
    Frame::new(hip, KNEE - hip, Vec3::Z)
}

pub fn shin() -> Frame {
    Frame::new(KNEE, ANKLE - KNEE, Vec3::Z)
}

/// Level with the floor under the ankle, pointing at the toes. Its side axis points inwards.
pub fn footprint() -> Frame {
    Frame::new(ANKLE.with_y(0.0), vec3(0.13, 0.0, 1.0), Vec3::Y)
}

const KNEE: Vec3 = vec3(0.106, 0.495, 0.008);
const ANKLE: Vec3 = vec3(0.122, 0.08, -0.032);

/// A finger or the thumb, in the hand's coordinates.
pub struct Digit {
    name: &'static str,
    pub first_joint: Joint,
    root: [f32; 3],
    direction: [f32; 3],
    nail_side: [f32; 3],
    pub lengths: [f32; 3],
    pub radius: f32,
}

impl Digit {
    const fn finger(name: &'static str, number: usize, root: [f32; 3], splay: f32, length: f32, radius: f32) -> Self {
        Self {
            name,
            first_joint: FIRST_DIGIT + 3 * number,
            root,
            direction: [1.0, -0.08, splay],
            nail_side: [0.0, 1.0, 0.0],
            lengths: [0.46 * length, 0.29 * length, 0.25 * length],
            radius,
        }
    }

    /// The frames of the three bones, in a relaxed curl.
    pub fn frames(&self) -> [Frame; 3] {
        let first = hand().child(self.root, self.direction, self.nail_side);
        let second = first.advanced(self.lengths[0], 0.18);
        [first, second, second.advanced(self.lengths[1], 0.12)]
    }
}

/// From the thumb to the little finger.
pub const DIGITS: [Digit; 5] = [
    Digit {
        name: "thumb",
        first_joint: FIRST_DIGIT,
        root: [0.021, -0.004, 0.023],
        direction: [0.62, -0.2, 0.85],
        nail_side: [-0.1, 0.9, 0.3],
        lengths: [0.044, 0.03, 0.027],
        radius: 0.012,
    },
    Digit::finger("index", 1, [0.092, 0.001, 0.030], 0.15, 0.092, 0.0102),
    Digit::finger("middle", 2, [0.095, 0.003, 0.009], 0.02, 0.100, 0.0104),
    Digit::finger("ring", 3, [0.091, 0.002, -0.011], -0.11, 0.094, 0.0099),
    Digit::finger("pinky", 4, [0.084, -0.001, -0.029], -0.27, 0.076, 0.009),
];

/// A joint at rest, in world space.
pub struct Bone {
    pub name: String,
    pub parent: Option<Joint>,
    pub position: Vec3,
    pub rotation: Quat,
}

impl Bone {
    fn new(name: &str, parent: Option<Joint>, frame: Frame) -> Self {
        Self { name: name.to_owned(), parent, position: frame.origin, rotation: frame.bone_rotation() }
    }

    fn on_right_side(&self) -> Self {
        let [x, y, z, w] = self.rotation.to_array();
        Self {
            name: self.name.replace(".L", ".R"),
            parent: self.parent.map(opposite),
            position: mirrored(self.position),
            rotation: Quat::from_xyzw(x, -y, -z, w),
        }
    }
}

/// Every joint, in [`Joint`] order. Parents come before their children.
pub fn bones() -> Vec<Bone> {
    let upright = |y, z| Frame::new(vec3(0.0, y, z), Vec3::Y, Vec3::Z);
    let towards = |from: Vec3, to: Vec3| Frame::new(from, to - from, Vec3::Y);
    let collar = vec3(0.03, 1.42, 0.005);
    let ball = footprint().point(0.13, 0.02, 0.0);
    let toe_tip = footprint().point(0.2, 0.02, 0.0);
    let mut bones = vec![
        Bone::new("hips", None, upright(0.96, -0.005)),
        Bone::new("spine", Some(HIPS), upright(1.07, 0.0)),
        Bone::new("chest", Some(SPINE), upright(1.22, -0.008)),
        Bone::new("neck", Some(CHEST), upright(1.465, -0.025)),
        Bone::new("head", Some(NECK), upright(1.57, -0.01)),
        Bone::new("shoulder.L", Some(CHEST), towards(collar, upper_arm().origin)),
        Bone::new("upper_arm.L", Some(SHOULDER), upper_arm()),
        Bone::new("forearm.L", Some(UPPER_ARM), forearm()),
        Bone::new("hand.L", Some(FOREARM), hand()),
        Bone::new("thigh.L", Some(HIPS), thigh()),
        Bone::new("shin.L", Some(THIGH), shin()),
        Bone::new("foot.L", Some(SHIN), towards(ANKLE, ball)),
        Bone::new("toe.L", Some(FOOT), towards(ball, toe_tip)),
    ];
    for digit in &DIGITS {
        let mut parent = HAND;
        for (index, frame) in digit.frames().into_iter().enumerate() {
            let name = format!("{}.{:02}.L", digit.name, index + 1);
            bones.push(Bone::new(&name, Some(parent), frame));
            parent = digit.first_joint + index;
        }
    }
    let right: Vec<Bone> = bones[SHOULDER..].iter().map(Bone::on_right_side).collect();
    bones.extend(right);
    bones
}
