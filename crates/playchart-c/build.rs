//! Gives the shared library a name of its own. Without one, a program remembers the path that it was linked by.

fn main() {
    let is = |key, value: &str| std::env::var(key).is_ok_and(|found| found == value);
    if is("CARGO_CFG_TARGET_VENDOR", "apple") {
        println!("cargo::rustc-link-arg-cdylib=-Wl,-install_name,@rpath/libplaychart_c.dylib");
    } else if is("CARGO_CFG_TARGET_FAMILY", "unix") {
        println!("cargo::rustc-link-arg-cdylib=-Wl,-soname,libplaychart_c.so");
    }
    println!("cargo::rerun-if-changed=build.rs");
}
