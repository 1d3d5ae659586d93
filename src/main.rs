//! The `tilesolve` command: arguments in, exit status out.

fn main() -> std::process::ExitCode {
    tilesolve::cli::main()
}
