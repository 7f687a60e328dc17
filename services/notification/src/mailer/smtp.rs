use std::{
    sync::Arc,
    time::{Duration, Instant},
};

use anyhow::{Context, anyhow, bail};
use async_trait::async_trait;
use mail_send::{Credentials, Error, SmtpClientBuilder};
use parking_lot::Mutex;
use percent_encoding::percent_decode_str;
use rustls::{ClientConfig, RootCertStore, crypto::aws_lc_rs};
use url::Url;

use super::{
    seam::{Mail, Mailer},
    session::{Declined, Session, Stream},
};
use crate::transport::SendError;

/// For connecting, and for each command up to the content.
const COMMAND_TIMEOUT: Duration = Duration::from_secs(15);
const REUSE_WITHIN: Duration = Duration::from_secs(20);
const SERVICE_CLOSING: u16 = 421;
const SIGN_IN_REQUIRED: u16 = 530;
/// How servers without SMTPUTF8 refuse it.
const BAD_PARAMETER: [u16; 2] = [501, 555];

pub struct SmtpMailer {
    server: SmtpClientBuilder<String>,
    tls: bool,
    credentials: Option<Credentials<String>>,
    /// As many as there were senders at once, each with the time of its last use.
    idle: Mutex<Vec<(Session, Instant)>>,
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
        // The session says EHLO, to learn what the server offers.
        let server = server.implicit_tls(implicit_tls).timeout(COMMAND_TIMEOUT).say_ehlo(false);
        let decode = |text| percent_decode_str(text).decode_utf8_lossy().into_owned();
        let credentials = url
            .password()
            .map(|password| Credentials::new(decode(url.username()), decode(password)));
        Ok(Self { server, tls, credentials, idle: Mutex::default() })
    }

    /// Signs in and names the sender, and sends nothing.
    pub async fn try_sender(&self, from: &str) -> Result<(), String> {
        let tried = async { self.connect().await?.try_sender(from).await };
        let tried =
            tokio::time::timeout(COMMAND_TIMEOUT, tried).await.unwrap_or(Err(Error::Timeout));
        tried.map_err(|error| describe(&error))
    }

    /// With Nagle's algorithm, the line that ends a mail would wait 40 ms for an acknowledgement.
    async fn connect(&self) -> Result<Session, Error> {
        let stream: Box<dyn Stream> = if self.tls {
            let stream = self.server.connect().await?.stream;
            stream.get_ref().0.set_nodelay(true)?;
            Box::new(stream)
        } else {
            let stream = self.server.connect_plain().await?.stream;
            stream.set_nodelay(true)?;
            Box::new(stream)
        };
        Session::open(stream, &self.server.local_host, self.credentials.as_ref()).await
    }

    /// A session that waits for the mail's content.
    async fn begin(&self, mail: &Mail) -> Result<Session, Declined> {
        let reusable = {
            let mut idle = self.idle.lock();
            let stale = idle.partition_point(|(_, used)| used.elapsed() >= REUSE_WITHIN);
            idle.drain(..stale);
            idle.pop()
        };
        if let Some((mut session, _)) = reusable {
            match session.begin(mail).await {
                // The server may have closed it meanwhile.
                Err(Declined::Sender(_)) => {}
                other => return other.map(|()| session),
            }
        }
        let mut session = Box::pin(self.connect()).await.map_err(Declined::Sender)?;
        session.begin(mail).await.map(|()| session)
    }
}

#[async_trait]
impl Mailer for SmtpMailer {
    async fn send(&self, mail: &Mail) -> Result<(), SendError> {
        let begun = tokio::time::timeout(COMMAND_TIMEOUT, self.begin(mail)).await;
        let mut session =
            begun.map_err(|_| classify(Error::Timeout))?.map_err(|declined| match declined {
                Declined::Mail(error) => classify(error),
                Declined::Sender(Error::UnexpectedReply(reply))
                    if !mail.to.is_ascii() && BAD_PARAMETER.contains(&reply.code) =>
                {
                    classify(Error::UnexpectedReply(reply))
                }
                // A refusal of our sign-in or our sender is the operator's to mend, and no fault of the mail.
                Declined::Sender(error) => SendError::Unreachable(describe(&error)),
            })?;
        session.send_content(mail).await.map_err(classify)?;
        self.idle.lock().push((session, Instant::now()));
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
