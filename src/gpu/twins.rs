//! Checks that a Rust struct and its WGSL twin agree on every offset.

use crate::gpu::Ocean;

/// Validates `source` after the ocean's public functions, and gives a struct's size and its members' offsets.
pub(crate) fn wgsl_layout(source: &str, name: &str) -> (usize, Vec<(String, usize)>) {
    let source = format!("const SIZE = 256u;\n{}{source}", Ocean::wgsl(1));
    let module =
        naga::front::wgsl::parse_str(&source).unwrap_or_else(|error| panic!("{}", error.emit_to_string(&source)));
    let mut validator =
        naga::valid::Validator::new(naga::valid::ValidationFlags::all(), naga::valid::Capabilities::empty());
    validator.validate(&module).unwrap();
    let (_, found) = module.types.iter().find(|(_, it)| it.name.as_deref() == Some(name)).expect("a type of that name");
    let naga::TypeInner::Struct { members, span } = &found.inner else { panic!("{name} is not a struct") };
    (*span as usize, members.iter().map(|it| (it.name.clone().unwrap_or_default(), it.offset as usize)).collect())
}

/// `assert_twins!(Rust, "Wgsl", source; every, member, in, order)`.
macro_rules! assert_twins {
    ($rust:ty, $wgsl:literal, $source:expr; $($member:ident),+) => {
        let members = vec![$((stringify!($member).to_owned(), std::mem::offset_of!($rust, $member))),+];
        assert_eq!((size_of::<$rust>(), members), $crate::gpu::twins::wgsl_layout($source, $wgsl));
    };
}
pub(crate) use assert_twins;
