"""Users' own code. Agents, teams and fitness functions all reach a run in one way:

- `dependencies` finds the files that the code depends on, and `snapshots` copies them when a sweep is planned;
- `process` gives each run a process of its own for the code, and `host` is that process;
- there, `overlay` has the code read the copies, and notes any other file that it reads.
"""
