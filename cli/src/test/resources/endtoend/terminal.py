"""Plays a person at a terminal: terminal.py ACTION...

An interactive bash runs on a new terminal of 30 rows and 100 columns. Each action is one of
  type:TEXT    types the text, with Python's escapes
  expect:TEXT  waits until the text is shown
  size:R,C     resizes the window
  mode:raw     waits until keys are passed on as they are; mode:cooked for the reverse
"""
import fcntl
import os
import pty
import select
import struct
import sys
import termios
import time

PATIENCE = 40

pid, terminal = pty.fork()
if pid == 0:
    os.execvpe("bash", ["bash", "--norc", "--noediting", "-i"], dict(os.environ, PS1="$ ", HISTFILE=""))
shown, seen = b"", 0


def resize(rows, columns):
    fcntl.ioctl(terminal, termios.TIOCSWINSZ, struct.pack("HHHH", rows, columns, 0, 0))


def wait_for(action, condition):
    global shown
    deadline = time.time() + PATIENCE
    while not condition():
        if time.time() > deadline:
            sys.exit(f"gave up on {action} after:\n{shown.decode(errors='replace')}")
        if select.select([terminal], [], [], 0.05)[0]:
            shown += os.read(terminal, 65536)


resize(30, 100)
for action in sys.argv[1:]:
    verb, _, text = action.partition(":")
    data = text.encode().decode("unicode_escape").encode("latin-1")
    if verb == "type":
        os.write(terminal, data)
    elif verb == "expect":
        wait_for(action, lambda: data in shown[seen:])
        seen = shown.index(data, seen) + len(data)
    elif verb == "size":
        resize(*map(int, text.split(",")))
    else:
        wait_for(action, lambda: bool(termios.tcgetattr(terminal)[3] & termios.ISIG) == (text == "cooked"))
