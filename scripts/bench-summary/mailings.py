"""A message, the reminders and the call-off of one large sale, each begun and seen to its end."""

import base64
import hmac
import json
import os
import time
from concurrent.futures import ThreadPoolExecutor
from http.client import HTTPConnection
from typing import Any
from urllib.parse import urlsplit

from product import GATEWAY, call, cores_in_use, in_days, service, wait_until

REMINDED = "Reminded"
CONNECTIONS = 64


def token_of(number: int) -> str:
    def encode(data: bytes) -> str:
        return base64.urlsafe_b64encode(data).decode().rstrip("=")

    claims = {"sub": f"{number}", "email": f"{number}@example.com", "exp": int(time.time()) + 3600}
    text = ".".join(encode(json.dumps(part).encode()) for part in ({"alg": "HS256"}, claims))
    key = os.environ["SECKILL_BUYER_JWT_SECRET"].encode()
    return f"{text}.{encode(hmac.digest(key, text.encode(), 'sha256'))}"


def ask_for_reminders(sale_id: str, buyers: range) -> None:
    link = HTTPConnection(urlsplit(GATEWAY).netloc)
    for number in buyers:
        headers = {"Authorization": f"Bearer {token_of(number)}"}
        link.request("PUT", f"/api/v1/sales/{sale_id}/reminder", headers=headers)
        answer = link.getresponse()
        if not answer.read() or answer.status != 200:
            raise RuntimeError(f"a reminder was answered with {answer.status}")


def sale_for(job: str) -> Any:
    sales = call("/admin/sales")["items"]
    if job == "reminder":
        return next(sale for sale in sales if sale["item"]["name"] == REMINDED)
    return min(sales, key=lambda sale: str(sale["starts_at"]) if sale["stock"] > 1 else "z")


def rest() -> None:
    wait_until("the services rest", lambda: cores_in_use(2) < 0.2)


def peak_mib() -> float:
    """The order and notification services' peaks so far, together."""
    texts = [(service(role) / "status").read_text() for role in ("order", "notification")]
    return sum(int(text.split("VmHWM:")[1].split()[0]) for text in texts) / 1024


def prepare() -> dict[str, float]:
    """After a rush: its buyers pay, and as many ask to be reminded of another sale."""
    sale = sale_for("message")
    call(f"/admin/sales/{sale['id']}/all-orders/mark-paid", {})
    terms = {"currency": "USD", "price": 1, "stock": 1, "starts_at": in_days(1)}
    later = call("/admin/sales", {"item": {"name": REMINDED}, "ends_at": in_days(2), **terms})
    shares = [range(first, sale["stock"], CONNECTIONS) for first in range(CONNECTIONS)]
    with ThreadPoolExecutor(CONNECTIONS) as pool:
        list(pool.map(ask_for_reminders, [later["id"]] * CONNECTIONS, shares))
    rest()
    return {}


def begin(job: str) -> dict[str, float]:
    rest()
    path, figures = f"/admin/sales/{sale_for(job)['id']}", {"mib": peak_mib(), "at": time.time()}
    if job == "message":
        call(f"{path}/messages", {"audience": "buyers", "subject": "News", "text": "Hello."})
    elif job == "reminder":
        call(path, {"starts_at": in_days(1 / 24)}, "PATCH")
    else:
        call(path, {"send_mail": True}, "PATCH")
        call(f"{path}/call-off", {"message": "Sorry."})
    return figures


def finish(job: str) -> dict[str, float]:
    def progress() -> Any:
        return next(each for each in call(f"{path}/messages")["items"] if each["kind"] == job)

    def is_sending() -> bool:
        return bool(call(f"/admin/deliveries?sale_id={sale_id}&state=pending&limit=1")["items"])

    sale_id = sale_for(job)["id"]
    path = f"/admin/sales/{sale_id}"
    outlasts_rush = not progress()["finished"] or is_sending()
    wait_until("all are told", lambda: progress()["finished"] and not is_sending())
    return {
        "outlasts_rush": outlasts_rush,
        "done": progress()["done"],
        "mib": peak_mib(),
        "at": time.time(),
    }
