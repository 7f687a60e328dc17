"""Holds the stand-ins to the providers' own clients, which pay and refund through them.

Usage: official_clients.py stripe URL SECRET_KEY
       official_clients.py alipay URL APP_ID APP_PRIVATE_KEY ALIPAY_PUBLIC_KEY
"""

import http.client
import importlib
import json
import os
import sys
import time
import urllib.request
from datetime import timedelta
from typing import Any

import stripe
from alipay_stand_in import TIME, now


def pay(url: str) -> None:
    """Without following the way back to the shop."""
    opener = urllib.request.OpenerDirector()
    opener.add_handler(urllib.request.HTTPHandler())
    assert opener.open(url, b"").status == 303


def try_stripe(url: str, key: str) -> None:
    client = stripe.StripeClient(key, base_addresses={"api": url}).v1
    price: Any = {"currency": "eur", "unit_amount": 500, "product_data": {"name": "Shoe"}}
    fields: Any = {
        "mode": "payment",
        "success_url": "http://127.0.0.1/back",
        "line_items": [{"quantity": 2, "price_data": price}],
    }
    session = client.checkout.sessions.create(fields, {"idempotency_key": "one"})
    assert client.checkout.sessions.create(fields, {"idempotency_key": "one"}).id == session.id
    for wrong in ({"payment_method_types": ["card"]}, {"expires_at": session.created + 60}):
        try:
            client.checkout.sessions.create(fields | wrong)
        except stripe.InvalidRequestError:
            continue
        raise AssertionError(f"{wrong} was accepted")
    pay(str(session.url))
    paid = client.checkout.sessions.retrieve(session.id)
    assert (paid.payment_status, paid.amount_total) == ("paid", 1000)
    refund = client.refunds.create({"payment_intent": str(paid.payment_intent), "amount": 300})
    assert [each.id for each in client.refunds.list().data] == [refund.id]


def try_alipay(url: str, app_id: str, private_key: str, public_key: str) -> None:
    def make(package: str, name: str, *arguments: object) -> Any:
        return getattr(importlib.import_module(f"alipay.aop.api.{package}{name}"), name)(*arguments)

    def request(name: str, **fields: str) -> Any:
        model = make("domain.", f"AlipayTrade{name}Model")
        for field, value in {"out_trade_no": "official_1_1", **fields}.items():
            setattr(model, field, value)
        made = make("request.", f"AlipayTrade{name}Request", model)
        made.return_url, made.notify_url = "http://127.0.0.1/back?a=b", "none"
        return made

    # The client stamps its requests with the local time, which Alipay reads as Beijing's.
    os.environ["TZ"] = "CST-8"
    time.tzset()
    # It also cannot take a port.
    web: Any = importlib.import_module("alipay.aop.api.util.WebUtils")
    connection = http.client.HTTPConnection(url.removeprefix("http://"))
    web.get_http_connection = lambda _, query, __: (f"/gateway.do?{query}", connection)
    config = make("", "AlipayClientConfig")
    config.server_url, config.app_id = f"{url}/gateway.do", app_id
    config.app_private_key, config.alipay_public_key = private_key, public_key
    client = make("", "DefaultAlipayClient", config)
    trade = {"total_amount": "10.00", "subject": "鞋", "product_code": "FAST_INSTANT_TRADE_PAY"}
    expires = (now() + timedelta(minutes=5)).strftime(TIME)
    link = client.page_execute(request("PagePay", time_expire=expires, **trade), "GET")
    assert urllib.request.urlopen(link).status == 200
    pay(f"{url}/pay/official_1_1")
    # The client verifies each answer's signature.
    assert json.loads(client.execute(request("Query")))["trade_status"] == "TRADE_SUCCESS"
    refund = request("Refund", out_request_no="one", refund_amount="3.00")
    assert [json.loads(client.execute(refund))["fund_change"] for _ in range(2)] == ["Y", "N"]


if __name__ == "__main__":
    if sys.argv[1] == "stripe":
        try_stripe(*sys.argv[2:])
    else:
        try_alipay(*sys.argv[2:])
