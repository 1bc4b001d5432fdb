//! Checks that `build.rs` has aligned the functions.

use crate::{builds, ghosts, hero, load, player, sizes, targets};

const WARNING: &str = "warning: functions are not aligned to 64 bytes, so equal code can differ by 16%
  build with RUSTFLAGS=\"-C llvm-args=-align-all-functions=6\"";

/// What to tell the user, if some of these addresses are not aligned.
fn warning_for(functions: &[*const ()]) -> Option<&'static str> {
    functions.iter().any(|function| !function.addr().is_multiple_of(64)).then_some(WARNING)
}

/// What to tell the user, if this program is not aligned. One function in four is aligned by luck, so it tries many.
pub fn warning() -> Option<&'static str> {
    warning_for(&[
        builds::run as _,
        ghosts::run as _,
        hero::run as _,
        load::run as _,
        player::run as _,
        sizes::run as _,
        targets::report as _,
        playchart::Machine::new as _,
        playchart::Chart::state as _,
    ])
}

#[test]
fn one_function_out_of_line_gives_the_warning() {
    let at = std::ptr::without_provenance;
    assert_eq!((warning_for(&[at(64), at(128)]), warning_for(&[at(64), at(144)])), (None, Some(WARNING)));
}

#[cfg(target_os = "linux")]
#[test]
fn the_functions_are_aligned() {
    assert_eq!(warning(), None);
}
