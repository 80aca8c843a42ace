//! Reads a glTF primitive's material and vertex attributes.
//!
//! A hull needs none of them, so whatever is wrong here is passed over with a warning.

use std::collections::{BTreeSet, HashMap};
use std::sync::Arc;

use glam::{Affine2, DMat3, DMat4, Vec2, Vec3, Vec4};
use gltf::json::mesh::Semantic;
use gltf::json::texture::{MagFilter, WrappingMode};
use gltf::json::validation::Checked::Valid;
use gltf::json::{self, Index, Value};

use super::document::Document;
use super::images::Images;
use super::primitive::Primitive;
use crate::appearance::material::{AlphaMode, Factors, Map, Material, Placement, Wrap};
use crate::import::file_source::Folder;
use crate::import::read::MAX_NAME_CHARACTERS;
use crate::model::paint::{Image, Paint};

const SPECULAR_GLOSSINESS: &str = "KHR_materials_pbrSpecularGlossiness";
const EMISSIVE_STRENGTH: &str = "KHR_materials_emissive_strength";
const TRANSMISSION: &str = "KHR_materials_transmission";
const DIFFUSE_TRANSMISSION: &str = "KHR_materials_diffuse_transmission";
const UNLIT: &str = "KHR_materials_unlit";

/// glTF's core has no way to say that a surface is cloth. So a two-sided one is, if its name has one of these words.
const CLOTH_WORDS: [&str; 6] = ["sail", "sails", "cloth", "canvas", "fabric", "flag"];
const CLOTH_TRANSLUCENCY: f32 = 0.35;
const MAX_EMISSIVE: f32 = 1e3;

/// A material, and the base colour that goes into its vertices.
type ColouredMaterial = (Vec4, Arc<Material<Arc<Image>>>);

/// Reads the materials of one file. Primitives that use the same material or image share it.
pub(super) struct MaterialReader<'a> {
    document: &'a Document,
    images: Images<'a>,
    materials: HashMap<usize, ColouredMaterial>,
    pub warnings: BTreeSet<String>,
}

impl<'a> MaterialReader<'a> {
    pub fn new(document: &'a Document, folder: &'a Folder) -> Self {
        Self { document, images: Images::new(document, folder), materials: HashMap::new(), warnings: BTreeSet::new() }
    }

    /// Reads a primitive's material, and its attributes at each of the vertex indices in `corners`.
    pub fn read(
        &mut self,
        primitive: &Primitive,
        corners: &[usize],
        file_from_vertex: impl Fn(usize) -> DMat4,
    ) -> Paint {
        let colour = |_, numbers: &[f32]| Vec3::from_slice(numbers).extend(numbers.get(3).copied().unwrap_or(1.0));
        let normal = |vertex, numbers: &[f32]| {
            DMat3::from_mat4(file_from_vertex(vertex)).inverse().transpose().as_mat3() * Vec3::from_slice(numbers)
        };
        let uvs = |set| {
            at_corners(primitive, Semantic::TexCoords(set), &[2], corners, |_, numbers| Vec2::from_slice(numbers))
        };
        let colours = at_corners(primitive, Semantic::Colors(0), &[3, 4], corners, colour);
        let (factor, material) = primitive.json.material.and_then(|index| self.material(index)).unzip();
        Paint {
            colour: factor.or((!colours.is_empty()).then_some(Vec4::ONE)),
            colours,
            normals: at_corners(primitive, Semantic::Normals, &[3], corners, normal),
            uvs: [uvs(0), uvs(1)],
            bound_vertices: Vec::new(),
            material: material.unwrap_or_default(),
        }
    }

    fn material(&mut self, index: Index<json::Material>) -> Option<ColouredMaterial> {
        if !self.materials.contains_key(&index.value()) {
            // Most extensions have no type of their own, so it is simplest to read the whole material as JSON.
            let json = json::serialize::to_value(self.document.root.get(index)?).unwrap_or_default();
            let material = self.convert(&json);
            self.materials.insert(index.value(), material);
        }
        self.materials.get(&index.value()).cloned()
    }

