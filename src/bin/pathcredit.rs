//! The command line.

fn main() -> std::process::ExitCode {
    pathcredit::cli::main()
}
