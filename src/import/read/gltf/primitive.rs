//! Reads one glTF primitive, which is the part of a mesh that has one material: its triangles and its vertex
//! attributes.
//!
//! Strips and fans become lists of triangles, and morph targets (blend shapes) are applied at their default weights.

use std::collections::BTreeMap;
use std::rc::Rc;

use glam::{DVec3, Vec3};
use gltf::json::accessor::{ComponentType, GenericComponentType};
use gltf::json::mesh::{self, Mode, Semantic};
use gltf::json::validation::Checked::{self, Valid};

use super::accessor::{Elements, wrong_accessor};
use super::document::Document;
use crate::Result;
use crate::import::read::damaged;

/// What a primitive's Draco stream holds, in place of its accessors.
#[derive(Default)]
pub(super) struct Decompressed {
    pub attributes: BTreeMap<Semantic, Rc<Elements>>,
    pub indices: Option<Rc<Elements>>,
}

pub(super) struct Primitive<'a> {
    document: &'a Document,
    pub json: &'a mesh::Primitive,
    morph_weights: &'a [f32],
    decompressed: Decompressed,
    positions: Rc<Elements>,
    /// The vertex indices of each triangle. A primitive of points or lines has none.
    pub triangles: Vec<[usize; 3]>,
}

impl<'a> Primitive<'a> {
    pub fn read(document: &'a Document, json: &'a mesh::Primitive, morph_weights: &'a [f32]) -> Result<Self> {
        let positions = Rc::new(Elements { numbers: Vec::new(), width: 3 });
        let decompressed = Decompressed::default();
        let mut primitive = Self { document, json, morph_weights, decompressed, positions, triangles: Vec::new() };
        let mode = match json.mode {
            Valid(mode @ (Mode::Triangles | Mode::TriangleStrip | Mode::TriangleFan)) => mode,
            Valid(_) => return Ok(primitive),
            Checked::Invalid => return Err(damaged("a primitive's mode is not known")),
        };
        #[cfg(feature = "gltf-compression")]
        if let Some(decompressed) = super::compression::decode_draco(document, json)? {
            primitive.decompressed = decompressed;
        }
        let Some(positions) = primitive.stored_attribute(Semantic::Positions, &[3])? else { return Ok(primitive) };
        primitive.positions = primitive.morphed(positions, &Semantic::Positions)?;
        // Draco gives a list of triangles, whatever the mode.
        let mode = if primitive.decompressed.indices.is_some() { Mode::Triangles } else { mode };
        primitive.triangles = triangles(&primitive.indices()?, mode);
        Ok(primitive)
    }

    pub fn position(&self, vertex: usize) -> DVec3 {
        Vec3::from_slice(self.positions.get(vertex)).as_dvec3()
    }

    /// An attribute that has an element, of one of these widths, for every vertex.
    pub fn attribute(&self, semantic: Semantic, widths: &[usize]) -> Result<Option<Rc<Elements>>> {
        let Some(elements) = self.stored_attribute(semantic.clone(), widths)? else { return Ok(None) };
        if elements.count() < self.positions.count() {
            return Err(damaged("a mesh's attributes differ in length"));
        }
        self.morphed(elements, &semantic).map(Some)
    }

    fn stored_attribute(&self, semantic: Semantic, widths: &[usize]) -> Result<Option<Rc<Elements>>> {
        if let Some(elements) = self.decompressed.attributes.get(&semantic) {
            let has_right_width = widths.contains(&elements.width);
            return if has_right_width {
                Ok(Some(elements.clone()))
            } else {
                Err(damaged("a Draco attribute is wrong"))
            };
        }
        self.json.attributes.get(&Valid(semantic)).map(|&index| self.document.elements(index, widths)).transpose()
    }

    /// Adds each morph target to an attribute, at its default weight.
    fn morphed(&self, mut elements: Rc<Elements>, semantic: &Semantic) -> Result<Rc<Elements>> {
        for (target, &weight) in self.json.targets.iter().flatten().zip(self.morph_weights) {
            let offsets = match semantic {
                Semantic::Positions => target.positions,
                Semantic::Normals => target.normals,
                _ => None,
            };
            let Some(offsets) = offsets.filter(|_| weight != 0.0) else { continue };
            let offsets = self.document.elements(offsets, &[elements.width])?;
            self.document.accessors.count_numbers(elements.numbers.len())?;
            for (number, offset) in Rc::make_mut(&mut elements).numbers.iter_mut().zip(&offsets.numbers) {
                *number += weight * offset;
            }
        }
        Ok(elements)
    }

    fn indices(&self) -> Result<Vec<usize>> {
        let elements = match (&self.decompressed.indices, self.json.indices) {
            (Some(elements), _) => elements.clone(),
            (None, Some(index)) => {
                use ComponentType::{U8, U16, U32};
                let Valid(GenericComponentType(U8 | U16 | U32)) = self.document.get(index, "accessor")?.component_type
                else {
                    return Err(wrong_accessor(index));
                };
                self.document.elements(index, &[1])?
            }
            (None, None) => return Ok((0..self.positions.count()).collect()),
        };
        let indices: Vec<usize> = elements.numbers.iter().map(|&index| index as usize).collect();
        let is_in_range = indices.iter().all(|&index| index < self.positions.count());
        if is_in_range { Ok(indices) } else { Err(damaged("an index is out of range")) }
    }
}

fn triangles(indices: &[usize], mode: Mode) -> Vec<[usize; 3]> {
    match mode {
        Mode::TriangleStrip => {
            // Every other triangle of a strip is wound the other way.
            let strip = indices.array_windows().enumerate();
            strip.map(|(number, &[a, b, c])| if number % 2 == 0 { [a, b, c] } else { [a, c, b] }).collect()
        }
        Mode::TriangleFan => indices.array_windows().skip(1).map(|&[b, c]| [indices[0], b, c]).collect(),
        _ => indices.as_chunks().0.to_vec(),
    }
}
