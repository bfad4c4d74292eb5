"""Files in Hugging Face data sets."""

import re
from pathlib import Path
from urllib.parse import unquote

from stumper.core.downloads import check_download
from stumper.core.errors import InputError, StumperError

# A `Path` keeps one of the two slashes. The hub's own refs are the only revisions that hold a bare slash.
_ADDRESS = re.compile(r"hf://?datasets/([^/@]+/[^/@]+)(?:@(refs/(?:convert/\w+|pr/\d+)|[^/]+))?/(.+)")


def download(address: str) -> Path:
    """The file's place in the hub's cache, which also serves it when the hub cannot be reached."""
    if not (parts := _ADDRESS.fullmatch(address)):
        raise InputError(f"{address}: write a data set's file as hf://datasets/owner/name[@revision]/path.")
    from huggingface_hub import errors, hf_hub_download

    name, revision, path = parts.groups()
    revision = revision and unquote(revision).replace("~parquet", "refs/convert/parquet")
    try:
        file = Path(hf_hub_download(name, path, repo_type="dataset", revision=revision))
    except errors.GatedRepoError:
        raise InputError(f"{address}: the data set is gated. Accept its terms on the hub and set HF_TOKEN.") from None
    except errors.RepositoryNotFoundError:
        raise InputError(f"{address}: no such data set. Check its name, or set HF_TOKEN if it is private.") from None
    except errors.RevisionNotFoundError:
        raise InputError(f"{address}: the data set has no revision {revision!r}. Check its history.") from None
    except errors.LocalEntryNotFoundError:
        raise StumperError(f"{address}: the hub cannot be reached, and the file is not in the cache.") from None
    except errors.EntryNotFoundError:
        raise InputError(f"{address}: the data set has no file {path!r}. Name one file, with no wildcard.") from None
    except errors.HFValidationError:
        raise InputError(f"{address}: {name!r} cannot be the name of a data set. Check its spelling.") from None
    except Exception as error:  # The hub's HTTP client, and so its errors, differ between its versions.
        fix = "Check the network and the free disk space, and repeat the command."
        raise StumperError(f"{address}: the download failed ({type(error).__name__}). {fix}") from error
    check_download(file)
    return file
