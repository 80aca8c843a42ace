// deepswell: one sea for the picture, the physics and the server. docs/c.md is the guide.
// cbindgen writes this file from capi/src.
//
// Units are SI and angles are in radians. Axes are right-handed: +X is north, +Y up and +Z east, and still water is at
// y = 0. A body's bow is +X and its starboard +Z. ds_axes_* convert to and from an engine's own.
//
// Errors. A call that can fail gives a DsStatus, and unless that is DS_OK it has changed nothing. ds_last_error() then
// names the cause and the remedy. No pointer may be null unless that is said, or it is to an array of no items.
//
// Structs. One that begins with `size` may grow in a later version: set that to its sizeof before any call, also where
// the library fills it in. The other structs never change.
//
// Handles. Each has its own _free, which accepts null. None points into another, so they can be freed in any order.
// Arrays and strings are copied, and an output must not overlap an input.
//
// Threads. Any number of threads may pass a handle as const at once. A call that takes it as non-const needs it to
// itself. Handles can move between threads, and the library starts none.

#ifndef DEEPSWELL_H
#define DEEPSWELL_H

#include <stddef.h>
#include <stdint.h>

// +X north, +Z up and +Y east, in centimetres.
#define DS_AXES_UNREAL 0

// +Z north, +Y up and +X east, in metres.
#define DS_AXES_UNITY 1

// -Z north, +Y up and +X east, in metres.
#define DS_AXES_GODOT 2

// +X north, +Z up and -Y east, in metres.
#define DS_AXES_Z_UP 3

// On a floor with its footing, whether or not it moves.
#define DS_MOTION_WALKING 0

// On a base that has tilted too far.
#define DS_MOTION_SLIDING 1

// In the air, on the way up or down.
#define DS_MOTION_FALLING 2

// Afloat.
#define DS_MOTION_SWIMMING 3

// On a ladder.
#define DS_MOTION_CLIMBING 4

// At a station.
#define DS_MOTION_WORKING 5

// Runs, or in the water dives.
#define DS_KEY_RUN 1

// Jumps, or lets go.
#define DS_KEY_JUMP 2

// Takes or leaves a station or a ladder.
#define DS_KEY_INTERACT 4

// x is the helm and z the throttle, each from -1 to 1.
#define DS_STATION_HELM 0

// z is the share of the canvas that is set.
#define DS_STATION_SAILS 1

// z is how far the cable is hauled in.
#define DS_STATION_ANCHOR 2

// z is how hard the pumps are worked.
#define DS_STATION_PUMP 3

// x is its traverse and z its elevation, each from -1 to 1.
#define DS_STATION_CANNON 4

// A game's own, with x and z each from -1 to 1.
#define DS_STATION_CUSTOM 5

// How far the water has moved (m). The cascades' add up, each times its shelter weight.
#define DS_MAP_DISPLACEMENT 0

// Unit normals, of one cascade alone. Their slopes, -x/y and -z/y, add up.
#define DS_MAP_NORMAL 1

// The share of the water that foam covers, how hard it is breaking, and its Jacobian.
#define DS_MAP_FOAM 2

// Of this header. A library of this version or a later one serves it.
#define DS_VERSION 1

// A body with one way up. It needs `deck` and `state`.
#define DS_BASE_SHIP 0

// A body that can be stood on whichever side is up, such as a crate. It needs `deck` and `state`.
#define DS_BASE_LOOSE 1

// Triangles that are fixed in the world. It needs `deck`.
#define DS_BASE_GROUND 2

// A heightfield. It needs `terrain`.
#define DS_BASE_TERRAIN 3

// A growing sea, with a sharp peak.
#define DS_SPECTRUM_JONSWAP 0

// A fully developed sea.
#define DS_SPECTRUM_PIERSON_MOSKOWITZ 1

// JONSWAP in water of finite depth.
#define DS_SPECTRUM_TMA 2

// The graphics classic.
#define DS_SPECTRUM_PHILLIPS 3

// One long-crested wave, `hs_m` from trough to crest.
#define DS_SPECTRUM_REGULAR 4

// How a call went. Later versions may add kinds of failure.
enum DsStatus
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : int32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  // It was done.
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
  // A fault in the library. Free the handles that the call was changing.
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

// One hull afloat, with its orders, its flood water, and what it must remember between ticks.
typedef struct DsShip DsShip;

