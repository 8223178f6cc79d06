//! Decodes accessors, checking every offset.

use std::ops::Range;

use super::Source;
use super::schema::{self, Accessor};
use crate::base::{Context, Error, Result, files};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Component {
    I8 = 5120,
    U8 = 5121,
    I16 = 5122,
    U16 = 5123,
    U32 = 5125,
    F32 = 5126,
}

impl Component {
    pub fn from_code(code: usize) -> Result<Self> {
        let known = [Self::I8, Self::U8, Self::I16, Self::U16, Self::U32, Self::F32];
        let found = known.into_iter().find(|&component| component as usize == code);
        found.ok_or_else(|| Error::invalid(format!("{code} is not a component type")))
    }

    pub fn bytes(self) -> usize {
        match self {
            Self::I8 | Self::U8 => 1,
            Self::I16 | Self::U16 => 2,
            Self::U32 | Self::F32 => 4,
        }
    }

    /// The stored number that stands for 1 when normalized.
    pub fn unit(self) -> f64 {
        match self {
            Self::I8 => 127.0,
            Self::U8 => 255.0,
            Self::I16 => 32_767.0,
            Self::U16 => 65_535.0,
            Self::U32 => u32::MAX.into(),
            Self::F32 => 1.0,
        }
    }

    #[inline]
    pub fn decode(self, bytes: &[u8]) -> f64 {
        match self {
            Self::I8 => (bytes[0] as i8).into(),
            Self::U8 => bytes[0].into(),
            Self::I16 => i16::from_le_bytes([bytes[0], bytes[1]]).into(),
            Self::U16 => u16::from_le_bytes([bytes[0], bytes[1]]).into(),
            Self::U32 => u32::from_le_bytes([bytes[0], bytes[1], bytes[2], bytes[3]]).into(),
            Self::F32 => f32::from_le_bytes([bytes[0], bytes[1], bytes[2], bytes[3]]).into(),
        }
    }

    /// Appends a number as stored, not normalized.
    #[inline]
    pub fn encode(self, number: f32, out: &mut Vec<u8>) {
        match self {
            Self::I8 => out.push(number as i8 as u8),
            Self::U8 => out.push(number as u8),
            Self::I16 => out.extend((number as i16).to_le_bytes()),
            Self::U16 => out.extend((number as u16).to_le_bytes()),
            Self::U32 => out.extend((number as u32).to_le_bytes()),
            Self::F32 => out.extend(number.to_le_bytes()),
        }
    }
}

/// How many numbers an element of this type has.
pub fn width_of(shape: &str) -> Result<usize> {
    match shape {
        "SCALAR" => Ok(1),
        "VEC2" => Ok(2),
        "VEC3" => Ok(3),
        "VEC4" | "MAT2" => Ok(4),
        "MAT3" => Ok(9),
        "MAT4" => Ok(16),
        other => Err(Error::invalid(format!("'{other}' is not an accessor type"))),
    }
}

/// The type of an element of this many numbers.
pub fn shape_of(width: usize) -> String {
    match width {
        1 => "SCALAR".to_owned(),
        16 => "MAT4".to_owned(),
        _ => format!("VEC{width}"),
    }
}

/// Where an accessor's elements lie in their buffer, which for compressed data is a decoded one.
#[derive(Clone, Copy, Debug)]
pub struct Placement {
    pub buffer: usize,
    pub start: usize,
    pub stride: usize,
    pub element_bytes: usize,
    pub count: usize,
}

impl Placement {
    fn span(&self) -> Range<usize> {
        self.start..self.start + self.stride * self.count.saturating_sub(1) + self.element_bytes
    }

    /// Whether the two may share a byte. Attributes interleaved side by side do not.
    pub fn overlaps(&self, other: &Self) -> bool {
        let shift = (other.start % self.stride + self.stride - self.start % self.stride) % self.stride;
        let side_by_side =
            self.stride == other.stride && shift >= self.element_bytes && shift + other.element_bytes <= self.stride;
        self.buffer == other.buffer && overlap(&self.span(), &other.span()) && !side_by_side
    }
}

pub fn overlap(a: &Range<usize>, b: &Range<usize>) -> bool {
    a.start < b.end && b.start < a.end
}

/// An accessor whose data is known to be all there.
pub struct Reader<'a> {
    source: &'a Source,
    accessor: &'a Accessor,
    index: usize,
    pub component: Component,
    pub width: usize,
    pub count: usize,
    /// None if the accessor starts from zeros.
    pub placement: Option<Placement>,
}

