//! A symmetric model makes a symmetric hull.
