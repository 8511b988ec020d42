"""Signs of long work. They show only on a terminal, and leave nothing behind."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from tango_core import SourceLog, SyncLog
from tango_desktop.display.terminal import printable


@contextmanager
def progress_bar() -> Iterator[Callable[[SourceLog], None]]:
    with _bar() as show:
        yield lambda log: show(f"{log.name}: {log.rows:,} rows", log.rows, log.total_rows)


@contextmanager
def sync_bar() -> Iterator[Callable[[SyncLog], None]]:
    with _bar() as show:
        yield lambda log: show(log.in_words(), log.read["orders"], log.expected_orders)


@contextmanager
def _bar() -> Iterator[Callable[[str, int, int | None], None]]:
    from rich.console import Console
    from rich.progress import BarColumn, Progress, SpinnerColumn, TextColumn, TimeElapsedColumn

    console = Console(stderr=True)
    columns = (
        SpinnerColumn(),
        TextColumn("{task.description}", markup=False),
        BarColumn(),
        TimeElapsedColumn(),
    )
    with Progress(*columns, console=console, transient=True, disable=not console.is_terminal) as bar:
        task = bar.add_task("Starting", total=None)

        def show(words: str, done: int, total: int | None) -> None:
            # One more than there are, because the figures are still to be added up after the last one.
            bar.update(task, description=printable(words), completed=done, total=total and total + 1)

        yield show


@contextmanager
def spinner(text: str) -> Iterator[None]:
    from rich.console import Console

    with Console(stderr=True).status(text):
        yield
