"""The models that Moot can download and serve itself."""

from dataclasses import dataclass, replace
from pathlib import Path

from platformdirs import user_cache_path

from engine.errors import InputError
from engine.models.embedded.parameters import count_parameters
from engine.models.request import Profile


@dataclass(frozen=True)
class LocalModel:
    name: str
    profile: Profile
    window_tokens: int
    """The server's context. Where it exceeds the profile's, the rest is room for asking again."""
    prefix_cache_mib: int
    """What weights and context leave of 5 GB of memory."""
    repo: str = ""
    """Empty for the user's own file."""
    weights: str = "model.safetensors"
    """The file on the hub. Anything but a GGUF file is converted."""
    quantisation: str = "Q4_0"
    threads: int | None = None

    @property
    def path(self) -> Path:
        if not self.repo:
            return Path(self.name).expanduser().resolve()
        return user_cache_path("moot", appauthor=False) / "models" / f"{self.name}.gguf"


_TRIAL_BELOW_PARAMETERS = 4_000_000_000
_SMALL = Profile(context_tokens=4096, small=True, tasks_per_call=1, english_only=True, trial=True)
_MODEST = Profile(context_tokens=8192, small=False, tasks_per_call=2, english_only=False)

PREFERRED = LocalModel("qwen3-4b", _MODEST, 8192, 512, "Qwen/Qwen3-4B-GGUF", "Qwen3-4B-Q4_K_M.gguf")
FALLBACK = LocalModel("smollm2-1.7b", _SMALL, 6144, 1792, "HuggingFaceTB/SmolLM2-1.7B-Instruct")
TINY = LocalModel(
    "smollm2-135m", _SMALL, 8192, 512, "HuggingFaceTB/SmolLM2-135M-Instruct", quantisation="Q8_0", threads=1
)
_LITTLE = LocalModel(
    "smollm2-360m", _SMALL, 8192, 1024, "HuggingFaceTB/SmolLM2-360M-Instruct", quantisation="Q8_0"
)
CATALOGUE = {model.name: model for model in (PREFERRED, FALLBACK, _LITTLE, TINY)}


def local_model(name: str) -> LocalModel:
    """The model that `embedded:NAME` means. Without a name, the one that is tried first."""
    if not name:
        return PREFERRED
    if name.lower() in CATALOGUE:
        return CATALOGUE[name.lower()]
    if not name.lower().endswith(".gguf"):
        raise InputError(
            f"There is no embedded model {name!r}. Use one of {', '.join(CATALOGUE)}, or a .gguf file."
        )
    model = LocalModel(name, _MODEST, _MODEST.context_tokens, 512)
    try:
        with model.path.open("rb") as file:
            magic = file.read(4)
    except OSError as error:
        raise InputError(f"Cannot read the model {name}: {error.strerror}. Check the path.") from error
    if magic != b"GGUF":
        raise InputError(f"{name} is not a GGUF model. Download it again, or name another model.")
    trial = (count_parameters(model.path) or 0) < _TRIAL_BELOW_PARAMETERS
    return replace(model, profile=replace(model.profile, trial=trial))
