from tests.support import tango_here, tango_json


def test_from_the_queue_to_a_resolved_escalation():
    assert "ord_pick_002" in tango_here("orders").stdout
    assert "Item not found on its shelf" in tango_here("orders", "show", "ord_pick_002").stdout
    assert "blocked" in tango_here("orders", "escalate", "ord_clean_001", code=1).stderr
    assert "ESC-0002" in tango_here("orders", "escalate", "ord_pick_002").stdout
    tango_here("orders", "resolve", "ord_pick_002", "--note", "Found it")
    listed = tango_json("orders", "escalations", "--json")["escalations"]
    assert [(each["orderId"], each.get("resolution")) for each in listed] == [
        ("ord_escalated_006", None),
        ("ord_pick_002", "Found it"),
    ]


def test_working_days_as_people_write_them():
    for typed, days in [
        ("Sun - Tue", ["mon", "tue", "sun"]),
        ("monday, friday", ["mon", "fri"]),
        ("all", None),
    ]:
        reply = tango_json("orders", "thresholds", "--working-days", typed, "--json")
        assert reply["thresholds"]["workingDays"] == days
    assert "mon-fri" in tango_here("orders", "thresholds", "--working-days", "weekdays", code=2).stderr
    assert "--picking-hours" in tango_here("orders", "thresholds", "--picking-hours", "0", code=1).stderr
