//! The `lasvegas` command.

fn main() -> std::process::ExitCode {
    lasvegas::main(&lasvegas::Catalog::default())
}
