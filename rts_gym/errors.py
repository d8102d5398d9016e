"""The exception for a mistake in what a user gave."""


class InputError(ValueError):
    """Its message names the cause, so the command line shows it without a traceback."""