    fn convert(&mut self, json: &Value) -> ColouredMaterial {
        let (core, extensions) = (&json["pbrMetallicRoughness"], &json["extensions"]);
        for name in extensions.as_object().into_iter().flat_map(|extensions| extensions.keys()) {
            if ![SPECULAR_GLOSSINESS, EMISSIVE_STRENGTH, TRANSMISSION, DIFFUSE_TRANSMISSION, UNLIT]
                .contains(&name.as_str())
            {
                self.warn_of(&name.escape_debug().take(MAX_NAME_CHARACTERS).collect::<String>());
            }
        }
        for (extension, texture) in
            [(TRANSMISSION, "transmissionTexture"), (SPECULAR_GLOSSINESS, "specularGlossinessTexture")]
        {
            if extensions[extension][texture].is_object() {
                self.warn_of(texture);
            }
        }

        // Older files have the specular-glossiness model, whose diffuse colour stands for the base colour.
        let older = extensions.get(SPECULAR_GLOSSINESS);
        let (colour, colour_texture) = match older {
            Some(older) => (&older["diffuseFactor"], &older["diffuseTexture"]),
            None => (&core["baseColorFactor"], &core["baseColorTexture"]),
        };
        let textures = [
            colour_texture,
            &json["emissiveTexture"],
            &core["metallicRoughnessTexture"],
            &json["normalTexture"],
            &json["occlusionTexture"],
        ];
        let strength = number(&extensions[EMISSIVE_STRENGTH]["emissiveStrength"], 1.0);
        let factors = Factors {
            metallic: if older.is_some() { 0.0 } else { share(&core["metallicFactor"], 1.0) },
            roughness: older
                .map_or(share(&core["roughnessFactor"], 1.0), |older| 1.0 - share(&older["glossinessFactor"], 1.0)),
            emissive: (strength * Vec3::from(numbers(&json["emissiveFactor"], 0.0)))
                .clamp(Vec3::ZERO, Vec3::splat(MAX_EMISSIVE)),
            normal_scale: number(&json["normalTexture"]["scale"], 1.0),
            occlusion_strength: share(&json["occlusionTexture"]["strength"], 1.0),
            translucency: share(
                &extensions[DIFFUSE_TRANSMISSION]["diffuseTransmissionFactor"],
                default_translucency(json),
            ),
            transmission: share(&extensions[TRANSMISSION]["transmissionFactor"], 0.0),
            is_unlit: extensions.get(UNLIT).is_some(),
            alpha_mode: match json["alphaMode"].as_str() {
                Some("MASK") => AlphaMode::Mask { cutoff: number(&json["alphaCutoff"], 0.5) },
                Some("BLEND") => AlphaMode::Blend,
                _ => AlphaMode::Opaque,
            },
        };
        (numbers(colour, 1.0).into(), Arc::new(Material { factors, maps: textures.map(|info| self.map(info)) }))
    }

    fn map(&mut self, info: &Value) -> Option<Map<Arc<Image>>> {
        let (root, index) = (&self.document.root, info["index"].as_u64()?);
        let texture = usize::try_from(index).ok().and_then(|index| root.textures.get(index));
        let Some((texture, image)) = texture.and_then(|texture| Some((texture, self.images.image(texture)?))) else {
            self.warnings.insert(format!("its texture {index} has no image; export it again"));
            return None;
        };
        let transform = &info["extensions"]["KHR_texture_transform"];
        let uv_set = transform["texCoord"].as_u64().or(info["texCoord"].as_u64()).unwrap_or(0);
        if uv_set > 1 {
            self.warn_of("a third set of texture coordinates");
            return None;
        }
        // The rotation is anticlockwise in an image, whose v runs downward.
        let (scale, offset) = (numbers(&transform["scale"], 1.0).into(), numbers(&transform["offset"], 0.0).into());
        let texture_from_uv =
            Affine2::from_scale_angle_translation(scale, -number(&transform["rotation"], 0.0), offset);

        let sampler = texture.sampler.and_then(|sampler| root.get(sampler));
        let wrap = |mode| match mode {
            Valid(WrappingMode::ClampToEdge) => Wrap::Clamp,
            Valid(WrappingMode::MirroredRepeat) => Wrap::Mirror,
            _ => Wrap::Repeat,
        };
        let placement = Placement {
            uses_second_uvs: uv_set == 1,
            texture_from_uv,
            wrap: sampler.map(|sampler| [sampler.wrap_s, sampler.wrap_t].map(wrap)).unwrap_or_default(),
            is_pixelated: sampler.is_some_and(|sampler| sampler.mag_filter == Some(Valid(MagFilter::Nearest))),
        };
        Some(Map { image, placement })
    }

    fn warn_of(&mut self, feature: &str) {
        self.warnings.insert(format!("a material uses {feature}, which deepswell lacks; it is drawn without that"));
    }
}

fn default_translucency(material: &Value) -> f32 {
    let name = material["name"].as_str().unwrap_or_default().to_lowercase();
    let is_cloth = name.split(|character: char| !character.is_alphabetic()).any(|word| CLOTH_WORDS.contains(&word));
    if is_cloth && material["doubleSided"] == true { CLOTH_TRANSLUCENCY } else { 0.0 }
}

fn number(json: &Value, default: f32) -> f32 {
    json.as_f64().map(|number| number as f32).filter(|number| number.is_finite()).unwrap_or(default)
}

fn share(json: &Value, default: f32) -> f32 {
    number(json, default).clamp(0.0, 1.0)
}

fn numbers<const N: usize>(json: &Value, default: f32) -> [f32; N] {
    std::array::from_fn(|index| number(&json[index], default))
}

/// An attribute's value at each corner, or nothing if it is missing or damaged.
pub(super) fn at_corners<T>(
    primitive: &Primitive,
    semantic: Semantic,
    widths: &[usize],
    corners: &[usize],
    value: impl Fn(usize, &[f32]) -> T,
) -> Vec<T> {
    let Ok(Some(elements)) = primitive.attribute(semantic, widths) else { return Vec::new() };
    corners.iter().map(|&vertex| value(vertex, elements.get(vertex))).collect()
}
