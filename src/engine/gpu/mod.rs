//! The GPU: finding it, running submissions on it, and turning its failures into errors.

mod backend;

pub use backend::{Adapter, Backend};

cfg_select! {
    feature = "gpu" => {
        mod adapters;
        mod choice;
        mod device;
        mod fork;
        mod settings;
        #[cfg(test)]
        pub(crate) mod tests;

        pub use adapters::adapters;
        pub(crate) use device::{Gpu, SUBMISSION_SECONDS, Shader, Submission};
        pub(crate) use settings::{setting, workgroup_size};
    }
    _ => {
        mod disabled;

        pub(crate) use disabled::{Gpu, adapters, missing_feature};
    }
}
