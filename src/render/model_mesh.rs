//! Converts an imported model into a mesh, with its normals, colours and base-colour textures.

use std::collections::BTreeMap;
use std::io::Cursor;
use std::sync::Arc;

use glam::{Vec2, Vec3, Vec4};
use image::{ImageError, RgbaImage};

use super::Mesh;
use super::mesh::{CUTOUT_ALPHA, Material, MaterialRun, Transparency, Vertex, white_texture};
use crate::model::paint::{AlphaMode, Image, Paint};
use crate::model::{Model, Part};
use crate::{Error, ErrorKind, Result};

/// The colour of a model with no materials, which is a neutral grey.
const DEFAULT_COLOUR: Vec3 = Vec3::new(0.3, 0.32, 0.34);
/// A texture with a longer side (pixels) than the first is refused, and one longer than the second is scaled down.
const MAX_DECODED_SIDE: u32 = 8192;
const MAX_UPLOADED_SIDE: u32 = 2048;

impl Mesh {
    /// Makes a mesh of a model, in its file's own axes and units.
    ///
    /// A glTF or FBX model keeps its normals, base colours, vertex colours and base-colour textures, which are scaled
    /// down to 2,048 pixels. A glTF material keeps its `alphaMode`.
    ///
    /// # Errors
    /// If a texture is missing, damaged, over 8,192 pixels, or in a format that cannot be decoded.
    pub fn from_model(model: &Model) -> Result<Self> {
        // Parts are grouped by texture and then by transparency, so that each material is one draw call.
        let mut parts_by_image = BTreeMap::<_, Vec<&Part>>::new();
        for part in &model.parts {
            parts_by_image.entry(part.paint.image.as_ref().map(|image| image.index)).or_default().push(part);
        }
        let mut mesh = Self::empty(white_texture());
        for mut parts in parts_by_image.into_values() {
            let texture = match parts[0].paint.image.as_deref() {
                Some(image) => decode_texture(image)?,
                None => white_texture(),
            };
            parts.sort_by_key(|part| transparency(&part.paint));
            for group in parts.chunk_by(|a, b| transparency(&a.paint) == transparency(&b.paint)) {
                let material = Material { texture: texture.clone(), transparency: transparency(&group[0].paint) };
                // No vertex is shared, so each index is the number of its own vertex.
                mesh.materials.push(MaterialRun { first_index: mesh.vertices.len(), material });
                for part in group {
                    mesh.push_vertices(part);
                }
            }
        }
        mesh.indices = (0..mesh.vertices.len() as u32).collect();
        Ok(mesh)
    }

    /// Appends a vertex for each corner of a part's triangles. What the model leaves out comes from flat shading.
    fn push_vertices(&mut self, part: &Part) {
        let paint = &part.paint;
        // The shaders have one alpha cutoff, so alpha is scaled to put the material's own cutoff there.
        let alpha_scale = match paint.alpha_mode {
            AlphaMode::Mask { cutoff } if cutoff > 0.0 => CUTOUT_ALPHA / cutoff,
            _ => 1.0,
        };
        let base_colour = paint.colour.unwrap_or(DEFAULT_COLOUR.extend(1.0));
        let flat_shaded = Self::from_triangles(part.triangles.iter().copied(), DEFAULT_COLOUR);
        for (corner, flat) in flat_shaded.vertices.into_iter().enumerate() {
            let vertex_colour = paint.colours.get(corner).unwrap_or(&Vec4::ONE);
            let colour = (vertex_colour * base_colour).max(Vec4::ZERO).min(Vec4::ONE);
            self.opacities.push(colour.w * alpha_scale);
            self.vertices.push(Vertex {
                position: flat.position,
                normal: paint.normals.get(corner).and_then(|normal| normal.try_normalize()).unwrap_or(flat.normal),
                colour: colour.with_w(0.0).into(),
                uv: paint.uvs.get(corner).copied().filter(|uv| uv.is_finite()).unwrap_or(Vec2::ZERO),
            });
        }
    }
}

fn transparency(paint: &Paint) -> Transparency {
    match paint.alpha_mode {
        AlphaMode::Mask { cutoff } if cutoff > 0.0 => Transparency::Cutout,
        AlphaMode::Blend => Transparency::Blended,
        _ => Transparency::Opaque,
    }
}

fn decode_texture(image: &Image) -> Result<Arc<RgbaImage>> {
    let mut decoded = decode_within_limits(&image.bytes()?).map_err(|error| {
        let kind = match error {
            ImageError::Limits(_) => ErrorKind::TooLarge,
            ImageError::Unsupported(_) => ErrorKind::Unsupported,
            _ => ErrorKind::Malformed,
        };
        let cause = error.to_string().escape_debug().to_string();
        Error::new(kind, format!("its image {} cannot be used ({cause}); export it again as PNG or JPEG", image.index))
    })?;
    if decoded.width().max(decoded.height()) > MAX_UPLOADED_SIDE {
        decoded = decoded.thumbnail(MAX_UPLOADED_SIDE, MAX_UPLOADED_SIDE);
    }
    Ok(decoded.into_rgba8().into())
}

fn decode_within_limits(bytes: &[u8]) -> image::ImageResult<image::DynamicImage> {
    let mut limits = image::Limits::default();
    limits.max_image_width = Some(MAX_DECODED_SIDE);
    limits.max_image_height = Some(MAX_DECODED_SIDE);
    let mut reader = image::ImageReader::new(Cursor::new(bytes)).with_guessed_format()?;
    reader.limits(limits);
    reader.decode()
}
