"""Alipay's web payment, queries, closing and refunds.

The official library verifies every request, and signs every answer and notification.
Usage: alipay_stand_in.py PORT APP_ID APP_PUBLIC_KEY ALIPAY_PRIVATE_KEY, with the keys in base64.
"""

import json
import re
import sys
from datetime import datetime, timedelta, timezone
from decimal import Decimal
from urllib.parse import urlencode

import rsa  # type: ignore[import-not-found]
from alipay.aop.api.util import SignatureUtils as signatures  # type: ignore[import-not-found]
from stand_in import Answer, Json, Request, StandIn, as_json, pay_page

BEIJING = timezone(timedelta(hours=8))
TIME = "%Y-%m-%d %H:%M:%S"
PRODUCTS = {
    "alipay.trade.page.pay": "FAST_INSTANT_TRADE_PAY",
    "alipay.trade.wap.pay": "QUICK_WAP_WAY",
}
CALLS_PER_SEC = 25


class Refused(Exception):
    pass


def require(holds: object, sub_code: str) -> None:
    if not holds:
        raise Refused(sub_code)


def now() -> datetime:
    return datetime.now(BEIJING)


def read_time(text: str) -> datetime:
    return datetime.strptime(text, TIME).replace(tzinfo=BEIJING)


def fen(yuan: str) -> int:
    require(re.fullmatch(r"\d{1,9}(\.\d\d?)?", yuan) and Decimal(yuan) > 0, "ACQ.INVALID_PARAMETER")
    return int(Decimal(yuan) * 100)


def refunded(trade: Json) -> int:
    return sum(map(fen, trade["refunds"].values()))


