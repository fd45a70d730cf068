"""The capture teams.

Each is a part, as `sim.parts` has it, whose `build(options, field)` gives a `sim.capture.matches.Team`. One that
learns has `train(options, rules, seed)` too, and `build` gets what that returns.
"""
