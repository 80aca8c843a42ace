//! How the commands read and write files.
