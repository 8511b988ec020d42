"""What a shop keeps outside its tables, as texts in one more table of its backup."""

from collections.abc import Mapping

from sqlalchemy import Column, Connection, MetaData, Table, Text, insert, select

from tango_core.store.schema import table_names

_table = Table("attachments", MetaData(), Column("name", Text, primary_key=True), Column("content", Text))


def attach(backup: Connection, texts: Mapping[str, str]) -> None:
    # The shop's file may itself be a backup that was put in its place by hand.
    drop_attachments(backup)
    _table.create(backup)
    for row in texts.items():
        backup.execute(insert(_table).values(row))


def attachments_of(backup: Connection) -> dict[str, str]:
    if _table.name not in table_names(backup):
        return {}
    return {row.name: row.content for row in backup.execute(select(_table))}


def drop_attachments(shop: Connection) -> None:
    _table.drop(shop, checkfirst=True)
