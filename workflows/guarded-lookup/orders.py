ORDERS = {
    "stores@fellmoss.example": {"order": "BL-2041", "status": "shipped", "arrives": "Thursday"},
    "office@heronwick.example": {"order": "BL-2057", "status": "being packed", "arrives": "next Monday"},
}


def find_order(email: str) -> dict[str, str]:
    """The latest order that was placed with this email address."""
    if order := ORDERS.get(email.strip().lower()):
        return order
    raise LookupError("No order was placed with that address.")
