"""The workspace's limits that a user may change, in `settings.json` of the config folder."""

from pydantic import BaseModel, ConfigDict, Field


class Settings(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, strict=True)

    filter_squash_after: int = Field(20, ge=1, le=1_000)
    object_squash_after: int = Field(15, ge=1, le=1_000)
    # Forms, event logs and merges.
    other_squash_after: int = Field(20, ge=1, le=1_000)
    expire_after_days: float = Field(30, gt=0, le=36_500)
    max_revisions: int = Field(20_000, ge=1)
    page_size: int = Field(50, ge=1)
    max_page_size: int = Field(200, ge=1)
    log_page_size: int = Field(20, ge=1)

    def squash_after(self, kind: str) -> int:
        own = {"filter": self.filter_squash_after, "object": self.object_squash_after}
        return own.get(kind, self.other_squash_after)
