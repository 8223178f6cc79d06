//! From suspects to findings: their vertices, their ids, and the moment that shows each.

use std::collections::BTreeSet;

use super::exam::Exam;
use super::suspect::{Scope, Suspect};
use super::{Finding, Moment, Vertices, wording};
use crate::anatomy::RangeOfMotion;
use crate::base::{Groups, PointId, greatest, sorted};
use crate::surface::{Stance, Surface, VertexId};

/// Two rows that come less far apart than this are not told apart by a pose.
const LEAST_SHOWN: f32 = 1e-4;

pub fn findings(exam: &Exam, mut suspects: Vec<Suspect>) -> Vec<Finding> {
    if suspects.is_empty() {
        return Vec::new();
    }
    suspects.sort_by(|a, b| b.severity.cmp(&a.severity).then(b.size.total_cmp(&a.size)).then(a.kind.cmp(&b.kind)));
    let (drawn, extremes, mut taken) = (drawn_vertices(exam.surface), extremes(exam), BTreeSet::new());
    let finding = |suspect: Suspect| {
        let vertices = sorted(suspect.points.iter().flat_map(|point| drawn.get(point.index())).copied());
        let own = suspect.points.iter().filter(|point| suspect.traces.binary_search(point).is_err());
        let first = own.flat_map(|point| drawn.get(point.index())).min().or(vertices.first());
        let id = (0..).map(|attempt| id(exam, &suspect, first, attempt)).find(|id| taken.insert(id.clone()));
        Finding {
            id: id.unwrap_or_default(),
            kind: suspect.kind,
            severity: suspect.severity,
            joint: suspect.joint,
            moment: match &suspect.scope {
                Scope::Motion { moment, .. } => Some(moment.clone()),
                _ => time(exam, &suspect, &extremes)
                    .map(|time| Moment { clip: RangeOfMotion::CLIP_NAME.to_owned(), time }),
            },
            message: wording::message(exam, &suspect, vertices.len()),
            vertices: by_primitive(&vertices),
            size: suspect.size,
            is_repairable: !matches!(suspect.scope, Scope::Mesh { .. } | Scope::Motion { .. }),
            waiver: None,
            points: suspect.points,
            culprits: suspect.culprits,
        }
    };
    suspects.into_iter().map(finding).collect()
}

/// For each point, its vertices in every primitive that draws them.
fn drawn_vertices(surface: &Surface) -> Groups<VertexId> {
    let (mut pairs, mut seen): (Vec<(PointId, VertexId)>, _) = (Vec::new(), BTreeSet::new());
    for part in surface.parts.iter().filter(|part| seen.insert((part.mesh, part.primitive, part.pool))) {
        let points = &surface.pools[part.pool].points;
        let mut is_met = vec![false; points.len()];
        let used = part.indices.iter().flatten().map(|&vertex| vertex as usize);
        let firsts = used.filter(|&vertex| !std::mem::replace(&mut is_met[vertex], true));
        pairs.extend(firsts.map(|vertex| (points[vertex], part.vertex(vertex))));
    }
    Groups::collect(surface.point_count(), pairs.iter().map(|&(point, vertex)| (point.index(), vertex)))
}

fn by_primitive(vertices: &[VertexId]) -> Vec<Vertices> {
    let listed = |run: &[VertexId]| Vertices {
        mesh: run[0].mesh,
        primitive: run[0].primitive,
        indices: run.iter().map(|vertex| vertex.index).collect(),
    };
    vertices.chunk_by(|a, b| (a.mesh, a.primitive) == (b.mesh, b.primitive)).map(listed).collect()
}

/// Ids are kept outside the program, so the hash is spelled out here: it is FNV-1a.
fn id(exam: &Exam, suspect: &Suspect, first: Option<&VertexId>, attempt: usize) -> String {
    let key = match (&suspect.scope, first) {
        (Scope::Mesh { name, .. }, _) => format!("mesh {name}"),
        (Scope::Motion { .. }, _) => wording::joint_name(exam, suspect.joint).to_owned(),
        (Scope::Rule(_), _) | (_, None) => String::new(),
        (_, Some(VertexId { mesh, primitive, index })) => {
            format!("{} {mesh} {primitive} {index}", wording::joint_name(exam, suspect.joint))
        }
    };
    let step = |hash: u32, byte: u8| (hash ^ u32::from(byte)).wrapping_mul(0x0100_0193);
    let hash = format!("{attempt} {key}").bytes().fold(0x811c_9dc5, step);
    format!("{}-{:04x}", suspect.kind.name(), if attempt == 0 { (hash ^ hash >> 16) & 0xffff } else { hash })
}

fn extremes(exam: &Exam) -> Vec<(f32, Stance)> {
    let stance = |time| exam.character.stance(exam.case.range_of_motion.pose(time, &exam.character.skeleton));
    exam.canvas.anatomy.range_of_motion.extremes().map(|(_, extreme)| (extreme.time, stance(extreme.time))).collect()
}

/// Of the extreme that takes the witness furthest from where it belongs, or else of one that turns the joint.
fn time(exam: &Exam, suspect: &Suspect, extremes: &[(f32, Stance)]) -> Option<f32> {
    let shown = suspect.witness.as_ref().and_then(|(point, rows)| {
        let (binding, place) = (exam.surface.binding_at(*point), exam.surface.position(*point));
        let gap = |stance: &Stance| {
            let [a, b] = rows.each_ref().map(|row| binding.skin(place, row, &stance.palette));
            exam.relative(a.distance(b))
        };
        let gaps = extremes.iter().map(|(time, stance)| (*time, gap(stance)));
        greatest(gaps.filter(|&(_, gap)| gap > LEAST_SHOWN), |&(_, gap)| gap).map(|(time, _)| time)
    });
    let of_joint = || Some(exam.canvas.anatomy.range_of_motion.segment_of(suspect.joint?)?.extremes.first()?.time);
    shown.or_else(of_joint).or(extremes.first().map(|&(time, _)| time))
}
