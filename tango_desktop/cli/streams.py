"""Standard output and error, whatever they are connected to."""

import errno
import io
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TextIO

from tango_core import TangoError

_NO_ROOM = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)
# For what cannot be encoded, such as a file name that is not UTF-8.
_STAND_INS = "backslashreplace"


@contextmanager
def guarded_streams() -> Iterator[None]:
    """A pipe or a file gets UTF-8. A full disk is an error to tell, and a reader that has left is none."""
    sys.stdout, sys.stderr = _prepared(sys.stdout), _prepared(sys.stderr)
    try:
        try:
            yield
        finally:
            _flush(sys.stdout)
    except (OSError, ExceptionGroup) as error:
        fault: BaseException = error
        # The server's come in groups, from its tasks.
        while isinstance(fault, ExceptionGroup):
            fault = fault.exceptions[0]
        if isinstance(fault, OSError) and fault.errno in _NO_ROOM:
            raise TangoError(
                f"Tango could not write all of its output ({fault.strerror}), so free some space; any "
                "change that it had already made is kept."
            ) from None
        if isinstance(fault, OSError) and _is_closed_pipe(fault):
            sys.exit(1)
        raise


def has_a_screen() -> bool:
    """Whether the dashboard can be drawn and can get keys."""
    return sys.stdin.isatty() and sys.stdout.isatty() and os.environ.get("TERM") != "dumb"


def tell_last(message: str) -> None:
    """There is nowhere to say that this failed."""
    with suppress(OSError):
        try:
            print(message, file=sys.stderr)
        finally:
            _flush(sys.stderr)


def _prepared(stream: TextIO | None) -> TextIO:
    if stream is None:
        return Path(os.devnull).open("w", encoding="utf-8")
    if isinstance(stream, io.TextIOWrapper):
        # Windows would give a pipe its code page. A terminal's own encoding is all that it can show.
        encoding = stream.encoding if stream.isatty() else "utf-8"
        if (stream.encoding, stream.errors) != (encoding, _STAND_INS):
            stream.reconfigure(encoding=encoding, errors=_STAND_INS)
    return stream


def _flush(stream: TextIO) -> None:
    try:
        if not stream.closed:
            stream.flush()
    except OSError as fault:
        # Or Python would try again as it exits, and complain.
        os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
        if not _is_closed_pipe(fault):
            raise


def _is_closed_pipe(fault: OSError) -> bool:
    return fault.errno == errno.EPIPE or (
        sys.platform == "win32" and fault.errno == errno.EINVAL and fault.filename is None
    )
