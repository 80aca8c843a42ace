//! Reads a glTF accessor's numbers, whether they are interleaved, sparse or quantised.

use std::cell::{Cell, RefCell};
use std::collections::HashMap;
use std::rc::Rc;

use gltf::json::accessor::sparse::Sparse;
use gltf::json::accessor::{ComponentType, GenericComponentType, IndexComponentType};
use gltf::json::buffer::View;
use gltf::json::validation::Checked::Valid;
use gltf::json::{Accessor, Index};

use super::document::{Document, short_buffer};
use crate::error::require;
use crate::import::read::damaged;
use crate::model::check_count;
use crate::{Error, Result};

/// Enough for every attribute of the largest model. An accessor with no view can claim any size from a tiny file.
const MOST_NUMBERS: usize = 256_000_000;

/// An accessor's elements, each of `width` numbers. `f32` holds every index of the largest model exactly.
#[derive(Clone)]
pub(super) struct Elements {
    pub numbers: Vec<f32>,
    pub width: usize,
}

impl Elements {
    pub fn count(&self) -> usize {
        self.numbers.len() / self.width
    }

    pub fn get(&self, index: usize) -> &[f32] {
        &self.numbers[index * self.width..][..self.width]
    }
}

/// Many primitives may share one accessor, so each is read once.
#[derive(Default)]
pub(super) struct AccessorCache {
    by_index: RefCell<HashMap<usize, Rc<Elements>>>,
    number_count: Cell<usize>,
}

impl AccessorCache {
    /// Counts numbers that are about to be decoded or worked through, and fails past the limit.
    pub fn spend(&self, number_count: usize) -> Result<()> {
        self.number_count.set(self.number_count.get().saturating_add(number_count));
        let remedy = "its meshes hold over 256 million numbers; decimate it, or export only the hull";
        require(self.number_count.get() <= MOST_NUMBERS, remedy)
    }
}

/// How one number is stored.
#[derive(Clone, Copy)]
pub(super) struct Encoding {
    pub component: ComponentType,
    /// Whether an integer stands for a fraction of its type's range.
    pub is_normalized: bool,
}

impl Encoding {
    pub fn decode(self, bytes: &[u8]) -> impl Iterator<Item = f32> {
        bytes.chunks_exact(self.component.size()).map(move |bytes| {
            let (value, greatest) = match self.component {
                ComponentType::I8 => (f32::from(bytes[0].cast_signed()), f32::from(i8::MAX)),
                ComponentType::U8 => (f32::from(bytes[0]), f32::from(u8::MAX)),
                ComponentType::I16 => (f32::from(i16::from_le_bytes([bytes[0], bytes[1]])), f32::from(i16::MAX)),
                ComponentType::U16 => (f32::from(u16::from_le_bytes([bytes[0], bytes[1]])), f32::from(u16::MAX)),
                ComponentType::U32 => return u32::from_le_bytes(bytemuck::pod_read_unaligned(bytes)) as f32,
                ComponentType::F32 => return f32::from_le_bytes(bytemuck::pod_read_unaligned(bytes)),
            };
            if self.is_normalized { (value / greatest).max(-1.0) } else { value }
        })
    }
}

pub(super) fn wrong_accessor(index: Index<Accessor>) -> Error {
    damaged(format_args!("accessor {} is wrong", index.value()))
}

impl Document {
    /// An accessor's elements, which must have one of these widths.
    pub fn elements(&self, index: Index<Accessor>, widths: &[usize]) -> Result<Rc<Elements>> {
        let cached = self.accessors.by_index.borrow().get(&index.value()).cloned();
        let elements = cached.map_or_else(|| self.read_accessor(index).map(Rc::new), Ok)?;
        self.accessors.by_index.borrow_mut().insert(index.value(), elements.clone());
        widths.contains(&elements.width).then_some(elements).ok_or_else(|| wrong_accessor(index))
    }

    fn read_accessor(&self, index: Index<Accessor>) -> Result<Elements> {
        let accessor = self.get(index, "accessor")?;
        let count = usize::try_from(accessor.count.0).unwrap_or(usize::MAX);
        check_count(count / 3)?;
        let (Valid(GenericComponentType(component)), Valid(kind), 1..) =
            (accessor.component_type, accessor.type_, count)
        else {
            return Err(wrong_accessor(index));
        };
        let (encoding, width) = (Encoding { component, is_normalized: accessor.normalized }, kind.multiplicity());
        self.accessors.spend(count * width)?;
        let mut elements = match accessor.buffer_view {
            Some(view) => self.read_view(view, accessor.byte_offset.unwrap_or_default().0, encoding, count, width)?,
            None => Elements { numbers: vec![0.0; count * width], width },
        };
        if let Some(sparse) = &accessor.sparse {
            self.apply_sparse(sparse, encoding, &mut elements)?.ok_or_else(|| wrong_accessor(index))?;
        }
        Ok(elements)
    }

    /// Replaces the elements that `sparse` lists. `None` if it lists one that is not there.
    fn apply_sparse(&self, sparse: &Sparse, encoding: Encoding, elements: &mut Elements) -> Result<Option<()>> {
        let Sparse { count, indices, values, .. } = sparse;
        let count = usize::try_from(count.0).ok().filter(|&count| count <= elements.count());
        let (Valid(IndexComponentType(component)), Some(count)) = (indices.component_type, count) else {
            return Ok(None);
        };
        let (index_encoding, width) = (Encoding { component, is_normalized: false }, elements.width);
        let places = self.read_view(indices.buffer_view, indices.byte_offset.0, index_encoding, count, 1)?;
        let values = self.read_view(values.buffer_view, values.byte_offset.0, encoding, count, width)?;
        for (&place, value) in places.numbers.iter().zip(values.numbers.chunks(width)) {
            let Some(element) = elements.numbers.chunks_mut(width).nth(place as usize) else { return Ok(None) };
            element.copy_from_slice(value);
        }
        Ok(Some(()))
    }

    fn read_view(
        &self,
        view: Index<View>,
        offset: u64,
        encoding: Encoding,
        count: usize,
        width: usize,
    ) -> Result<Elements> {
        let element_bytes = width * encoding.component.size();
        let stride = self.get(view, "buffer view")?.byte_stride.map_or(element_bytes, |stride| stride.0);
        if stride < element_bytes {
            return Err(damaged(format_args!("the stride of buffer view {} is too short", view.value())));
        }
        let offset = usize::try_from(offset).unwrap_or(usize::MAX);
        let bytes = self.view_bytes(view)?.get(offset..).ok_or_else(short_buffer)?;
        let stored = bytes.chunks(stride).take(count).filter_map(|element| element.get(..element_bytes));
        let numbers: Vec<f32> = stored.flat_map(|element| encoding.decode(element)).collect();
        (numbers.len() == count * width).then_some(Elements { numbers, width }).ok_or_else(short_buffer)
    }
}
