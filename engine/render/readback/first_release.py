"""Where release ff5042a worded a report differently. In its exports, those words are no edits."""

from copy import copy

from engine.language import is_chinese
from engine.render.labels import Labels
from engine.render.layout.base import AnyLayout

# In English and Chinese, the only languages that it wrote.
_STOP_REASONS = {
    "converged": ("converged", "已收敛"),
    "stalled": ("stalled", "陷入僵局"),
    "breaker": ("stopped at the round limit", "达到轮数上限"),
}


class _FirstLabels(Labels):
    def __call__(self, key: str) -> str:
        return _STOP_REASONS[key][self.wide] if key in _STOP_REASONS else super().__call__(key)

    def check(self, name: str) -> str:
        return name


def as_first_released(layout: AnyLayout) -> AnyLayout:
    earlier = copy(layout)
    earlier.t = _FirstLabels("zh" if is_chinese(layout.t.lang) else "en", layout.labels)
    earlier.front_matter = False
    earlier.first_release = True
    return earlier
