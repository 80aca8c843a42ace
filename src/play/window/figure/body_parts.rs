//! The rigid meshes that hang on a skeleton, one to a bone. There is no skinning.
//!
//! Each mesh runs up +Y from its bone's lower joint, and faces +X. A lathed profile is a list of radii and heights.

use glam::{DAffine3, DVec3, Vec3, vec3};

use super::skeleton::Skeleton;
use crate::BodyState;
use crate::play::window::shapes::{BRASS, attached_instance, cylinder, ellipsoid, look_rotation, merge, scaled};
use crate::render::{Instance, Mesh, MeshId, Renderer};

const TEAM_COLOURS: [Vec3; 4] =
    [vec3(0.02, 0.07, 0.3), vec3(0.42, 0.025, 0.02), vec3(0.03, 0.2, 0.05), vec3(0.5, 0.32, 0.02)];
const SKIN: Vec3 = vec3(0.5, 0.28, 0.17);
const LINEN: Vec3 = vec3(0.72, 0.68, 0.58);
const CANVAS: Vec3 = vec3(0.42, 0.36, 0.26);
const LEATHER: Vec3 = vec3(0.035, 0.022, 0.014);

/// A foot lies flat while its ankle is no higher than this (m).
const PLANTED_ANKLE_HEIGHT_M: f64 = 0.09;
/// A foot hangs in line with its shin once it has been lifted by this much (m).
const FULL_FOOT_LIFT_M: f64 = 0.15;

/// What a figure wears. A person has a tricorn hat, and a bot has a kerchief.
#[derive(Clone, Copy)]
pub struct Outfit {
    pub team: u8,
    pub is_bot: bool,
}

struct TeamMeshes {
    torso: MeshId,
    bot_head: MeshId,
    person_head: MeshId,
}

struct LimbMeshes {
    upper: MeshId,
    lower: MeshId,
}

pub struct BodyParts {
    teams: [TeamMeshes; TEAM_COLOURS.len()],
    arm: LimbMeshes,
    leg: LimbMeshes,
    foot: MeshId,
}

impl BodyParts {
    pub fn new(renderer: &mut Renderer) -> Self {
        let mut add = |mesh: Mesh| renderer.add_mesh(&mesh);
        Self {
            teams: TEAM_COLOURS.map(|colour| TeamMeshes {
                torso: add(torso(colour)),
                bot_head: add(head(kerchief(colour * 1.3))),
                person_head: add(head(tricorn())),
            }),
            arm: LimbMeshes { upper: add(upper_arm()), lower: add(forearm()) },
            leg: LimbMeshes { upper: add(thigh()), lower: add(shin()) },
            foot: add(ellipsoid([0.135, 0.048, 0.052], [0.055, -0.036, 0.0], LEATHER)),
        }
    }

    /// Adds an instance for each part of one figure. `frame` is where the skeleton's axes are in the world.
    pub fn collect_instances(
        &self,
        skeleton: &Skeleton,
        frame: &BodyState,
        outfit: Outfit,
        instances: &mut Vec<Instance>,
    ) {
        let forward = skeleton.forward();
        let mut attach = |mesh, joint_m: DVec3, up: DVec3| {
            instances.push(attached_instance(mesh, frame, joint_m, look_rotation(up, forward)));
        };

        let team = &self.teams[usize::from(outfit.team) % self.teams.len()];
        let head = if outfit.is_bot { team.bot_head } else { team.person_head };
        attach(team.torso, skeleton.pelvis_m(), skeleton.chest_m() - skeleton.pelvis_m());
        attach(head, skeleton.head_m, skeleton.head_m - skeleton.chest_m());
        for (meshes, limbs) in [(&self.arm, skeleton.arms), (&self.leg, skeleton.legs)] {
            // Instances of one mesh are kept together.
            for limb in limbs {
                attach(meshes.upper, limb.middle_m, limb.root_m - limb.middle_m);
            }
            for limb in limbs {
                attach(meshes.lower, limb.end_m, limb.middle_m - limb.end_m);
            }
        }
        for leg in skeleton.legs {
            let lift = ((leg.end_m.y - PLANTED_ANKLE_HEIGHT_M) / FULL_FOOT_LIFT_M).clamp(0.0, 1.0);
            let up_the_shin = (leg.middle_m - leg.end_m).normalize_or_zero();
            attach(self.foot, leg.end_m, DVec3::Y.lerp(up_the_shin, lift));
        }
    }
}

