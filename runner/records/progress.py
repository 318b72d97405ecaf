"""How a run tells whoever is watching what it is doing."""


class Progress:
    """This one tells nobody. Its methods are called from several threads."""

    wants_tokens = False
    """Whether replies are asked for as streams."""

    def token(self, node: str, call: object, text: str) -> None:
        """`call` is the same object for all the tokens of one reply."""

    def started(self, key: str, node: str) -> None:
        pass

    def finished(self, key: str) -> None:
        pass

    def transfer(self, label: str, done: int, total: int | None) -> None:
        """A model is being downloaded or converted."""
