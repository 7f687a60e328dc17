/// Converts both ways between a message and the domain's type of the same name and fields. After the
/// plain fields come those that need converting themselves.
macro_rules! mirror {
    ($kind:ident { $($plain:ident),* }
        $(ids { $($id:ident),+ })?
        $(optional { $($optional:ident),+ })?
        $(repeated { $($repeated:ident),+ })?
        $(enums { $($named:ident: $enum:ident),+ })?
    ) => {
        impl From<seckill_domain::$kind> for crate::generated::$kind {
            fn from(value: seckill_domain::$kind) -> Self {
                Self {
                    $($plain: value.$plain,)*
                    $($($id: value.$id.into(),)+)?
                    $($($optional: value.$optional.map(Into::into),)+)?
                    $($($repeated: value.$repeated.into_iter().map(Into::into).collect(),)+)?
                    $($($named: crate::generated::$enum::from(value.$named).into(),)+)?
                }
            }
        }

        impl From<crate::generated::$kind> for seckill_domain::$kind {
            fn from(value: crate::generated::$kind) -> Self {
                Self {
                    $($($named: value.$named().try_into().unwrap_or_default(),)+)?
                    $($plain: value.$plain,)*
                    $($($id: value.$id.into(),)+)?
                    $($($optional: value.$optional.map(Into::into),)+)?
                    $($($repeated: value.$repeated.into_iter().map(Into::into).collect(),)+)?
                }
            }
        }
    };
}

pub(super) use mirror;
