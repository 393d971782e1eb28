use std::process::ExitCode;

/// Episodes copy many small values, and with the system's allocator that is a fifth of a run.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> ExitCode {
    injection_bench::cli::main()
}
