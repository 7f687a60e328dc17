"""Uploads at and past the limits, to a standalone of its own. Usage: files.py BINARY (on Linux)."""

import io
import os
import re
import socket
import subprocess
import sys
import tempfile
import threading
import time
import urllib.error
import urllib.request
import zipfile
from collections.abc import Iterator
from pathlib import Path

TOKEN = "a-token-for-this-benchmark-only-0123456789"
LIST = "/shop/lists/blocked?dry_run=true"
IMPORT = "/sales/import-file?currency=EUR&starts=now&duration=1h"
OPENER = urllib.request.build_opener(urllib.request.ProxyHandler({}))


def ods(rows: str) -> bytes:
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("content.xml", f"<table:table table:name='a'>{rows}</table:table>")
    return packed.getvalue()


def ods_row(text: str, rows: int = 1, columns: int = 1) -> str:
    cell = f"<table:table-cell table:number-columns-repeated='{columns}'><text:p>{text}</text:p>"
    return f"<table:table-row table:number-rows-repeated='{rows}'>{cell}</table:table-cell></table:table-row>"


def guests(count: int) -> bytes:
    return b"name,email\n" + b"".join(b"Ann,guest-%d@example.com\n" % n for n in range(count))


def sales(count: int) -> bytes:
    rows = (b"Tee %d,%d,19.99,5\n" % (n // 10, n % 10) for n in range(count * 10))
    return b"name,size,price,stock\n" + b"".join(rows)


def uploads() -> Iterator[tuple[str, str, bytes]]:
    yield "a list of 30 MB", LIST, b"a\n" * 15_000_000
    yield "5 MB of commas", LIST, b"," * 5_000_000
    yield "a million columns", IMPORT, b"name,price" + b",x" * 1_000_000
    yield "two million rows", LIST, b"a\n" * 2_000_000
    yield "eight million cells", IMPORT, (b"a," * 999 + b"a\n") * 8_000
    yield "an ods of 16,000,000,000 cells", LIST, ods(ods_row("a", 1_000_000, 16_000))
    yield "an ods of 300,000 rows", LIST, ods(ods_row("a") * 300_000)
    yield "an ods that unpacks to 200 MB", LIST, ods(" " * 200_000_000)
    for count in (10_000, 100_000):
        yield f"{count:,} guests, dry run", LIST, guests(count)
    for count in (100, 1_000):
        yield f"{count:,} sales of ten sizes, dry run", f"{IMPORT}&dry_run=true", sales(count)
        yield f"{count:,} sales of ten sizes", IMPORT, sales(count)


def post(url: str, body: bytes) -> tuple[int, float]:
    request = urllib.request.Request(url, body, {"Authorization": f"Bearer {TOKEN}"})
    began = time.monotonic()
    try:
        with OPENER.open(request, timeout=120) as answer:
            answer.read()
            status = answer.status
    except urllib.error.HTTPError as refusal:
        status = refusal.code
    return status, time.monotonic() - began


def write_until(done: threading.Event, api: str, waits: list[float]) -> None:
    """Each needs SQLite's one writer, as a purchase does."""
    while not done.wait(0.02):
        waits.append(post(f"{api}/items", b'{"name": "Mug"}')[1])


def measure(binary: str, path: str, body: bytes) -> str:
    with socket.create_server(("127.0.0.1", 0)) as free:
        address = f"127.0.0.1:{free.getsockname()[1]}"
    settings = {
        "PATH": os.environ["PATH"],
        "SECKILL_ADMIN_TOKEN": TOKEN,
        "SECKILL_OPS_ADDR": "127.0.0.1:0",
    }
    with tempfile.TemporaryDirectory() as folder:
        command = [binary, "standalone", "--data-dir", folder, "--http-addr", address]
        with subprocess.Popen(
            command, env=settings, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE
        ) as server:
            try:
                next(line for line in server.stderr or [] if line.rstrip().endswith(b"ready"))
                api, done, waits = f"http://{address}/api/v1/admin", threading.Event(), [0.0]
                writer = threading.Thread(target=write_until, args=(done, api, waits), daemon=True)
                writer.start()
                status, seconds = post(api + path, body)
                done.set()
                writer.join()
                kib = re.findall(r"VmHWM:\s*(\d+)", Path(f"/proc/{server.pid}/status").read_text())[
                    0
                ]
            finally:
                server.kill()
    return f"{status} | {seconds:.2f} s | {int(kib) // 1024} MiB | {max(waits):.2f} s"


def main() -> None:
    print("| upload | answer | time | peak memory | longest other write |\n|---|---|---|---|---|")
    for name, path, body in uploads():
        print(f"| {name} | {measure(sys.argv[1], path, body)} |", flush=True)


if __name__ == "__main__":
    main()
