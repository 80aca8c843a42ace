//! Reads files as the game would, and lists everything that is wrong with them.