impl Source {
    pub(super) fn accessor_entry(&self, index: usize) -> Result<&Accessor> {
        schema::item(&self.root.accessors, "accessor", index)
    }

    pub(super) fn accessor(&self, index: usize) -> Result<Reader<'_>> {
        Reader::new(self, self.accessor_entry(index)?, index).at(|| format!("accessor {index}"))
    }

    /// An accessor that must have `width` numbers to an element.
    pub(super) fn accessor_of(&self, index: usize, width: usize) -> Result<Reader<'_>> {
        let reader = self.accessor(index)?;
        if reader.width != width {
            let shape = &reader.accessor.shape;
            return Err(Error::invalid(format!("accessor {index} is {shape}, where {width} numbers each are needed")));
        }
        Ok(reader)
    }

    /// An accessor that must have an element for each vertex.
    pub(super) fn per_vertex(&self, index: usize, width: Option<usize>, vertices: usize) -> Result<Reader<'_>> {
        let reader = width.map_or_else(|| self.accessor(index), |width| self.accessor_of(index, width))?;
        if reader.count != vertices {
            let count = reader.count;
            return Err(Error::invalid(format!("accessor {index} has {count} elements for {vertices} vertices")));
        }
        Ok(reader)
    }

    fn place(&self, view: usize, offset: usize, element_bytes: usize, count: usize) -> Result<Placement> {
        let available = self.view(view)?.len();
        let entry = &self.root.buffer_views[view];
        let stride = entry.byte_stride.map(|stride| stride.0).filter(|&stride| stride != 0).unwrap_or(element_bytes);
        if stride < element_bytes {
            return Err(Error::invalid(format!("its {element_bytes}-byte elements overlap at a stride of {stride}")));
        }
        let end = stride.saturating_mul(count.saturating_sub(1)).saturating_add(offset).saturating_add(element_bytes);
        if end > available && (count > 0 || offset > available) {
            return Err(Error::invalid(format!(
                "its {count} elements run past the end of buffer view {view}, which has {available} bytes"
            )));
        }
        let stride = if count > 1 { stride } else { element_bytes };
        let (buffer, start) =
            self.decoded_views.get(&view).map_or((entry.buffer.0, entry.byte_offset.0), |&it| (it, 0));
        Ok(Placement { buffer, start: start + offset, stride, element_bytes, count })
    }
}

impl<'a> Reader<'a> {
    fn new(source: &'a Source, accessor: &'a Accessor, index: usize) -> Result<Self> {
        let component = Component::from_code(accessor.component_type.0)?;
        let width = width_of(&accessor.shape)?;
        let count = accessor.count.0;
        let place =
            |view: schema::Whole| source.place(view.0, accessor.byte_offset.0, width * component.bytes(), count);
        let placement = match source.draco.accessors.get(&index) {
            Some(&decoded) => Some(decoded),
            None => accessor.buffer_view.map(place).transpose()?,
        };
        if count.saturating_mul(width * size_of::<f32>()) as u64 > files::MAX_BYTES {
            return Err(Error::unsupported(format!("its {count} elements would decode to over the limit of 2 GiB")));
        }
        Ok(Self { source, accessor, index, component, width, count, placement })
    }

    pub fn is_sparse(&self) -> bool {
        self.accessor.sparse.is_some()
    }

    pub fn is_normalized(&self) -> bool {
        self.accessor.normalized
    }

    pub fn has_bounds(&self) -> bool {
        self.accessor.min.is_some() || self.accessor.max.is_some()
    }

    /// The numbers as meant: normalized integers become fractions.
    pub fn floats(&self) -> Result<Vec<f32>> {
        self.decode(self.as_meant())
    }

    fn as_meant(&self) -> impl Fn(f64) -> f32 {
        let unit = (self.is_normalized() && self.component != Component::F32).then(|| self.component.unit());
        move |number| unit.map_or(number, |unit| (number / unit).max(-1.0)) as f32
    }

    /// The elements that are not zero, by their numbers. Takes no time for the zeros around sparse data.
    pub fn nonzero_vectors(&self) -> Result<Vec<(usize, glam::Vec3)>> {
        let vectors = |numbers: &[f32]| numbers.chunks_exact(3).map(glam::Vec3::from_slice).collect::<Vec<_>>();
        let mut elements: Vec<(usize, glam::Vec3)> = match (&self.placement, &self.accessor.sparse) {
            (Some(_), _) => vectors(&self.floats()?).into_iter().enumerate().collect(),
            (None, Some(sparse)) => {
                let (indices, values) = self.sparse_data(sparse, self.as_meant())?;
                let latest: std::collections::BTreeMap<_, _> = indices.into_iter().zip(vectors(&values)).collect();
                latest.into_iter().collect()
            }
            (None, None) => Vec::new(),
        };
        elements.retain(|(_, vector)| *vector != glam::Vec3::ZERO);
        match elements.iter().find(|(_, vector)| !vector.is_finite()) {
            Some((at, bad)) => {
                Err(Error::invalid(format!("accessor {}, element {at}: {bad} is not finite", self.index)))
            }
            None => Ok(elements),
        }
    }

