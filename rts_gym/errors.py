"""Tell a mistake in what a user gave from a bug in their code, whose traceback they need."""


class InputError(ValueError):
    """Its message names the cause, so the command line shows it without a traceback."""


class NotAnAgentError(InputError, TypeError):
    """An object was given as an agent, and cannot be one."""


class AgentExitError(RuntimeError):
    """In place of a SystemExit from a user's code, which would pass for the program's own end."""

    def __init__(self, message: str = "an agent called sys.exit()") -> None:
        super().__init__(message)


class running_user_code:  # noqa: N801, as contextlib names its own
    """Whatever is raised in this block is a bug in that code, even if we raised it.

    With `may_refuse`, an InputError is how the code turns down a game, and stays bad input.
    This is a class because it runs at every decision, and a generator is several times slower.
    """

    __slots__ = ("_may_refuse",)

    def __init__(self, may_refuse: bool = False) -> None:
        self._may_refuse = may_refuse

    def __enter__(self) -> None:
        pass

    def __exit__(self, kind: object, error: BaseException | None, traceback: object) -> None:
        if error is None:
            return
        if isinstance(error, SystemExit):
            raise AgentExitError from error
        if not (self._may_refuse and isinstance(error, InputError)):
            vars(error)["in_user_code"] = True  # unlike a traceback, this survives pickling


def is_from_user_code(error: BaseException) -> bool:
    return "in_user_code" in vars(error)


def is_bad_input(error: BaseException) -> bool:
    return isinstance(error, InputError | OSError) and not is_from_user_code(error)
