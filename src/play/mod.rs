//! Plays a match as one of its players: alone, on a server, or from a replay. This is the code behind `deepswell play`.
//!
//! A [`Session`] hides where the match comes from. Run it with no window by [`Session::run_headless`], or give it to a
//! `GameWindow`, which needs the `window` feature too.
//!
//! ```
//! use deepswell::Scene;
//! use deepswell::game::{Game, GameSettings};
//! use deepswell::play::Session;
//!
//! let scene = Scene::demo();
//! let game = Game::new(&scene, &scene.site()?, &GameSettings::default().with_bots(2))?;
//! let mut session = Session::standalone(game, ());
//! assert_eq!(session.run_headless(10)?, 10);
//! # Ok::<(), deepswell::Error>(())
//! ```

mod connection;
mod playback;
mod session;
#[cfg(feature = "window")]
mod window;

pub use session::{Session, SessionObserver};
#[cfg(feature = "window")]
pub use window::GameWindow;
