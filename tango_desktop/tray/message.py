"""What a dialog or a notification says."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Message:
    heading: str
    text: str = ""
