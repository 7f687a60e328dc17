//! Names of release 0.1.0 that have since changed. Each is exported under its old path.

#[deprecated(note = "use `grpc::RpcChannel`")]
pub type Link = crate::grpc::RpcChannel;

#[deprecated(note = "use `seckill_text::time::to_local`")]
pub fn to_local(unix_ms: i64, zone: &str) -> String {
    seckill_text::time::to_local(unix_ms, zone)
}

#[deprecated(note = "use `seckill_text::language`")]
pub mod language {
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub enum Language {
        English,
        SimplifiedChinese,
    }

    #[allow(deprecated)]
    impl Language {
        /// From a tag such as `zh-CN` or `zh_Hans`, or the first in an `Accept-Language` list.
        pub fn of(locale: Option<&str>) -> Self {
            let primary = locale.and_then(|tag| tag.trim().split(['-', '_', ',', ';']).next());
            if primary.is_some_and(|primary| primary.eq_ignore_ascii_case("zh")) {
                Self::SimplifiedChinese
            } else {
                Self::English
            }
        }

        pub fn tag(self) -> &'static str {
            self.pick("en", "zh-Hans")
        }

        pub fn pick<T>(self, english: T, chinese: T) -> T {
            match self {
                Self::English => english,
                Self::SimplifiedChinese => chinese,
            }
        }
    }
}

#[deprecated(note = "use `seckill_text::money`")]
pub mod money {
    pub use seckill_text::money::BadAmount;

    pub fn decimals(currency: &str) -> Option<u32> {
        seckill_text::money::decimals(currency)
    }

    pub fn currencies() -> impl Iterator<Item = (&'static str, u32)> {
        seckill_text::money::currencies()
    }

    pub fn to_decimal(amount: i64, currency: &str) -> String {
        seckill_text::money::to_decimal(amount, currency)
    }

    pub fn display(amount: i64, currency: &str) -> String {
        seckill_text::money::display(amount, currency)
    }

    pub fn parse(text: &str, currency: &str) -> Result<i64, BadAmount> {
        seckill_text::money::parse(text, currency)
    }
}
