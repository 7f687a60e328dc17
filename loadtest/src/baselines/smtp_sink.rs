//! A mail server that accepts everything and keeps nothing.

use std::{io, time::Duration};

use tokio::{
    io::{AsyncBufReadExt, AsyncReadExt, AsyncWriteExt, BufReader},
    net::{TcpListener, TcpStream},
};

const MAX_LINE_BYTES: u64 = 64 * 1024;

pub async fn serve_smtp_sink(listener: TcpListener) -> io::Result<()> {
    take_mails(listener, Duration::ZERO, |_| {}).await
}

/// Each round trip takes `delay`, as if the server were far away. `taken` gets each `Message-ID`.
pub async fn take_mails(
    listener: TcpListener,
    delay: Duration,
    taken: impl Fn(&[u8]) + Clone + Send + 'static,
) -> io::Result<()> {
    loop {
        tokio::spawn(converse(listener.accept().await?.0, delay, taken.clone()));
    }
}

async fn converse(stream: TcpStream, delay: Duration, taken: impl Fn(&[u8])) -> io::Result<()> {
    stream.set_nodelay(true)?;
    let (mut stream, mut replies) = (BufReader::new(stream), b"220 sink\r\n".to_vec());
    let (mut line, mut id, mut in_content) = (Vec::new(), Vec::new(), false);
    loop {
        // Commands that came together are answered together.
        if stream.buffer().is_empty() && !replies.is_empty() {
            if !delay.is_zero() {
                tokio::time::sleep(delay).await;
            }
            stream.write_all(&std::mem::take(&mut replies)).await?;
        }
        line.clear();
        if (&mut stream).take(MAX_LINE_BYTES).read_until(b'\n', &mut line).await? == 0 {
            return Ok(());
        }
        let is = |word: &[u8]| {
            line.get(..word.len()).is_some_and(|start| start.eq_ignore_ascii_case(word))
        };
        if in_content {
            if is(b"Message-ID:") {
                id.clone_from(&line);
            } else if line == b".\r\n" {
                in_content = false;
                taken(&id);
                replies.extend(b"250 taken\r\n");
            }
        } else if is(b"QUIT") {
            return stream.write_all(b"221 bye\r\n").await;
        } else if is(b"EHLO") {
            replies.extend(b"250-sink\r\n250 PIPELINING\r\n");
        } else if is(b"DATA") {
            in_content = true;
            replies.extend(b"354 go on\r\n");
        } else {
            replies.extend(b"250 ok\r\n");
        }
    }
}
