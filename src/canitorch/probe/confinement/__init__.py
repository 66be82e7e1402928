"""Keeps the code in a cell away from the user's files, and from the machine's last memory.

The code runs in a child, and its parent is the guard. seccomp stops each system call that opens or
changes a file until the guard has judged it, so a refusal is known even if the code catches the
error. Landlock stands behind the guard, and refuses most writes by itself.
"""
