//! Running steps as a script does.

use serde_json::{Value, json};
use sinew::document::{Document, Report, Script};

pub fn script(steps: Value) -> Vec<u8> {
    json!({"version": 1, "steps": steps}).to_string().into_bytes()
}

pub fn try_run(document: &mut Document, steps: Value) -> sinew::base::Result<Vec<Report>> {
    Script::parse(&script(steps))?.run(document)
}

/// Runs script steps, and gives the last one's report.
#[track_caller]
pub fn run(document: &mut Document, steps: Value) -> Report {
    try_run(document, steps).unwrap().pop().unwrap()
}

/// Runs steps of which one must fail, and gives its message.
#[track_caller]
pub fn refused(document: &mut Document, steps: Value) -> String {
    try_run(document, steps).unwrap_err().to_string()
}

#[track_caller]
pub fn undo(document: &mut Document, steps: usize) {
    run(document, json!(vec![json!({"op": "undo"}); steps]));
}

/// A Draw step that reaches every point evenly, with `more` keys on top.
pub fn everywhere(joint: &str, more: Value) -> Value {
    let step = json!({"op": "draw", "joint": joint, "radius": 1e4, "falloff": "constant", "footprint": "sphere", "points": [[0, 0, 0]]});
    with(step, more)
}

pub fn with(mut object: Value, more: Value) -> Value {
    object.as_object_mut().unwrap().extend(more.as_object().unwrap().clone());
    object
}
