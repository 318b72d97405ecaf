"""Small documents to serve, and parts of a run's record."""

STORY = (
    "The harbour board voted on Tuesday to run the ferry all winter, for the first time since the pier was built.\n"
    "Crossings will leave every hour from seven in the morning, and fares stay as they are until the spring.\n"
    "The board will count the passengers in March, and then decide whether the timetable is to stay for good."
)


def page(body, head="<title>Winter ferry</title>"):
    return f"<!DOCTYPE html><html><head>{head}</head><body>{body}</body></html>"


def article(text=STORY):
    return "<article>" + "".join(f"<p>{line}</p>" for line in text.split("\n")) + "</article>"


def rss(*items, title="Harbour"):
    """An item is its title, or a mapping of its elements."""
    elements = [item if isinstance(item, dict) else {"title": item} for item in items]
    inner = ["".join(f"<{tag}>{text}</{tag}>" for tag, text in item.items()) for item in elements]
    return f"<rss><channel><title>{title}</title>{''.join(f'<item>{item}</item>' for item in inner)}</channel></rss>"


def titles(reading):
    return [item["title"] for item in reading.items]


def column(record, *keys):
    rows = [tuple(item[key] for key in keys) for item in record["outputs"].get("news", [])]
    return rows if len(keys) > 1 else [value for (value,) in rows]


def warnings(record):
    return [warning["message"] for warning in record["warnings"]]
