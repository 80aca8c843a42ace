//! Walks a glTF file's scene graph, and finds where each node and each of its instances lies.

use std::collections::HashSet;

use glam::{DMat4, DQuat, Mat4, Vec3, Vec4};
use gltf::json::{Index, Node};
use gltf::scene::Transform;

use super::document::Document;
use super::extensions::INSTANCING;
use crate::error::require_or;
use crate::import::read::{MAX_NODE_DEPTH, MAX_PARTS, damaged, node_names};
use crate::{ErrorKind, Result};

/// A node, with the transform and the names that it inherits from the nodes above it.
pub(super) struct SceneNode<'a> {
    pub index: usize,
    /// The position of its parent in the same list.
    #[cfg(feature = "render")]
    pub parent: Option<usize>,
    pub node: &'a Node,
    pub file_from_node: DMat4,
    pub names: Vec<String>,
}

/// A node that the walk has yet to visit.
struct PendingNode {
    index: Index<Node>,
    /// The position of its parent among the nodes that have been visited.
    parent: Option<usize>,
    depth: usize,
}

/// The nodes of the default scene. If that is empty they are the first other scene's, and failing that, every node.
pub(super) fn in_default_scene(document: &Document) -> Result<Vec<SceneNode<'_>>> {
    let default_scene = document.root.scene.map(|scene| document.get(scene, "scene")).transpose()?;
    match default_scene.into_iter().chain(&document.root.scenes).find(|scene| !scene.nodes.is_empty()) {
        Some(scene) => walk(document, &scene.nodes),
        None => in_any_scene(document),
    }
}

/// Every node, whatever scene it is in.
pub(super) fn in_any_scene(document: &Document) -> Result<Vec<SceneNode<'_>>> {
    let nodes = &document.root.nodes;
    let children: HashSet<usize> =
        nodes.iter().flat_map(|node| node.children.iter().flatten()).map(Index::value).collect();
    let roots = (0..nodes.len()).filter(|index| !children.contains(index));
    walk(document, &roots.map(|index| Index::new(index as u32)).collect::<Vec<_>>())
}

/// Visits the nodes under some roots, depth first.
///
/// The order decides that of a model's triangles, on which the fingerprints of stored hulls depend.
fn walk<'a>(document: &'a Document, roots: &[Index<Node>]) -> Result<Vec<SceneNode<'a>>> {
    let mut visited: Vec<SceneNode> = Vec::new();
    let mut is_seen = vec![false; document.root.nodes.len()];
    let mut stack: Vec<_> = roots.iter().map(|&index| PendingNode { index, parent: None, depth: 0 }).collect();
    while let Some(PendingNode { index, parent, depth }) = stack.pop() {
        let node = document.get(index, "node")?;
        if std::mem::replace(&mut is_seen[index.value()], true) || depth > MAX_NODE_DEPTH {
            return Err(damaged("its nodes are not a tree, or are over 100 deep"));
        }
        let remedy = "it has over 40,000 nodes; join them, or export only the hull";
        require_or(visited.len() < MAX_PARTS, ErrorKind::TooLarge, remedy)?;

        let above = parent.map(|position| &visited[position]);
        let file_from_node = above.map_or(DMat4::IDENTITY, |above| above.file_from_node) * parent_from_node(node);
        let names = node_names(above.map_or(&[], |above| &above.names), node.name.as_deref().unwrap_or_default());
        for &child in node.children.iter().flatten() {
            stack.push(PendingNode { index: child, parent: Some(visited.len()), depth: depth + 1 });
        }
        visited.push(SceneNode {
            index: index.value(),
            #[cfg(feature = "render")]
            parent,
            node,
            file_from_node,
            names,
        });
    }
    Ok(visited)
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
    let translations = attribute("TRANSLATION", 3)?;
    let rotations = attribute("ROTATION", 4)?;
    let scales = attribute("SCALE", 3)?;

    let counts: Vec<usize> =
        [&translations, &rotations, &scales].into_iter().flatten().map(|elements| elements.count()).collect();
    let count = counts.first().copied().unwrap_or(1);
    if counts.iter().any(|&other| other != count) {
        return Err(damaged("its instances' attributes differ in length"));
    }
    let remedy = "it has over 40,000 instances; join them, or export only the hull";
    require_or(count <= MAX_PARTS, ErrorKind::TooLarge, remedy)?;

    let node_from_instance = |instance: usize| {
        let translation = translations.as_ref().map_or(Vec3::ZERO, |elements| Vec3::from_slice(elements.get(instance)));
        let rotation = rotations.as_ref().map_or(Vec4::W, |elements| Vec4::from_slice(elements.get(instance)));
        let scale = scales.as_ref().map_or(Vec3::ONE, |elements| Vec3::from_slice(elements.get(instance)));
        // A quantised rotation is not quite of unit length.
        let rotation = DQuat::from_vec4(rotation.normalize_or(Vec4::W).as_dvec4());
        DMat4::from_scale_rotation_translation(scale.as_dvec3(), rotation, translation.as_dvec3())
    };
    Ok((0..count).map(node_from_instance).collect())
}
