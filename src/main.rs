fn main() -> std::process::ExitCode {
    cmake_cuda_lint::cli::main()
}
