"""The running services, as the probes reach them: by the API, and by what Linux tells of them."""

import json
import os
import sys
import time
from collections.abc import Callable, Iterator
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import Any
from urllib.request import ProxyHandler, Request, build_opener

GATEWAY = os.environ["SECKILL_URL"]
PATIENCE_SECS = 900


def fetch(path: str, body: object = None, method: str | None = None) -> bytes:
    data = None if body is None else json.dumps(body).encode()
    headers = {"Authorization": f"Bearer {os.environ['SECKILL_ADMIN_TOKEN']}"}
    request = Request(f"{GATEWAY}/api/v1{path}", data, headers, method=method)
    with build_opener(ProxyHandler({})).open(request, timeout=PATIENCE_SECS) as answer:
        return bytes(answer.read())


def call(path: str, body: object = None, method: str | None = None) -> Any:
    return json.loads(fetch(path, body, method))


def in_days(days: float) -> str:
    return (datetime.now(UTC) + timedelta(days=days)).isoformat()


def wait_until(what: str, holds: Callable[[], bool]) -> None:
    deadline = time.monotonic() + PATIENCE_SECS
    while not holds():
        if time.monotonic() > deadline:
            sys.exit(f"gave up waiting until {what}")
        time.sleep(0.1)


def processes(*names: str) -> Iterator[Path]:
    for folder in Path("/proc").glob("[0-9]*"):
        try:
            if (folder / "comm").read_text().strip() in names:
                yield folder
        except OSError:
            continue


def cores_in_use(secs: int) -> float:
    def ticks() -> int:
        stats = ((each / "stat").read_text().split() for each in watched)
        return sum(int(stat[13]) + int(stat[14]) for stat in stats)

    watched = list(processes("seckill", "mysqld", "redis-server"))
    before = ticks()
    time.sleep(secs)
    return (ticks() - before) / os.sysconf("SC_CLK_TCK") / secs


def service(role: str) -> Path:
    def plays(folder: Path) -> bool:
        return (folder / "cmdline").read_bytes().split(b"\0")[1] == role.encode()

    return next(filter(plays, processes("seckill")))
