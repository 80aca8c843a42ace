//! The over-the-shoulder camera on its spring arm, and aiming through its crosshair. Its figures are tuned values.

use glam::{DVec2, DVec3};

use super::station_of;
use crate::combat::Target;
use crate::game::{Game, PlayerId};
use crate::{Camera, Character, Ray, SpringArm, StationKind, Surroundings};

const FIELD_OF_VIEW_DEG: f64 = 58.0;
/// How far (m) to the right of the player the camera is.
const SHOULDER_OFFSET_M: f64 = 0.55;
const PIVOT_HEIGHT_M: f64 = 1.75;
/// At the wheel the camera is higher and farther back, so that the whole ship is in view.
const HELM_PIVOT_HEIGHT_M: f64 = 3.2;
const HELM_ZOOM_FACTOR: f64 = 2.2;
/// The rate at which the arm eases toward a new length and height.
const EASING_PER_S: f64 = 4.0;

const MAX_AIM_M: f64 = 80.0;
const MIN_AIM_M: f64 = 1.0;
/// The aim is at a point this far (m) inside a body, and not on its surface.
const AIM_INSET_M: f64 = 0.1;

pub struct ThirdPersonCamera {
    arm: SpringArm,
}

impl ThirdPersonCamera {
    /// A camera that looks toward the bow of the character's ship.
    pub fn behind(character: &Character) -> Self {
        let mut arm = SpringArm::default();
        arm.offset_m = SHOULDER_OFFSET_M;
        arm.bearing_rad = character.to_world(DVec2::X).to_angle();
        Self { arm }
    }

    pub fn bearing_rad(&self) -> f64 {
        self.arm.bearing_rad
    }

    /// Turns it to the right by x, and up by y.
    pub fn turn(&mut self, turn_rad: DVec2) {
        self.arm.bearing_rad += turn_rad.x;
        self.arm.pitch_rad += turn_rad.y;
    }

    /// The camera for the frame at `time_s`. `zoom_m` is the distance that the player has asked for.
    pub fn follow(&mut self, game: &Game, player: PlayerId, time_s: f64, elapsed_s: f64, zoom_m: f64) -> Camera {
        let player = &game.players()[player.index()];
        let character = game.world().character_at(player.character_id, time_s).unwrap_or(player.character);
        let is_at_helm = station_of(game, &character).is_some_and(|station| station.kind == StationKind::Helm);
        let (length_m, height_m) =
            if is_at_helm { (HELM_ZOOM_FACTOR * zoom_m, HELM_PIVOT_HEIGHT_M) } else { (zoom_m, PIVOT_HEIGHT_M) };

        let easing = 1.0 - (-EASING_PER_S * elapsed_s).exp();
        self.arm.length_m += (length_m - self.arm.length_m) * easing;
        self.arm.height_m += (height_m - self.arm.height_m) * easing;
        let mut camera = self.arm.follow(&character, &game.world().surroundings_at(time_s), elapsed_s);
        camera.field_of_view_rad = FIELD_OF_VIEW_DEG.to_radians();
        camera
    }

    /// The vector from the player's eye to whatever is under the crosshair of a camera at `camera_m`.
    ///
    /// The camera is not at the eye, so a shot along the camera's own direction would miss by the parallax.
    pub fn aim_m(&self, game: &Game, player: PlayerId, camera_m: DVec3) -> DVec3 {
        let physique = game.arena().data().physique();
        let direction = self.arm.direction();
        let eye_m = physique.eye_of(&game.players()[player.index()].character);
        // The ray starts level with the player, since what lies between them and the camera is not being aimed at.
        let start_m = camera_m + direction * (eye_m - camera_m).dot(direction);
        let ray = Ray::between(start_m, start_m + direction * MAX_AIM_M);

        let others = game.players().iter().filter(|other| other.id != player && other.is_up());
        let targets: Vec<Target> = others.map(|other| Target::new(other.id.into(), other.character)).collect();
        let to_solid_m = game.world().surroundings().cast_at_solids(ray).map(|hit| hit.distance_m);
        let to_player_m = physique.cast(ray, 0.0, &targets).map(|(_, distance_m, ..)| distance_m + AIM_INSET_M);
        let distance_m = [to_solid_m, to_player_m].into_iter().flatten().fold(ray.length_m, f64::min);
        start_m + direction * distance_m.max(MIN_AIM_M) - eye_m
    }
}
