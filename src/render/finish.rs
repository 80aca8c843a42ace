//! What a vertex of a built-in model is made of. Each vertex has its own, so a whole ship takes one draw call.

use glam::Vec3;

#[derive(Clone, Copy, Debug)]
pub(super) struct Finish {
    /// Linear red, green and blue.
    pub colour: Vec3,
    pub roughness: f32,
    pub metallic: f32,
    /// The share of its diffuse light that comes out of its other side.
    pub translucency: f32,
    /// How brightly lamplight shows in it at night, from 0 to 1.
    pub glow: f32,
}

impl Finish {
    pub const fn matt(colour: Vec3) -> Self {
        Self::new(colour.to_array(), 0.65)
    }

    pub const fn new(colour: [f32; 3], roughness: f32) -> Self {
        Self { colour: Vec3::from_array(colour), roughness, metallic: 0.0, translucency: 0.0, glow: 0.0 }
    }

    pub const fn metal(colour: [f32; 3], roughness: f32) -> Self {
        Self { metallic: 1.0, ..Self::new(colour, roughness) }
    }

    pub const fn cloth(colour: [f32; 3]) -> Self {
        Self { translucency: 0.35, ..Self::new(colour, 0.9) }
    }

    /// A copy whose colour is some share of the way to another's.
    pub fn lerp(self, other: Self, share: f32) -> Self {
        Self { colour: self.colour.lerp(other.colour, share), ..self }
    }

    pub fn packed(self) -> [u8; 4] {
        [self.roughness, self.metallic, self.translucency, self.glow].map(|share| (255.0 * share).round() as u8)
    }
}

/// Makes its colour lighter or darker.
impl std::ops::Mul<f32> for Finish {
    type Output = Self;

    fn mul(self, factor: f32) -> Self {
        Self { colour: self.colour * factor, ..self }
    }
}
