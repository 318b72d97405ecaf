"""The most input that a call can be billed for, whatever its text. Plans and runs both hold to it."""

# The estimate alone lets through five bytes a token, as in " word" over and over. English has about three.
_BYTES_A_TOKEN = 4


def most_input_tokens(max_input_tokens: int) -> int:
    """Input is cut to this many bytes, and no tokenizer makes more than one token of a byte."""
    return max_input_tokens * _BYTES_A_TOKEN
