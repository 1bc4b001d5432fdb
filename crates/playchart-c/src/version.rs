//! Which release this is.

/// The release of this header: 10000 * major + 100 * minor + patch.
pub const PC_VERSION: u32 = 100;

/// The `PC_VERSION` of the library that is linked. It serves every header up to its own.
#[unsafe(no_mangle)]
pub extern "C" fn pc_version() -> u32 {
    PC_VERSION
}

#[test]
fn the_number_is_the_crates_version() {
    let number = format!("{}.{}.{}", PC_VERSION / 10000, PC_VERSION / 100 % 100, PC_VERSION % 100);
    assert_eq!(number, env!("CARGO_PKG_VERSION"));
}
