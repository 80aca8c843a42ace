//! Converts an imported model into a mesh, with its materials, its textures and its skin.

use std::collections::HashMap;
use std::io::Cursor;
use std::sync::Arc;

use glam::{DAffine3, Vec2, Vec3, Vec4};
use image::RgbaImage;

use super::Mesh;
use super::mesh::{Material, MaterialRun, Skin, Vertex};
use crate::appearance::material::Map;
use crate::appearance::rig::BoundVertex;
use crate::error::require_or;
use crate::model::paint::Image;
use crate::model::{Model, Part};
use crate::{ErrorKind, Result};

/// The colour of a model with no materials, which is a neutral grey.
const DEFAULT_COLOUR: Vec3 = Vec3::new(0.3, 0.32, 0.34);
/// A texture with a longer side (pixels) than the first is left out, and one longer than the second is scaled down.
const MAX_DECODED_SIDE: u32 = 16_384;
const MAX_KEPT_SIDE: u32 = 4096;
/// Once a model's textures take this much memory, the rest are scaled down to this side.
const TEXTURE_BUDGET_BYTES: usize = 1 << 30;
const SIDE_OVER_BUDGET: u32 = 256;
const MAX_MATERIALS: usize = 4096;

impl Mesh {
    /// Makes a mesh of a model, in its file's own axes and units.
    ///
    /// A glTF model keeps its materials, skins and animations. An FBX model keeps its colours, roughness, metalness and
    /// base-colour textures. Whatever cannot be drawn is left out, and named in [`warnings`](Self::warnings).
    ///
    /// # Errors
    /// [`TooLarge`](ErrorKind::TooLarge) if it has over 4,096 materials that differ in more than their colour.
    pub fn from_model(model: &Model) -> Result<Self> {
        // Parts are grouped by material, so that each material is one draw call.
        let mut groups: Vec<Vec<&Part>> = Vec::new();
        for part in &model.parts {
            match groups.iter_mut().find(|group| group[0].paint.material == part.paint.material) {
                Some(group) => group.push(part),
                None => groups.push(vec![part]),
            }
            require_or(groups.len() <= MAX_MATERIALS, ErrorKind::TooLarge, "it has over 4,096 materials; merge some")?;
        }

        let mut mesh = Self::empty(None);
        mesh.skin = model.rig.clone().map(|rig| Skin { rig, mesh_from_file: DAffine3::IDENTITY, vertices: Vec::new() });
        let mut textures = Textures::default();
        for group in groups {
            let source = &group[0].paint.material;
            let maps = source.maps.each_ref().map(|map| textures.decoded(map.as_ref()?));
            // No vertex is shared, so each index is the number of its own vertex.
            mesh.materials.push(MaterialRun {
                first_index: mesh.vertices.len(),
                material: Material { factors: source.factors, maps },
            });
            for part in group {
                mesh.push_vertices(part);
            }
        }
        mesh.indices = (0..mesh.vertices.len() as u32).collect();
        mesh.warnings = model.warnings.iter().cloned().chain(textures.warnings).collect();
        Ok(mesh)
    }

    /// Appends a vertex for each corner of a part's triangles. What the model leaves out comes from flat shading.
    fn push_vertices(&mut self, part: &Part) {
        let paint = &part.paint;
        if let Some(skin) = &mut self.skin {
            skin.vertices.resize(self.vertices.len(), BoundVertex::default());
            skin.vertices.extend(&paint.bound_vertices);
        }
        let base_colour = paint.colour.unwrap_or(DEFAULT_COLOUR.extend(1.0));
        let flat_shaded = Self::from_triangles(part.triangles.iter().copied(), DEFAULT_COLOUR);
        for (corner, flat) in flat_shaded.vertices.into_iter().enumerate() {
            let vertex_colour = paint.colours.get(corner).unwrap_or(&Vec4::ONE);
            let uv = |uvs: &Vec<Vec2>| uvs.get(corner).copied().filter(|uv| uv.is_finite()).unwrap_or(Vec2::ZERO);
            self.vertices.push(Vertex {
                position: flat.position,
                normal: paint.normals.get(corner).and_then(|normal| normal.try_normalize()).unwrap_or(flat.normal),
                colour: (vertex_colour * base_colour).max(Vec4::ZERO).min(Vec4::ONE).into(),
                uvs: paint.uvs.each_ref().map(uv),
                finish: [u8::MAX, u8::MAX, u8::MAX, 0],
            });
        }
    }
}

/// Decodes each of a model's images once.
#[derive(Default)]
struct Textures {
    by_index: HashMap<usize, Option<Arc<RgbaImage>>>,
    bytes: usize,
    warnings: Vec<String>,
}

impl Textures {
    fn decoded(&mut self, map: &Map<Arc<Image>>) -> Option<Map<Arc<RgbaImage>>> {
        let decode = || {
            let max_side = if self.bytes < TEXTURE_BUDGET_BYTES { MAX_KEPT_SIDE } else { SIDE_OVER_BUDGET };
            let decoded = map.image.bytes().map_err(|error| error.to_string()).and_then(|bytes| {
                let remedy = "export it again as PNG or JPEG, of up to 16,384 pixels";
                decode(&bytes, max_side).map_err(|error| format!("{}; {remedy}", error.to_string().escape_debug()))
            });
            let warn =
                |cause: &String| self.warnings.push(format!("its image {} is left out: {cause}", map.image.index));
            let pixels = decoded.inspect_err(warn).ok()?;
            self.bytes += pixels.len();
            Some(Arc::new(pixels))
        };
        let image = self.by_index.entry(map.image.index).or_insert_with(decode).clone()?;
        Some(Map { image, placement: map.placement })
    }
}

fn decode(bytes: &[u8], max_side: u32) -> image::ImageResult<RgbaImage> {
    let mut limits = image::Limits::default();
    (limits.max_image_width, limits.max_image_height) = (Some(MAX_DECODED_SIDE), Some(MAX_DECODED_SIDE));
    limits.max_alloc = Some(5 * u64::from(MAX_DECODED_SIDE).pow(2));
    let mut reader = image::ImageReader::new(Cursor::new(bytes)).with_guessed_format()?;
    reader.limits(limits);
    let decoded = reader.decode()?;
    let is_too_large = decoded.width().max(decoded.height()) > max_side;
    Ok(if is_too_large { decoded.thumbnail(max_side, max_side) } else { decoded }.into_rgba8())
}
