//! The `tilesolve` command: arguments in, exit status out.

mod allocator;

#[global_allocator]
static ALLOCATOR: allocator::Spaced = allocator::Spaced;

fn main() -> std::process::ExitCode {
    tilesolve::cli::main()
}
