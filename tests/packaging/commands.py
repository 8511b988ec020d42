"""A run of every command, in order, with something it must print. A new command needs one."""

FILES = {
    # A foreign encoding, month and country each load data that an English file does not.
    "orders.csv": (
        "order_id;date;sku;name;quantity;unit_price;customer;country;currency\n"
        "1;3. März 2026;MUG;Große Tasse;2;10,50;Zoë;Österreich;EUR\n"
    ).encode("cp1252"),
    "abroad.csv": (
        b"order_id,date,sku,quantity,unit_price,currency\n"
        b"2,2026-03-02,CUP,1,9,USD\n3,2026-03-02,CUP,1,900,PKR\n"
    ),
    "stock.csv": "sku,name,stock\nMUG,Große Tasse,2\n".encode(),
}

RUNS = [
    ("", "demo"),
    ("--help", "connect"),
    ("orders flagged", "ord_pick_002"),
    ("orders show ord_pick_002", "picking"),
    ("orders escalate ord_pick_002", "ESC-0002"),
    ("orders resolve ord_pick_002 --note Found", "Resolved"),
    ("orders escalations", "Found"),
    ("orders thresholds --working-days mon-fri", "fri"),
    ("planning set --holding-cost 30", "30"),
    ("planning promotion --from 2999-03-01 --to 2999-03-08 --discount 20 --lift 2", "2999-03-01"),
    ("planning closure --supplier 'Kilnmoor Pottery' --from 2999-08-01 --to 2999-08-15", "2999-08-01"),
    ("planning remove 1", "takes this back"),
    ("planning show", "Kilnmoor Pottery"),
    ("demo --orders 50 --products 10 --shop small", "small"),
    ("import orders.csv --encoding cp1252", "Orders: 1 new"),
    ("brief", "The data is"),
    ("status --json", '"lastOrderDate": "2026-03-03"'),
    ("report sales", "21.00"),
    ("report customers", "Ordered once"),
    ("report sales --group-by day --html sales.html", "Saved"),
    ("call get_top_countries_by_customers", "Austria"),
    ("import stock.csv", "Products: 1"),
    ("report inventory", "Große Tasse"),
    ("forecast --sku MUG", "moving averages"),
    ("plan", "Große Tasse"),
    ("undo", "stock.csv"),
    ("update MUG --cost 4", "takes this back"),
    ("cost fees --percent 2.9 --per-order 0.30", "2.9% + 0.30 an order"),
    ("report profit", "What is known"),
    ("purchase create MUG=6", "24.00"),
    ("purchase export 1", "Saved PO-0001.html"),
    ("purchase receive 1", "received"),
    ("purchase list", "PO-0001"),
    ("export shop.xlsx", "order_lines: 1"),
    ("import shop.xlsx --dry-run", "Net sales: 21.00"),
    ("backup", "Saved 'my-shop'"),
    ("restore", "Restored 'my-shop'"),
    ("import abroad.csv", "Orders: 2 new"),
    ("report sales --group-by currency", "USD"),
    ("shop rate PKR 0.003", "PKR"),
    ("shop merge MUG CUP", "CUP"),
    ("shop set-kind MUG fee", "fee"),
    ("shop copy my-shop trial --sandbox", "Copied"),
    ("shop rename trial second", "Renamed"),
    ("shop use second", "now the active shop"),
    ("shop remove small --yes", "Removed"),
    ("shop emails on", "Replies show"),
    ("shop list", "* second"),
    ("connect claude-desktop vscode codex", "Checked: it starts"),
    ("doctor", "Codex"),
    ("activity", "get_top_countries_by_customers"),
    ("disconnect --all", "Codex is disconnected"),
    ("token create anna --read-only", "tango_"),
    ("token list", "read-only"),
    ("token revoke anna", "Revoked"),
    ("tray --quit", "not running"),
]

# Commands that need a partner, each with the test that uses it.
RUN_ELSEWHERE = {
    "serve": "test_every_tool_answers_as_it_does_from_source",
    **dict.fromkeys(("link", "sync", "unlink"), "test_each_platform_syncs"),
    "shop add": "test_a_shop_lives_on_postgresql",
    "ask": "test_ask_starts_its_own_server",
}


def command_names(group, within=""):
    for name, command in group.commands.items():
        if getattr(command, "commands", None):
            yield from command_names(command, f"{within}{name} ")
        elif not command.hidden:
            yield within + name
