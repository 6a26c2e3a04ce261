//! Much of a check's few milliseconds goes on mapping its code, so a release puts what a check runs side by side.

fn main() {
    let variable = |name| std::env::var(name).unwrap_or_default();
    // Somebody who has chosen a linker or flags of their own may have one that does not read this script.
    let usual = variable("RUSTC_LINKER").is_empty() && variable("CARGO_ENCODED_RUSTFLAGS").is_empty();
    if usual && variable("PROFILE") == "release" && variable("TARGET") == "x86_64-unknown-linux-gnu" {
        println!("cargo::rustc-link-arg-bins=-T{}/benches/layout.ld", variable("CARGO_MANIFEST_DIR"));
    }
    println!("cargo::rerun-if-changed=benches/layout.ld");
}
