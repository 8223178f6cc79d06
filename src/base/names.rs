//! Names as users type them.

use std::collections::{HashMap, HashSet};

use super::{Error, Result};

/// Makes names unique: a missing one becomes `<prefix><index>`, a repeated one `<name>#<index>`.
pub fn unique(prefix: &str, named: impl IntoIterator<Item = (usize, Option<String>)>) -> Vec<String> {
    let filled: Vec<(usize, String)> = named
        .into_iter()
        .map(|(index, name)| {
            let name = name.filter(|name| !name.is_empty());
            (index, name.unwrap_or_else(|| format!("{prefix}{index}")))
        })
        .collect();
    let mut uses = HashMap::<&str, usize>::new();
    for (_, name) in &filled {
        *uses.entry(name).or_default() += 1;
    }
    let mut taken: HashSet<String> = uses.keys().map(|name| name.to_string()).collect();
    filled
        .iter()
        .map(|(index, name)| {
            let mut unique = name.clone();
            while uses[name.as_str()] > 1 && !taken.insert(unique.clone()) {
                unique = format!("{unique}#{index}");
            }
            unique
        })
        .collect()
}

/// A name without its namespace, in lower case.
pub fn bare(name: &str) -> String {
    name.rsplit([':', '|']).next().unwrap_or(name).to_lowercase()
}

/// The first few names in quotes, and how many more there are.
pub fn some_of<'a>(names: impl ExactSizeIterator<Item = &'a str>) -> String {
    const MOST: usize = 8;
    let more = names.len().saturating_sub(MOST);
    let first = names.take(MOST).map(|name| format!("'{name}'")).collect::<Vec<_>>().join(", ");
    if more == 0 { first } else { format!("{first} and {more} more") }
}

/// The place of `name` among `names`, or an error that suggests the nearest.
pub fn find<'a>(kind: &'static str, name: &str, names: impl Iterator<Item = &'a str> + Clone) -> Result<usize> {
    names.clone().position(|known| known == name).ok_or_else(|| {
        let wanted = name.to_lowercase();
        let likeness = |known: &&str| {
            let known = known.to_lowercase();
            let contained = if known.contains(&wanted) { 0.5 } else { 0.0 };
            (strsim::normalized_damerau_levenshtein(&known, &wanted) + contained) as f32
        };
        Error::UnknownName {
            kind,
            name: name.to_owned(),
            nearest: super::geometry::greatest(names, likeness).map(str::to_owned),
        }
    })
}

/// "1 layer", "2 layers".
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn missing_and_repeated_names_get_their_index() {
        let given = [(2, Some("arm")), (4, None), (7, Some("arm")), (9, Some("leg")), (11, Some("arm#2"))];
        let names = unique("node", given.map(|(index, name)| (index, name.map(String::from))));
        assert_eq!(names, ["arm#2#2", "node4", "arm#7", "leg", "arm#2"]);
    }

    #[test]
    fn a_wrong_name_suggests_the_nearest() {
        let error = find("joint", "Forearm_L", ["hand.L", "forearm.L", "forearm.R"].into_iter());
        assert_eq!(error.unwrap_err().to_string(), "no joint is named 'Forearm_L'; did you mean 'forearm.L'?");
    }
}
