// deepswell: one sea for the picture, the physics and the server. docs/c.md is the guide.
// cbindgen writes this file from capi/src.
//
// Units are SI and angles are in radians. Axes are right-handed: +X is north, +Y up and +Z east, and still water is at
// y = 0. A body's bow is +X and its starboard +Z. ds_axes_* convert to and from an engine's own.
//
// Errors. A call that can fail returns a DsStatus. A failed call has changed nothing, and ds_last_error() names the cause
// and the remedy. A pointer may be null only where its description says so, or where it points to an empty array.
//
// Structs. A struct that begins with `size` may grow in a later version. Set that field to the struct's sizeof before any
// call, even one in which the library fills the struct in. The other structs never change.
//
// Handles. Each has its own _free function, which accepts null. No handle points into another, so free them in any order.
// Arrays and strings are copied, and an output must not overlap an input.
//
// Threads. Any number of threads may pass a handle as const at once. A call that takes it as non-const needs
// exclusive access. Handles can move between threads, and the library starts none.

#ifndef DEEPSWELL_H
#define DEEPSWELL_H

#include <stddef.h>
#include <stdint.h>

// Unreal's axes are +X north, +Z up and +Y east, in centimetres.
#define DS_AXES_UNREAL 0

// Unity's axes are +Z north, +Y up and +X east, in metres.
#define DS_AXES_UNITY 1

// Godot's axes are -Z north, +Y up and +X east, in metres.
#define DS_AXES_GODOT 2

// Right-handed axes with +X north, +Z up and -Y east, in metres.
#define DS_AXES_Z_UP 3

// The character stands or walks on a floor.
#define DS_MOTION_WALKING 0

// The character slides on a base that has tilted too far to stand on.
#define DS_MOTION_SLIDING 1

// The character is in the air, on the way up or down.
#define DS_MOTION_FALLING 2

// The character is in the water.
#define DS_MOTION_SWIMMING 3

// The character is on a ladder.
#define DS_MOTION_CLIMBING 4

// The character is at a station.
#define DS_MOTION_WORKING 5

// The key that runs on a floor, and dives in the water.
#define DS_KEY_RUN 1

// The key that jumps, and lets go of a ladder.
#define DS_KEY_JUMP 2

// The key that takes or leaves a station or a ladder.
#define DS_KEY_INTERACT 4

// The wheel. Its setting's x is the helm and z is the throttle, each from -1 to 1.
#define DS_STATION_HELM 0

// The halyards. Their setting's z is the share of the canvas that is set.
#define DS_STATION_SAILS 1

// The capstan. Its setting's z is how far the cable is hauled in.
#define DS_STATION_ANCHOR 2

// The pumps. Their setting's z is how hard they are worked.
#define DS_STATION_PUMP 3

// A cannon. Its setting's x is its traverse and z is its elevation, each from -1 to 1.
#define DS_STATION_CANNON 4

// A station of the game's own. Its setting's x and z are each from -1 to 1.
#define DS_STATION_CUSTOM 5

// The order to run a propeller at a fraction of its revolutions, from -1 to 1.
#define DS_ORDER_THROTTLE 0

// The order to turn a fin or a propeller by an angle, in the sense of the helm or the dive control.
#define DS_ORDER_ANGLE 1

// The order to hold a sail's sheet at an angle from the centreline.
#define DS_ORDER_SHEET 2

// The order to set a fraction of a sail's canvas.
#define DS_ORDER_CANVAS 3

// The order to pump a tank until a fraction of it is full.
#define DS_ORDER_FILL 4

// The order to give a cargo a mass.
#define DS_ORDER_MASS 5

// The order to wind a winch's line to a length.
#define DS_ORDER_LENGTH 6

// The order to follow the controls again. Its value is ignored.
#define DS_ORDER_RELEASE 7

// A propeller, a waterjet or a thruster.
#define DS_FITTING_PROPELLER 0

// A rudder, a keel or a hydroplane.
#define DS_FITTING_FIN 1

// A sail.
#define DS_FITTING_SAIL 2

// A ballast tank.
#define DS_FITTING_TANK 3

// A load of cargo.
#define DS_FITTING_CARGO 4

// A winch.
#define DS_FITTING_WINCH 5

// The autopilot holds its heading.
#define DS_HOLD_HEADING 1

// The autopilot holds its speed.
#define DS_HOLD_SPEED 2

// The autopilot holds its depth.
#define DS_HOLD_DEPTH 4

// The map of how far the water has moved (m). Add up the cascades' values, each times its shelter weight.
#define DS_MAP_DISPLACEMENT 0

// The map of one cascade's unit normals. Add up the cascades' slopes, which are -x/y and -z/y.
#define DS_MAP_NORMAL 1

// The map of foam: the share of the water that it covers, how hard the wave is breaking, and the Jacobian.
#define DS_MAP_FOAM 2

// The version of this header. It works with a library of this version or a later one.
#define DS_VERSION 3

// A body with one way up. It needs `deck` and `state`.
#define DS_BASE_SHIP 0

// A body that can be stood on whichever side is up, such as a crate. It needs `deck` and `state`.
#define DS_BASE_LOOSE 1

// Triangles that are fixed in the world. It needs `deck`.
#define DS_BASE_GROUND 2

