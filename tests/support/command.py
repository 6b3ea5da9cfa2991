"""What a forked process does to become the `wakeful` command."""

import os
import sys


def run_command(arguments, environment, folder, streams):
    from wakeful.app.cli import main

    os.environ.clear()
    os.environ.update(environment)
    os.chdir(folder)
    for number, (path, name) in enumerate(zip(streams, ("stdin", "stdout", "stderr"), strict=True)):
        os.dup2(os.open(path, os.O_WRONLY | os.O_CREAT if number else os.O_RDONLY), number)
        errors = "backslashreplace" if name == "stderr" else "surrogateescape"
        setattr(sys, name, os.fdopen(number, "w" if number else "r", encoding="utf-8", errors=errors, closefd=False))
    sys.argv = ["wakeful", *arguments]
    main()
