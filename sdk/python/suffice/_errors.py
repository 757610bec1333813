"""The exceptions that say more than that a call failed."""


class BadInput(Exception):
    """The user's data or settings are wrong. The message is shown without a traceback, and nothing is retried."""


class Withheld(Exception):
    """The case cannot go on as it was calibrated. The run completes the acquisition and ends uncertified."""


class Unsure(Exception):
    """An instrument cannot tell whether a measurement happened. The run asks an operator."""
