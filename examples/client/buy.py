"""Buys one unit with a client that is generated from a gateway's OpenAPI document.

    openapi-python-client generate --url $SECKILL_URL/openapi.json --meta none \\
        --output-path seckill_client
    PYTHONPATH=. python buy.py $SECKILL_URL BUYER_TOKEN SALE
"""

import sys
from typing import TypeVar

from seckill_client import AuthenticatedClient
from seckill_client.api.catalog import get_sale
from seckill_client.api.orders import get_order, issue_pass, purchase
from seckill_client.models import Order, Pass, PassRequest, PurchaseRequest, Sale

T = TypeVar("T")


def expect(answer: object, kind: type[T]) -> T:
    if not isinstance(answer, kind):
        sys.exit(f"it was refused: {answer}")
    return answer


def buy(url: str, token: str, sale_id: str) -> None:
    client = AuthenticatedClient(base_url=url, token=token)
    sale = expect(get_sale.sync(sale_id, client=client), Sale)
    granted = expect(issue_pass.sync(sale.id, client=client, body=PassRequest()), Pass)
    wish = PurchaseRequest(pass_=granted.pass_, variant_id=sale.variants[0].id)
    order = expect(purchase.sync(sale.id, client=client, body=wish), Order)
    while order.status == "queued":
        order = expect(get_order.sync(sale.id, order.id, client=client, wait=30), Order)
    print(f"order {order.id} for {order.item_name} is {order.status}")


if __name__ == "__main__":
    buy(*sys.argv[1:])
