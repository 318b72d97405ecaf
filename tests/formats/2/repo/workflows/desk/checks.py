def is_calm(value):
    return "!" not in value
