//! Scripts: a versioned list of commands, as JSON.

use serde::Deserialize;
use serde_json::{Map, Value};

use super::{Command, Document, Report};
use crate::base::{Context, Error, Result};

const VERSION: u64 = 1;

#[derive(Debug)]
pub struct Script {
    pub steps: Vec<Command>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Outline {
    #[serde(rename = "version")]
    _version: f64,
    steps: Vec<Value>,
}

impl Script {
    pub fn parse(text: &[u8]) -> Result<Self> {
        let text = text.strip_prefix(b"\xef\xbb\xbf").unwrap_or(text);
        let tree: Value =
            serde_json::from_slice(text).map_err(|cause| Error::invalid(format!("its JSON is broken: {cause}")))?;
        match tree.get("version") {
            Some(version) if version.as_f64() == Some(VERSION as f64) => {}
            Some(version) => {
                return Err(Error::unsupported(format!(
                    "it is of version {version}, and this sinew runs version {VERSION}"
                )));
            }
            None => {
                return Err(Error::invalid(format!(r#"a script looks like {{"version": {VERSION}, "steps": [...]}}"#)));
            }
        }
        let outline: Outline = serde_json::from_value(tree).map_err(|cause| Error::invalid(cause.to_string()))?;
        let steps =
            outline.steps.into_iter().zip(1..).map(|(step, number)| command(step).at(|| format!("step {number}")));
        Ok(Self { steps: steps.collect::<Result<_>>()? })
    }

    /// Makes the files that steps name count from the script's own folder.
    pub fn in_folder(mut self, folder: &std::path::Path) -> Self {
        self.steps.iter_mut().filter_map(Command::file_mut).for_each(|file| *file = folder.join(&file));
        self
    }

    /// Runs the steps in order, up to the first that fails.
    pub fn run(&self, document: &mut Document) -> Result<Vec<Report>> {
        self.steps.iter().zip(1..).map(|(step, number)| document.apply(step).at(|| format!("step {number}"))).collect()
    }
}

/// Nests a step's keys under its `op`, the one form in which serde can name the key at fault.
fn command(step: Value) -> Result<Command> {
    let Value::Object(mut keys) = step else { return Err(Error::invalid("it is not an object")) };
    let Some(Value::String(op)) = keys.shift_remove("op") else {
        return Err(Error::invalid(r#"it has no "op" to say what it does"#));
    };
    serde_path_to_error::deserialize(Value::Object(Map::from_iter([(op, Value::Object(keys))]))).map_err(|cause| {
        let message =
            cause.inner().to_string().replace("unknown field", "unknown key").replace("missing field", "missing key");
        match cause.path().iter().count() {
            0 => Error::invalid(message.replace("unknown variant", "unknown op")),
            _ => Error::invalid(format!("{}: {}", cause.path(), message.replace("unknown variant", "unknown choice"))),
        }
    })
}
