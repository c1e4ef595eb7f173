import pytest

from tests.compatibility.stored import unpack


@pytest.fixture(autouse=True)
def project(isolated, tmp_path):
    """Each test stands in a copy of the folder where release ff5042a made its runs."""
    unpack(tmp_path)
