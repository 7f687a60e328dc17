//! Signed requests to Alipay's gateway, and its signed answers.

use std::{
    collections::{BTreeMap, HashMap},
    num::NonZeroU32,
    time::Duration,
};

use http::header::CONTENT_TYPE;
use reqwest::redirect::Policy;
use seckill_platform::{clock, http_client};
use serde_json::{Value, value::RawValue};
use url::{Url, form_urlencoded};

use super::keys::{AlipayKeys, signed_text};
use crate::{
    pace::Pace,
    provider::{Error, Result},
};

const ANSWER_TIMEOUT: Duration = Duration::from_secs(10);
const NOT_PERMITTED: &str = "40006";
const BEIJING_AHEAD_MS: i64 = 8 * 3_600_000;

pub struct Client {
    http: reqwest::Client,
    pub url: Url,
    pub app_id: String,
    pub keys: AlipayKeys,
    pub pace: Pace,
}

pub fn beijing_time(unix_ms: i64) -> String {
    clock::to_datetime(unix_ms + BEIJING_AHEAD_MS).format("%Y-%m-%d %H:%M:%S").to_string()
}

impl Client {
    pub fn new(
        url: Url,
        app_id: &str,
        keys: AlipayKeys,
        calls_per_sec: NonZeroU32,
    ) -> anyhow::Result<Self> {
        let http = http_client::builder(url.as_str())
            .timeout(ANSWER_TIMEOUT)
            .redirect(Policy::none())
            .build()?;
        Ok(Self { http, url, app_id: app_id.into(), keys, pace: Pace::new(calls_per_sec) })
    }

    pub fn signed(
        &self,
        method: &str,
        content: &Value,
        more: &[(&str, String)],
    ) -> BTreeMap<String, String> {
        let common = [
            ("app_id", self.app_id.clone()),
            ("method", method.into()),
            ("format", "JSON".into()),
            ("charset", "utf-8".into()),
            ("sign_type", "RSA2".into()),
            ("timestamp", beijing_time(clock::now_ms())),
            ("version", "1.0".into()),
            ("biz_content", content.to_string()),
        ];
        let mut fields = common
            .iter()
            .chain(more)
            .map(|(name, value)| (name.to_string(), value.clone()))
            .collect();
        let signature = self.keys.sign(&signed_text(&fields));
        fields.insert("sign".into(), signature);
        fields
    }

    pub fn link(&self, fields: &BTreeMap<String, String>) -> Url {
        let mut url = self.url.clone();
        url.query_pairs_mut().extend_pairs(fields);
        url
    }

    /// A refusal's text starts with Alipay's `sub_code`.
    pub async fn call(&self, method: &str, content: Value) -> Result<Value> {
        self.pace.wait().await?;
        // The charset has to be in the query, and so all but the content goes there.
        let mut fields = self.signed(method, &content, &[]);
        let content = fields.remove_entry("biz_content");
        let body = form_urlencoded::Serializer::new(String::new()).extend_pairs(content).finish();
        let request = self
            .http
            .post(self.link(&fields))
            .header(CONTENT_TYPE, "application/x-www-form-urlencoded;charset=utf-8");
        let lost =
            |error| Error::Down(format!("no answer from Alipay: {}", http_client::cause(error)));
        let response = request.body(body).send().await.map_err(lost)?;
        match response.status().as_u16() {
            200 => self.read(method, &response.bytes().await.map_err(lost)?),
            429 => Err(self.pace.back_off()),
            status => Err(Error::Down(format!("Alipay answered {status}"))),
        }
    }

    fn read(&self, method: &str, body: &[u8]) -> Result<Value> {
        // The signature covers the answer's text as it was sent.
        let parts: HashMap<String, &RawValue> = serde_json::from_slice(body).unwrap_or_default();
        let text = parts
            .get(&format!("{}_response", method.replace('.', "_")))
            .or(parts.get("error_response"));
        let text =
            text.ok_or(Error::Down("Alipay's answer is not what was expected".into()))?.get();
        let answer: Value = serde_json::from_str(text).unwrap_or_default();
        let [code, sub_code, message] =
            ["code", "sub_code", "sub_msg"].map(|name| answer[name].as_str().unwrap_or_default());
        if sub_code.contains("call-limited") {
            return Err(self.pace.back_off());
        } else if code == NOT_PERMITTED && method.contains("refund") {
            return Err(Error::refused(&format!("{sub_code} {message}")));
        } else if !matches!(code, "10000" | "40004") || sub_code.ends_with("SYSTEM_ERROR") {
            return Err(Error::Down(format!("Alipay answered {code} {sub_code}")));
        }
        let signature =
            parts.get("sign").and_then(|raw| serde_json::from_str::<String>(raw.get()).ok());
        if !signature.is_some_and(|signature| self.keys.is_from_alipay(text, &signature)) {
            let detail = "Alipay's signature does not match SECKILL_ALIPAY_PUBLIC_KEY, which must be Alipay's key and not the app's";
            return Err(Error::Down(detail.into()));
        }
        if code == "10000" {
            Ok(answer)
        } else {
            Err(Error::refused(&format!("{sub_code} {message}")))
        }
    }
}
