def capitals(value):
    return value.upper()
