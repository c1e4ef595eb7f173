"""A result of any kind, printed, exported or read back."""

from engine.render.edits import read_edits
from engine.render.markdown import to_markdown
from engine.render.output import check_outputs, write_output
from engine.render.terminal import print_result

__all__ = ["check_outputs", "print_result", "read_edits", "to_markdown", "write_output"]
