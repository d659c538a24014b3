//! The engine alone, under the name that Piskvork and Gomocup require.

fn main() -> std::process::ExitCode {
    fivefold::cli::engine_main()
}
