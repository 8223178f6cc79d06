//! Names as users type them.

use std::collections::{HashMap, HashSet};

use unicode_normalization::UnicodeNormalization;

use super::{Error, Result, greatest};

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

/// Equal for names that differ only in letter case, Unicode form, or spaces around them.
pub fn folded(name: &str) -> String {
    match name.is_ascii() {
        true => name.trim().to_ascii_lowercase(),
        // Upper case first, so that the two lower cases of one letter meet.
        false => name.trim().nfkd().collect::<String>().to_uppercase().to_lowercase().nfkc().collect(),
    }
}

/// `mixamorig:Hips` and `Armature|Hips` give `Hips`.
pub fn without_namespace(name: &str) -> &str {
    name.rsplit([':', '|']).next().unwrap_or(name)
}

/// A name without its namespace, [`folded`].
pub fn bare(name: &str) -> String {
    folded(without_namespace(name))
}

/// The first few names in quotes, and how many more there are.
pub fn some_of<'a>(names: impl ExactSizeIterator<Item = &'a str>) -> String {
    const MOST: usize = 8;
    let more = names.len().saturating_sub(MOST);
    let first = names.take(MOST).map(|name| format!("'{name}'")).collect::<Vec<_>>().join(", ");
    if more == 0 { first } else { format!("{first} and {more} more") }
}

/// The place of `name` among `names`: as it is spelt, or else the only one that it can mean.
/// The error for an unknown name suggests the nearest.
pub fn find<'a>(kind: &'static str, name: &str, names: impl Iterator<Item = &'a str> + Clone) -> Result<usize> {
    if let Some(place) = names.clone().position(|known| known == name) {
        return Ok(place);
    }
    let wanted = folded(name);
    let mut alike: Vec<(usize, &str)> = names.clone().enumerate().filter(|known| folded(known.1) == wanted).collect();
    let has_same_case = |known: &(usize, &str)| known.1.nfc().eq(name.nfc());
    if alike.iter().any(has_same_case) {
        alike.retain(has_same_case);
    }
    match alike.first() {
        None => Err(unknown(kind, name, names)),
        Some(&(place, first)) if alike.iter().all(|other| other.1 == first) => Ok(place),
        Some(_) => Err(Error::invalid(format!(
            "the {kind} '{name}' could be any of {}; spell it as one of them",
            some_of(alike.iter().map(|known| known.1))
        ))),
    }
}

/// The error for a name that is not among `names`.
pub fn unknown<'a>(kind: &'static str, name: &str, names: impl Iterator<Item = &'a str>) -> Error {
    /// Comparing takes time in the product of the lengths.
    const COMPARED_LETTERS: usize = 100;
    let shortened = |name: &str| folded(name).chars().take(COMPARED_LETTERS).collect::<String>();
    let wanted = shortened(name);
    let likeness = |known: &&str| {
        let known = shortened(known);
        let contained = if known.contains(&wanted) { 0.5 } else { 0.0 };
        (strsim::normalized_damerau_levenshtein(&known, &wanted) + contained) as f32
    };
    let nearest = greatest(names, likeness).map(str::to_owned);
    Error::UnknownName { kind, name: name.to_owned(), nearest }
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
