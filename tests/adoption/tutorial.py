"""Follows a page of the manual: makes its edits, runs its commands, and compares what they print."""

import re

from adoption_support import blocks_of


def edit(shell, path, diff):
    old, new = ("".join(line[1:] or "\n" for line in diff.splitlines(True) if line[0] != sign) for sign in "+-")
    shell.replace(path, old, new)


def as_pattern(shown):
    """`…` stands for any text."""
    return ".*".join(re.escape(part.strip()) for part in shown.split("…"))


def run_commands(shell, text):
    """A command that is shown with no output may print anything. One fails only if it is shown with an error."""
    for command, shown in re.findall(r"^\$ (.*)\n((?:(?!\$ ).*\n)*)", text, re.M):
        if command.startswith("cd "):
            shell = shell.at(command[3:])
            continue
        printed = shell.fails(command) if re.search("error|undefined", shown) else shell(command)
        assert not shown or re.fullmatch(as_pattern(shown), printed.strip(), re.S), f"{command}\n{printed}"
    return shell


def follow(page, shell):
    for block in blocks_of(page):
        if block.language == "console":
            shell = run_commands(shell, block.text)
        elif block.action == "file":
            shell.write(block.path, block.text)
        elif block.action == "append":
            shell.write(block.path, f"{shell.read(block.path)}\n{block.text}")
        elif block.action == "edit":
            edit(shell, block.path, block.text)
        else:
            assert block.language == "mermaid", f"nothing checks this block:\n{block.text}"
