//! Enums whose variants a user picks by name.

/// Declares such an enum. A variant's name is in kebab case, and its doc comment is its help.
macro_rules! choice_enum {
    ($(#[$meta:meta])* pub enum $name:ident { $($variants:tt)* }) => {
        $(#[$meta])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
        #[derive(strum::EnumMessage, strum::EnumString, strum::IntoStaticStr, strum::VariantArray)]
        #[serde(rename_all = "kebab-case")]
        #[strum(serialize_all = "kebab-case")]
        pub enum $name { $($variants)* }

        impl $name {
            /// The name that its option takes.
            pub fn name(self) -> &'static str {
                self.into()
            }
        }
    };
}

pub(crate) use choice_enum;
