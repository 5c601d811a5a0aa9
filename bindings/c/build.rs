//! Gives the shared library the name under which it is installed.

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    if std::env::var("CARGO_CFG_TARGET_OS").is_ok_and(|system| system == "linux") {
        // It cannot be unloaded, since its worker threads never end.
        println!("cargo::rustc-cdylib-link-arg=-Wl,-soname,libthrong.so.1,-z,nodelete");
    }
}