// A heightfield. It needs `terrain`.
#define DS_BASE_TERRAIN 3

// The JONSWAP spectrum of a growing sea, which has a sharp peak.
#define DS_SPECTRUM_JONSWAP 0

// The Pierson-Moskowitz spectrum of a fully developed sea.
#define DS_SPECTRUM_PIERSON_MOSKOWITZ 1

// The TMA spectrum, which is JONSWAP in water of finite depth.
#define DS_SPECTRUM_TMA 2

// The Phillips spectrum, as Tessendorf uses it for graphics.
#define DS_SPECTRUM_PHILLIPS 3

// One long-crested wave, `hs_m` from trough to crest.
#define DS_SPECTRUM_REGULAR 4

// The outcome of a call. Later versions may add kinds of failure.
enum DsStatus
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : int32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  // The call succeeded.
  DS_OK = 0,
  // A pointer was null.
  DS_ERROR_NULL = 1,
  // A struct's `size` was not one that this library knows.
  DS_ERROR_SIZE = 2,
  // A number or an index was NaN or out of its range.
  DS_ERROR_RANGE = 3,
  // Arguments did not fit together.
  DS_ERROR_INVALID = 4,
  // A file could not be read or understood.
  DS_ERROR_FILE = 5,
  // The library has a bug. Free the handles that the call was changing.
  DS_ERROR_INTERNAL = 6,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum DsStatus DsStatus;
#else
typedef int32_t DsStatus;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// A capsule that walks, jumps, swims and climbs, in the frame of whatever it stands on.
typedef struct DsCharacter DsCharacter;

// The triangles that characters collide with on one body, with its ladders and stations.
typedef struct DsDeck DsDeck;

// One body afloat on probes: the cheap model, for debris and wrecks.
typedef struct DsFloater DsFloater;

// A closed hull with its mass and any fittings. Its origin is its centre of mass. Many ships can be made from one.
typedef struct DsHull DsHull;

// A sea as a few repeating squares, its cascades.
typedef struct DsMaps DsMaps;

// Every wave of one sea. Equal settings give the same sea on any machine, and in Rust.
typedef struct DsSea DsSea;

// One hull afloat, with its controls, its flood water, and the state that it carries from tick to tick.
typedef struct DsShip DsShip;

// Ground as a grid of heights.
typedef struct DsTerrain DsTerrain;

// A sea's surface at one time, ready for fast queries. A position that is NaN finds still water.
typedef struct DsWater DsWater;

// A position or a direction in space.
typedef struct {
  // The part toward north, or toward a body's bow.
  double x;
  // The upward part.
  double y;
  // The part toward east, or toward a body's starboard side.
  double z;
} DsVec3;

// A host's coordinate system, as three of its own unit vectors and its unit of length. It may be left-handed. A body's
// bow points along the host's north.
typedef struct {
  // The direction of north, which is a body's forward.
  DsVec3 north;
  // The direction against gravity.
  DsVec3 up;
  // The direction of east, which is a body's right.
  DsVec3 east;
  // The host's unit of length, such as 0.01 for centimetres. Give 1 to convert directions and normals.
  double metres_per_unit;
} DsAxes;

// A rotation, as a quaternion of length 1.
typedef struct {
  // The axis, times the sine of half the angle.
  DsVec3 axis;
  // The cosine of half the angle.
  double w;
} DsQuat;

// Where a rigid body is and how it moves, in the world.
typedef struct {
  // The position of the centre of mass.
  DsVec3 position_m;
  // The rotation that turns the body's axes into the world's.
  DsQuat world_from_body;
  // The velocity of the centre of mass.
  DsVec3 velocity_m_s;
  // The angular velocity, about the world's axes.
  DsVec3 angular_velocity_rad_s;
} DsBodyState;

// A force and a torque to apply to a body, in the world's axes.
typedef struct {
  // The force through the centre of mass. It leaves out the body's weight, which the host's gravity supplies.
  DsVec3 force_n;
  // The torque about the centre of mass.
  DsVec3 torque_n_m;
} DsWrench;

// A body's mass properties. The host's body must have these too.
typedef struct {
  // The mass, which is at least 1 g.
  double mass_kg;
  // The moments of inertia about the body's x, y and z axes, through its centre of mass.
  DsVec3 inertia_kg_m2;
} DsMass;

// A character's size, and how it moves. Every speed is at most 50 m/s.
typedef struct {
  // Set this to the `sizeof` of the struct.
  uint32_t size;
  // The radius of its capsule.
  double radius_m;
  // The height of its capsule, which is at least the step height plus two radii.
  double height_m;
  // Its walking speed.
  double walk_m_s;
  // Its speed while `DS_KEY_RUN` is held.
  double run_m_s;
  // Its speed through the water.
  double swim_m_s;
  // Its speed on a ladder.
  double climb_m_s;
  // Its acceleration while it has movement input.
  double acceleration_m_s2;
  // Its deceleration while it has no movement input.
  double braking_m_s2;
  // The share of its acceleration that it has in the air.
  double air_control;
  // The height of a jump with the key held.
  double jump_height_m;
  // The share of that height that it reaches if the key is let go at once.
  double short_jump;
  // The factor on gravity while it is in the air.
  double gravity_scale;
  // How fast it turns toward its movement.
  double turn_rad_s;
  // The highest ledge that it walks onto.
  double step_height_m;
  // The steepest walkable floor, measured in its base's frame.
  double steepest_rad;
  // The tilt of its base beyond which it slides.
  double footing_rad;
  // How far away it takes hold of a station or a ladder.
  double reach_m;
  // How fast another character pushes it aside.
  double shove_m_s;
} DsCharacterSettings;

