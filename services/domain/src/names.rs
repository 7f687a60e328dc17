//! Enums whose values have the names that tables and the HTTP API use.

macro_rules! named_enum {
    ($(#[$doc:meta])* $kind:ident { $($(#[$value_doc:meta])* $value:ident => $name:literal,)+ }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub enum $kind {
            $($(#[$value_doc])* $value,)+
        }

        impl $kind {
            pub fn name(self) -> &'static str {
                match self {
                    $(Self::$value => $name,)+
                }
            }

            pub fn from_name(name: &str) -> Option<Self> {
                match name {
                    $($name => Some(Self::$value),)+
                    _ => None,
                }
            }
        }
    };
}

pub(crate) use named_enum;
