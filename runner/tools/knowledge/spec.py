from runner.kinds.effects import Effects
from runner.kinds.fields import WORDS, declare
from runner.kinds.tool import Tool


class Knowledge(Tool):
    """Lets the model search and read a folder of text files.

    For a tool called `NAME`, the model can call:

    - `NAME_index`, with an optional `page`, to list each file's path and title.
    - `NAME_search`, with a `query`, for the five documents that best match its words.
    - `NAME_read`, with a `path` and an optional `page`, to read a document.

    Subfolders are included. Hidden files and editors' backups are left out, and PDFs and other binary files cannot be
    read.

    A link that leads out of the folder is not followed. A file's title is the `title` in its front matter, or else its
    first line. Search ranks by BM25 and uses no model.
    """

    type = "knowledge"
    example = "{type: knowledge, path: handbook}"

    path: str = declare(WORDS, "A folder in the repo.", "folder")

    def effects(self) -> Effects:
        return Effects(private_data=True)
