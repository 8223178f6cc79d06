//! Plants one visible fault in a sound character, and measures how wrong it looks in random poses.

use glam::{Quat, Vec3};
use sinew::base::geometry::distance_to_segment;
use sinew::base::{JointId, PointId, greatest};
use sinew::document::Document;
use sinew::gltf::{Export, import_parted};
use sinew::review::Kind;
use sinew::surface::{Character, Parted, Stance, Surface};
use sinew::weights::{Row, limit, row};

/// A fault is visible if some pose misplaces a vertex by this share of the character's size.
const VISIBLE: f32 = 0.004;

/// SplitMix64.
pub struct Dice(pub u64);

impl Dice {
    fn unit(&mut self) -> f32 {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mixed = (self.0 ^ self.0 >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let mixed = (mixed ^ mixed >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
        (mixed >> 40) as f32 / (1 << 24) as f32
    }

    pub fn between(&mut self, low: f32, high: f32) -> f32 {
        low + (high - low) * self.unit()
    }

    fn pick<T: Copy>(&mut self, items: &[T]) -> Option<T> {
        items.get((self.unit() * items.len() as f32) as usize).copied()
    }
}

pub struct Host {
    pub sound: Document,
    poses: Vec<Stance>,
    points: Vec<PointId>,
}

pub struct Planted {
    pub document: Document,
    /// The points of `document` that differ from the sound character's.
    pub points: Vec<PointId>,
}

type Rows = Vec<(PointId, Row)>;

impl Host {
    pub fn new(sound: Document) -> Self {
        let (character, mut dice) = (sound.character(), Dice(1));
        let pose = |_| {
            let mut pose = character.bind.pose.clone();
            for joint in character.skeleton.joint_ids().filter(|joint| sound.rules().deform[joint.index()]) {
                let axis = Vec3::from([(); 3].map(|()| dice.between(-1.0, 1.0))).normalize();
                let turn = Quat::from_axis_angle(axis, dice.between(-30.0, 30.0).to_radians());
                pose.locals[character.skeleton.joint(joint).node.index()].rotation *= turn;
            }
            character.stance(pose)
        };
        let surface = &character.surface;
        let is_drawn = |&point: &PointId| surface.is_skinned(point) && !surface.triangles_at(point).is_empty();
        Self { poses: (0..8).map(pose).collect(), points: surface.point_ids().filter(is_drawn).collect(), sound }
    }

    fn surface(&self) -> &Surface {
        &self.sound.character().surface
    }

    fn row(&self, point: PointId) -> Row {
        Row::from_slice(self.sound.weights().row(point))
    }

    /// For each skinned vertex, its point here and in another version of the file.
    fn pairs<'a>(&'a self, other: &'a Document) -> impl Iterator<Item = (PointId, PointId)> {
        let (ours, theirs) = (self.surface(), &other.character().surface);
        let points = |part: &sinew::surface::Part| {
            let others = theirs.points_of(part.mesh, part.primitive).unwrap();
            ours.pools[part.pool].points.iter().copied().zip(others.iter().copied())
        };
        ours.pool_owners().flat_map(points)
    }

    /// How far a row puts a point from its sound place, in each pose.
    fn gaps(&self, point: PointId, weights: Row) -> impl Iterator<Item = f32> {
        let (binding, place, own) = (self.surface().binding_at(point), self.surface().position(point), self.row(point));
        self.poses.iter().map(move |pose| {
            let [a, b] = [&own, &weights].map(|row| binding.skin(place, row, &pose.palette));
            a.distance(b) / self.surface().size()
        })
    }

    /// The mean over vertices and poses, in percent of the character's size.
    pub fn posed_error(&self, other: &Document) -> f32 {
        let differing = self.pairs(other).filter(|&(a, b)| self.sound.weights().row(a) != other.weights().row(b));
        let total: f32 = differing.flat_map(|(a, b)| self.gaps(a, Row::from_slice(other.weights().row(b)))).sum();
        100.0 * total / (self.pairs(other).count() * self.poses.len()) as f32
    }

    /// None if many tries found no room for such a fault.
    pub fn plant(&self, kind: Kind, dice: &mut Dice) -> Option<Planted> {
        let bytes = (0..300).find_map(|_| {
            let centre = dice.pick(&self.points)?;
            let rows = match kind {
                Kind::Crack => return self.crack(centre, dice),
                Kind::Unbound => self.patch(centre, dice.between(0.0, 0.02)).map(|point| (point, Row::new())).collect(),
                Kind::Stray => self.stray(centre, dice)?,
                Kind::Opposite => self.opposite(centre, dice)?,
                Kind::Crease => self.crease(centre)?,
                _ => self.noise(centre, dice)?,
            };
            rows.iter().any(|(point, row)| self.shows(*point, row)).then(|| self.file(self.sound.character(), rows))
        })?;
        let document = Document::from_bytes(bytes).unwrap();
        let differs = |&(a, b): &(PointId, PointId)| {
            row::difference(self.sound.weights().row(a), document.weights().row(b)) > 0.01
        };
        let points = self.pairs(&document).filter(differs).map(|(_, point)| point).collect();
        Some(Planted { document, points })
    }

    fn shows(&self, point: PointId, weights: &Row) -> bool {
        self.gaps(point, weights.clone()).any(|gap| gap > VISIBLE)
    }

    fn file(&self, character: &Character, mut rows: Rows) -> Vec<u8> {
        rows.sort_by_key(|entry| entry.0);
        for (_, row) in rows.iter_mut().filter(|(_, row)| !row.is_empty()) {
            *row = limit(&row::normalized(row), 4, self.sound.rules());
        }
        let (source, mut weights) = (&self.sound.subject().source, character.weights.clone());
        weights.set_rows(&rows);
        Export { source, character, weights: &weights, limit: 4, rewritten: &[], added_clip: None }.to_bytes().unwrap()
    }

    /// The points of the centre's piece within a radius, as a share of the character's size.
    fn patch(&self, centre: PointId, radius: f32) -> impl Iterator<Item = PointId> {
        let surface = self.surface();
        self.points.iter().copied().filter(move |&point| {
            surface.position(point).distance(surface.position(centre)) <= radius * surface.size()
                && surface.adjacency().piece(point) == surface.adjacency().piece(centre)
        })
    }

    fn reach(&self, point: PointId, joint: JointId) -> f32 {
        let [head, tail] = self.sound.anatomy().bone(self.sound.character(), joint);
        distance_to_segment(self.surface().position(point), head, tail) / self.surface().size()
    }

    fn mixed(&self, point: PointId, other: &Row, amount: f32) -> (PointId, Row) {
        (point, row::mean([(self.row(point).as_slice(), 1.0 - amount), (other.as_slice(), amount)]))
    }

    /// One copy of a split vertex gives weight to the parent of its joint.
    fn crack(&self, centre: PointId, dice: &mut Dice) -> Option<Vec<u8>> {
        let (surface, vertex) = (self.surface(), self.surface().vertex_of(centre)?);
        let parent = self.sound.anatomy().parents[row::strongest(&self.row(centre))?.index()]?;
        let (_, spoiled) = self.mixed(centre, &row::of([(parent, 1.0)]), dice.between(0.3, 0.8));
        let copies = surface.points_of(vertex.mesh, vertex.primitive).unwrap().iter().filter(|&&point| point == centre);
        // Copies that only touch, or that lie back to back, make no seam.
        let is_sheet = surface
            .adjacency()
            .links(centre)
            .iter()
            .all(|link| surface.triangles_along(centre, link.point).count() == 2);
        if copies.count() < 2 || !is_sheet || !self.shows(centre, &spoiled) || !surface.accepts(centre, parent) {
            return None;
        }
        let parted = import_parted(&self.sound.subject().source, &Parted::from([(vertex, 1)])).unwrap();
        let points = parted.surface.points_of(vertex.mesh, vertex.primitive).unwrap();
        let copy = points[vertex.index];
        let is_border = |link: &sinew::surface::Link| parted.surface.triangles_along(copy, link.point).count() == 1;
        let used = parted.surface.triangles_at(copy).len();
        let opens =
            used < surface.triangles_at(centre).len() && parted.surface.adjacency().links(copy).iter().any(is_border);
        opens.then(|| self.file(&parted, vec![(copy, spoiled)]))
    }

    /// A dab of a joint from another limb, with a hard or a soft edge.
    fn stray(&self, centre: PointId, dice: &mut Dice) -> Option<Rows> {
        let (anatomy, surface) = (self.sound.anatomy(), self.surface());
        let joint = row::strongest(&self.row(dice.pick(&self.points)?))?;
        let hops = anatomy.hops(joint, row::strongest(&self.row(centre))?, |joint| anatomy.areas[joint.index()] > 0.0);
        let (radius, peak, softness) =
            (dice.between(0.003, 0.025), dice.between(0.2, 1.3).min(1.0), dice.unit().round());
        let dab = |point: PointId| {
            let away = surface.position(point).distance(surface.position(centre)) / (radius * surface.size());
            self.mixed(point, &row::of([(joint, 1.0)]), peak * (1.0 - softness * away * away))
        };
        (hops >= 3 && self.reach(centre, joint) > 0.15 && surface.accepts(centre, joint))
            .then(|| self.patch(centre, radius).map(dab).collect())
    }

    /// A patch follows the twins of its joints, wholly or in part.
    fn opposite(&self, centre: PointId, dice: &mut Dice) -> Option<Rows> {
        let (rules, joint) = (self.sound.rules(), row::strongest(&self.row(centre))?);
        let (radius, amount) = (dice.between(0.003, 0.03), dice.between(0.3, 1.5).min(1.0));
        let swapped = |point: PointId| self.mixed(point, &rules.mirrored(&self.row(point)), amount);
        (self.reach(centre, rules.partner(joint)?) > (2.0 * self.reach(centre, joint)).max(0.05))
            .then(|| self.patch(centre, radius).map(swapped).collect())
    }

    /// A joint that a point is well blended across, and the part of a row that it moves.
    fn bend(&self, centre: PointId) -> Option<impl Fn(PointId) -> (Row, Row)> {
        let split = move |point: PointId, joint: JointId| -> (Row, Row) {
            let is_below = |other| other == joint || self.sound.anatomy().ancestors(other).any(|above| above == joint);
            self.row(point).into_iter().partition(|entry| is_below(entry.joint))
        };
        let blend = |joint: &JointId| 0.5 - (row::sum(&split(centre, *joint).0) - 0.5).abs();
        let joint =
            greatest(self.row(centre).iter().map(|entry| entry.joint), blend).filter(|joint| blend(joint) > 0.2)?;
        Some(move |point| split(point, joint))
    }

    /// Every point that a joint moves in part goes wholly with it, or not at all.
    fn crease(&self, centre: PointId) -> Option<Rows> {
        let split = self.bend(centre)?;
        let hardened = |&point: &PointId| {
            let (moved, rest) = split(point);
            (!moved.is_empty() && !rest.is_empty()).then(|| (point, if row::sum(&moved) >= 0.5 { moved } else { rest }))
        };
        Some(self.points.iter().filter_map(hardened).collect()).filter(|rows: &Rows| rows.len() >= 12)
    }

    /// The blended points of a patch each get a random amount more or less of a joint.
    fn noise(&self, centre: PointId, dice: &mut Dice) -> Option<Rows> {
        let (split, radius, amount) = (self.bend(centre)?, dice.between(0.03, 0.06), dice.between(0.3, 0.5));
        let jittered = |point: PointId| {
            let (moved, rest) = Some(split(point)).filter(|(moved, rest)| !moved.is_empty() && !rest.is_empty())?;
            let share = (row::sum(&moved) + dice.between(-amount, amount)).clamp(0.0, 1.0);
            let [moved, rest] = [moved, rest].map(|part| row::normalized(&part));
            Some((point, row::mean([(moved.as_slice(), share), (rest.as_slice(), 1.0 - share)])))
        };
        Some(self.patch(centre, radius).filter_map(jittered).collect()).filter(|rows: &Rows| rows.len() >= 20)
    }
}
