"""A whole workspace as one value, and as the JSON that a shop's backup holds."""

import json
from typing import NamedTuple

from tango_core.domain.errors import ShopTooNew
from tango_core.workspace.stores.protocol import Name, Revision

# Of a workspace, wherever it is stored.
FORMAT = 1


class Contents(NamedTuple):
    # What the user without a token is called in it.
    local_user: str
    revisions: list[Revision]
    names: list[Name]

    @property
    def users(self) -> set[str]:
        return {each.user for each in self.revisions} | {each.user for each in self.names}

    def to_json(self) -> str:
        return json.dumps({"format": FORMAT, **self._asdict()})

    @classmethod
    def from_json(cls, text: str) -> "Contents":
        saved = json.loads(text)
        if saved["format"] > FORMAT:
            raise ShopTooNew("This backup's workspace was written by a later Tango. Upgrade this one.")
        revisions = [
            each._replace(parents=tuple(each.parents)) for each in map(Revision._make, saved["revisions"])
        ]
        return cls(saved["local_user"], revisions, list(map(Name._make, saved["names"])))
