"""The till that examples/tango-till reads."""

from tests.platforms.server import Fake, money

_PAGE = 25


class FakeTill(Fake):
    name, secrets, itemises_refunds = "till", {"key": "till-key-4f9a"}, False
    account = "till-1"

    def answer(self, request):
        books = self.books
        if request.headers["X-Key"] != self.secrets["key"]:
            return 401, {}, {}
        if request.path == "/shop":
            now = books.now.astimezone(books.zone).isoformat()
            return 200, {"id": self.account, "name": "Stall", "currency": books.currency, "now": now}, {}
        after = int(request.query["after"])
        page = enumerate(books.history[after : after + _PAGE], after + 1)
        return 200, [self._change(kind, subject) | {"sequence": at} for at, (_, kind, subject, _) in page], {}

    def _change(self, kind, subject):
        books = self.books
        if kind == "product":
            facts = {"sku": subject.sku, "name": subject.name, "stock": sum(subject.stock.values())}
            gone = subject.id not in books.variants
            return {
                "kind": "product",
                "id": str(subject.id),
                "deleted": gone,
                "at": books.now.isoformat(),
                **facts,
            }
        return {
            "kind": "order",
            "id": str(subject.id),
            "deleted": subject.id not in books.sales,
            "number": subject.number,
            "at": subject.at.astimezone(books.zone).isoformat(),
            "cancelled": subject.state == "cancelled",
            "lines": [
                [line.variant, line.sku, line.name, line.quantity, money(line.price), money(line.discount)]
                for line in subject.lines
            ],
            "delivery": money(subject.shipping),
            "tax": money(subject.tax),
            "refunds": [
                [money(each.amount), each.at.astimezone(books.zone).isoformat()] for each in subject.refunds
            ],
        }
