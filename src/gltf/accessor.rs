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
    fn from_code(code: usize) -> Result<Self> {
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

    fn decode(self, bytes: &[u8]) -> f64 {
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

/// Where an accessor's elements lie in their buffer.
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
        let (ours, theirs) = (self.span(), other.span());
        let shift = (other.start % self.stride + self.stride - self.start % self.stride) % self.stride;
        let side_by_side =
            self.stride == other.stride && shift >= self.element_bytes && shift + other.element_bytes <= self.stride;
        self.buffer == other.buffer && ours.start < theirs.end && theirs.start < ours.end && !side_by_side
    }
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
    pub(super) fn accessor(&self, index: usize) -> Result<Reader<'_>> {
        let accessor = schema::item(&self.root.accessors, "accessor", index)?;
        Reader::new(self, accessor, index).at(|| format!("accessor {index}"))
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
        Ok(Placement { buffer: entry.buffer.0, start: entry.byte_offset.0 + offset, stride, element_bytes, count })
    }
}

impl<'a> Reader<'a> {
    fn new(source: &'a Source, accessor: &'a Accessor, index: usize) -> Result<Self> {
        let component = Component::from_code(accessor.component_type.0)?;
        let width = match accessor.shape.as_str() {
            "SCALAR" => 1,
            "VEC2" => 2,
            "VEC3" => 3,
            "VEC4" | "MAT2" => 4,
            "MAT3" => 9,
            "MAT4" => 16,
            other => return Err(Error::invalid(format!("'{other}' is not an accessor type"))),
        };
        let count = accessor.count.0;
        let place =
            |view: schema::Whole| source.place(view.0, accessor.byte_offset.0, width * component.bytes(), count);
        let placement = accessor.buffer_view.map(place).transpose()?;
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
        let unit = self.component.unit();
        match self.is_normalized() && self.component != Component::F32 {
            true => self.decode(|number| (number / unit).max(-1.0) as f32),
            false => self.stored(),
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
            self.overlay(sparse, &mut numbers, convert).at(|| format!("accessor {}, sparse data", self.index))?;
        }
        Ok(numbers)
    }

    fn overlay<T: Copy>(&self, sparse: &schema::Sparse, numbers: &mut [T], convert: impl Fn(f64) -> T) -> Result<()> {
        let place = |data: &schema::SparseData, element_bytes| {
            self.source.place(data.buffer_view.0, data.byte_offset.0, element_bytes, sparse.count.0)
        };
        let index_type = Component::from_code(sparse.indices.component_type.0)?;
        let indices =
            self.elements(&place(&sparse.indices, index_type.bytes())?, index_type, |index| index as usize)?;
        let values =
            self.elements(&place(&sparse.values, self.width * self.component.bytes())?, self.component, convert)?;
        for (&index, value) in indices.iter().zip(values.chunks_exact(self.width)) {
            if index >= self.count {
                return Err(Error::invalid(format!("it sets element {index} of {}", self.count)));
            }
            numbers[index * self.width..][..self.width].copy_from_slice(value);
        }
        Ok(())
    }

    fn elements<T>(&self, placement: &Placement, component: Component, convert: impl Fn(f64) -> T) -> Result<Vec<T>> {
        let bytes = &self.source.buffer(placement.buffer)?[placement.start..];
        let mut numbers = Vec::with_capacity(placement.count * placement.element_bytes / component.bytes());
        for element in bytes.chunks(placement.stride).take(placement.count) {
            let fields = element[..placement.element_bytes].chunks_exact(component.bytes());
            numbers.extend(fields.map(|field| convert(component.decode(field))));
        }
        Ok(numbers)
    }
}
