//! JSON that people type: letter case is forgiven, and an error says where it is and what to do.

use rustc_hash::FxHashSet;
use serde::Deserialize;
use serde::de::{DeserializeOwned, IgnoredAny};

use super::{decode, line_at};
use crate::base::{Error, Result};

pub const MAX_JSON_DEPTH: usize = 128;

/// Well-formed JSON with its keys in lower case, and none of them twice in one object.
pub struct Json(String);

impl Json {
    /// The keys of an object that lies under one of `name_tables` are the user's names, and keep their case.
    pub fn new(bytes: &[u8], name_tables: &[&str]) -> Result<Self> {
        let text = decode(bytes)?;
        if text.trim().is_empty() {
            return Err(Error::invalid("the file is empty"));
        }
        serde_json::from_str::<IgnoredAny>(&text).map_err(|cause| syntax_error(&text, &cause))?;
        fold_keys(&text, name_tables).map(Self)
    }

    /// An error gives the line and the key.
    pub fn parse<T: DeserializeOwned>(&self) -> Result<T> {
        parse(&self.0).map_err(|mismatch| Error::invalid(format!("line {}: {mismatch}", mismatch.line)))
    }

    /// Like [`Self::parse`], for a type that borrows from the text.
    pub fn view<'a, T: Deserialize<'a>>(&'a self) -> Result<T> {
        attempt(&self.0).map_err(|mismatch| Error::invalid(format!("line {}: {mismatch}", mismatch.line)))
    }

    /// The lines on which these pieces of a [`Self::view`] start. They must come in their order.
    pub fn lines_of<'a>(&'a self, pieces: impl Iterator<Item = &'a str>) -> Vec<usize> {
        let (mut passed, mut line) = (0, 1);
        let line_of = |piece: &str| {
            let start = piece.as_ptr().addr() - self.0.as_ptr().addr();
            line += line_at(&self.0[passed..], start - passed) - 1;
            passed = start;
            line
        };
        pieces.map(line_of).collect()
    }
}

/// How well-formed JSON differs from what was expected.
pub struct Mismatch {
    /// Empty at the top.
    pub path: String,
    pub cause: String,
    line: usize,
    column: usize,
}

impl std::fmt::Display for Mismatch {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(out, "{}{}{}", self.path, if self.path.is_empty() { "" } else { ": " }, self.cause)
    }
}

/// Takes a choice, such as `"Left"`, in any letter case.
pub fn parse<T: DeserializeOwned>(text: &str) -> std::result::Result<T, Mismatch> {
    /// Each costs a pass over the text.
    const MOST_RETRIES: usize = 1000;
    let mut text = std::borrow::Cow::from(text);
    for _ in 0..MOST_RETRIES {
        let mismatch = match attempt(&text) {
            Ok(value) => return Ok(value),
            Err(mismatch) => mismatch,
        };
        let choice = mismatch.cause.strip_prefix("unknown choice `").and_then(|rest| rest.split('`').next());
        let end = text.floor_char_boundary(offset(&text, mismatch.line, mismatch.column) + 1);
        let capitalized = choice.filter(|choice| choice.bytes().any(|byte| byte.is_ascii_uppercase()));
        match capitalized.and_then(|choice| Some((text[..end].rfind(&format!("\"{choice}\""))?, choice.len()))) {
            Some((quote, length)) => text.to_mut()[quote + 1..][..length].make_ascii_lowercase(),
            None => return Err(mismatch),
        }
    }
    attempt(&text)
}

fn attempt<'a, T: Deserialize<'a>>(text: &'a str) -> std::result::Result<T, Mismatch> {
    serde_path_to_error::deserialize(&mut serde_json::Deserializer::from_str(text)).map_err(|error| {
        let words =
            [("unknown field", "unknown key"), ("missing field", "missing key"), ("unknown variant", "unknown choice")];
        Mismatch {
            path: if error.path().iter().next().is_some() { error.path().to_string() } else { String::new() },
            cause: words.iter().fold(without_place(error.inner()), |cause, (theirs, ours)| cause.replace(theirs, ours)),
            line: error.inner().line(),
            column: error.inner().column(),
        }
    })
}

fn without_place(error: &serde_json::Error) -> String {
    let message = error.to_string();
    message.rsplit_once(" at line ").map_or(&*message, |(cause, _)| cause).to_owned()
}

/// The byte at a line and a column, both counted from 1.
fn offset(text: &str, line: usize, column: usize) -> usize {
    text.split_inclusive('\n').take(line.saturating_sub(1)).map(str::len).sum::<usize>() + column.saturating_sub(1)
}

fn syntax_error(text: &str, error: &serde_json::Error) -> Error {
    let at = text.floor_char_boundary(offset(text, error.line(), error.column()));
    let advice = match text[at..].chars().next().filter(|_| !error.is_eof()) {
        Some('“' | '”' | '„' | '‘' | '’' | '\'') => "; use plain double quotes",
        Some('/' | '#') => "; JSON has no comments",
        Some('}' | ']') if text[..at].trim_end().ends_with(',') => "; remove the comma before it",
        Some(letter) if letter.is_whitespace() && !letter.is_ascii() => "; it has a space that is not a plain one",
        _ if without_place(error).contains("escape") => "; write / or \\\\ in a path",
        _ => "",
    };
    let (line, column) = (error.line(), error.column());
    Error::invalid(format!("line {line}, column {column}: its JSON is broken: {}{advice}", without_place(error)))
}

/// `text` is well-formed.
fn fold_keys(text: &str, name_tables: &[&str]) -> Result<String> {
    let (bytes, mut folded) = (text.as_bytes(), text.to_owned());
    // For each open object or array: whether its keys are names, and those that it has had.
    let mut open: Vec<(bool, FxHashSet<String>)> = Vec::new();
    let (mut at, mut is_under_table) = (0, false);
    let fault = |at: usize, cause: String| Err(Error::invalid(format!("line {}: {cause}", line_at(text, at))));
    while let Some(&byte) = bytes.get(at) {
        match byte {
            b'{' | b'[' if open.len() == MAX_JSON_DEPTH => {
                return fault(at, format!("it is nested past the limit of {MAX_JSON_DEPTH} levels"));
            }
            b'{' | b'[' => open.push((std::mem::take(&mut is_under_table), FxHashSet::default())),
            b'}' | b']' => drop(open.pop()),
            b',' => is_under_table = false,
            b'"' => {
                let start = at + 1;
                at = start;
                while bytes[at] != b'"' {
                    at += if bytes[at] == b'\\' { 2 } else { 1 };
                }
                let is_key = bytes[at + 1..].trim_ascii_start().starts_with(b":");
                if let Some((has_names, keys)) = open.last_mut().filter(|_| is_key) {
                    let key = &mut folded[start..at];
                    if !*has_names {
                        key.make_ascii_lowercase();
                    }
                    is_under_table = !*has_names && name_tables.contains(&&*key);
                    if !keys.insert(key.to_owned()) {
                        return fault(at, format!("the key \"{key}\" is given twice; keep one"));
                    }
                }
            }
            _ => {}
        }
        at += 1;
    }
    Ok(folded)
}
