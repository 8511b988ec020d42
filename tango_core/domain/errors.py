"""Errors a merchant or a model can act on. Each message says what is wrong and how to fix it."""

from collections.abc import Sequence

from tango_core.domain.import_questions import ImportQuestion


class TangoError(Exception):
    """Safe to show as it is: front ends print the message and no traceback."""

    def __init__(self, message: object = "", questions: Sequence[ImportQuestion] = ()) -> None:
        """An import's `questions` are for a front end that can ask. The message names their option."""
        super().__init__(message)
        self.questions = questions


class BadRequest(TangoError):
    """An argument, date, SKU or name that Tango cannot use."""


class OutOfStock(TangoError):
    """An order asks for more than there is."""


class NotAllowed(TangoError):
    """A write that this shop, folder or mode does not take."""


class UnreadableFile(TangoError):
    """A file that cannot be imported without guessing."""


class AccessRefused(TangoError):
    """A platform's credentials are missing or wrong, or may not read enough."""


class PlatformFault(TangoError):
    """A platform could not be reached, or gave no usable answer. A later sync may do better."""


class ShopNotFound(TangoError):
    """No shop has that name."""


class ShopBusy(TangoError):
    """Another process held the shop for too long, or a question ran past its deadline."""


class ShopUnreachable(TangoError):
    """The server that holds the shop does not answer, or refuses. The next call connects again."""


class ShopDamaged(TangoError):
    """The database cannot be read. Tango leaves it as it is."""


class ShopTooNew(TangoError):
    """The database was written by a later Tango."""
