"""Tell a mistake in what a user gave from a bug in their code, whose traceback they need."""

from collections.abc import Iterator
from contextlib import contextmanager


class InputError(ValueError):
    """Its message names the cause, so the command line shows it without a traceback."""


class NotAnAgentError(InputError, TypeError):
    """An object was given as an agent, and cannot be one."""


class AgentExitError(RuntimeError):
    """In place of a SystemExit from a user's code, which would pass for the program's own end."""

    def __init__(self, message: str = "an agent called sys.exit()") -> None:
        super().__init__(message)


@contextmanager
def running_user_code() -> Iterator[None]:
    """Whatever is raised in this block is a bug in that code, even if we raised it."""
    try:
        yield
    except SystemExit as error:
        raise AgentExitError from error
    except (InputError, OSError) as error:
        vars(error)["in_user_code"] = True  # unlike a traceback, this survives pickling
        raise


def is_bad_input(error: BaseException) -> bool:
    return isinstance(error, InputError | OSError) and "in_user_code" not in vars(error)
