//! The `fivefold` command.

fn main() -> std::process::ExitCode {
    fivefold::cli::main()
}
