"""An encoding: for each move, how near it brings Pac-Man to food and to ghosts.

python -m pipeline agent=cmaes ai=examples/radar.py:Radar ghosts=aipac \\
    control.enforce_intersections=false control.moves=legal
"""


class Radar:
    size = 5
    bounds = (0, 1)

    def __init__(self, reach=16):
        self.reach = reach

    def encode_move(self, game, move, inputs):
        there = game.after(game.pacman, move)
        inputs[0] = move == game.heading
        inputs[1] = 1 / (1 + game.food_distance(there))
        for ghost in game.ghosts:
            nearness = max(0, 1 - game.distance(there, ghost.position) / self.reach)
            if ghost.mode == "hunting":
                inputs[2] = max(inputs[2], nearness)
                inputs[3] = max(inputs[3], nearness**4)
            elif ghost.mode == "blue":
                inputs[4] = max(inputs[4], nearness)
