//! The languages in which buyers are addressed.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Language {
    English,
    SimplifiedChinese,
}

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
