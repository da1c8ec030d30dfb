"""What Polloi raises, and what it warns of."""


class Error(Exception):
    """Bad input, in the command's words: the cause, the place and the fix."""

    __module__ = "polloi"


class InputWarning(UserWarning):
    """Something in the input is suspect, and the work goes on."""

    __module__ = "polloi"
