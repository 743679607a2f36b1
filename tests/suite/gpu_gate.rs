//! Lets a GPU test be skipped only knowingly. The library's own tests include this file too.

use std::io::Write;

/// Whether a test that needs an adapter should go on. With `NETGROW_REQUIRE_GPU` set, a missing
/// adapter fails it.
pub fn gpu_test_may_run(adapter_found: bool) -> bool {
    if !adapter_found {
        let required = std::env::var_os("NETGROW_REQUIRE_GPU").is_some();
        assert!(!required, "NETGROW_REQUIRE_GPU is set, and no GPU adapter was found");
        let thread = std::thread::current();
        // Written directly, since the harness hides `eprintln!` of a test that passes.
        let name = thread.name().unwrap_or("a GPU test");
        let _ = writeln!(std::io::stderr(), "SKIPPED {name}: no GPU adapter was found");
    }
    adapter_found
}
