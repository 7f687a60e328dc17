"""A shop beside seckill, with a pretend sign-in and pretend money. See docs/guides/integration.md."""

import hmac
import html
import json
import os
import threading
import time
import uuid
from datetime import UTC, datetime
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any
from urllib.error import HTTPError
from urllib.parse import parse_qsl, urlsplit
from urllib.request import Request, urlopen

import jwt
from standardwebhooks import Webhook, WebhookVerificationError

CALLBACK_URL = os.getenv("SECKILL_URL", "http://127.0.0.1:8080") + "/api/v1/payments/callback"
JWT_SECRET = os.environ["SECKILL_BUYER_JWT_SECRET"]
PAYMENTS = Webhook(os.environ["SECKILL_PAYMENT_SECRET"])
WEBHOOKS = Webhook(os.environ["SECKILL_WEBHOOK_SECRET"])

# A real shop keeps these in its database.
seen_webhooks: set[str] = set()
refunds: dict[str, list[int]] = {}  # By payment.
books = threading.Lock()


def sign_token(user: str) -> str:
    """A real shop takes the user from its own session, never from the request's query."""
    claims = {"sub": user, "email": f"{user}@example.com", "exp": int(time.time()) + 3600}
    return jwt.encode(claims, JWT_SECRET, algorithm="HS256")


def check_link(link: dict[str, str]) -> None:
    pay_by = datetime.fromtimestamp(int(link["pay_by"]), UTC)
    payload = f"{link['sale_id']}.{link['amount']}.{link['currency']}"
    expected = PAYMENTS.sign(link["order_id"], pay_by, payload)
    if not hmac.compare_digest(expected.encode(), link["signature"].encode()):
        raise ValueError("the link's signature is wrong")
    if pay_by < datetime.now(UTC):
        raise ValueError("the time to pay is over")


def report(kind: str, sale_id: str, order_id: str, payment: dict[str, Any], **more: str) -> Any:
    """Sends the callback and gives the order. A real shop queues it, and never gives up."""
    ids = {"sale_id": sale_id, "order_id": order_id, "payment_id": payment["id"]}
    money = {"amount": payment["amount"], "currency": payment["currency"]}
    body, message_id = (
        json.dumps({"type": kind, **ids, **money, **more}).encode(),
        str(uuid.uuid4()),
    )
    for pause in (0, 1, 2, 4, 8, 16, 32):
        time.sleep(pause)
        now = datetime.now(UTC)  # Each try is signed anew: an old signature is refused.
        headers = {
            "content-type": "application/json",
            "webhook-id": message_id,
            "webhook-timestamp": str(int(now.timestamp())),
            "webhook-signature": PAYMENTS.sign(message_id, now, body),
        }
        try:
            with urlopen(Request(CALLBACK_URL, body, headers), timeout=10) as response:
                return json.load(response)
        except OSError as error:
            if isinstance(error, HTTPError) and error.code < 500 and error.code != 429:
                raise ConnectionError(f"seckill refused {kind}: {error.read().decode()}") from error
            print(f"could not report {kind}: {error}")
    raise ConnectionError(f"seckill did not take {kind} for {payment['id']}")


def checkout(link: dict[str, str], *, pay: bool) -> str:
    check_link(link)
    if not pay:
        text = f"Order {link['order_id']}: {link['amount']} minor units of {link['currency']}"
        return f"<p>{html.escape(text)}</p><form method=post><button>Pay</button></form>"
    # A real shop charges the buyer here, and uses its payment provider's id.
    money = {"amount": int(link["amount"]), "currency": link["currency"]}
    payment = {"id": f"shop_{uuid.uuid4().hex}", **money}
    order = report("payment.succeeded", link["sale_id"], link["order_id"], payment)
    return f"<p>Your order is {html.escape(order['status'])}.</p>"


def pay_back(order: dict[str, Any], payment: dict[str, Any]) -> None:
    """Two events can name the same payment, so it sends only what it has not sent yet."""
    sent = refunds.setdefault(payment["id"], [])
    # `owed` leaves out what an operator has paid back by hand.
    if (amount := min(payment["owed"], payment["promised"] - sum(sent))) > 0:
        sent.append(amount)
        print(f"paid back {payment['id']}: {sent[-1]}")
    for number, amount in enumerate(sent):
        part = {**payment, "amount": amount}
        report("refund.succeeded", order["sale_id"], order["id"], part, refund_id=f"re_{number}")


def receive(webhook_id: str, event: dict[str, Any]) -> None:
    if webhook_id in seen_webhooks:
        return
    order = event["data"]
    for payment in order["payments"] if event["type"] == "order.refund_due" else []:
        # A payment that an operator recorded by hand is not this shop's to pay back.
        if payment["owed"] and payment["id"].startswith("shop_"):
            pay_back(order, payment)
    seen_webhooks.add(webhook_id)  # Last, so that an event that failed is handled again.
    print(f"received {event['type']} for order {order['id']}")


class Shop(BaseHTTPRequestHandler):
    def route(self) -> tuple[int, str, str]:
        url = urlsplit(self.path)
        query = dict(parse_qsl(url.query))
        match self.command, url.path:
            case "GET", "/token":
                return 200, "text/plain", sign_token(query["user"])
            case method, "/checkout":
                page = checkout(query, pay=method == "POST")
                return 200, "text/html", f"<!doctype html><title>Checkout</title>{page}"
            case "POST", "/webhooks":
                body = self.rfile.read(min(abs(int(self.headers["content-length"] or 0)), 1 << 20))
                event = WEBHOOKS.verify(body, dict(self.headers))
                with books:
                    receive(self.headers["webhook-id"], event)
                return 200, "text/plain", "ok"
        return 404, "text/plain", "not found"

    def do_GET(self) -> None:
        try:
            status, kind, text = self.route()
        except (KeyError, ValueError, OverflowError, WebhookVerificationError) as error:
            status, kind, text = 400, "text/plain", f"Refused: {error!r}"
        except OSError as error:
            status, kind, text = 500, "text/plain", str(error)
        self.send_response(status)
        self.send_header("content-type", f"{kind}; charset=utf-8")
        self.end_headers()
        self.wfile.write(text.encode())

    do_POST = do_GET


if __name__ == "__main__":
    host, port = os.getenv("SHOP_ADDR", "127.0.0.1:8090").rsplit(":", 1)
    ThreadingHTTPServer((host, int(port)), Shop).serve_forever()
