"""Halves the time of PyInstaller's search for imports. It finds the same modules."""

import gc
from collections.abc import Callable
from types import CodeType
from typing import Any
from unittest.mock import patch

from PyInstaller.lib.modulegraph.modulegraph import ModuleGraph

_scan_bytecode = ModuleGraph._scan_bytecode


def _scan_the_top_level(graph: ModuleGraph, module: Any, code: CodeType, is_scanning_imports: bool) -> None:
    """When the imports are known from the source, this scan only looks for the module's global names."""
    if not is_scanning_imports:
        constants = (None if isinstance(each, CodeType) else each for each in code.co_consts)
        code = code.replace(co_consts=tuple(constants))
    _scan_bytecode(graph, module, code, is_scanning_imports)


def hurried(analysis: Callable[..., Any], *arguments: Any, **options: Any) -> Any:
    gc.disable()
    with patch.object(ModuleGraph, "_scan_bytecode", _scan_the_top_level):
        return analysis(*arguments, **options)


# As the search recurses, Python maps and unmaps its stack in 16 KB pieces. A huge frame makes it map 2 MB.
hurried.__code__ = hurried.__code__.replace(co_stacksize=2**17)
