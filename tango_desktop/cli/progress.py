"""Signs of long work. They show only on a terminal, and leave nothing behind."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from tango_core import SourceLog
from tango_desktop.cli.output import printable


@contextmanager
def progress_bar() -> Iterator[Callable[[SourceLog], None]]:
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

        def show(log: SourceLog) -> None:
            # One more than there are, because the figures are still to be added up after the last row.
            total = log.total_rows and log.total_rows + 1
            bar.update(
                task, description=f"{printable(log.name)}: {log.rows:,} rows", completed=log.rows, total=total
            )

        yield show


@contextmanager
def spinner(text: str) -> Iterator[None]:
    from rich.console import Console

    with Console(stderr=True).status(text):
        yield
