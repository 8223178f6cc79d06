//! sinew's side of the work.

use std::hint::black_box;
use std::path::Path;
use std::time::Instant;

use anyhow::{Context, Result, ensure};
use glam::Vec3;
use serde::Serialize;
use serde_json::{Value, json};
use sinew::base::PointId;
use sinew::base::geometry::Ray;
use sinew::document::{ClipId, Command, Document, Playhead, Script};
use sinew::paint::{Dab, View};
use sinew::review::Limits;
use sinew::weights::WeightTable;

use super::Figures;

const DABS: usize = 40;
const FEW_POINTS: usize = 1000;
/// As a share of the diagonal.
const RADIUS: f32 = 0.03;
/// Quick work is done again and again for about this long, and the median is taken.
const SECONDS: f64 = 1.0;

/// The dabs that both programs make.
#[derive(Serialize)]
pub struct Dabs {
    joint: String,
    radii: Vec<f32>,
    centres: Vec<Vec3>,
}

impl Dabs {
    /// At vertices that every density has, evenly through the file's order.
    fn on(document: &Document) -> Result<Self> {
        let surface = &document.character().surface;
        let points = surface.pools[0].points.iter().step_by(41).take(DABS);
        Ok(Self {
            joint: document
                .character()
                .skeleton
                .joint(document.anatomy().first_joint().context("no joint")?)
                .name
                .clone(),
            radii: vec![RADIUS * surface.size(); DABS],
            centres: points.map(|&point| surface.position(point)).collect(),
        })
    }

    /// Each just large enough for the same number of points, whatever the density.
    fn small(document: &Document) -> Result<Self> {
        let (dabs, positions) = (Self::on(document)?, &document.character().surface.positions);
        let radius = |centre: &Vec3| {
            let mut distances: Vec<f32> = positions.iter().map(|place| place.distance(*centre)).collect();
            *distances.select_nth_unstable_by(FEW_POINTS, f32::total_cmp).1
        };
        Ok(Self { radii: dabs.centres.iter().map(radius).collect(), ..dabs })
    }

    pub fn step(&self, dab: usize, footprint: &str) -> Value {
        let (radius, points) = (self.radii[dab], [self.centres[dab]]);
        json!({"op": "draw", "joint": self.joint, "strength": 0.5, "radius": radius, "footprint": footprint, "points": points})
    }
}

fn command(step: Value) -> Result<Command> {
    Ok(Script::parse(json!({"version": 1, "steps": [step]}).to_string().as_bytes())?.steps.remove(0))
}

fn timed<T>(work: impl FnOnce() -> T) -> (f64, T) {
    let start = Instant::now();
    let outcome = black_box(work());
    (start.elapsed().as_secs_f64(), outcome)
}

fn succeeding<T>(work: impl FnOnce() -> sinew::base::Result<T>) -> Result<f64> {
    let (seconds, outcome) = timed(work);
    Ok(outcome.map(|_| seconds)?)
}

/// `work` gives the seconds of the part of it that counts.
fn median(mut work: impl FnMut() -> Result<f64>) -> Result<f64> {
    let (start, mut times) = (Instant::now(), Vec::new());
    while times.len() < 3 || start.elapsed().as_secs_f64() < SECONDS {
        times.push(work()?);
    }
    times.sort_by(f64::total_cmp);
    Ok(times[times.len() / 2])
}

fn copy(bytes: usize) -> Result<f64> {
    let (from, mut to) = (vec![1_u8; bytes], vec![2_u8; bytes]);
    median(|| Ok(timed(|| black_box(&mut to).copy_from_slice(black_box(&from))).0))
}