// A horizontal position or direction, unless a field says otherwise.
typedef struct {
  // The part toward north.
  double x;
  // The part toward east.
  double z;
} DsVec2;

// Something solid that a character can stand on.
typedef struct {
  // Set this to the `sizeof` of the struct.
  uint32_t size;
  // A `DS_BASE_` constant.
  uint32_t kind;
  // The host's number for it, which is not zero.
  uint64_t id;
  // Where it will be at the end of the step.
  DsBodyState state;
  // Its triangles, for every kind but `DS_BASE_TERRAIN`.
  const DsDeck *deck;
  // Its heights, for `DS_BASE_TERRAIN`.
  const DsTerrain *terrain;
  // The present settings of its first stations, which a character takes over. Any later station's setting is zero.
  const DsVec2 *settings;
  // The number of `settings`.
  size_t setting_count;
  // The ship whose flood water a character inside this base meets. If it is null, the hull is dry.
  const DsShip *ship;
} DsBase;

// The world around a character.
typedef struct {
  // Set this to the `sizeof` of the struct.
  uint32_t size;
  // The bases, including at least those within a few metres. A base that is left out counts as removed.
  const DsBase *bases;
  // The number of `bases`.
  size_t base_count;
  // The water to swim in, or null if there is none.
  const DsWater *water;
  // The characters who can push this one or hold a station. This one may be among them. None may be stepped by
  // another thread during the call.
  const DsCharacter *const *characters;
  // The number of `characters`.
  size_t character_count;
} DsSurroundings;

// The input for one step. A vector that is too long is shortened, and a NaN counts as no input.
typedef struct {
  // Set this to the `sizeof` of the struct.
  uint32_t size;
  // The `DS_KEY_` constants that are held, or-ed together.
  uint32_t keys;
  // Which way to go in the world, of length up to 1.
  DsVec2 movement;
  // Which way to face in the world. If this is zero, the character turns toward its movement.
  DsVec2 facing;
  // How to move the setting of the station that it is working, each part from -1 to 1.
  DsVec2 work;
} DsCommand;

// A character's state, for drawing, animation and gameplay.
typedef struct {
  // Set this to the `sizeof` of the struct.
  uint32_t size;
  // A `DS_MOTION_` constant.
  uint32_t motion;
  // The index of the ladder or the station that it is using, if there is one.
  uint32_t handhold;
  // Whether it has input, and is making over 3 cm/s.
  uint32_t should_move;
  // The id of the base that it moves with, or zero. The host applies its weight to that body.
  uint64_t base;
  // The pose of its feet in the world. It looks along the pose's +X.
  DsBodyState pose;
  // The position of its feet in its base's frame.
  DsVec3 position_on_base_m;
  // Its velocity relative to its base, as forward, up and right.
  DsVec3 own_velocity_m_s;
  // How far it leans forward (x) and to its right (z).
  DsVec2 lean_rad;
  // The setting of the station that it is working.
  DsVec2 setting;
  // How fast it landed in the latest step, or zero.
  double landing_m_s;
} DsCharacterInfo;

// A place where one character at a time works something.
typedef struct {
  // A `DS_STATION_` constant.
  uint32_t kind;
  // Where its user's feet go.
  DsVec3 position_m;
  // Which way its user faces, clockwise from the bow.
  double facing_rad;
} DsStation;

// The grid on which a map's nodes lie. They are stored row by row from the north-west corner. A row runs along +Z, and
// a column along -X.
typedef struct {
  // The rectangle's middle.
  DsVec2 middle_m;
  // The rectangle's sides, from corner node to corner node.
  DsVec2 size_m;
  // The number of nodes in a row, from 2 to 4,097.
  uint32_t columns;
  // The number of nodes in a column, from 2 to 4,097.
  uint32_t rows;
} DsChart;

// What one fitting is doing.
typedef struct {
  // Set this to the `sizeof` of the struct.
  uint32_t size;
  // One of the `DS_FITTING_` constants.
  uint32_t kind;
  // Its position from the centre of mass, along the hull's axes.
  DsVec3 position_m;
  // A propeller's fraction of its revolutions, a sail's of its canvas or a tank's of its water; a cargo's mass; or a
  // winch's ordered length.
  double amount;
  // How far it is turned, or a sail's angle from the centreline.
  double angle_rad;
  // Its name, in UTF-8 and ending in a zero.
  char name[56];
} DsFitting;

// What an autopilot holds.
typedef struct {
  // Set this to the `sizeof` of the struct.
  uint32_t size;
  // The sum of the `DS_HOLD_` constants for whichever of the next three it holds.
  uint32_t holds;
  // The bearing to hold while there is no waypoint to steer for.
  double heading_rad;
  // The speed through the water.
  double speed_m_s;
  // The depth of the centre of mass.
  double depth_m;
  // Whether it starts again from the first waypoint after the last.
  uint32_t looped;
} DsAutopilot;

