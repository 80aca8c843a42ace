//! Poses a skinned mesh by linear blend skinning, in which a vertex is placed by the weighted mean of its joints'
//! matrices.

use std::collections::HashMap;
use std::rc::Rc;

use glam::{DMat4, Mat4};
use gltf::json::mesh::Semantic;
use gltf::json::{Index, Node, Skin};

use super::accessor::{Elements, wrong_accessor};
use super::document::Document;
use super::nodes;
use super::primitive::Primitive;
use crate::Result;
use crate::import::read::damaged;

/// A file's skins.
pub(super) struct Skins<'a> {
    document: &'a Document,
    /// Each node's transform, by its index. A joint need not be in the scene that is read.
    file_from_node: HashMap<usize, DMat4>,
    /// The joint matrices of each skin that has been read, by its index.
    joint_matrices: HashMap<usize, Rc<[DMat4]>>,
}

/// A primitive's vertices, bound to a skin.
pub(super) struct Binding {
    /// For each joint, the transform from the mesh's bind pose to the file's axes.
    joint_matrices: Rc<[DMat4]>,
    influences: Vec<Influences>,
}

/// Four joints and their weights for each vertex.
struct Influences {
    joints: Rc<Elements>,
    weights: Rc<Elements>,
}

impl<'a> Skins<'a> {
    pub fn new(document: &'a Document) -> Result<Self> {
        let nodes = if document.root.skins.is_empty() { Vec::new() } else { nodes::in_any_scene(document)? };
        let file_from_node = nodes.into_iter().map(|node| (node.index, node.file_from_node)).collect();
        Ok(Self { document, file_from_node, joint_matrices: HashMap::new() })
    }

    /// Binds a primitive to its node's skin. The result is `None` unless the node has a skin and the primitive has
    /// joints.
    pub fn binding(&mut self, node: &Node, primitive: &Primitive) -> Result<Option<Binding>> {
        let Some(skin) = node.skin else { return Ok(None) };
        let mut influences = Vec::new();
        while let set = influences.len() as u32
            && let Some(joints) = primitive.attribute(Semantic::Joints(set), &[4])?
            && let Some(weights) = primitive.attribute(Semantic::Weights(set), &[4])?
        {
            influences.push(Influences { joints, weights });
        }
        if influences.is_empty() {
            return Ok(None);
        }
        self.document.accessors.count_numbers(influences.len() * primitive.triangles.as_flattened().len())?;
        let binding = Binding { joint_matrices: self.joint_matrices(skin)?, influences };
        let vertices = primitive.triangles.as_flattened().iter();
        let last_joint = vertices.flat_map(|&vertex| binding.weighted_joints(vertex)).map(|(joint, _)| joint).max();
        if last_joint.is_some_and(|joint| joint >= binding.joint_matrices.len()) {
            return Err(damaged("a vertex is bound to a joint that is not there"));
        }
        Ok(Some(binding))
    }

    fn joint_matrices(&mut self, index: Index<Skin>) -> Result<Rc<[DMat4]>> {
        if let Some(known) = self.joint_matrices.get(&index.value()) {
            return Ok(known.clone());
        }
        let skin = self.document.get(index, "skin")?;
        let joint_transforms = skin.joints.iter().map(|joint| self.file_from_node.get(&joint.value()).copied());
        let mut matrices: Vec<DMat4> =
            joint_transforms.collect::<Option<_>>().ok_or_else(|| damaged("a joint is not there"))?;
        if let Some(accessor) = skin.inverse_bind_matrices {
            let inverse_binds = self.document.elements(accessor, &[16])?;
            if inverse_binds.count() < matrices.len() {
                return Err(wrong_accessor(accessor));
            }
            for (joint, matrix) in matrices.iter_mut().enumerate() {
                *matrix *= Mat4::from_cols_slice(inverse_binds.get(joint)).as_dmat4();
            }
        }
        Ok(self.joint_matrices.entry(index.value()).or_insert(matrices.into()).clone())
    }
}

impl Binding {
    /// The transform from the mesh to the file for one vertex. A vertex with no weights stays in its bind pose.
    pub fn matrix(&self, vertex: usize) -> DMat4 {
        let total_weight: f64 = self.weighted_joints(vertex).map(|(_, weight)| weight).sum();
        let weighted_matrices =
            self.weighted_joints(vertex).map(|(joint, weight)| self.joint_matrices[joint] * (weight / total_weight));
        if total_weight > 0.0 { weighted_matrices.sum() } else { DMat4::IDENTITY }
    }

    pub fn weighted_joints(&self, vertex: usize) -> impl Iterator<Item = (usize, f64)> {
        let pairs =
            self.influences.iter().flat_map(move |set| set.joints.get(vertex).iter().zip(set.weights.get(vertex)));
        pairs.filter(|&(_, &weight)| weight > 0.0).map(|(&joint, &weight)| (joint as usize, weight.into()))
    }
}
