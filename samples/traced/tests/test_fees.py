from kiosk.fees import fee_in_cents


def test_each_late_day_costs_twenty_cents():
    """FEE-002"""
    assert fee_in_cents(3) == 60
