"""Keys under which two spellings of one name or title are equal."""

import re
import unicodedata

from anyascii import anyascii

KEY_LENGTH = 240


def _words(text: str) -> list[str]:
    # Only Latin letters lose their accents: in other scripts, like-sounding words differ.
    letters = unicodedata.normalize("NFKC", text).replace("&", " and ")
    folded = "".join(anyascii(char) if char < "\u0250" else char for char in letters).casefold()
    return re.findall(r"[^\W_]+[+#]*", re.sub(r"['’ʼ]", "", folded))


def name_key(name: str) -> str:
    """Equal for "J.R.R. Tolkien" and "J. R. R. Tolkien"."""
    return ("".join(_words(name)) or name.strip())[:KEY_LENGTH]


def title_key(title: str) -> str:
    """Equal for "The Hobbit", "Hobbit, The" and "hobbit"."""
    bare = re.sub(r"^(the|an?)\s+(?=\S)|,\s*(the|an?)$", "", title.strip(), flags=re.IGNORECASE)
    return name_key(bare)


def work_key(title: str, first_author: str) -> str:
    """Empty without an author: a title alone never identifies a book."""
    return f"{title_key(title)}/{name_key(first_author)}" if first_author.strip() else ""
