//! The tests of the public API, a file to a subject. They are one program, so that it is linked once.

mod common;

#[cfg(feature = "scene")]
mod boats;
#[cfg(feature = "import")]
mod buoys;
#[cfg(feature = "scene")]
mod collisions;
#[cfg(feature = "combat")]
mod combat;
#[cfg(feature = "combat")]
mod combat_files;
#[cfg(feature = "combat")]
mod combos;
#[cfg(feature = "viewer")]
mod command_line;
#[cfg(feature = "scene")]
mod debris;
#[cfg(feature = "game")]
mod deck;
#[cfg(all(feature = "render", feature = "backends"))]
mod devices;
#[cfg(feature = "backends")]
mod fft;
#[cfg(feature = "cli")]
mod file_commands;
#[cfg(feature = "import")]
mod file_sources;
#[cfg(feature = "scene")]
mod fittings;
#[cfg(feature = "world")]
mod floating;
#[cfg(feature = "scene")]
mod frames;
#[cfg(feature = "character")]
mod grooves;
#[cfg(feature = "scene")]
mod handling;
#[cfg(feature = "import")]
mod hulls;
#[cfg(feature = "scene")]
mod inside_hulls;
#[cfg(feature = "scene")]
mod land;
mod layers;
#[cfg(feature = "world")]
mod lines;
#[cfg(all(feature = "render", feature = "backends"))]
mod looks;
#[cfg(feature = "game")]
mod matches;
#[cfg(all(feature = "render", feature = "backends", feature = "import"))]
mod materials;
#[cfg(feature = "cli")]
mod model_axes;
#[cfg(feature = "import")]
mod model_files;
#[cfg(feature = "import")]
mod model_formats;
#[cfg(feature = "character")]
mod movement;
#[cfg(feature = "cli")]
mod net;
#[cfg(feature = "backends")]
mod ocean;
#[cfg(feature = "world")]
mod own_physics;
#[cfg(all(feature = "render", feature = "backends"))]
mod own_renderer;
#[cfg(all(feature = "render", feature = "backends"))]
mod pictures;
#[cfg(feature = "scene")]
mod response_amplitude_operator;
#[cfg(feature = "scene")]
mod sailing;
#[cfg(feature = "scene")]
mod scenes;
mod sea;
#[cfg(feature = "scene")]
mod seabed;
#[cfg(feature = "cli")]
mod seakeeping;
#[cfg(feature = "cli")]
mod servers;
mod shaders;
#[cfg(all(feature = "netcode", feature = "scene"))]
mod shared_worlds;
#[cfg(feature = "cli")]
mod ship_files;
#[cfg(feature = "scene")]
mod ships;
#[cfg(all(feature = "render", feature = "backends"))]
mod skies;
#[cfg(feature = "scene")]
mod snapshots;
#[cfg(feature = "scene")]
mod solids;
mod steep_seas;
#[cfg(feature = "scene")]
mod surf;
#[cfg(feature = "scene")]
mod symmetry;
#[cfg(feature = "scene")]
mod tides;
#[cfg(feature = "scene")]
mod tutorial;
#[cfg(feature = "scene")]
mod under_way;
mod wakes;
#[cfg(feature = "scene")]
mod wakes_in_worlds;
mod water;
mod weather;
