"""The capture teams.

Each is a part, as `sim.parts` has it, whose `build(options, field)` gives a `sim.capture.matches.Team`. One that
learns has `train(options, rules, seed)` too, and `build` gets what that returns.

Player `index` is on side `index % 2`, and its teammate is `index ^ 2`. The first players of the teams are 0 and 1,
so a side's opponents are `1 - side` and `3 - side`.
"""