fn torso(team_colour: Vec3) -> Mesh {
    let profile =
        [[0.175, -0.14], [0.16, 0.0], [0.145, 0.12], [0.175, 0.32], [0.195, 0.44], [0.15, 0.52], [0.05, 0.555]];
    let waistcoat = scaled(Mesh::lathe(&profile, team_colour), [0.7, 1.0, 1.0]);
    let belt = scaled(Mesh::lathe(&[[0.163, 0.04], [0.157, 0.11]], LEATHER), [0.72, 1.0, 1.0]);
    let seat = ellipsoid([0.1, 0.1, 0.15], [0.0, -0.06, 0.0], CANVAS);
    let shirt_front = ellipsoid([0.04, 0.12, 0.055], [0.1, 0.42, 0.0], LINEN);
    let neck = cylinder([0.0, 0.52, 0.0], [0.0, 0.64, 0.0], 0.047, SKIN);
    let button = |height_m: f64| ellipsoid([0.014; 3], [0.108 + 0.04 * height_m, height_m, 0.0], BRASS);
    merge([waistcoat, belt, seat, shirt_front, neck, button(0.075), button(0.19), button(0.26)])
}

/// Unlike the other parts, the head is centred on its joint.
fn head(hat: Mesh) -> Mesh {
    let skull = ellipsoid([0.098, 0.118, 0.085], [0.0; 3], SKIN);
    let eye = |z_m| ellipsoid([0.01, 0.011, 0.013], [0.087, 0.015, z_m], LEATHER);
    let hair = ellipsoid([0.085, 0.085, 0.088], [-0.025, 0.01, 0.0], LEATHER * 1.6);
    let pigtail = ellipsoid([0.025, 0.07, 0.025], [-0.115, -0.06, 0.0], LEATHER * 1.6);
    let nose = ellipsoid([0.022, 0.026, 0.016], [0.098, -0.015, 0.0], SKIN * 0.95);
    let beard = ellipsoid([0.06, 0.05, 0.062], [0.035, -0.075, 0.0], LEATHER * 2.0);
    merge([skull, eye(-0.036), eye(0.036), hair, pigtail, nose, beard, hat])
}

fn kerchief(colour: Vec3) -> Mesh {
    let cap = ellipsoid([0.108, 0.075, 0.095], [-0.006, 0.062, 0.0], colour);
    let knot = ellipsoid([0.035, 0.03, 0.04], [-0.12, 0.03, 0.0], colour);
    merge([cap, knot])
}

fn tricorn() -> Mesh {
    let crown = ellipsoid([0.11, 0.08, 0.1], [0.0, 0.085, 0.0], LEATHER);
    let brim = |angle_deg: f64| {
        let flap = |height_m, colour| ellipsoid([0.022, 0.052, 0.185], [-0.105, height_m, 0.0], colour);
        let braid = scaled(flap(0.114, BRASS), [0.99, 1.0, 0.98]);
        merge([flap(0.105, LEATHER), braid]).transformed(DAffine3::from_rotation_y(angle_deg.to_radians()))
    };
    merge([crown, brim(0.0), brim(120.0), brim(240.0)])
}

fn upper_arm() -> Mesh {
    Mesh::lathe(&[[0.0, -0.05], [0.055, -0.02], [0.06, 0.1], [0.067, 0.26], [0.05, 0.33], [0.0, 0.35]], LINEN)
}

fn forearm() -> Mesh {
    let arm = Mesh::lathe(&[[0.028, 0.02], [0.036, 0.12], [0.045, 0.24], [0.03, 0.3]], SKIN);
    let hand = ellipsoid([0.042, 0.055, 0.032], [0.0; 3], SKIN);
    merge([arm, hand])
}

fn thigh() -> Mesh {
    Mesh::lathe(&[[0.0, -0.07], [0.062, -0.03], [0.075, 0.12], [0.092, 0.36], [0.07, 0.47]], CANVAS)
}

fn shin() -> Mesh {
    let boot = Mesh::lathe(&[[0.045, -0.03], [0.045, 0.08], [0.06, 0.25], [0.072, 0.33], [0.055, 0.335]], LEATHER);
    let knee = Mesh::lathe(&[[0.055, 0.3], [0.062, 0.44]], CANVAS);
    merge([boot, knee])
}
