"""What the OpenAPI document says only in words."""

from typing import Any

import schemathesis

LARGEST_ID = 2**63 - 1


@schemathesis.hook
def filter_query(_context: schemathesis.HookContext, query: dict[str, Any] | None) -> bool:
    """An id's pattern allows any 19 digits."""
    texts = (str(value) for value in (query or {}).values())
    return not any(text.isascii() and text.isdigit() and int(text) > LARGEST_ID for text in texts)
