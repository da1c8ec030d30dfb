//! The `polloi` command.

fn main() -> std::process::ExitCode {
    polloi::command::main(std::env::args_os(), &polloi::Shot::simulate).into()
}
