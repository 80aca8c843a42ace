//! Reads a glTF file's animations, and binds each vertex that they can move to the joints of one rig.

use std::collections::{BTreeSet, HashMap, HashSet};

use glam::{DMat4, Mat4, Quat, Vec3, Vec4};
use gltf::json::animation::{self, Animation};
use gltf::json::mesh::Semantic;
use gltf::json::validation::Checked::Valid;
use gltf::json::{self, Index};

use super::document::Document;
use super::material::at_corners;
use super::nodes;
use super::primitive::Primitive;
use super::skin::Binding;
use crate::Result;
use crate::appearance::rig::{BoundVertex, Channel, Clip, Interpolation, Joint, Node, Property, Rig, Transform};
use crate::import::read::{MAX_NAME_CHARACTERS, damaged};

pub(super) struct RigReader<'a> {
    document: &'a Document,
    rig: Rig,
    /// Each node's place in the rig, by its index in the file.
    places: HashMap<usize, usize>,
    /// Whether an animation moves each node of the rig, or one above it.
    is_moved: Vec<bool>,
    /// The first joint of each skin that is in use.
    first_joints: HashMap<usize, usize>,
    warnings: BTreeSet<String>,
}

impl<'a> RigReader<'a> {
    /// A damaged animation is left out with a warning, since the model's shape does not need it.
    pub fn new(document: &'a Document) -> Self {
        let (rig, places, first_joints, warnings) = Default::default();
        let mut reader = Self { document, rig, places, is_moved: Vec::new(), first_joints, warnings };
        if document.root.animations.is_empty() {
            return reader;
        }
        for node in nodes::in_any_scene(document).unwrap_or_default() {
            reader.places.insert(node.index, reader.rig.nodes.len());
            reader.rig.nodes.push(Node { parent: node.parent, rest: rest_transform(node.node) });
        }
        for (index, animation) in document.root.animations.iter().enumerate() {
            match reader.clip(animation) {
                Ok(clip) => reader.rig.clips.push(clip),
                Err(error) => _ = reader.warnings.insert(format!("its animation {index} is left out: {error}")),
            }
        }
        let targets: HashSet<usize> =
            reader.rig.clips.iter().flat_map(|clip| &clip.channels).map(|channel| channel.node).collect();
        for (place, node) in reader.rig.nodes.iter().enumerate() {
            reader.is_moved.push(targets.contains(&place) || node.parent.is_some_and(|parent| reader.is_moved[parent]));
        }
        reader
    }

    /// Returns the rig, if there is an animation to play, and the warnings.
    pub fn finish(mut self) -> (Option<Rig>, BTreeSet<String>) {
        if self.rig.joints.len() > usize::from(u16::MAX) {
            self.warnings
                .insert("it has over 65,535 joints and moving parts, so its animations are left out".to_owned());
            self.rig.clips.clear();
        }
        ((!self.rig.clips.is_empty()).then_some(self.rig), self.warnings)
    }

    fn clip(&mut self, animation: &Animation) -> Result<Clip> {
        let mut channels = Vec::new();
        for channel in &animation.channels {
            let (property, width) = match channel.target.path {
                Valid(animation::Property::Translation) => (Property::Translation, 3),
                Valid(animation::Property::Rotation) => (Property::Rotation, 4),
                Valid(animation::Property::Scale) => (Property::Scale, 3),
                _ => {
                    self.warnings
                        .insert("an animation changes a morph target or a material, which is not played".to_owned());
                    continue;
                }
            };
            let node = *self.places.get(&channel.target.node.value()).ok_or_else(|| damaged("a node is not there"))?;
            let sampler =
                animation.samplers.get(channel.sampler.value()).ok_or_else(|| damaged("a sampler is not there"))?;
            let (interpolation, values_per_key) = match sampler.interpolation {
                Valid(animation::Interpolation::Step) => (Interpolation::Step, 1),
                Valid(animation::Interpolation::CubicSpline) => (Interpolation::Cubic, 3),
                _ => (Interpolation::Linear, 1),
            };
            let (times, outputs) =
                (self.document.elements(sampler.input, &[1])?, self.document.elements(sampler.output, &[width])?);
            self.document.accessors.count_numbers(times.numbers.len() + outputs.numbers.len())?;
            let is_finite = times.numbers.iter().chain(&outputs.numbers).all(|number| number.is_finite());
            if !is_finite
                || times.count() == 0
                || !times.numbers.is_sorted()
                || outputs.count() != values_per_key * times.count()
            {
                return Err(damaged("its keys are wrong"));
            }
            let value = |numbers: &[f32]| Vec3::from_slice(numbers).extend(numbers.get(3).copied().unwrap_or(0.0));
            let values = outputs.numbers.chunks(width).map(value).collect();
            channels.push(Channel { node, property, interpolation, times_s: times.numbers.clone(), values });
        }
        let name = animation.name.as_deref().unwrap_or_default().chars().take(MAX_NAME_CHARACTERS).collect();
        Ok(Clip { name, channels })
    }

