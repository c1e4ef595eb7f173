"""Bring a model into the user's cache, once. Blocking."""

import errno
import hashlib
import logging
import shutil
from collections.abc import Callable
from pathlib import Path
from typing import Any

from filelock import FileLock

from engine.errors import ModelError
from engine.models.embedded.catalogue import FALLBACK, PREFERRED, LocalModel
from engine.models.proxies import check_proxies

Notify = Callable[[str], None]


class NotOnHubError(ModelError):
    """The hub refused the model or did not answer. Nothing was downloaded."""


def fetch_default(notify: Notify) -> LocalModel:
    """Fetch the preferred model, or else the fallback. Later runs remember a refusal and start at once."""
    refusal = PREFERRED.path.with_suffix(".refused")
    if PREFERRED.path.exists() or not (refusal.exists() and FALLBACK.path.exists()):
        try:
            return fetch(PREFERRED, notify)
        except NotOnHubError:
            refusal.touch()
    notify(
        f"The model hub did not provide Qwen3-4B, so Moot uses SmolLM2-1.7B "
        f"(-m embedded:{PREFERRED.name} asks again)."
    )
    return fetch(FALLBACK, notify)


def fetch(model: LocalModel, notify: Notify) -> LocalModel:
    if model.path.exists():
        return model
    try:
        model.path.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(model.path.with_suffix(".lock")):
            if not model.path.exists():
                _install(model, notify)
    except OSError as error:
        raise ModelError(
            f"Cannot store {model.name} in {model.path.parent}: {error.strerror or error}. "
            "Free some space there, or name another model with --model."
        ) from error
    return model


def _install(model: LocalModel, notify: Notify) -> None:
    from engine.models.embedded.convert import SIDE_FILES, convert

    staging = model.path.with_suffix(".download")
    if model.weights.endswith(".gguf"):
        finished = _download(model, (), staging, notify)
    else:
        weights = _download(model, SIDE_FILES, staging, notify)
        notify(f"Converting {model.name} for llama.cpp. This happens once.")
        finished = staging / model.path.name
        convert(weights, finished, model.quantisation)
    finished.replace(model.path)
    shutil.rmtree(staging)


def _download(model: LocalModel, side_files: tuple[str, ...], folder: Path, notify: Notify) -> Path:
    import huggingface_hub as hub
    from huggingface_hub import constants

    logging.getLogger(hub.__name__).setLevel(logging.ERROR)
    remedy = "Check the connection and run again, or name another model with --model."
    try:
        url = hub.hf_hub_url(model.repo, model.weights)
        listed = hub.get_hf_file_metadata(url, timeout=constants.HF_HUB_ETAG_TIMEOUT)
    # The hub's client passes on the errors of httpx, of SOCKS and of Xet, which raises plain RuntimeError.
    except Exception as error:
        check_proxies()
        raise NotOnHubError(
            f"Cannot get {model.repo} from the model hub: {_cause(error)}. {remedy}"
        ) from error
    notify(f"Downloading {model.name} ({(listed.size or 0) / 1e9:.1f} GB) to {model.path.parent}.")
    try:
        for name in side_files:
            hub.hf_hub_download(model.repo, name, local_dir=folder, tqdm_class=_progress(lambda _: None))
        progress = _progress(lambda percent: notify(f"Downloading {model.name}: {percent}%"))
        hub.hf_hub_download(model.repo, model.weights, local_dir=folder, tqdm_class=progress)
    except Exception as error:
        if isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EACCES):
            raise
        raise ModelError(f"The download of {model.name} broke off: {_cause(error)}. {remedy}") from error
    weights = folder / model.weights
    # Damaged weights load without complaint and talk nonsense. The hub's tag for a large file is its SHA-256.
    with weights.open("rb") as file:
        intact = hashlib.file_digest(file, "sha256").hexdigest() == listed.etag
    if not intact:
        shutil.rmtree(folder)
        raise ModelError(f"The download of {model.name} does not match its checksum. Run again to repeat it.")
    return weights


def _cause(error: Exception) -> str:
    return str(error).strip().partition("\n")[0].rstrip(".") or type(error).__name__


def _progress(report: Callable[[int], None]) -> Any:
    """A progress bar class that reports each tenth, since a drawn bar would fight with the live view."""
    from tqdm import tqdm  # type: ignore[import-untyped]

    # Xet makes two bars for one file.
    reported = 0

    class Tenths(tqdm):  # type: ignore[misc]
        def __init__(self, *args: Any, **options: Any) -> None:
            super().__init__(total=options.get("total"), initial=options.get("initial", 0), disable=True)

        def update(self, n: float | None = 1) -> None:
            nonlocal reported
            self.n += n or 0
            if self.total and (tenth := min(10, int(10 * self.n / self.total))) > reported:
                reported = tenth
                report(10 * tenth)

    return Tenths
