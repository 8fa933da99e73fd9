//! Counts the 4×4 magic squares. Pass `--display` to see them too.

fn main() {
    let display = std::env::args_os().any(|argument| argument == "--display");
    println!("{}", lasvegas::find_squares(display));
}
