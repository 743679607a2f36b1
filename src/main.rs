//! The `netgrow` command.

use std::process::ExitCode;

fn main() -> ExitCode {
    // Without this variable, as on most compute nodes, Mesa prints a harmless "error:" line.
    if cfg!(target_os = "linux") && std::env::var_os("XDG_RUNTIME_DIR").is_none() {
        // SAFETY: no other thread exists yet, so nothing can be reading the environment.
        unsafe { std::env::set_var("XDG_RUNTIME_DIR", std::env::temp_dir()) };
    }
    netgrow::command_line(std::env::args_os(), Vec::new()).into()
}
