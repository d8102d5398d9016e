"""Keep unpickled records as quick to pass to compiled code as new ones."""

from typing import Any

from rts_gym.compiled import new_records


def recognised(records: Any, declaration: type) -> Any:
    """The same memory under the dtype object that Numba knows at once. Unpickling makes an equal
    one, which Numba would compare field by field on every call."""
    return records.view(new_records(declaration, 0).dtype)
