//! Reads a glTF accessor's numbers, whether they are interleaved, sparse or quantised.
//!
//! An accessor is a typed array in a buffer view. Every type is decoded to `f32` here, so that the rest of the reader
//! sees only one.

use std::cell::{Cell, RefCell};
use std::collections::HashMap;
use std::rc::Rc;

use gltf::json::accessor::sparse::Sparse;
use gltf::json::accessor::{ComponentType, GenericComponentType, IndexComponentType};
use gltf::json::buffer::View;
use gltf::json::validation::Checked::Valid;
use gltf::json::{Accessor, Index};

use super::document::{Document, short_buffer};
use crate::error::require_or;
use crate::import::read::damaged;
use crate::model::check_triangle_count;
use crate::{Error, ErrorKind, Result};

/// The limit is enough for every attribute of the largest model. It is needed because an
/// accessor with no view can claim any size from a tiny file.
const MAX_NUMBERS: usize = 256_000_000;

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

/// The accessors that have been read, since many primitives may share one.
#[derive(Default)]
pub(super) struct AccessorCache {
    by_index: RefCell<HashMap<usize, Rc<Elements>>>,
    number_count: Cell<usize>,
}

impl AccessorCache {
    /// Counts numbers that are about to be decoded or worked through, and fails past the limit.
    pub fn count_numbers(&self, number_count: usize) -> Result<()> {
        self.number_count.set(self.number_count.get().saturating_add(number_count));
        let remedy = "its meshes hold over 256 million numbers; decimate it, or export only the hull";
        require_or(self.number_count.get() <= MAX_NUMBERS, ErrorKind::TooLarge, remedy)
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
            let (value, max_value) = match self.component {
                ComponentType::I8 => (f32::from(bytes[0].cast_signed()), f32::from(i8::MAX)),
                ComponentType::U8 => (f32::from(bytes[0]), f32::from(u8::MAX)),
                ComponentType::I16 => (f32::from(i16::from_le_bytes([bytes[0], bytes[1]])), f32::from(i16::MAX)),
                ComponentType::U16 => (f32::from(u16::from_le_bytes([bytes[0], bytes[1]])), f32::from(u16::MAX)),
                ComponentType::U32 => return u32::from_le_bytes(bytemuck::pod_read_unaligned(bytes)) as f32,
                ComponentType::F32 => return f32::from_le_bytes(bytemuck::pod_read_unaligned(bytes)),
            };
            if self.is_normalized { (value / max_value).max(-1.0) } else { value }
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
        let elements = match cached {
            Some(elements) => elements,
            None => Rc::new(self.read_accessor(index)?),
        };
        self.accessors.by_index.borrow_mut().insert(index.value(), elements.clone());
        if widths.contains(&elements.width) { Ok(elements) } else { Err(wrong_accessor(index)) }
    }

    fn read_accessor(&self, index: Index<Accessor>) -> Result<Elements> {
        let accessor = self.get(index, "accessor")?;
        let count = usize::try_from(accessor.count.0).unwrap_or(usize::MAX);
        check_triangle_count(count / 3)?;
        let Valid(GenericComponentType(component)) = accessor.component_type else { return Err(wrong_accessor(index)) };
        let Valid(element_type) = accessor.type_ else { return Err(wrong_accessor(index)) };
        if count == 0 {
            return Err(wrong_accessor(index));
        }

        let encoding = Encoding { component, is_normalized: accessor.normalized };
        let width = element_type.multiplicity();
        self.accessors.count_numbers(count * width)?;
        let mut elements = match accessor.buffer_view {
            Some(view) => self.read_view(view, accessor.byte_offset.unwrap_or_default().0, encoding, count, width)?,
            None => Elements { numbers: vec![0.0; count * width], width },
        };
        if let Some(sparse) = &accessor.sparse {
            self.apply_sparse(index, sparse, encoding, &mut elements)?;
        }
        Ok(elements)
    }

    /// Replaces the elements that `sparse` lists.
    fn apply_sparse(
        &self,
        accessor: Index<Accessor>,
        sparse: &Sparse,
        encoding: Encoding,
        elements: &mut Elements,
    ) -> Result<()> {
        let Sparse { count, indices, values, .. } = sparse;
        let count = usize::try_from(count.0).ok().filter(|&count| count <= elements.count());
        let (Valid(IndexComponentType(component)), Some(count)) = (indices.component_type, count) else {
            return Err(wrong_accessor(accessor));
        };
        let index_encoding = Encoding { component, is_normalized: false };
        let width = elements.width;
        let targets = self.read_view(indices.buffer_view, indices.byte_offset.0, index_encoding, count, 1)?;
        let values = self.read_view(values.buffer_view, values.byte_offset.0, encoding, count, width)?;
        for (&target, value) in targets.numbers.iter().zip(values.numbers.chunks(width)) {
            let element = elements.numbers.chunks_mut(width).nth(target as usize);
            element.ok_or_else(|| wrong_accessor(accessor))?.copy_from_slice(value);
        }
        Ok(())
    }

    /// Decodes `count` elements from a buffer view, which may interleave them with others.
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
        if numbers.len() == count * width { Ok(Elements { numbers, width }) } else { Err(short_buffer()) }
    }
}