class Alipay(StandIn):
    def __init__(self, port: int, app_id: str, app_public_key: str, private_key: str) -> None:
        super().__init__(port)
        self.app_id, self.app_public_key, self.private_key = app_id, app_public_key, private_key
        self.trades: dict[str, Json] = {}

    def sign(self, text: str) -> str:
        return str(signatures.sign_with_rsa2(self.private_key, text, "utf-8"))

    def signed(self, fields: dict[str, str]) -> str:
        signature = self.sign(signatures.get_sign_content(fields))
        return urlencode({**fields, "sign_type": "RSA2", "sign": signature})

    def content_of(self, request: Request) -> Json:
        fields = dict(request.fields)
        signature = fields.pop("sign", "")
        require(fields.get("app_id") == self.app_id, "isv.invalid-app-id")
        require(
            fields["sign_type"] == "RSA2" and fields["version"] == "1.0", "isv.invalid-parameter"
        )
        require(
            abs(read_time(fields["timestamp"]) - now()) < timedelta(hours=1),
            "isv.invalid-timestamp",
        )
        try:
            text = signatures.get_sign_content(fields).encode(fields["charset"])
            signatures.verify_with_rsa(self.app_public_key, text, signature)
        except rsa.VerificationError as wrong:
            raise Refused("isv.invalid-signature") from wrong
        return dict(json.loads(fields["biz_content"]))

    def call(self, request: Request) -> Answer:
        method, failure = (
            request.fields["method"],
            {"code": "20000", "sub_code": "isp.unknow-error"},
        )
        try:
            content = self.content_of(request)
            is_over = self.is_over_limit(method, CALLS_PER_SEC) or self.strikes("too_many")
            require(not is_over, "isv.app-call-limited")
            result = failure
            if not self.strikes("errors_before"):
                done = {"code": "10000", "msg": "Success", **self.execute(method, content)}
                result = failure if self.strikes("errors_after") else done
        except Refused as refusal:
            code = "40004" if str(refusal).startswith("ACQ.") else "40002"
            result = {"code": code, "sub_code": str(refusal), "sub_msg": "请求被拒绝"}
        # Alipay escapes slashes, so an answer that is parsed and written again has another signature.
        text = json.dumps({**result, "note": "a/b"}, ensure_ascii=False).replace("/", r"\/")
        body = f'{{"{method.replace(".", "_")}_response":{text},"sign":"{self.sign(text)}"}}'
        return Answer(200, body, {"Content-Type": "application/json;charset=utf-8"})

    def find(self, content: Json) -> Json:
        by_number = (
            each for each in self.trades.values() if each["trade_no"] == content.get("trade_no")
        )
        trade = self.trades.get(content.get("out_trade_no", "")) or next(by_number, {})
        require(trade, "ACQ.TRADE_NOT_EXIST")
        if trade["trade_status"] == "WAIT_BUYER_PAY" and now() > trade["expires"]:
            trade["trade_status"] = "TRADE_CLOSED"
        return trade

    def execute(self, method: str, content: Json) -> Json:
        trade = self.find(content)
        names = {name: trade[name] for name in ("trade_no", "out_trade_no")}
        if method == "alipay.trade.query":
            shown = ("trade_status", "total_amount", "send_pay_date")
            return {**names, **{name: trade[name] for name in shown if name in trade}}
        if method == "alipay.trade.close":
            require(trade["trade_status"] == "WAIT_BUYER_PAY", "ACQ.TRADE_STATUS_ERROR")
            trade["trade_status"] = "TRADE_CLOSED"
            return names
        if method == "alipay.trade.refund":
            is_new = self.refund(trade, content["out_request_no"], content["refund_amount"])
            return {**names, "fund_change": "Y" if is_new else "N"}
        require(method == "alipay.trade.fastpay.refund.query", "isv.invalid-method")
        amount = trade["refunds"].get(content["out_request_no"])
        return (
            {**names, "refund_amount": amount, "refund_status": "REFUND_SUCCESS"} if amount else {}
        )

    def refund(self, trade: Json, request: str, amount: str) -> bool:
        require(re.fullmatch(r"\w{1,64}", request), "ACQ.INVALID_PARAMETER")
        if request in trade["refunds"]:
            require(trade["refunds"][request] == amount, "ACQ.DISCORDANT_REPEAT_REQUEST")
            return False
        left = fen(trade["total_amount"]) - refunded(trade)
        require(trade["trade_status"] == "TRADE_SUCCESS", "ACQ.TRADE_STATUS_ERROR")
        require(fen(amount) <= left, "ACQ.REFUND_AMT_NOT_EQUAL_TOTAL")
        require(self.faults.refunds != "refuse", "ACQ.SELLER_BALANCE_NOT_ENOUGH")
        trade["refunds"][request] = amount
        if fen(amount) == left:
            trade["trade_status"] = "TRADE_CLOSED"
        self.tell(trade, out_biz_no=request, refund_fee=f"{Decimal(refunded(trade)) / 100:.2f}")
        return True

    def tell(self, trade: Json, **more: str) -> None:
        shown = ("trade_no", "out_trade_no", "trade_status", "total_amount", "subject")
        fields = {name: trade[name] for name in shown}
        fields |= {"app_id": self.app_id, "charset": "utf-8", "gmt_payment": trade["send_pay_date"]}
        self.notify(trade["notify_url"], self.signed({**fields, **more}), {}, "success")

    def show(self, request: Request) -> Answer:
        """A trade exists only from when its buyer gets here."""
        content, fields = self.content_of(request), request.fields
        number, expires = content["out_trade_no"], read_time(content["time_expire"])
        require(
            re.fullmatch(r"\w{1,64}", number) and fen(content["total_amount"]),
            "ACQ.INVALID_PARAMETER",
        )
        require(content["product_code"] == PRODUCTS[fields["method"]], "ACQ.ACCESS_FORBIDDEN")
        lasts = expires - now()
        require(
            number in self.trades or timedelta(minutes=1) <= lasts <= timedelta(days=15),
            "ACQ.INVALID_PARAMETER",
        )
        trade = {
            **content,
            **{name: fields[name] for name in ("return_url", "notify_url")},
            "trade_no": f"2030{self.port}{len(self.trades):019}",
            "trade_status": "WAIT_BUYER_PAY",
            "expires": expires,
            "refunds": {},
        }
        self.trades.setdefault(number, trade)
        return pay_page("Alipay", content["subject"], content["total_amount"], f"/pay/{number}")

    def pay(self, trade: Json) -> Answer:
        require(trade["trade_status"] == "WAIT_BUYER_PAY", "ACQ.TRADE_HAS_CLOSE")
        trade.update(trade_status="TRADE_SUCCESS", send_pay_date=now().strftime(TIME))
        self.tell(trade)
        query = self.signed({name: trade[name] for name in ("trade_no", "out_trade_no")})
        return Answer(303, "", {"Location": f"{trade['return_url']}&{query}"})

    def act(self, request: Request) -> Answer | None:
        _, action, *rest = request.path.split("/")
        try:
            if request.fields.get("method") in PRODUCTS:
                return self.show(request)
            if action == "pay":
                return self.pay(self.find({"out_trade_no": rest[0]}))
            if action == "_refund":
                trade, amount = (
                    self.find({"trade_no": rest[0]}),
                    Decimal(request.fields["amount"]) / 100,
                )
                return as_json(
                    self.refund(trade, f"dashboard_{len(trade['refunds'])}", f"{amount:.2f}")
                )
        except Refused as refusal:
            return Answer(410, str(refusal))
        return None

    def books(self) -> list[Json]:
        return [
            {
                "order_id": number.split("_")[2],
                "state": "open"
                if trade["trade_status"] == "WAIT_BUYER_PAY"
                else trade["trade_status"],
                "payment_id": trade["trade_no"],
                "charged": fen(trade["total_amount"]) if "send_pay_date" in trade else 0,
                "refunded": refunded(trade),
            }
            for number, trade in self.trades.items()
        ]


if __name__ == "__main__":
    Alipay(int(sys.argv[1]), *sys.argv[2:]).serve()
