"""Short hashes, by which stored results name what they depend on."""

import hashlib
from collections.abc import Iterable


def digest(parts: Iterable[bytes]) -> str:
    return hashlib.sha256(b"\0".join(parts)).hexdigest()[:12]
