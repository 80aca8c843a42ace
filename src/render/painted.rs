//! A model file as a mesh, with its colours and textures.

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::{Vec2, Vec3};
use image::RgbaImage;

use super::Mesh;
use super::mesh::white;
use crate::model::Model;
use crate::model::paint::Image;
use crate::{Error, Result};

/// For a model with no materials.
const GREY: Vec3 = Vec3::new(0.3, 0.32, 0.34);
const MOST_SIDE: u32 = 2048;

impl Mesh {
    /// A model in its file's own axes and units. A glTF model keeps its normals, base colours, vertex colours and
    /// base-colour textures, which are scaled down to 2,048 pixels.
    ///
    /// # Errors
    /// If a texture is missing, damaged, over 8,192 pixels, or neither PNG nor JPEG.
    pub fn from_model(model: &Model) -> Result<Self> {
        let mut by_image = BTreeMap::<_, Vec<_>>::new();
        for part in &model.parts {
            by_image.entry(part.paint.image.as_ref().map(|image| image.index)).or_default().push(part);
        }
        let mut mesh = Self::with_texture(white());
        for parts in by_image.into_values() {
            let texture = parts[0].paint.image.as_deref().map(decoded).transpose()?;
            mesh.textures.push((mesh.vertices.len() as u32, texture.unwrap_or_else(white)));
            for part in parts {
                let (paint, mut flat) = (&part.paint, Self::from_triangles(part.triangles.iter().copied(), GREY));
                for (corner, vertex) in flat.vertices.iter_mut().enumerate() {
                    let tint = paint.colours.get(corner).copied().unwrap_or(Vec3::ONE) * paint.colour.unwrap_or(GREY);
                    vertex.colour = tint.max(Vec3::ZERO).min(Vec3::ONE).extend(0.0).into();
                    vertex.normal =
                        paint.normals.get(corner).and_then(|it| it.try_normalize()).unwrap_or(vertex.normal);
                    vertex.uv = paint.uvs.get(corner).copied().filter(|it| it.is_finite()).unwrap_or(Vec2::ZERO);
                }
                mesh.vertices.append(&mut flat.vertices);
            }
        }
        mesh.indices = (0..mesh.vertices.len() as u32).collect();
        Ok(mesh)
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
        .map_err(|it| unusable(&it))?;
    let mut limits = image::Limits::default();
    (limits.max_image_width, limits.max_image_height) = (Some(8192), Some(8192));
    reader.limits(limits);
    let whole = reader.decode().map_err(|it| unusable(&it))?;
    let kept =
        if whole.width().max(whole.height()) > MOST_SIDE { whole.thumbnail(MOST_SIDE, MOST_SIDE) } else { whole };
    Ok(kept.into_rgba8().into())
}
