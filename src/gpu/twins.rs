//! Test support: checks that a Rust struct and its WGSL twin have the same memory layout.
//!
//! WGSL aligns vectors more strictly than `#[repr(C)]` does, so a mismatch would silently give shaders the wrong
//! numbers. naga, wgpu's shader compiler, reports the WGSL side's offsets.

use naga::valid::{Capabilities, ValidationFlags, Validator};

use crate::gpu::Ocean;

/// Validates `source`, placed after the ocean's public functions. It returns the size of the struct called `name`, and
/// the name and offset of each of its members.
pub(crate) fn wgsl_layout(source: &str, name: &str) -> (usize, Vec<(String, usize)>) {
    let source = format!("const SIZE = 256u;\n{}{source}", Ocean::wgsl(1));
    let module =
        naga::front::wgsl::parse_str(&source).unwrap_or_else(|error| panic!("{}", error.emit_to_string(&source)));
    Validator::new(ValidationFlags::all(), Capabilities::empty()).validate(&module).unwrap();

    let (_, ty) = module.types.iter().find(|(_, ty)| ty.name.as_deref() == Some(name)).expect("a type of that name");
    let naga::TypeInner::Struct { members, span } = &ty.inner else { panic!("{name} is not a struct") };
    let offsets = members.iter().map(|member| (member.name.clone().unwrap_or_default(), member.offset as usize));
    (*span as usize, offsets.collect())
}

/// Asserts that two structs have the same size, and the same members at the same offsets.
///
/// Call it as `assert_twins!(RustType, "WgslType", source; every, wgsl, member, in, order)`.
macro_rules! assert_twins {
    ($rust:ty, $wgsl:literal, $source:expr; $($member:ident),+) => {
        let members = vec![$((stringify!($member).to_owned(), std::mem::offset_of!($rust, $member))),+];
        assert_eq!((size_of::<$rust>(), members), $crate::gpu::twins::wgsl_layout($source, $wgsl));
    };
}
pub(crate) use assert_twins;
