//! Steep and shallow seas, and seas on a current.