// Ground as a grid of heights.
typedef struct DsTerrain DsTerrain;

// A sea's surface at one time, ready for fast queries. A position that is NaN finds still water.
typedef struct DsWater DsWater;

// A place or a way in space.
typedef struct {
  // North, or forward.
  double x;
  // Up.
  double y;
  // East, or to starboard.
  double z;
} DsVec3;

// A host's own unit vectors, of either hand, and its unit. A body's bow is the host's north.
typedef struct {
  // Or forward.
  DsVec3 north;
  // Against gravity.
  DsVec3 up;
  // Or right.
  DsVec3 east;
  // 0.01 for centimetres. Give 1 to convert directions and normals.
  double metres_per_unit;
} DsAxes;

// A rotation, of length 1.
typedef struct {
  // The axis, times the sine of half the angle.
  DsVec3 axis;
  // The cosine of half the angle.
  double w;
} DsQuat;

// Where a rigid body is and how it moves, in the world.
typedef struct {
  // Of the centre of mass.
  DsVec3 position_m;
  // Turns the body's axes into the world's.
  DsQuat world_from_body;
  // Of the centre of mass.
  DsVec3 velocity_m_s;
  // About world axes.
  DsVec3 angular_velocity_rad_s;
} DsBodyState;

// What to apply to a body, in world axes.
typedef struct {
  // Through the centre of mass. It leaves out the body's weight, which the host's gravity supplies.
  DsVec3 force_n;
  // About the centre of mass.
  DsVec3 torque_n_m;
} DsWrench;

// How hard a body is to move and to turn. The host's body must have the same.
typedef struct {
  // From 1 g up.
  double mass_kg;
  // About the body's x, y and z axes, through its centre of mass.
  DsVec3 inertia_kg_m2;
} DsMass;

// A character's build, and how it moves.
typedef struct {
  // Its sizeof.
  uint32_t size;
  // Of its capsule.
  double radius_m;
  // At least the step height and two radii.
  double height_m;
  // Up to 50, as every speed is.
  double walk_m_s;
  // With `DS_KEY_RUN`.
  double run_m_s;
  // Through the water.
  double swim_m_s;
  // On a ladder.
  double climb_m_s;
  // With input.
  double acceleration_m_s2;
  // With none.
  double braking_m_s2;
  // The share of its acceleration that it has in the air.
  double air_control;
  // With the key held.
  double jump_height_m;
  // The share of that if the key is let go at once.
  double short_jump;
  // Multiplies gravity in the air.
  double gravity_scale;
  // Toward its movement.
  double turn_rad_s;
  // The highest ledge that it walks onto.
  double step_height_m;
  // The steepest floor, in its base's frame.
  double steepest_rad;
  // The tilt of its base beyond which it slides.
  double footing_rad;
  // How far away it takes hold of a station or a ladder.
  double reach_m;
  // How fast another character pushes it aside.
  double shove_m_s;
} DsCharacterSettings;

// A place or a way on the level, unless something else is said.
typedef struct {
  // North.
  double x;
  // East.
  double z;
} DsVec2;

// Something solid that a character can stand on.
typedef struct {
  // Its sizeof.
  uint32_t size;
  // A `DS_BASE_` constant.
  uint32_t kind;
  // The host's number for it, which is not zero.
  uint64_t id;
  // Where it will be at the end of the step.
  DsBodyState state;
  // Its triangles.
  const DsDeck *deck;
  // Or its heights.
  const DsTerrain *terrain;
  // The present settings of its first stations, which a character takes over. The others' are zero.
  const DsVec2 *settings;
  // How many are given.
  size_t setting_count;
  // The ship whose flood water a character inside it meets. With null, its hull is dry.
  const DsShip *ship;
} DsBase;

// What is around a character.
typedef struct {
  // Its sizeof.
  uint32_t size;
  // At least those within a few metres. One that is left out is gone.
  const DsBase *bases;
  // How many.
  size_t base_count;
  // Null if there is none to swim in.
  const DsWater *water;
  // Those who can push it or hold a station. It may be among them. None may be stepped by another thread meanwhile.
  const DsCharacter *const *characters;
  // How many.
  size_t character_count;
} DsSurroundings;

