//! What a path is asked for.

use std::path::PathBuf;

use sinew::document::{PROJECT_EXTENSION, is_json_name, is_project_name};
use sinew::rig::profile::Up;

/// The endings of the files that sinew opens.
pub const EXTENSIONS: [&str; 4] = ["glb", "gltf", "vrm", PROJECT_EXTENSION];

/// A step that leaves the open character behind.
#[derive(Clone, Debug, PartialEq)]
pub enum Departure {
    Open(PathBuf),
    Sample,
    /// The newest work that a crash left behind.
    Recover,
    Quit,
}

/// Saving and exporting carry what is to follow once the work is safe.
#[derive(Clone, Debug, PartialEq)]
pub enum Purpose {
    Open,
    Save(Option<Departure>),
    Export(Option<Departure>),
    ExportWithRangeOfMotion,
    ExportWeights,
    ImportWeights,
    LoadClips,
    Transfer,
    Relink,
    Compare,
    Report,
    TakeSkeleton,
    SaveProfile(Up),
    Retarget,
}

impl Purpose {
    /// The path as it will be used: the name of a project or a weights file gets its ending.
    pub fn complete(&self, path: PathBuf) -> PathBuf {
        match self {
            Self::Save(_) if !is_project_name(&path) => path.with_added_extension(PROJECT_EXTENSION),
            Self::ExportWeights | Self::SaveProfile(_) if !is_json_name(&path) => path.with_added_extension("json"),
            Self::Report if path.extension().is_none() => path.with_extension("html"),
            _ => path,
        }
    }

    pub fn reads(&self) -> bool {
        !matches!(
            self,
            Self::Save(_)
                | Self::Export(_)
                | Self::ExportWithRangeOfMotion
                | Self::ExportWeights
                | Self::Report
                | Self::SaveProfile(_)
        )
    }

    /// A dialog's heading, and the word on its button.
    pub fn words(&self) -> [&'static str; 2] {
        match self {
            Self::Open => ["Open a character or a project", "Open"],
            Self::Save(_) => ["Save the project as", "Save"],
            Self::Export(_) | Self::ExportWithRangeOfMotion => ["Export to", "Export"],
            Self::ExportWeights => ["Export the weights alone to", "Export"],
            Self::ImportWeights => ["Import weights from", "Import"],
            Self::Transfer => ["Transfer weights from", "Transfer"],
            Self::Relink => ["Relink to the changed character", "Relink"],
            Self::Compare => ["Compare with", "Compare"],
            Self::Report => ["Write the report to", "Write"],
            Self::TakeSkeleton => ["Take the skeleton from", "Take"],
            Self::SaveProfile(_) => ["Save the skeleton's profile as", "Save"],
            Self::Retarget => ["Retarget clips from", "Retarget"],
            Self::LoadClips => ["Load clips from", "Load"],
        }
    }

    /// The kind of file, and its endings.
    pub fn filter(&self) -> (&'static str, &'static [&'static str]) {
        match self {
            Self::Relink => ("glTF", &EXTENSIONS[..3]),
            Self::Report => ("Web page", &["html"]),
            Self::Open | Self::Transfer | Self::Compare => ("Characters and projects", &EXTENSIONS),
            Self::Save(_) => ("sinew project", &[PROJECT_EXTENSION]),
            Self::Export(_) | Self::ExportWithRangeOfMotion => ("glTF", &EXTENSIONS[..3]),
            Self::TakeSkeleton => ("Characters and profiles", &["glb", "gltf", "vrm", PROJECT_EXTENSION, "json"]),
            Self::SaveProfile(_) => ("Skeleton profile", &["json"]),
            Self::ExportWeights | Self::ImportWeights => ("sinew weights", &["json"]),
            Self::LoadClips | Self::Retarget => ("glTF", &["glb", "gltf", "vrm", "vrma"]),
        }
    }
}