// A point that the water pushes on. It stands for a box of volume around it, its cell.
typedef struct {
  // Set this to the `sizeof` of the struct.
  uint32_t size;
  // The middle of its cell, relative to the centre of mass.
  DsVec3 position_m;
  // The sides of its cell.
  DsVec3 size_m;
  // The volume that it displaces when it is covered. Zero means the whole cell.
  double volume_m3;
  // Its damping, as a share of critical damping in heave, up to 10. Most bodies want about 0.3.
  double damping;
} DsProbe;

// What a host needs to give a floater a body.
typedef struct {
  // Set this to the `sizeof` of the struct.
  uint32_t size;
  // The mass and inertia that the host's body must have.
  DsMass mass;
  // The height of its centre of mass when it floats upright in still water.
  double resting_height_m;
  // The mean share of its probes' cells that was under water on the last tick.
  double fill;
} DsFloaterInfo;

// How triangles become a hull. A number that is left at zero takes the library's default.
typedef struct {
  // Set this to the `sizeof` of the struct.
  uint32_t size;
  // The most panels that the closed hull may have, from 100 to 2,000.
  uint32_t panels;
  // Whether it floats at `waterline_m`. With neither that nor a mass, 40% of it is under water.
  uint32_t has_waterline;
  // Whether `centre_of_mass_m` is given. If not, it is put where the hull floats level and stable.
  uint32_t has_centre_of_mass;
  // The height of the water's surface, in the triangles' coordinates.
  double waterline_m;
  // The hull's mass. Give either this or a waterline.
  double mass_kg;
  // The centre of mass, in the triangles' coordinates.
  DsVec3 centre_of_mass_m;
  // The radii of gyration about x, y and z.
  DsVec3 gyration_m;
  // The density of the water.
  double density_kg_m3;
  // The gravity of the sea that it will float on.
  double gravity_m_s2;
} DsHullSettings;

// What a host needs to give a hull a body.
typedef struct {
  // Set this to the `sizeof` of the struct.
  uint32_t size;
  // The mass and inertia that the host's body must have.
  DsMass mass;
  // Its length, height and beam.
  DsVec3 size_m;
  // The position of its origin in the model that it was made from, along its own axes.
  DsVec3 centre_in_model_m;
  // The depth of its lowest point when it is at rest.
  double draught_m;
  // Its natural period in heave, or zero if it is unstable in heave.
  double heave_s;
  // Its natural period in pitch, or zero if it is unstable in pitch.
  double pitch_s;
  // Its natural period in roll, or zero if it is unstable in roll.
  double roll_s;
} DsHullInfo;

// Where a cascade lies. With b its bearing, a world (x, z) is at u = (x cos b + z sin b) / length_m and
// v = (z cos b - x sin b) / length_m. Rows run along u.
typedef struct {
  // Set this to the `sizeof` of the struct.
  uint32_t size;
  // The number of texels along each side.
  uint32_t texels;
  // The length of each side.
  double length_m;
  // The bearing of its first axis.
  double bearing_rad;
  // Which of the shelter's four weights scales it.
  uint64_t shelter_weight;
} DsCascade;

// A sea's settings, other than its wave systems.
typedef struct {
  // Set this to the `sizeof` of the struct.
  uint32_t size;
  // Whether `air_m_s` blows on hulls and sails. If not, the wind that raises the waves does.
  uint32_t has_air;
  // The velocity of the air, up to 100 m/s.
  DsVec2 air_m_s;
  // The current, up to 20 m/s. It carries the waves and whatever floats.
  DsVec2 current_m_s;
  // The depth of the water. Zero means deep water.
  double depth_m;
  // The scale of the sideways displacement that sharpens crests, up to 3. It is 1 by default, and a steep sea uses
  // less.
  double chop;
  // Gravity, which is 9.81 by default. The host's physics must use this value too.
  double gravity_m_s2;
  // The density of the water, which is 1,025 by default.
  double density_kg_m3;
  // The time after which the sea repeats. Zero means never.
  double loop_s;
  // The seed of the waves' random phases. Another seed gives another sea with equal statistics.
  uint64_t seed;
  // The height of the water's mean level, as in a lake.
  double level_m;
} DsSeaSettings;

// One wave system: a wind sea or a swell. Give either a wind, or a height and a period, and leave the rest zero.
typedef struct {
  // Set this to the `sizeof` of the struct.
  uint32_t size;
  // A `DS_SPECTRUM_` constant.
  uint32_t spectrum;
  // The significant wave height, up to 100.
  double hs_m;
  // The peak period, from 0.5 to 40.
  double tp_s;
  // The wind speed at a height of 10 m, up to 70.
  double wind_m_s;
  // The length of open water upwind. Zero means no limit.
  double fetch_m;
  // The bearing that it comes from, clockwise from north.
  double from_rad;
  // The peak enhancement factor, from 1 to 20. Zero means 3.3. A swell has about 7.
  double gamma;
  // The s of a cos-2s spreading, up to 1,000. Zero means the spectrum's own spreading. A swell has about 50.
  double spread;
} DsWaves;

// The statistics of the open sea at one time.
typedef struct {
  // Set this to the `sizeof` of the struct.
  uint32_t size;
  // The significant wave height.
  double hs_m;
  // The peak period.
  double tp_s;
  // The speed of the wind that raises the waves.
  double wind_m_s;
  // The chop in use. It is less than the settings' if the sea is so steep that it would fold.
  double chop;
} DsSeaInfo;

