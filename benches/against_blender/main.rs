//! Times sinew and Blender on the same work, on ever denser copies of a character, and prints the tables of
//! `docs/performance.md`:
//!
//!     BLENDER_PYTHON=... cargo bench --no-default-features --bench against_blender -- horse.glb

mod dense;
mod work;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};
use clap::Parser;
use serde_json::{Value, json};

use dense::Dense;

/// By name: seconds, but for `peak`, which is in bytes.
type Figures = BTreeMap<String, f64>;

/// The meshes are the first with at least so many vertices.
const SIZES: [usize; 4] = [25_000, 100_000, 400_000, 1_500_000];
const AGAINST_BLENDER: [usize; 2] = [SIZES[1], SIZES[2]];
const MANY_JOINTS: usize = 300;

/// The work, our figure, those of Blender's that add up to the same, and how many times better ours must be.
const RATIOS: [(&str, &str, &[&str], f64); 9] = [
    ("sphere dab, to the bytes for upload", "dab", &["dab", "reskin"], 15.0),
    ("surface dab", "surface_dab", &["dab", "reskin"], 8.0),
    ("one-dab stroke with its undo step", "stroke", &["stroke"], 30.0),
    ("ten smoothing passes", "smooth", &["smooth"], 30.0),
    ("open, until a mirrored stroke can start", "open", &["open"], 5.0),
    ("export after a stroke", "export", &["export"], 20.0),
    ("all of `sinew apply`", "apply", &["open", "stroke", "export"], 8.0),
    ("`bind`", "bind", &["bind"], 5.0),
    ("peak memory of `sinew apply`", "peak", &["peak"], 4.0),
];
/// The work, our figure, and whether it may grow with the mesh.
const GROWTH: [(&str, &str, bool); 8] = [
    ("dab on 1,000 points and their twins", "small_dab", false),
    ("its undo", "undo", false),
    ("pick under a playing clip", "pick", false),
    ("open", "open", true),
    ("export", "export", true),
    ("smooth", "smooth", true),
    ("check", "check", true),
    ("peak memory", "peak", true),
];

#[derive(Parser)]
struct Arguments {
    /// A skinned character. Without one, the sample
    file: Option<PathBuf>,
    /// Time sinew alone
    #[arg(long)]
    without_blender: bool,
    /// Stop after the first mesh with so many vertices
    #[arg(long, default_value_t = usize::MAX)]
    up_to: usize,
    /// Leave the meshes in this folder
    #[arg(long)]
    keep: Option<PathBuf>,
    /// Cargo gives this
    #[arg(long, hide = true)]
    bench: bool,
}

struct Run {
    vertices: usize,
    joints: usize,
    ours: Figures,
    blender: Option<Figures>,
}

fn main() -> Result<()> {
    let (arguments, scratch) = (Arguments::parse(), tempfile::tempdir()?);
    let folder = arguments.keep.as_deref().unwrap_or(scratch.path());
    let (mut mesh, mut runs, mut many_jointed) = (Dense::of(arguments.file.as_deref())?, Vec::new(), Vec::new());
    let sizes: Vec<usize> = SIZES.into_iter().filter(|&size| size <= arguments.up_to.max(SIZES[0])).collect();
    for &size in &sizes {
        mesh.subdivide_to(size);
        let with_blender = AGAINST_BLENDER.contains(&size) && !arguments.without_blender;
        runs.push(measure(&mesh, folder, with_blender, size == SIZES[1])?);
        if [sizes[0], sizes[sizes.len() - 1]].contains(&size) {
            many_jointed.push(measure(&mesh.clone().with_joints(MANY_JOINTS), folder, false, false)?);
        }
    }
    print_ratios(&runs);
    print_growth(&runs);
    print_growth(&many_jointed);
    Ok(())
}

