//! The data folders are embedded, and adding a file to one must trigger a rebuild.

fn main() {
    for folder in ["suites", "defenses", "attacks"] {
        println!("cargo::rerun-if-changed={folder}");
    }
}
