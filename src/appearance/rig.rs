//! A model's tree of nodes and its animations, which together give the matrices of linear blend skinning.

use glam::{Mat4, Quat, Vec3, Vec4};

/// A node's place within its parent.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Transform {
    pub translation: Vec3,
    pub rotation: Quat,
    pub scale: Vec3,
}

impl Transform {
    fn blend(self, other: Self, share: f32) -> Self {
        Self {
            translation: self.translation.lerp(other.translation, share),
            rotation: self.rotation.slerp(other.rotation, share),
            scale: self.scale.lerp(other.scale, share),
        }
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Node {
    /// A parent comes before its children.
    pub parent: Option<usize>,
    pub rest: Transform,
}

/// What a vertex can be bound to. A rigid part that an animation moves is bound wholly to one.
#[derive(Clone, Debug)]
pub(crate) struct Joint {
    pub node: usize,
    pub node_from_bind_pose: Mat4,
}

/// A vertex in its bind pose, with the four joints that move it most. One with no weights never moves.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, bytemuck::Pod, bytemuck::Zeroable)]
pub(crate) struct BoundVertex {
    pub position: Vec3,
    pub normal: Vec3,
    pub joints: [u16; 4],
    pub weights: [f32; 4],
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Property {
    Translation,
    Rotation,
    Scale,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Interpolation {
    Step,
    Linear,
    /// A Hermite spline. Each key has three values: the tangent that arrives, the value, and the tangent that leaves.
    Cubic,
}

/// The keys of one property of one node. There is at least one, and their times never fall.
#[derive(Clone, Debug)]
pub(crate) struct Channel {
    pub node: usize,
    pub property: Property,
    pub interpolation: Interpolation,
    pub times_s: Vec<f32>,
    pub values: Vec<Vec4>,
}

impl Channel {
    fn at(&self, time_s: f32) -> Vec4 {
        let before = self.times_s.partition_point(|&key_s| key_s <= time_s).saturating_sub(1);
        let after = (before + 1).min(self.times_s.len() - 1);
        let span_s = self.times_s[after] - self.times_s[before];
        let share = if span_s > 0.0 { ((time_s - self.times_s[before]) / span_s).clamp(0.0, 1.0) } else { 0.0 };
        match (self.interpolation, self.property) {
            (Interpolation::Step, _) => self.values[before],
            (Interpolation::Linear, Property::Rotation) => {
                rotation(self.values[before]).slerp(rotation(self.values[after]), share).into()
            }
            (Interpolation::Linear, _) => self.values[before].lerp(self.values[after], share),
            (Interpolation::Cubic, _) => {
                let (from, leaving) = (self.values[3 * before + 1], self.values[3 * before + 2]);
                let (arriving, to) = (self.values[3 * after], self.values[3 * after + 1]);
                let left = 1.0 - share;
                from.lerp(to, share * share * (3.0 - 2.0 * share))
                    + span_s * share * left * (left * leaving - share * arriving)
            }
        }
    }
}

fn rotation(numbers: Vec4) -> Quat {
    Quat::from_vec4(numbers.normalize_or(Vec4::W))
}

#[derive(Clone, Debug)]
pub(crate) struct Clip {
    pub name: String,
    pub channels: Vec<Channel>,
}

impl Clip {
    pub fn duration_s(&self) -> f32 {
        self.channels.iter().filter_map(|channel| channel.times_s.last().copied()).fold(0.0, f32::max)
    }
}

/// One clip at one time.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Playhead {
    pub clip: usize,
    pub time_s: f32,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Rig {
    pub nodes: Vec<Node>,
    pub joints: Vec<Joint>,
    pub clips: Vec<Clip>,
}

impl Rig {
    /// Each joint's matrix from the bind pose to the file's axes, `share` of the way from one playhead to the other.
    pub fn joint_matrices(&self, [first, second]: [Playhead; 2], share: f32) -> impl Iterator<Item = Mat4> {
        let mut transforms = self.transforms(first);
        if share > 0.0 {
            for (transform, other) in transforms.iter_mut().zip(self.transforms(second)) {
                *transform = transform.blend(other, share);
            }
        }
        let mut file_from_nodes: Vec<Mat4> = Vec::with_capacity(self.nodes.len());
        for (node, Transform { translation, rotation, scale }) in self.nodes.iter().zip(transforms) {
            let file_from_parent = node.parent.map_or(Mat4::IDENTITY, |parent| file_from_nodes[parent]);
            file_from_nodes
                .push(file_from_parent * Mat4::from_scale_rotation_translation(scale, rotation, translation));
        }
        self.joints.iter().map(move |joint| file_from_nodes[joint.node] * joint.node_from_bind_pose)
    }

    fn transforms(&self, Playhead { clip, time_s }: Playhead) -> Vec<Transform> {
        let mut transforms: Vec<Transform> = self.nodes.iter().map(|node| node.rest).collect();
        for channel in &self.clips[clip].channels {
            let (transform, value) = (&mut transforms[channel.node], channel.at(time_s));
            match channel.property {
                Property::Translation => transform.translation = value.truncate(),
                Property::Rotation => transform.rotation = rotation(value),
                Property::Scale => transform.scale = value.truncate(),
            }
        }
        transforms
    }
}
