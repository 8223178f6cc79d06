//! Scripts: a versioned list of commands, as JSON.

use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::value::RawValue;
use serde_json::{Value, json};

use super::{Command, Document, Report};
use crate::base::text::{self, Json};
use crate::base::{Context, Error, Result};

const VERSION: u64 = 1;

#[derive(Debug)]
pub struct Script {
    pub steps: Vec<Command>,
    /// Where each step starts in the file.
    lines: Vec<usize>,
}

#[derive(Deserialize)]
struct Heading {
    version: Value,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Outline<'a> {
    #[serde(rename = "version")]
    _version: IgnoredAny,
    #[serde(borrow)]
    steps: Vec<&'a RawValue>,
}

impl Script {
    pub fn parse(text: &[u8]) -> Result<Self> {
        let json = Json::new(text, &["map"])?;
        let shape = |_| Error::invalid(format!(r#"a script looks like {{"version": {VERSION}, "steps": [...]}}"#));
        let Heading { version } = json.parse().map_err(shape)?;
        if version.as_f64() != Some(VERSION as f64) {
            return Err(Error::unsupported(format!(
                "it is of version {version}, and this sinew runs version {VERSION}"
            )));
        }
        let outline: Outline = json.view()?;
        let mut script = Self { steps: Vec::new(), lines: json.lines_of(outline.steps.iter().map(|step| step.get())) };
        for (index, step) in outline.steps.into_iter().enumerate() {
            script.steps.push(command(step).at(|| script.place(index))?);
        }
        Ok(script)
    }

    /// A script that is all on one line has only its steps' numbers to go by.
    fn place(&self, index: usize) -> String {
        match self.lines.get(index).filter(|_| self.lines.last() > Some(&1)) {
            Some(line) => format!("line {line}, step {}", index + 1),
            None => format!("step {}", index + 1),
        }
    }

    /// Makes the files that steps name count from the script's own folder.
    pub fn in_folder(mut self, folder: &std::path::Path) -> Self {
        self.steps.iter_mut().filter_map(Command::file_mut).for_each(|file| *file = folder.join(&file));
        self
    }

    /// Runs the steps in order, up to the first that fails.
    pub fn run(&self, document: &mut Document) -> Result<Vec<Report>> {
        self.steps.iter().enumerate().map(|(index, step)| document.apply(step).at(|| self.place(index))).collect()
    }
}

/// Nests a step's keys under its `op`, the one form in which serde can name the key at fault.
fn command(step: &RawValue) -> Result<Command> {
    let step = text::parse(step.get()).map_err(|mismatch| Error::invalid(mismatch.to_string()))?;
    let Value::Object(mut keys) = step else { return Err(Error::invalid("it is not an object")) };
    let Some(Value::String(op)) = keys.shift_remove("op") else {
        return Err(Error::invalid(r#"it has no "op" to say what it does"#));
    };
    text::parse(&json!({op.trim(): keys}).to_string()).map_err(|mismatch| match mismatch.path.is_empty() {
        true => Error::invalid(mismatch.cause.replace("unknown choice", "unknown op")),
        false => Error::invalid(mismatch.to_string()),
    })
}
