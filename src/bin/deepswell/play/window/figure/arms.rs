//! What a figure holds. Each mesh has its grip at the origin, and points up +Y with its edge toward +X.

use deepswell::BodyState;
use deepswell::glam::{DVec3, Vec3, vec3};
use deepswell::render::{Instance, MeshId, Renderer};

use super::super::shapes::{BRASS, IRON, OAK, aboard, blob, join, rod, upright};
use super::Skeleton;

const STEEL: Vec3 = vec3(0.62, 0.65, 0.68);

pub struct Arms {
    cutlass: MeshId,
    axe: MeshId,
    pistol: MeshId,
    buckler: MeshId,
    mallet: MeshId,
}

impl Arms {
    pub fn new(renderer: &mut Renderer) -> Self {
        let grip = |from: f64, to: f64| rod([0.0, from, 0.0], [0.0, to, 0.0], 0.019, OAK);
        let blade =
            [blob([0.026, 0.3, 0.006], [0.0, 0.33, 0.0], STEEL), blob([0.034, 0.22, 0.006], [-0.008, 0.6, 0.0], STEEL)];
        let cutlass =
            join(grip(-0.08, 0.06), blade.into_iter().chain([blob([0.07, 0.03, 0.055], [0.01, 0.06, 0.0], BRASS)]));
        let axe = join(
            grip(-0.15, 0.7),
            [
                blob([0.13, 0.035, 0.016], [0.0, 0.63, 0.0], IRON * 4.0),
                blob([0.06, 0.1, 0.008], [0.12, 0.62, 0.0], STEEL),
            ],
        );
        let pistol = join(
            rod([0.05, 0.0, 0.0], [0.05, 0.27, 0.0], 0.022, IRON * 3.0),
            [rod([-0.06, -0.04, 0.0], [0.05, 0.03, 0.0], 0.02, OAK)],
        );
        let buckler = join(
            blob([0.27, 0.03, 0.27], [0.0, 0.06, 0.0], OAK * 1.6),
            [blob([0.08, 0.06, 0.08], [0.0, 0.08, 0.0], STEEL)],
        );
        let mallet = join(grip(-0.05, 0.3), [rod([-0.08, 0.3, 0.0], [0.08, 0.3, 0.0], 0.05, OAK * 2.0)]);
        let [cutlass, axe, pistol, buckler, mallet] =
            [cutlass, axe, pistol, buckler, mallet].map(|it| renderer.add_mesh(&it));
        Self { cutlass, axe, pistol, buckler, mallet }
    }

    /// `model` is the weapon's, and `style` that of the clip that is playing.
    pub fn hold(
        &self,
        skeleton: &Skeleton,
        frame: &BodyState,
        (model, style): (&str, &str),
        instances: &mut Vec<Instance>,
    ) {
        let [left_m, right_m] = skeleton.arms_m.map(|it| it[2]);
        let weapon = match (style, model) {
            ("hammer", _) => self.mallet,
            (_, "axe") => self.axe,
            _ => self.cutlass,
        };
        instances.push(aboard(weapon, frame, right_m, upright(skeleton.blade, DVec3::new(0.5, -1.0, -0.2))));
        let other = match style {
            "shoot" | "reload" => self.pistol,
            "guard" => self.buckler,
            _ => return,
        };
        instances.push(aboard(other, frame, left_m, upright(DVec3::X, DVec3::Y)));
    }
}