    /// Like [`Self::floats`], for data in which a NaN or an infinity has no meaning.
    pub fn finite_floats(&self) -> Result<Vec<f32>> {
        let floats = self.floats()?;
        match floats.iter().position(|number| !number.is_finite()) {
            None => Ok(floats),
            Some(at) => {
                let (index, element) = (self.index, at / self.width);
                Err(Error::invalid(format!("accessor {index}, element {element}: {} is not a number", floats[at])))
            }
        }
    }

    /// The numbers as stored.
    pub fn stored(&self) -> Result<Vec<f32>> {
        self.decode(|number| number as f32)
    }

    pub fn indices(&self) -> Result<Vec<u32>> {
        self.decode(|number| if number >= 0.0 { number as u32 } else { u32::MAX })
    }

    fn decode<T: Copy>(&self, convert: impl Fn(f64) -> T) -> Result<Vec<T>> {
        let mut numbers = match &self.placement {
            Some(placement) => self.elements(placement, self.component, &convert)?,
            None => vec![convert(0.0); self.count * self.width],
        };
        if let Some(sparse) = &self.accessor.sparse {
            let (indices, values) = self.sparse_data(sparse, convert)?;
            for (&index, value) in indices.iter().zip(values.chunks_exact(self.width)) {
                numbers[index * self.width..][..self.width].copy_from_slice(value);
            }
        }
        Ok(numbers)
    }

    /// The elements that it sets, and their numbers.
    fn sparse_data<T>(&self, sparse: &schema::Sparse, convert: impl Fn(f64) -> T) -> Result<(Vec<usize>, Vec<T>)> {
        let place = |data: &schema::SparseData, element_bytes| {
            self.source.place(data.buffer_view.0, data.byte_offset.0, element_bytes, sparse.count.0)
        };
        let read = || {
            let index_type = Component::from_code(sparse.indices.component_type.0)?;
            let values = place(&sparse.values, self.width * self.component.bytes())?;
            let indices =
                self.elements(&place(&sparse.indices, index_type.bytes())?, index_type, |index| index as usize)?;
            match indices.iter().find(|&&index| index >= self.count) {
                Some(index) => Err(Error::invalid(format!("it sets element {index} of {}", self.count))),
                None => Ok((indices, self.elements(&values, self.component, convert)?)),
            }
        };
        read().at(|| format!("accessor {}, sparse data", self.index))
    }

    fn elements<T>(&self, placement: &Placement, component: Component, convert: impl Fn(f64) -> T) -> Result<Vec<T>> {
        let bytes = &self.source.buffer(placement.buffer)?[placement.start..];
        // A loop of its own for each type, in which the compiler knows the type.
        Ok(match component {
            Component::F32 => fields::<4, T>(bytes, placement, |field| convert(Component::F32.decode(field))),
            Component::U32 => fields::<4, T>(bytes, placement, |field| convert(Component::U32.decode(field))),
            Component::U16 => fields::<2, T>(bytes, placement, |field| convert(Component::U16.decode(field))),
            Component::I16 => fields::<2, T>(bytes, placement, |field| convert(Component::I16.decode(field))),
            Component::U8 => fields::<1, T>(bytes, placement, |field| convert(Component::U8.decode(field))),
            Component::I8 => fields::<1, T>(bytes, placement, |field| convert(Component::I8.decode(field))),
        })
    }
}

fn fields<const BYTES: usize, T>(bytes: &[u8], placement: &Placement, read: impl Fn(&[u8]) -> T) -> Vec<T> {
    let &Placement { stride, element_bytes, count, .. } = placement;
    let mut numbers = Vec::with_capacity(count * element_bytes / BYTES);
    let mut take = |run: &[u8]| numbers.extend(run.as_chunks::<BYTES>().0.iter().map(|field| read(field)));
    match stride == element_bytes {
        true => take(&bytes[..count * element_bytes]),
        false => bytes.chunks(stride).take(count).for_each(|element| take(&element[..element_bytes])),
    }
    numbers
}
