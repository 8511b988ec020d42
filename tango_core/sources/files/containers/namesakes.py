"""Files of one import that have the same name. An answer finds its file by name, so each needs its own."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from pathlib import Path

from tango_core.domain.text import one_line


def telling_folders(files: Iterable[Path]) -> dict[Path, str]:
    """What goes before the name of each that has a namesake, such as `uk/`."""
    whole = {file: file.parent.resolve() / file.name for file in files}
    by_name = defaultdict[str, list[Path]](list)
    for path in dict.fromkeys(whole.values()):
        by_name[one_line(path.name)].append(path)
    folders = {
        path: folder
        for paths in by_name.values()
        if len(paths) > 1
        for path, folder in zip(paths, _shortest(paths), strict=True)
    }
    return {file: folders[path] for file, path in whole.items() if path in folders}


def _shortest(paths: Sequence[Path]) -> list[str]:
    for depth in range(1, max(len(path.parts) for path in paths)):
        folders = [one_line(Path(*path.parent.parts[-depth:]).as_posix()).rstrip("/") for path in paths]
        if len(set(folders)) == len(paths):
            return [f"{folder}/" for folder in folders]
    # They differ only in spaces, or in characters that are not shown.
    return [f"{one_line(path.parent.name)} ({turn})/" for turn, path in enumerate(paths, 1)]
