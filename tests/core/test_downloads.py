"""A download is checked against the checksum that the hub's cache names it by."""

import pytest

from stumper.core.downloads import check_download
from stumper.core.errors import StumperError
from stumper.providers.local.weights import fingerprint

# What `git hash-object` and `sha256sum` print for "hello\n".
CHECKSUMS = [
    "ce013625030ba8dba906f756967f9e9ca394464a",
    "5891b5b522d5df086d0ff0b110fbd9d21bb4fc7163af34d08286a2e846f6be03",
]


@pytest.mark.parametrize("checksum", CHECKSUMS)
@pytest.mark.parametrize("check", [check_download, lambda link: fingerprint(link.parent, downloaded=True)])
def test_a_damaged_download_is_deleted_and_a_sound_one_kept(tmp_path, checksum, check):
    blob, link = tmp_path / checksum, tmp_path / "model.safetensors"
    (tmp_path / "config.json").write_text("{}")
    blob.write_bytes(b"hello\n")
    link.symlink_to(checksum)
    check(link)
    assert link.read_bytes() == b"hello\n"
    blob.write_bytes(b"jello\n")
    with pytest.raises(StumperError, match="damaged"):
        check(link)
    assert [file.name for file in tmp_path.iterdir()] == ["config.json"]
