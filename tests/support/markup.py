"""Text that is likely to be mistaken for markup, or for the layout of a report."""

from hypothesis import strategies as st

_PIECES = [
    *"\\`*_[]()<>&|#~$!-+=:.;,\"' \t\n",
    *("**", "```", "~~~", "---", "1. ", "2) ", "- ", "# ", "## ", "> ", "    ", "\n\n", "\r\n", "](", "]: "),
    *(
        "<b>",
        "<!--",
        "&amp;",
        "&#27;",
        "http://x.invalid",
        "a@b.c",
        "\x1b[1m",
        "\x00",
        "\u2028",
        "\xa0",
        "\ud800",
    ),
    *(
        "R1",
        "M1",
        "S2",
        "N1 ",
        "(P0)",
        "[F3]",
        "Given ",
        ", when ",
        "Covers: ",
        "Summary",
        "Main flow",
        "Run: x",
    ),
    *("word", "a", "7", "中文", "，", "：", "é"),
]

tricky_text = st.lists(st.sampled_from(_PIECES) | st.characters(), max_size=10).map("".join)
