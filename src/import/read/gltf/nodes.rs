//! Walks a glTF file's tree of nodes, and finds where each node and each of its instances lies.

use std::collections::HashSet;

use glam::{DMat4, DQuat, Mat4, Vec3, Vec4};
use gltf::json::{Index, Node};
use gltf::scene::Transform;

use super::document::Document;
use super::extensions::INSTANCING;
use crate::Result;
use crate::error::require;
use crate::import::read::{DEEPEST_NODE, MOST_PARTS, damaged, with_name};

pub(super) struct PlacedNode<'a> {
    pub index: usize,
    pub node: &'a Node,
    pub file_from_node: DMat4,
    pub names: Vec<String>,
}

/// The nodes of the default scene. If that is empty they are the first other scene's, and failing that, all.
pub(super) fn of_scene(document: &Document) -> Result<Vec<PlacedNode<'_>>> {
    let default_scene = document.root.scene.map(|scene| document.get(scene, "scene")).transpose()?;
    match default_scene.into_iter().chain(&document.root.scenes).find(|scene| !scene.nodes.is_empty()) {
        Some(scene) => below(document, &scene.nodes),
        None => of_file(document),
    }
}

/// Every node, whatever scene it is in.
pub(super) fn of_file(document: &Document) -> Result<Vec<PlacedNode<'_>>> {
    let nodes = &document.root.nodes;
    let children: HashSet<usize> =
        nodes.iter().flat_map(|node| node.children.iter().flatten()).map(Index::value).collect();
    let roots = (0..nodes.len()).filter(|index| !children.contains(index));
    below(document, &roots.map(|index| Index::new(index as u32)).collect::<Vec<_>>())
}

/// The order decides that of a model's triangles, on which the fingerprints of stored hulls depend.
fn below<'a>(document: &'a Document, roots: &[Index<Node>]) -> Result<Vec<PlacedNode<'a>>> {
    let mut placed: Vec<PlacedNode> = Vec::new();
    let mut is_seen = vec![false; document.root.nodes.len()];
    // Each is a node, its parent's place in `placed`, and its depth.
    let mut waiting: Vec<(Index<Node>, Option<usize>, usize)> = roots.iter().map(|&root| (root, None, 0)).collect();
    while let Some((index, parent, depth)) = waiting.pop() {
        let node = document.get(index, "node")?;
        if std::mem::replace(&mut is_seen[index.value()], true) || depth > DEEPEST_NODE {
            return Err(damaged("its nodes are not a tree, or are over 100 deep"));
        }
        require(placed.len() < MOST_PARTS, "it has over 40,000 nodes; join them, or export only the hull")?;
        let parent = parent.map(|place| &placed[place]);
        let file_from_node = parent.map_or(DMat4::IDENTITY, |parent| parent.file_from_node) * parent_from_node(node);
        let names = with_name(parent.map_or(&[], |parent| &parent.names), node.name.as_deref().unwrap_or_default());
        waiting.extend(node.children.iter().flatten().map(|&child| (child, Some(placed.len()), depth + 1)));
        placed.push(PlacedNode { index: index.value(), node, file_from_node, names });
    }
    Ok(placed)
}

fn parent_from_node(node: &Node) -> DMat4 {
    let decomposed = Transform::Decomposed {
        translation: node.translation.unwrap_or_default(),
        rotation: node.rotation.unwrap_or_default().0,
        scale: node.scale.unwrap_or([1.0; 3]),
    };
    let matrix = node.matrix.map(|matrix| Mat4::from_cols_array(&matrix));
    matrix.unwrap_or_else(|| Mat4::from_cols_array_2d(&decomposed.matrix())).as_dmat4()
}

/// Where each copy of a node's mesh lies within the node. With no instancing there is one, at its origin.
pub(super) fn instances(document: &Document, node: &Node) -> Result<Vec<DMat4>> {
    let Some(extension) = node.extensions.as_ref().and_then(|extensions| extensions.others.get(INSTANCING)) else {
        return Ok(vec![DMat4::IDENTITY]);
    };
    let attribute = |name: &str, width: usize| {
        let Some(index) = extension["attributes"].get(name) else { return Ok(None) };
        let index = index.as_u64().and_then(|index| u32::try_from(index).ok());
        document.elements(Index::new(index.ok_or_else(|| damaged("its instances are wrong"))?), &[width]).map(Some)
    };
    let (translations, rotations, scales) =
        (attribute("TRANSLATION", 3)?, attribute("ROTATION", 4)?, attribute("SCALE", 3)?);
    let counts: Vec<usize> =
        [&translations, &rotations, &scales].into_iter().flatten().map(|all| all.count()).collect();
    let count = counts.first().copied().unwrap_or(1);
    if counts.iter().any(|&other| other != count) {
        return Err(damaged("its instances' attributes differ in length"));
    }
    require(count <= MOST_PARTS, "it has over 40,000 instances; join them, or export only the hull")?;
    let node_from_instance = |instance: usize| {
        let translation = translations.as_ref().map_or(Vec3::ZERO, |all| Vec3::from_slice(all.get(instance)));
        let rotation = rotations.as_ref().map_or(Vec4::W, |all| Vec4::from_slice(all.get(instance)));
        let scale = scales.as_ref().map_or(Vec3::ONE, |all| Vec3::from_slice(all.get(instance)));
        // A quantised rotation is not quite of unit length.
        let rotation = DQuat::from_vec4(rotation.normalize_or(Vec4::W).as_dvec4());
        DMat4::from_scale_rotation_translation(scale.as_dvec3(), rotation, translation.as_dvec3())
    };
    Ok((0..count).map(node_from_instance).collect())
}
