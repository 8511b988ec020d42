"""The tools on offer and the shop they answer about. `tango serve` and `tango call` both go through it."""

import os
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from difflib import get_close_matches
from pathlib import Path
from typing import TYPE_CHECKING, Any

from pydantic import BaseModel, RootModel

import tango_core
from tango_core import BadRequest, NotAllowed, TangoError
from tango_core.domain.advice import Reader, read_by
from tango_core.domain.pages import MAX_REPLY_CHARACTERS
from tango_core.domain.text import clip
from tango_desktop import activity
from tango_desktop.server.arguments import checked
from tango_desktop.server.masks import Masks
from tango_desktop.server.tool import Tool
from tango_desktop.server.toolsets import TOOLSETS, tools_in
from tango_desktop.server.view_tools import view_tools_for

if TYPE_CHECKING:
    from tango_core import Shop
    from tango_core.shops.outside import OutsideDatabase


class Toolbox:
    def __init__(
        self,
        toolsets: list[str],
        shop: str | None = None,
        read_only: bool = False,
        config_dir: Path | None = None,
    ) -> None:
        """Without a `shop`, each call is about SHOP_DB_PATH's database, or else the active shop."""
        self._outside = None if shop else _outside_database()
        read_only |= self._outside is not None
        self.tools = {tool.name: tool for tool in tools_in(toolsets) if not (read_only and tool.changes_shop)}
        self.view_tools = view_tools_for(self.tools)
        self.toolsets = toolsets
        self.masks = Masks()
        self._shop = shop
        self._read_only = read_only
        self._config_dir = config_dir

    def for_reading(self) -> "Toolbox":
        return self if self._read_only else Toolbox(self.toolsets, self._shop, True, self._config_dir)

    def _open_shop(self, client: str, user: str | None = None) -> "Shop":
        """`user` stands for a token, and picks whose workspace it is."""
        if self._outside:
            return self._outside.open(client, True, user, self._config_dir)
        return tango_core.open_shop(
            self._shop,
            read_only=self._read_only,
            actor=client,
            paged=True,
            user=user,
            config_dir=self._config_dir,
        )

    def call(self, name: str, arguments: dict[str, Any], client: str, user: str | None = None) -> BaseModel:
        started, shop_name, outcome = time.monotonic(), "", "error"
        try:
            with self._for_a_model():
                tool = self._tool(name)
                query = checked(tool.arguments, self.masks.lifted(arguments))
                shop = self._open_shop(client, user)
                shop_name = shop.name
                reply = self.masks.in_reply(tool.answer(shop, query))
            if tool.effect == "reads" and len(reply.model_dump_json()) > MAX_REPLY_CHARACTERS:
                raise BadRequest("The answer is too long to send. Narrow the question or lower `limit`.")
            outcome = "ok"
            return reply
        finally:
            activity.record(client, name, shop_name, time.monotonic() - started, outcome)

    def read(self, question: Callable[["Shop"], object], client: str) -> BaseModel:
        """For a resource or a completion."""
        with self._for_a_model():
            return self.masks.in_reply(RootModel[Any](question(self._open_shop(client))))

    @contextmanager
    def _for_a_model(self) -> Iterator[None]:
        try:
            with read_by(Reader()):
                yield
        except TangoError as error:
            error.args = (self.masks.in_text(str(error)),)
            raise

    def _tool(self, name: str) -> Tool:
        if found := self.tools.get(name) or self.view_tools.get(name):
            return found
        for toolset in TOOLSETS:
            for tool in tools_in([toolset]):
                if tool.name == name and self._read_only and tool.changes_shop:
                    raise NotAllowed(f"`{name}` writes, and this connection is read-only.")
                if tool.name == name:
                    raise BadRequest(
                        f"`{name}` is not offered. Start Tango with `{toolset}` in `--toolsets`."
                    )
        name = clip(name, 60)
        offered = get_close_matches(name, self.tools, 3) or self.tools
        raise BadRequest(f"There is no tool `{name}`. Try one of: {', '.join(offered)}.")


def _outside_database() -> "OutsideDatabase | None":
    if not (path := os.environ.get("SHOP_DB_PATH", "").strip()):
        return None
    from tango_core.shops.outside import OutsideDatabase

    return OutsideDatabase(Path(path).expanduser(), os.environ.get("SHOP_DB_CURRENCY", "").strip() or None)
