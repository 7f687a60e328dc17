"""What the stand-ins for Stripe and Alipay share: a server on loopback that can misbehave.

POST /_faults sets the faults, and GET /_books gives what was charged and refunded.
"""

import json
import random
import threading
import time
import urllib.request
from abc import ABC, abstractmethod
from collections import Counter, defaultdict, deque
from dataclasses import dataclass, field
from html import escape
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any
from urllib.parse import parse_qsl, urlsplit

Json = dict[str, Any]
NOTIFICATION_TRIES = 8
LOOPBACK = ("127.0.0.1", "localhost")


@dataclass
class Faults:
    """The first six are chances, from 0 to 1."""

    lost_answers: float = 0
    too_many: float = 0
    errors_before: float = 0
    errors_after: float = 0
    lost_notifications: float = 0
    repeated_notifications: float = 0
    notification_delay_secs: float = 0
    away: bool = False
    refunds: str = "succeed"  # Or "refuse", or at Stripe "pend" or "forbid".


@dataclass
class Request:
    method: str
    path: str
    fields: dict[str, str]
    headers: dict[str, str]


@dataclass
class Answer:
    status: int
    body: str
    headers: dict[str, str] = field(default_factory=dict)


def as_json(value: object, status: int = 200) -> Answer:
    return Answer(status, json.dumps(value), {"Content-Type": "application/json"})


def pay_page(provider: str, title: str, amount: str, action: str) -> Answer:
    page = (
        '<!doctype html><meta charset="utf-8"><link rel="icon" href="data:,">'
        f"<title>{provider}</title><h1>A stand-in for {provider}</h1>"
        f"<p>{escape(title)}: {escape(amount)}</p>"
        f'<form method="post" action="{escape(action)}"><button>Pay</button></form>'
    )
    return Answer(200, page, {"Content-Type": "text/html"})


class StandIn(ABC):
    def __init__(self, port: int) -> None:
        self.port = port
        self.faults = Faults()
        self.lock = threading.Lock()
        self.random = random.Random(1)
        self.counts: Counter[str] = Counter()
        self.calls: dict[str, deque[float]] = defaultdict(deque)

    @abstractmethod
    def call(self, request: Request) -> Answer:
        """A request from the shop's server."""

    @abstractmethod
    def act(self, request: Request) -> Answer | None:
        """A request from a buyer, or from the seller at the dashboard. None for any other."""

    @abstractmethod
    def books(self) -> list[Json]:
        """Each session with its order, its state, and what was charged and refunded."""

    def strikes(self, fault: str) -> bool:
        struck = bool(self.random.random() < getattr(self.faults, fault))
        self.counts[fault] += struck
        return struck

    def is_over_limit(self, name: str, per_sec: int) -> bool:
        now, times = time.monotonic(), self.calls[name]
        while times and times[0] < now - 1:
            times.popleft()
        if len(times) >= per_sec:
            self.counts["over_limit"] += 1
            return True
        times.append(now)
        return False

    def notify(self, url: str, body: str, headers: dict[str, str], acknowledgement: str) -> None:
        if urlsplit(url).hostname not in LOOPBACK or self.strikes("lost_notifications"):
            return
        request = urllib.request.Request(url, body.encode(), headers)
        for _ in range(2 if self.strikes("repeated_notifications") else 1):
            delay = self.random.random() * self.faults.notification_delay_secs
            arguments = (request, delay, acknowledgement)
            threading.Thread(target=self.deliver, args=arguments, daemon=True).start()

    def deliver(self, request: urllib.request.Request, delay: float, acknowledgement: str) -> None:
        opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        for tries in range(NOTIFICATION_TRIES):
            time.sleep(delay + tries)
            try:
                with opener.open(request, timeout=20) as answer:
                    if answer.read().decode().startswith(acknowledgement):
                        with self.lock:
                            self.counts["acknowledged"] += 1
                        return
            except OSError:
                continue

    def answer(self, request: Request, body: bytes) -> Answer | None:
        """None hangs up."""
        if request.path == "/_faults":
            self.faults = Faults(**json.loads(body))
            return as_json({})
        if request.path == "/_books":
            return as_json({"sessions": self.books(), "counts": self.counts})
        if acted := self.act(request):
            return acted
        if self.faults.away:
            self.counts["away"] += 1
            return None
        answer = self.call(request)
        return None if self.strikes("lost_answers") else answer

    def serve(self) -> None:
        stand_in = self

        class Handler(BaseHTTPRequestHandler):
            protocol_version = "HTTP/1.1"
            disable_nagle_algorithm = True

            def do_POST(self) -> None:
                url = urlsplit(self.path)
                body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
                fields = dict(parse_qsl(url.query) + parse_qsl(body.decode()))
                headers = {name.lower(): value for name, value in self.headers.items()}
                with stand_in.lock:
                    answer = stand_in.answer(Request(self.command, url.path, fields, headers), body)
                if answer is None:
                    self.close_connection = True
                    return
                self.send_response(answer.status)
                content = answer.body.encode()
                for name, value in {**answer.headers, "Content-Length": len(content)}.items():
                    self.send_header(name, str(value))
                self.end_headers()
                self.wfile.write(content)

            do_GET = do_POST

            def log_message(self, *_: object, **__: object) -> None:
                pass

        ThreadingHTTPServer.request_queue_size = 256
        ThreadingHTTPServer(("127.0.0.1", self.port), Handler).serve_forever()
