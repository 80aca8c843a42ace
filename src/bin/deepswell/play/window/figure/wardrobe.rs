//! The meshes that hang on a skeleton. Each limb's runs up +Y from its lower joint, and faces +X.

use deepswell::BodyState;
use deepswell::glam::{DAffine3, DQuat, DVec3, Vec3, vec3};
use deepswell::render::{Instance, Mesh, MeshId, Renderer};

use super::super::shapes::{BRASS, aboard, blob, join, placed, rod, upright};
use super::Skeleton;

/// Each crew's colour.
const COATS: [Vec3; 4] = [vec3(0.02, 0.07, 0.3), vec3(0.42, 0.025, 0.02), vec3(0.03, 0.2, 0.05), vec3(0.5, 0.32, 0.02)];
const SKIN: Vec3 = vec3(0.5, 0.28, 0.17);
const LINEN: Vec3 = vec3(0.72, 0.68, 0.58);
const DUCK: Vec3 = vec3(0.42, 0.36, 0.26);
const LEATHER: Vec3 = vec3(0.035, 0.022, 0.014);

pub struct Wardrobe {
    /// For each crew: the body, a hand's head and a person's.
    crews: [[MeshId; 3]; COATS.len()],
    arm: [MeshId; 2],
    leg: [MeshId; 2],
    foot: MeshId,
}

fn body(coat: Vec3) -> Mesh {
    let profile =
        [[0.175, -0.14], [0.16, 0.0], [0.145, 0.12], [0.175, 0.32], [0.195, 0.44], [0.15, 0.52], [0.05, 0.555]];
    let waistcoat = placed(Mesh::lathe(&profile, coat), [0.7, 1.0, 1.0], [0.0; 3]);
    let belt = placed(Mesh::lathe(&[[0.163, 0.04], [0.157, 0.11]], LEATHER), [0.72, 1.0, 1.0], [0.0; 3]);
    let buttons = [0.075, 0.19, 0.26].map(|y| blob([0.014; 3], [0.108 + 0.04 * y, y, 0.0], BRASS));
    let others = [
        belt,
        blob([0.1, 0.1, 0.15], [0.0, -0.06, 0.0], DUCK),
        blob([0.04, 0.12, 0.055], [0.1, 0.42, 0.0], LINEN),
        rod([0.0, 0.52, 0.0], [0.0, 0.64, 0.0], 0.047, SKIN),
    ];
    join(waistcoat, others.into_iter().chain(buttons))
}

fn head(hat: Mesh) -> Mesh {
    let eyes = [-0.036, 0.036].map(|z| blob([0.01, 0.011, 0.013], [0.087, 0.015, z], LEATHER));
    let hair = [
        blob([0.085, 0.085, 0.088], [-0.025, 0.01, 0.0], LEATHER * 1.6),
        blob([0.025, 0.07, 0.025], [-0.115, -0.06, 0.0], LEATHER * 1.6),
    ];
    let face = [
        blob([0.022, 0.026, 0.016], [0.098, -0.015, 0.0], SKIN * 0.95),
        blob([0.06, 0.05, 0.062], [0.035, -0.075, 0.0], LEATHER * 2.0),
    ];
    join(blob([0.098, 0.118, 0.085], [0.0; 3], SKIN), eyes.into_iter().chain(hair).chain(face).chain([hat]))
}

fn kerchief(colour: Vec3) -> Mesh {
    join(
        blob([0.108, 0.075, 0.095], [-0.006, 0.062, 0.0], colour),
        [blob([0.035, 0.03, 0.04], [-0.12, 0.03, 0.0], colour)],
    )
}

fn tricorn() -> Mesh {
    let brims = [0.0_f64, 120.0, 240.0].map(|degrees| {
        let brim = |colour, y| blob([0.022, 0.052, 0.185], [-0.105, y, 0.0], colour);
        brim(LEATHER, 0.105)
            .joined(&placed(brim(BRASS, 0.114), [0.99, 1.0, 0.98], [0.0; 3]))
            .transformed(DAffine3::from_rotation_y(degrees.to_radians()))
    });
    join(blob([0.11, 0.08, 0.1], [0.0, 0.085, 0.0], LEATHER), brims)
}

impl Wardrobe {
    pub fn new(renderer: &mut Renderer) -> Self {
        let sleeve =
            Mesh::lathe(&[[0.0, -0.05], [0.055, -0.02], [0.06, 0.1], [0.067, 0.26], [0.05, 0.33], [0.0, 0.35]], LINEN);
        let forearm = Mesh::lathe(&[[0.028, 0.02], [0.036, 0.12], [0.045, 0.24], [0.03, 0.3]], SKIN);
        let thigh = Mesh::lathe(&[[0.0, -0.07], [0.062, -0.03], [0.075, 0.12], [0.092, 0.36], [0.07, 0.47]], DUCK);
        let boot = Mesh::lathe(&[[0.045, -0.03], [0.045, 0.08], [0.06, 0.25], [0.072, 0.33], [0.055, 0.335]], LEATHER);
        let mut add = |mesh: Mesh| renderer.add_mesh(&mesh);
        Self {
            crews: COATS.map(|coat| [body(coat), head(kerchief(coat * 1.3)), head(tricorn())].map(&mut add)),
            arm: [sleeve, forearm.joined(&blob([0.042, 0.055, 0.032], [0.0; 3], SKIN))].map(&mut add),
            leg: [thigh, boot.joined(&Mesh::lathe(&[[0.055, 0.3], [0.062, 0.44]], DUCK))].map(&mut add),
            foot: add(blob([0.135, 0.048, 0.052], [0.055, -0.036, 0.0], LEATHER)),
        }
    }

    /// `frame` is where the skeleton's axes are in the world.
    pub fn dress(
        &self,
        skeleton: &Skeleton,
        frame: &BodyState,
        (crew, is_bot): (usize, bool),
        instances: &mut Vec<Instance>,
    ) {
        let ([body, kerchiefed, hatted], [hips_m, shoulders_m]) = (self.crews[crew % COATS.len()], skeleton.spine_m());
        let mut hang = |mesh, at_m: DVec3, turn: DQuat| instances.push(aboard(mesh, frame, at_m, turn));
        let forward = skeleton.forward();
        hang(body, hips_m, upright(shoulders_m - hips_m, forward));
        hang(
            if is_bot { kerchiefed } else { hatted },
            skeleton.head_m,
            upright(skeleton.head_m - shoulders_m, forward),
        );
        for (meshes, limbs_m) in [(self.arm, skeleton.arms_m), (self.leg, skeleton.legs_m)] {
            for (bone, joints_m) in (0..2).flat_map(|bone| limbs_m.map(|it| (bone, it))) {
                hang(meshes[bone], joints_m[bone + 1], upright(joints_m[bone] - joints_m[bone + 1], forward));
            }
        }
        for [_, knee_m, ankle_m] in skeleton.legs_m {
            // A foot on the floor lies flat, and one in the air hangs from its shin.
            let lifted = ((ankle_m.y - 0.09) / 0.15).clamp(0.0, 1.0);
            hang(self.foot, ankle_m, upright(DVec3::Y.lerp((knee_m - ankle_m).normalize_or_zero(), lifted), forward));
        }
    }
}
