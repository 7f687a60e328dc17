//! A mail server that accepts everything and keeps nothing.

use std::io;

use tokio::{
    io::{AsyncBufReadExt, AsyncReadExt, AsyncWriteExt, BufReader},
    net::{TcpListener, TcpStream},
};

const MAX_LINE_BYTES: u64 = 64 * 1024;

pub async fn serve_smtp_sink(listener: TcpListener) -> io::Result<()> {
    loop {
        tokio::spawn(converse(listener.accept().await?.0));
    }
}

async fn converse(stream: TcpStream) -> io::Result<()> {
    stream.set_nodelay(true)?;
    let (mut stream, mut line, mut in_content) = (BufReader::new(stream), Vec::new(), false);
    stream.write_all(b"220 sink\r\n").await?;
    while (&mut stream).take(MAX_LINE_BYTES).read_until(b'\n', &mut line).await? > 0 {
        let is =
            |command: &[u8]| line.get(..4).is_some_and(|word| word.eq_ignore_ascii_case(command));
        if in_content {
            in_content = line != b".\r\n";
            if !in_content {
                stream.write_all(b"250 taken\r\n").await?;
            }
        } else if is(b"QUIT") {
            return stream.write_all(b"221 bye\r\n").await;
        } else {
            in_content = is(b"DATA");
            stream.write_all(if in_content { b"354 go on\r\n" } else { b"250 ok\r\n" }).await?;
        }
        line.clear();
    }
    Ok(())
}
