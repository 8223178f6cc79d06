//! Version 1 of a weights file. Other programs write these too, so keys that are not known are passed over.

use glam::Vec3;
use indexmap::IndexMap;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::base::text::{self, Json};
use crate::base::{Error, Result, names};

pub const FORMAT: &str = "sinew weights";
pub const VERSION: u32 = 1;

#[derive(Debug, Deserialize)]
pub struct WeightsFile {
    pub parts: Vec<Part>,
}

#[derive(Debug, Deserialize)]
pub struct Part {
    #[serde(default)]
    pub name: String,
    pub vertices: Vec<Vertex<String>>,
}

#[derive(Debug, Deserialize, Serialize)]
pub struct Vertex<Name: Eq + std::hash::Hash> {
    pub position: Vec3,
    pub weights: IndexMap<Name, f32>,
    /// A place on one of its own triangles, which tells it from others at the same position.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub beside: Option<Vec3>,
}

#[derive(Deserialize)]
struct Heading {
    #[serde(default)]
    format: Value,
    #[serde(default)]
    version: Value,
}

impl WeightsFile {
    pub fn parse(bytes: &[u8]) -> Result<Self> {
        let other_kind = || Error::invalid("it is not a weights file; `sinew weights export` writes one");
        let json = Json::new(bytes, &["weights"]).map_err(|cause| {
            let start = text::decode(&bytes[..bytes.len().min(64)]);
            let opens_object = start.map_or(bytes.starts_with(b"{"), |start| start.trim_start().starts_with('{'));
            if opens_object { cause } else { other_kind() }
        })?;
        let heading: Heading = json.parse().map_err(|_| other_kind())?;
        if heading.format.as_str().map(names::folded).as_deref() != Some(FORMAT) {
            return Err(other_kind());
        }
        if heading.version.as_f64() != Some(VERSION.into()) {
            return Err(Error::unsupported(format!(
                "it is of version {}, and this sinew reads version {VERSION}",
                heading.version
            )));
        }
        let file: Self = json.parse()?;
        file.check()?;
        Ok(file)
    }

    fn check(&self) -> Result<()> {
        for (part, Part { vertices, .. }) in self.parts.iter().enumerate() {
            for (number, vertex) in vertices.iter().enumerate() {
                let fault = |what: String| Err(Error::invalid(format!("parts[{part}].vertices[{number}]: {what}")));
                if let Some((name, weight)) =
                    vertex.weights.iter().find(|(_, weight)| !(0.0..=f32::MAX).contains(*weight))
                {
                    return fault(format!("{weight} is not a weight for '{name}'"));
                }
                if !vertex.beside.into_iter().chain([vertex.position]).all(|place| place.length_squared().is_finite()) {
                    return fault("it lies too far out".to_owned());
                }
            }
        }
        Ok(())
    }
}
