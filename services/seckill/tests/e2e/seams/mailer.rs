use std::{fs, path::PathBuf};

use seckill_notification::mailer::{FolderMailer, Mail, Mailer, SendError, SmtpMailer};
use tempfile::TempDir;

use crate::harness::{Mailbox, Proxy};

on_both_sides!(smtp, folder: a_mail_arrives_as_it_was_written, an_outage_is_not_a_refusal_and_passes);

struct Side(Box<dyn Mailer>, Destination);

enum Destination {
    Server(Box<Mailbox>, Proxy),
    Folder(PathBuf, #[expect(dead_code)] TempDir),
}

impl Side {
    async fn smtp() -> Self {
        let mailbox = Mailbox::start(&[]).await;
        let proxy = Proxy::to(&mailbox.url()).await;
        Self(
            Box::new(SmtpMailer::new(&proxy.url).unwrap()),
            Destination::Server(Box::new(mailbox), proxy),
        )
    }

    async fn folder() -> Self {
        let parent = TempDir::new().unwrap();
        let path = parent.path().join("mail");
        Self(Box::new(FolderMailer(path.clone())), Destination::Folder(path, parent))
    }

    fn set_reachable(&self, reachable: bool) {
        match (&self.1, reachable) {
            (Destination::Server(_, proxy), true) => proxy.mend(),
            (Destination::Server(_, proxy), false) => proxy.cut(),
            (Destination::Folder(path, _), true) => fs::remove_file(path).unwrap(),
            (Destination::Folder(path, _), false) => fs::write(path, "in the way").unwrap(),
        }
    }

    async fn arrived(&self) -> Vec<String> {
        let mut mails = Vec::new();
        match &self.1 {
            Destination::Server(mailbox, _) => {
                for summary in mailbox.all().await {
                    mails.push(mailbox.source(&summary).await);
                }
            }
            Destination::Folder(path, _) => {
                mails.extend(
                    fs::read_dir(path)
                        .unwrap()
                        .map(|file| fs::read_to_string(file.unwrap().path()).unwrap()),
                );
            }
        }
        mails
    }
}

/// A line with a lone dot would end an SMTP transfer if it were not escaped.
const BODY: &str = "\r\n\r\nfirst\r\n.\r\n..last";

fn mail(id: &str) -> Mail {
    let content = format!("From: a@example.com\r\nTo: b@example.com\r\nSubject: {id}{BODY}").into();
    Mail { id: id.into(), from: "a@example.com".into(), to: "b@example.com".into(), content }
}

async fn a_mail_arrives_as_it_was_written(side: &Side) {
    for id in ["1.1", "1.2"] {
        side.0.send(&mail(id)).await.unwrap();
    }
    let arrived = side.arrived().await;
    assert_eq!(arrived.len(), 2);
    assert!(arrived.iter().all(|source| source.trim_end().ends_with(BODY)), "{arrived:?}");
}

async fn an_outage_is_not_a_refusal_and_passes(side: &Side) {
    side.set_reachable(false);
    assert!(matches!(side.0.send(&mail("1.1")).await, Err(SendError::Unreachable(_))));
    side.set_reachable(true);
    side.0.send(&mail("1.1")).await.unwrap();
    assert_eq!(side.arrived().await.len(), 1);
}