// The inputs that drive a ship.
typedef struct {
  // Set this to the `sizeof` of the struct.
  uint32_t size;
  // Whether the anchor is down.
  uint32_t anchor;
  // The throttle, from -1 for full astern to 1 for full ahead.
  double throttle;
  // The helm, from -1 for hard to port to 1 for hard to starboard.
  double helm;
  // The share of its canvas that is set.
  double sail;
  // How hard the pumps are worked, up to 1.
  double pump;
  // The tunnel thrusters, from -1 for pushing to port to 1 for pushing to starboard.
  double thruster;
  // The hydroplanes, from -1 for full rise to 1 for full dive.
  double dive;
  // The ballast pumps, from -1 for emptying the tanks to 1 for filling them.
  double ballast;
} DsControls;

// Arcade tuning: the ways in which a game's ship departs from physics.
typedef struct {
  // Set this to the `sizeof` of the struct.
  uint32_t size;
  // The factor on the waves that the ship feels, up to 2.
  double wave_response;
  // Extra damping of surge, heave and sway, up to 100.
  DsVec3 damping_per_s;
  // Extra damping of roll, yaw and pitch, up to 100.
  DsVec3 angular_damping_per_s;
  // An extra righting arm, up to 10. At 1 it rights any hull.
  double self_righting;
  // A heel that it never passes, or zero.
  double heel_limit_rad;
  // The factor on the flow through its holes, up to 1,000.
  double flood_rate;
  // Its speed at full throttle or under full sail. Zero leaves that to physics.
  double top_speed_m_s;
  // Its rate of turn with the helm hard over. Zero leaves that to physics.
  double turn_rate_rad_s;
} DsHandling;

// A ship's condition after its last tick.
typedef struct {
  // Set this to the `sizeof` of the struct.
  uint32_t size;
  // The number of open holes.
  uint32_t holes;
  // The volume of the hull that is under water.
  double displacement_m3;
  // The volume of water inside the hull.
  double flood_m3;
  // The most water that the hull can hold.
  double capacity_m3;
  // The impulse of the hardest slam, or zero. It is a cue for spray and sound.
  double slam_impulse_n_s;
  // The position of that slam in the world.
  DsVec3 slam_position_m;
} DsShipInfo;

// Something that is making a wake, at one moment.
typedef struct {
  // Set this to the `sizeof` of the struct.
  uint32_t size;
  // Its middle.
  DsVec2 position_m;
  // Its velocity over the ground, up to 320 m/s.
  DsVec2 velocity_m_s;
  // Its length, from 0.2 to 800 m. Keep it the same from tick to tick.
  double length_m;
  // Its beam, likewise.
  double beam_m;
  // The volume of water whose weight it presses with.
  double volume_m3;
} DsWakeSource;

// The surf's own part of the water at one position. It is all zero where there is no surf.
typedef struct {
  // What the surf adds to the height of the still water and of the cascades.
  double height_m;
  // How much this place is on the crest of a broken wave, from 0 to 1.
  double breaking;
} DsSurfSample;

// The surface above or below one position.
typedef struct {
  // The height of the surface, which includes the still water's level.
  double height_m;
  // The unit normal, which points out of the water.
  DsVec3 normal;
  // The velocity of the water at the surface, current included.
  DsVec3 velocity_m_s;
} DsWaterSample;

// The water at one point.
typedef struct {
  // The depth under the surface, which is negative in the air.
  double depth_m;
  // The pressure above that of the air.
  double pressure_pa;
  // The velocity of the water, current included.
  DsVec3 velocity_m_s;
  // The acceleration of the water that is passing the point.
  DsVec3 acceleration_m_s2;
} DsFlow;

// A ray, which may have a limited length.
typedef struct {
  // Where it starts.
  DsVec3 origin_m;
  // Its direction, of any length but zero.
  DsVec3 direction;
  // How far it reaches, which may be infinite.
  double length_m;
} DsRay;

// Where a ray first crosses the surface, from above or below.
typedef struct {
  // The distance from the ray's origin, or -1 if the ray does not cross the surface.
  double distance_m;
  // The crossing's position in the world.
  DsVec3 position_m;
  // The water there.
  DsWaterSample water;
} DsRayHit;

