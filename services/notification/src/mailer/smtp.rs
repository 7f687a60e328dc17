use std::{
    sync::Arc,
    time::{Duration, Instant},
};

use anyhow::{Context, anyhow, bail};
use async_trait::async_trait;
use mail_send::{Error, SmtpClient, SmtpClientBuilder, smtp::message::Parameters};
use parking_lot::Mutex;
use percent_encoding::percent_decode_str;
use rustls::{ClientConfig, RootCertStore, crypto::aws_lc_rs};
use tokio::io::{AsyncRead, AsyncWrite};
use url::Url;

use super::seam::{Mail, Mailer};
use crate::transport::SendError;

/// For connecting, and for each command up to the content.
const COMMAND_TIMEOUT: Duration = Duration::from_secs(15);
/// The server may have the mail by now, so giving up early would send it again and again.
const CONTENT_TIMEOUT: Duration = Duration::from_secs(600);
const REUSE_WITHIN: Duration = Duration::from_secs(20);
const SERVICE_CLOSING: u16 = 421;
const SIGN_IN_REQUIRED: u16 = 530;
/// How servers without SMTPUTF8 refuse it.
const BAD_PARAMETER: [u16; 2] = [501, 555];

trait Stream: AsyncRead + AsyncWrite + Send + Unpin {}
impl<T: AsyncRead + AsyncWrite + Send + Unpin> Stream for T {}
type Client = SmtpClient<Box<dyn Stream>>;

pub struct SmtpMailer {
    server: SmtpClientBuilder<String>,
    tls: bool,
    /// As many as there were senders at once, each with the time of its last use.
    idle: Mutex<Vec<(Client, Instant)>>,
}

impl SmtpMailer {
    /// `smtp://` is plain, `smtp://…?tls=required` uses STARTTLS, `smtps://` starts with TLS.
    pub fn new(url: &str) -> anyhow::Result<Self> {
        let url = Url::parse(url)?;
        let (tls, implicit_tls, default_port) = match (url.scheme(), url.query()) {
            ("smtp", None) => (false, false, 25),
            ("smtp", Some("tls=required")) => (true, false, 587),
            ("smtps", None) => (true, true, 465),
            _ => {
                bail!("write smtp://host:port, smtp://host:port?tls=required or smtps://host:port")
            }
        };
        let host = url.host_str().context("it names no host")?.to_owned();
        let port = url.port().unwrap_or(default_port);
        let server = if tls {
            SmtpClientBuilder::new(host, port).map_err(|error| anyhow!(error))?
        } else {
            // Plain SMTP must work on a machine that has no root certificates.
            let unused = ClientConfig::builder_with_provider(aws_lc_rs::default_provider().into())
                .with_safe_default_protocol_versions()?
                .with_root_certificates(RootCertStore::empty());
            SmtpClientBuilder::new_with_tls_connector(
                host,
                port,
                Arc::new(unused.with_no_client_auth()).into(),
            )
        };
        let mut server = server.implicit_tls(implicit_tls).timeout(COMMAND_TIMEOUT);
        if let Some(password) = url.password() {
            let decode = |text| percent_decode_str(text).decode_utf8_lossy().into_owned();
            server = server.credentials((decode(url.username()), decode(password)));
        }
        Ok(Self { server, tls, idle: Mutex::default() })
    }

    /// Signs in and names the sender, and sends nothing.
    pub async fn try_sender(&self, from: &str) -> Result<(), String> {
        let tried = async {
            let mut client = self.connect().await?;
            client.mail_from(from, &Parameters::new()).await?;
            client.quit().await
        };
        tried.await.map_err(|error| describe(&error))
    }

    /// With Nagle's algorithm, the line that ends a mail would wait 40 ms for an acknowledgement.
    async fn connect(&self) -> Result<Client, Error> {
        let stream: Box<dyn Stream> = if self.tls {
            let stream = self.server.connect().await?.stream;
            stream.get_ref().0.set_nodelay(true)?;
            Box::new(stream)
        } else {
            let stream = self.server.connect_plain().await?.stream;
            stream.set_nodelay(true)?;
            Box::new(stream)
        };
        Ok(SmtpClient { stream, timeout: CONTENT_TIMEOUT })
    }

    /// A connection on which the server has accepted the sender.
    async fn begin(&self, mail: &Mail) -> Result<Client, Error> {
        let mut parameters = Parameters::new();
        if !mail.from.is_ascii() || !mail.to.is_ascii() {
            parameters.add("SMTPUTF8");
        }
        let reusable = self.idle.lock().pop().filter(|(_, used)| used.elapsed() < REUSE_WITHIN);
        if let Some((mut client, _)) = reusable
            && client.mail_from(&mail.from, &parameters).await.is_ok()
        {
            return Ok(client);
        }
        let mut client = self.connect().await?;
        client.mail_from(&mail.from, &parameters).await?;
        Ok(client)
    }

    /// A connection on which the server has accepted the sender and the recipient.
    async fn address(&self, mail: &Mail) -> Result<Client, SendError> {
        // A refusal of our sign-in or our sender is the operator's to mend, and no fault of the mail.
        let mut client = self.begin(mail).await.map_err(|error| match &error {
            Error::UnexpectedReply(reply)
                if !mail.to.is_ascii() && BAD_PARAMETER.contains(&reply.code) =>
            {
                SendError::Refused(describe(&error))
            }
            _ => SendError::Unreachable(describe(&error)),
        })?;
        client.rcpt_to(&mail.to, &Parameters::new()).await.map_err(classify)?;
        Ok(client)
    }
}

#[async_trait]
impl Mailer for SmtpMailer {
    async fn send(&self, mail: &Mail) -> Result<(), SendError> {
        let addressed = tokio::time::timeout(COMMAND_TIMEOUT, self.address(mail)).await;
        let mut client = addressed.map_err(|_| classify(Error::Timeout))??;
        client.data(&mail.content).await.map_err(classify)?;
        self.idle.lock().push((client, Instant::now()));
        Ok(())
    }
}

fn classify(error: Error) -> SendError {
    let text = describe(&error);
    match error {
        Error::UnexpectedReply(reply) => match reply.code {
            SERVICE_CLOSING | SIGN_IN_REQUIRED => SendError::Unreachable(text),
            500.. => SendError::Refused(text),
            _ => SendError::Later(text),
        },
        _ => SendError::Unreachable(text),
    }
}

fn describe(error: &Error) -> String {
    match error {
        Error::UnexpectedReply(reply) => format!("the mail server answered {}", reply.code),
        Error::AuthenticationFailed(reply) => {
            format!("the mail server refused the sign-in with {}", reply.code)
        }
        other => format!("no usable connection to the mail server: {other}"),
    }
}
