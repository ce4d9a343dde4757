"""Files of public repositories, which the training scripts read but this repository doesn't hold."""

import sys
import urllib.parse
import urllib.request


def read(cache, repository, commit, path):
    """A file's text, which is downloaded into `cache` once, or None if it is gone."""
    name = f"{repository}/{commit}/{path}"
    copy = cache / name
    if not copy.exists():
        copy.parent.mkdir(parents=True, exist_ok=True)
        try:
            urllib.request.urlretrieve(f"https://raw.githubusercontent.com/{urllib.parse.quote(name)}", copy)
        except OSError as error:
            print(f"Left out {name}: {error}", file=sys.stderr)
            return None
    return copy.read_bytes().decode(errors="replace")