fn measure(mesh: &Dense, folder: &Path, with_blender: bool, binds: bool) -> Result<Run> {
    let (vertices, joints) = (mesh.vertices(), mesh.joints());
    eprintln!("{vertices} vertices, {joints} joints");
    let path = folder.join(format!("{vertices}-{joints}.glb"));
    std::fs::write(&path, mesh.glb())?;
    let (mut ours, dabs) = work::measure(&path, binds)?;

    let (script, output) = (folder.join("dab.json"), folder.join("out.glb"));
    let steps = json!([{"op": "options", "symmetry": true}, dabs.step(0, "sphere")]);
    std::fs::write(&script, json!({"version": 1, "steps": steps}).to_string())?;
    let apply = json!([env!("CARGO_BIN_EXE_sinew"), "apply", path, script, "-o", output]);
    ours.extend(python("process.py", &apply)?);
    let job = json!({"file": path, "output": output, "dabs": dabs, "binds": binds});
    Ok(Run { vertices, joints, ours, blender: with_blender.then(|| python("blender.py", &job)).transpose()? })
}

fn python(script: &str, job: &Value) -> Result<Figures> {
    let (program, results) = (std::env::var_os("BLENDER_PYTHON"), tempfile::NamedTempFile::new()?);
    let output = Command::new(program.unwrap_or("python3".into()))
        .arg("-B")
        .arg(Path::new(env!("CARGO_MANIFEST_DIR")).join("benches/against_blender").join(script))
        .arg(job.to_string())
        .arg(results.path())
        .stdout(Stdio::null())
        .output()
        .context("cannot run Python; set BLENDER_PYTHON to one that can import bpy")?;
    ensure!(output.status.success(), "{script}: {}", String::from_utf8_lossy(&output.stderr));
    Ok(serde_json::from_slice(&std::fs::read(results.path())?)?)
}

fn shown(name: &str, figure: f64) -> String {
    match figure {
        _ if name == "peak" => format!("{:.0} MB", figure / 1e6),
        ..1e-4 => format!("{:.1} µs", figure * 1e6),
        ..1e-2 => format!("{:.2} ms", figure * 1e3),
        ..1.0 => format!("{:.0} ms", figure * 1e3),
        _ => format!("{figure:.2} s"),
    }
}

fn print_ratios(runs: &[Run]) {
    println!("\n| work | vertices | sinew | plain copy | Blender | ratio | aim |\n|---|--:|--:|--:|--:|--:|--:|");
    for (work, name, theirs, aim) in RATIOS {
        for run in runs[1..].iter().take(AGAINST_BLENDER.len()).filter(|run| run.ours.contains_key(name)) {
            let copy = run.ours.get(&format!("{name}_copy")).map_or(String::new(), |&copy| shown("", copy));
            let theirs = run.blender.as_ref().map(|blender| theirs.iter().map(|&part| blender[part]).sum::<f64>());
            let ratio = theirs.map(|theirs| theirs / run.ours[name]);
            println!(
                "| {work} | {} | {} | {copy} | {} | {} | {aim}× |",
                run.vertices,
                shown(name, run.ours[name]),
                theirs.map_or(String::new(), |theirs| shown(name, theirs)),
                ratio.map_or(String::new(), |ratio| format!("{ratio:.1}×{}", if ratio < aim { ", short" } else { "" })),
            );
        }
    }
}

fn print_growth(runs: &[Run]) {
    let heads: String = runs.iter().map(|run| format!(" {} |", run.vertices)).collect();
    println!(
        "\n| with {} joints |{heads} worst growth | aim |\n|---|{}--:|--:|",
        runs[0].joints,
        "--:|".repeat(runs.len())
    );
    for (work, name, may_grow) in GROWTH {
        let cost = |run: &Run| run.ours[name] / if may_grow { run.vertices as f64 } else { 1.0 };
        let worst = runs[1..].iter().map(|run| cost(run) / cost(&runs[0])).fold(0.0, f64::max);
        let (aim, unit) = if may_grow { (1.3, " a vertex") } else { (2.0, "") };
        let figures: String = runs.iter().map(|run| format!(" {} |", shown(name, run.ours[name]))).collect();
        println!("| {work} |{figures} {worst:.2}×{unit}{} | {aim}× |", if worst > aim { ", over" } else { "" });
    }
}
