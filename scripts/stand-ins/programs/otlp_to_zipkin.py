"""Takes OTLP traces over HTTP and hands their spans to Jaeger's Zipkin port, less tags and links."""

import json
from collections import defaultdict
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from io import BytesIO
from urllib.request import Request, urlopen

ZIPKIN = "http://127.0.0.1:9411/api/v2/spans"
FIXED_SIZES = {1: 8, 5: 4}


def varint(stream: BytesIO) -> int:
    value = shift = 0
    while True:
        byte = stream.read(1)[0]
        value |= (byte & 0x7F) << shift
        shift += 7
        if byte < 0x80:
            return value


def fields(message: bytes) -> defaultdict[int, list[bytes]]:
    """A protobuf message's fields by number, less its varints."""
    found: defaultdict[int, list[bytes]] = defaultdict(list)
    stream = BytesIO(message)
    while stream.tell() < len(message):
        number, kind = divmod(varint(stream), 8)
        if kind == 0:
            varint(stream)
        else:
            found[number].append(stream.read(FIXED_SIZES.get(kind) or varint(stream)))
    return found


def service_of(resource: bytes) -> str:
    attributes = map(fields, fields(resource)[1])
    value = next(pair[2][0] for pair in attributes if pair[1] == [b"service.name"])
    return fields(value)[1][0].decode()


def to_zipkin(service: str, message: bytes) -> dict[str, object]:
    span = fields(message)
    start, end = (int.from_bytes(span[number][0], "little") // 1000 for number in (7, 8))
    return {
        "traceId": span[1][0].hex(),
        "id": span[2][0].hex(),
        "parentId": b"".join(span[4]).hex() or None,
        "name": span[5][0].decode(),
        "timestamp": start,
        "duration": max(end - start, 1),
        "localEndpoint": {"serviceName": service},
    }


class Handler(BaseHTTPRequestHandler):
    def do_POST(self) -> None:
        request = fields(self.rfile.read(int(self.headers["Content-Length"])))
        spans = [
            to_zipkin(service_of(batch[1][0]), span)
            for batch in map(fields, request[1])
            for scope in batch[2]
            for span in fields(scope)[2]
        ]
        headers = {"Content-Type": "application/json"}
        urlopen(Request(ZIPKIN, json.dumps(spans).encode(), headers)).close()
        self.send_response(200)
        self.send_header("Content-Length", "0")
        self.end_headers()


if __name__ == "__main__":
    ThreadingHTTPServer(("0.0.0.0", 4318), Handler).serve_forever()
