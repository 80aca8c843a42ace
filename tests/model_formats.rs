//! One boat in every model format.
