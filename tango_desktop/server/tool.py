"""A tool: one of the shop's questions or changes, with the words that tell a model when to use it."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Literal

from pydantic import BaseModel

from tango_core.domain.replies import Query

if TYPE_CHECKING:
    from tango_core import Shop

Effect = Literal["reads", "adds", "removes"]


@dataclass(frozen=True)
class Tool:
    name: str
    title: str
    description: str
    arguments: type[Query]
    reply: type[BaseModel]
    answer: Callable[["Shop", Any], BaseModel]
    effect: Effect = "reads"
    # A second, identical call would change something more.
    repeats: bool = False
    # Whatever it writes goes to the workspace, which a read-only connection may change too.
    in_workspace: bool = False

    @property
    def changes_shop(self) -> bool:
        return self.effect != "reads" and not self.in_workspace
