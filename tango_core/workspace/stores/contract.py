"""The tests that every store must pass. For a store of your own, with pytest:

class TestMyStore(StoreContract):
    def new_store(self):
        return MyStore()
"""

from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress

from tango_core.domain.errors import BadRequest
from tango_core.workspace.names import Owner
from tango_core.workspace.revisions import Kind, Revisions, State
from tango_core.workspace.settings import Settings
from tango_core.workspace.stores.protocol import Store

_DAY = 86_400
_SETTINGS = Settings(other_squash_after=3, expire_after_days=1)
_FIRST = Owner("first user", "first session")


def _append(state: State, step: object) -> None:
    state["items"].append(step)


_LIST = Kind("list", "lst", _append)


@contextmanager
def _at(store: Store, owner: Owner = _FIRST, day: float = 0) -> Iterator[Revisions]:
    with store.writing() as transaction:
        yield Revisions(transaction, owner, _SETTINGS, day * _DAY)


def _chain(store: Store, *items: object, alias: str | None = None, owner: Owner = _FIRST) -> list[str]:
    with _at(store, owner) as revisions:
        ids = [revisions.start(_LIST, {"items": []}, "start", alias).id]
        for item in items:
            ids.append(revisions.step(revisions.open(_LIST, alias or ids[-1]), item, "step").id)
    return ids


def _items(store: Store, reference: str, owner: Owner = _FIRST, day: float = 0) -> object:
    """None if it is not found."""
    with suppress(BadRequest), store.reading() as transaction:
        return Revisions(transaction, owner, _SETTINGS, day * _DAY).open(_LIST, reference).state["items"]
    return None


class StoreContract:
    def new_store(self) -> Store:
        """An empty one."""
        raise NotImplementedError

    def test_writers_at_once_get_unique_ids_and_lose_no_step(self) -> None:
        store = self.new_store()
        _chain(store, alias="tip")

        def append(number: int) -> str:
            with _at(store) as revisions:
                return revisions.step(revisions.open(_LIST, "tip"), number, "step").id

        with ThreadPoolExecutor(4) as pool:
            assert len(set(pool.map(append, range(24)))) == 24
        items = _items(store, "tip")
        assert isinstance(items, list) and sorted(items) == list(range(24))

    def test_a_name_is_unique_in_its_scope_in_any_case(self) -> None:
        store = self.new_store()
        _chain(store, "old", alias="Café")
        _chain(store, "new", alias="CAFE")
        assert _items(store, "café") == ["new"]
        with _at(store) as revisions:
            assert [name.spelling for _, name in revisions.names.all()] == ["CAFE"]

    def test_any_text_and_number_comes_back_as_it_went_in(self) -> None:
        store, items = self.new_store(), ["'; DROP TABLE names; --", "\0 日本 🧦", 2**70, 0.1, {"a": [None]}]
        assert _items(store, _chain(store, *items)[-1]) == items

    def test_sessions_and_users_are_isolated(self) -> None:
        store = self.new_store()
        tip = _chain(store, "mine", alias="tip")[-1]
        for other in (Owner(_FIRST.user, "another"), Owner("another", _FIRST.session)):
            assert _items(store, tip, other) is _items(store, "tip", other) is None
            _chain(store, "theirs", alias="tip", owner=other)
            with _at(store, other) as revisions:
                revisions.collect(keep=[], everywhere=other.user != _FIRST.user)
        assert _items(store, "tip") == ["mine"]

    def test_a_saved_name_reaches_those_it_was_saved_for(self) -> None:
        store = self.new_store()
        _, personal, shared = _chain(store, 1, 2)
        with _at(store) as revisions:
            revisions.names.point("personal", _LIST.name, "both", personal)
            revisions.names.point("shared", _LIST.name, "both", shared)
        assert _items(store, "both", Owner(_FIRST.user, "another")) == [1]
        assert _items(store, "both", Owner("another")) == [1, 2]

    def test_a_failed_write_leaves_nothing(self) -> None:
        store = self.new_store()
        _chain(store, 1, alias="tip")
        with suppress(LookupError), _at(store) as revisions:
            revisions.step(revisions.open(_LIST, "tip"), 2, "step")
            raise LookupError
        assert _items(store, "tip") == [1]
        with store.reading() as transaction:
            assert transaction.count(_FIRST.user) == len(transaction.lineages()) == 2

    def test_only_what_nothing_newer_or_saved_needs_expires(self) -> None:
        store = self.new_store()
        idle, continued, saved = (_chain(store, name, alias=name) for name in ("idle", "continued", "saved"))
        with _at(store, day=0.9) as revisions:
            revisions.step(revisions.open(_LIST, "continued"), "again", "step")
            revisions.names.point("personal", _LIST.name, "kept", saved[-1])
        assert _items(store, idle[-1], day=1.5) is _items(store, "idle", day=1.5) is None
        with _at(store, day=1.5) as revisions:
            assert revisions.collect() == (2, 5)
        assert _items(store, idle[-1]) is _items(store, "idle") is None
        assert _items(store, continued[-1], day=1.5) == ["continued"]
        with _at(store, day=1_000) as revisions:
            assert revisions.collect() == (3, 2)
        assert _items(store, "kept", day=1_000) == ["saved"]

    def test_compaction_changes_what_no_id_means(self) -> None:
        store = self.new_store()
        ids = _chain(store, *range(70))
        assert [_items(store, each) for each in ids] == [list(range(count)) for count in range(71)]
        with _at(store) as revisions:
            squashed = [at for at, each in enumerate(ids) if revisions.known(each).squashed]
            branch = revisions.step(revisions.open(_LIST, ids[10]), "branch", "step").id
            assert revisions.collect(_LIST.name, [branch]) == (60, 12)
        assert squashed == [27, 57, 69]
        assert _items(store, branch) == [*range(10), "branch"]
