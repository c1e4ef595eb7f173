"""Write small .msg files, which no library that we depend on can."""

import struct

END, FREE, SECTOR, MINI_SECTOR = 0xFFFFFFFE, 0xFFFFFFFF, 512, 64


def storage(properties, header_bytes, children=()):
    """Properties by id, as text, bytes or a number. The header's size depends on what they describe."""
    entries, table = dict(children), bytes(header_bytes)
    for number, value in properties.items():
        kind = {str: 0x1F, bytes: 0x102, int: 0x40 if number == 0x39 else 3}[type(value)]
        if not isinstance(value, int):
            entries[f"__substg1.0_{number:04X}{kind:04X}"] = (
                value.encode("utf-16-le") if kind == 0x1F else value
            )
        table += struct.pack("<HHIQ", kind, number, 0, value if isinstance(value, int) else len(value))
    return entries | {"__properties_version1.0": table}


def compound_file(root):
    """From nested dictionaries of streams, each under 4,096 bytes and so kept in the mini stream."""
    nodes, mini, mini_table = [], bytearray(), []

    def add(name, value, kind):
        index, child, start, size = len(nodes), FREE, END, 0
        nodes.append(None)
        if isinstance(value, dict):
            for key, each in value.items():
                added = add(key, each, 1 if isinstance(each, dict) else 2)
                nodes[added]["sibling"], child = child, added
        else:
            start, size = _chain(mini_table, mini, value, MINI_SECTOR), len(value)
        nodes[index] = {
            "name": name,
            "kind": kind,
            "sibling": FREE,
            "child": child,
            "start": start,
            "size": size,
        }
        return index

    add("Root Entry", root, 5)
    table, body = [0xFFFFFFFD], bytearray()
    nodes[0] |= {"start": _chain(table, body, mini, SECTOR), "size": len(mini)}
    mini_start = _chain(table, body, _numbers(mini_table), SECTOR)
    directory = _chain(table, body, b"".join(_entry(**node) for node in nodes), SECTOR)
    header = bytes.fromhex("d0cf11e0a1b11ae1") + struct.pack(
        "<16x5H6x10I",
        62,
        3,
        0xFFFE,
        9,
        6,
        0,
        1,
        directory,
        0,
        4096,
        mini_start,
        directory - mini_start,
        END,
        0,
        0,
    )
    return header.ljust(SECTOR, b"\xff") + _numbers(table).ljust(SECTOR, b"\xff") + body


def _chain(table, body, data, size):
    start, count = len(table), -(-len(data) // size)
    table += [*range(start + 1, start + count), END]
    body += data.ljust(count * size, b"\0")
    return start


def _numbers(numbers):
    return struct.pack(f"<{len(numbers)}I", *numbers)


def _entry(name, kind, sibling, child, start, size):
    title = name.encode("utf-16-le")
    return struct.pack("<64sHBB3I36xIQ", title, len(title) + 2, kind, 1, FREE, sibling, child, start, size)