#ifdef __cplusplus
extern "C" {
#endif // __cplusplus

// Gives the axes that a `DS_AXES_` constant names.
DsStatus ds_axes_of(uint32_t engine, DsAxes *axes);

// Converts a position, a velocity or a force in place, from the host's axes to ours.
DsStatus ds_axes_vector_from_host(const DsAxes *axes, DsVec3 *vector);

// Converts a position, a velocity or a force in place, from our axes to the host's.
DsStatus ds_axes_vector_to_host(const DsAxes *axes, DsVec3 *vector);

// Converts a body's state in place, from the host's axes to ours.
DsStatus ds_axes_state_from_host(const DsAxes *axes, DsBodyState *state);

// Converts a body's state in place, from our axes to the host's.
DsStatus ds_axes_state_to_host(const DsAxes *axes, DsBodyState *state);

// Converts a force and a torque in place, for the host to apply.
DsStatus ds_axes_wrench_to_host(const DsAxes *axes, DsWrench *wrench);

// Converts a mass and an inertia in place, for the host's body to have.
DsStatus ds_axes_mass_to_host(const DsAxes *axes, DsMass *mass);

// Fills in the defaults, which suit a person.
DsStatus ds_character_settings_default(DsCharacterSettings *settings);

// Makes a character with its feet at a point of a base, or of the world if `base` is zero.
DsStatus ds_character_new(const DsCharacterSettings *settings,
                          const DsSurroundings *surroundings,
                          uint64_t base,
                          DsVec3 position_m,
                          DsCharacter **character);

// Frees a character.
void ds_character_free(DsCharacter *character);

// Moves a character on by 0.0001 to 0.1 s, after the host has moved the bases and set the water's time. The same
// character, command and surroundings always give the same result.
DsStatus ds_character_step(DsCharacter *character,
                           const DsCommand *command,
                           const DsSurroundings *surroundings,
                           double seconds);

// Copies one character over another, to save its state or to restore it before replaying inputs.
DsStatus ds_character_copy(DsCharacter *to, const DsCharacter *from);

// Throws a character into the air. The velocity is up to 1,000 m/s, relative to its base and along its base's axes.
DsStatus ds_character_launch(DsCharacter *character, DsVec3 velocity_m_s);

// Describes a character.
DsStatus ds_character_info(const DsCharacter *character, DsCharacterInfo *info);

// Makes a deck from `count` corners, three to a triangle, wound anticlockwise as seen from outside. The corners are
// relative to the body's centre of mass, or in the world for ground.
DsStatus ds_deck_new(const DsVec3 *corners_m, size_t count, DsDeck **deck);

// Gives a hull's deck. A hull from a ship file has that file's deck, ladders and stations. Any other has the triangles
// that it was prepared from, or failing those its panels.
DsStatus ds_deck_from_hull(const DsHull *hull, DsDeck **deck);

// Frees a deck.
void ds_deck_free(DsDeck *deck);

// Adds a ladder, from its lowest rung to its highest and over to where a climber steps off. A deck can have 255.
DsStatus ds_deck_add_ladder(DsDeck *deck, DsVec3 foot_m, DsVec3 head_m, DsVec3 landing_m);

// Adds a station. They are numbered from zero, and a deck can have 255.
DsStatus ds_deck_add_station(DsDeck *deck, DsStation station);

// Gives the number of a deck's stations.
DsStatus ds_deck_station_count(const DsDeck *deck, uint32_t *count);

// Gives one of a deck's stations.
DsStatus ds_deck_station(const DsDeck *deck, uint32_t index, DsStation *station);

// Makes ground from the height above still water at each of a chart's `count` nodes.
DsStatus ds_terrain_new(const DsChart *chart, const float *heights_m, size_t count, DsTerrain **terrain);

// Frees ground.
void ds_terrain_free(DsTerrain *terrain);

// Gives one of the `DS_ORDER_` orders to the fittings with this name. It holds until the next one, or until the
// control that works that fitting is changed.
DsStatus ds_ship_order(DsShip *ship, const char *name, uint32_t order, double value);

// Moves the cargo with this name to a position from the light ship's centre of mass.
DsStatus ds_ship_move_cargo(DsShip *ship, const char *name, DsVec3 position_m);

// Gives what a fitting is doing. They are numbered from zero, and an index past the last is out of range.
DsStatus ds_ship_fitting(const DsShip *ship, uint32_t index, DsFitting *fitting);

// Works the winch at `cleat_m` for one step, and changes `length_m` to the line's new length. The host keeps the line,
// and gives its tension. A point with no winch leaves the length as it is.
DsStatus ds_ship_wind(const DsShip *ship, DsVec3 cleat_m, double tension_n, double seconds, double *length_m);

// Engages an autopilot, which steers for `count` waypoints in turn if there are any. A null `autopilot` lets it go.
DsStatus ds_ship_set_autopilot(DsShip *ship, const DsAutopilot *autopilot, const DsVec2 *waypoints_m, size_t count);

// Makes a body with 1 to 1,024 probes placed by hand.
DsStatus ds_floater_new(DsMass mass, const DsProbe *probes, size_t count, DsFloater **floater);

// Makes a uniform box of this length, height and beam, on eight probes.
DsStatus ds_floater_from_box(DsVec3 size_m, double mass_kg, DsFloater **floater);

// Makes a floater with a hull's mass, volume, waterplane and stability.
DsStatus ds_floater_from_hull(const DsHull *hull, DsFloater **floater);

// Frees a floater.
void ds_floater_free(DsFloater *floater);

// Describes a floater.
DsStatus ds_floater_info(const DsFloater *floater, const DsWater *water, DsFloaterInfo *info);

// Gives the force and the torque on a floater for one step. The arguments are those of `ds_ship_wrench`.
DsStatus ds_floater_wrench(DsFloater *floater,
                           const DsWater *water,
                           const DsBodyState *state,
                           double seconds,
                           uint32_t substeps,
                           DsWrench *wrench);

// Makes a floater forget its last tick. Call this after teleporting the body or setting its velocity.
DsStatus ds_floater_reset(DsFloater *floater);

// Reads a prepared hull, as `deepswell hull --save` or `ds_hull_to_bytes` wrote it, in a few milliseconds.
DsStatus ds_hull_from_bytes(const uint8_t *bytes, size_t count, DsHull **hull);

// Prepares a hull from `count` corners, three to a triangle, which need not be watertight. It takes about a second.
DsStatus ds_hull_from_triangles(const DsVec3 *corners_m, size_t count, const DsHullSettings *settings, DsHull **hull);

// Reads a ship file, with its propellers, rudders, sails, compartments and deck; or a prepared `.hull` file. The path
// is in UTF-8.
DsStatus ds_hull_load(const char *path, DsHull **hull);

// Makes the built-in sailing ship. The first call takes about a second.
DsStatus ds_hull_brig(DsHull **hull);

// Makes a built-in ship by its name: "brig", "speedboat", "tug" or "sloop". The first call for each takes about a second.
DsStatus ds_hull_built_in(const char *name,
                          DsHull **hull);

// Frees a hull.
void ds_hull_free(DsHull *hull);

// Writes a hull, without its fittings, as bytes for `ds_hull_from_bytes`, and gives their number. With a capacity of
// zero, it only gives the number.
DsStatus ds_hull_to_bytes(const DsHull *hull, uint8_t *bytes, size_t capacity, size_t *count);

// Describes a hull.
DsStatus ds_hull_info(const DsHull *hull, DsHullInfo *info);

// Gives a spawn pose: the state in which a hull floats at rest at a position, with its bow on a bearing.
DsStatus ds_hull_berth(const DsHull *hull,
                       const DsWater *water,
                       DsVec2 position_m,
                       double heading_rad,
                       DsBodyState *state);

// Makes maps of 128, 256, 512 or 1,024 texels a side. With zero, each gets what bilinear sampling needs to be within
// 7 mm RMS. They are all zero until a time is set.
DsStatus ds_maps_new(const DsSea *sea, uint32_t texels, DsMaps **maps);

// Frees maps.
void ds_maps_free(DsMaps *maps);

// Gives the number of cascades, which is at most 8.
DsStatus ds_maps_count(const DsMaps *maps, uint32_t *count);

// Describes one cascade.
DsStatus ds_maps_cascade(const DsMaps *maps, uint32_t cascade, DsCascade *info);

// Computes every map at a time. Foam depends on the past, so the first call, and one after a jump in time, takes a
// second or so.
DsStatus ds_maps_set_time(DsMaps *maps, double time_s);

// Copies the map that a `DS_MAP_` constant names as RGBA floats: x, y, z and 1. `count` is 4 * texels * texels.
DsStatus ds_maps_copy(const DsMaps *maps, uint32_t cascade, uint32_t map, float *rgba, size_t count);

// Fills in the defaults: deep salt water.
DsStatus ds_sea_settings_default(DsSeaSettings *settings);

// Makes a sea of 1 to 17 wave systems: the wind sea, and then any swells. It takes some milliseconds.
DsStatus ds_sea_new(const DsSeaSettings *settings, const DsWaves *waves, size_t count, DsSea **sea);

// Frees a sea.
void ds_sea_free(DsSea *sea);

// Gives the statistics of a sea at a time.
DsStatus ds_sea_info(const DsSea *sea, double time_s, DsSeaInfo *info);

// Schedules a smooth change to another sea's waves, air and shelter. A sea holds 32, and 3 may be under way at once.
// A `DsWater` or `DsMaps` made before any of these calls keeps the sea as it was.
DsStatus ds_sea_add_change(DsSea *sea, double start_s, double duration_s, const DsSea *to);

// Makes room for more changes by dropping those that are over by a time. The waves after that time do not change.
DsStatus ds_sea_forget_before(DsSea *sea, double time_s);

// Adds a constituent of the tide, which raises the water by amplitude * cos(2 pi (t - high water) / period). A sea
// holds 8, whose amplitudes add up to at most 10 m.
DsStatus ds_sea_add_tide(DsSea *sea, double amplitude_m, double period_s, double high_water_s);

// Adds a current that varies with place, from its velocity at each of a chart's `count` nodes. If `is_tidal` is not
// zero, the map is the strongest flood, and the current turns with the sea's tide.
DsStatus ds_sea_set_flow_map(DsSea *sea,
                             const DsChart *chart,
                             const DsVec2 *velocities_m_s,
                             size_t count,
                             uint32_t is_tidal);

// Bakes what a sea with a coast needs from one time to another, which takes up to some seconds for each weather and
// each level of the tide. Otherwise each bake is made when it is first needed. Any thread may call this, while others
// use a `DsWater` of the same sea.
DsStatus ds_sea_bake_ahead(const DsSea *sea, double from_s, double to_s);

// Lowers the waves by a painted map. Each node has four weights from 0 to 1: for waves over 28 m, over 5 m and over
// 0.8 m long, and for ripples. `count` is the number of floats.
DsStatus ds_sea_set_shelter(DsSea *sea, const DsChart *chart, const float *weights, size_t count);

// Gives the sea some ground as its coast. The waves are then calm behind it, and shoal, turn and break in its shallows.
// A painted shelter is kept, and so is a coast that the sea already has.
DsStatus ds_sea_shelter_by(DsSea *sea, const DsTerrain *terrain);

// Gives the shelter's four weights at each of `count` positions, for the host's shader. `weights` holds 4 * `count`.
DsStatus ds_sea_shelter(const DsSea *sea, double time_s, const DsVec2 *positions_m, size_t count, float *weights);

// Makes a dry ship, with its engines stopped and its sails furled.
DsStatus ds_ship_new(const DsHull *hull, DsShip **ship);

// Frees a ship.
void ds_ship_free(DsShip *ship);

// Gives the force and the torque to apply during the step that begins at the water's time. Call it once a tick.
// `seconds` is the length of the step, from 0.00001 to 1. `substeps` is the number of steps into which the host's
// integrator divides it, which is 1 in Bullet and PhysX.
DsStatus ds_ship_wrench(DsShip *ship,
                        const DsWater *water,
                        const DsBodyState *state,
                        double seconds,
                        uint32_t substeps,
                        DsWrench *wrench);

// Does what `ds_ship_wrench` does, over ground that the anchor can land on. `ground_height_m` is the height of the
// ground under the anchor, which hangs below the bow until it has landed.
DsStatus ds_ship_wrench_over_ground(DsShip *ship,
                                    const DsWater *water,
                                    const DsBodyState *state,
                                    double seconds,
                                    uint32_t substeps,
                                    double ground_height_m,
                                    DsWrench *wrench);

// Makes a ship forget its last tick. Call this after teleporting the body or setting its velocity.
DsStatus ds_ship_reset(DsShip *ship);

// Sets a ship's controls, which hold until they are set again.
DsStatus ds_ship_set_controls(DsShip *ship, const DsControls *controls);

// Gives a ship's controls, as they were last set by the host or by its autopilot.
DsStatus ds_ship_controls(const DsShip *ship, DsControls *controls);

// Gives a ship's handling, which the host can change and pass to `ds_ship_set_handling`.
DsStatus ds_ship_handling(const DsShip *ship, DsHandling *handling);

// Changes a ship's handling. It may be called at any time.
DsStatus ds_ship_set_handling(DsShip *ship, const DsHandling *handling);

// Opens a hole at a point of the hull, and gives a number for it that is never reused. A ship can have 256.
DsStatus ds_ship_add_hole(DsShip *ship, DsVec3 position_m, double area_m2, uint64_t *hole);

// Covers some of a hole's area. A hole that is wholly covered is removed.
DsStatus ds_ship_patch(DsShip *ship, uint64_t hole, double area_m2);

// Gives a ship's condition after its last tick.
DsStatus ds_ship_info(const DsShip *ship, DsShipInfo *info);

// Gives the `DS_VERSION` that the library was built with.
uint32_t ds_version(void);

// Says why this thread's last failed call failed, in UTF-8. The pointer is never null, and is valid until the thread's
// next failure.
const char *ds_last_error(void);

// Leaves a ship's wake on the water. Call it after each `ds_ship_wrench`, with the same state, and with an id that no
// other wake has. The ship feels that wake only after turning back into it.
DsStatus ds_ship_leave_wake(DsShip *ship, DsWater *water, uint64_t id, const DsBodyState *state);

// Tells the water where something else that makes a wake is now. Call it on every tick, with the same id.
DsStatus ds_water_record_wake(DsWater *water, uint64_t id, const DsWakeSource *source);

// Adds a ring of waves, from a downward impulse on a Gaussian patch with the standard deviation `sigma_m`. For a body
// that falls in, give its momentum and about its radius.
DsStatus ds_water_add_ring(DsWater *water, DsVec2 position_m, double time_s, double impulse_n_s, double sigma_m);

// Replaces a water's wakes and rings with those of another, such as the one for the weather before.
DsStatus ds_water_copy_wakes(DsWater *water, const DsWater *from);

// Makes the surface of a sea at time zero.
DsStatus ds_water_new(const DsSea *sea, DsWater **water);

// Frees a surface.
void ds_water_free(DsWater *water);

// Moves to another time, earlier or later. Call it once a tick, before any forces.
DsStatus ds_water_set_time(DsWater *water, double time_s);

// Gives the height of the still water, which is the mean level plus the tide.
DsStatus ds_water_level(const DsWater *water, double *level_m);

// Gives the surf alone at each of `count` positions. The other queries include it already. A host that draws `DsMaps`
// adds this height, at the displaced position, and the level.
DsStatus ds_water_surf(const DsWater *water, const DsVec2 *positions_m, size_t count, DsSurfSample *samples);

// Gives the velocity of the air over the sea.
DsStatus ds_water_air(const DsWater *water, DsVec3 *air_m_s);

// Gives the height of the surface at each of `count` positions.
DsStatus ds_water_heights(const DsWater *water, const DsVec2 *positions_m, size_t count, double *heights_m);

// Gives height, normal and velocity at each of `count` positions.
DsStatus ds_water_samples(const DsWater *water, const DsVec2 *positions_m, size_t count, DsWaterSample *samples);

// Gives pressure, velocity and acceleration at each of `count` points.
DsStatus ds_water_flows(const DsWater *water, const DsVec3 *points_m, size_t count, DsFlow *flows);

// Gives where each of `count` rays meets the surface.
DsStatus ds_water_rays(const DsWater *water, const DsRay *rays, size_t count, DsRayHit *hits);

#ifdef __cplusplus
}  // extern "C"
#endif  // __cplusplus

#endif  /* DEEPSWELL_H */
