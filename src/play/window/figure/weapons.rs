//! What a figure holds. Each mesh has its grip at the origin, and points up +Y with its edge toward +X.

use glam::{DVec3, Vec3, vec3};

use super::pose::{LEFT, RIGHT};
use super::skeleton::Skeleton;
use crate::BodyState;
use crate::play::window::shapes::{BRASS, IRON, OAK, attached_instance, cylinder, ellipsoid, look_rotation, merge};
use crate::render::{Instance, Mesh, MeshId, Renderer};

const STEEL: Vec3 = vec3(0.62, 0.65, 0.68);
/// A weapon's edge is turned as near to this direction as it can be, which is forward and down.
const EDGE_DIRECTION: DVec3 = DVec3::new(0.5, -1.0, -0.2);

pub struct WeaponMeshes {
    cutlass: MeshId,
    axe: MeshId,
    pistol: MeshId,
    buckler: MeshId,
    mallet: MeshId,
}

impl WeaponMeshes {
    pub fn new(renderer: &mut Renderer) -> Self {
        Self {
            cutlass: renderer.add_mesh(&cutlass()),
            axe: renderer.add_mesh(&axe()),
            pistol: renderer.add_mesh(&pistol()),
            buckler: renderer.add_mesh(&buckler()),
            mallet: renderer.add_mesh(&mallet()),
        }
    }

    /// Puts the weapon's `model` in the right hand, and in the left whatever the playing clip's `style` needs.
    pub fn collect_instances(
        &self,
        skeleton: &Skeleton,
        frame: &BodyState,
        model: &str,
        style: &str,
        instances: &mut Vec<Instance>,
    ) {
        let main_hand = match (style, model) {
            ("hammer", _) => self.mallet,
            (_, "axe") => self.axe,
            _ => self.cutlass,
        };
        let rotation = look_rotation(skeleton.weapon_direction, EDGE_DIRECTION);
        instances.push(attached_instance(main_hand, frame, skeleton.arms[RIGHT].end_m, rotation));

        let off_hand = match style {
            "shoot" | "reload" => self.pistol,
            "guard" => self.buckler,
            _ => return,
        };
        let pointing_ahead = look_rotation(DVec3::X, DVec3::Y);
        instances.push(attached_instance(off_hand, frame, skeleton.arms[LEFT].end_m, pointing_ahead));
    }
}

fn haft(bottom_m: f64, top_m: f64) -> Mesh {
    cylinder([0.0, bottom_m, 0.0], [0.0, top_m, 0.0], 0.019, OAK)
}

fn cutlass() -> Mesh {
    let lower_blade = ellipsoid([0.026, 0.3, 0.006], [0.0, 0.33, 0.0], STEEL);
    let upper_blade = ellipsoid([0.034, 0.22, 0.006], [-0.008, 0.6, 0.0], STEEL);
    let guard = ellipsoid([0.07, 0.03, 0.055], [0.01, 0.06, 0.0], BRASS);
    merge([haft(-0.08, 0.06), lower_blade, upper_blade, guard])
}

fn axe() -> Mesh {
    let head = ellipsoid([0.13, 0.035, 0.016], [0.0, 0.63, 0.0], IRON * 4.0);
    let edge = ellipsoid([0.06, 0.1, 0.008], [0.12, 0.62, 0.0], STEEL);
    merge([haft(-0.15, 0.7), head, edge])
}

fn pistol() -> Mesh {
    let barrel = cylinder([0.05, 0.0, 0.0], [0.05, 0.27, 0.0], 0.022, IRON * 3.0);
    let butt = cylinder([-0.06, -0.04, 0.0], [0.05, 0.03, 0.0], 0.02, OAK);
    merge([barrel, butt])
}

fn buckler() -> Mesh {
    let board = ellipsoid([0.27, 0.03, 0.27], [0.0, 0.06, 0.0], OAK * 1.6);
    let boss = ellipsoid([0.08, 0.06, 0.08], [0.0, 0.08, 0.0], STEEL);
    merge([board, boss])
}

fn mallet() -> Mesh {
    let head = cylinder([-0.08, 0.3, 0.0], [0.08, 0.3, 0.0], 0.05, OAK * 2.0);
    merge([haft(-0.05, 0.3), head])
}
