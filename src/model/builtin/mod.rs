//! The built-in models. A new one is a file here and a line below, and then works in every command.

use super::Spec;

macro_rules! models {
    ($($name:ident,)*) => {
        $(pub(crate) mod $name;)*
        /// Every model.
        pub static MODELS: &[&Spec] = &[$(&$name::SPEC),*];
    };
}

models! {
    ba,
    constrained,
    entropic,
    msp2,
    nonlinear,
    attractive,
    custom,
    fitness,
    aging,
    mspn,
}