    /// Binds the corners of one instance of a primitive. There are none if nothing can move them.
    pub fn bind(
        &mut self,
        (index, node): (usize, &json::Node),
        node_from_instance: DMat4,
        skin: Option<&Binding>,
        primitive: &Primitive,
        corners: &[usize],
    ) -> Vec<BoundVertex> {
        let Some(&place) = self.places.get(&index).filter(|_| !self.rig.clips.is_empty()) else { return Vec::new() };
        let first_joint = match node.skin.filter(|_| skin.is_some()) {
            Some(skin) => self.first_joint_of(skin),
            None if self.is_moved[place] => {
                self.rig.joints.push(Joint { node: place, node_from_bind_pose: node_from_instance.as_mat4() });
                Some(self.rig.joints.len() - 1)
            }
            None => None,
        };
        let Some(first_joint) = first_joint else { return Vec::new() };

        let normals = at_corners(primitive, Semantic::Normals, &[3], corners, |_, numbers| Vec3::from_slice(numbers));
        let bind = |(corner, &vertex): (usize, &usize)| {
            let [a, b, c] = [0, 1, 2].map(|step| primitive.position(corners[corner / 3 * 3 + step]).as_vec3());
            let normal = normals.get(corner).and_then(|normal| normal.try_normalize());
            let mut influences = skin.map_or(vec![(0, 1.0)], |skin| skin.weighted_joints(vertex).collect());
            influences.sort_by(|(_, a), (_, b)| b.total_cmp(a));
            influences.resize(4, (0, 0.0));
            let weights = Vec4::from(std::array::from_fn(|slot| influences[slot].1 as f32));
            BoundVertex {
                position: primitive.position(vertex).as_vec3(),
                normal: normal.unwrap_or((b - a).cross(c - a).normalize_or(Vec3::Y)),
                joints: std::array::from_fn(|slot| (first_joint + influences[slot].0) as u16),
                weights: (weights / weights.element_sum().max(f32::MIN_POSITIVE)).into(),
            }
        };
        corners.iter().enumerate().map(bind).collect()
    }

    /// The skin has been checked already, when the model's shape was read.
    fn first_joint_of(&mut self, index: Index<json::Skin>) -> Option<usize> {
        if !self.first_joints.contains_key(&index.value()) {
            let (skin, first) = (self.document.root.get(index)?, self.rig.joints.len());
            let inverse_binds =
                skin.inverse_bind_matrices.and_then(|accessor| self.document.elements(accessor, &[16]).ok());
            for (joint, node) in skin.joints.iter().enumerate() {
                let matrix = inverse_binds
                    .as_ref()
                    .map_or(Mat4::IDENTITY, |matrices| Mat4::from_cols_slice(matrices.get(joint)));
                self.rig.joints.push(Joint { node: *self.places.get(&node.value())?, node_from_bind_pose: matrix });
            }
            self.first_joints.insert(index.value(), first);
        }
        self.first_joints.get(&index.value()).copied()
    }
}

fn rest_transform(node: &json::Node) -> Transform {
    let (scale, rotation, translation) = match node.matrix.map(|matrix| Mat4::from_cols_array(&matrix)) {
        Some(matrix) if matrix.determinant() != 0.0 => matrix.to_scale_rotation_translation(),
        Some(matrix) => (Vec3::ZERO, Quat::IDENTITY, matrix.w_axis.truncate()),
        None => (
            node.scale.map_or(Vec3::ONE, Vec3::from),
            Quat::from_vec4(Vec4::from(node.rotation.unwrap_or_default().0).normalize_or(Vec4::W)),
            node.translation.unwrap_or_default().into(),
        ),
    };
    Transform { translation, rotation, scale }
}
