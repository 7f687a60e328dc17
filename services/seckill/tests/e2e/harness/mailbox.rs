//! A Mailpit of the test's own.

use std::process::Command;

use base64::{Engine, engine::general_purpose::STANDARD};
use serde_json::{Value, json};
use tempfile::TempDir;

use super::{Process, client::http, eventually, free_port, servers::required};

pub struct Mailbox {
    pub smtp_port: u16,
    api: String,
    _process: Process,
    _folder: TempDir,
}

impl Mailbox {
    /// `variables` are Mailpit's.
    pub async fn start(variables: &[(&str, &str)]) -> Self {
        let (smtp_port, api_port, folder) = (free_port(), free_port(), TempDir::new().unwrap());
        let mut command = Command::new(required("SECKILL_TEST_MAILPIT"));
        command.args([
            "--max",
            "0",
            "--disable-version-check",
            "--smtp-disable-rdns",
            "--enable-chaos",
        ]);
        command.args(["--smtp", &format!("127.0.0.1:{smtp_port}")]);
        command.args(["--listen", &format!("127.0.0.1:{api_port}")]);
        command
            .arg("--database")
            .arg(folder.path().join("mail.db"))
            .envs([("MP_COMPRESSION", "0"), ("MP_DISABLE_HTTP_COMPRESSION", "true")])
            .envs(variables.iter().copied());
        let mut process = Process::spawn(command);
        process.listens_on(smtp_port).await;
        process.listens_on(api_port).await;
        let api = format!("http://127.0.0.1:{api_port}/api/v1");
        Self { smtp_port, api, _process: process, _folder: folder }
    }

    pub fn url(&self) -> String {
        format!("smtp://127.0.0.1:{}", self.smtp_port)
    }

    async fn get(&self, path: &str) -> Value {
        http().get(format!("{}{path}", self.api)).send().await.unwrap().json().await.unwrap()
    }

    /// Summaries, oldest first.
    pub async fn all(&self) -> Vec<Value> {
        let list = self.get("/messages?limit=10000").await;
        list["messages"].as_array().unwrap().iter().rev().cloned().collect()
    }

    pub async fn empty(&self) {
        http()
            .delete(format!("{}/messages", self.api))
            .send()
            .await
            .unwrap()
            .error_for_status()
            .unwrap();
    }

    pub async fn at_least(&self, count: usize) -> Vec<Value> {
        eventually(&format!("{count} mails arrive"), async || {
            Some(self.all().await).filter(|mails| mails.len() >= count)
        })
        .await
    }

    pub async fn recipients(&self) -> Vec<String> {
        let address = |mail: &Value| mail["To"][0]["Address"].as_str().unwrap().to_owned();
        let mut addresses: Vec<String> = self.all().await.iter().map(address).collect();
        addresses.sort();
        addresses
    }

    pub async fn subjects(&self) -> Vec<String> {
        let mut subjects = super::each(&self.all().await.into(), "Subject");
        subjects.sort();
        subjects
    }

    /// The first mail whose subject starts so, opened.
    pub async fn titled(&self, start: &str) -> Value {
        let is_it = |mail: &Value| mail["Subject"].as_str().unwrap().starts_with(start);
        self.open(
            &eventually(&format!("{start:?} arrives"), async || {
                self.all().await.into_iter().find(is_it)
            })
            .await,
        )
        .await
    }

    /// With `Text` and `HTML`.
    pub async fn open(&self, summary: &Value) -> Value {
        self.get(&format!("/message/{}", summary["ID"].as_str().unwrap())).await
    }

    /// With its own pictures in it, as a mail program shows it.
    pub async fn html_of(&self, mail: &Value) -> String {
        let mut html = mail["HTML"].as_str().unwrap().to_owned();
        for part in mail["Inline"].as_array().unwrap() {
            let [id, name, kind] =
                ["PartID", "ContentID", "ContentType"].map(|field| part[field].as_str().unwrap());
            let url = format!("{}/message/{}/part/{id}", self.api, mail["ID"].as_str().unwrap());
            let bytes = http().get(url).send().await.unwrap().bytes().await.unwrap();
            html = html.replace(
                &format!("cid:{name}"),
                &format!("data:{kind};base64,{}", STANDARD.encode(bytes)),
            );
        }
        html
    }

    pub async fn source(&self, summary: &Value) -> String {
        let url = format!("{}/message/{}/raw", self.api, summary["ID"].as_str().unwrap());
        http().get(url).send().await.unwrap().text().await.unwrap()
    }

    pub async fn answer_recipients_with(&self, code: Option<u16>) {
        let chaos = json!({ "Recipient": {
            "ErrorCode": code.unwrap_or(451), "Probability": if code.is_some() { 100 } else { 0 },
        }});
        let reply = http().put(format!("{}/chaos", self.api)).json(&chaos).send().await.unwrap();
        reply.error_for_status().unwrap();
    }
}
