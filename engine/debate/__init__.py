"""The group chat: who speaks when, and what each hand-off must pass. It knows a kind only as a `Kind`."""