pub fn measure(path: &Path, binds: bool) -> Result<(Figures, Dabs)> {
    let open = || Document::open(path).inspect(|document| _ = document.subject().mirror_map());
    let mut figures = vec![("open", median(|| succeeding(open))?)];
    let document = &mut open()?;
    let dabs = Dabs::on(document)?;
    figures.push(("check", median(|| succeeding(|| document.checkup().findings(Limits::default())))?));
    figures.push(("smooth", undone(document, &command(json!({"op": "smooth", "passes": 10}))?)?));
    figures.push(("smooth_copy", 10.0 * copy(smoothed_bytes(document))?));
    if binds {
        figures.push(("bind", undone(document, &command(json!({"op": "bind"}))?)?));
    }

    document.apply(&command(json!({"op": "options", "symmetry": true}))?)?;
    let mut bytes = 0;
    figures.push(("surface_dab", median(|| stroke(document, &dabs, "surface", &mut bytes))?));
    figures.push(("dab", median(|| stroke(document, &dabs, "sphere", &mut bytes))?));
    figures.push(("dab_copy", copy(bytes)?));
    let one_dab = command(dabs.step(0, "sphere"))?;
    figures.push(("stroke", undone(document, &one_dab)?));

    let small = Dabs::small(document)?;
    figures.push(("small_dab", median(|| stroke(document, &small, "sphere", &mut bytes))?));
    figures.push(("undo", median(|| undo(document, &small))?));
    figures.push(("pick", median(|| Ok(pick(document)))?));

    document.apply(&one_dab)?;
    figures.push(("export", median(|| succeeding(|| document.snapshot().export(&path.with_file_name("out.glb"))))?));
    Ok((figures.into_iter().map(|(name, figure)| (name.to_owned(), figure)).collect(), dabs))
}

fn undone(document: &mut Document, command: &Command) -> Result<f64> {
    median(|| {
        let (seconds, report) = timed(|| document.apply(command));
        ensure!(report?.changed_points > 0, "{} changed nothing", command.label());
        document.apply(&Command::Undo {})?;
        Ok(seconds)
    })
}

/// What the renderer makes of the chunks that have changed. Gives the bytes.
fn upload(document: &Document, uploaded: &mut WeightTable) -> usize {
    let (weights, limit) = (document.weights(), document.options().max_influences);
    let bytes = size_of_val(black_box(weights.packed(&weights.chunks_apart_from(uploaded), limit)).as_slice());
    *uploaded = weights.clone();
    bytes
}

/// The mean of a stroke's dabs, as the window makes them. `bytes` becomes what each rewrites and uploads.
fn stroke(document: &mut Document, dabs: &Dabs, footprint: &str, bytes: &mut usize) -> Result<f64> {
    let (view, mut uploaded) = (View { direction: Vec3::NEG_Z, eye: None }, document.weights().clone());
    let hits: Vec<_> = dabs.centres.iter().filter_map(|&centre| document.posed().nearest(centre)).collect();
    document.begin_stroke(&command(dabs.step(0, footprint))?)?;
    let (mut seconds, mut touched) = (0.0, 0);
    for (&hit, &radius) in hits.iter().zip(&dabs.radii) {
        let before = uploaded.clone();
        let (taken, sent) = timed(|| {
            document.dab(&Dab { centre: hit.position, hit: Some(hit), radius, pressure: 1.0, view });
            upload(document, &mut uploaded)
        });
        (seconds, touched) = (seconds + taken, touched + sent + uploaded.bytes_apart_from(&before));
    }
    document.cancel_gesture();
    *bytes = touched / hits.len();
    Ok(seconds / hits.len() as f64)
}

fn undo(document: &mut Document, dabs: &Dabs) -> Result<f64> {
    let mut seconds = 0.0;
    for dab in 0..dabs.centres.len() {
        document.apply(&command(dabs.step(dab, "sphere"))?)?;
        let mut uploaded = document.weights().clone();
        seconds += timed(|| document.apply(&Command::Undo {}).map(|_| upload(document, &mut uploaded))).0;
    }
    Ok(seconds / dabs.centres.len() as f64)
}

/// Each ray comes from the side, in another frame of the range of motion.
fn pick(document: &mut Document) -> f64 {
    let (subject, mut seconds) = (document.subject().clone(), 0.0);
    let (surface, length) = (&subject.character.surface, document.clip(ClipId::RangeOfMotion).seconds);
    for (frame, &point) in surface.pools[0].points.iter().step_by(41).take(DABS).enumerate() {
        document.seek(Playhead::At(ClipId::RangeOfMotion, length * frame as f32 / DABS as f32));
        let (aim, direction) = (document.posed().between([(point, 1.0)].into_iter()), Vec3::new(0.8, -0.36, -0.48));
        let ray = Ray { origin: aim.unwrap_or_default() - direction * 2.0 * surface.size(), direction };
        seconds += timed(|| document.posed().pick(&ray)).0;
    }
    document.seek(Playhead::Rest);
    seconds / DABS as f64
}

/// A pass reads every link and every row, and writes every row.
fn smoothed_bytes(document: &Document) -> usize {
    let (surface, weights) = (&document.character().surface, document.weights());
    let of_point = |point: PointId| size_of_val(surface.adjacency().links(point)) + size_of_val(weights.row(point));
    surface.point_ids().map(of_point).sum()
}
