def fee_in_cents(days_late):
    fee = 20 * max(days_late, 0)  # FEE-002
    return min(fee, 500)  # FEE-003
