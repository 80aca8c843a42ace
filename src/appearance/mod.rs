//! Materials and animation rigs as plain data, which model files give and the renderer draws.

pub(crate) mod material;
pub(crate) mod rig;
