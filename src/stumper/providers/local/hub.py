"""Fetches a model from the Hugging Face hub into the hub's own cache, which also serves it offline."""

import time
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import suppress
from pathlib import Path

from huggingface_hub import get_hf_file_metadata, hf_hub_url, snapshot_download
from huggingface_hub.errors import GatedRepoError, RepositoryNotFoundError, RevisionNotFoundError

from stumper.core.downloads import check_download
from stumper.core.errors import StumperError
from stumper.providers.base import Progress
from stumper.providers.local.text import TEXT_FILES
from stumper.providers.local.weights import INDEX, weight_files


def fetch_settings(name: str, revision: str | None) -> Path:
    """Everything but the weights. The folder is named for the commit."""
    files = ["config.json", INDEX, *TEXT_FILES]
    snapshot = _fetch(name, revision, files)
    for file in files:
        check_download(snapshot / file)
    return snapshot


def fetch_weights(name: str, snapshot: Path, progress: Progress) -> None:
    if not (missing := [path for path in weight_files(snapshot) if not path.exists()]):
        return
    doing, total, began = f"downloading {name}", None, time.time()
    with suppress(Exception):  # The size is only for show; the download reports what is wrong.
        urls = [hf_hub_url(name, path.name, revision=snapshot.name) for path in missing]
        total = sum(get_hf_file_metadata(url).size or 0 for url in urls) or None
    progress(doing, 0, total)
    with ThreadPoolExecutor(1) as pool:
        download = pool.submit(_fetch, name, snapshot.name, [path.name for path in missing])
        # The library's progress hooks differ from version to version, but the files grow in all of them.
        while not wait([download], timeout=0.2).done:
            with suppress(OSError):
                growing = [path.stat() for path in snapshot.parents[1].glob("blobs/*.incomplete")]
                growing = [each for each in growing if each.st_mtime >= began]
                done = sum(each.st_size for each in growing + [path.stat() for path in missing if path.exists()])
                progress(doing, min(done, total or done), total)
        download.result()
    if not all(path.exists() for path in missing):
        fix = "Check the network. If the model has no safetensors weights, serve it and use compatible:."
        raise StumperError(f"cannot download {missing[0].name} of {name}. {fix}")
    size = sum(path.stat().st_size for path in missing)
    progress(doing, size, size)


def _fetch(name: str, revision: str | None, files: list[str]) -> Path:
    try:
        return Path(snapshot_download(name, revision=revision, allow_patterns=files))
    except GatedRepoError:
        reason = "it is gated. Accept its terms on the hub, and set HF_TOKEN"
    except RepositoryNotFoundError:
        reason = "there is no such folder or hub model. Check the name, and set HF_TOKEN if it is private"
    except RevisionNotFoundError:
        reason = f"it has no revision {revision!r}. Give a branch, a tag or a full commit hash"
    except Exception as error:  # Each major version of the library has another HTTP client, with its own errors.
        cause = str(error.__cause__ or error).strip().partition("\n")[0].rstrip(".")
        reason = f"{cause:.200}. Check the name, the network and the free disk space"
    raise StumperError(f"cannot download {name}: {reason}.")