// One step's input. What is too long is shortened, and what is NaN counts as none.
typedef struct {
  // Its sizeof.
  uint32_t size;
  // The `DS_KEY_` constants that are held, or-ed together.
  uint32_t keys;
  // Which way to go in the world, of length up to 1.
  DsVec2 movement;
  // Which way to face in the world. With zero, it turns toward its movement.
  DsVec2 facing;
  // Moves a station's setting, each from -1 to 1.
  DsVec2 work;
} DsCommand;

// A character, for drawing, animation and gameplay.
typedef struct {
  // Its sizeof.
  uint32_t size;
  // A `DS_MOTION_` constant.
  uint32_t motion;
  // Which ladder or station it has, if it has one.
  uint32_t handhold;
  // Whether it has input, and is making over 3 cm/s.
  uint32_t should_move;
  // The id of the base that it lives on, or zero. The host puts its weight there.
  uint64_t base;
  // Its feet in the world, turned so that it looks along +X.
  DsBodyState pose;
  // Its feet on its base.
  DsVec3 position_on_base_m;
  // Relative to its base: forward, up and right.
  DsVec3 own_velocity_m_s;
  // How far it leans forward (x) and to its right (z).
  DsVec2 lean_rad;
  // That of the station which it is working.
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

// Where the nodes of a map lie. They run row by row from the north-west corner: a row along +Z, a column along -X.
typedef struct {
  // The rectangle's middle.
  DsVec2 middle_m;
  // Its sides, from corner node to corner node.
  DsVec2 size_m;
  // From 2 to 4,097.
  uint32_t columns;
  // The same.
  uint32_t rows;
} DsChart;

// A point that the water pushes on. It stands for a box of volume around it, its cell.
typedef struct {
  // Its sizeof.
  uint32_t size;
  // The middle of its cell, from the centre of mass.
  DsVec3 position_m;
  // The sides of its cell.
  DsVec3 size_m;
  // What it displaces when covered. Zero is the whole cell.
  double volume_m3;
  // As a share of critical damping in heave, up to 10. Most bodies want about 0.3.
  double damping;
} DsProbe;

// What a host needs to give a floater a body.
typedef struct {
  // Its sizeof.
  uint32_t size;
  // For the host's body.
  DsMass mass;
  // Of its centre of mass, when it floats upright in this water gone still.
  double resting_height_m;
  // The mean share of its probes' cells that was under water on the last tick.
  double fill;
} DsFloaterInfo;

// How triangles become a hull. Zero leaves a number to the library.
typedef struct {
  // Its sizeof.
  uint32_t size;
  // The most that the closed hull may have, from 100 to 2,000.
  uint32_t panels;
  // Whether it floats at `waterline_m`. With neither that nor a mass, 40% of it is under water.
  uint32_t has_waterline;
  // Whether `centre_of_mass_m` is given. If not, it is put where the hull floats level and stable.
  uint32_t has_centre_of_mass;
  // The triangles' y at the surface.
  double waterline_m;
  // In place of a waterline.
  double mass_kg;
  // Among the triangles.
  DsVec3 centre_of_mass_m;
  // The radii of gyration about x, y and z.
  DsVec3 gyration_m;
  // Of the water.
  double density_kg_m3;
  // Of the sea that it will float on.
  double gravity_m_s2;
} DsHullSettings;

// What a host needs to give a hull a body.
typedef struct {
  // Its sizeof.
  uint32_t size;
  // For the host's body.
  DsMass mass;
  // Length, height and beam.
  DsVec3 size_m;
  // Where its origin is among the triangles that it was made from, along its own axes.
  DsVec3 centre_in_model_m;
  // From the surface down to its lowest point, at rest.
  double draught_m;
  // Its natural period in heave, or zero if it is unstable in that.
  double heave_s;
  // The same in pitch.
  double pitch_s;
  // The same in roll.
  double roll_s;
} DsHullInfo;

// Where a cascade lies. With b its bearing, a world (x, z) is at u = (x cos b + z sin b) / length_m and
// v = (z cos b - x sin b) / length_m. Rows run along u.
typedef struct {
  // Its sizeof.
  uint32_t size;
  // Along each side.
  uint32_t texels;
  // Its side.
  double length_m;
  // Of its first axis.
  double bearing_rad;
  // Which of the shelter's four weights scales it.
  uint64_t shelter_weight;
} DsCascade;

// All about a sea but its waves.
typedef struct {
  // Its sizeof.
  uint32_t size;
  // Whether `air_m_s` blows on hulls and sails. If not, the wind that raises the waves does.
  uint32_t has_air;
  // Up to 100 m/s.
  DsVec2 air_m_s;
  // Up to 20 m/s. It carries the waves and what floats.
  DsVec2 current_m_s;
  // Zero is deep.
  double depth_m;
  // Sideways displacement, which sharpens crests: up to 3, and 1 by default. A steep sea uses less.
  double chop;
  // 9.81 by default. The host's must be the same.
  double gravity_m_s2;
  // 1,025 by default.
  double density_kg_m3;
  // A time after which the sea repeats. Zero is never.
  double loop_s;
  // Another seed is another sea with the same statistics.
  uint64_t seed;
} DsSeaSettings;

// One wave system: a wind sea or a swell. Give either a wind, or a height and a period, and leave the rest zero.
typedef struct {
  // Its sizeof.
  uint32_t size;
  // A `DS_SPECTRUM_` constant.
  uint32_t spectrum;
  // Significant height, up to 100.
  double hs_m;
  // Peak period, from 0.5 to 40.
  double tp_s;
  // The wind 10 m up, up to 70.
  double wind_m_s;
  // Open water upwind. Zero is no limit.
  double fetch_m;
  // The bearing that it comes from, clockwise from north.
  double from_rad;
  // Peak enhancement, from 1 to 20. Zero is 3.3. A swell has about 7.
  double gamma;
  // The s of a cos-2s spreading, up to 1,000. Zero is the spectrum's own spreading. A swell has about 50.
  double spread;
} DsWaves;

// The open sea at one time.
typedef struct {
  // Its sizeof.
  uint32_t size;
  // Significant height.
  double hs_m;
  // Peak period.
  double tp_s;
  // The wind that raises the waves.
  double wind_m_s;
  // The chop in use. It is less than the settings' if the sea is so steep that it would fold.
  double chop;
} DsSeaInfo;

// A ship's orders.
typedef struct {
  // Its sizeof.
  uint32_t size;
  // Whether the anchor is down.
  uint32_t anchor;
  // From -1, full astern, to 1.
  double throttle;
  // From -1, hard to port, to 1.
  double helm;
  // The share of its canvas that is set.
  double sail;
  // How hard the pumps are worked, up to 1.
  double pump;
} DsControls;

// A game's departures from physics.
typedef struct {
  // Its sizeof.
  uint32_t size;
  // Scales the waves that it feels, up to 2.
  double wave_response;
  // Extra damping of surge, heave and sway, up to 100.
  DsVec3 damping_per_s;
  // The same of roll, yaw and pitch.
  DsVec3 angular_damping_per_s;
  // An extra righting arm, up to 10. At 1 it rights any hull.
  double self_righting;
  // A heel that it never passes, or zero.
  double heel_limit_rad;
  // Scales the flow through its holes, up to 1,000.
  double flood_rate;
  // At full throttle or under full sail, or zero to leave it to physics.
  double top_speed_m_s;
  // With the helm hard over, or zero to leave it to physics.
  double turn_rate_rad_s;
} DsHandling;

// What a ship found on its last tick.
typedef struct {
  // Its sizeof.
  uint32_t size;
  // How many are open.
  uint32_t holes;
  // The part of the hull that is under water.
  double displacement_m3;
  // The water inside it.
  double flood_m3;
  // The most that it can hold.
  double capacity_m3;
  // Of its hardest slam, or zero: a cue for spray and sound.
  double slam_impulse_n_s;
  // Where that was, in the world.
  DsVec3 slam_position_m;
} DsShipInfo;

// The surface above or below one position.
typedef struct {
  // Above still water.
  double height_m;
  // A unit vector, out of the water.
  DsVec3 normal;
  // Of the water at the surface, with the current.
  DsVec3 velocity_m_s;
} DsWaterSample;

// The water at one point.
typedef struct {
  // Under the surface. It is negative in the air.
  double depth_m;
  // Above the air's.
  double pressure_pa;
  // With the current.
  DsVec3 velocity_m_s;
  // Of the water that is passing.
  DsVec3 acceleration_m_s2;
} DsFlow;

// A half-line, or a length of one.
typedef struct {
  // Where it starts.
  DsVec3 origin_m;
  // Of any length but zero.
  DsVec3 direction;
  // It may be infinite.
  double length_m;
} DsRay;

// Where a ray first crosses the surface, from above or below.
typedef struct {
  // From the ray's origin, or -1 if it does not cross.
  double distance_m;
  // In the world.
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

// The other way round.
DsStatus ds_axes_vector_to_host(const DsAxes *axes, DsVec3 *vector);

// Converts a body's state in place, from the host's axes to ours.
DsStatus ds_axes_state_from_host(const DsAxes *axes, DsBodyState *state);

// The other way round.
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

// Makes one character the very same as another: to save it, and to restore it before a replay.
DsStatus ds_character_copy(DsCharacter *to, const DsCharacter *from);

// Throws it off its feet, at up to 1,000 m/s along its base's axes and relative to it.
DsStatus ds_character_launch(DsCharacter *character, DsVec3 velocity_m_s);

// Describes a character.
DsStatus ds_character_info(const DsCharacter *character, DsCharacterInfo *info);

// Makes a deck from `count` corners, three to a triangle, from the body's centre of mass or in the world for ground.
// Triangles are anticlockwise from outside.
DsStatus ds_deck_new(const DsVec3 *corners_m, size_t count, DsDeck **deck);

// Gives a ship file's deck with its ladders and stations, or else the triangles that the hull was prepared from, or else
// its panels.
DsStatus ds_deck_from_hull(const DsHull *hull,
                           DsDeck **deck);

// Frees a deck.
void ds_deck_free(DsDeck *deck);

// Adds a ladder, from its lowest rung to its highest and over to where a climber steps off. A deck can have 255.
DsStatus ds_deck_add_ladder(DsDeck *deck, DsVec3 foot_m, DsVec3 head_m, DsVec3 landing_m);

// Adds a station. They are numbered from zero, and a deck can have 255.
DsStatus ds_deck_add_station(DsDeck *deck, DsStation station);

// Gives the number of its stations.
DsStatus ds_deck_station_count(const DsDeck *deck, uint32_t *count);

// Gives one of them.
DsStatus ds_deck_station(const DsDeck *deck, uint32_t index, DsStation *station);

// Makes ground from the height above still water at each of a chart's `count` nodes.
DsStatus ds_terrain_new(const DsChart *chart, const float *heights_m, size_t count, DsTerrain **terrain);

// Frees ground.
void ds_terrain_free(DsTerrain *terrain);

// Makes a body with 1 to 1,024 probes placed by hand.
DsStatus ds_floater_new(DsMass mass, const DsProbe *probes, size_t count, DsFloater **floater);

// Makes a uniform box of this length, height and beam, on eight probes.
DsStatus ds_floater_from_box(DsVec3 size_m, double mass_kg, DsFloater **floater);

// Puts a hull's mass on probes with its volume, waterplane and stability.
DsStatus ds_floater_from_hull(const DsHull *hull, DsFloater **floater);

// Frees a floater.
void ds_floater_free(DsFloater *floater);

// Describes a floater.
DsStatus ds_floater_info(const DsFloater *floater, const DsWater *water, DsFloaterInfo *info);

// As `ds_ship_wrench`.
DsStatus ds_floater_wrench(DsFloater *floater,
                           const DsWater *water,
                           const DsBodyState *state,
                           double seconds,
                           uint32_t substeps,
                           DsWrench *wrench);

// As `ds_ship_reset`.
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

// Frees a hull.
void ds_hull_free(DsHull *hull);

// Writes the bare hull for `ds_hull_from_bytes`, and gives its length. With a capacity of zero, it only gives that.
DsStatus ds_hull_to_bytes(const DsHull *hull, uint8_t *bytes, size_t capacity, size_t *count);

// Describes a hull.
DsStatus ds_hull_info(const DsHull *hull, DsHullInfo *info);

// Gives the state in which a hull floats at rest at a position, with its bow on a bearing.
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

// Works out every map at a time. Foam has a memory, so the first call, and one after a leap, takes a second or so.
DsStatus ds_maps_set_time(DsMaps *maps, double time_s);

// Copies the map that a `DS_MAP_` constant names as RGBA floats: x, y, z and 1. `count` is 4 * texels * texels.
DsStatus ds_maps_copy(const DsMaps *maps, uint32_t cascade, uint32_t map, float *rgba, size_t count);

// Fills in the defaults: deep salt water.
DsStatus ds_sea_settings_default(DsSeaSettings *settings);

// Makes a sea of 1 to 17 wave systems: the wind sea, and then any swells. It takes some milliseconds.
DsStatus ds_sea_new(const DsSeaSettings *settings, const DsWaves *waves, size_t count, DsSea **sea);

// Frees a sea.
void ds_sea_free(DsSea *sea);

// Sums up the sea at a time.
DsStatus ds_sea_info(const DsSea *sea, double time_s, DsSeaInfo *info);

// Schedules a smooth change to another sea's waves, air and shelter. A sea holds 32, and 3 may be under way at once.
// A `DsWater` or `DsMaps` made before any of these calls keeps the sea as it was.
DsStatus ds_sea_add_change(DsSea *sea, double start_s, double duration_s, const DsSea *to);

// Makes room for more changes by dropping those that are over by a time. From then on the sea is the same.
DsStatus ds_sea_forget_before(DsSea *sea, double time_s);

// Lowers the waves by a painted map. Each node has four weights from 0 to 1: for waves over 28 m, over 5 m and over
// 0.8 m long, and for ripples. `count` is of floats.
DsStatus ds_sea_set_shelter(DsSea *sea, const DsChart *chart, const float *weights, size_t count);

// Lowers the waves in the shallows and the lee of some ground, through all the weather so far. It takes a second or so.
// A shelter that the sea already has is kept.
DsStatus ds_sea_shelter_by(DsSea *sea, const DsTerrain *terrain);

// Gives the shelter's four weights at each of `count` positions, for the host's shader. `weights` holds 4 * `count`.
DsStatus ds_sea_shelter(const DsSea *sea, double time_s, const DsVec2 *positions_m, size_t count, float *weights);

// Makes a dry ship, with its engines stopped and its sails furled.
DsStatus ds_ship_new(const DsHull *hull, DsShip **ship);

// Frees a ship.
void ds_ship_free(DsShip *ship);

// Gives the force and the torque to hold for the step that begins at the water's time. Call it once a tick. `seconds` is
// from 0.00001 to 1, and `substeps` is how many steps the host's integrator makes of it: 1 in Bullet and PhysX.
DsStatus ds_ship_wrench(DsShip *ship,
                        const DsWater *water,
                        const DsBodyState *state,
                        double seconds,
                        uint32_t substeps,
                        DsWrench *wrench);

// As `ds_ship_wrench`, over ground that the anchor can land on. `ground_height_m` is its height under the anchor, which
// is below the bow until it has landed.
DsStatus ds_ship_wrench_over_ground(DsShip *ship,
                                    const DsWater *water,
                                    const DsBodyState *state,
                                    double seconds,
                                    uint32_t substeps,
                                    double ground_height_m,
                                    DsWrench *wrench);

// Forgets the last tick. Call it after teleporting the body or setting its velocity.
DsStatus ds_ship_reset(DsShip *ship);

// Gives new orders.
DsStatus ds_ship_set_controls(DsShip *ship, const DsControls *controls);

// Gives its present handling, to change and set.
DsStatus ds_ship_handling(const DsShip *ship, DsHandling *handling);

// Changes its feel, at any time.
DsStatus ds_ship_set_handling(DsShip *ship, const DsHandling *handling);

// Opens a hole at a point of the hull, and gives a number for it that is never reused. A ship can have 256.
DsStatus ds_ship_add_hole(DsShip *ship, DsVec3 position_m, double area_m2, uint64_t *hole);

// Covers this much of a hole. One that is wholly covered is gone.
DsStatus ds_ship_patch(DsShip *ship, uint64_t hole, double area_m2);

// Says what it found on its last tick.
DsStatus ds_ship_info(const DsShip *ship, DsShipInfo *info);

// The `DS_VERSION` that the library was built with.
uint32_t ds_version(void);

// Why this thread's last failed call failed, in UTF-8. It is never null, and lasts until the thread's next failure.
const char *ds_last_error(void);

// Makes the surface of a sea at time zero.
DsStatus ds_water_new(const DsSea *sea, DsWater **water);

// Frees a surface.
void ds_water_free(DsWater *water);

// Moves to another time, earlier or later. Call it once a tick, before any forces.
DsStatus ds_water_set_time(DsWater *water, double time_s);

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
