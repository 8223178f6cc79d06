//! How large the character is and how it stands, and the command that corrects that.

use glam::Vec3;

use crate::anatomy::Orientation;
use crate::base::{Bounds, Error, Result};
use crate::bind::body_parts;
use crate::document::arguments::positive;
use crate::document::command::Orient;
use crate::document::{Document, Report, Subject};
use crate::gltf;
use crate::rig::fit::{Shape, Symmetry, fit};
use crate::rig::orient::Units;
use crate::skeleton::Transform;

/// At the bind pose.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Measures {
    pub orientation: Orientation,
    /// From side to side, from bottom to top, and from back to front.
    pub size: Vec3,
    pub units: Units,
}

impl Subject {
    pub(super) fn shape(&self) -> Shape<'_> {
        let surface = &self.character.surface;
        let triangles = body_parts(surface).into_iter().flat_map(|part| surface.part(part).triangle_ids.clone());
        Shape::new(
            &surface.positions,
            triangles.map(|id| surface.triangles[id as usize].map(|point| point.0)).collect(),
        )
    }

    /// The best plane of symmetry that stands upright.
    pub(super) fn shape_plane(&self) -> crate::base::geometry::Plane {
        *self.shape_plane.get_or_init(|| {
            let symmetry = Symmetry::of(&self.shape());
            let best =
                symmetry.planes.iter().find(|plane| plane.normal.y.abs() < 0.2).filter(|_| !self.anatomy.is_oriented);
            best.copied().unwrap_or_else(|| symmetry.plane_across(Vec3::X))
        })
    }

    /// Around the body, in the axes of an orientation.
    pub(super) fn bounds_facing(&self, orientation: &Orientation) -> Bounds {
        let turn = orientation.turn().inverse();
        Bounds::of(self.shape().corners().flatten().map(|place| turn * place))
    }

    /// A skeleton of few joints says less than the shape does, if that is a humanoid's.
    pub(super) fn orientation(&self) -> Orientation {
        *self.orientation.get_or_init(|| {
            let is_known =
                self.anatomy.is_oriented || self.anatomy.roles.iter().any(Option::is_some) && self.character.has_skin();
            let fitted = (!is_known).then(|| fit(&self.shape(), None, &Default::default()).ok()).flatten();
            fitted.map_or(self.anatomy.orientation, |fitted| fitted.orientation)
        })
    }

    /// For a bare mesh the first call fits a humanoid, which can take a few seconds.
    pub fn measures(&self) -> Measures {
        let orientation = self.orientation();
        let size = self.bounds_facing(&orientation).extent();
        Measures { orientation, size, units: Units::likely(size.max_element()) }
    }
}

impl Document {
    pub(in crate::document) fn orient(&mut self, command: &Orient) -> Result<Report> {
        let subject = self.subject().clone();
        let found = if command.up.and(command.front).is_some() { Orientation::GLTF } else { subject.orientation() };
        let orientation = found.corrected(command.up, command.front)?;
        let height = subject.bounds_facing(&orientation).extent().y;
        let scale = match (command.units, command.height) {
            (Some(_), Some(_)) => return Err(Error::invalid("give units or a height, not both")),
            (_, Some(wanted)) => positive("height", wanted)? / height,
            (units, _) => units.map_or(1.0, Units::in_metres),
        };
        if !(1e-9..=1e9).contains(&scale) {
            return Err(Error::invalid(format!("it is {height} high, and cannot be scaled by {scale}")));
        }
        let change =
            Transform { rotation: orientation.turn().inverse(), scale: Vec3::splat(scale), ..Transform::IDENTITY };
        let is_turned = !change.rotation.is_near_identity();
        self.revise(gltf::orient(&subject.source, &subject.character.skeleton, &change)?)?;
        Ok(Report {
            summary: Some(format!("it stands along +Y, faces +Z, and is {:.3} high", height * scale)),
            remark: (is_turned && subject.source.is_vrm())
                .then(|| "VRM asks for joints that are not turned".to_owned()),
            ..Report::default()
        })
    }
}
