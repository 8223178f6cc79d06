//! Counts over a set of rows.

use super::Influence;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct JointUse {
    pub points: usize,
    pub largest: f32,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Statistics {
    /// By joint.
    pub joints: Vec<JointUse>,
    /// How many points have no influence, one, two and so on.
    pub influences: Vec<usize>,
}

impl Statistics {
    pub fn of<R: AsRef<[Influence]>>(joints: usize, rows: impl Iterator<Item = R>) -> Self {
        let mut counted = Self { joints: vec![JointUse::default(); joints], influences: vec![0] };
        for row in rows {
            let row = row.as_ref();
            counted.influences.resize(counted.influences.len().max(row.len() + 1), 0);
            counted.influences[row.len()] += 1;
            for entry in row {
                let joint = &mut counted.joints[entry.joint.index()];
                *joint = JointUse { points: joint.points + 1, largest: joint.largest.max(entry.weight) };
            }
        }
        counted
    }
}
