//! `sinew check`

mod junit;

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Context, Result, bail};
use rayon::prelude::*;
use serde_json::json;
use sinew::base::{Progress, counted, files};
use sinew::document::{Criteria, Document};
use sinew::review::{Finding, Severity, motion, new_or_worse};

use super::output::{complain, name_of, open, printable, say, warn};

#[derive(clap::Args)]
pub struct Arguments {
    /// Each a .glb, .gltf, .vrm or .sinew
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// Print one line of JSON for each file
    #[arg(long)]
    json: bool,
    /// Also write the results as JUnit XML
    #[arg(long, value_name = "PATH")]
    junit: Option<PathBuf>,
    /// List only what is new or worse since this version
    #[arg(long, value_name = "OLD")]
    before: Option<PathBuf>,
    #[command(flatten)]
    criteria: super::criteria::Arguments,
}

/// What is kept of a file once it is checked, so that a long list does not fill the memory.
struct Checked {
    file: String,
    /// Each with its joint's name.
    findings: Vec<(Finding, Option<String>)>,
    /// The least severity that fails the file.
    failing: Severity,
    input_warnings: Vec<String>,
}

pub fn run(arguments: &Arguments) -> Result<ExitCode> {
    refuse_to_overwrite_input(arguments)?;
    let criteria = &arguments.criteria.criteria();
    let before = arguments.before.as_deref().map(|path| examine(path, criteria)).transpose()?;
    let check = |path: &PathBuf| {
        let (document, mut findings) = examine(path, criteria)?;
        let character = document.character();
        if let Some((old, old_findings)) = &before {
            findings = new_or_worse((character, findings), (old.character(), old_findings));
        }
        let named = |finding: Finding| {
            let joint = finding.joint.map(|joint| character.skeleton.joint(joint).name.clone());
            (finding, joint)
        };
        Ok(Checked {
            file: path.display().to_string(),
            findings: motion::shortlist(findings, document.anatomy()).into_iter().map(named).collect(),
            failing: criteria.failing(),
            input_warnings: character.warnings.clone(),
        })
    };
    let outcomes: Vec<Result<Checked>> = arguments.files.par_iter().map(check).collect();
    let checked: Vec<&Checked> = outcomes.iter().flatten().collect();
    let is_complete = checked.len() == outcomes.len();
    if let Some(path) = arguments.junit.as_deref().filter(|_| is_complete) {
        files::replace_with(path, junit::xml(&checked).as_bytes()).with_context(name_of(path))?;
    }
    // One file that cannot be read does not hide what was found in the others.
    for outcome in &outcomes {
        match outcome {
            Ok(checked) => {
                let warnings = checked.input_warnings.iter().filter(|_| is_complete);
                warnings.for_each(|warning| warn(Path::new(&checked.file), warning));
                say(&if arguments.json { checked.json() } else { checked.text() })?;
            }
            Err(error) => complain(&format!("{error:#}")),
        }
    }
    Ok(match (is_complete, checked.iter().all(|checked| checked.passed())) {
        (false, _) => crate::EXIT_BAD_INPUT.into(),
        (true, false) => crate::EXIT_FAILED_CHECK.into(),
        (true, true) => ExitCode::SUCCESS,
    })
}

fn examine(path: &Path, criteria: &Criteria) -> Result<(Document, Vec<Finding>)> {
    let document = open(path)?;
    let findings = document.checkup().examine(criteria, &Progress::default()).with_context(name_of(path))?;
    Ok((document, findings))
}

/// In `check --junit *.glb`, the first character would be taken for the report's name.
fn refuse_to_overwrite_input(arguments: &Arguments) -> Result<()> {
    let Some(path) = &arguments.junit else { return Ok(()) };
    let ending = path.extension().unwrap_or_default().to_string_lossy().to_lowercase();
    let is_input = path.canonicalize().is_ok_and(|target| {
        arguments.files.iter().chain(&arguments.before).any(|input| input.canonicalize().is_ok_and(|it| it == target))
    });
    if is_input || ["glb", "gltf", "vrm", "sinew"].contains(&ending.as_str()) {
        bail!("{}: --junit names a character or a project; give it an .xml file to write", path.display());
    }
    Ok(())
}

impl Checked {
    fn failures(&self) -> usize {
        self.findings.iter().filter(|(finding, _)| finding.is_open(self.failing)).count()
    }

    fn passed(&self) -> bool {
        self.failures() == 0
    }

    fn json(&self) -> String {
        let entry = |(finding, joint): &(Finding, Option<String>)| {
            json!({
                "id": finding.id,
                "kind": finding.kind.name(),
                "severity": finding.severity.name(),
                "joint": joint,
                "clip": finding.moment.as_ref().map(|moment| &moment.clip),
                "time": finding.moment.as_ref().map(|moment| moment.time),
                "message": finding.message,
                "vertices": finding.vertices,
            })
        };
        let (mut findings, mut waived) = (Vec::new(), Vec::new());
        for named in &self.findings {
            let mut entry = entry(named);
            if let Some(reason) = &named.0.waiver {
                entry["reason"] = reason.as_str().into();
            }
            if named.0.waiver.is_some() { &mut waived } else { &mut findings }.push(entry);
        }
        json!({"version": 1, "file": self.file, "passed": self.passed(), "findings": findings, "waived": waived})
            .to_string()
    }

    fn text(&self) -> String {
        let count = |severity: Severity| {
            let count = self
                .findings
                .iter()
                .filter(|(finding, _)| finding.severity == severity && finding.waiver.is_none())
                .count();
            counted(count, severity.name())
        };
        let verdict = if self.passed() { "passed" } else { "failed" };
        let head = format!("{}: {verdict}, {}, {}", self.file, count(Severity::Error), count(Severity::Warning));
        let lines = self.findings.iter().map(|(finding, _)| format!("  {}", line(finding)));
        std::iter::once(head).chain(lines).map(|line| printable(&line)).collect::<Vec<_>>().join("\n")
    }
}

fn line(finding: &Finding) -> String {
    let moment = finding.moment.as_ref().map_or_else(String::new, |at| format!(" ({} at {} s)", at.clip, at.time));
    match &finding.waiver {
        Some(reason) => format!("waived  {}: {}{moment}: {reason}", finding.id, finding.message),
        None => format!("{:7} {}: {}{moment}", finding.severity.name(), finding.id, finding.message),
    }
}
