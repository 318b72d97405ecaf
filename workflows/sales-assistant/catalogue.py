PRODUCTS = [
    {"name": "Ember", "category": "lantern", "price_eur": 64, "grams": 310, "hours": 46, "in_stock": True},
    {"name": "Ember Grand", "category": "lantern", "price_eur": 119, "grams": 780, "hours": 130, "in_stock": True},
    {"name": "Glowworm", "category": "headlamp", "price_eur": 37, "grams": 54, "hours": 18, "in_stock": True},
    {"name": "Nightjar", "category": "headlamp", "price_eur": 58, "grams": 88, "hours": 41, "in_stock": False},
]


def search(category: str = "", max_price_eur: float = 1000) -> list[dict[str, object]]:
    """Products with their price, weight, hours of light and stock. The category is lantern, headlamp or empty."""
    return [one for one in PRODUCTS if category in ("", one["category"]) and one["price_eur"] <= max_price_eur]
