//! The names of joints on the other side.

/// Each pair is tried as a whole word anywhere in a name.
const WORDS: [[&str; 2]; 6] =
    [["L", "R"], ["l", "r"], ["Left", "Right"], ["left", "right"], ["LEFT", "RIGHT"], ["左", "右"]];

/// The name with its last word for a side swapped, if it has one.
pub fn mirrored_name(name: &str) -> Option<String> {
    let pairs = WORDS.iter().flat_map(|&[left, right]| [(left, right), (right, left)]);
    let found = pairs.flat_map(|(word, other)| name.match_indices(word).map(move |(at, _)| (at, word, other)));
    let is_whole = |&(at, word, _): &(usize, &str, &str)| {
        let (before, after) = (name[..at].chars().next_back(), name[at + word.len()..].chars().next());
        let (first, last) = (word.chars().next().unwrap_or_default(), word.chars().next_back().unwrap_or_default());
        let parts = |a: char, b: char| {
            !a.is_ascii_alphabetic() || !b.is_ascii_alphabetic() || a.is_ascii_lowercase() && b.is_ascii_uppercase()
        };
        before.is_none_or(|before| parts(before, first)) && after.is_none_or(|after| parts(last, after))
    };
    let (at, word, other) = found.filter(is_whole).max()?;
    Some([&name[..at], other, &name[at + word.len()..]].concat())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_whole_words_are_sides() {
        for (name, other) in
            [("ear.L", "ear.R"), ("r_leg", "l_leg"), ("rig:LeftUpLeg", "rig:RightUpLeg"), ("toeR.2", "toeL.2")]
        {
            assert_eq!(mirrored_name(name).as_deref(), Some(other));
        }
        assert_eq!(["tail", "Leg", "bright", "ROOT"].map(mirrored_name), [None, None, None, None]);
    }
}
