//! Models whose weight is a fixed function of degree. A new one is a file here and a line below, and
//! then works in every command.

use super::Spec;

macro_rules! models {
    ($($name:ident,)*) => {
        $(mod $name;)*
        pub(super) static SPECS: &[&Spec] = &[$(&$name::SPEC),*];
    };
}

models! {
    nonlinear,
    attractive,
    custom,
}
