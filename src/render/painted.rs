//! A model file as a mesh, with its colours and textures.

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::{Vec2, Vec3, Vec4};
use image::RgbaImage;

use super::Mesh;
use super::mesh::{CUTOUT_ALPHA, Material, Transparency, Vertex, white};
use crate::model::paint::{AlphaMode, Image, Paint};
use crate::model::{Model, Part};
use crate::{Error, Result};

/// For a model with no materials.
const GREY: Vec3 = Vec3::new(0.3, 0.32, 0.34);
const MOST_SIDE: u32 = 2048;

impl Mesh {
    /// A model in its file's own axes and units. A glTF or FBX model keeps its normals, base colours, vertex colours
    /// and base-colour textures, which are scaled down to 2,048 pixels. A glTF material keeps its `alphaMode`.
    ///
    /// # Errors
    /// If a texture is missing, damaged, over 8,192 pixels, or in a format that cannot be decoded.
    pub fn from_model(model: &Model) -> Result<Self> {
        let mut by_image = BTreeMap::<_, Vec<&Part>>::new();
        for part in &model.parts {
            by_image.entry(part.paint.image.as_ref().map(|image| image.index)).or_default().push(part);
        }
        let mut mesh = Self::with_texture(white());
        for mut parts in by_image.into_values() {
            let texture = parts[0].paint.image.as_deref().map(decoded).transpose()?.unwrap_or_else(white);
            parts.sort_by_key(|part| transparency(&part.paint));
            for alike in parts.chunk_by(|a, b| transparency(&a.paint) == transparency(&b.paint)) {
                let material = Material { texture: texture.clone(), transparency: transparency(&alike[0].paint) };
                mesh.materials.push((mesh.vertices.len() as u32, material));
                for part in alike {
                    mesh.push_vertices(part);
                }
            }
        }
        mesh.indices = (0..mesh.vertices.len() as u32).collect();
        Ok(mesh)
    }

    fn push_vertices(&mut self, part: &Part) {
        let paint = &part.paint;
        // The shaders have one cutoff, so alpha is scaled to put the material's own there.
        let alpha_scale = match paint.alpha_mode {
            AlphaMode::Mask { cutoff } if cutoff > 0.0 => CUTOUT_ALPHA / cutoff,
            _ => 1.0,
        };
        let flat = Self::from_triangles(part.triangles.iter().copied(), GREY);
        for (corner, flat) in flat.vertices.into_iter().enumerate() {
            let tint = paint.colours.get(corner).unwrap_or(&Vec4::ONE) * paint.colour.unwrap_or(GREY.extend(1.0));
            let tint = tint.max(Vec4::ZERO).min(Vec4::ONE);
            self.opacities.push(tint.w * alpha_scale);
            self.vertices.push(Vertex {
                colour: tint.with_w(0.0).into(),
                normal: paint.normals.get(corner).and_then(|normal| normal.try_normalize()).unwrap_or(flat.normal),
                uv: paint.uvs.get(corner).copied().filter(|uv| uv.is_finite()).unwrap_or(Vec2::ZERO),
                ..flat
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

fn decoded(image: &Image) -> Result<Arc<RgbaImage>> {
    let unusable = |error: &dyn std::fmt::Display| {
        let cause = error.to_string();
        Error::Invalid(format!(
            "its image {} cannot be used ({}); export it again as PNG or JPEG",
            image.index,
            cause.escape_debug()
        ))
    };
    let mut reader = image::ImageReader::new(std::io::Cursor::new(image.bytes()?))
        .with_guessed_format()
        .map_err(|error| unusable(&error))?;
    let mut limits = image::Limits::default();
    (limits.max_image_width, limits.max_image_height) = (Some(8192), Some(8192));
    reader.limits(limits);
    let whole = reader.decode().map_err(|error| unusable(&error))?;
    let kept =
        if whole.width().max(whole.height()) > MOST_SIDE { whole.thumbnail(MOST_SIDE, MOST_SIDE) } else { whole };
    Ok(kept.into_rgba8().into())
}
