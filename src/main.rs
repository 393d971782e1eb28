use std::process::ExitCode;

fn main() -> ExitCode {
    injection_bench::cli::main()
}
